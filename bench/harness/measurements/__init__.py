"""A measurement is a function from the rig to a table. To add one, list it here."""

from collections.abc import Callable

from harness.measurements import bouncers, check, imports, memory, reads, report
from harness.results import Table
from harness.rig import Rig

# They run in this order. `report` adds addresses to the shared servers, so it follows their
# other users.
MEASUREMENTS: dict[str, Callable[[Rig], Table]] = {
    "check": check.measure,
    "memory": memory.measure,
    "bouncers": bouncers.measure,
    "report": report.measure,
    "import": imports.measure,
    "reads": reads.measure,
}
BY_DEFAULT = ["check", "memory", "bouncers", "report", "import"]
