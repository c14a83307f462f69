"""A throwaway copy of this machine, with no network, in which root may do anything."""

import os
import subprocess
from pathlib import Path, PurePath

from drills.kit.ground import Ground
from harness import ROOT, BenchError
from harness.process import output_of

AS_ROOT = [] if os.geteuid() == 0 else ["sudo"]
SHARE = PurePath("/srv/share")


class Machine:
    def __init__(self, ground: Ground, share: Path) -> None:
        """What is in `share` can be read at SHARE. The checkout cannot be seen."""
        namespaces = ["unshare", "--mount", "--net", "--pid", "--fork", "--kill-child"]
        setup = [Path(__file__).with_suffix(".sh"), ground.folder(), share, ROOT]
        # Leaving the ground closes its input, which ends it and all that runs in it.
        holder = ground.enter_context(
            subprocess.Popen(
                [*AS_ROOT, *namespaces, *map(str, setup)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        )
        assert holder.stdout
        pid = holder.stdout.readline().strip()
        if not pid.isdigit():
            raise BenchError("cannot make a copy of this machine; that takes root and overlayfs")
        self._enter = [*AS_ROOT, "nsenter", f"--target={pid}", "--mount", "--net", "--pid"]
        self._enter += ["--root", "--wd", "env", "--ignore-environment", "PATH=/usr/sbin:/usr/bin"]

    def run(self, script: str) -> str:
        """The output of a shell script, which must succeed."""
        return output_of([*self._enter, "sh", "-ec", script])

    def passes(self, script: str) -> bool:
        try:
            self.run(script)
        except BenchError:
            return False
        return True
