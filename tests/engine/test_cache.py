import threading

import joblib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn import config_context
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeRegressor

from ensemblebook import StackedRegressor, WeightedAverageRegressor
from ensemblebook._engine.fingerprint import fingerprint


def test_a_new_combiner_or_member_refits_nothing_else(table, regressors, tmp_path, fits):
    StackedRegressor(regressors, memory=str(tmp_path)).fit(*table)
    counts = fits(Ridge, DecisionTreeRegressor, Lasso)
    StackedRegressor(regressors, LinearRegression(), memory=tmp_path).fit(*table)
    memory = joblib.Memory(str(tmp_path))
    WeightedAverageRegressor(regressors, weights="greedy", memory=memory).fit(*table)
    StackedRegressor([("lasso", Lasso()), *regressors], memory=tmp_path).fit(*table)
    assert counts == {"Lasso": 6}


@pytest.mark.parametrize(
    ("settings", "arguments"),
    [
        ({"ridge__alpha": 50}, lambda X, y: {}),
        ({"cv": 4}, lambda X, y: {}),
        ({"random_state": 1}, lambda X, y: {}),
        ({"refit": False}, lambda X, y: {}),
        ({}, lambda X, y: {"X": X.assign(c=X["c"].mask(X.index == 500, 9))}),
        ({}, lambda X, y: {"X": X.set_axis([*"cba"], axis=1)}),
        ({}, lambda X, y: {"y": y.mask(y.index == 500, 9)}),
        ({}, lambda X, y: {"sample_weight": np.arange(90)}),
        ({}, lambda X, y: {"groups": np.arange(90) // 3}),
    ],
)
def test_a_change_never_hits_a_stale_entry(table, regressors, tmp_path, settings, arguments):
    X, y = table
    cached = StackedRegressor(regressors, memory=tmp_path).fit(X, y).set_params(**settings)
    plain = clone(cached).set_params(memory=None)
    changed = {"X": X, "y": y} | arguments(X, y)
    assert_array_equal(cached.fit(**changed).predict(X), plain.fit(**changed).predict(X))


def test_an_interrupted_fit_resumes_and_a_broken_entry_is_redone(
    table, regressors, tmp_path, fits, monkeypatch
):
    def interrupt(self, X, y):
        raise KeyboardInterrupt

    expected = StackedRegressor(regressors, refit=False).fit(*table).predict(table[0])
    stack = StackedRegressor(regressors, refit=False, memory=tmp_path)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(DecisionTreeRegressor, "fit", interrupt)
        stack.fit(*table)
    entry = next(tmp_path.rglob("output.pkl"))
    entry.write_bytes(entry.read_bytes()[:100])
    counts = fits(Ridge, DecisionTreeRegressor)
    assert_array_equal(stack.fit(*table).predict(table[0]), expected)
    assert counts == {"Ridge": 1, "DecisionTreeRegressor": 5}


def test_joblib_manages_the_entries(table, regressors, tmp_path, fits):
    memory = joblib.Memory(tmp_path, compress=True, verbose=0)
    counts = fits(Ridge)
    for _ in range(2):
        WeightedAverageRegressor(regressors, memory=memory).fit(*table)
    assert counts["Ridge"] == 1
    memory.reduce_size(items_limit=0)
    WeightedAverageRegressor(regressors, memory=memory).fit(*table)
    WeightedAverageRegressor(regressors, memory=joblib.Memory(None)).fit(*table)
    assert counts["Ridge"] == 3


def test_lambdas_are_cached(table, tmp_path, fits):
    counts = fits(Ridge)
    for _ in range(2):
        member = make_pipeline(FunctionTransformer(lambda X: X * 2), Ridge())
        WeightedAverageRegressor([("m", member)], memory=tmp_path).fit(*table)
    assert counts == {"Ridge": 1}


def defined(source):
    """What a notebook cell that defines `it` would leave."""
    namespace = {"__name__": "__main__"}
    exec(source, namespace)
    return namespace["it"]


@pytest.mark.parametrize(
    "source",
    [
        "def it(X): return X * {}",
        "def it(X, k={}): return X * k",
        "K = [{}]\ndef it(X): return [x * K[0] for x in X]",
        "def helper(X): return X * {}\ndef it(X): return helper(X) + it(X)",
        "it = (lambda k: lambda X: X * k)({})",
        "class it:\n def fit(self): super().fit(); return {}",
        "class Base:\n @property\n def k(self): return {}\nclass it(Base): pass",
    ],
)
def test_an_edit_in_a_notebook_changes_the_fingerprint(source):
    first, again, edited = (fingerprint(defined(source.format(k))) for k in (2, 2, 3))
    assert first == again != edited


def test_fitted_state_requests_and_output_settings_count():
    with config_context(enable_metadata_routing=True):
        asks = [Ridge().set_fit_request(sample_weight=wanted) for wanted in (True, True, False)]
    assert fingerprint(asks[0]) == fingerprint(asks[1]) != fingerprint(asks[2])
    frozen = [FrozenEstimator(Ridge().fit([[0], [1]], [0, k])) for k in (1, 2)]
    assert fingerprint(frozen[0]) != fingerprint(frozen[1])
    step = FunctionTransformer(feature_names_out="one-to-one")
    assert fingerprint(step) != fingerprint(clone(step).set_output(transform="pandas"))


@pytest.mark.parametrize(
    "dtype",
    ["float64", "Int64", "str", "object", "category", "datetime64[s]", "datetime64[s, UTC]"],
)
def test_a_table_is_known_by_its_contents_alone(dtype):
    X = pd.DataFrame({"a": [1.0, 2, 3], "b": pd.Series([1, 2, 3]).astype(dtype), "c": 0.0})
    before = fingerprint(X)
    rebuilt = pd.concat([X[[name]].take([0, 1, 2]) for name in X], axis=1)
    assert before == fingerprint(rebuilt) == fingerprint(X.copy()) == fingerprint(X)
    others = [
        X.assign(b=X["b"].array[::-1]),
        X.assign(a=X["a"].astype("float32")),
        X.set_axis([5, 6, 7]),
    ]
    assert before not in map(fingerprint, others)


def test_what_cannot_be_described_never_matches():
    lock = threading.Lock()
    assert fingerprint(lock) != fingerprint(lock)
