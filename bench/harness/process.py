"""Child processes: bounded in time, stopped by their id, and measured through /proc."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import BenchError

Command = Sequence[str | Path]


def output_of(
    command: Command,
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float = 600,
) -> str:
    done = subprocess.run(
        command, cwd=cwd, env=env, timeout=timeout, capture_output=True, text=True
    )
    if done.returncode != 0:
        raise BenchError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout.strip()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def wait_until(condition: Callable[[], bool], what: str, timeout: float) -> float:
    """Returns the seconds that it took."""
    began = time.monotonic()
    while not condition():
        if time.monotonic() > began + timeout:
            raise BenchError(f"waited {timeout:.0f} s in vain for {what}")
        time.sleep(0.01)
    return time.monotonic() - began


class Daemon:
    """A server that runs in the foreground of a child process, with its output in `log`."""

    def __init__(self, command: Command, log: Path, env: Mapping[str, str] | None = None) -> None:
        self._log = log
        with log.open("ab") as output:
            self._child = subprocess.Popen(
                command,
                cwd=log.parent,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        self.pid = self._child.pid

    def wait_until_ready(self, is_ready: Callable[[], bool], timeout: float) -> None:
        def alive_and_ready() -> bool:
            if self._child.poll() is not None:
                last_words = self._log.read_text(errors="replace")[-2_000:]
                raise BenchError(f"{self._log.stem} ended while starting:\n{last_words}")
            return is_ready()

        wait_until(alive_and_ready, f"{self._log.stem} to start", timeout)

    def stop(self, asking_with: signal.Signals = signal.SIGTERM) -> None:
        self._child.send_signal(asking_with)
        try:
            self._child.wait(timeout=60)
        except subprocess.TimeoutExpired:
            self.kill()

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()


@dataclass(frozen=True)
class Usage:
    """What a process has consumed so far."""

    pid: int

    def cpu_seconds(self) -> float:
        # The command's name comes before these fields and may itself hold spaces.
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        user, system = fields[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def resident_megabytes(self) -> float:
        return self._megabytes("VmRSS")

    def peak_megabytes(self) -> float:
        return self._megabytes("VmHWM")

    def forget_peak(self) -> None:
        Path(f"/proc/{self.pid}/clear_refs").write_text("5")

    def settle(self) -> None:
        """Gives work that a load left behind some time to end, lest it slow the next contender."""
        for _ in range(50):
            before = self.cpu_seconds()
            time.sleep(0.2)
            if self.cpu_seconds() - before < 0.015:
                return

    def _megabytes(self, field: str) -> float:
        kibibytes = proc_field(f"/proc/{self.pid}/status", field).removesuffix("kB")
        return int(kibibytes) * 1024 / 1e6


def proc_field(file: str, name: str) -> str:
    """The first value of `name` in a file of `name: value` lines, or nothing."""
    pairs = (line.partition(":") for line in Path(file).read_text().splitlines())
    return next((value.strip() for key, _, value in pairs if key.strip() == name), "")
