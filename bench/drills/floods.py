"""A flood of callers leaves memory bounded, and one of reports is shed. Checks go on in both."""

import socket
from concurrent.futures import ThreadPoolExecutor

from drills.kit.ground import PATIENCE, Ground
from drills.kit.traffic import Traffic, report, stranger, unknown
from harness import BenchError, client
from harness.client import HOST, Reply
from harness.process import Usage
from harness.results import Figure, Table
from harness.servers.repute import API, Repute

# How many requests are sent before their answers are read.
PIPELINE = 200
REPORTERS = 48


def drill(ground: Ground) -> Table:
    return Table("Floods of callers and of reports", callers(ground) + reports(ground))


def callers(ground: Ground) -> list[Figure]:
    node = ground.node(settings=[f"trusted_proxies={HOST}"])
    count, usage = ground.size(full=1_000_000, short=4_000), Usage(node.pid)
    with Traffic(ground, [node], node.key) as traffic:
        traffic.await_reports(1)
        before = usage.resident_megabytes()
        served = call_once_each(node, range(count // 2))
        halfway = usage.peak_megabytes()
        served += call_once_each(node, range(count // 2, count))
    peak = usage.peak_megabytes()
    node.kill()
    return [
        Figure("Callers served, each as a new one", served, at_least=count),
        Figure("Growth of memory", peak - before, " MB", at_most=150),
        Figure("Of that, in the second half", peak - halfway, " MB", at_most=25),
        *checks_beside("Beside the callers", ground, traffic),
    ]


def call_once_each(node: Repute, numbers: range) -> int:
    """Each comes from a /64 of its own. Returns how many were answered with a fresh quota."""

    def call(number: int) -> bytes:
        caller = {"X-Forwarded-For": f"2001:db8:{number >> 16:x}:{number & 0xFFFF:x}::1"}
        return client.get(f"{API}/check-public?ip=203.0.113.7", caller).on_the_wire()

    last = client.get("/healthz", {"Connection": "close"}).on_the_wire()
    served = 0
    for start in range(0, len(numbers), PIPELINE):
        with socket.create_connection((HOST, node.port), PATIENCE) as connection:
            connection.sendall(b"".join(map(call, numbers[start : start + PIPELINE])) + last)
            with connection.makefile("rb") as answers:
                served += answers.read().count(b"\r\nx-ratelimit-remaining: 99\r\n")
    return served


def reports(ground: Ground) -> list[Figure]:
    node = ground.node(settings=["reports.queue=4", "reports.timeout=1m"])
    key = node.key
    addresses = [stranger(ground) for _ in range(ground.size(full=20_000, short=600))]

    def send(address: str) -> Reply:
        return report(node, address, key).exchange(node.port, PATIENCE)

    with Traffic(ground, [node], key) as traffic, ThreadPoolExecutor(REPORTERS) as pool:
        replies = dict(zip(addresses, pool.map(send, addresses), strict=True))
        # Once the flood is over, reports are taken again.
        traffic.await_reports(10)

    taken = {address for address, reply in replies.items() if reply.status == 200}
    shed = [it for it in replies.values() if it.status == 503 and "retry-after" in it.headers]
    stored = set(addresses) - set(unknown(node, addresses, key))
    return [
        Figure("Reports taken", len(taken), at_least=1),
        Figure("Reports shed with 503 and Retry-After", len(shed), at_least=1),
        Figure("Reports with any other answer", len(replies) - len(taken) - len(shed), at_most=0),
        Figure("Taken and not stored, or shed and stored", len(taken ^ stored), at_most=0),
        *checks_beside("Beside the reports", ground, traffic),
    ]


def checks_beside(case: str, ground: Ground, traffic: Traffic) -> list[Figure]:
    checks = traffic.of("check")
    if not checks:
        raise BenchError("no check was made")
    failed = sum(check.status != 200 for check in checks)
    return [
        Figure(f"{case}: checks that failed", failed, at_most=0, note=f"of {len(checks):,}"),
        ground.timing(f"{case}: slowest check", max(it.seconds for it in checks), at_most=1),
    ]
