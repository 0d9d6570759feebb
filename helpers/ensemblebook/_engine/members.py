"""A member as the engine sees it: seeded, and taken apart into a chain of steps."""

import copy
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import clone, is_regressor
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils import check_random_state, get_tags

from ensemblebook._engine.fingerprint import fingerprint

_COPY_SETTINGS = ("copy", "copy_X", "copy_x")
USUAL_INPUT = ("X_val",)  # A pipeline's default transform_input, from scikit-learn 1.10 on.


class MemberError(ValueError, TypeError):
    """A member failed. The message says which and where; ``__cause__`` is its own error.

    Examples
    --------
    >>> from sklearn.linear_model import Ridge
    >>> from ensemblebook import MemberError, WeightedAverageRegressor
    >>> try:
    ...     WeightedAverageRegressor([("line", Ridge())]).fit([["a"], ["b"]], [1, 2])
    ... except MemberError as error:
    ...     print(str(error).partition(":")[0])
    'line' failed on all rows. ValueError
    """


@dataclass(frozen=True, eq=False)
class Member:
    """An unfitted estimator, the method that gives its output, and the ensemble's classes."""

    name: str
    estimator: Any
    method: str = "predict"
    classes: np.ndarray | None = None

    @cached_property
    def chain(self) -> list[Any]:
        return unroll(self.estimator)

    @cached_property
    def step_keys(self) -> list[str]:
        """Members whose keys start alike can share those steps. The model is never shared."""
        return [*map(fingerprint, self.chain[:-1]), f"model {self.name}"]

    @cached_property
    def takes_kernel(self) -> bool:
        """Whether ``X`` is a precomputed kernel, with a column for each training row."""
        return get_tags(self.estimator).input_tags.pairwise

    @cached_property
    def overwrites_input(self) -> bool:
        """Whether some part has ``copy=False`` or the like, and so may change what it is given."""
        settings = [getattr(part, "__dict__", {}) for _, part in parts(self.estimator)]
        return any(own.get(name) is False for own in settings for name in _COPY_SETTINGS)

    @cached_property
    def per_class(self) -> bool:
        """Whether the output has a column for each class."""
        return self.classes is not None and not is_regressor(self.estimator)


def fresh(template: Any) -> Any:
    """Another unfitted copy of a step that is already a clone."""
    flat = all(isinstance(value, str | int | float | None) for value in vars(template).values())
    return copy.copy(template) if flat else clone(template)


def unroll(model: Any) -> list[Any]:
    """The transformers of a pipeline followed by its model; ``[model]`` for anything else."""
    if not _is_plain_pipeline(model):
        return [model]
    *transformers, last = (step for _, step in model.steps)
    return [step for step in transformers if not _is_skipped(step)] + unroll(last)


def roll_up(template: Any, chain: Sequence[Any]) -> Any:
    """The inverse of `unroll`: a copy of ``template`` that holds the steps of ``chain``."""
    if not _is_plain_pipeline(template):
        return chain[0]
    rest, pipeline = list(chain), copy.copy(template)
    *transformers, (last_name, last) = template.steps
    pipeline.steps = [(name, s if _is_skipped(s) else rest.pop(0)) for name, s in transformers]
    pipeline.steps.append((last_name, roll_up(last, rest)))
    return pipeline


def _is_plain_pipeline(model: Any) -> bool:
    # A subclass may resample rows, and transform_input changes metadata, so those stay whole.
    return type(model) is Pipeline and model.transform_input in (None, [], (), USUAL_INPUT)


def _is_skipped(step: Any) -> bool:
    return step is None or step == "passthrough"


def check_regressor(name: str, estimator: Any) -> None:
    """Refuse anything but a regressor, by name."""
    if not is_regressor(estimator):
        raise ValueError(f"{name!r} ({type(estimator).__name__}) should be a regressor.")


def draw_seed(random_state: Any) -> int:
    """One integer from which all of a fit's randomness follows."""
    generator = check_random_state(random_state)
    return int(random_state if isinstance(random_state, Integral) else generator.randint(2**31))


def seeded(estimators: Iterable[tuple[str, Any]], seed: int) -> Iterator[tuple[str, Any]]:
    """Clone the estimators, and fill every ``random_state`` in them that is None.

    A model's seed follows from its name, so adding a member changes no other. A
    transformer's seed does not, so that pipelines can share it, unless two members are
    exact copies: those are meant to differ by chance.
    """
    copies: Counter[str] = Counter()
    for name, template in estimators:
        estimator = clone(template)
        *transformers, model = unroll(estimator)
        if transformers:
            copies[key := fingerprint(estimator)] += 1
            for position, transformer in enumerate(transformers):
                _fill_seeds(transformer, f"{seed} step {position} of copy {copies[key]}")
        _fill_seeds(model, f"{seed} model {name}")
        yield name, estimator


def _fill_seeds(estimator: Any, salt: str) -> None:
    for path, part in parts(estimator):
        if getattr(part, "__dict__", {}).get("random_state", 0) is None:
            part.random_state = zlib.crc32(f"{salt} {path}".encode()) % 2**31


def parts(value: Any, path: str = "", above: tuple[int, ...] = ()) -> Iterator[tuple[str, Any]]:
    """An estimator and the estimators and splitters inside it, each with its path.

    Frozen estimators are left out, and so are the members of our own ensembles, which
    look after them.
    """
    if id(value) in above:
        return
    above += (id(value),)
    if isinstance(value, list | tuple):
        for position, item in enumerate(value):
            if not isinstance(item, str):
                yield from parts(item, f"{path}/{position}", above)
    elif hasattr(value, "get_n_splits"):
        yield path, value
    elif hasattr(value, "get_params") and not isinstance(value, type) and not is_frozen(value):
        yield path, value
        if not getattr(value, "_manages_members", False):
            for name, parameter in value.get_params(deep=False).items():
                yield from parts(parameter, f"{path}/{name}", above)


def stock_name(estimator: Any) -> str:
    """The name of a class of scikit-learn or XGBoost; empty for any other, such as a subclass."""
    cls = type(estimator)  # By name, so that no library of models has to be imported.
    return cls.__name__ if cls.__module__.startswith(("sklearn.", "xgboost.")) else ""


def is_frozen(estimator: Any) -> bool:
    """Whether the estimator is already fitted for good."""
    return isinstance(estimator, FrozenEstimator)


@contextmanager
def blame(members: Iterable[Member], where: str) -> Iterator[None]:
    """Say which members an error came from, and where."""
    try:
        yield
    except Exception as error:
        names = ", ".join(dict.fromkeys(repr(member.name) for member in members))
        raise MemberError(f"{names} failed {where}. {type(error).__name__}: {error}") from error
