"""Figures, their targets and the conditions of a run, as Markdown and as JSON."""

import json
import math
import os
import platform
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from harness.load import Outcome
from harness.process import proc_field
from harness.rig import Plan


@dataclass(frozen=True)
class Figure:
    name: str
    # None where there is nothing to tell, as in a ratio to a server that never answered.
    value: float | None
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None
    note: str = ""

    @property
    def met(self) -> bool | None:
        if self.at_least is not None:
            return self.value is not None and self.value >= self.at_least
        if self.at_most is not None:
            return self.value is not None and self.value <= self.at_most
        return None

    def cells(self) -> list[str]:
        bounds = {"≥": self.at_least, "≤": self.at_most}.items()
        target = "".join(f"{sign} {at:g}{self.unit}" for sign, at in bounds if at is not None)
        value = "none" if self.value is None else rounded(self.value) + self.unit
        verdict = {True: "yes", False: "**no**", None: ""}[self.met]
        return [self.name, value, target, verdict, self.note]


@dataclass(frozen=True)
class Table:
    title: str
    figures: Sequence[Figure]

    def as_markdown(self) -> str:
        rows = [["Figure", "Value", "Target", "Met", "Note"], ["---", "--:", "--:", "---", "---"]]
        rows += (figure.cells() for figure in self.figures)
        return "\n".join([f"### {self.title}", "", *(f"| {' | '.join(row)} |" for row in rows)])


def rounded(value: float) -> str:
    """Three significant digits, but never fewer than the whole part has."""
    if value == 0 or isinstance(value, int):
        return f"{value:,.0f}"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(abs(value))))}f}"


def ratio(numerator: float, denominator: float) -> float | None:
    return numerator / denominator if denominator else None


def rates_and_latencies(outcomes: Mapping[str, Outcome]) -> list[Figure]:
    figures = []
    for name, outcome in outcomes.items():
        note = f"{rounded(outcome.cpu_microseconds)} µs of CPU each, {outcome.errors:,} errors"
        figures.append(Figure(name, outcome.per_second, "/s", note=note))
    return figures + [Figure(f"p99: {name}", of.p99_ms, " ms") for name, of in outcomes.items()]


def machine() -> dict[str, str]:
    processor = proc_field("/proc/cpuinfo", "model name") or platform.machine()
    gibibytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return {
        "Hardware": f"{len(os.sched_getaffinity(0))} cores of {processor}, {gibibytes:.0f} GiB",
        "System": f"Linux {platform.release()}, load {os.getloadavg()[0]:.1f} at the start",
    }


def conditions(plan: Plan) -> dict[str, str]:
    return machine() | {
        "Addresses": f"{plan.addresses:,}",
        "Geo data": ", ".join(file.name for file in plan.geo) or "none",
        "Runs": f"{plan.rounds} of {plan.seconds} s for each median",
    }


def conditions_as_markdown(conditions: Mapping[str, str]) -> str:
    return "\n".join(f"- {name}: {value}" for name, value in conditions.items())


def as_json(conditions: Mapping[str, str], tables: Mapping[str, Table]) -> str:
    measurements = {
        name: [asdict(figure) | {"met": figure.met} for figure in table.figures]
        for name, table in tables.items()
    }
    return json.dumps({"conditions": conditions, "measurements": measurements}, indent=2) + "\n"
