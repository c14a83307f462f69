"""A throwaway PostgreSQL that shares nothing with any cluster on the machine."""

import os
import shutil
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from harness import BenchError
from harness.client import HOST
from harness.process import Daemon, free_port, output_of, wait_until

# PostgreSQL refuses to run as root. Unlike su, setpriv keeps the process id that stops it.
AS_ITS_USER = ["setpriv", "--reuid", "postgres", "--regid", "postgres", "--init-groups"]


class Postgres:
    def __init__(
        self, folder: Path, settings: Sequence[str] = (), through: Sequence[str] = ()
    ) -> None:
        """Its programs are started `through` a command, such as one that enters a namespace."""
        self._through = through
        self.port = free_port()
        self.url = self.url_at(self.port)
        self.folder = folder
        # Killing processes needs no fsync. A later setting overrides this one.
        self.settings = [f"listen_addresses={HOST}", "unix_socket_directories=", "fsync=off"]
        self.settings += settings
        self._programs = _programs()
        self._daemon: Daemon | None = None
        self._frozen: list[int] = []

        self.hand_over(folder)
        options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"]
        output_of(self._as_its_user("initdb", "--pgdata=data", "--no-sync", *options), cwd=folder)

    @staticmethod
    def url_at(port: int) -> str:
        return f"postgres://postgres@{HOST}:{port}/postgres"

    def start(self) -> None:
        options = (word for setting in self.settings for word in ("-c", setting))
        command = self._as_its_user("postgres", "-D", "data", "-p", str(self.port), *options)
        self._daemon = Daemon(command, self.folder / "postgres.log")
        probe = [str(self._programs / "pg_isready"), "--quiet", "--dbname", self.url]
        self._daemon.wait_until_ready(lambda: subprocess.run(probe).returncode == 0, timeout=60)

    def stop(self) -> None:
        """The "fast" shutdown, which does not wait for clients to leave."""
        self.thaw()
        if self._daemon:
            self._daemon.stop(signal.SIGINT)

    def kill(self) -> None:
        """Ends the server and all its children at one moment, as `kill -9` does."""
        assert self._daemon, "the server has not been started"
        self.freeze()
        doomed, self._frozen = self._frozen, []
        for pid in doomed:
            os.kill(pid, signal.SIGKILL)
        self._daemon.kill()
        wait_until(lambda: not any(map(_holds_memory, doomed)), "PostgreSQL to end", timeout=60)

    def freeze(self) -> None:
        """Halts the server and all its children. Their connections stay open."""
        assert self._daemon, "the server has not been started"
        self._halt(self._daemon.pid)
        for status in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                _state, parent = status.read_text().rpartition(")")[2].split()[:2]
                if int(parent) == self._daemon.pid:
                    self._halt(int(status.parent.name))

    def thaw(self) -> None:
        while self._frozen:
            with suppress(ProcessLookupError):
                os.kill(self._frozen.pop(), signal.SIGCONT)

    def sql(self, statement: str) -> str:
        """The rows, one a line."""
        options = ["--no-psqlrc", "--tuples-only", "--no-align", "--command", statement]
        return output_of([self._programs / "psql", *options, self.url])

    @staticmethod
    def hand_over(path: Path) -> None:
        """Makes a file the server's own."""
        if os.geteuid() == 0:
            shutil.chown(path, "postgres", "postgres")

    def _halt(self, pid: int) -> None:
        os.kill(pid, signal.SIGSTOP)
        self._frozen.append(pid)

    def _as_its_user(self, program: str, *arguments: str) -> list[str]:
        prefix = AS_ITS_USER if os.geteuid() == 0 else []
        return [*self._through, *prefix, str(self._programs / program), *arguments]


def _holds_memory(pid: int) -> bool:
    """A server does not start while a process of the last one has its shared memory."""
    try:
        return bool(Path(f"/proc/{pid}/statm").read_text().strip("0 \n"))
    except OSError:
        return False


def _programs() -> Path:
    """The folder of the server's programs, which Debian keeps off the path."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    installed = list(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not installed:
        raise BenchError("PostgreSQL is missing; try: sudo apt-get install postgresql")
    return max(installed, key=lambda initdb: float(initdb.parts[-3])).parent
