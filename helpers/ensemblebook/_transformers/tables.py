"""Let a transformer work on a DataFrame, whatever it was given."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, validate_data


def as_table(transformer: BaseEstimator, X: Any, *, reset: bool) -> pd.DataFrame:
    """``X`` as a DataFrame, after recording or checking its columns. Dtypes survive."""
    if not isinstance(X, pd.DataFrame):
        values = check_array(X, dtype=None, ensure_all_finite=False, estimator=transformer)
        X = pd.DataFrame(values, columns=getattr(X, "columns", None))
    if X.empty:
        raise ValueError(f"{type(transformer).__name__} got an empty table, of shape {X.shape}.")
    validate_data(transformer, X, reset=reset, skip_check_array=True)
    return X


def like(transformer: BaseEstimator, X: Any, values: Any) -> Any:
    """``values`` as a DataFrame with the index of ``X`` if that is one, else as an array."""
    if not isinstance(X, pd.DataFrame):
        return np.asarray(values)
    table = pd.DataFrame(values, index=X.index, copy=False)
    return table.set_axis(transformer.get_feature_names_out(), axis=1)


def as_numbers(column: pd.Series) -> NDArray[np.float64]:
    """A copy of the column as floats, with NaN for gaps; errors name the column."""
    try:
        values = column.to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
    except (TypeError, ValueError) as error:
        raise type(error)(f"Column {column.name!r} must hold numbers: {error}") from error
    if np.isinf(values).any():
        raise ValueError(f"Column {column.name!r} holds infinity.")
    return values
