"""A small internet on the loopback interface of a namespace. `scripts/lab/run` starts it."""

from pathlib import Path

SOURCE = Path(__file__).parent.parent
# On a file system that exists only in the namespace.
FOLDER = Path("/run/lab")


class LabError(Exception):
    """The lab cannot start."""
