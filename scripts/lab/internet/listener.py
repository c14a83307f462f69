"""TCP servers with a thread for each connection."""

import socket
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from internet.hosts import Host


def listen(host: Host, port: int, handle: Callable[[socket.socket], None]) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    server = socket.create_server((host, port), family=family)

    def converse(connection: socket.socket) -> None:
        # Clients hang up on endless bodies and bad certificates, as they should.
        with connection, suppress(OSError):
            handle(connection)

    def accept() -> None:
        while True:
            Thread(target=converse, args=[server.accept()[0]], daemon=True).start()

    Thread(target=accept, daemon=True).start()
