"""CrowdSec's Local API, run by peer-crowdsec.sh."""

import os
import shlex
import subprocess
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from harness import BENCH, CACHE, BenchError
from harness.client import Request, get, post
from harness.process import free_port

# CrowdSec's own clients name themselves in this form.
USER_AGENT = {"User-Agent": "repute-bench/1"}


class CrowdSec:
    def __init__(self) -> None:
        self.port = free_port()
        self._facts: dict[str, str] = {}

    def start(self, address_file: Path, count: int) -> None:
        # The limit allows for an import ten times slower than any we have seen.
        output = self._peer("start", count, self.port, address_file, timeout=600 + count / 400)
        self._facts = dict(word.split("=", 1) for word in shlex.split(output))

    def stop(self) -> None:
        self._peer("stop", self.port, timeout=60)

    @property
    def pid(self) -> int:
        return int(self._facts["CROWDSEC_PID"])

    @property
    def import_seconds(self) -> float:
        return int(self._facts["CROWDSEC_IMPORT_MS"]) / 1e3

    def look_up(self, address: str) -> Request:
        # The `ip=` form scans the whole table; this one uses an index.
        headers = USER_AGENT | {"X-Api-Key": self._facts["CROWDSEC_KEY"]}
        return get(f"/v1/decisions?scope=Ip&value={address}", headers)

    def full_list(self) -> Request:
        headers = USER_AGENT | {"X-Api-Key": self._facts["CROWDSEC_KEY"]}
        return get("/v1/decisions/stream?startup=true", headers)

    def alerts(self, addresses: Iterable[str]) -> list[Request]:
        """A request for each address, which the stock profile turns into a ban."""
        headers = USER_AGENT | {"Authorization": f"Bearer {self._log_in()}"}
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return [post("/v1/alerts", headers, [_alert(address, now)]) for address in addresses]

    def verify_bans(self, addresses: Iterable[str]) -> None:
        for address in addresses:
            if not self.look_up(address).json(self.port):
                raise BenchError(f"CrowdSec has no ban for {address}")

    def _log_in(self) -> str:
        credentials = {
            "machine_id": self._facts["CROWDSEC_MACHINE"],
            "password": self._facts["CROWDSEC_PASSWORD"],
        }
        return str(post("/v1/watchers/login", USER_AGENT, credentials).json(self.port)["token"])

    def _peer(self, *arguments: object, timeout: float) -> str:
        return subprocess.run(
            [BENCH / "peer-crowdsec.sh", *map(str, arguments)],
            env=os.environ | {"PEER_CACHE": str(CACHE / "crowdsec")},
            stdout=subprocess.PIPE,
            text=True,
            timeout=timeout,
            check=True,
        ).stdout


def _alert(address: str, when: str) -> dict[str, object]:
    return {
        "scenario": "bench/ssh-bf",
        "scenario_hash": "",
        "scenario_version": "",
        "message": "12 attempts refused",
        "source": {"scope": "Ip", "value": address, "ip": address},
        "start_at": when,
        "stop_at": when,
        "events": [],
        "events_count": 1,
        "capacity": 0,
        "leakspeed": "0",
        "simulated": False,
        "remediation": True,
    }
