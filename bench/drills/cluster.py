"""Three nodes on one PostgreSQL behave as one service."""

from drills.kit.ground import PATIENCE, Ground
from drills.kit.traffic import Traffic, unknown
from harness.process import wait_until
from harness.results import Figure, Table

NODES = 3


def drill(ground: Ground) -> Table:
    nodes = ground.nodes([ground.postgres().url] * NODES)
    key = nodes[0].new_key()
    for node in nodes:
        node.await_key(key)
    with Traffic(ground, nodes, key) as traffic:
        traffic.await_reports(ground.size(full=3_000, short=100))
    spread = wait_until(
        lambda: not any(unknown(node, traffic.acknowledged, key) for node in nodes),
        "every node to know every report",
        PATIENCE,
    )
    failed = sum(attempt.status != 200 for attempt in traffic.attempts)
    return Table(
        "Three nodes under mixed load",
        [
            Figure("Requests that failed", failed, at_most=0, note=f"of {len(traffic.attempts):,}"),
            ground.timing("Until every node has every report", spread, at_most=1),
        ],
    )
