"""More idle and trickling connections than a node has room for keep out no check."""

import resource
import ssl
import time
from contextlib import closing
from http.client import HTTPException, HTTPSConnection

from drills.kit.crowd import Crowd, Habit
from drills.kit.ground import PATIENCE, Ground
from drills.kit.traffic import Traffic
from harness.client import HOST
from harness.process import Daemon, Usage, free_port, output_of
from harness.results import Figure, Table
from harness.servers.repute import ENVIRONMENT, Repute

# No timeout may stand in for making room.
PATIENT = ["http.header_timeout=1h", "http.send_timeout=1h", "api.body_timeout=1h"]
KILOBYTES_A_CONNECTION = 100
FEW_FILES = 256
# The start of a TLS record of 16 kB.
UNFINISHED_HELLO = Habit(b"\x16\x03\x01\x40\x00\x01\x00\x3f\xfc", b"\x03")


def drill(ground: Ground) -> Table:
    room = ground.size(full=10_000, short=1_000)
    size = room + ground.size(full=5_000, short=1_000)
    settings = [*PATIENT, f"http.most_connections={room}"]
    node = ground.node(settings=settings)
    usage = Usage(node.pid)
    before = usage.resident_megabytes()
    figures = crowded(ground, node, size, "At the limit of connections")
    growth = usage.peak_megabytes() - before
    allowed = room * KILOBYTES_A_CONNECTION / 1_000
    figures.append(Figure("Growth of memory", growth, " MB", at_most=allowed))

    # The node cannot know of this, so it meets the limit by failing to accept.
    resource.prlimit(node.pid, resource.RLIMIT_NOFILE, (FEW_FILES, FEW_FILES))
    figures += crowded(ground, node, 3 * FEW_FILES, "Out of files")
    failed_accepts = node.log.read_text().count("cannot accept a connection")
    figures.append(Figure("Warnings that files ran out", failed_accepts, at_least=1))
    node.kill()
    return Table("Idle and trickling connections", figures + handshakes(ground, settings, size))


def habits(key: str) -> list[Habit]:
    def head(call: str, *lines: str) -> bytes:
        return "\r\n".join([f"{call} HTTP/1.1", "Host: x", *lines, "", ""]).encode()

    slow_senders = [
        Habit(),
        Habit(head("GET /healthz")),
        Habit(b"GET /api/v2/check HTTP/1.1\r\nCookie: ", b"x"),
        Habit(head("POST /api/v2/report", f"X-Key: {key}", "Content-Length: 60000"), b" "),
        Habit(head("POST /sign-in", "Content-Length: 60000"), b"x"),
    ]
    # Few, since each leaves megabytes in the kernel's buffers.
    return [*slow_senders * 20, Habit(head("GET /api/v2/openapi.json") * 50)]


def crowded(ground: Ground, node: Repute, size: int, case: str) -> list[Figure]:
    crowd = Crowd(node.port, habits(node.key), size)
    with Traffic(ground, [node], node.key) as traffic, crowd:
        crowd.await_rounds(ground.size(full=20, short=2))
        traffic.await_reports(10)
    checks = traffic.of("check")
    failed = sum(check.status != 200 for check in checks)
    note = f"of {len(checks):,}, among {crowd.opened:,} connections"
    return [
        Figure(f"{case}: checks that failed", failed, at_most=0, note=note),
        ground.timing(f"{case}: slowest check", max(it.seconds for it in checks), at_most=2),
    ]


def handshakes(ground: Ground, settings: list[str], size: int) -> list[Figure]:
    folder, port = ground.folder(), free_port()
    output_of(
        [
            *("openssl", "req", "-x509", "-newkey", "ed25519", "-noenc", "-subj", "/CN=Repute"),
            *("-addext", f"subjectAltName=IP:{HOST}", "-keyout", "key.pem", "-out", "cert.pem"),
        ],
        cwd=folder,
    )
    trust = ssl.create_default_context(cafile=folder / "cert.pem")

    def check() -> float | None:
        """The seconds that it took, unless it failed."""
        began = time.monotonic()
        with closing(HTTPSConnection(HOST, port, timeout=PATIENCE, context=trust)) as connection:
            try:
                connection.request("GET", "/api/v2/check-public?ip=203.0.113.7")
                status = connection.getresponse().status
            except (OSError, HTTPException):
                return None
        return time.monotonic() - began if status == 200 else None

    settings = [*settings, "tls.certificate=cert.pem", "tls.key=key.pem", "quotas.public=unlimited"]
    options = (word for setting in settings for word in ("--set", setting))
    serve = [str(ground.binary), "serve", "--listen", f"{HOST}:{port}", *options]
    node = Daemon(serve, folder / "repute.log", ENVIRONMENT)
    ground.callback(node.kill)
    node.wait_until_ready(lambda: check() is not None, PATIENCE)
    with Crowd(port, [UNFINISHED_HELLO], size) as crowd:
        crowd.await_rounds(1)
        times = [check() for _ in range(ground.size(full=500, short=20))]

    case, note = "Unfinished handshakes", f"of {len(times)}, among {crowd.opened:,} connections"
    slowest = max(seconds or 0 for seconds in times)
    return [
        Figure(f"{case}: checks that failed", times.count(None), at_most=0, note=note),
        ground.timing(f"{case}: slowest check", slowest, at_most=2),
    ]
