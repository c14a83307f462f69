"""Three nodes on one PostgreSQL behave as one service."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from drills.kit.ground import PATIENCE, Ground
from drills.kit.traffic import Traffic, report, stranger, unknown
from drills.kit.visitor import Visitor
from harness import client
from harness.client import Request
from harness.process import wait_until
from harness.results import Figure, Table
from harness.servers.postgres import Postgres
from harness.servers.repute import Repute

NODES = 3
CHECKS = 500
REPORTS = 50
BULK = [f"203.0.113.{host}" for host in range(50)]
# By 2% for each node but the first.
MOST_OVERRUN = 2 * (NODES - 1)


def drill(ground: Ground) -> Table:
    postgres = ground.postgres()
    quotas = [f"quotas.professional.checks={CHECKS}", f"quotas.professional.reports={REPORTS}"]
    nodes = ground.nodes([postgres.url] * NODES, quotas)
    welcomes = sum(len(list(node.folder.glob("repute-first-start*"))) for node in nodes)
    email = nodes[0].new_account(standing="sensor")
    key = nodes[0].new_key(email)

    with Traffic(ground, nodes, key) as traffic:
        visitor = Visitor(nodes[0], email)
        figures = [
            Figure("Operators made by the first start, beyond one", abs(welcomes - 1), at_most=0),
            _spread_of_reports(ground, nodes, key),
            _spread_of_revocations(ground, nodes, email, visitor),
            *_quotas(nodes),
        ]
        traffic.await_reports(ground.size(full=3_000, short=50))
    failed = sum(attempt.status != 200 for attempt in traffic.attempts)
    return Table(
        "Three nodes under mixed load",
        [
            *figures,
            Figure("Requests that failed", failed, at_most=0, note=f"of {len(traffic.attempts):,}"),
            *_agreement(ground, nodes, key, traffic.acknowledged),
            _roaming_bouncer(ground, nodes),
            _connections(postgres),
        ],
    )


def _until_all(nodes: Sequence[Repute], holds: Callable[[Repute], bool], what: str) -> float:
    return wait_until(lambda: all(map(holds, nodes)), what, PATIENCE)


def _spread_of_reports(ground: Ground, nodes: Sequence[Repute], key: str) -> Figure:
    def spread(turn: int) -> float:
        address = stranger(ground)
        report(nodes[0], address, key).send(nodes[turn % NODES].port)
        return _until_all(nodes, lambda node: not unknown(node, [address], key), "a report")

    times = [spread(turn) for turn in range(ground.size(full=100, short=6))]
    note = f"the slowest of {len(times)}"
    return ground.timing("A report shows on all nodes", max(times), at_most=1, note=note)


def _spread_of_revocations(
    ground: Ground, nodes: Sequence[Repute], email: str, visitor: Visitor
) -> Figure:
    """Through the dashboard of each node in turn, with one session."""

    def spread(turn: int) -> float:
        check = nodes[0].get("/check?ip=203.0.113.7", nodes[0].new_key(email))
        _until_all(nodes, lambda node: check.succeeds(node.port), "a new key")
        rows = (row.split() for row in nodes[0].command("key", "list", email).splitlines())
        newest = max(int(row[0]) for row in rows if row[0].isdigit())

        def refused_at(node: Repute) -> float:
            wait_until(lambda: check.exchange(node.port).status == 401, "a revocation", PATIENCE)
            return time.monotonic()

        with ThreadPoolExecutor(NODES) as pool:
            began, refusals = time.monotonic(), pool.map(refused_at, nodes)
            revoke = visitor.post("/dashboard/keys/revoke", key=str(newest))
            revoke.exchange(nodes[turn % NODES].port)
            return max(refusals) - began

    times = [spread(turn) for turn in range(ground.size(full=30, short=3))]
    note = f"the slowest of {len(times)}"
    return ground.timing("A revoked key is refused on all nodes", max(times), at_most=1, note=note)


def _quotas(nodes: Sequence[Repute]) -> list[Figure]:
    def admitted(request: Callable[[str], Request]) -> int:
        """Calls of one new account, by eight clients on each node, until each is refused."""
        key = nodes[0].new_key(nodes[0].new_account("professional"))

        def until_refused(node: Repute) -> int:
            calls = 0
            while calls <= 2 * CHECKS and request(key).succeeds(node.port):
                calls += 1
            return calls

        with ThreadPoolExecutor(8 * NODES) as pool:
            return sum(pool.map(until_refused, [*nodes] * 8))

    def overrun(name: str, used: int, limit: int, at_most: int) -> Figure:
        # A quota that ends early is as wrong as one that ends late.
        off = 100 * abs(used - limit) / limit
        return Figure(name, off, "%", at_most=at_most * (used > limit), note=f"{used} of {limit}")

    checks = admitted(partial(nodes[0].get, "/check?ip=203.0.113.7"))
    bulk = 50 * admitted(partial(nodes[0].post, "/bulk-check", {"ips": BULK}))
    reports = admitted(partial(report, nodes[0], "203.0.113.7"))
    return [
        overrun("Checks beyond the quota", checks, CHECKS, MOST_OVERRUN),
        overrun("The same, 50 in a call", bulk, CHECKS, MOST_OVERRUN),
        overrun("Reports beyond the quota", reports, REPORTS, 0),
    ]


def _agreement(
    ground: Ground, nodes: Sequence[Repute], key: str, acknowledged: Sequence[str]
) -> list[Figure]:
    def is_one_list(form: str) -> bool:
        request = nodes[0].get(f"/blacklist?confidence=25&limit=1000000&format={form}", key)
        replies = [request.exchange(node.port) for node in nodes]
        lists = {(it.status, it.headers.get("etag"), it.body) for it in replies}
        return len(lists) == 1 and int(replies[0].headers.get("x-total-count", 0)) > 0

    seconds = wait_until(lambda: all(map(is_one_list, ["txt", "csv"])), "equal lists", PATIENCE)
    _until_all(nodes, lambda node: not unknown(node, acknowledged, key), "every report")
    note = f"after the load, with {len(acknowledged):,} reports on every node"
    return [ground.timing("Lists and ETags are identical", seconds, at_most=10, note=note)]


def _roaming_bouncer(ground: Ground, nodes: Sequence[Repute]) -> Figure:
    """It hears of a ban on one node, and has to hear of its end on another."""
    home, away = nodes[:2]
    key, address = home.new_key(home.new_account("free")), "198.51.100.9"

    def poll(node: Repute, part: str, query: str = "") -> bool:
        stream = client.get(f"/crowdsec/v1/decisions/stream{query}", {"X-Api-Key": key})
        return any(decision["value"] == address for decision in stream.json(node.port)[part])

    poll(home, "new", "?startup=true")
    report(away, address, key).send(away.port)
    wait_until(lambda: poll(away, "new"), "a ban", PATIENCE)
    # Asking `home` whether it has seen the ban would make it look.
    time.sleep(3)
    away.post("/allowlist", {"ip": address}, key).send(away.port)
    banned = home.get("/bans", key)
    wait_until(lambda: address not in away.data(banned)["bans"], "the end of a ban", PATIENCE)
    seconds = wait_until(lambda: poll(home, "deleted"), "a bouncer to lift a ban", PATIENCE)
    return ground.timing("A bouncer that changes nodes lifts a ban", seconds, at_most=2)


def _connections(postgres: Postgres) -> Figure:
    count = postgres.sql("SELECT COUNT(*) FROM pg_stat_activity WHERE application_name = 'repute'")
    return Figure("Connections for each node", int(count) / NODES, at_most=9)
