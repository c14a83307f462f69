"""What a fleet of bouncers, each polling once a second, costs the checks."""

import json
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from itertools import cycle
from threading import Event

from harness import BenchError, client, load
from harness.client import HOST, Request
from harness.load import Load
from harness.results import Figure, Table, rates_and_latencies, ratio
from harness.rig import Rig

BOUNCERS = 200
ACCOUNTS = 10


class Fleet:
    """Bouncers that keep their connections open and poll in turn, as real ones do."""

    def __init__(self, port: int, keys: Sequence[str]) -> None:
        self._port = port
        self._polls = [
            client.get(f"/crowdsec/host-{number}/v1/decisions/stream", {"X-Api-Key": key})
            for number, key in zip(range(BOUNCERS), cycle(keys), strict=False)
        ]
        self.sent = 0
        self.answered = 0
        self.seconds = 0.0

    def start(self) -> int:
        """Makes each bouncer's first pull, and returns how many bans the last one got."""
        body = b""
        for poll in self._polls:
            body = client.get(poll.path + "?startup=true", poll.headers).send(self._port)
        return len(json.loads(body)["new"])

    def poll_until(self, stop: Event) -> None:
        began = time.monotonic()
        with ExitStack() as stack:
            bouncers = [
                (stack.enter_context(closing(HTTPConnection(HOST, self._port, timeout=30))), poll)
                for poll in self._polls
            ]
            for turn, (connection, poll) in enumerate(cycle(bouncers)):
                if stop.wait(began + turn / BOUNCERS - time.monotonic()):
                    break
                self._poll(connection, poll)
        self.seconds += time.monotonic() - began

    def _poll(self, connection: HTTPConnection, poll: Request) -> None:
        self.sent += 1
        connection.request(poll.method, poll.path, headers=dict(poll.headers))
        reply = connection.getresponse()
        reply.read()
        self.answered += reply.status == 200


def measure(rig: Rig) -> Table:
    repute = rig.repute
    keys = [repute.new_key() for _ in range(ACCOUNTS)]
    for key in keys:
        # Low enough to fill the set, whatever the population scores.
        repute.post("/policy", {"threshold": 1}, key).send(repute.port)
    fleet = Fleet(repute.port, keys)
    bans = fleet.start()
    if not bans:
        raise BenchError("the bouncers got no bans, so polling would prove nothing")

    checks = Load(repute, [repute.check(address) for address in rig.population.half_known])
    beside = [fleet.poll_until]
    quiet, polled = load.alone_and_beside(checks, beside, rig.plan.seconds, rig.plan.rounds)
    kept = ratio(polled.per_second, quiet.per_second)
    errors = quiet.errors + polled.errors + fleet.sent - fleet.answered
    note = f"{ACCOUNTS} accounts with {bans:,} bans each, and no reports arriving"
    return Table(
        f"Checks while {BOUNCERS} bouncers poll each second",
        [
            *rates_and_latencies({"Without bouncers": quiet, "With bouncers": polled}),
            Figure("With bouncers against without", kept, "x", at_least=0.9, note=note),
            Figure("Polls", ratio(fleet.answered, fleet.seconds), "/s", at_least=0.95 * BOUNCERS),
            Figure("Errors", errors, at_most=0),
        ],
    )
