"""Measurements as Markdown and as JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from .measure import SHOAL, Measurement
from .suites import Table, Target

JSON_VERSION = 1


@dataclass(frozen=True)
class Results:
    table: Table
    measurements: list[Measurement]  # one for each row of the table


def size_label(n: int) -> str:
    return f"2^{n.bit_length() - 1}" if n > 2**10 and n.bit_count() == 1 else f"{n:,}"


def figure(value: float | None, unit: str = "") -> str:
    if value is None:
        return "-"
    decimals = 2 if value < 10 else 1 if value < 100 else 0
    return f"{value:.{decimals}f}{unit}"


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Padded, so that it also reads well in a terminal."""
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def facts_table(facts: dict[str, str]) -> str:
    return markdown_table(["Set-up", ""], list(facts.items()))


def ratio_for(target: Target, measurement: Measurement) -> float | None:
    return measurement.ratio(target.against or measurement.fastest_peer)


def target_cells(target: Target, measurement: Measurement) -> dict[str, str]:
    ratio = ratio_for(target, measurement)
    goal = f"{target.floor:g}x" + (f", aim {target.aim:g}x" if target.aim else "")
    if ratio is not None and ratio < target.floor:
        goal += ": **missed**"
    if target.against:
        return {f"Ratio to {target.against}": figure(ratio, "x"), "Its target": goal}
    peer = measurement.fastest_peer or "-"
    return {"Fastest peer": peer, "Ratio": figure(ratio, "x"), "Target": goal}


def times_table(results: Results) -> str:
    ran = {name for measurement in results.measurements for name in measurement.samples}
    contenders = [name for name in (SHOAL, *results.table.peers) if name in ran]
    lines = []
    for row, measurement in zip(results.table.rows, results.measurements, strict=True):
        case = row.case
        cells = {"Type": case.key_type.name, "n": size_label(case.n), "Input": case.distribution}
        for name in contenders:
            cells[name] = figure(measurement.median(name)) if name in measurement.samples else "-"
        for target in row.targets:
            cells |= target_cells(target, measurement)
        lines.append(cells)
    table = markdown_table(list(lines[0]), [list(cells.values()) for cells in lines])
    return f"### {results.table.title}\n\nMedian nanoseconds a key.\n\n{table}"


def as_json(suite: str, facts: dict[str, str], all_results: Sequence[Results]) -> str:
    cells = [
        {
            "table": results.table.name,
            "operation": row.case.operation,
            "type": row.case.key_type.name,
            "n": row.case.n,
            "distribution": row.case.distribution,
            "threads": row.case.threads,
            "ns_per_key": {name: measurement.median(name) for name in measurement.samples},
            "samples": measurement.samples,
            "fastest_peer": measurement.fastest_peer,
            "ratio": measurement.ratio(measurement.fastest_peer),
            "targets": [
                {**vars(target), "ratio": ratio_for(target, measurement)} for target in row.targets
            ],
        }
        for results in all_results
        for row, measurement in zip(results.table.rows, results.measurements, strict=True)
    ]
    report = {"version": JSON_VERSION, "suite": suite, "setup": facts, "results": cells}
    return json.dumps(report, indent=1)
