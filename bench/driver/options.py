"""The command line."""

import argparse
import re
from collections.abc import Callable, Collection
from pathlib import Path

from .keys import KEY_TYPES
from .measure import ONE_THREAD, PEERS, SEPARATE
from .suites import COLUMNS, HEADLINE

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = """examples:
  bench/run.sh
  bench/run.sh --tables wide --types f32,f64 --peers vqsort,numpy
  bench/run.sh grid --svg grid.svg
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
    return list(dict.fromkeys(map(count, text.split(","))))


def names_from(known: Collection[str]) -> Callable[[str], list[str]]:
    def names(text: str) -> list[str]:
        chosen = list(dict.fromkeys(text.split(",")))
        for name in chosen:
            if name not in known:
                raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(known)}")
        return chosen

    return names


def parse_options(distributions: Collection[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run.sh",
        description="Times shoal beside its peers. Lists are separated by commas. They pick rows\n"
        "of the headline suite, and replace the axes of the grid.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("suite", nargs="?", choices=("headline", "grid"), default="headline")
    add("--sizes", type=counts, metavar="LIST", help="such as 1000,50e6,2^22")
    lists: dict[str, Collection[str]] = {
        "--types": KEY_TYPES,
        "--distributions": (*distributions, COLUMNS),
        "--peers": (*PEERS, SEPARATE, ONE_THREAD),
        "--tables": [table.name for table in HEADLINE],
    }
    for option, known in lists.items():
        add(option, type=names_from(known), metavar="LIST", help=f"from {', '.join(known)}")
    add("--repeats", type=count, metavar="N", help="rounds for each cell (5 to 7)")
    add("--seed", type=count, default=1, metavar="N", help="of the first round (1)")
    add("--json", action="store_true", help="print JSON instead of Markdown")
    add = parser.add_argument_group("for the grid").add_argument
    add("--threads", type=count, metavar="N", help="for shoal and ips4o (1)")
    add("--data", type=Path, metavar="DIR", help="CSV files with real columns (../shared/data)")
    add("--svg", type=Path, metavar="FILE", help="the heat map (build/bench/grid.svg)")
    add("--times", action="store_true", help="also print every contender's times")

    options = parser.parse_args()
    misplaced = ("tables",) if options.suite == "grid" else ("threads", "data", "svg", "times")
    for name in misplaced:
        if getattr(options, name):
            parser.error(f"--{name} is not for the {options.suite} suite")
    options.svg = options.svg or ROOT / "build/bench/grid.svg"
    for folder in (options.data, options.svg.parent):
        if folder and not folder.is_dir():
            parser.error(f"{folder} is no folder")
    options.data = options.data or ROOT.parent / "shared/data"
    return options
