"""Requests that can be sent once from here, or handed to wrk. They only ever go to loopback."""

import json
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from typing import Any

from harness import BenchError

HOST = "127.0.0.1"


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

    def send(self, port: int) -> bytes:
        """The body of the reply, which must be a 2xx."""
        with closing(HTTPConnection(HOST, port, timeout=120)) as connection:
            try:
                connection.request(self.method, self.path, self.body or None, dict(self.headers))
                reply = connection.getresponse()
                body = reply.read()
            except (OSError, HTTPException) as error:
                raise BenchError(f"{self.method} {self.path} failed: {error}") from error
        if reply.status // 100 != 2:
            raise BenchError(f"{self.method} {self.path} answered {reply.status}: {body[:500]!r}")
        return body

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
