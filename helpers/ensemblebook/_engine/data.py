"""The rows of one fit: checked once, and sliced together."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn import get_config
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import check_array, column_or_1d, indexable
from sklearn.utils.multiclass import check_classification_targets, is_multilabel
from sklearn.utils.validation import validate_data

from ensemblebook._alignment import check_same_order


@dataclass(frozen=True)
class Data:
    """Features, target, and whatever else was passed to ``fit``, such as ``groups``."""

    X: Any
    y: np.ndarray
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def sample_weight(self) -> np.ndarray | None:
        return self.metadata.get("sample_weight")

    @property
    def groups(self) -> np.ndarray | None:
        return self.metadata.get("groups")

    def take(self, rows: np.ndarray) -> "Data":
        """These rows of everything that has one entry per row."""

        def part(value: Any) -> Any:
            per_row = pd.api.types.is_list_like(value) and np.shape(value)[:1] == self.y.shape[:1]
            return take_rows(value, rows) if per_row else value

        X = None if self.X is None else take_rows(self.X, rows)
        return Data(X, self.y[rows], {name: part(value) for name, value in self.metadata.items()})


def take_rows(table: Any, rows: np.ndarray) -> Any:
    """These rows of an array, a DataFrame, a sparse matrix or a list."""
    if isinstance(table, np.ndarray):
        # On contiguous rows, take is several times quicker than indexing.
        return table.take(rows, axis=0) if table.flags.c_contiguous else table[rows]
    if isinstance(table, list | tuple | range):
        return [table[row] for row in rows]
    return table.take(rows) if hasattr(table, "take") else table[rows]


def take_columns(matrix: Any, columns: np.ndarray) -> Any:
    """These columns of a precomputed kernel."""
    return getattr(matrix, "iloc", matrix)[:, columns]


def has_string_names(X: Any) -> bool:
    """Whether ``X`` is a DataFrame whose column names scikit-learn would keep."""
    return isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X.columns)


def check_fit_input(ensemble: BaseEstimator, X: Any, y: Any, **metadata: Any) -> Data:
    """Check what the ensemble relies on. What ``X`` may hold is for the members to decide."""
    metadata = {name: value for name, value in metadata.items() if value is not None}
    extra = sorted(metadata.keys() - {"sample_weight", "groups"})
    if extra and not get_config()["enable_metadata_routing"]:
        raise ValueError(
            f"Passing {extra} to fit is only supported if enable_metadata_routing=True."
        )
    if y is None:
        name = type(ensemble).__name__
        raise ValueError(f"{name} requires y to be passed, but the target y is None.")
    check_same_order(X, y=y, **metadata)
    X, y = indexable(X, _check_target(ensemble, y))
    if "sample_weight" in metadata:
        metadata["sample_weight"] = check_weights(
            metadata["sample_weight"], "sample_weight", len(y)
        )
    if "groups" in metadata:
        metadata["groups"] = _complete(np.asarray(metadata["groups"]), "groups")
        if metadata["groups"].shape != (len(y),):
            raise ValueError(f"groups has shape {metadata['groups'].shape}; X has {len(y)} rows.")
    ensemble._columns = columns = X.columns if isinstance(X, pd.DataFrame) else None
    # scikit-learn refuses a mix of strings and numbers as names. The members may not.
    unnamed = columns is not None and not has_string_names(X)
    validate_data(ensemble, np.empty((0, X.shape[1])) if unnamed else X, skip_check_array=True)
    ensemble._row_shape = X.shape[1:] if type(X) is np.ndarray else None
    return Data(X, y, metadata)


def check_predict_input(ensemble: BaseEstimator, X: Any) -> Any:
    """``X`` with its columns in the order of ``fit``, or an error that names the others."""
    columns = ensemble._columns
    if columns is not None and isinstance(X, pd.DataFrame):
        if X.columns.equals(columns):
            return X
        if X.shape[1] == len(columns) == len(columns.intersection(X.columns)):
            return X[columns]
        if not hasattr(ensemble, "feature_names_in_"):  # scikit-learn checks only strings.
            differing = list(columns.symmetric_difference(X.columns, sort=False))
            raise ValueError(f"The columns {differing} are in X or were in fit, but not both.")
    shape = getattr(X, "shape", ())
    as_in_fit = columns is None and type(X) is np.ndarray and shape[1:] == ensemble._row_shape
    if len(shape) == 2 and not as_in_fit:
        validate_data(ensemble, X, reset=False, skip_check_array=True)
    return X


def check_weights(values: Any, name: str, length: int) -> np.ndarray:
    """One finite, non-negative float per item, not all of them zero."""
    weights = np.array(values, dtype=np.float64)
    if weights.shape != (length,):
        raise ValueError(f"{name} must hold {length} numbers, but has shape {weights.shape}.")
    if bad := np.count_nonzero(~np.isfinite(weights) | (weights < 0)):
        raise ValueError(f"{name} holds {bad} negative, NaN or infinite value(s).")
    if not weights.any():
        raise ValueError(f"{name} is all zero; at least one weight must be non-zero.")
    return weights


def _check_target(ensemble: BaseEstimator, y: Any) -> np.ndarray:
    # A NaN in a list of strings would become the string "nan".
    _complete(np.asarray(y, dtype=object) if isinstance(y, list | tuple) else np.asarray(y), "y")
    if not is_classifier(ensemble):
        y = column_or_1d(y, warn=True)
        return check_array(y, ensure_2d=False, dtype=np.float64, input_name="y", copy=True)
    if not (getattr(ensemble, "_takes_multilabel", False) and is_multilabel(y)):
        y = column_or_1d(np.asarray(y), warn=True)
    y = check_array(y, ensure_2d=False, dtype=None, input_name="y", copy=True)
    check_classification_targets(y)
    return y


def _complete(values: np.ndarray, name: str) -> np.ndarray:
    if gaps := np.count_nonzero(pd.isna(values)):
        raise ValueError(f"{name} contains NaN in {gaps} of {values.size} places. Drop those rows.")
    return values
