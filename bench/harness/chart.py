"""Repute beside its peers, as bars in an SVG."""

from collections.abc import Iterator, Mapping
from html import escape

from harness.results import Table, rounded

# By measurement: a heading, and the unit of the figures to draw.
PANELS = {
    "check": ("Checks a second", "/s"),
    "report": ("Durable reports a second", "/s"),
    "list": ("Seconds for the full list (less is better)", " s"),
    "import": ("Seconds to import (less is better)", " s"),
}
WIDTH, LABELS, LONGEST_BAR, LINE = 720, 210, 430, 24
OURS, THEIRS, INK = "#2563eb", "#94a3b8", "#0f172a"


def as_svg(tables: Mapping[str, Table]) -> str:
    lines = [line for name in PANELS if name in tables for line in _panel(name, tables[name])]
    placed = (
        f'<g transform="translate(16 {number * LINE})">{line}</g>'
        for number, line in enumerate(lines)
        if line
    )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" '
            f'height="{(len(lines) + 1) * LINE}" font-family="sans-serif" font-size="14" '
            f'fill="{INK}">',
            '<rect width="100%" height="100%" fill="white"/>',
            *placed,
            "</svg>\n",
        ]
    )


def _panel(name: str, table: Table) -> Iterator[str]:
    heading, unit = PANELS[name]
    values = {it.name: it.value for it in table.figures if it.unit == unit and it.value}
    yield ""
    yield f'<text y="14" font-weight="bold">{heading}</text>'
    for label, value in values.items():
        length = max(1, round(LONGEST_BAR * value / max(values.values())))
        colour = OURS if label.startswith("Repute") else THEIRS
        yield (
            f'<text y="14">{escape(label)}</text>'
            f'<rect x="{LABELS}" width="{length}" height="18" fill="{colour}"/>'
            f'<text x="{LABELS + length + 6}" y="14">{rounded(value)}</text>'
        )
