"""The two name servers that no real program would agree to be."""

import socket
import struct
from threading import Thread

from internet.hosts import Host

HEADER = struct.Struct("!6H")
AUTHORITATIVE_ANSWER = 0x8400
TYPE_A = b"\0\1"
# A pointer to the question's name, type A, class IN, no time to live, and four bytes to come.
A_RECORD = struct.pack("!3HIH", 0xC00C, 1, 1, 0, 4)


def start() -> None:
    for host, serve in [(Host.SILENT, ignore), (Host.REBINDING, rebind)]:
        server = socket.socket(type=socket.SOCK_DGRAM)
        server.bind((host, 53))
        Thread(target=serve, args=[server], daemon=True).start()


def ignore(server: socket.socket) -> None:
    while True:
        server.recv(512)


def rebind(server: socket.socket) -> None:
    """Gives any name the web host's address once, and the private address from then on."""
    asked: set[bytes] = set()
    while True:
        query, client = server.recvfrom(512)
        name_end = query.index(0, HEADER.size) + 1
        name, kind = query[HEADER.size : name_end].lower(), query[name_end : name_end + 2]
        records = []
        if kind == TYPE_A:
            records.append(A_RECORD + socket.inet_aton(Host.PRIVATE if name in asked else Host.WEB))
            asked.add(name)
        header = HEADER.pack(
            HEADER.unpack_from(query)[0], AUTHORITATIVE_ANSWER, 1, len(records), 0, 0
        )
        server.sendto(b"".join([header, query[HEADER.size : name_end + 4], *records]), client)
