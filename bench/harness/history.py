"""A month of reports for a population, stored through the API like any others."""

import random
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

from harness import BenchError, progress
from harness.servers.repute import Repute

REPORTERS = 10
ROWS_PER_CALL = 10_000
CATEGORIES = [[22], [18, 22], [14], [11], [21], [16, 21], [31], [19], [4], [14, 15, 20], [39]]

Row = dict[str, object]


def store(server: Repute, addresses: Sequence[str]) -> None:
    keys = [server.new_key() for _ in range(REPORTERS)]
    pending: list[list[Row]] = [[] for _ in keys]
    stored = 0

    def flush(reporter: int) -> None:
        nonlocal stored
        rows, pending[reporter] = pending[reporter], []
        answer = server.data(server.post("/bulk-report", {"reports": rows}, keys[reporter]))
        if answer["accepted"] != len(rows):
            raise BenchError(f"/bulk-report did not take every row: {answer['rejected'][:3]}")
        stored += len(rows)
        if stored % (10 * ROWS_PER_CALL) == 0:
            progress(f"{stored:,} reports stored")

    progress(f"reporting {len(addresses):,} addresses to Repute")
    for reporter, row in _reports(addresses):
        pending[reporter].append(row)
        if len(pending[reporter]) == ROWS_PER_CALL:
            flush(reporter)
    for reporter, rows in enumerate(pending):
        if rows:
            flush(reporter)


def _reports(addresses: Sequence[str]) -> Iterator[tuple[int, Row]]:
    chance = random.Random(0)
    now = datetime.now(UTC)
    for address in addresses:
        witnesses, period = _notoriety(chance.random())
        for reporter in chance.sample(range(REPORTERS), witnesses):
            when = now - period * chance.random()
            row: Row = {
                "ip": address,
                "categories": chance.choice(CATEGORIES),
                "comment": f"{chance.randint(3, 500)} attempts refused",
                "timestamp": when.isoformat(timespec="seconds"),
            }
            yield reporter, row


def _notoriety(draw: float) -> tuple[int, timedelta]:
    """How many accounts saw an address, and how lately. Only the first kind is blacklisted."""
    if draw < 0.02:
        return 8, timedelta(days=1)
    if draw < 0.10:
        return 3, timedelta(days=7)
    return 1, timedelta(days=30)
