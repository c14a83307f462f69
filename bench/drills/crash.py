"""`kill -9` at random moments loses no acknowledged report, and leaves the data consistent."""

import random
import time

from drills.kit.ground import Ground
from drills.kit.soundness import inconsistent, lost
from drills.kit.traffic import Traffic
from harness.results import Figure, Table
from harness.servers.postgres import Postgres
from harness.servers.repute import Repute

CLIENTS = 4


def on_sqlite(ground: Ground) -> Table:
    return Table("kill -9, on SQLite", _figures(ground, ground.node(), None))


def on_postgres(ground: Ground) -> Table:
    postgres = ground.postgres()
    return Table("kill -9, on PostgreSQL", _figures(ground, ground.node(postgres.url), postgres))


def _figures(ground: Ground, node: Repute, postgres: Postgres | None) -> list[Figure]:
    email = node.new_account()
    key = node.new_key(email)
    kills = ground.size(full=50, short=5)
    in_flight = 0
    with Traffic(ground, [node] * CLIENTS, key) as traffic:
        for round_ in range(kills):
            # Each new standing starts a job that rewrites the evidence, so jobs are killed too.
            node.command("account", "set", email, "--standing", ["new", "established"][round_ % 2])
            traffic.await_reports(10)
            time.sleep(random.uniform(0, 0.7))
            killed_at = time.monotonic()
            node.kill()
            if postgres and round_ % 5 == 0:
                postgres.kill()
                postgres.start()
            node.start()
            in_flight += sum(
                each.status is None and each.began < killed_at < each.began + each.seconds
                for each in traffic.of("report")
            )
        traffic.await_reports(10)
        under_load = inconsistent(node, ", under load")
    also = f"; PostgreSQL was killed along with {len(range(0, kills, 5))}" if postgres else ""
    return [
        Figure("Kills", kills, note=f"they cut off {in_flight} reports{also}"),
        lost(node, traffic.acknowledged, key),
        under_load,
    ]
