"""Other programs, and waiting for them."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from internet import FOLDER, LabError

PATIENCE_SECONDS = 60


def run(*command: str | Path, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode != 0:
        raise LabError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout.strip()


class Daemon:
    """nsd or unbound. Nothing needs to stop it, since it ends with the namespace."""

    def __init__(self, program: str, name: str, configuration: str) -> None:
        self.name = name
        self.log = FOLDER / f"{name}.log"
        file = FOLDER / f"{name}.conf"
        file.write_text(configuration)
        with self.log.open("w") as log:
            # In a session of its own, it outlives a Ctrl-C in the lab's shell.
            self.process = subprocess.Popen(
                [program, "-d", "-c", file],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def wait_until(self, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise LabError(f"{self.name} did not start:\n{self.log.read_text()}")
            time.sleep(0.05)
