"""Members' outputs in one shape, so that they can be averaged and stacked.

An output is an array with a row for each row of ``X``. A regressor's has one column.
A classifier's has one for each of the ensemble's classes, and holds probabilities,
decision scores, or True for the predicted label.
"""

import copy
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ensemblebook._engine.members import Member, blame, stock_name, unroll
from ensemblebook._engine.shortcuts import quick_predict

T = TypeVar("T")
Outputs = dict[Member, np.ndarray]


def respond(member: Member, model: Any, X: Any) -> np.ndarray:
    """The output of a fitted model that stands for ``member``."""
    if member.classes is not None and member.per_class:
        output = _by_class(model, X, member.method, member.classes)
    else:
        raw = _ask(model, member.method, X)
        if isinstance(raw, list) and member.method == "predict_proba":  # One array per label.
            raw = np.column_stack([probabilities[:, 1:] for probabilities in raw])
        output = np.asarray(raw, dtype=np.float64).reshape(len(raw), -1)
    if not np.isfinite(output).all():
        bad = np.count_nonzero(~np.isfinite(output).all(axis=1))
        raise ValueError(f"It predicted NaN or infinity for {bad} of {len(output)} rows.")
    return output


def _ask(model: Any, method: str, X: Any) -> Any:
    quick = quick_predict(model, X, method)
    return getattr(model, method)(X) if quick is None else quick


def _by_class(model: Any, X: Any, method: str, classes: np.ndarray) -> np.ndarray:
    if method == "predict":
        codes = _positions(np.ravel(model.predict(X)), classes)
        return codes[:, None] == np.arange(len(classes))
    known = _positions(np.asarray(model.classes_), classes)
    raw = np.asarray(_ask(model, "predict_proba" if len(known) == 1 else method, X))
    scores = raw.astype(np.float64, copy=False)
    if method == "predict_proba" and raw.dtype == np.float32:  # These sum to one only roughly.
        scores /= scores.sum(axis=1, keepdims=True)
    if scores.ndim == 1:
        scores = np.column_stack([-scores, scores])
    if np.array_equal(known, np.arange(len(classes))):
        return scores
    # A class that the model never saw has no probability, and a score below all the others.
    output = np.zeros((len(scores), len(classes)))
    if method == "decision_function":
        output += -np.abs(scores).max(axis=1, keepdims=True) - (len(known) > 1)
    output[:, known] = scores
    return output


def _positions(labels: np.ndarray, classes: np.ndarray) -> np.ndarray:
    codes, distinct = pd.factorize(labels, use_na_sentinel=False)
    position = {label: i for i, label in enumerate(classes.tolist())}
    if unknown := [label for label in distinct.tolist() if label not in position]:
        raise ValueError(f"It answers with the labels {unknown[:5]}, which are not in y.")
    return np.array([position[label] for label in distinct.tolist()])[codes]


def winners(output: np.ndarray) -> np.ndarray:
    """The position of each row's top class. A tie, give or take rounding, goes to the first."""
    return (output >= output.max(axis=1, keepdims=True) - 1e-12).argmax(axis=1)


def predict_members(models: Mapping[Member, list[Any]], X: Any) -> Outputs:
    """Each member's output, averaged over its models. A shared step transforms once."""
    chains = [(member, unroll(model)) for member in models for model in models[member]]
    totals: Outputs = {}
    for member, output in _walk(chains, X, shared=False):
        totals[member] = np.add(totals[member], output, dtype=float) if member in totals else output
    return {m: totals[m] / len(own) if len(own) > 1 else totals[m] for m, own in models.items()}


def _walk(
    chains: list[tuple[Member, list[Any]]], X: Any, *, shared: bool
) -> Iterator[tuple[Member, np.ndarray]]:
    branches = group(chains, lambda item: id(item[1][0] if len(item[1]) > 1 else item))
    for branch in branches:
        member, (step, *rest) = branch[0]
        members = [member for member, _ in branch]
        own = private(X, members, step, shared=shared and len(branches) > 1)
        with blame(members, "to predict"):
            result = step.transform(own) if rest else respond(member, step, own)
        if rest:
            yield from _walk([(m, chain[1:]) for m, chain in branch], result, shared=True)
        else:
            yield member, result


def group(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    """The items that have equal keys, in order of first appearance."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def private(X: Any, members: list[Member], step: Any, *, shared: bool) -> Any:
    """``X``, or a copy if this step of these members might change it for the user or others.

    ``shared`` says that ``X`` is a step's output, and that other steps read it too.
    """
    if any(member.overwrites_input for member in members):
        return copy.deepcopy(X)
    if isinstance(X, pd.DataFrame):
        return X.copy(deep=False)  # pandas copies when it is written to.
    return copy.deepcopy(X) if shared or stock_name(step) == "FunctionTransformer" else X
