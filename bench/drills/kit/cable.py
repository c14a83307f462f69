"""A relay between two loopback ports that can swallow everything, as a dead network does."""

import socket
import threading
from contextlib import suppress

from harness.client import HOST


class Cable:
    """Connections that were open at a cut, or opened during it, stay silent for good.

    Neither end is told, not even of the other's closing. That is worse than lost packets, after
    which some connections come back.
    """

    def __init__(self, target: int) -> None:
        self._target = target
        self._listener = socket.create_server((HOST, 0), backlog=256)
        self.port = int(self._listener.getsockname()[1])
        self._cut = threading.Event()
        self._sockets = [self._listener]
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self) -> None:
        self._cut.set()

    def mend(self) -> None:
        self._cut = threading.Event()

    def close(self) -> None:
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                self._sockets.append(near)
                if not self._cut.is_set():
                    self._connect(near, self._cut)

    def _connect(self, near: socket.socket, cut: threading.Event) -> None:
        try:
            far = socket.create_connection((HOST, self._target))
        except OSError:
            near.close()
            return
        self._sockets.append(far)
        for source, sink in (near, far), (far, near):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=_carry, args=(source, sink, cut), daemon=True).start()


def _carry(source: socket.socket, sink: socket.socket, cut: threading.Event) -> None:
    with suppress(OSError):
        while data := source.recv(65_536):
            if not cut.is_set():
                sink.sendall(data)
    if not cut.is_set():
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
