"""The places that no fetch may reach. Each connection to one is a line in `trespasses`."""

import socket

from internet import FOLDER, LabError
from internet.hosts import Host
from internet.listener import listen

RECORD = FOLDER / "trespasses"
FORBIDDEN = [
    (Host.PRIVATE, 80),
    (Host.PRIVATE, 443),
    (Host.PRIVATE_IPV6, 80),
    (Host.PRIVATE_IPV6, 443),
    (Host.WEB, 8080),
]


def start() -> None:
    # An empty record proves something only if every wire is known to work.
    for host, port in FORBIDDEN:
        listen(host, port, record)
        RECORD.write_text("")
        with socket.create_connection((host, port)) as connection:
            connection.recv(1)
        if not RECORD.read_text():
            raise LabError(f"a connection to {host} port {port} was not recorded")
    RECORD.write_text("")


def record(connection: socket.socket) -> None:
    """The line is written before the client sees the connection close."""
    host, port, *_ = connection.getsockname()
    with RECORD.open("a") as file:
        file.write(f"{host} port {port}\n")
