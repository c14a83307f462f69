"""A small real filesystem, in a mount namespace that ends with the drill."""

import errno
import os
import shlex
from pathlib import Path

from drills.kit.ground import PATIENCE, Ground
from harness.process import Daemon


class SmallDisk:
    """Only programs that are started through `entering` see it."""

    def __init__(self, ground: Ground, folder: Path, megabytes: int) -> None:
        """Makes `folder` and mounts the disk there, for the owner of the folder above."""
        self._ground = ground
        folder.mkdir()
        is_root = os.geteuid() == 0
        as_user = [] if is_root else ["--map-current-user", "--keep-caps"]
        hold = 'mount -t tmpfs -o "$1" small "$2" && exec sleep infinity'
        script = ["sh", "-c", hold, "sh", f"size={megabytes}m,mode=700", str(folder)]
        holder = Daemon(["unshare", "--mount", *as_user, *script], ground.folder() / "mount.log")
        ground.callback(holder.kill)
        self._process = Path(f"/proc/{holder.pid}")
        holder.wait_until_ready(lambda: (self._process / "comm").read_text() == "sleep\n", PATIENCE)

        owner = folder.parent.stat()
        os.chown(self.reach(folder), owner.st_uid, owner.st_gid)
        self._filler = self.reach(folder / "filler")
        self.entering = ["nsenter", "--target", str(holder.pid), "--mount"]
        self.entering += [] if is_root else ["--user", "--preserve-credentials"]

    def reach(self, path: Path) -> Path:
        """The way to a file on the disk from outside."""
        return self._process / "root" / path.relative_to("/")

    def wrap(self, program: Path) -> Path:
        """A program that does the same, and sees the disk."""
        wrapper = self._ground.folder() / program.name
        wrapper.write_text(f'#!/bin/sh\nexec {shlex.join([*self.entering, str(program)])} "$@"\n')
        wrapper.chmod(0o700)
        return wrapper

    def fill(self) -> None:
        with self._filler.open("ab", buffering=0) as filler:
            try:
                while filler.write(bytes(1 << 20)):
                    pass
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    def make_room(self) -> None:
        self._filler.unlink()
