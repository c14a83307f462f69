"""Requests that can be sent once from here, or handed to wrk. They only ever go to loopback."""

import json
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from typing import Any

from harness import BenchError

HOST = "127.0.0.1"


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    # By their names in lower case.
    headers: Mapping[str, str]
    body: bytes
    seconds: float


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    path: str
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""

    def on_the_wire(self) -> bytes:
        lines = [f"{self.method} {self.path} HTTP/1.1", f"Host: {HOST}"]
        lines += (f"{name}: {value}" for name, value in self.headers.items())
        if self.body:
            lines.append(f"Content-Length: {len(self.body)}")
        return "\r\n".join([*lines, "", ""]).encode() + self.body

    def exchange(self, port: int, timeout: float = 120) -> Reply:
        """The reply, whatever its status."""
        began = time.monotonic()
        with closing(HTTPConnection(HOST, port, timeout=timeout)) as connection:
            try:
                connection.request(self.method, self.path, self.body or None, dict(self.headers))
                reply = connection.getresponse()
                body = reply.read()
            except (OSError, HTTPException) as error:
                raise BenchError(f"{self.method} {self.path} failed: {error}") from error
        headers = {name.lower(): value for name, value in reply.getheaders()}
        return Reply(reply.status, headers, body, time.monotonic() - began)

    def send(self, port: int) -> bytes:
        """The body of the reply, which must be a 2xx."""
        reply = self.exchange(port)
        if reply.status // 100 != 2:
            problem = f"{reply.status}: {reply.body[:500]!r}"
            raise BenchError(f"{self.method} {self.path} answered {problem}")
        return reply.body

    def discard(self, port: int) -> None:
        """Reads a long reply, which must be a 200, without keeping it."""
        with closing(HTTPConnection(HOST, port, timeout=600)) as connection:
            connection.request(self.method, self.path, self.body or None, dict(self.headers))
            reply, piece = connection.getresponse(), bytearray(1 << 20)
            if reply.status != 200:
                raise BenchError(f"{self.method} {self.path} answered {reply.status}")
            while reply.readinto(piece):
                pass

    def json(self, port: int) -> Any:
        return json.loads(self.send(port))

    def succeeds(self, port: int) -> bool:
        try:
            self.send(port)
        except BenchError:
            return False
        return True


def get(path: str, headers: Mapping[str, str] | None = None) -> Request:
    return Request("GET", path, headers or {})


def post(path: str, headers: Mapping[str, str], document: object) -> Request:
    headers = {**headers, "Content-Type": "application/json"}
    return Request("POST", path, headers, json.dumps(document).encode())
