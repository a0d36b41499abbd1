"""Chooses the cases, measures them and prints the report."""

import argparse
import dataclasses
import sys

from . import grid, report, suites
from .machine import start_contenders
from .measure import SHOAL, measure
from .native import Library, UsageError
from .options import parse_options
from .suites import Row, Table


def headline_tables(options: argparse.Namespace) -> list[Table]:
    def is_chosen(table: Table, row: Row) -> bool:
        filters = (
            (table.name, options.tables),
            (row.case.key_type.name, options.types),
            (row.case.n, options.sizes),
            (row.case.distribution, options.distributions),
        )
        return all(chosen is None or value in chosen for value, chosen in filters)

    return [
        dataclasses.replace(
            table,
            rows=[row for row in table.rows if is_chosen(table, row)],
            peers=tuple(name for name in table.peers if name in (options.peers or table.peers)),
        )
        for table in suites.HEADLINE
    ]


def grid_tables(options: argparse.Namespace, library: Library) -> list[Table]:
    usual = [name for name in library.distributions if name not in suites.GRID_OMITS]
    if not options.sizes:  # a real column has a size of its own
        usual.append(suites.COLUMNS)
    cases = suites.grid_cases(
        options.types or suites.GRID_TYPES,
        options.sizes or suites.GRID_SIZES,
        options.distributions or usual,
        options.threads or 1,
        options.data,
    )
    table = suites.grid_table(cases)
    return [dataclasses.replace(table, peers=tuple(options.peers or table.peers))]


def show_progress(words: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{words}", end="", file=sys.stderr, flush=True)


def measure_table(library: Library, table: Table, options: argparse.Namespace) -> report.Results:
    seeds = range(options.seed, options.seed + (options.repeats or table.repeats))
    measurements = []
    try:
        for number, row in enumerate(table.rows, 1):
            show_progress(f"{table.name} {number}/{len(table.rows)}: {row.case}")
            kept = [target.against for target in row.targets if target.against]
            measurements.append(measure(library, row.case, table.peers, seeds, kept))
    finally:
        show_progress("")
    return report.Results(table, measurements)


def run(library: Library) -> None:
    options = parse_options(library.distributions)
    is_grid = options.suite == "grid"
    tables = grid_tables(options, library) if is_grid else headline_tables(options)
    tables = [table for table in tables if table.rows and table.peers]
    if not tables:
        raise UsageError(f"the {options.suite} suite has no such case with such a peer")

    peers = dict.fromkeys(name for table in tables for name in table.peers)
    facts = start_contenders(library, [SHOAL, *peers])
    if not options.json:
        print(report.facts_table(facts), flush=True)
    all_results = []
    for table in tables:
        all_results.append(measure_table(library, table, options))
        if not options.json and (options.times or not is_grid):
            print(f"\n{report.times_table(all_results[-1])}", flush=True)
    if options.json:
        print(report.as_json(options.suite, facts, all_results))
    if is_grid:
        if not options.json:
            print(f"\n{grid.as_text(all_results[0].measurements)}", flush=True)
        options.svg.write_text(grid.as_svg(all_results[0].measurements, facts))
        print(f"The heat map is in {options.svg}", file=sys.stderr)
