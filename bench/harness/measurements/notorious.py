"""One address with a long history, against addresses that have next to none."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count, islice

from harness import BenchError, progress
from harness.client import Request
from harness.load import Load
from harness.results import Figure, Table, rates_and_latencies, ratio
from harness.rig import Rig
from harness.servers.repute import Repute

NOTORIOUS, QUIET = "203.0.113.7", "203.0.113.8"
ACCOUNTS, KEYS, BURSTS = 50, 100, 20
# Further apart than a burst lasts, so that no report joins another.
GAP = timedelta(minutes=6)
REPORTS_PER_SECOND = 30_000


def measure(rig: Rig) -> Table:
    repute = rig.repute
    keys = _sensor_keys(repute)
    start = datetime.now(UTC) - timedelta(days=30)
    moments = ((start + number * GAP).isoformat(timespec="seconds") for number in count())

    progress(f"reporting one address {len(keys) * BURSTS:,} times")
    rows = [{"ip": NOTORIOUS, "categories": 22, "timestamp": at} for at in islice(moments, BURSTS)]
    for key in keys:
        repute.post("/bulk-report", {"reports": rows}, key).send(repute.port)
    repute.report(QUIET, keys[0]).send(repute.port)
    found = repute.data(repute.check(NOTORIOUS))
    if (found["totalReports"], found["numDistinctUsers"]) != (len(keys) * BURSTS, len(keys)):
        raise BenchError(f"the address does not have its history: {found}")

    def reports(address: Callable[[], str]) -> Load:
        def endlessly() -> Iterator[Request]:
            for at in moments:
                yield from (repute.report(address(), key, timestamp=at) for key in keys)

        wanted = REPORTS_PER_SECOND * rig.plan.seconds
        return Load(repute, list(islice(endlessly(), wanted)), may_repeat=False)

    outcomes = rig.interleave(
        {
            "Checking a quiet address": Load(repute, [repute.check(QUIET)]),
            "Checking it": Load(repute, [repute.check(NOTORIOUS)]),
            "Reporting quiet addresses": lambda: reports(rig.population.stranger),
            "Reporting it": lambda: reports(lambda: NOTORIOUS),
        }
    )
    rates = [outcome.per_second for outcome in outcomes.values()]
    return Table(
        f"One address with {found['totalReports']:,} reports from {len(keys):,} witnesses",
        [
            *rates_and_latencies(outcomes),
            Figure("Cost of a check", ratio(rates[0], rates[1]), "x", at_most=2),
            Figure("Cost of a report", ratio(rates[2], rates[3]), "x", at_most=2),
            Figure("Errors", sum(outcome.errors for outcome in outcomes.values()), at_most=0),
        ],
    )


def _sensor_keys(repute: Repute) -> Sequence[str]:
    """Each key of a sensor is a witness. A command mostly waits, so many run at once."""
    progress(f"making {ACCOUNTS * KEYS:,} witnesses")
    with ThreadPoolExecutor(32) as pool:
        accounts = pool.map(lambda _: repute.new_account(standing="sensor"), range(ACCOUNTS))
        return list(pool.map(repute.new_key, list(accounts) * KEYS))
