"""The command line."""

import argparse
import re
from collections.abc import Callable, Collection
from pathlib import Path

from .contenders import ONE_THREAD
from .keys import KEY_TYPES
from .suites import SUITES

ROOT = Path(__file__).resolve().parents[2]
NOT_FOR_GRID = ("tables", "resize")
ONLY_FOR_GRID = ("threads", "data", "columns", "svg", "times")
EXAMPLES = """examples:
  bench/run.sh
  bench/run.sh --tables wide --types f32,f64 --peers vqsort,numpy
  bench/run.sh family --tables argsort,rows --brief
  bench/run.sh --resize 1e4 --repeats 1 --brief
  bench/run.sh grid --data my-csv-files --svg grid.svg
  bench/run.sh grid --types u64 --sizes 1e3,2^22 --distributions zipf,sawtooth --times
"""


def count(text: str) -> int:
    if match := re.fullmatch(r"(\d+)(?:([e^])(\d\d?))?", text):
        base, exponent = int(match[1]), int(match[3] or 0)
        value: int = base**exponent if match[2] == "^" else base * 10**exponent
        if 0 < value < 2**48:
            return value
    raise argparse.ArgumentTypeError(f"'{text}' is no count such as 1000, 50e6 or 2^22")


def counts(text: str) -> list[int]:
    return list(dict.fromkeys(map(count, names(text))))


def names(text: str) -> list[str]:
    return list(dict.fromkeys(text.split(",")))


def names_from(known: Collection[str]) -> Callable[[str], list[str]]:
    def known_names(text: str) -> list[str]:
        chosen = names(text)
        for name in chosen:
            if name not in known:
                raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(known)}")
        return chosen

    return known_names


def conflict_in(options: argparse.Namespace) -> str | None:
    is_grid = options.suite == "grid"
    for name in NOT_FOR_GRID if is_grid else ONLY_FOR_GRID:
        if getattr(options, name):
            return f"--{name} is {'not' if is_grid else 'only'} for the grid"
    if is_grid and ONE_THREAD in (options.peers or ()) and (options.threads or 1) == 1:
        return f"in the grid, {ONE_THREAD} needs --threads 2 or more"
    if options.brief and (options.svg or options.times):
        return "--brief goes with neither --svg nor --times"
    if options.columns and not options.data:
        return "--columns needs --data"
    for folder in (options.data, options.svg and options.svg.parent):
        if folder and not folder.is_dir():
            return f"{folder} is no folder"
    return None


def parse_options(distributions: Collection[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run.sh",
        description="Times shoal beside its peers. Lists are separated by commas. They pick rows\n"
        "of headline and family, and replace the axes of the grid.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("suite", nargs="?", choices=(*SUITES, "grid"), help="without one: headline and family")
    tables = [table for suite in SUITES.values() for table in suite]
    add("--sizes", type=counts, metavar="LIST", help="such as 1000,50e6,2^22")
    lists: dict[str, Collection[str]] = {
        "--types": KEY_TYPES,
        "--distributions": distributions,
        "--peers": sorted({name for table in tables for name in table.peers}),
        "--tables": [table.name for table in tables],
    }
    for option, known in lists.items():
        add(option, type=names_from(known), metavar="LIST", help=f"from {', '.join(known)}")
    add("--resize", type=count, metavar="N", help="run the rows on N keys, without targets")
    add("--repeats", type=count, metavar="N", help="rounds for each cell (3 to 11)")
    add("--seed", type=count, default=1, metavar="N", help="of the first round (1)")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--brief", action="store_true", help="print one line a case, as it finishes")
    add("--json", action="store_true", help="print JSON instead of Markdown")
    add = parser.add_argument_group("for the grid").add_argument
    add("--threads", type=count, metavar="N", help="for shoal and ips4o (1)")
    add("--data", type=Path, metavar="DIR", help="also time the columns of its CSV files")
    add("--columns", type=names, metavar="LIST", help="time only these, as FILE:COLUMN, or all")
    add("--svg", type=Path, metavar="FILE", help="the heat map (build/bench/grid.svg)")
    add("--times", action="store_true", help="also print every contender's times")

    options = parser.parse_args()
    if problem := conflict_in(options):
        parser.error(problem)
    options.suites = [options.suite] if options.suite else list(SUITES)
    options.svg = options.svg or ROOT / "build/bench/grid.svg"
    return options
