"""nsd for the zones, and unbound for the resolvers of `dns/resolvers`."""

import subprocess
from functools import partial

from internet import FOLDER, SOURCE, zones
from internet.hosts import Host
from internet.programs import Daemon, run
from internet.zones import Zone

RESOLVERS = {
    "honest": Host.RESOLVER,
    "stale": Host.STALE_RESOLVER,
    "filtering": Host.FILTERING_RESOLVER,
}


def start() -> None:
    served = zones.build()
    # A resolver remembers a server that failed it, so these must be up before it asks.
    for host in {zone.host for zone in served}:
        start_nsd(host, [zone for zone in served if zone.host == host])

    (FOLDER / "root.hints").write_text(f". NS root.servers.\nroot.servers. A {Host.ROOT}\n")
    for name, host in RESOLVERS.items():
        files = (SOURCE / f"dns/resolvers/{part}.conf" for part in ("common", name))
        unbound = Daemon("unbound", name, "".join(file.read_text() for file in files))
        unbound.wait_until(partial(answers, host, "lab.", flag="ad"))


def start_nsd(host: Host, served: list[Zone]) -> None:
    name = host.name.lower()
    configuration = (SOURCE / "dns/nsd.conf").read_text() + f"    ip-address: {host}\n"
    for zone in served:
        # nsd would start without a zone that it cannot read.
        run("nsd-checkzone", zone.origin, zone.file)
        configuration += f'zone:\n    name: "{zone.origin}"\n    zonefile: "{zone.file}"\n'
    nsd = Daemon("nsd", name, configuration)
    nsd.wait_until(partial(answers, host, served[0].origin, flag="aa"))


def answers(host: Host, origin: str, flag: str) -> bool:
    # Over TCP, a port that is not open yet refuses at once.
    drill = ["drill", "-t", "-D", f"@{host}", origin, "SOA"]
    output = subprocess.run(drill, capture_output=True, text=True).stdout
    return any(flag in line.split() for line in output.splitlines() if line.startswith(";; flags"))
