"""The same model in each library, and the kinds of work that it can be timed on."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from mlxtend.classifier import EnsembleVoteClassifier, StackingCVClassifier
from mlxtend.regressor import StackingCVRegressor
from race import Contender, Race
from sklearn import ensemble
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from vecstack import StackingTransformer

import ensemblebook as eb

SHUFFLE: dict[str, Any] = {"shuffle": True, "random_state": 42}
Models = dict[str, Any]


def named(members: list[Any]) -> list[tuple[str, Any]]:
    return [(f"m{i}", member) for i, member in enumerate(members)]


def stacks(
    members: list[Any], final: Any, *, frames: bool = False, binary: bool = False
) -> tuple[Models, Models]:
    """The same five-fold stack in every library, with one worker and with two."""
    pairs, classes = named(members), is_classifier(final)
    cv = (StratifiedKFold if classes else KFold)(5, **SHUFFLE)
    own = eb.StackedClassifier if classes else eb.StackedRegressor
    theirs = ensemble.StackingClassifier if classes else ensemble.StackingRegressor
    # For two classes, the other two must be told to drop the redundant probability.
    options = {"use_probas": True, "drop_proba_col": "first" if binary else None}
    mlxtend = partial(StackingCVClassifier, **options) if classes else StackingCVRegressor
    second = [FunctionTransformer(lambda pairs: pairs[:, 1::2])] if binary else []
    ours = {f"n_jobs={n}": own(pairs, final, cv=cv, n_jobs=n) for n in (1, 2)}
    peers = {}
    for n in (2, 1):
        peers[f"scikit-learn, n_jobs={n}"] = theirs(pairs, final, cv=cv, n_jobs=n)
    if not frames:  # The other two refuse a table with text or gaps.
        peers |= {f"mlxtend, n_jobs={n}": mlxtend(members, final, cv=cv, n_jobs=n) for n in (2, 1)}
        folds = StackingTransformer(
            pairs, regression=not classes, needs_proba=classes, stratified=classes, variant="B",
            n_folds=5, **SHUFFLE,
        )  # fmt: skip
        peers["vecstack"] = make_pipeline(folds, *second, final)
    return ours, peers


def votes(members: list[Any], **options: Any) -> tuple[Models, Models]:
    """The same average or vote."""
    classes = is_classifier(members[0])
    own = eb.WeightedVoteClassifier if classes else eb.WeightedAverageRegressor
    theirs = ensemble.VotingClassifier if classes else ensemble.VotingRegressor
    ours, peers = (
        {f"{label}n_jobs={n}": cls(named(members), n_jobs=n, **options) for n in (1, 2)}
        for label, cls in [("", own), ("scikit-learn, ", theirs)]
    )
    if classes:
        peers["mlxtend"] = EnsembleVoteClassifier(members, **options)
    return ours, peers


def one_worker(sides: tuple[Models, Models]) -> tuple[Models, Models]:
    """No library predicts in parallel."""
    ours, peers = ({k: v for k, v in side.items() if "n_jobs=2" not in k} for side in sides)
    return ours, peers


def answer(model: Any, X: Any) -> Any:
    hard = getattr(model, "voting", None) == "hard"  # mlxtend offers probabilities all the same.
    methods = ["predict"] if hard else ["predict_proba", "predict", "transform"]
    return next(getattr(model, name) for name in methods if hasattr(model, name))(X)


def fitting(model: Any, X: Any, y: Any, times: int = 1) -> Contender:
    def work() -> Any:
        return [clone(model).fit(X, y) for _ in range(times)][-1]

    return lambda folder: (work, lambda fitted: answer(fitted, X[:200]))


def predicting(model: Any, X: Any, y: Any, new: Any, times: int = 1) -> Contender:
    def prepare(folder: str) -> Any:
        fitted = clone(model).fit(X, y)
        return lambda: [answer(fitted, new) for _ in range(times)][-1], np.asarray

    return prepare


def race(sides: tuple[Models, Models], work: Callable[[Any], Contender], **options: Any) -> Race:
    ours, peers = ({name: work(model) for name, model in side.items()} for side in sides)
    return Race(ours, peers, **options)


def searching(model: Any, grid: Any, X: Any, y: Any, n_jobs: int, *, cache: bool) -> Contender:
    def prepare(folder: str) -> Any:
        candidate = clone(model).set_params(memory=folder) if cache else model
        search = GridSearchCV(candidate, grid, cv=3, n_jobs=n_jobs, error_score="raise")
        return lambda: search.fit(X, y), lambda done: done.cv_results_["mean_test_score"]

    return prepare


def blending(members: list[Any], final: Any, X: Any, y: Any) -> Race:
    """No peer has a class for it, so scikit-learn stacks members fitted on the same rows."""
    classes = is_classifier(final)
    own = eb.BlendedClassifier if classes else eb.BlendedRegressor
    theirs = ensemble.StackingClassifier if classes else ensemble.StackingRegressor
    probe = own([("m", DummyClassifier() if classes else DummyRegressor())]).fit(X, y)
    held = probe.oof_predictions_.notna().all(axis=1).to_numpy()

    def by_hand(n_jobs: int) -> Contender:
        def work() -> Any:
            train = X[~held], y[~held]
            fitted = Parallel(n_jobs)(delayed(clone(member).fit)(*train) for member in members)
            return theirs(named(fitted), final, cv="prefit").fit(X[held], y[held])

        return lambda folder: (work, lambda fitted: answer(fitted, X[:200]))

    return Race(
        {f"n_jobs={n}": fitting(own(named(members), final, n_jobs=n), X, y) for n in (1, 2)},
        {f"scikit-learn, n_jobs={n}": by_hand(n) for n in (1, 2)},
    )
