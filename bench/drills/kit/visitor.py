"""Someone who is signed in on the website."""

import re
from urllib.parse import urlencode, urlsplit

from harness import BenchError
from harness.client import Request
from harness.servers.repute import Repute

PASSWORD = "drill the night shift 42"


class Visitor:
    def __init__(self, node: Repute, email: str) -> None:
        self._cookie = self._proof = ""
        link = urlsplit(node.command("account", "reset", email).split()[-1])
        password_page = f"{link.path}?{link.query}"
        self._visit(node, self.get(password_page))
        self._visit(node, self.post(password_page, new_password=PASSWORD))
        self._visit(node, self.post("/sign-in", email=email, password=PASSWORD))
        self._visit(node, self.get("/dashboard/keys"))

    def get(self, path: str) -> Request:
        return Request("GET", path, {"Cookie": self._cookie})

    def post(self, path: str, **fields: str) -> Request:
        headers = {"Cookie": self._cookie, "Content-Type": "application/x-www-form-urlencoded"}
        return Request("POST", path, headers, urlencode({"csrf": self._proof, **fields}).encode())

    def _visit(self, node: Repute, request: Request) -> None:
        reply = request.exchange(node.port)
        if reply.status != (200 if request.method == "GET" else 303):
            raise BenchError(f"{request.method} {request.path} answered {reply.status}")
        self._cookie = reply.headers.get("set-cookie", self._cookie).partition(";")[0]
        if proof := re.search(rb'name="csrf" value="([^"]+)"', reply.body):
            self._proof = proof[1].decode()
