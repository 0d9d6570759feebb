"""The two ways to turn members' outputs into one answer: weights, or another model."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from ensemblebook._combining import solvers
from ensemblebook._combining.scoring import Answers, Scorer
from ensemblebook._engine.cross_fit import fit_on_all_rows
from ensemblebook._engine.data import Data, has_string_names
from ensemblebook._engine.members import Member, blame
from ensemblebook._engine.predicting import Outputs, respond, winners

METHODS = ("predict_proba", "decision_function", "predict")
_SQUARED_ERROR = ("neg_root_mean_squared_error", "neg_mean_squared_error", "r2")


@dataclass(frozen=True)
class Weigher:
    """A weighted mean. ``weights`` is given, or is learned by ``solver`` in `fit`."""

    members: list[Member]
    weights: np.ndarray | None
    solver: str | None
    scorer: Scorer
    rounds: int

    passthrough = False

    @property
    def used(self) -> list[Member]:
        """The members that are known to be needed at prediction time."""
        weights = np.zeros(len(self.members)) if self.weights is None else self.weights
        return [member for member, weight in zip(self.members, weights, strict=True) if weight]

    def fit(self, outputs: Outputs, data: Data) -> Self:
        if self.solver is None:
            return self
        stacked = np.array([outputs[member] for member in self.members])
        share = np.ones(len(data.y)) if data.sample_weight is None else data.sample_weight
        if self.solver == "optimal" and self._is_squared_error:
            weights = solvers.least_squares((stacked[:, :, 0] - data.y) * np.sqrt(share))
        else:
            solve = solvers.greedy if self.solver == "greedy" else solvers.search
            weights = solve(*self._problem(stacked, data, share / share.sum()), self.rounds)
        return replace(self, weights=weights)

    def blend(self, outputs: Outputs) -> np.ndarray:
        """The weighted mean of the outputs."""
        assert self.weights is not None
        pairs = zip(self.members, self.weights, strict=True)
        first, *others = ((outputs[member], weight) for member, weight in pairs if weight)
        total = first[0] * first[1]
        for output, weight in others:
            total += weight * output
        return total

    def answers(self, outputs: Outputs, X: Any) -> Answers:
        return {self.members[0].method: self.blend(outputs)}

    @property
    def _is_squared_error(self) -> bool:
        return self.scorer.name in _SQUARED_ERROR and self.scorer.classes is None

    def _problem(
        self, stacked: np.ndarray, data: Data, share: np.ndarray
    ) -> tuple[np.ndarray, solvers.Loss]:
        """What to blend, and its loss. The usual losses skip the scorer's slow input checks."""
        method, classes = self.members[0].method, self.scorer.classes
        if self._is_squared_error:
            return stacked[:, :, 0] - data.y, lambda errors: share @ errors**2
        if classes is not None:
            truth = np.searchsorted(classes, data.y)
            if self.scorer.name == "accuracy":
                return stacked, lambda blend: share @ (winners(blend) != truth)
            if self.scorer.name == "neg_log_loss" and method == "predict_proba":
                of_truth = np.ascontiguousarray(stacked[:, np.arange(len(truth)), truth])
                return of_truth, lambda p: -share @ np.log(np.maximum(p, np.finfo(float).eps))
        return stacked, lambda blend: -self.scorer({method: blend}, data)


@dataclass(frozen=True)
class Stacker:
    """A final estimator, fitted on the members' outputs. `fit` sets ``model``."""

    members: list[Member]
    final: Member
    passthrough: bool
    prefix: str
    model: Any = None

    weights = None

    @property
    def used(self) -> list[Member]:
        return self.members

    def fit(self, outputs: Outputs, data: Data) -> Self:
        table = replace(data, X=self.features(outputs, data.X))
        if data.sample_weight is not None and not data.sample_weight.all():
            table = table.take(np.flatnonzero(data.sample_weight))  # RidgeCV would divide by zero.
        [model] = fit_on_all_rows([self.final], table)
        return replace(self, model=model)

    def features(self, outputs: Outputs, X: Any) -> Any:
        """What the final estimator sees: the outputs, followed by ``X`` if that passes through."""
        blocks = {member: as_features(member, outputs[member]) for member in self.members}
        values = np.hstack(list(blocks.values()))
        if not self.passthrough:
            return values
        if sparse.issparse(X):
            return sparse.hstack([values, X], format=X.format)
        if has_string_names(X):
            widths = {member: block.shape[1] for member, block in blocks.items()}
            names = feature_names(self.prefix, widths, X.columns)
            return pd.concat([pd.DataFrame(values, index=X.index, columns=names), X], axis=1)
        return np.hstack([values, X])

    def answer(self, method: str, features: Any) -> np.ndarray:
        """One method's output from the final estimator."""
        with blame([self.final], "to predict"):
            asked = (
                self.final if method == self.final.method else replace(self.final, method=method)
            )
            return respond(asked, self.model, features)

    def answers(self, outputs: Outputs, X: Any) -> Answers:
        features = self.features(outputs, X)
        return {m: self.answer(m, features) for m in METHODS if hasattr(self.final.estimator, m)}


Combiner = Weigher | Stacker


def as_features(member: Member, output: np.ndarray) -> np.ndarray:
    """A member's output without redundancy: one column for a label or for two classes."""
    if not member.per_class:
        return output
    if member.method == "predict":
        return winners(output)[:, None]
    return output[:, 1:] if output.shape[1] == 2 else output


def feature_names(prefix: str, widths: dict[Member, int], taken: Any) -> list[str]:
    """Column names for the members' outputs, in the pattern of scikit-learn's ensembles."""
    while any(name.startswith(prefix) for name in taken):  # A stack on top of a stack.
        prefix += "2"
    return [
        f"{prefix}_{member.name}{column if width > 1 else ''}"
        for member, width in widths.items()
        for column in range(width)
    ]
