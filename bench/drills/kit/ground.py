"""Where one drill takes place. Whatever it starts here is stopped and deleted when it ends."""

import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from harness import CACHE
from harness.addresses import Population
from harness.results import Figure
from harness.servers.postgres import Postgres
from harness.servers.repute import Repute

# How many seconds to wait for something that must happen, however slow the machine.
PATIENCE = 60


class Ground(ExitStack):
    def __init__(self, binary: Path, short: bool) -> None:
        super().__init__()
        self.binary = binary
        self.short = short
        self.population = Population(0)
        self._nodes: list[Repute] = []

    def size(self, *, full: int, short: int) -> int:
        return short if self.short else full

    def timing(self, name: str, seconds: float, *, at_most: float, note: str = "") -> Figure:
        """A promised time. The short form allows for a debug build on a crowded machine."""
        return Figure(name, seconds, " s", at_most=at_most + (10 if self.short else 0), note=note)

    def folder(self) -> Path:
        CACHE.mkdir(parents=True, exist_ok=True)
        return Path(self.enter_context(tempfile.TemporaryDirectory(prefix="drill.", dir=CACHE)))

    def postgres(self, *settings: str) -> Postgres:
        """A running server, with settings such as `fsync=on`."""
        # Its own user may be unable to enter the checkout.
        folder = self.enter_context(tempfile.TemporaryDirectory(prefix="repute-drill."))
        server = Postgres(Path(folder), settings)
        self.callback(server.stop)
        server.start()
        return server

    def idle_node(self, database: str | None = None, settings: Sequence[str] = ()) -> Repute:
        """A node that is not started yet. Without a `database` it has a SQLite file of its own."""
        node = Repute(self.binary, self.folder(), [], settings, database)
        self.callback(node.kill)
        self._nodes.append(node)
        return node

    def node(self, database: str | None = None, settings: Sequence[str] = ()) -> Repute:
        node = self.idle_node(database, settings)
        node.start()
        return node

    def nodes(self, databases: Sequence[str], settings: Sequence[str] = ()) -> list[Repute]:
        """One node for each URL, all started at the same moment."""
        nodes = [self.idle_node(database, settings) for database in databases]
        with ThreadPoolExecutor(len(nodes)) as pool:
            list(pool.map(Repute.start, nodes))
        return nodes

    def last_words(self) -> str:
        logs = (node.log for node in self._nodes[-4:] if node.log.exists())
        return "\n".join(f"--- {log}\n{log.read_text(errors='replace')[-2_000:]}" for log in logs)
