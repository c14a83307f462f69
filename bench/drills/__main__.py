"""The command line."""

import argparse
import signal
import subprocess
import sys
import time
from pathlib import Path

from drills import DRILLS
from drills.kit.ground import Ground
from harness import BenchError, inputs, progress, results

FAILURES = (BenchError, OSError, subprocess.SubprocessError)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/faults", description="Break things under a running Repute."
    )
    add = parser.add_argument
    add("--short", action="store_true", help="fewer rounds, and deadlines for a slow machine")
    add(
        "--only",
        nargs="+",
        choices=DRILLS,
        default=list(DRILLS),
        metavar="NAME",
        help=f"any of {', '.join(DRILLS)}; default: all",
    )
    add("--binary", type=Path, metavar="FILE", help="drill this binary instead of building one")
    return parser.parse_args()


def passes(name: str, binary: Path, short: bool) -> bool:
    began = time.monotonic()
    with Ground(binary, short) as ground:
        try:
            table = DRILLS[name](ground)
        except FAILURES as error:
            progress(f"{name}: {error}\n{ground.last_words()}")
            return False
        print(f"\n{table.as_markdown()}", flush=True)
        kept = all(figure.met is not False for figure in table.figures)
        if not kept:
            progress(f"{name}: a promise is broken\n{ground.last_words()}")
    progress(f"{name} took {time.monotonic() - began:.0f} s")
    return kept


def run(arguments: argparse.Namespace) -> int:
    binary = (arguments.binary or inputs.build()).resolve(strict=True)
    form = {"Form": "short" if arguments.short else "full"}
    print(results.conditions_as_markdown(results.machine() | form), flush=True)
    failed = [name for name in arguments.only if not passes(name, binary, arguments.short)]
    if failed:
        progress(f"failed: {', '.join(failed)}")
    return 1 if failed else 0


def main() -> int:
    # Leave by an exception, so that the servers are stopped on the way out.
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    try:
        return run(parse_arguments())
    except FAILURES as error:
        progress(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
