"""Fit every member on every split, and do no piece of that work twice.

A *job* is one member on one split, or on all rows. Jobs that the cache cannot answer
become one flat list of *tasks* for joblib. A task is usually one job; pipelines that
begin with the same step travel together, so that the step is fitted once.
"""

import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any, NamedTuple, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn import get_config

from ensemblebook._engine.cache import Cache
from ensemblebook._engine.data import Data, take_columns, take_rows
from ensemblebook._engine.fingerprint import fingerprint
from ensemblebook._engine.fitting import fit_model, fit_transformer
from ensemblebook._engine.members import Member, blame, roll_up, unroll
from ensemblebook._engine.predicting import Outputs, group, private, respond
from ensemblebook._engine.splits import Split
from ensemblebook._engine.threads import blas_limit, suit_threads
from ensemblebook._engine.workers import side_by_side

ALL_ROWS = None
Job = tuple[Member, int | None]  # A member, and the number of its split or ALL_ROWS.


class Result(NamedTuple):
    """What a job leaves: its model if that is kept, and its held-out output if it has one."""

    model: Any
    output: np.ndarray | None
    seconds: float


@dataclass
class CrossFitter:
    """Runs jobs on one set of data and splits, and collects them in ``results``."""

    data: Data
    splits: Sequence[Split] = ()
    keep_fold_models: bool = False
    n_jobs: int | None = None
    memory: Any = None
    verbose: int = 0

    def __enter__(self) -> Self:
        self.results: dict[Job, Result] = {}
        self._cache = None if self.memory is None else Cache(self.memory)
        self._loaded_steps: dict[str, Any] = {}
        if self._cache:
            self._data_key = fingerprint((self.data, get_config()))
        self._bar = _progress_bar() if self.verbose else None
        return self

    def __exit__(self, *error: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def run(self, on_splits: Iterable[Member] = (), on_all_rows: Iterable[Member] = ()) -> None:
        """Fit some members on every split, and some on all rows."""
        jobs: list[Job] = [(member, ALL_ROWS) for member in on_all_rows]  # The longest first.
        jobs += [(member, number) for member in on_splits for number in range(len(self.splits))]
        jobs = [job for job in jobs if job not in self.results]
        if self._bar is not None:
            self._bar.total += len(jobs)
        keys = self._cache_keys(jobs)
        for job in jobs:
            if self._cache and (result := self._cache.get(keys[job])):
                self._record(job, self._share_steps(result))
        with closing(self._compute_despite_losses(jobs)) as finished:
            for job, result in finished:
                if self._cache:
                    self._cache.put(keys[job], result)  # At once, so an interrupted fit can resume.
                self._record(job, result)

    def held_out(self, members: Iterable[Member]) -> tuple[np.ndarray, Outputs]:
        """The rows that were ever held out, and each member's mean output on them."""
        tests = [test for _, test in self.splits]
        rows, where, times = np.unique(np.hstack(tests), return_inverse=True, return_counts=True)
        outputs = {}
        for member in members:
            pieces: list[Any] = [self.results[member, i].output for i in range(len(tests))]
            sums = [np.bincount(where, weights=column) for column in np.vstack(pieces).T]
            outputs[member] = np.column_stack(sums) / times[:, None]
        return rows, outputs

    def _cache_keys(self, jobs: list[Job]) -> dict[Job, str]:
        if not self._cache:
            return {}
        members = {m: fingerprint(m.estimator) for m in {member for member, _ in jobs}}
        splits = [fingerprint((split, self.keep_fold_models)) for split in self.splits]
        return {
            (m, number): fingerprint(
                (self._data_key, members[m], None if number is None else (splits[number], m.method))
            )
            for m, number in jobs
        }

    def _share_steps(self, result: Result) -> Result:
        """Entries are stored apart. Make their equal steps one again, to transform once."""
        *steps, model = unroll(result.model)
        steps = [self._loaded_steps.setdefault(fingerprint(step), step) for step in steps]
        return result._replace(model=roll_up(result.model, [*steps, model]))

    def _record(self, job: Job, result: Result) -> None:
        self.results[job] = result
        if self._bar is not None:
            self._bar.update()

    def _compute_despite_losses(self, jobs: list[Job]) -> Generator[tuple[Job, Result]]:
        """Dask cancels every task if it loses the only copy of the data. Send them again."""
        for attempts_left in (2, 1, 0):
            try:
                yield from self._compute([job for job in jobs if job not in self.results])
                return
            except CancelledError:
                if not attempts_left:
                    raise

    def _compute(self, jobs: list[Job]) -> Iterator[tuple[Job, Result]]:
        if not jobs:
            return
        families = group(jobs, lambda job: (job[0].step_keys[0], job[1]))
        # With workers to spare, repeating a shared step beats leaving them idle.
        n_workers = effective_n_jobs(self.n_jobs)
        n_parts = max(n_workers // len(families), 1)
        tasks = [
            part for family in families for i in range(n_parts) if (part := family[i::n_parts])
        ]
        X, y, metadata = self.data.X, self.data.y, self.data.metadata
        calls = ((i, self._describe(task), X, y) for i, task in enumerate(tasks))
        finished: Iterator[tuple[int, list[Result]]]
        if n_workers == 1:
            finished = (_run_alone(*call, **metadata) for call in calls)
        else:
            threads = suit_threads({member for member, _ in jobs}, X, n_workers)
            finished = side_by_side(
                _run_task, calls, metadata, n_jobs=self.n_jobs, prefer_threads=threads
            )
        for index, results in finished:
            yield from zip(tasks[index], results, strict=True)

    def _describe(self, jobs: list[Job]) -> "_Task":
        members, number = [member for member, _ in jobs], jobs[0][1]
        if number is None:
            return _Task(members, None, "on all rows", True)
        where = f"on split {number + 1} of {len(self.splits)}"
        return _Task(members, self.splits[number], where, self.keep_fold_models)


class _Task(NamedTuple):
    members: list[Member]
    split: Split | None
    where: str
    keep_models: bool


def _progress_bar() -> Any:
    from tqdm import tqdm

    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr  # Notebooks paint it red.
    return tqdm(total=0, desc="Fitting", unit="fit", file=stream)


def _run_alone(
    index: int, task: _Task, X: Any, y: np.ndarray, /, **metadata: Any
) -> tuple[int, list[Result]]:
    with blas_limit(task.members, X):
        return _run_task(index, task, X, y, **metadata)


def _run_task(
    index: int, task: _Task, X: Any, y: np.ndarray, /, **metadata: Any
) -> tuple[int, list[Result]]:
    """What a worker does. The data are separate arguments so that joblib sends them once."""
    train, X_test = Data(X, y, metadata), None
    if task.split is not None:
        train, X_test = train.take(task.split.train), take_rows(X, task.split.test)
        if task.members[0].takes_kernel:
            train = replace(train, X=take_columns(train.X, task.split.train))
            X_test = take_columns(X_test, task.split.train)
    results = dict(_fit_tree(task, task.members, train, X_test, [], 0.0))
    return index, [results[member] for member in task.members]


def _fit_tree(
    task: _Task, members: list[Member], train: Data, X_test: Any, fitted: list[Any], seconds: float
) -> Iterator[tuple[Member, Result]]:
    """Fit members whose first steps are ``fitted`` already, branching where they differ."""
    depth = len(fitted)
    branches = group(members, lambda member: member.step_keys[depth])
    for branch in branches:
        member, start = branch[0], perf_counter()
        own_X, own_test = (
            private(X, branch, member.chain[depth], shared=len(branches) > 1)
            for X in (train.X, X_test)
        )
        own_train = replace(train, X=own_X)
        at_model = depth == len(member.chain) - 1
        with blame(branch, task.where):
            if at_model:
                step = fit_model(member, own_train, keep=task.keep_models)
            else:
                step, own_train = fit_transformer(member.chain[depth], own_train)
            spent = seconds + perf_counter() - start
            if own_test is not None:
                own_test = respond(member, step, own_test) if at_model else step.transform(own_test)
        if at_model:
            model = roll_up(member.estimator, [*fitted, step]) if task.keep_models else None
            yield member, Result(model, own_test, spent)
        else:
            yield from _fit_tree(task, branch, own_train, own_test, [*fitted, step], spent)


def fit_on_all_rows(members: list[Member], data: Data, memory: Any = None) -> list[Any]:
    """The members, fitted in this process on all of ``data``."""
    with CrossFitter(data, n_jobs=1, memory=memory) as fitter:
        fitter.run(on_all_rows=members)
    return [fitter.results[member, ALL_ROWS].model for member in members]
