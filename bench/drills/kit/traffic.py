"""A mixed load that remembers how each request ended, and which reports were acknowledged."""

import random
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Literal, Self

from drills.kit.ground import PATIENCE, Ground
from harness import BenchError
from harness.client import Request
from harness.process import wait_until
from harness.servers.repute import Repute

Kind = Literal["report", "check", "list"]
# The seconds that a client of each kind rests between requests.
RESTS: dict[Kind, float] = {"report": 0.01, "check": 0.01, "list": 0.2}

_drawing = threading.Lock()


@dataclass(frozen=True, slots=True)
class Attempt:
    kind: Kind
    # By `time.monotonic`.
    began: float
    seconds: float
    # None if the connection failed.
    status: int | None
    retry_after: bool


class Traffic:
    """Runs for the length of a `with` block, and goes on while nodes die and come back.

    Each node has one client of each kind, so that waiting reports hold up no check. Every report
    is about a new address.
    """

    def __init__(self, ground: Ground, nodes: Sequence[Repute], key: str) -> None:
        self.attempts: list[Attempt] = []
        self.acknowledged: list[str] = []
        self._ground = ground
        self._key = key
        self._ending = threading.Event()
        self._clients = [
            threading.Thread(target=self._keep_asking, args=(node, kind), daemon=True)
            for node in nodes
            for kind in RESTS
        ]

    def __enter__(self) -> Self:
        for client in self._clients:
            client.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ending.set()
        for client in self._clients:
            client.join()

    def await_reports(self, more: int) -> float:
        """Returns the seconds until that many more were acknowledged."""
        goal = len(self.acknowledged) + more
        return wait_until(lambda: len(self.acknowledged) >= goal, "reports to be taken", PATIENCE)

    def of(self, kind: Kind, since: float = 0) -> list[Attempt]:
        return [each for each in self.attempts if each.kind == kind and each.began >= since]

    def _keep_asking(self, node: Repute, kind: Kind) -> None:
        lists = cycle(["/blacklist?confidenceMinimum=25", "/blacklist?format=txt"])
        while not self._ending.wait(RESTS[kind]):
            if kind == "report":
                address = stranger(self._ground)
                if self._attempt(node, kind, report(node, address, self._key)) == 200:
                    self.acknowledged.append(address)
            elif kind == "check":
                address = random.choice(self.acknowledged or ["203.0.113.7"])
                self._attempt(node, kind, node.get(f"/check?ip={address}", self._key))
            else:
                self._attempt(node, kind, node.get(next(lists), self._key))

    def _attempt(self, node: Repute, kind: Kind, request: Request) -> int | None:
        began = time.monotonic()
        try:
            reply = request.exchange(node.port, PATIENCE)
            status, retry_after = reply.status, "retry-after" in reply.headers
        except BenchError:
            status, retry_after = None, False
        self.attempts.append(Attempt(kind, began, time.monotonic() - began, status, retry_after))
        return status


def stranger(ground: Ground) -> str:
    """An address that has not come up in this drill. Any thread may ask."""
    with _drawing:
        return ground.population.stranger()


def report(node: Repute, address: str, key: str) -> Request:
    return node.post("/report", {"ip": address, "categories": [18, 22]}, key)


def unknown(node: Repute, addresses: Sequence[str], key: str) -> list[str]:
    """Those of the addresses on which the node has no report."""
    missing = []
    for start in range(0, len(addresses), 1_000):
        some = addresses[start : start + 1_000]
        checks = node.data(node.post("/bulk-check", {"ips": some}, key))["results"]
        missing += [ip for ip, check in zip(some, checks, strict=True) if not check["totalReports"]]
    return missing
