"""Builds the tree of zones that `dns/zones.toml` describes, signed afresh on every start."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from internet import FOLDER, SOURCE, LabError
from internet.hosts import Host
from internet.programs import run

BUILT = FOLDER / "zones"


@dataclass(frozen=True)
class Zone:
    origin: str
    records: list[str] = field(default_factory=list)
    server: str = "hosting"
    key: str | None = None
    signing: list[str] = field(default_factory=list)
    ds: str = "right"
    tamper: dict[str, str] = field(default_factory=dict)

    @property
    def file(self) -> Path:
        return BUILT / f"{self.origin}zone"

    @property
    def host(self) -> Host:
        return Host[self.server.upper()]

    @property
    def ns(self) -> str:
        return f"{self.origin} NS {self.server}.servers."


def build() -> list[Zone]:
    """Writes every zone's file and the trust anchor, and returns the zones that have records."""
    described = tomllib.loads((SOURCE / "dns/zones.toml").read_text())
    zones = [Zone(origin, **fields) for origin, fields in described.items()]
    BUILT.mkdir()

    # Children come first, since a parent signs their DS records.
    delegations: dict[str, list[str]] = {zone.origin: [] for zone in zones}
    for zone in sorted(zones, key=lambda zone: -len(zone.origin)):
        write(zone, delegations[zone.origin])
        key = sign(zone) if zone.key else None
        if zone.origin != ".":
            delegations[parent(zone, zones)] += [zone.ns, ds(zone, key) if key else ""]
        elif key:
            key.rename(FOLDER / "root.key")
    return [zone for zone in zones if zone.records]


def parent(child: Zone, zones: list[Zone]) -> str:
    above = (zone.origin for zone in zones if child.origin.endswith(f".{zone.origin}"))
    return max(above, key=len, default=".")


def write(zone: Zone, delegations: list[str]) -> None:
    lines = [
        f"$ORIGIN {zone.origin}",
        "$TTL 300",
        f"@ SOA {zone.server}.servers. hostmaster.lab. 2026010101 7200 3600 1209600 300",
        zone.ns,
        *((SOURCE / f"dns/zones/{name}.zone").read_text() for name in zone.records),
        *delegations,
    ]
    zone.file.write_text("\n".join(lines) + "\n")


def new_key(zone: Zone) -> Path:
    name = run("ldns-keygen", "-k", "-a", str(zone.key), "-b", "2048", zone.origin, cwd=BUILT)
    return BUILT / f"{name}.key"


def sign(zone: Zone) -> Path:
    key = new_key(zone)
    run("ldns-signzone", *zone.signing, "-f", zone.file, zone.file, key.with_suffix(""))
    for signed, forged in zone.tamper.items():
        zone.file.write_text(zone.file.read_text().replace(signed, forged))
    return key


def ds(zone: Zone, key: Path) -> str:
    match zone.ds:
        case "right":
            return run("ldns-key2ds", "-n", "-2", key)
        case "wrong":
            return run("ldns-key2ds", "-n", "-2", new_key(zone))
        case "none":
            return ""
    raise LabError(f"{zone.origin} has the unknown ds '{zone.ds}'")
