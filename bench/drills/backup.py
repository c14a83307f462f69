"""A backup under load restores, on either database, with every report acknowledged before it."""

import time

from drills.kit.ground import PATIENCE, Ground
from drills.kit.soundness import failed, inconsistent, lost
from drills.kit.traffic import Traffic, stranger, unknown
from harness import history
from harness.process import wait_until
from harness.results import Figure, Table
from harness.servers.repute import Repute

CLIENTS = 2


def on_sqlite(ground: Ground) -> Table:
    spare = ground.idle_node(ground.postgres().url)
    figures = _figures(ground, ground.node(), spare, "on PostgreSQL")
    return Table("A backup of SQLite under load", figures)


def on_postgres(ground: Ground) -> Table:
    postgres = ground.postgres()
    figures = _figures(ground, ground.node(postgres.url), ground.idle_node(), "on SQLite")
    return Table("A backup of PostgreSQL under load", figures)


def _figures(ground: Ground, node: Repute, spare: Repute, there: str) -> list[Figure]:
    key, file = node.new_key(), ground.folder() / "backup"
    addresses = ground.size(full=100_000, short=500)
    history.store(node, [stranger(ground) for _ in range(addresses)])

    with Traffic(ground, [node] * CLIENTS, key) as traffic:
        traffic.await_reports(50)
        before, began = list(traffic.acknowledged), time.monotonic()
        node.command("backup", file)
        backed_up = time.monotonic()
        traffic.await_reports(20)
        since = traffic.acknowledged[-5:]

        restoring = time.monotonic()
        node.command("restore", file, "--replace")
        restored = time.monotonic()
        followed = wait_until(lambda: unknown(node, since, key) == since, "a reload", PATIENCE)
        traffic.await_reports(20)
        after = traffic.acknowledged[-5:]
    spare.command("restore", file)
    spare.start()

    during = [each for each in traffic.of("report", began) if each.began < backed_up]
    size = f"{addresses:,} addresses, {file.stat().st_size / 1e6:.1f} MB"
    return [
        Figure("The backup takes", backed_up - began, " s", note=size),
        failed("Reports that failed during it", during),
        lost(spare, before, key, f", restored {there}"),
        inconsistent(spare, f", restored {there}"),
        Figure("A restore under the running node takes", restored - restoring, " s"),
        ground.timing("Until the node has gone back", followed, at_most=5),
        failed("Checks and lists that failed", traffic.of("check") + traffic.of("list")),
        failed("Reports answered with neither 200 nor 503", traffic.of("report"), (200, 503)),
        lost(node, before + after, key, ", from before the backup and after the restore"),
        inconsistent(node, " after that"),
    ]
