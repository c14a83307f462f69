"""Connections to a node of the drill that send little and read nothing."""

import resource
import socket
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Self

from drills.kit.ground import PATIENCE
from harness import BenchError
from harness.client import HOST
from harness.process import wait_until

TRICKLE_EVERY = 0.5


@dataclass(frozen=True, slots=True)
class Habit:
    opening: bytes = b""
    # Sent again and again afterwards.
    trickle: bytes = b""


class Crowd:
    """Holds its connections for the length of a `with` block, and replaces closed ones."""

    def __init__(self, port: int, habits: Sequence[Habit], size: int) -> None:
        _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
        if most_files < size + 200:
            raise BenchError(f"{size:,} connections need a higher limit than {most_files} files")
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
        self.opened = 0
        self._port = port
        self._habits = list(islice(cycle(habits), size))
        self._sockets: dict[int, socket.socket] = {}
        self._rounds = 0
        self._ending = threading.Event()
        self._thread = threading.Thread(target=self._linger, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ending.set()
        self._thread.join()
        for connection in self._sockets.values():
            connection.close()

    def await_rounds(self, rounds: int) -> None:
        """In one round each connection is opened, or else trickles."""
        wait_until(lambda: self._rounds >= rounds, "the crowd to gather", PATIENCE * rounds)

    def _linger(self) -> None:
        while not self._ending.wait(TRICKLE_EVERY if self._rounds else 0):
            for number, habit in enumerate(self._habits):
                if self._ending.is_set():
                    return
                try:
                    self._step(number, habit)
                except BlockingIOError:
                    pass
                except OSError:
                    self._sockets.pop(number).close()
            self._rounds += 1

    def _step(self, number: int, habit: Habit) -> None:
        if connection := self._sockets.get(number):
            connection.send(habit.trickle)
            if not connection.recv(1, socket.MSG_PEEK):
                raise ConnectionResetError
            return
        connection = self._sockets[number] = socket.socket()
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1_024)
        connection.settimeout(PATIENCE)
        connection.connect((HOST, self._port))
        connection.sendall(habit.opening)
        connection.setblocking(False)
        self.opened += 1
