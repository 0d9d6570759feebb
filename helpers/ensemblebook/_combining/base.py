"""What all six ensembles do alike."""

from abc import ABCMeta, abstractmethod
from dataclasses import replace
from inspect import cleandoc
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import (
    OneToOneFeatureMixin,
    TransformerMixin,
    is_classifier,
)
from sklearn.frozen import FrozenEstimator
from sklearn.utils import Bunch, Tags, check_scalar
from sklearn.utils.validation import check_is_fitted

from ensemblebook._combining.combiners import Combiner, feature_names
from ensemblebook._combining.held_out import HeldOut
from ensemblebook._combining.named import NamedEstimators
from ensemblebook._combining.scoring import Scorer
from ensemblebook._engine.cross_fit import ALL_ROWS, CrossFitter
from ensemblebook._engine.data import Data, check_fit_input, check_predict_input
from ensemblebook._engine.limits import within_limits
from ensemblebook._engine.members import Member, check_regressor, draw_seed, seeded
from ensemblebook._engine.meta import EngineEstimator
from ensemblebook._engine.metadata import check_metadata
from ensemblebook._engine.predicting import Outputs, predict_members
from ensemblebook._engine.splits import Split

SHARED_PARAMETERS = """\
refit : bool
        True fits the members again on all rows. False keeps the models fitted on the
        splits, and averages their predictions. The default is True, except for blending.
    n_jobs : int, optional
        The number of joblib workers. Results do not depend on it. Up to four workers on
        members that are known to suit them, such as trees and linear models, are threads.
        Otherwise they are processes, or what ``joblib.parallel_config`` asks for.
    memory : path or joblib.Memory, optional
        Where to cache each member's fit on each split, so that a new combiner or an added
        member refits nothing else, and an interrupted fit resumes.
    verbose : bool, default=False
        Show a progress bar.
    random_state : int, RandomState or None, default=0
        Seeds the splits, and every member that has no seed of its own."""

SHARED_ATTRIBUTES = """\
estimators_ : list
        The fitted members that predictions use. With ``refit=False`` and several splits,
        each entry is a list of fold models. Pipelines that begin alike hold the same
        fitted steps, so clone one before you fit it again.
    named_estimators_ : Bunch
        The same by name, with ``"drop"`` for a member that is not used.
    oof_predictions_ : DataFrame
        The members' held-out predictions, if the fit held rows out."""


class BaseEnsemble(TransformerMixin, NamedEstimators, EngineEstimator, metaclass=ABCMeta):
    """Split the rows, cross-fit the members, and fit a combiner on what was held out."""

    refit: bool
    n_jobs: int | None
    memory: Any
    verbose: int
    random_state: Any

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # Only from Python 3.13 on does a docstring lose its indentation by itself.
        cls.__doc__ = (
            cleandoc(cls.__doc__ or "")
            .replace("{shared_parameters}", cleandoc(SHARED_PARAMETERS))
            .replace("{shared_attributes}", cleandoc(SHARED_ATTRIBUTES))
        )

    def _method(self, name: str, estimator: Any) -> str:
        """The method that gives this member's output. Classifiers override this."""
        check_regressor(name, estimator)
        return "predict"

    @abstractmethod
    def _make_combiner(self, members: list[Member], data: Data, seed: int) -> Combiner:
        """An unfitted combiner, from checked parameters."""

    @abstractmethod
    def _make_splits(self, data: Data, *, stratify: bool, seed: int) -> list[Split]:
        """The splits; none, if no held-out predictions are needed."""

    @abstractmethod
    def _default_scoring(self) -> Any:
        """What the leaderboard is scored by."""

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, **metadata: Any
    ) -> Self:
        """Fit the members, and the way they are combined.

        Parameters
        ----------
        X : anything that the members accept
        y : array-like of shape (n_samples,)
        sample_weight : array-like of shape (n_samples,), optional
            Reaches each member (the last step of a pipeline), the combiner and the scores.
        groups : array-like of shape (n_samples,), optional
            Rows of one group are never on both sides of a split. ``GridSearchCV`` keeps its
            ``groups`` to itself unless metadata routing is on; ``cross_validate`` passes
            on ``params={"groups": groups}``.
        **metadata
            With metadata routing on, passed to the steps that request it.
        """
        self._models: dict[Member, list[Any]] = {}  # A fit that fails leaves it unfitted.
        check_scalar(self.refit, "refit", (bool, np.bool_))
        estimators, seed = self._active_estimators(), draw_seed(self.random_state)
        if prefit := isinstance(cv := getattr(self, "cv", None), str) and cv == "prefit":
            for _, estimator in estimators:
                check_is_fitted(estimator)
            estimators = [(name, FrozenEstimator(estimator)) for name, estimator in estimators]
        data = check_fit_input(self, X, y, sample_weight=sample_weight, groups=groups, **metadata)
        classes = np.unique(data.y) if is_classifier(self) and data.y.ndim == 1 else None
        if is_classifier(self):
            self.classes_: Any = classes if data.y.ndim == 1 else list(map(np.unique, data.y.T))
        members = [
            Member(name, estimator, self._method(name, estimator), classes)
            for name, estimator in seeded(within_limits(estimators, len(data.y)), seed)
        ]
        combiner = self._make_combiner(members, data, seed)
        splits = self._make_splits(data, stratify=classes is not None, seed=seed)
        check_metadata(members if splits else combiner.used, data.metadata)

        with CrossFitter(
            data, splits, not self.refit, self.n_jobs, self.memory, self.verbose
        ) as fitter:
            fitter.run(on_splits=members, on_all_rows=combiner.used if self.refit else ())
            self._held_out = _collect(fitter, members, combiner, seed) if splits else None
            if self._held_out:
                combiner = combiner.fit(self._held_out.outputs, self._held_out.data)
            if self.refit:  # Learned weights say only now which members are needed.
                fitter.run(on_all_rows=combiner.used)

        kept = [ALL_ROWS] if self.refit else range(len(splits))
        self._combiner: Any = combiner
        self._models = {m: [fitter.results[m, i].model for i in kept] for m in combiner.used}
        fitted = {m.name: own if len(own) > 1 else own[0] for m, own in self._models.items()}
        if prefit:
            fitted = {name: self.named_estimators[name] for name in fitted}
        self.named_estimators_ = Bunch(**dict.fromkeys(self.named_estimators, "drop") | fitted)
        self.estimators_ = list(fitted.values())
        return self

    @property
    def oof_predictions_(self) -> pd.DataFrame:
        """Each member's prediction for each row, from models that were not fitted on it.

        The index is that of ``X``. A row that was held out several times has the mean, and
        one that never was has NaN. For two classes, a probability or score is that of
        ``classes_[1]``; for more, the columns have a second level with the class.
        """
        return self._require_held_out().predictions()

    def leaderboard(self, scoring: Any = None) -> pd.DataFrame:
        """Compare each member, their plain average and the ensemble on held-out rows.

        For the ensemble's row, the combiner is fitted again for each fold, without that
        fold. The members are not, so the predictions that it learns from come from models
        that saw the fold. To keep a final regressor from reading the fold's mean off them,
        it learns from folds levelled to the same mean residual, which makes very small
        folds uninformative. For a figure to publish, cross-validate the whole ensemble.

        Parameters
        ----------
        scoring : str or scorer, optional
            By default the ensemble's own ``scoring``; failing that, negative RMSE for
            regression, and negative log loss for classes, or accuracy if there are no
            probabilities.

        Returns
        -------
        DataFrame
            Best first. ``score`` is the mean over the folds (higher is better), ``spread``
            the standard deviation between them, ``weight`` the member's weight if it has
            one, and ``fit_time`` the seconds for one split.
        """
        held_out = self._require_held_out()
        scoring = self._default_scoring() if scoring is None else scoring
        return held_out.leaderboard(
            self._combiner, Scorer(scoring, getattr(self, "classes_", None))
        )

    def error_correlation(self) -> pd.DataFrame:
        """The correlation between the members' errors on held-out rows.

        A classifier's error is the probability that it denies the true class; or, unless
        every member has probabilities, whether its label is wrong.
        """
        return self._require_held_out().errors().corr()

    def _require_held_out(self) -> HeldOut:
        self._require_fitted()
        if self._held_out is None:
            raise _NothingHeldOut("Fixed weights hold out no rows. Set cv=5, and fit again.")
        return self._held_out

    def _outputs(self, X: Any) -> tuple[Outputs, Any]:
        """The members' outputs on ``X``, and ``X`` as they saw it."""
        self._require_fitted()
        X = check_predict_input(self, X)
        return predict_members(self._models, X), X

    def _output_names(self, widths: dict[Member, int], input_features: Any) -> np.ndarray:
        passed = []
        if self._combiner.passthrough or input_features is not None:
            inputs = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
            passed = list(inputs) if self._combiner.passthrough else []
        names = feature_names(type(self).__name__.lower(), widths, passed) + passed
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _readers_of_x(self) -> list[Any]:
        return list(self.named_estimators.values())


class _NothingHeldOut(AttributeError, ValueError):
    """An attribute error for ``hasattr``, and a value error for whoever calls a method."""


def _collect(fitter: CrossFitter, members: list[Member], combiner: Combiner, seed: int) -> HeldOut:
    """What to keep of the splits. ``X`` is kept only if the combiner reads it."""
    data, splits = fitter.data, list(fitter.splits)
    rows, outputs = fitter.held_out(members)
    is_pandas = isinstance(data.X, pd.DataFrame | pd.Series)
    return HeldOut(
        index=data.X.index if is_pandas else pd.RangeIndex(len(data.y)),
        rows=rows,
        data=(data if combiner.passthrough else replace(data, X=None)).take(rows),
        outputs=outputs,
        splits=splits,
        seconds={
            member: float(np.mean([fitter.results[member, i].seconds for i in range(len(splits))]))
            for member in members
        },
        seed=seed,
    )
