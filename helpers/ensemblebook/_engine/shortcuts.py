"""Faster routes to the same numbers, for a few of scikit-learn's models.

Each matches on the exact class, and returns None wherever a setting or the size would
make it inexact, slower or hungry. A model that the user keeps is always an ordinary one.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import cho_factor, cho_solve
from scipy.linalg.blas import ddot
from sklearn.base import clone
from sklearn.utils import gen_batches
from sklearn.utils.validation import validate_data

from ensemblebook._engine.members import stock_name

MIN_COLUMNS = 16  # Below this, a matrix product saves too little.
MAX_GRAM_COLUMNS = 600  # Above this, X'X can cost more than the sweeps that it replaces.
MAX_KERNEL_ROWS = 3000  # A kernel matrix of 72 MB.
_BATCH_CELLS = 2**18
_LINEAR = ("BayesianRidge", "ElasticNet", "Lasso", "LinearRegression", "Ridge", "RidgeCV")
_TREES = ("DecisionTree", "ExtraTrees", "RandomForest")


def quick_fit(model: Any, X: Any, y: np.ndarray, arguments: dict[str, Any], *, keep: bool) -> Any:
    """``model`` fitted; or, if it is not to be kept, anything that predicts as it would."""
    kind = stock_name(model)
    if kind not in ("Lasso", "ElasticNet", "BayesianRidge", "SVR", "KernelRidge"):
        return None
    if y.ndim > 1 or not _is_suitable(X, kind):
        return None
    n_rows, n_columns = X.shape
    tall = n_columns < n_rows and n_columns <= MAX_GRAM_COLUMNS
    if kind in ("Lasso", "ElasticNet"):
        # Coordinate descent takes the same steps on X'X, without sweeping the rows.
        if tall and model.precompute is False and model.tol >= 1e-8:
            model.set_params(precompute=True).fit(X, y, **arguments)
            return model.set_params(precompute=False)
        return None
    if arguments or not (tall if kind == "BayesianRidge" else 0 < n_rows <= MAX_KERNEL_ROWS):
        return None
    if not np.isfinite(values := np.ascontiguousarray(X)).all():
        return None
    if kind == "SVR":  # Its fitted state is partly private, so only a stand-in can be made.
        return None if keep else _support_vectors(model, values, y)
    learned = (_bayesian_ridge if kind == "BayesianRidge" else _kernel_ridge)(model, values, y)
    if learned is None:
        return None
    validate_data(model, X, skip_check_array=True)  # Notes the columns, as its own fit would.
    vars(model).update(learned)
    return model


def quick_predict(model: Any, X: Any, method: str = "predict") -> np.ndarray | None:
    """What a fitted model's method returns: without slow checks, or by matrix products."""
    kind = stock_name(model)
    if method == "predict_proba" and kind.removesuffix("Classifier") in _TREES:
        return _forest_mean(model, X)
    if method != "predict":
        return None
    if kind in _LINEAR:
        return _line(model, X)
    if kind.removesuffix("Regressor") in _TREES:
        return None if (mean := _forest_mean(model, X)) is None else mean[:, 0]
    if kind not in ("SVR", "KernelRidge") or not _is_suitable(X, kind):
        return None
    centres = model.support_vectors_ if kind == "SVR" else model.X_fit_
    kernel = _kernel_of(model, X.shape[1])
    if not (kernel and _is_suitable(centres, kind) and len(X) > 8):
        return None
    if model.dual_coef_.size != len(centres):  # Several targets.
        return None
    expansion = _Expansion(
        kernel, centres, model.dual_coef_.ravel(), getattr(model, "intercept_", 0)
    )
    return expansion.predict(validate_data(model, X, reset=False))


def _line(model: Any, X: Any) -> np.ndarray | None:
    if type(X) is not np.ndarray or X.dtype != np.float64 or hasattr(model, "feature_names_in_"):
        return None
    if X.ndim != 2 or not len(X) or model.coef_.shape != X.shape[1:]:
        return None
    with np.errstate(invalid="ignore", over="ignore"):
        result = X @ model.coef_
    result += model.intercept_
    return result if np.isfinite(result).all() else None  # A gap in X shows here.


def _forest_mean(forest: Any, X: Any) -> np.ndarray | None:
    """The same sum, without a joblib call and a set of checks for every tree."""
    dense = isinstance(X, np.ndarray | pd.DataFrame)
    if not dense or getattr(forest, "n_jobs", 1) not in (None, 1) or forest.n_outputs_ != 1:
        return None
    X = validate_data(forest, X, dtype=np.float32, ensure_all_finite=False, reset=False)
    if not np.isfinite(X).all():
        return None
    first, *others = (estimator.tree_ for estimator in getattr(forest, "estimators_", [forest]))
    leaves = first.apply(X)
    if not others:
        return first.value[:, 0].take(leaves, axis=0)
    # Rows that share a leaf in one tree take similar paths in the rest. In this order the
    # processor foresees the branches, and finds the nodes in its cache.
    order = np.argsort(leaves)
    X, total = X[order], first.value[:, 0].take(leaves[order], axis=0)
    for tree in others:
        total += tree.value[:, 0].take(tree.apply(X), axis=0)
    mean = np.empty_like(total)
    mean[order] = np.divide(total, 1 + len(others), out=total)
    return mean


def _is_suitable(X: Any, kind: str) -> bool:
    """Whether ``X`` is a table of float64 that is wide enough for this model's shortcut."""
    fewest = 1 if kind == "KernelRidge" else MIN_COLUMNS  # It gains on the kernel's power too.
    if not isinstance(X, np.ndarray | pd.DataFrame) or X.ndim != 2 or X.shape[1] < fewest:
        return False
    return set(X.dtypes if isinstance(X, pd.DataFrame) else [X.dtype]) == {np.dtype(np.float64)}


def _below(setting: Any, limit: float) -> bool:
    """False for an invalid setting too, so that the ordinary fit can explain it."""
    return isinstance(setting, int | float) and 0 <= setting < limit


class _Kernel(NamedTuple):
    gamma: float
    degree: int | None = None  # None for the RBF kernel.
    coef0: float = 0.0

    def __call__(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        if self.degree is not None:
            result = A @ B.T
            for rows in gen_batches(len(A), max(_BATCH_CELLS // len(B), 1)):
                base = result[rows] * self.gamma + self.coef0
                result[rows] = base
                for _ in range(self.degree - 1):  # Far quicker than a general power.
                    result[rows] *= base
            return result
        # |a - b|² = |a|² + |b|² - 2ab loses digits far from the origin, so move there.
        same, origin = A is B, B.mean(axis=0)
        B = B - origin
        A = B if same else A - origin
        result = A @ B.T
        result -= np.einsum("ij,ij->i", A, A)[:, None] / 2
        result -= np.einsum("ij,ij->i", B, B) / 2
        result *= 2 * self.gamma
        return np.exp(np.minimum(result, 0, out=result), out=result)


def _kernel_of(model: Any, n_columns: int, X: np.ndarray | None = None) -> _Kernel | None:
    gamma, is_svr = model.gamma, stock_name(model) == "SVR"
    if gamma == ("auto" if is_svr else None):
        gamma = 1 / n_columns
    elif is_svr and gamma == "scale" and X is not None and (variance := X.var()):
        gamma = 1 / (n_columns * variance)
    if not _below(gamma, np.inf):
        return None
    if model.kernel == "rbf":
        return _Kernel(gamma)
    if model.kernel in ("poly", "polynomial") and model.degree in (2, 3, 4, 5):
        return _Kernel(gamma, int(model.degree), model.coef0)
    return None


class _Expansion(NamedTuple):
    """A weighted sum of kernels around some training rows."""

    kernel: _Kernel
    centres: np.ndarray
    weights: np.ndarray
    intercept: Any

    def predict(self, X: Any) -> np.ndarray:
        X, result = np.asarray(X, dtype=np.float64), np.zeros(len(X))
        for rows in gen_batches(len(X), 1024) if len(self.centres) else ():
            result[rows] = self.kernel(X[rows], self.centres) @ self.weights
        return result + self.intercept


def _support_vectors(model: Any, X: np.ndarray, y: np.ndarray) -> _Expansion | None:
    kernel = _kernel_of(model, X.shape[1], X)
    # With a wide tube, there are so few support vectors that libsvm skips most of the kernel.
    if not kernel or kernel.degree is not None or not _below(model.epsilon, y.std() / 2):
        return None
    # libsvm's path turns on the last bit of the diagonal, and of the other entries once they
    # are rounded to float32. Where rounding is a close call, repeat its own arithmetic.
    matrix = kernel(X, X)
    np.fill_diagonal(matrix, 1)
    doubt = 256 * (1 + kernel.gamma * np.einsum("ij,ij->i", X, X).max())  # In last bits.
    if doubt * len(X) > 2**26:  # Too many close calls to be worth it.
        return None
    dropped = matrix.view(np.int64).astype(np.int32)
    dropped <<= 3  # The 29 bits that float32 drops; a tie is now the most negative value.
    for cell in np.flatnonzero(
        (dropped > 2**31 - 8 * int(doubt)) | (dropped < 8 * int(doubt) - 2**31)
    ):
        a, b = X[cell // len(X)], X[cell % len(X)]
        matrix.flat[cell] = math.exp(-kernel.gamma * (ddot(a, a) + ddot(b, b) - 2 * ddot(a, b)))
    solver = clone(model).set_params(kernel="precomputed").fit(matrix, y)
    return _Expansion(kernel, X[solver.support_], solver.dual_coef_[0], solver.intercept_[0])


def _kernel_ridge(model: Any, X: np.ndarray, y: np.ndarray) -> dict[str, Any] | None:
    """What the model learns, with a quicker kernel and no estimate of its condition."""
    kernel = _kernel_of(model, X.shape[1])
    if not (kernel and _below(model.alpha, np.inf) and _below(kernel.coef0, np.inf)):
        return None
    # The trace bounds the condition number. Near 1e16 the ordinary solver warns, or gives up.
    squares = np.einsum("ij,ij->i", X, X)
    trace = np.sum((kernel.gamma * squares + kernel.coef0) ** (kernel.degree or 0))
    if not trace < 1e12 * model.alpha:
        return None
    matrix = kernel(X, X)
    matrix.flat[:: len(X) + 1] += model.alpha
    factor = cho_factor(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    return {"X_fit_": X, "dual_coef_": cho_solve(factor, y, check_finite=False)}


def _bayesian_ridge(model: Any, X: np.ndarray, y: np.ndarray) -> dict[str, Any] | None:
    """What the default model learns, from the eigenvalues of X'X in place of an SVD of X."""
    default = type(model)().get_params()
    if model.get_params() != default:
        return None
    prior, x_mean, y_mean = default["alpha_1"], X.mean(axis=0), y.mean()
    X, y = X - x_mean, y - y_mean
    spectrum, axes = np.linalg.eigh(X.T @ X)
    aligned = axes.T @ (X.T @ y)
    noise_precision, weight_precision = 1 / (y.var() + np.finfo(float).eps), 1.0
    previous, settled = np.inf, False
    for step in range(model.max_iter + 1):
        damped = spectrum + weight_precision / noise_precision
        if damped[0] < 1e-7 * damped[-1]:  # X'X has lost digits that the SVD would keep.
            return None
        coefficients = axes @ (aligned / damped)
        if settled or step == model.max_iter:
            break
        freedom, residuals = np.sum(spectrum / damped), y - X @ coefficients
        weight_precision = (freedom + 2 * prior) / (coefficients @ coefficients + 2 * prior)
        noise_precision = (len(y) - freedom + 2 * prior) / (residuals @ residuals + 2 * prior)
        previous, settled = coefficients, np.abs(coefficients - previous).sum() < model.tol
    root = axes / np.sqrt(noise_precision * damped)
    return {
        "coef_": coefficients,
        "intercept_": y_mean - x_mean @ coefficients,
        "sigma_": root @ root.T,
        "alpha_": noise_precision,
        "lambda_": weight_precision,
        "n_iter_": step,
        "scores_": [],
        "X_offset_": x_mean,
        "X_scale_": np.ones_like(x_mean),
    }
