"""The namespace's first process. When it ends, the kernel ends every other."""

import os
import shutil
import signal
import subprocess
import sys

from internet import FOLDER, SOURCE, LabError, nameservers, odd_dns, seal, tripwires, web
from internet.certificates import Authority


def main(command: list[str]) -> int:
    seal.close()
    shutil.copytree(SOURCE / "repute", FOLDER, dirs_exist_ok=True)
    authority = Authority()
    web.start(authority)
    tripwires.start()
    odd_dns.start()
    nameservers.start()

    (FOLDER / "tmp").mkdir()
    status = subprocess.call(
        command,
        env=inherited()
        | {
            "REPUTE_TEST_LAB": str(FOLDER),
            "SSL_CERT_FILE": str(authority.certificate),
            "TMPDIR": str(FOLDER / "tmp"),
        },
    )
    return status if status >= 0 else 128 - status


def inherited() -> dict[str, str]:
    """The environment, less what would lead a client to a proxy or to other authorities."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.upper().endswith(("_PROXY", "_CA_BUNDLE", "SSL_CERT_DIR"))
    }


# A first process receives only the signals that it handles.
for ending in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
    signal.signal(ending, lambda number, _: sys.exit(128 + number))

try:
    sys.exit(main(sys.argv[1:]))
except (LabError, OSError) as error:
    sys.exit(f"lab: {error}")
