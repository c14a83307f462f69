"""Downloading a list of the whole population, as JSON."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from harness import BenchError, progress
from harness.client import Request
from harness.process import Usage
from harness.results import Figure, Table, ratio, rounded
from harness.rig import Rig
from harness.servers.repute import Repute

FEW, MANY = 2, 20


def measure(rig: Rig) -> Table:
    repute, _ = rig.imported_repute(rig.population)
    crowdsec, wanted = rig.crowdsec, rig.plan.addresses
    ours, theirs = repute.get(f"/blacklist?limit={wanted}"), crowdsec.full_list()
    listed = len(json.loads(ours.send(repute.port))["data"])
    # A few random addresses are protected.
    if listed < 0.99 * wanted:
        raise BenchError(f"the list has only {listed:,} of {wanted:,} addresses")

    times: dict[str, list[float]] = {"Repute": [], "CrowdSec": []}
    for number in range(1, rig.plan.rounds + 1):
        progress(f"round {number} of {rig.plan.rounds}, full lists")
        times["Repute"].append(_seconds(ours, repute.port))
        times["CrowdSec"].append(_seconds(theirs, crowdsec.port))
    seconds = {name: median(runs) for name, runs in times.items()}

    few, many = (_peak_of(repute, ours, downloads) for downloads in (FEW, MANY))
    repute.stop()
    return Table(
        f"A list of {listed:,} entries",
        [
            *(Figure(name, value, " s") for name, value in seconds.items()),
            Figure(
                "Repute against CrowdSec",
                ratio(seconds["CrowdSec"], seconds["Repute"]),
                "x",
                at_least=20,
            ),
            Figure(
                f"Memory with {MANY} downloads against {FEW}",
                round(many / few, 2),
                "x",
                at_most=1,
                note=f"{rounded(few)} MB, then {rounded(many)} MB",
            ),
        ],
    )


def _seconds(request: Request, port: int) -> float:
    began = time.monotonic()
    request.discard(port)
    return time.monotonic() - began


def _peak_of(repute: Repute, request: Request, downloads: int) -> float:
    usage = Usage(repute.pid)
    usage.settle()
    usage.forget_peak()
    with ThreadPoolExecutor(downloads) as pool:
        list(pool.map(request.discard, [repute.port] * downloads))
    return usage.peak_megabytes()
