"""Time our estimators and their peers in turn, each run in a process of its own (Linux)."""

import math
import multiprocessing
import os
import signal
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

# A contender is given an empty folder and does its untimed preparation. It returns the work
# to time, and a function that turns the work's result into numbers to compare.
Contender = Callable[[str], tuple[Callable[[], Any], Callable[[Any], Any]]]


@dataclass
class Race:
    """One piece of work, and the ways to do it. ``same`` says that the results must agree.

    The first of ``ours`` has one worker, as by default, and is always reported too.
    """

    ours: dict[str, Contender]
    peers: dict[str, Contender]
    target: float = 0.95
    same: bool = True


class Run(NamedTuple):
    seconds: float
    megabytes: float
    answer: np.ndarray


def judge(race: Race, repeats: int) -> dict[str, Any]:
    """Find each side's fastest contender, then run those in turn."""
    contenders = race.ours | race.peers
    names = {
        "ours": _fastest(race.ours),
        "alone": next(iter(race.ours)),
        "peer": _fastest(race.peers),
    }
    runs: dict[str, list[Run]] = {name: [] for name in names.values()}
    for _ in range(repeats):
        for name, own in runs.items():
            own.append(_run(contenders[name]))
    row: dict[str, Any] = {}
    for label, name in names.items():
        own = runs[name]
        if race.same:
            expected = runs[names["peer"]][0].answer
            np.testing.assert_allclose(own[0].answer, expected, rtol=1e-6, atol=1e-6)
        seconds = [run.seconds for run in own]
        row |= {
            label: name,
            f"{label}_seconds": statistics.median(seconds),
            f"{label}_range": max(seconds) - min(seconds),
            f"{label}_mb": max(run.megabytes for run in own),
        }
    return row | {"ratio": row["peer_seconds"] / row["ours_seconds"], "target": race.target}


def _fastest(contenders: dict[str, Contender]) -> str:
    seconds = dict.fromkeys(contenders, math.inf)
    for name, contender in contenders.items() if len(contenders) > 1 else ():
        best = min(seconds.values())
        with suppress(TimeoutError):  # It is already slower than another.
            seconds[name] = _run(contender, None if best == math.inf else best).seconds
    return min(seconds, key=seconds.__getitem__)


def _run(contender: Contender, limit: float | None = None) -> Run:
    # Forked, so the libraries are imported, but no worker has started and no cache is warm.
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        process = context.Process(target=_measure, args=(contender, folder, sender))
        process.start()
        sender.close()
        try:
            receiver.recv()  # Prepared.
            if not receiver.poll(limit):
                raise TimeoutError
            seconds, megabytes = receiver.recv()
            return Run(seconds, megabytes, receiver.recv())
        finally:
            assert process.pid is not None
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.join()


def _measure(contender: Contender, folder: str, sender: Connection) -> None:
    os.setpgid(0, 0)  # So that its workers can be counted and stopped with it.
    os.environ["JOBLIB_TEMP_FOLDER"] = folder
    work, read = contender(folder)
    sender.send(None)
    start = time.perf_counter()
    result = work()
    sender.send((time.perf_counter() - start, _peak_megabytes(os.getpid())))
    sender.send(np.asarray(read(result), dtype=float))
    os.killpg(0, signal.SIGKILL)


def _peak_megabytes(pid: int) -> float:
    """The peak resident memory of a process, plus that of each of its workers."""
    process = Path(f"/proc/{pid}")
    own = float((process / "status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return own + sum(_peak_megabytes(child.pid) for child in psutil.Process(pid).children())
