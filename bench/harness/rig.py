"""What the measurements share. A server starts when first asked for, and stops with the rig."""

import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from harness import CACHE, history, load, progress
from harness.addresses import Population
from harness.load import Contender, Outcome
from harness.process import wait_until
from harness.servers.crowdsec import CrowdSec
from harness.servers.nginx import Nginx
from harness.servers.postgres import Postgres
from harness.servers.repute import Repute


@dataclass(frozen=True)
class Plan:
    binary: Path
    geo: Sequence[Path]
    addresses: int
    seconds: int
    rounds: int


class Rig(ExitStack):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self.plan = plan

    @cached_property
    def population(self) -> Population:
        return Population(self.plan.addresses)

    @cached_property
    def repute(self) -> Repute:
        """Repute with default settings and reports about the whole population."""
        return self.reported_repute(self.population)

    @cached_property
    def crowdsec(self) -> CrowdSec:
        """CrowdSec with a ban for the whole population."""
        server = CrowdSec()
        self.callback(server.stop)
        server.start(self._file_of(self.population), self.plan.addresses)
        server.verify_bans(self.population.sample(100))
        return server

    def nginx(self, reply_size: int) -> Nginx:
        server = Nginx(self._new_folder(), reply_size)
        self.callback(server.stop)
        server.wait_until_ready()
        return server

    def postgres(self) -> Postgres:
        """With its defaults, on a disk, and in a folder that its own user can reach."""
        folder = self.enter_context(tempfile.TemporaryDirectory(prefix="repute.", dir="/var/tmp"))
        server = Postgres(Path(folder), ["fsync=on"])
        self.callback(server.stop)
        server.start()
        return server

    def empty_repute(self, settings: Sequence[str] = (), database: str | None = None) -> Repute:
        server = Repute(self.plan.binary, self._new_folder(), self.plan.geo, settings, database)
        self.callback(server.stop)
        server.start()
        return server

    def reported_repute(
        self, population: Population, settings: Sequence[str] = (), database: str | None = None
    ) -> Repute:
        server = self.empty_repute(settings, database)
        history.store(server, population.known)
        # What is measured is a server that loaded its data, with nothing left over from storing it.
        server.stop()
        server.start()
        server.verify_scores(population.sample(100))
        return server

    def imported_repute(self, population: Population) -> tuple[Repute, float]:
        """Also returns the seconds from the command's start until a check found the addresses."""
        server, file = self.empty_repute(), self._file_of(population)
        last = server.unprotected(population.known[-10:])[-1]
        progress(f"importing {len(population.known):,} addresses into Repute")
        began = time.monotonic()
        server.command("import", file, "--source", "bench", "--confidence", "90")
        wait_until(lambda: server.has_score(last), "the import to show in a check", timeout=600)
        seconds = time.monotonic() - began
        server.verify_scores(population.sample(100))
        return server, seconds

    def interleave(self, contenders: Mapping[str, Contender]) -> dict[str, Outcome]:
        return load.interleave(contenders, self.plan.seconds, self.plan.rounds)

    def _file_of(self, population: Population) -> Path:
        file = self._new_folder() / "addresses.txt"
        file.write_text("\n".join(population.known) + "\n")
        return file

    def _new_folder(self) -> Path:
        CACHE.mkdir(parents=True, exist_ok=True)
        return Path(self.enter_context(tempfile.TemporaryDirectory(prefix="run.", dir=CACHE)))
