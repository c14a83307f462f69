"""Importing a list into an empty, running server. It takes CrowdSec minutes, so it runs once."""

import time

from harness import progress
from harness.process import wait_until
from harness.results import Figure, Table, ratio, rounded
from harness.rig import Rig


def measure(rig: Rig) -> Table:
    theirs = rig.crowdsec.import_seconds
    repute, file = rig.empty_repute(), rig.address_file
    last = repute.unprotected(rig.population.known[-10:])[-1]

    progress(f"importing {rig.plan.addresses:,} addresses into Repute")
    began = time.monotonic()
    repute.command("import", file, "--source", "bench", "--confidence", "90")
    command = time.monotonic() - began
    wait_until(lambda: repute.has_score(last), "the import to show in a check", timeout=600)
    ours = time.monotonic() - began

    repute.verify_scores(rig.population.sample(100))
    repute.stop()
    return Table(
        f"Importing {rig.plan.addresses:,} addresses, until a look-up finds them",
        [
            Figure("Repute", ours, " s", note=f"the command itself took {rounded(command)} s"),
            Figure("CrowdSec", theirs, " s"),
            Figure("Repute against CrowdSec", ratio(theirs, ours), "x", at_least=10),
        ],
    )
