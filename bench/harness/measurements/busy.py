"""Checks while reports arrive and a firewall fetches the list that they change."""

import selectors
import socket
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count
from threading import Event

from harness import BenchError, load
from harness.client import HOST, Request
from harness.load import Load
from harness.results import Figure, Table, rates_and_latencies, ratio
from harness.rig import Rig

PER_SECOND = 1_000
# Enough to keep the pace through the longest pause of the writer.
CONNECTIONS = 400
STEP_SECONDS = 0.005


class Reporters:
    """Sends at a fixed pace, however slow the answers, on bare sockets that cost it little."""

    def __init__(self, port: int, reports: Iterator[Request]) -> None:
        self._port, self._reports = port, reports
        self.stored = 0
        self.errors = 0
        self.seconds = 0.0

    def send_until(self, stop: Event) -> None:
        with ExitStack() as stack:
            replies = stack.enter_context(selectors.DefaultSelector())
            idle = deque[socket.socket]()
            for _ in range(CONNECTIONS):
                idle.append(stack.enter_context(socket.create_connection((HOST, self._port))))
                replies.register(idle[-1], selectors.EVENT_READ, idle[-1])

            began, sent = time.monotonic(), 0
            while not stop.wait(STEP_SECONDS):
                for ready, _ in replies.select(0):
                    self._count(ready.data.recv(4_096))
                    idle.append(ready.data)
                while idle and sent < (time.monotonic() - began) * PER_SECOND:
                    idle.popleft().sendall(next(self._reports).on_the_wire())
                    sent += 1
            self.seconds += time.monotonic() - began

    def _count(self, reply: bytes) -> None:
        if reply.startswith(b"HTTP/1.1 200"):
            self.stored += 1
        else:
            self.errors += 1


def measure(rig: Rig) -> Table:
    repute = rig.repute
    reporters = Reporters(repute.port, _reports(rig))
    blacklist, versions = repute.get("/blacklist?format=txt&limit=1000000"), set()

    def fetch_until(stop: Event) -> None:
        while not stop.wait(1):
            versions.add(blacklist.exchange(repute.port).headers["etag"])

    checks = Load(repute, [repute.check(address) for address in rig.population.half_known])
    beside = [reporters.send_until, fetch_until]
    quiet, busy = load.alone_and_beside(checks, beside, rig.plan.seconds, rig.plan.rounds)
    if len(versions) < 2:
        raise BenchError("the list never changed, so rebuilding it cost nothing")

    kept = ratio(busy.per_second, quiet.per_second)
    pace = ratio(reporters.stored, reporters.seconds)
    return Table(
        f"Checks while {PER_SECOND:,} reports a second arrive",
        [
            *rates_and_latencies({"Quiet": quiet, "Busy": busy}),
            Figure("Busy against quiet", kept, "x", at_least=0.7, note=f"{len(versions)} lists"),
            Figure("Reports", pace, "/s", at_least=0.95 * PER_SECOND),
            Figure("Errors", quiet.errors + busy.errors + reporters.errors, at_most=0),
        ],
    )


def _reports(rig: Rig) -> Iterator[Request]:
    """Half are about known addresses. A sensor sends them, so that some change the list."""
    key = rig.repute.new_key(rig.repute.new_account(standing="sensor"))
    known = rig.population.sample(100_000)
    addresses = (
        address
        for number in count()
        for address in (known[number % len(known)], rig.population.stranger())
    )
    return (rig.repute.report(address, key) for address in addresses)
