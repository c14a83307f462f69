"""Looking many addresses up in one call."""

from harness.load import Load
from harness.results import Figure, Table, rates_and_latencies, ratio
from harness.rig import Rig
from harness.servers.repute import BULK_SIZE


def measure(rig: Rig) -> Table:
    repute, addresses = rig.repute, rig.population.half_known
    outcomes = rig.interleave(
        {
            "`/check`": Load(repute, [repute.check(address) for address in addresses]),
            "`/bulk-check`": Load(repute, repute.bulk_checks(addresses)),
        }
    )
    single, bulk = outcomes.values()
    gain = ratio(bulk.per_second * BULK_SIZE, single.per_second)
    return Table(
        f"Checks of {BULK_SIZE:,} addresses a call",
        [
            *rates_and_latencies(outcomes),
            Figure("Addresses a second against `/check`", gain, "x", at_least=8),
            Figure("Errors", single.errors + bulk.errors, at_most=0),
        ],
    )
