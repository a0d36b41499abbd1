"""The README's chart, drawn from the Markdown of the table `wide`.

Run as `chart.py REPORT.md CHART.svg`, it needs only Python, and takes the first such table.
"""

import sys
from pathlib import Path

CONTENDERS = {
    "shoal": "shoal",
    "vqsort": "VQSort",
    "numpy": "NumPy",
    "ipp": "Intel IPP",
    "ips4o": "IPS4o",
    "pdqsort": "pdqsort",
    "std-sort": "std::sort",
}
PANELS = {"u32": "uint32_t", "f32": "float", "u64": "uint64_t", "f64": "double"}
CAPTION = "Millions of keys sorted a second on one thread, of 2^22 uniform keys. Longer is faster."
LABEL_WIDTH, PANEL_WIDTH, LONGEST_BAR, ROW_HEIGHT, BAR_HEIGHT = 76, 180, 138, 20, 14
# With no background, these have to show on both white and near-black.
INK, OURS, THEIRS = "#767d86", "#2b7de0", "#8e959e"

Speeds = dict[str, dict[str, float]]  # by key type, then by contender


def speeds_in(report: str) -> Speeds:
    speeds: Speeds = {}
    header: list[str] = []
    for line in report.splitlines():
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if not line.startswith("|"):
            if speeds:
                break
            header = []
        elif not header:
            header = cells
        elif {"Type", "Input", "shoal", "vqsort"} <= set(header):
            row = dict(zip(header, cells, strict=True))
            if row["Type"] in PANELS and row["Input"] == "uniform":
                timed = [name for name in CONTENDERS if row.get(name, "-") != "-"]
                speeds[row["Type"]] = {name: 1000 / float(row[name]) for name in timed}
    if speeds.keys() != PANELS.keys():
        raise ValueError(f"no table has shoal and vqsort on uniform keys of {', '.join(PANELS)}")
    return speeds


def text(x: float, row: int, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{row * ROW_HEIGHT + 14}"{style}>{words}</text>'


def style_of(contender: str) -> str:
    return f' fill="{OURS}" font-weight="bold"' if contender == "shoal" else ""


def bar(left: float, row: int, length: float, contender: str) -> str:
    top = row * ROW_HEIGHT + (ROW_HEIGHT - BAR_HEIGHT) // 2
    colour = OURS if contender == "shoal" else THEIRS
    return (
        f'<rect x="{left}" y="{top}" width="{length:.1f}" height="{BAR_HEIGHT}" fill="{colour}"/>'
    )


def as_svg(report: str) -> str:
    """All panels have one scale."""
    speeds = speeds_in(report)
    scale = LONGEST_BAR / max(max(panel.values()) for panel in speeds.values())
    names = [name for name in CONTENDERS if all(name in panel for panel in speeds.values())]
    elements = [text(LABEL_WIDTH, len(names) + 1, CAPTION, ' dy="6"')]
    for row, name in enumerate(names, 1):
        style = f' text-anchor="end"{style_of(name)}'
        elements.append(text(LABEL_WIDTH - 8, row, CONTENDERS[name], style))
    for column, (key_type, title) in enumerate(PANELS.items()):
        left = LABEL_WIDTH + column * PANEL_WIDTH
        elements.append(text(left, 0, title, ' font-weight="bold"'))
        for row, name in enumerate(names, 1):
            speed = speeds[key_type][name]
            elements.append(bar(left, row, speed * scale, name))
            elements.append(text(left + speed * scale + 4, row, f"{speed:.0f}", style_of(name)))
    width, height = LABEL_WIDTH + len(PANELS) * PANEL_WIDTH, (len(names) + 2) * ROW_HEIGHT + 8
    start = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'font-family="sans-serif" font-size="13" fill="{INK}">'
    )
    return "\n".join([start, f"<title>{CAPTION}</title>", *elements, "</svg>\n"])


if __name__ == "__main__":
    try:
        source, target = map(Path, sys.argv[1:])
        target.write_text(as_svg(source.read_text()))
    except (OSError, ValueError) as error:
        sys.exit(f"chart.py REPORT.md CHART.svg: {error}")
