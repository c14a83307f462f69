"""Measures Repute beside nginx and CrowdSec; docs/benchmark.md describes the method."""

import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
ROOT = BENCH.parent
# Not the temporary folder: that is often in memory, where a durable write costs nothing.
CACHE = ROOT / "target" / "bench"


class BenchError(Exception):
    """The run cannot give a figure that deserves trust."""


def progress(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)
