"""A drill is a function from a fresh ground to a table. To add one, list it here.

A figure with a target is a promise. docs/faults.md describes each drill.
"""

from collections.abc import Callable

from drills import (
    backup,
    cluster,
    crash,
    crowds,
    floods,
    full_disk,
    install,
    outage,
    postgres_tls,
    stranded,
)
from drills.kit.ground import Ground
from harness.results import Table

DRILLS: dict[str, Callable[[Ground], Table]] = {
    "cluster": cluster.drill,
    "outage": outage.drill,
    "stranded": stranded.drill,
    "postgres-tls": postgres_tls.drill,
    "crash-sqlite": crash.on_sqlite,
    "crash-postgres": crash.on_postgres,
    "full-disk-sqlite": full_disk.on_sqlite,
    "full-disk-postgres": full_disk.on_postgres,
    "backup-sqlite": backup.on_sqlite,
    "backup-postgres": backup.on_postgres,
    "crowds": crowds.drill,
    "floods": floods.drill,
    # Last, since it compiles into the folder that the binary may come from.
    "install": install.drill,
}
