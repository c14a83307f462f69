"""Ten times the addresses: checks should hardly notice, and bulk work should grow in proportion."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from harness import progress
from harness.addresses import Population
from harness.load import Load
from harness.process import Usage
from harness.results import Figure, Table, rates_and_latencies, ratio, rounded
from harness.rig import Rig
from harness.servers.repute import Repute

GROWTH = 10


def measure(rig: Rig) -> Table:
    populations = [rig.population, Population(GROWTH * rig.plan.addresses)]
    servers = [rig.reported_repute(population) for population in populations]
    outcomes = rig.interleave(
        {
            f"Checks at {len(population.known):,}": Load(
                server, [server.check(address) for address in population.half_known]
            )
            for server, population in zip(servers, populations, strict=True)
        }
    )
    few, many = outcomes.values()
    resident = Usage(servers[1].pid).resident_megabytes()
    disk = sum(file.stat().st_size for file in servers[1].folder.glob("repute.db*")) / 1e6

    growths = [
        _growth("Start-up", [partial(_start_up, server) for server in servers], rig.plan.rounds),
        _growth("Ranking anew", [partial(_rank, server) for server in servers], rig.plan.rounds),
    ]
    peak = Usage(servers[1].pid).peak_megabytes()
    growths.append(_growth("Verifying", [partial(_verify, server) for server in servers], 1))
    for server in servers:
        server.stop()
    imports = [partial(_import, rig, population) for population in populations]
    growths.append(_growth("Import", imports, 1))

    return Table(
        f"From {rig.plan.addresses:,} addresses to {GROWTH} times as many",
        [
            *rates_and_latencies(outcomes),
            Figure("Checks", ratio(many.per_second, few.per_second), "x", at_least=0.8),
            Figure("Resident memory", resident, " MB", at_most=1_000),
            Figure("Peak memory", peak, " MB", note="while ranking anew"),
            Figure("Database", disk, " MB"),
            *growths,
            Figure("Errors", few.errors + many.errors, at_most=0),
        ],
    )


def _growth(name: str, sizes: Sequence[Callable[[], float]], rounds: int) -> Figure:
    progress(name.lower())
    runs = [[seconds() for seconds in sizes] for _ in range(rounds)]
    few, many = (sorted(times)[rounds // 2] for times in zip(*runs, strict=True))
    note = f"{rounded(few)} s, then {rounded(many)} s"
    return Figure(name, ratio(many, few), "x", at_most=GROWTH, note=note)


def _start_up(server: Repute) -> float:
    server.stop()
    return server.start()


def _rank(server: Repute) -> float:
    """A change of protection makes the server score and sort every address again."""
    usage = Usage(server.pid)
    usage.settle()
    before = usage.cpu_seconds()
    for change in ("add", "remove"):
        server.command("protect", change, "203.0.113.7")
        server.get("/blacklist?limit=1&confidence=100").send(server.port)
    return (usage.cpu_seconds() - before) / 2


def _verify(server: Repute) -> float:
    began = time.monotonic()
    server.command("verify")
    return time.monotonic() - began


def _import(rig: Rig, population: Population) -> float:
    server, seconds = rig.imported_repute(population)
    server.stop()
    return seconds
