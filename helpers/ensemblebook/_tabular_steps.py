"""The steps that turn a raw table into what the members of `tabular_ensemble` read."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype, is_timedelta64_dtype
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.kernel_approximation import Nystroem
from sklearn.model_selection import KFold
from sklearn.preprocessing import OneHotEncoder, TargetEncoder
from sklearn.utils.validation import check_is_fitted

from ensemblebook._reading.dates import look_like_dates
from ensemblebook._reading.numbers import Numbers

FEW = 10  # Strings with no more distinct values than this are categories, whatever they say.
SAMPLE = 1000  # The distinct strings that are read to tell what a column holds.
LARGEST = 1e30  # Leaves room for sums in float32, which the trees use.
_UNITS = ["%"]  # A column's one currency sign is dropped too.


class TableEncoder(TransformerMixin, BaseEstimator):
    """Turn any table into a matrix of numbers, with NaN for a missing or infinite one.

    skrub finds the dates that are written as strings, splits dates into their parts, and embeds
    free text. Strings that are nearly all numbers ("7", "$1,200", "3,5%") are read as numbers,
    and the rest of them ("?", "n/a") as missing. Columns that never vary are dropped, and so
    are other strings that never repeat and are not text, such as identifiers.

    Parameters
    ----------
    classify : bool, default=False
        Whether the target holds classes.
    max_one_hot : int, default=30
        A column with more categories than this is encoded by the cross-fitted mean of the
        target. Otherwise each category gets a column.
    random_state : int, optional
        Seeds the target encoder's folds and the embedding.

    Attributes
    ----------
    kinds_ : list of str
        How each column is read: as a "number", "date", "text", "category" or
        "many categories", or not at all ("unused").
    """

    def __init__(
        self, *, classify: bool = False, max_one_hot: int = 30, random_state: Any = None
    ) -> None:
        self.classify = classify
        self.max_one_hot = max_one_hot
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Learn what each column holds, and how to encode it."""
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any) -> np.ndarray:
        """Fit, and encode the rows without showing any row its own target."""
        y = pd.factorize(np.asarray(y))[0] if self.classify else np.asarray(y)
        self.kinds_: list[str] = []
        self._readers: list[tuple[Any, Any]] = []
        blocks = []
        for column in _columns(X):
            parser = _fit_parser(column)
            column = parser(column) if parser else column
            kind = self._kind(column)
            encoder = self._encoder(kind, y)
            self.kinds_.append(kind)
            self._readers.append((parser, encoder))
            values = _typed(column, kind)
            with warnings.catch_warnings():  # A short vocabulary simply gives fewer columns.
                warnings.filterwarnings("ignore", "The matrix shape is .* truncated SVD")
                blocks.append(values if encoder is None else encoder.fit_transform(values, y))
        matrix = _stack(blocks)
        self._varying = np.array([_varies(values) for values in matrix.T], dtype=bool)
        return self._select(matrix)

    def transform(self, X: Any) -> np.ndarray:
        """Encode new rows. A category that is new counts as none of the known ones."""
        check_is_fitted(self)
        blocks = []
        for name, column, kind, (parser, encoder) in zip(
            pd.DataFrame(X), _columns(X), self.kinds_, self._readers, strict=True
        ):
            try:
                values = _typed(parser(column) if parser else column, kind)
            except (TypeError, ValueError) as error:
                raise ValueError(f"The column {name!r} held a {kind} in fit. {error}") from error
            blocks.append(values if encoder is None else encoder.transform(values))
        return self._select(_stack(blocks))

    def _select(self, matrix: np.ndarray) -> np.ndarray:
        if not self._varying.any():  # The models need a column, even to predict a constant.
            return np.zeros((len(matrix), 1))
        return matrix if self._varying.all() else matrix[:, self._varying]

    def _kind(self, column: pd.Series) -> str:
        if column.isna().all():
            return "unused"
        if _is_quantity(column):
            return "number"
        if is_datetime64_any_dtype(column):
            return "date"
        distinct = _distinct_strings(column)
        if len(distinct) > FEW:
            repeats = column.count() / len(distinct)
            if repeats < 5 and distinct.head(SAMPLE).str.count(r"\S+").mean() >= 3:
                return "text"
            if repeats == 1:
                return "unused"
        return "category" if len(distinct) <= self.max_one_hot else "many categories"

    def _encoder(self, kind: str, y: np.ndarray) -> Any:
        if kind in ("number", "unused"):
            return None
        if kind == "category":
            return OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        if kind == "many categories":
            return TargetEncoder(
                target_type="multiclass" if self.classify and y.max() > 1 else "continuous",
                cv=KFold(5, shuffle=True, random_state=self.random_state),
            )
        # Importing skrub takes a worker a second, so only a table that needs it pays.
        from skrub import DatetimeEncoder, StringEncoder

        if kind == "date":
            return DatetimeEncoder(add_weekday=True, add_day_of_year=True)
        return StringEncoder(random_state=self.random_state)


class KernelFeatures(TransformerMixin, BaseEstimator):
    """``Nystroem`` features of a Gaussian kernel that is sized to the table.

    Parameters
    ----------
    n_components : int, default=300
        The number of rows that the others are compared with; all of them in a smaller table.
    sharpness : float, default=0.3
        The kernel's ``gamma``, times the summed variance of the columns.
    random_state : int, optional
        Seeds the choice of rows.
    """

    def __init__(
        self, n_components: int = 300, *, sharpness: float = 0.3, random_state: Any = None
    ) -> None:
        self.n_components = n_components
        self.sharpness = sharpness
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose the rows, and the kernel's width."""
        X = np.asarray(X)
        self.nystroem_ = Nystroem(
            gamma=self.sharpness / (X.var(axis=0).sum() or 1.0),
            n_components=min(self.n_components, len(X)),
            random_state=self.random_state,
        ).fit(X)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """The features, whose inner products approximate the kernel."""
        check_is_fitted(self)
        return np.asarray(self.nystroem_.transform(np.asarray(X)))


def _columns(X: Any) -> list[pd.Series]:
    """The columns by position, so that their names can be anything."""
    table = pd.DataFrame(X).reset_index(drop=True).infer_objects()
    return [column.rename("column") for _, column in table.items()]


def _is_quantity(column: pd.Series) -> bool:
    return bool(is_numeric_dtype(column) or is_timedelta64_dtype(column))


def _distinct_strings(column: pd.Series) -> pd.Series:
    return column.dropna().astype(str).drop_duplicates()


def _fit_parser(column: pd.Series) -> Callable[[pd.Series], pd.Series] | None:
    """What reads a column of numbers or dates in disguise; None for any other."""
    if _is_quantity(column) or is_datetime64_any_dtype(column):
        return None
    distinct = _distinct_strings(column).head(SAMPLE)
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    if is_categorical or len(distinct) <= FEW or distinct.str.contains(r"\d").mean() < 0.5:
        return None
    shares: dict[Any, float] = {_read_numbers: _read_numbers(distinct).notna().mean()}
    for mark, fits in Numbers(distinct.str.strip(), _UNITS).fits.items():
        shares[partial(_read_amounts, mark)] = fits.mean()
    # The reader that loses fewest. If both decimal marks fit, the point comes first.
    if shares[best := max(shares, key=shares.__getitem__)] >= 0.9:
        return best
    if (look_like_dates(distinct) & distinct.str.contains("^[^:]*[A-Za-z]{3}")).mean() >= 0.9:
        return _read_named_months
    from skrub import Cleaner

    cleaner = Cleaner()
    is_date = is_datetime64_any_dtype(cleaner.fit_transform(_date_strings(column))["column"])
    return partial(_read_dates, cleaner) if is_date else None


def _read_numbers(column: pd.Series) -> pd.Series:
    return pd.to_numeric(column.astype(str), errors="coerce")


def _read_amounts(decimal: str, column: pd.Series) -> pd.Series:
    if _is_quantity(column):
        return column
    cells = column.dropna().astype(str).str.strip()
    cells = cells[Numbers(cells, _UNITS).fits[decimal]]
    return Numbers(cells, _UNITS).parse(decimal, set()).reindex(column.index)


def _read_named_months(column: pd.Series) -> pd.Series:
    """skrub looks for one format, and "May" has two."""
    return pd.to_datetime(column, format="mixed", errors="coerce", utc=True)


def _read_dates(cleaner: Any, column: pd.Series) -> pd.Series:
    if is_datetime64_any_dtype(column):
        return column
    return cleaner.transform(_date_strings(column))["column"]


def _date_strings(column: pd.Series) -> pd.DataFrame:
    """The strings that could be dates. One "unknown" would hide the others from skrub."""
    strings = column.astype(str)
    return strings.where(strings.str.contains(r"\d")).to_frame()


def _typed(column: pd.Series, kind: str) -> Any:
    """The column as its encoder takes it, whatever type it came as."""
    if kind == "unused":
        return np.empty((len(column), 0))
    if kind == "number":
        return _as_numbers(column)
    if kind == "date":
        return pd.to_datetime(column)
    strings = column.astype(str).fillna("")
    if kind == "text":
        return strings
    # One missing value turns the codes 1 and 2 into 1.0 and 2.0.
    return strings.str.removesuffix(".0").to_numpy(dtype=object)[:, None]


def _as_numbers(column: pd.Series) -> np.ndarray:
    if is_timedelta64_dtype(column):
        column = column.dt.total_seconds()
    values = pd.to_numeric(column).to_numpy(dtype=np.float64, na_value=np.nan)
    return np.where(np.isinf(values), np.nan, values.clip(-LARGEST, LARGEST))[:, None]


def _stack(blocks: list[Any]) -> np.ndarray:
    return np.hstack([np.asarray(block, dtype=np.float64) for block in blocks])


def _varies(values: np.ndarray) -> bool:
    """Whether a column tells any rows apart, if only by being missing in some."""
    gaps = np.isnan(values)
    return bool(not gaps.all() if gaps.any() else values.min() < values.max())
