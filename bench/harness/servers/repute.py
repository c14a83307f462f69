"""Repute, driven only through its command line and its API."""

import os
import shutil
import time
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from harness import BenchError, client
from harness.client import HOST, Request
from harness.process import Daemon, free_port, output_of, wait_until

API = "/api/v2"
BULK_SIZE = 1_000
# The developer's own settings must not reach the server.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith("REPUTE_") and name != "RUST_LOG"
}
_ACCOUNTS = count(1)


class Repute:
    def __init__(
        self,
        binary: Path,
        folder: Path,
        geo: Sequence[Path],
        settings: Sequence[str],
        database: str | None = None,
    ) -> None:
        """Without a `database`, it is a SQLite file in `folder`."""
        self.port = free_port()
        self.folder = folder
        self.log = folder / "repute.log"
        self.database = database or str(folder / "repute.db")
        self._binary = binary
        self._options = ["--database", self.database]
        self._options += (word for setting in settings for word in ("--set", setting))
        self._daemon: Daemon | None = None

        (folder / "geo").mkdir()
        for file in geo:
            shutil.copy(file, folder / "geo")

    def start(self) -> float:
        """Returns the seconds until the server was ready."""
        began = time.monotonic()
        self._daemon = Daemon(
            [self._binary, "serve", "--listen", f"{HOST}:{self.port}", *self._options],
            self.log,
            ENVIRONMENT,
        )
        ready = client.get("/readyz")
        self._daemon.wait_until_ready(lambda: ready.succeeds(self.port), timeout=600)
        return time.monotonic() - began

    def stop(self) -> None:
        if self._daemon:
            self._daemon.stop()

    def kill(self) -> None:
        if self._daemon:
            self._daemon.kill()

    @property
    def pid(self) -> int:
        assert self._daemon, "the server has not been started"
        return self._daemon.pid

    def command(self, *arguments: str | Path) -> str:
        return output_of(
            [self._binary, *arguments, *self._options],
            cwd=self.folder,
            env=ENVIRONMENT,
            timeout=3_600,
        )

    def new_account(self, role: str = "enterprise", standing: str | None = None) -> str:
        """Returns its mail address."""
        email = f"bench{next(_ACCOUNTS)}@example.org"
        options = ["--standing", standing] if standing else []
        self.command("account", "add", email, "--role", role, *options)
        return email

    def new_key(self, email: str | None = None) -> str:
        """A key, by default of a new Enterprise account, once the server knows it."""
        email = email or self.new_account()
        key = self.command("key", "create", email)
        self.await_key(key)
        return key

    def await_key(self, key: str) -> None:
        verify = self.get("/verify-key", key)
        wait_until(lambda: verify.succeeds(self.port), "Repute to accept a new key", timeout=30)

    @cached_property
    def key(self) -> str:
        return self.new_key()

    def get(self, path: str, key: str | None = None) -> Request:
        return client.get(API + path, {"X-Key": key or self.key})

    def post(self, path: str, document: object, key: str | None = None) -> Request:
        return client.post(API + path, {"X-Key": key or self.key}, document)

    def check(self, address: str) -> Request:
        return self.get(f"/check?ip={address}")

    def bulk_checks(self, addresses: Sequence[str]) -> list[Request]:
        starts = range(0, len(addresses) - BULK_SIZE + 1, BULK_SIZE)
        return [self.post("/bulk-check", {"ips": addresses[at : at + BULK_SIZE]}) for at in starts]

    def report(self, address: str, key: str, **more: str) -> Request:
        fields = {"ip": address, "categories": [18, 22], "comment": "12 attempts refused"}
        return self.post("/report", fields | more, key)

    def data(self, request: Request) -> Any:
        return request.json(self.port)["data"]

    def has_score(self, address: str) -> bool:
        return bool(self.data(self.check(address))["abuseConfidencePercentage"])

    def unprotected(self, addresses: Iterable[str]) -> list[str]:
        """Now and then a random address is a CDN's, and rightly scores 0 whatever is reported."""
        return [ip for ip in addresses if not self.data(self.check(ip))["isWhitelisted"]]

    def verify_scores(self, addresses: Sequence[str]) -> None:
        """Makes sure that the answers about these known addresses are real ones."""
        unprotected = self.unprotected(addresses)
        if not unprotected or not all(map(self.has_score, unprotected)):
            raise BenchError("Repute has no score for some of the addresses that it was given")
        countries = (self.data(self.check(address))["countryCode"] for address in addresses)
        if any((self.folder / "geo").iterdir()) and not any(countries):
            raise BenchError("Repute has geo data, yet names no address's country")
