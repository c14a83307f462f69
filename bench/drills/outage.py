"""PostgreSQL is stopped, frozen and cut off under two nodes."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from drills.kit.cable import Cable
from drills.kit.ground import PATIENCE, Ground
from drills.kit.traffic import Traffic, report, unknown
from drills.kit.visitor import PASSWORD, Visitor
from harness import BenchError, client
from harness.client import Reply, Request
from harness.process import wait_until
from harness.results import Figure, Table
from harness.servers.repute import Repute

LISTED = "192.0.2.44"
READINESS = client.get("/readyz")
CHECKS_IN_THE_DARK = 50
# Each kind of background work says once that it fails, and once that it works again.
MOST_LOG_LINES = 50


def drill(ground: Ground) -> Table:
    outages = Outages(ground)
    postgres, cable = outages.postgres, outages.cable
    with outages.traffic:
        figures = [
            *outages.survive("Stopped", postgres.stop, postgres.start),
            *outages.survive("Frozen", postgres.freeze, postgres.thaw),
            *outages.survive("Cut off", cable.cut, cable.mend),
        ]
    return Table("Two nodes without their PostgreSQL", [*figures, outages.agreement()])


class Outages:
    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        self.postgres = ground.postgres()
        self.cable = Cable(self.postgres.port)
        ground.callback(self.cable.close)
        settings = ["postgres.idle_transaction=4s"] if ground.short else []
        self.nodes = ground.nodes([self.postgres.url_at(self.cable.port)] * 2, settings)

        node = self.nodes[0]
        (node.folder / "list.txt").write_text(LISTED)
        node.command("import", "list.txt", "--source", "drill", "--confidence", "100")
        email = node.new_account()
        self.key = node.new_key(email)
        self.reads = _reads(node, self.key)
        self.writes = _writes(node, self.key, email, Visitor(node, email))
        self.traffic = Traffic(ground, self.nodes, self.key)
        wait_until(lambda: not self._unanswered(), "the list to be served", PATIENCE)

    def survive(
        self, fault: str, begin: Callable[[], None], end: Callable[[], None]
    ) -> list[Figure]:
        ground, nodes, traffic = self.ground, self.nodes, self.traffic
        limited = nodes[0].new_key(nodes[0].new_account("free"))
        nodes[1].await_key(limited)
        traffic.await_reports(10)
        lines = _log_lines(nodes)

        begin()
        began = time.monotonic()
        # The first meet nodes that have not noticed yet.
        with ThreadPoolExecutor() as pool:
            early = pool.submit(self._unanswered)
            refusals, unanswered = _send_all(nodes, self.writes), early.result()
        self._await_readiness(b"degraded")
        for _ in range(CHECKS_IN_THE_DARK):
            nodes[0].get(f"/check?ip={LISTED}", limited).send(nodes[0].port)
        while True:
            refusals += _send_all(nodes, self.writes)
            unanswered += self._unanswered()
            if time.monotonic() > began + ground.size(full=30, short=2):
                break
        reports = traffic.of("report", began)
        end()

        ended = time.monotonic()
        self._await_readiness(b"ready")
        for node in nodes:
            self._await_writing(node)
        recovery = time.monotonic() - ended
        self._await_background_work(limited)

        reads = traffic.of("check", began) + traffic.of("list", began)
        failed = len(unanswered) + sum(it.status != 200 for it in reads)
        wrong = [
            f"{request.path} ({reply.status})"
            for request, reply in refusals
            if reply.status != 503 or "retry-after" not in reply.headers
        ] + ["a report" for it in reports if it.status != 503 or not it.retry_after]
        slowest = max([it.seconds for _, it in refusals] + [it.seconds for it in reports])
        return [
            _none(f"{fault}: checks and lists that failed", failed, len(reads), unanswered),
            ground.timing(f"{fault}: slowest of those", max(it.seconds for it in reads), at_most=1),
            _none(
                f"{fault}: writes without a 503", len(wrong), len(refusals) + len(reports), wrong
            ),
            ground.timing(f"{fault}: slowest 503", slowest, at_most=5),
            # A node that was cut off with the change log in hand keeps it for ten seconds.
            ground.timing(f"{fault}: writes are back after", recovery, at_most=12),
            Figure(
                f"{fault}: log lines of a node",
                (_log_lines(nodes) - lines) // len(nodes),
                at_most=MOST_LOG_LINES,
            ),
        ]

    def agreement(self) -> Figure:
        acknowledged, stored = self.traffic.acknowledged, "SELECT COUNT(*) FROM reports"
        self.nodes.append(self.ground.node(self.postgres.url))
        everything = self.nodes[0].get("/blacklist?confidence=0&limit=1000000&format=txt", self.key)
        wait_until(
            lambda: len({everything.send(node.port) for node in self.nodes}) == 1,
            "the nodes to agree with one that has just loaded the database",
            PATIENCE,
        )
        lost = max(len(unknown(node, acknowledged, self.key)) for node in self.nodes)
        note = f"of {len(acknowledged):,}; {int(self.postgres.sql(stored)):,} stored"
        return Figure("Acknowledged reports that a node lacks", lost, at_most=0, note=note)

    def _unanswered(self) -> list[str]:
        return [
            request.path
            for request, reply in _send_all(self.nodes, self.reads)
            if reply.status != 200 or LISTED.encode() not in reply.body
        ]

    def _await_readiness(self, word: bytes) -> None:
        """Any answer but a 200 ends the drill."""
        wait_until(
            lambda: all(READINESS.send(node.port).startswith(word) for node in self.nodes),
            f"/readyz to say {word.decode()}",
            PATIENCE,
        )

    def _await_writing(self, node: Repute) -> None:
        request = report(node, "203.0.113.7", self.key)
        wait_until(lambda: request.succeeds(node.port), "a report to be taken", PATIENCE)

    def _await_background_work(self, limited: str) -> None:
        def used_elsewhere() -> int:
            node = self.nodes[1]
            return int(node.data(node.get("/verify-key", limited))["usage"]["checksToday"])

        wait_until(lambda: used_elsewhere() > 0, "counters to be merged", PATIENCE)
        if used_elsewhere() != CHECKS_IN_THE_DARK:
            raise BenchError(f"{CHECKS_IN_THE_DARK} checks were counted as {used_elsewhere()}")

        self.postgres.sql("UPDATE jobs SET due_at = 0 WHERE name = 'tidy'")
        is_done = "SELECT due_at > date_part('epoch', now()) + 600 FROM jobs WHERE name = 'tidy'"
        wait_until(lambda: self.postgres.sql(is_done) == "t", "a job to be run", PATIENCE)


def _reads(node: Repute, key: str) -> list[Request]:
    """Each answer names the listed address."""
    return [
        node.get(f"/check?ip={LISTED}", key),
        node.get(f"/check-public?ip={LISTED}", key),
        node.post("/bulk-check", {"ips": [LISTED]}, key),
        node.get("/blacklist?source=all", key),
        node.get("/blacklist?source=all&format=csv", key),
        node.get("/bans", key),
        node.get(f"/bans/changes?cursor={'0' * 32}", key),
        client.get("/crowdsec/v1/decisions/stream?startup=true", {"X-Api-Key": key}),
    ]


def _writes(node: Repute, key: str, email: str, visitor: Visitor) -> list[Request]:
    row = {"ip": "203.0.113.7", "categories": "18"}
    return [
        node.post("/report", row, key),
        node.post("/bulk-report", {"reports": [row]}, key),
        node.post("/whitelist", {"ip": "203.0.113.7", "reason": "Our monitor"}, key),
        node.post("/allowlist", {"ip": "203.0.113.8"}, key),
        node.post("/policy", {"threshold": 80}, key),
        client.post("/abuseipdb/api/v2/report", {"Key": key}, row),
        visitor.post("/sign-in", email=email, password=PASSWORD),
        visitor.post("/register", email="newcomer@example.org"),
        visitor.post("/reset", email=email),
        visitor.post("/sign-out"),
        visitor.post("/dashboard/keys", name="Another"),
        visitor.post("/dashboard/report", **row),
    ]


def _send_all(nodes: Sequence[Repute], requests: Sequence[Request]) -> list[tuple[Request, Reply]]:
    """Each to every node, all at once."""
    calls = [(request, node.port) for request in requests for node in nodes]
    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(lambda it: (it[0], it[0].exchange(it[1], PATIENCE)), calls))


def _none(name: str, count: int, of: int, examples: Sequence[str]) -> Figure:
    return Figure(name, count, at_most=0, note="; ".join([f"of {of:,}", *sorted(set(examples))]))


def _log_lines(nodes: Sequence[Repute]) -> int:
    return sum(node.log.read_bytes().count(b"\n") for node in nodes)
