"""A measurement is a function from the rig to a table. To add one, list it here."""

from collections.abc import Callable

from harness.measurements import (
    bouncers,
    bulk,
    busy,
    check,
    full_list,
    imports,
    memory,
    notorious,
    reads,
    report,
    scale,
)
from harness.results import Table
from harness.rig import Rig

# They run in this order. Those from `busy` to `notorious` add addresses to the shared servers, so
# they follow their other users.
MEASUREMENTS: dict[str, Callable[[Rig], Table]] = {
    "check": check.measure,
    "memory": memory.measure,
    "bulk": bulk.measure,
    "bouncers": bouncers.measure,
    "list": full_list.measure,
    "busy": busy.measure,
    "report": report.measure,
    "notorious": notorious.measure,
    "import": imports.measure,
    "reads": reads.measure,
    "scale": scale.measure,
}
BY_DEFAULT = [name for name in MEASUREMENTS if name not in {"reads", "scale"}]
