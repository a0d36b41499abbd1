"""The grid's ratios, laid out in panels, as text and as an SVG heat map."""

import math
from dataclasses import dataclass, field, replace
from html import escape

from .contenders import ONE_THREAD, SHOAL
from .measure import Measurement
from .report import Results, figure, markdown_table, size_label, times_table

CELL_WIDTH, CELL_HEIGHT, LABEL_WIDTH, MARGIN = 54, 20, 104, 16
CHARACTER_WIDTH = 6.6
PANELS_ACROSS = 2
# Orange against blue stays apart for colour-blind readers.
LOSS, TIE, WIN = (217, 95, 14), (247, 247, 247), (67, 147, 195)
FULL_LOSS, FULL_WIN = 0.5, 4
LEGEND = (0.5, 0.8, 1, 1.5, 2, 4)
WORST_CELLS = 10
UNHELD_MARK = "*"


@dataclass
class Panel:
    title: str
    cells: dict[tuple[str, str], Measurement] = field(default_factory=dict)

    @property
    def rows(self) -> list[str]:
        return list(dict.fromkeys(row for row, _ in self.cells))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for _, column in self.cells))

    def ratio(self, row: str, column: str) -> float | None:
        cell = self.cells.get((row, column))
        return cell.ratio(cell.fastest_peer) if cell else None


def captions(results: Results) -> list[str]:
    yardstick = "One thread's" if results.table.peers == (ONE_THREAD,) else "The fastest peer's"
    lines = [f"{yardstick} time over shoal's: above 1, shoal is faster."]
    if not all(row.targets for row in results.table.rows):
        lines.append(f"Rows marked {UNHELD_MARK} are outside the grid's target.")
    return lines


def panels_of(results: Results) -> list[Panel]:
    """One panel for each key type, and a last one for the real data."""
    panels: dict[str, Panel] = {}
    for row, measurement in results.by_row():
        case = row.case
        if case.column is None:
            title, column = case.key_type.name, size_label(case.n)
        else:
            title, column = "Real columns", case.key_type.name
        label = case.distribution if row.targets else f"{case.distribution} {UNHELD_MARK}"
        panels.setdefault(title, Panel(title)).cells[label, column] = measurement
    return list(panels.values())


def describe(cell: Measurement) -> str:
    names = [name for name in (SHOAL, cell.fastest_peer) if name]
    times = ", ".join(f"{name} {figure(cell.median(name))}" for name in names)
    return f"{cell.case}: {times} ns a key"


def worst_cells(results: Results) -> list[str]:
    """A verdict on the cells that are held to the target, and a table of the worst, with every
    one that misses it."""
    held = [
        (ratio, row, cell)
        for row, cell in results.by_row()
        if row.targets and (ratio := cell.ratio(cell.fastest_peer))
    ]
    if not held:
        return []
    held.sort(key=lambda entry: entry[0])
    bars = (held[0][1].targets[0].floor, 1)
    missed, lost = (sum(ratio < bar for ratio, _, _ in held) for bar in bars)
    _, rows, cells = zip(*held[: max(missed, WORST_CELLS)], strict=True)
    worst = Results(replace(results.table, title="The worst cells", rows=list(rows)), list(cells))
    counts = f"{len(held)}. Below {bars[0]:g}x: {missed}. Below 1x: {lost}."
    return [f"Cells held to the target: {counts}", times_table(worst)]


def as_text(results: Results) -> str:
    parts = [" ".join(captions(results))]
    for panel in panels_of(results):
        lines = [
            [row, *(figure(panel.ratio(row, column)) for column in panel.columns)]
            for row in panel.rows
        ]
        parts.append(markdown_table([panel.title, *panel.columns], lines))
    return "\n\n".join(parts + worst_cells(results))


def colour(ratio: float) -> str:
    full, end = (FULL_LOSS, LOSS) if ratio < 1 else (FULL_WIN, WIN)
    share = min(1, math.log(ratio) / math.log(full))
    channels = (round(a + (b - a) * share) for a, b in zip(TIE, end, strict=True))
    return "#" + bytes(channels).hex()


def text(x: float, y: float, words: str, anchor: str = "start", bold: bool = False) -> str:
    """Words in the row of cells whose top is at `y`."""
    weight = ' font-weight="bold"' if bold else ""
    return f'<text x="{x:g}" y="{y + 14:g}" text-anchor="{anchor}"{weight}>{escape(words)}</text>'


def tile(x: float, y: float, ratio: float, tooltip: str) -> str:
    return (
        f'<g><title>{escape(tooltip)}</title><rect x="{x:g}" y="{y:g}" width="{CELL_WIDTH - 1}" '
        f'height="{CELL_HEIGHT - 1}" fill="{colour(ratio)}"/>'
        f"{text(x + CELL_WIDTH / 2, y, figure(ratio), 'middle', bold=ratio < 1)}</g>"
    )


def draw_panel(panel: Panel, left: float, top: float) -> tuple[list[str], float, float]:
    """The panel's elements, and its right and bottom edges."""
    left += max(LABEL_WIDTH, max(map(len, panel.rows)) * CHARACTER_WIDTH)
    elements = [text(left - 6, top, panel.title, "end", bold=True)]
    for j, column in enumerate(panel.columns):
        elements.append(text(left + (j + 0.5) * CELL_WIDTH, top, column, "middle"))
    for row in panel.rows:
        top += CELL_HEIGHT
        elements.append(text(left - 6, top, row, "end"))
        for j, column in enumerate(panel.columns):
            if ratio := panel.ratio(row, column):
                tooltip = describe(panel.cells[row, column])
                elements.append(tile(left + j * CELL_WIDTH, top, ratio, tooltip))
    return elements, left + len(panel.columns) * CELL_WIDTH, top + CELL_HEIGHT


def as_svg(results: Results, facts: dict[str, str]) -> str:
    setup = f"{facts['cpu']}, {facts['isa']}, threads: {results.table.rows[0].case.threads}"
    heading = [*captions(results), setup]
    elements = [
        text(MARGIN, MARGIN + i * CELL_HEIGHT, line, bold=i == 0) for i, line in enumerate(heading)
    ]
    top: float = MARGIN + len(heading) * CELL_HEIGHT + 4
    elements += [tile(MARGIN + i * CELL_WIDTH, top, r, "Legend") for i, r in enumerate(LEGEND)]
    width = MARGIN + max(map(len, heading)) * CHARACTER_WIDTH
    right, bottom = 0.0, top + CELL_HEIGHT
    for i, panel in enumerate(panels_of(results)):
        if i % PANELS_ACROSS == 0:
            right, top = 0, bottom + MARGIN
        drawn, right, panel_bottom = draw_panel(panel, right + MARGIN, top)
        elements += drawn
        width, bottom = max(width, right), max(bottom, panel_bottom)
    size = f"{width + MARGIN:g} {bottom + MARGIN:g}"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size}" '
            f'width="{width + MARGIN:g}" font-family="sans-serif" font-size="11">',
            '<rect width="100%" height="100%" fill="white"/>',
            *elements,
            "</svg>\n",
        ]
    )
