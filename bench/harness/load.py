"""Load from wrk. Contenders take turns, so that a busy minute on the machine slows them alike."""

import json
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median
from threading import Event
from typing import Protocol

from harness import BENCH, BenchError, progress
from harness.client import HOST, Request
from harness.process import Usage, output_of

CONNECTIONS = 32


class Server(Protocol):
    port: int

    @property
    def pid(self) -> int: ...


@dataclass(frozen=True)
class Load:
    server: Server
    requests: Sequence[Request]
    connections: int = CONNECTIONS
    # A repeated write is cheaper than a new one, so a load of writes must not start over.
    may_repeat: bool = True


# The same load in every round, or a function that makes a new one for each.
Contender = Load | Callable[[], Load]


@dataclass(frozen=True)
class Outcome:
    """Of one run or several: counts are totals, and the other figures are medians."""

    successes: int
    errors: int
    per_second: float
    p99_ms: float
    cpu_microseconds: float

    @staticmethod
    def of(runs: Sequence["Outcome"]) -> "Outcome":
        return Outcome(
            successes=sum(run.successes for run in runs),
            errors=sum(run.errors for run in runs),
            per_second=median(run.per_second for run in runs),
            p99_ms=median(run.p99_ms for run in runs),
            cpu_microseconds=median(run.cpu_microseconds for run in runs),
        )


def interleave(
    contenders: Mapping[str, Contender], seconds: int, rounds: int
) -> dict[str, Outcome]:
    runs: dict[str, list[Outcome]] = {name: [] for name in contenders}
    for number in range(1, rounds + 1):
        for name, contender in contenders.items():
            outcome = run(contender() if callable(contender) else contender, seconds)
            runs[name].append(outcome)
            progress(
                f"round {number} of {rounds}, {name}: "
                f"{outcome.per_second:,.0f}/s, {outcome.errors:,} errors"
            )
    return {name: Outcome.of(outcomes) for name, outcomes in runs.items()}


def alone_and_beside(
    load: Load, others: Sequence[Callable[[Event], None]], seconds: int, rounds: int
) -> tuple[Outcome, Outcome]:
    """Each of the `others` runs in a thread, until the event that it is given is set."""
    alone, beside = [], []
    for number in range(1, rounds + 1):
        progress(f"round {number} of {rounds}, alone and beside other work")
        alone.append(run(load, seconds))
        beside.append(run(load, seconds, others))
    return Outcome.of(alone), Outcome.of(beside)


def run(load: Load, seconds: int, others: Sequence[Callable[[Event], None]] = ()) -> Outcome:
    # wrk takes a redirect for a success, and cannot say why a request failed.
    first, *later = load.requests
    first.send(load.server.port)
    replayed = later or [first]

    usage = Usage(load.server.pid)
    with tempfile.NamedTemporaryFile(prefix="repute-requests.") as file:
        file.writelines(request.on_the_wire() + b"\0" for request in replayed)
        file.flush()
        usage.settle()
        cpu_before = usage.cpu_seconds()
        with _running(others):
            summary = _wrk(load, file.name, seconds)
    usage.settle()
    cpu_seconds = usage.cpu_seconds() - cpu_before

    if not load.may_repeat and summary["replies"] + load.connections >= len(replayed):
        raise BenchError(f"the server used up all {len(replayed):,} prepared requests")
    successes = summary["replies"] - summary["refused"]
    return Outcome(
        successes=successes,
        errors=summary["refused"] + summary["broken"],
        per_second=successes / summary["microseconds"] * 1e6,
        p99_ms=summary["p99"] / 1e3,
        cpu_microseconds=cpu_seconds * 1e6 / max(successes, 1),
    )


@contextmanager
def _running(others: Sequence[Callable[[Event], None]]) -> Iterator[None]:
    stop = Event()
    with ThreadPoolExecutor(len(others) + 1) as pool:
        threads = [pool.submit(other, stop) for other in others]
        try:
            yield
        finally:
            stop.set()
        for thread in threads:
            thread.result()


def _wrk(load: Load, requests_file: str, seconds: int) -> dict[str, int]:
    command = [
        "wrk",
        "--threads=1",
        f"--connections={load.connections}",
        f"--duration={seconds}s",
        "--timeout=10s",
        f"--script={BENCH / 'replay.lua'}",
        f"http://{HOST}:{load.server.port}",
        requests_file,
    ]
    last_line = output_of(command, timeout=seconds + 60).splitlines()[-1]
    return dict(json.loads(last_line))
