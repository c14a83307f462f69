"""A drill is a function from a fresh ground to a table. To add one, list it here.

A figure with a target is a promise. docs/faults.md describes each drill.
"""

from collections.abc import Callable

from drills import cluster, outage, postgres_tls, stranded
from drills.kit.ground import Ground
from harness.results import Table

DRILLS: dict[str, Callable[[Ground], Table]] = {
    "cluster": cluster.drill,
    "outage": outage.drill,
    "stranded": stranded.drill,
    "postgres-tls": postgres_tls.drill,
}
