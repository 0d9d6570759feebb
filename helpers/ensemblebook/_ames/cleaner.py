"""Turn the assessor's codes into what they mean."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from ensemblebook._ames.base import AmesTransformer
from ensemblebook._ames.schema import COLUMNS, of_kind
from ensemblebook._transformers.tables import as_numbers

NUMBERS = of_kind("number", "scale")
CATEGORIES = of_kind("category", "numbered category")
_FEATURES = [name for name in COLUMNS if name in NUMBERS + CATEGORIES]
_PARTS = {
    part: [name for name in _FEATURES if COLUMNS[name].part == part]
    for part in sorted({column.part for column in COLUMNS.values()} - {""})
}


class AmesCleaner(AmesTransformer):
    """Clean raw Ames columns by fixed rules, one house at a time.

    - Only the 79 features are kept, so ``Id`` and ``SalePrice`` cannot reach a model.
    - If nothing in a row shows that the house has a pool, alley, fence, fireplace, garage,
      basement, veneer or extra, the gaps in that part's columns become ``"None"`` or 0.
      Other gaps are unknown values and stay NaN, for an imputer.
    - Graded scales become 1, 2, ... from worst to best. An unknown grade becomes NaN.
    - ``MSSubClass`` and ``MoSold`` become categories.
    - A garage year that is missing, or over a year after the sale, becomes ``YearBuilt``.

    A negative or infinite number is refused. The output is a DataFrame.

    Examples
    --------
    >>> from ensemblebook import AmesCleaner, load_ames
    >>> clean = AmesCleaner().fit_transform(load_ames())
    >>> clean.loc[0, ["Alley", "KitchenQual", "PoolQC", "MoSold"]].to_dict()
    {'Alley': 'None', 'KitchenQual': 3.0, 'PoolQC': 0.0, 'MoSold': '5'}
    """

    _needs = _FEATURES

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        """Return the cleaned features."""
        check_is_fitted(self)
        self._check(X)
        decoded = {name: _decode(X[name]) for name in _FEATURES}
        clean = {name: values for name, (values, _) in decoded.items()}
        for names in _PARTS.values():
            absent = ~np.any([decoded[name][1] for name in names], axis=0)
            for name in names:
                clean[name][absent] = "None" if name in CATEGORIES else 0
        year = clean["GarageYrBlt"]
        credible = (year > 0) & ~(year > clean["YrSold"] + 1)
        clean["GarageYrBlt"] = np.where(credible, year, clean["YearBuilt"])
        # Object columns, because scikit-learn would convert pandas' strings at every step.
        columns = {
            name: pd.Series(values, index=X.index, dtype=values.dtype, copy=False)
            for name, values in clean.items()
        }
        return pd.DataFrame(columns)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The names of the 79 features."""
        check_is_fitted(self)
        return np.array(_FEATURES, dtype=object)


def _decode(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """The column's clean values, and the rows where it shows that its part exists."""
    kind, _, grades = COLUMNS[column.name]
    if kind == "number":
        values = as_numbers(column)
        if (values < 0).any():
            raise ValueError(
                f"Column {column.name!r} holds {np.nanmin(values):g}, but cannot be negative. "
                "Write NaN for an unknown value."
            )
        return values, values > 0

    positions, distinct = pd.factorize(
        column.array if column.dtype == "str" else np.asarray(column)
    )
    labels = [str(value).strip().removesuffix(".0") for value in distinct.tolist()]
    meaning: list[Any] = labels
    if kind == "scale":
        points = {code: i for i, code in enumerate(("None", *grades))}
        meaning = [points.get(label, np.nan) for label in labels]
    # A gap has position -1, which picks the last entry.
    values = np.array([*meaning, np.nan], dtype=float if kind == "scale" else object)
    exists = np.array([*(label != "None" for label in labels), False])
    return values[positions], exists[positions]
