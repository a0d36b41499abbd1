"""Chooses the cases, measures them and prints the report."""

import argparse
import dataclasses
import sys

from . import chart, grid, report, suites
from .cases import read_columns
from .contenders import SHOAL, SORTS, is_bare
from .keys import Keys
from .machine import start_contenders
from .measure import measure
from .native import Library, UsageError
from .options import ROOT, parse_options
from .tables import Row, Table


def chosen_tables(options: argparse.Namespace) -> list[Table]:
    def is_chosen(table: Table, row: Row) -> bool:
        filters = (
            (table.name, options.tables),
            (row.case.key_type.name, options.types),
            (row.case.n, options.sizes),
            (row.case.distribution, options.distributions),
        )
        return all(chosen is None or value in chosen for value, chosen in filters)

    def rows_of(table: Table) -> list[Row]:
        rows = [row for row in table.rows if is_chosen(table, row)]
        if not options.resize:
            return rows
        cases = dict.fromkeys(row.case.resized(options.resize) for row in rows)
        return [Row(case, ()) for case in cases]

    return [
        dataclasses.replace(
            table,
            rows=rows_of(table),
            peers=tuple(name for name in table.peers if name in (options.peers or table.peers)),
        )
        for suite in options.suites
        for table in suites.SUITES[suite]
    ]


def chosen_columns(options: argparse.Namespace) -> dict[str, Keys]:
    if not options.data:
        return {}
    columns = dict(read_columns(options.data))
    if not columns:
        raise UsageError(f"{options.data} has no CSV file with a column of numbers")
    if options.columns in (None, ["all"]):
        return columns
    for name in options.columns:
        if name not in columns:
            raise UsageError(f"'{name}' is not one of {', '.join(columns)}")
    return {name: columns[name] for name in options.columns}


def grid_tables(options: argparse.Namespace) -> list[Table]:
    cases = suites.grid_cases(
        options.types or suites.GRID_TYPES,
        options.sizes or suites.GRID_SIZES,
        options.distributions or (() if options.columns else suites.GRID_DISTRIBUTIONS),
        chosen_columns(options),
        options.threads or 1,
    )
    return [suites.grid_table(cases, tuple(options.peers or SORTS))]


def show_progress(words: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{words}", end="", file=sys.stderr, flush=True)


def measure_table(library: Library, table: Table, options: argparse.Namespace) -> report.Results:
    seeds = range(options.seed, options.seed + (options.repeats or table.repeats))
    measurements = []
    for number, row in enumerate(table.rows, 1):
        show_progress(f"{table.name} {number}/{len(table.rows)}: {row.case}")
        kept = [target.against for target in row.targets if target.against]
        try:
            measurements.append(measure(library, row.case, table.peers, seeds, kept))
        finally:
            show_progress("")
        if options.brief:
            print(report.brief_line(table, row, measurements[-1]), flush=True)
    return report.Results(table, measurements)


def draw_chart(results: report.Results) -> None:
    path = ROOT / "build/bench/headline.svg"
    path.write_text(chart.as_svg(report.times_table(results)))
    print(f"The chart is in {path}", file=sys.stderr)


def run(library: Library) -> None:
    options = parse_options(library.distributions)
    is_grid = options.suite == "grid"
    tables = grid_tables(options) if is_grid else chosen_tables(options)
    tables = [table for table in tables if table.rows and not all(map(is_bare, table.peers))]
    if not tables:
        raise UsageError(f"no such case with such a peer in {' or '.join(options.suites)}")

    peers = dict.fromkeys(name for table in tables for name in table.peers)
    facts = start_contenders(library, [SHOAL, *peers])
    is_markdown = not (options.json or options.brief)
    if is_markdown:
        print(report.facts_table(facts), flush=True)
    all_results = []
    for table in tables:
        all_results.append(measure_table(library, table, options))
        if is_markdown and (options.times or not is_grid):
            print(f"\n{report.times_table(all_results[-1])}", flush=True)
        if table == suites.HEADLINE[0]:
            draw_chart(all_results[-1])
    if options.json:
        print(report.as_json(options.suites, facts, all_results))
    if is_grid and is_markdown:
        print(f"\n{grid.as_text(all_results[0])}", flush=True)
    if is_grid and not options.brief:
        options.svg.write_text(grid.as_svg(all_results[0], facts))
        print(f"The heat map is in {options.svg}", file=sys.stderr)
