"""Importing a list into an empty, running server. It takes CrowdSec minutes, so it runs once."""

from harness.results import Figure, Table, ratio
from harness.rig import Rig


def measure(rig: Rig) -> Table:
    theirs = rig.crowdsec.import_seconds
    repute, ours = rig.imported_repute(rig.population)
    repute.stop()
    return Table(
        f"Importing {rig.plan.addresses:,} addresses, until a look-up finds them",
        [
            Figure("Repute", ours, " s"),
            Figure("CrowdSec", theirs, " s"),
            Figure("Repute against CrowdSec", ratio(theirs, ours), "x", at_least=10),
        ],
    )
