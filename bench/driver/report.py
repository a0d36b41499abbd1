"""Measurements as Markdown and as JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from .contenders import SHOAL
from .measure import Measurement
from .tables import Row, Table, Target

JSON_VERSION = 1


@dataclass(frozen=True)
class Results:
    table: Table
    measurements: list[Measurement]  # one for each row of the table

    def by_row(self) -> list[tuple[Row, Measurement]]:
        return list(zip(self.table.rows, self.measurements, strict=True))


def size_label(n: int) -> str:
    return f"2^{n.bit_length() - 1}" if n > 2**10 and n.bit_count() == 1 else f"{n:,}"


def figure(value: float | None, unit: str = "") -> str:
    if value is None:
        return "-"
    decimals = 3 if value < 0.1 else 2 if value < 10 else 1 if value < 100 else 0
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


def goal(target: Target, measurement: Measurement) -> str:
    words = f"{target.floor:g}x"
    if isinstance(target.aim, str):
        words += f", aim {target.aim}"
        if target.aim in measurement.samples:
            words += f" ({figure(measurement.median(target.aim))} ns)"
    elif target.aim:
        words += f", aim {target.aim:g}x"
    ratio = ratio_for(target, measurement)
    return words + (": **missed**" if ratio is not None and ratio < target.floor else "")


def time_cell(measurement: Measurement, contender: str | None) -> str:
    if contender is None or contender not in measurement.samples:
        return "-"
    return figure(measurement.median(contender))


def verdict_cells(row: Row, measurement: Measurement) -> dict[str, str]:
    """The ratio to the fastest peer, unless every target names another yardstick."""
    cells = {}
    for target in row.targets or (None,):
        goal_words = goal(target, measurement) if target else "-"
        if target and target.against:
            cells[f"Ratio to {target.against}"] = figure(ratio_for(target, measurement), "x")
            cells["Its target"] = goal_words
        else:
            cells["Fastest peer"] = measurement.fastest_peer or "-"
            cells["Ratio"] = figure(measurement.ratio(measurement.fastest_peer), "x")
            cells["Target"] = goal_words
    return cells


def times_table(results: Results) -> str:
    table = results.table
    ran = {name for measurement in results.measurements for name in measurement.samples}
    contenders = [SHOAL, *(name for name in table.peers if name in ran)]
    only_sorts = all(row.case.work == "sort" for row in table.rows)
    lines = []
    for row, measurement in results.by_row():
        case = row.case
        cells = {} if only_sorts else {"Work": case.work}
        cells |= {"Type": case.key_type.name, "n": size_label(case.n), "Input": case.distribution}
        cells |= {name: time_cell(measurement, name) for name in contenders}
        lines.append(cells | verdict_cells(row, measurement))
    text = markdown_table(list(lines[0]), [list(cells.values()) for cells in lines])
    return f"### {table.title}\n\nMedian nanoseconds for each {table.unit}.\n\n{text}"


def brief_line(table: Table, row: Row, measurement: Measurement) -> str:
    """shoal's time, and for each target its yardstick's time and the ratio."""
    case = row.case
    verdicts = []
    for target in row.targets or (None,):
        yardstick = (target and target.against) or measurement.fastest_peer
        times = f"{yardstick or '-':<16} {time_cell(measurement, yardstick):>5}"
        goal_words = f" ({goal(target, measurement).replace('*', '')})" if target else ""
        verdicts.append(f"{times} {figure(measurement.ratio(yardstick), 'x'):>6}{goal_words}")
    name = table.name if case.work == "sort" else case.work
    return (
        f"{name:<29} {case.key_type.name:<4} {size_label(case.n):>7} {case.distribution:<13} "
        f"{SHOAL} {time_cell(measurement, SHOAL):>5}  {'  '.join(verdicts)}"
    )


def as_json(suites: Sequence[str], facts: dict[str, str], all_results: Sequence[Results]) -> str:
    cells = [
        {
            "table": results.table.name,
            "operation": row.case.operation,
            "work": row.case.work,
            "type": row.case.key_type.name,
            "n": row.case.n,
            "distribution": row.case.distribution,
            "threads": row.case.threads,
            "unit": results.table.unit,
            "ns_per_unit": {name: measurement.median(name) for name in measurement.samples},
            "samples": measurement.samples,
            "fastest_peer": measurement.fastest_peer,
            "ratio": measurement.ratio(measurement.fastest_peer),
            "targets": [
                {**vars(target), "ratio": ratio_for(target, measurement)} for target in row.targets
            ],
        }
        for results in all_results
        for row, measurement in results.by_row()
    ]
    report = {"version": JSON_VERSION, "suites": suites, "setup": facts, "results": cells}
    return json.dumps(report, indent=1)
