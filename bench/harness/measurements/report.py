"""Durable writes. Each report opens a new burst, so none is merged into an earlier one."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, count, islice

from harness.client import Request
from harness.load import CONNECTIONS, Load
from harness.process import Usage
from harness.results import Figure, Table, rates_and_latencies, ratio
from harness.rig import Rig
from harness.servers.repute import Repute

# Requests are prepared before a run, at rates beyond what the servers reach.
REPORTS_PER_SECOND = 60_000
ALERTS_PER_SECOND = 10_000


def measure(rig: Rig) -> Table:
    repute = rig.repute
    before = _total_reports(repute)
    peers = {
        "CrowdSec, 1 connection": partial(_alerts, rig, 1),
        f"CrowdSec, {CONNECTIONS} connections": partial(_alerts, rig, CONNECTIONS),
    }
    postgres = rig.postgres()
    on_postgres = rig.reported_repute(rig.population, database=postgres.url)
    postgres.sql("VACUUM ANALYZE")
    outcomes = rig.interleave(
        {
            "Repute": partial(_reports, rig, repute),
            "Repute on PostgreSQL": partial(_reports, rig, on_postgres),
            **peers,
        }
    )
    on_postgres.stop()
    postgres.stop()
    ours, shared = outcomes["Repute"], outcomes["Repute on PostgreSQL"]
    best = max(outcomes[peer].per_second for peer in peers)

    peak = Usage(repute.pid).peak_megabytes()
    repute.kill()
    repute.start()
    stored = _total_reports(repute) - before

    return Table(
        f"Durable reports on {CONNECTIONS} connections, half of them about a known address",
        [
            *rates_and_latencies(outcomes),
            Figure("Repute against CrowdSec's best", ratio(ours.per_second, best), "x", at_least=6),
            Figure("The same on PostgreSQL", ratio(shared.per_second, best), "x"),
            Figure("Repute's errors", ours.errors + shared.errors, at_most=0),
            Figure(
                "Missing from the totals after `kill -9`",
                max(0, ours.successes - stored),
                at_most=0,
                note=f"{ours.successes:,} acknowledged, {stored:,} stored",
            ),
            Figure("Repute's peak memory", peak, " MB", note="under this load"),
        ],
    )


def _reports(rig: Rig, repute: Repute) -> Load:
    wanted = REPORTS_PER_SECOND * rig.plan.seconds

    def from_a_new_account() -> Iterator[Request]:
        key = repute.new_key()
        return (repute.report(address, key) for address in _half_known(rig, wanted))

    # A small population runs out, and then only another witness makes a new burst.
    reports = chain.from_iterable(from_a_new_account() for _ in count())
    return Load(repute, list(islice(reports, wanted)), may_repeat=False)


def _alerts(rig: Rig, connections: int) -> Load:
    # CrowdSec stores every alert anew, so a repeat saves it nothing.
    addresses = _half_known(rig, ALERTS_PER_SECOND * rig.plan.seconds)
    return Load(rig.crowdsec, rig.crowdsec.alerts(addresses), connections)


def _half_known(rig: Rig, most: int) -> Iterator[str]:
    """Distinct addresses, of which every other one is new to the servers even in a later round."""
    for known in rig.population.sample(most // 2):
        yield known
        yield rig.population.stranger()


def _total_reports(repute: Repute) -> int:
    return int(repute.data(repute.get("/statistics"))["total_reports"])
