"""Divide the rows so that nothing is on both sides."""

import copy
import warnings
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    StratifiedGroupKFold,
    StratifiedKFold,
    check_cv,
)
from sklearn.utils import check_scalar
from sklearn.utils.metadata_routing import get_routing_for_object

from ensemblebook._engine.data import Data


class Split(NamedTuple):
    """The positions of the rows to fit on, and of those held out."""

    train: np.ndarray
    test: np.ndarray


def make_folds(cv: Any, data: Data, *, stratify: bool, seed: int) -> list[Split]:
    """The splits of any scikit-learn ``cv``. A number of folds is shuffled."""
    if isinstance(cv, str) and cv == "prefit":  # Nothing to train, so every row is held out.
        return [Split(np.arange(0), np.arange(len(data.y)))]
    cv = 5 if cv is None else cv
    if isinstance(cv, Integral):
        if data.groups is None:
            kind = StratifiedKFold if stratify else KFold
        else:
            kind = StratifiedGroupKFold if stratify else GroupKFold
        cv = kind(cv, shuffle=True, random_state=seed)
    splitter = copy.deepcopy(check_cv(cv))
    if getattr(splitter, "random_state", seed) is None:
        splitter.random_state = seed
    groups = data.groups if takes_groups(splitter) else None
    X = data.y if data.X is None else data.X
    positions = np.arange(len(data.y), dtype=np.int32 if len(data.y) < 2**31 else None)
    with warnings.catch_warnings():
        # A class that is missing from a fold is no trouble here.
        warnings.filterwarnings("ignore", "The least populated class in y", UserWarning)
        splits = [Split(positions[a], positions[b]) for a, b in splitter.split(X, data.y, groups)]
    if not splits:
        raise ValueError("cv gave no splits. A generator can be used only once: pass a list.")
    _check_apart(splits, positions, "row")
    if data.groups is not None:
        _check_apart(splits, pd.factorize(data.groups)[0], "group")
    return splits


def make_holdout(share: Any, data: Data, *, stratify: bool, seed: int) -> Split:
    """Hold out a random share of the groups, or of the rows, or of each class's rows.

    Unlike ``train_test_split``, this copes with a class of one row, and leaves every
    class on the training side.
    """
    check_scalar(share, "holdout", Real, min_val=0, max_val=1, include_boundaries="neither")
    n_rows = len(data.y)
    unit = np.arange(n_rows) if data.groups is None else pd.factorize(data.groups)[0]
    # Each unit (a row or a group) belongs to the stratum of its rarest class.
    stratum = np.full(unit.max() + 1, n_rows)
    label = pd.factorize(data.y)[0] if stratify else np.zeros(n_rows, dtype=int)
    rarity = np.argsort(np.argsort(np.bincount(label), kind="stable"))
    np.minimum.at(stratum, unit, rarity[label])

    shuffled = np.random.default_rng(seed).permutation(len(stratum))
    held = np.zeros(len(stratum), dtype=bool)
    for value in np.unique(stratum):
        units = shuffled[stratum[shuffled] == value]
        held[units[: min(max(round(share * len(units)), 1), len(units) - 1)]] = True
    if not held.any():
        raise ValueError(f"There are too few rows or groups to hold any out (n_samples={n_rows}).")
    return Split(np.flatnonzero(~held[unit]), np.flatnonzero(held[unit]))


def takes_groups(splitter: Any) -> bool:
    """Whether to give a splitter the groups. Those of scikit-learn that ignore them warn."""
    if not hasattr(splitter, "get_metadata_routing"):
        return hasattr(splitter, "split")
    return bool(get_routing_for_object(splitter).consumes("split", ["groups"]))


def _check_apart(splits: list[Split], codes: np.ndarray, name: str) -> None:
    for number, (train, test) in enumerate(splits, start=1):
        if not (len(train) and len(test)):
            raise ValueError(f"Split {number} of cv has an empty side.")
        if np.isin(codes[test], codes[train], kind="table").any():
            raise ValueError(
                f"Split {number} of cv has the same {name} on both sides, which would leak. "
                f"Use an integer cv, or a splitter that keeps {name}s apart."
            )
