"""A full disk gives 503 and no damage, and writes resume when there is room."""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from drills.kit.disk import SmallDisk
from drills.kit.ground import PATIENCE, Ground
from drills.kit.soundness import failed, inconsistent, lost
from drills.kit.traffic import Traffic
from harness import BenchError
from harness.process import output_of, wait_until
from harness.results import Figure, Table
from harness.servers.postgres import Postgres
from harness.servers.repute import Repute

CLIENTS = 3
INTEGRITY_CHECK = """
import sqlite3, sys
rows = sqlite3.connect(sys.argv[1]).execute("PRAGMA integrity_check")
print(sum(row != ("ok",) for row in rows))
"""
OURS = "relnamespace = 'public'::regnamespace"
CHECK_TABLES = f"SELECT count(*) FROM pg_class, verify_heapam(oid) WHERE relkind = 'r' AND {OURS}"
# This one raises an error at the first fault.
CHECK_INDEXES = f"SELECT bt_index_check(oid, true) FROM pg_class WHERE relkind = 'i' AND {OURS}"


def on_sqlite(ground: Ground) -> Table:
    folder = ground.folder() / "disk"
    disk = SmallDisk(ground, folder, megabytes=128)
    ground.binary = disk.wrap(ground.binary)
    node = ground.node(str(folder / "repute.db"))

    def faults() -> int:
        return int(
            output_of([*disk.entering, sys.executable, "-c", INTEGRITY_CHECK, node.database])
        )

    def leftovers_of_a_backup() -> Figure:
        before = set(disk.reach(folder).iterdir())
        try:
            node.command("backup", folder / "backup")
        except BenchError as error:
            if "disk is full" not in str(error):
                raise
        left = set(disk.reach(folder).iterdir()) - before
        return Figure("Files that a backup to the full disk leaves", len(left), at_most=0)

    return Table(
        "A full disk, on SQLite", _figures(ground, node, disk, faults, leftovers_of_a_backup)
    )


def on_postgres(ground: Ground) -> Table:
    folder = Path(ground.enter_context(tempfile.TemporaryDirectory(prefix="repute-drill.")))
    Postgres.hand_over(folder)
    disk = SmallDisk(ground, folder / "data", megabytes=192)
    postgres = Postgres(folder, through=[*disk.entering, "env", "--chdir", str(folder)])
    ground.callback(postgres.stop)
    postgres.start()
    postgres.sql("CREATE EXTENSION amcheck")
    # A server that cannot write its own log stops, and that is an outage. This gives it room.
    postgres.sql("SELECT pg_switch_wal()")
    postgres.sql("CHECKPOINT")
    node = ground.node(postgres.url)

    def faults() -> int:
        postgres.sql(CHECK_INDEXES)
        return int(postgres.sql(CHECK_TABLES))

    return Table("A full disk, on PostgreSQL", _figures(ground, node, disk, faults))


def _figures(
    ground: Ground,
    node: Repute,
    disk: SmallDisk,
    faults: Callable[[], int],
    *while_full: Callable[[], Figure],
) -> list[Figure]:
    key = node.new_key()
    refusals = ground.size(full=1_000, short=50)
    with Traffic(ground, [node] * CLIENTS, key) as traffic:
        traffic.await_reports(ground.size(full=1_000, short=50))
        disk.fill()

        def refused() -> int:
            return sum(attempt.status == 503 for attempt in traffic.of("report"))

        wait_until(lambda: refused() >= refusals, "reports to be refused", PATIENCE)
        further = [figure() for figure in while_full]
        disk.make_room()
        resumed = traffic.await_reports(1)
        room_since = time.monotonic()
        traffic.await_reports(50)

    # What a restart finds is what is on the disk.
    disk.fill()
    node.kill()
    node.start()
    lost_reports = lost(node, traffic.acknowledged, key, ", after a restart on the full disk")
    disk.make_room()

    reports = traffic.of("report")
    bare = sum(attempt.status == 503 and not attempt.retry_after for attempt in reports)
    return [
        failed("Reports answered with neither 200 nor 503", reports, allowed=(200, 503)),
        Figure("503 without Retry-After", bare, at_most=0, note=f"of {refused():,}"),
        failed("Checks and lists that failed", traffic.of("check") + traffic.of("list")),
        *further,
        ground.timing("Until a report is taken again", resumed, at_most=1),
        failed("Reports that failed once there was room", traffic.of("report", room_since)),
        lost_reports,
        inconsistent(node),
        Figure("Faults in the database's own check", faults(), at_most=0),
    ]
