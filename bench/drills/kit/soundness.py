"""What must hold for the data after any fault."""

from collections.abc import Sequence

from drills.kit.traffic import Attempt, unknown
from harness import BenchError, progress
from harness.results import Figure
from harness.servers.repute import Repute


def lost(node: Repute, acknowledged: Sequence[str], key: str, where: str = "") -> Figure:
    missing = len(unknown(node, acknowledged, key))
    name = f"Acknowledged reports that are lost{where}"
    return Figure(name, missing, at_most=0, note=f"of {len(acknowledged):,}")


def inconsistent(node: Repute, where: str = "") -> Figure:
    name = f"Failures of `repute verify`{where}"
    try:
        return Figure(name, 0, at_most=0, note=node.command("verify"))
    except BenchError as error:
        progress(str(error))
        return Figure(name, 1, at_most=0)


def failed(name: str, attempts: Sequence[Attempt], allowed: Sequence[int] = (200,)) -> Figure:
    """No attempts at all would prove nothing, so they miss the target."""
    count = sum(attempt.status not in allowed for attempt in attempts) if attempts else None
    return Figure(name, count, at_most=0, note=f"of {len(attempts):,}")
