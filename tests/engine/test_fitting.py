"""Members get the weights, labels and stopping rows that they need."""

from functools import wraps

import numpy as np
import pytest
from lightgbm import LGBMClassifier
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeCV
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.metadata_routing import get_routing_for_object
from xgboost import XGBClassifier, XGBRegressor

from ensemblebook import (
    MemberError,
    StackedClassifier,
    StackedRegressor,
    WeightedAverageRegressor,
    WeightedVoteClassifier,
)

WEIGHTS = np.random.default_rng(1).exponential(size=90)


@pytest.mark.parametrize("routing", [False, True])
def test_weights_reach_members_combiner_and_scores(table, routing):
    X, y = table[0].to_numpy(), table[1].to_numpy()
    member = make_pipeline(StandardScaler(), Ridge(30))
    with config_context(enable_metadata_routing=routing):  # From 1.10 on, a scaler asks by itself.
        asks = routing and get_routing_for_object(member[0]).consumes("fit", ["sample_weight"])
    names = ["ridge__sample_weight"] + ["standardscaler__sample_weight"] * bool(asks)
    held_out, errors = np.empty(90), []
    for train, test in KFold(3).split(X):
        fitted = clone(member).fit(X[train], y[train], **dict.fromkeys(names, WEIGHTS[train]))
        held_out[test] = fitted.predict(X[test])
        errors.append(root_mean_squared_error(y[test], held_out[test], sample_weight=WEIGHTS[test]))
    line = np.polyfit(held_out, y, 1, w=np.sqrt(WEIGHTS))
    expected = np.polyval(line, clone(member).fit(X, y, **dict.fromkeys(names, WEIGHTS)).predict(X))

    with config_context(enable_metadata_routing=routing):
        stack = StackedRegressor([("m", member)], LinearRegression(), cv=KFold(3))
        search = GridSearchCV(stack, {"m__ridge__alpha": [30]}, cv=2)
        stack = search.fit(X, y, sample_weight=WEIGHTS).best_estimator_
        assert_allclose(stack.predict(X), expected)
        assert stack.leaderboard().loc["m", "score"] == pytest.approx(-np.mean(errors))


def test_routing_requests_are_honoured(table):
    X, y = table
    with config_context(enable_metadata_routing=True):
        scaler = StandardScaler().set_fit_request(sample_weight=True)
        members = [
            ("declines", make_pipeline(scaler, Ridge().set_fit_request(sample_weight=False))),
            ("alias", Ridge().set_fit_request(sample_weight="other")),
        ]
        model = WeightedAverageRegressor(members).fit(X, y, WEIGHTS, other=WEIGHTS[::-1])
        alone = clone(members[0][1]).fit(X, y, sample_weight=WEIGHTS)
        with pytest.raises(ValueError, match=r"No member requests .'typo'."):
            clone(model).fit(X, y, typo=WEIGHTS)
    assert_allclose(model.named_estimators_.declines.predict(X), alone.predict(X))
    assert_allclose(model.named_estimators_.alias.coef_, Ridge().fit(X, y, WEIGHTS[::-1]).coef_)


def test_a_member_that_cannot_take_weights_is_named_before_any_fit(table, fits):
    counts = fits(Ridge)
    members = [("ridge", Ridge()), ("near", make_pipeline(StandardScaler(), KNeighborsRegressor()))]
    with pytest.raises(TypeError, match="'near' cannot take sample_weight"):
        StackedRegressor(members).fit(*table, sample_weight=WEIGHTS)
    assert not counts


def test_early_stopping_watches_training_rows_only(table, monkeypatch):
    X, y = table
    seen, fit = [], XGBRegressor.fit

    @wraps(fit)
    def spy(self, X, y, **arguments):
        seen.append((set(X.index), set(arguments["eval_set"][0][0].index)))
        return fit(self, X, y, **arguments)

    monkeypatch.setattr(XGBRegressor, "fit", spy)
    booster = XGBRegressor(n_estimators=500, early_stopping_rounds=3)
    member = make_pipeline(StandardScaler().set_output(transform="pandas"), booster)
    stack = StackedRegressor([("xgb", member)], cv=KFold(3)).fit(X, y, sample_weight=WEIGHTS)
    sides = [set(X.index), *(set(X.index[train]) for train, _ in KFold(3).split(X))]
    assert [fitted | watched for fitted, watched in seen] == sides
    assert not any(fitted & watched for fitted, watched in seen)
    assert stack.estimators_[0][-1].best_iteration < 400


def test_lightgbm_stops_early_too(table):
    member = LGBMClassifier(n_estimators=500, early_stopping_round=3, verbose=-1)
    vote = WeightedVoteClassifier([("m", member)])
    vote.fit(table[0], np.where(table[1] > 1, "a", "b"), sample_weight=WEIGHTS)
    assert 0 < vote.estimators_[0].best_iteration_ < 500


def test_a_class_of_one_row(classifier_class, classifiers, table):
    y = np.array(["rare", *np.where(table[1] > 1, "a", "b")[1:]])
    model = classifier_class(classifiers).fit(table[0], y)
    assert model.classes_.tolist() == ["a", "b", "rare"]
    assert_allclose(model.predict_proba(table[0]) @ np.ones(3), 1)


@pytest.mark.parametrize("labels", [[1, 2], ["no", "yes"], [False, True], [-1.0, 1.0]])
def test_class_weight_boosts_the_class_it_names(table, labels):
    X, y = table[0], np.array(labels)[(table[1] > 1).to_numpy(dtype=int)]
    member = LogisticRegression(class_weight={labels[0]: 20, labels[1]: 1})
    alone = clone(member).fit(X, y).predict_proba(X)
    assert_allclose(WeightedVoteClassifier([("m", member)]).fit(X, y).predict_proba(X), alone)
    stack = StackedClassifier([("m", member)], final_estimator=member).fit(X, y)
    expected = clone(member).fit(stack.oof_predictions_.to_numpy(), y)
    assert_allclose(stack.final_estimator_.coef_, expected.coef_)


@pytest.mark.parametrize("labels", [[1, 2, 5], ["a", "b", "c"]])
def test_xgboost_takes_any_labels(classifier_class, table, labels):
    X, codes = table[0], np.digitize(table[1], [0, 2])
    booster = XGBClassifier(n_estimators=5)
    vote = WeightedVoteClassifier([("m", booster)]).fit(X, np.array(labels)[codes])
    assert_allclose(vote.predict_proba(X), clone(booster).fit(X, codes).predict_proba(X), rtol=1e-6)
    assert_allclose(vote.predict_proba(X).sum(axis=1), 1, rtol=1e-14)
    assert vote.estimators_[0].feature_importances_.argmax() == 0
    members = [
        ("stops", XGBClassifier(n_estimators=5, early_stopping_rounds=2)),
        ("wrapped", CalibratedClassifierCV(booster, cv=2)),
    ]
    y = np.array(labels)[codes]
    assert classifier_class(members).fit(X, y).score(X, y) > 0.7


def test_a_class_missing_from_a_fold():
    X, y = np.array([[0, 1, 0, 1, 5, 6, 5, 6, 9, 9]]).T, np.array([*"aaaaccccbb"])
    cv = [(np.arange(8), [8, 9]), ([0, 1, 8, 9], [4, 5]), ([4, 5], [0, 1])]
    members = [("p", LogisticRegression()), ("d", SVC()), ("x", XGBClassifier(n_estimators=2))]
    held = StackedClassifier(members, cv=cv).fit(X, y).oof_predictions_
    expected = LogisticRegression().fit(X[:8], y[:8]).predict_proba(X[8:])
    assert_allclose(held["p"].loc[8:, ["a", "c"]], expected)
    for name in "px":
        assert (held[name].loc[8:, "b"] == 0).all()
        assert held[name].loc[0].to_dict() == {"a": 0, "b": 0, "c": 1}
    assert held["d"].loc[8].sort_values().index.tolist() == ["b", "a", "c"]


@pytest.mark.parametrize("voting", ["hard", "soft"])
def test_frozen_members_vote_unchanged(table, voting):
    X, y = table[0], np.where(table[1] > 1, "high", "low")
    fitted = LogisticRegression().fit(X[:20], y[:20])
    before = fitted.predict(X)
    vote = WeightedVoteClassifier([("m", FrozenEstimator(fitted))], voting=voting).fit(X, y)
    assert_array_equal(vote.predict(X), before)


class Faulty(RegressorMixin, BaseEstimator):
    """Fails on any training set without the row that is labelled ``needs``."""

    def __init__(self, needs=None, answer=None):
        self.needs = needs
        self.answer = answer

    def fit(self, X, y):
        self.fine_ = self.needs in X.index
        if not self.fine_ and self.answer is None:
            raise ZeroDivisionError("boom")
        return self

    def predict(self, X):
        return np.full(len(X), 0 if self.fine_ else self.answer)


@pytest.mark.parametrize(
    ("answer", "cause"), [(None, ZeroDivisionError), (np.nan, ValueError), (np.inf, ValueError)]
)
def test_a_failure_names_member_and_split_and_keeps_its_cause(table, answer, cause):
    X, y = table
    stack = StackedRegressor([("ok", Ridge()), ("bad", Faulty(X.index[45], answer))], cv=KFold(3))
    with pytest.raises(MemberError, match=r"^'bad' failed on split 2 of 3") as raised:
        stack.fit(X, y)
    assert type(raised.value.__cause__) is cause
    assert not hasattr(stack, "oof_predictions_")


def test_models_that_route_metadata_themselves_get_weights_without_a_request(table):
    search = GridSearchCV(Ridge(), {"alpha": [1, 100]}, cv=2)
    stack = StackedRegressor([("search", search), ("ridge", RidgeCV())], cv=2)
    expected = clone(stack).fit(*table, sample_weight=WEIGHTS).predict(table[0])
    with config_context(enable_metadata_routing=True):
        assert_allclose(stack.fit(*table, sample_weight=WEIGHTS).predict(table[0]), expected)


def test_a_validation_set_never_skips_a_pipelines_steps(table):
    X, y = table[0] * 100 + 50, table[1]
    validation = {"X_val": X[60:], "y_val": y[60:].to_numpy()}
    with config_context(enable_metadata_routing=True):
        booster = HistGradientBoostingRegressor(early_stopping=True, random_state=0)
        booster.set_fit_request(X_val=True, y_val=True)
        member = make_pipeline(StandardScaler(), booster, transform_input=["X_val"])
        expected = clone(member).fit(X[:60], y[:60], **validation).predict(X)
        model = WeightedAverageRegressor([("m", member)])
        assert_allclose(model.fit(X[:60], y[:60], **validation).predict(X), expected)
        member.transform_input = ("X_val",)
        with pytest.raises(ValueError, match="'m' untransformed"):
            model.fit(X[:60], y[:60], **validation)
