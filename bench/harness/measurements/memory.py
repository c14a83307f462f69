"""What holding the population costs: the time to load it, and the memory to serve it."""

from statistics import median

from harness.load import Load
from harness.process import Usage
from harness.results import Figure, Table
from harness.rig import Rig


def measure(rig: Rig) -> Table:
    repute = rig.repute
    start_ups = []
    for _ in range(rig.plan.rounds):
        repute.stop()
        start_ups.append(repute.start())

    checks = [repute.check(address) for address in rig.population.half_known]
    outcome = rig.interleave({"Repute": Load(repute, checks)})["Repute"]
    after = f"after {outcome.successes:,} checks and {outcome.errors:,} errors"

    usage = Usage(repute.pid)
    return Table(
        f"Holding {rig.plan.addresses:,} reported addresses",
        [
            Figure("Resident memory", usage.resident_megabytes(), " MB", at_most=120, note=after),
            Figure("Peak memory", usage.peak_megabytes(), " MB", note="start-up included"),
            Figure("Start-up", median(start_ups), " s", note="until `/readyz` answers 200"),
        ],
    )
