"""Makes sure that nothing leads out of the namespace, and gives it the lab's addresses."""

import os
import socket
from pathlib import Path

from internet import FOLDER, LabError
from internet.hosts import Host
from internet.programs import run


def close() -> None:
    others = [name for _, name in socket.if_nameindex() if name != "lo"]
    if others:
        raise LabError(f"not sealed: there is more than loopback ({', '.join(others)})")
    if os.getpid() != 1:
        raise LabError("not in namespaces of its own: use scripts/lab/run")

    run("ip", "link", "set", "lo", "up")
    for host in Host:
        run("ip", "address", "add", host, "dev", "lo", *(["nodad"] if ":" in host else []))
    replace_resolver()


def replace_resolver() -> None:
    # Often a link into /run, so it is followed while that is still there.
    system = Path("/etc/resolv.conf").resolve()
    # This also hides the sockets of nscd and systemd-resolved, which would resolve names outside.
    run("mount", "--no-mtab", "--types", "tmpfs", "lab", FOLDER.parent)
    FOLDER.mkdir()
    if system.is_relative_to(FOLDER.parent):
        system.parent.mkdir(parents=True, exist_ok=True)
        system.touch()

    ours = FOLDER / "resolv.conf"
    ours.write_text(f"nameserver {Host.RESOLVER}\n")
    run("mount", "--no-mtab", "--bind", ours, system)
