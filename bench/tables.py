"""Times `shoal sort` on text beside GNU sort and DuckDB, and prints a Markdown table.

Every contender reads a file and writes a new one, on the same cores, with LC_ALL=C and no fsync.
shoal and sort are timed as whole processes; DuckDB is not charged for starting Python. GNU sort
runs stably and may use half the memory. Its output must equal shoal's, and DuckDB's must have the
same keys in the same order. Run this with a Python that has duckdb.
"""

import argparse
import filecmp
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

LIST_LINES = 10_000_000
TABLE_ROWS = 6_000_000  # which make about 500 MB
TARGETS = {"sort -g": 30, "sort -n": 6, "DuckDB": 3}
TARGET_BYTES_A_ROW = 32

# DuckDB always runs in a process of its own: a child's peak memory starts at its parent's.
DUCKDB = """
import sys, time, duckdb
start = time.perf_counter()
database = duckdb.connect(config={"threads": int(sys.argv[1])})
database.execute("SET enable_progress_bar = false")
result = database.execute(sys.argv[2]).fetchone()
print(time.perf_counter() - start, result[0])
"""

INTEGERS = "(hash(i) % 2000000000)::BIGINT - 1000000000 AS column0"
DECIMALS = "printf('%.6f', (hash(i) % 2000000000000) / 1e6 - 1e6) AS column0"
# GNU sort knows no header or quotes. So the header's cells sort before all others, and the quoted
# commas come after the keys.
TABLE = """
    i AS Id,
    TIMESTAMP '2020-01-01' + to_seconds((hash(i, 1) % 150000000)::BIGINT) AS Time,
    substr(translate(md5((hash(i, 2) % 5000)::VARCHAR), '0123456789', 'ghilmnorst'),
           1, 5 + (hash(i, 2) % 5000 % 10)::INTEGER) AS City,
    printf('%.2f', (1 + hash(i, 3) % 10000000) / 100) AS Price,
    hash(i, 4) % 1000 AS Quantity,
    'order ' || substr(md5(i::VARCHAR), 1, 24)
        || CASE WHEN hash(i, 5) % 10 = 0 THEN ', "fragile"' ELSE '' END AS Note
"""


@dataclass(frozen=True)
class Case:
    name: str
    columns: str
    rows: int
    keys: str  # their names; empty for a list, which has no header
    sort_keys: str  # for GNU sort, with {} for its letter g or n


CASES = [
    Case("integers", INTEGERS, LIST_LINES, "", "-{}"),
    Case("decimals", DECIMALS, LIST_LINES, "", "-{}"),
    Case("table by a number", TABLE, TABLE_ROWS, "Price", "-t, -k4,4{}"),
    Case("table by text and a number", TABLE, TABLE_ROWS, "City,Price", "-t, -k3,3 -k4,4{}"),
]


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    printed: str


def run(command: list[str]) -> Run:
    start = time.perf_counter()
    environment = {**os.environ, "LC_ALL": "C"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, text=True) as process:
        assert process.stdout is not None
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{command[0]} failed with exit code {process.returncode}")
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024, printed)


def run_duckdb(query: str, threads: int) -> Run:
    whole = run([sys.executable, "-c", DUCKDB, str(threads), query])
    seconds, result = whole.printed.split()
    return Run(float(seconds), whole.peak_bytes, result)


def quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


@dataclass(frozen=True)
class Trial:
    case: Case
    shoal: Path
    folder: Path
    threads: int

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.csv"

    def read(self, name: str) -> str:
        options = f"header = {bool(self.case.keys)}, delim = ',', quote = '\"', escape = '\"'"
        return f"read_csv({quoted(self.path(name))}, {options})"

    def write(self, query: str, name: str) -> Run:
        target = f"{quoted(self.path(name))} (HEADER {bool(self.case.keys)})"
        return run_duckdb(f"COPY ({query}) TO {target}", self.threads)

    def time(self, contender: str) -> Run:
        given, output = self.path("input"), self.path(contender)
        output.unlink(missing_ok=True)
        if contender == "DuckDB":
            order = self.case.keys or "column0"
            return self.write(f"FROM {self.read('input')} ORDER BY {order}", contender)
        if contender == "shoal":
            command = [str(self.shoal), "sort", f"--threads={self.threads}"]
            command += ["--by", self.case.keys] if self.case.keys else []
        else:
            command = ["sort", "--stable", f"--parallel={self.threads}", "--buffer-size=50%"]
            command += self.case.sort_keys.format(contender[-1]).split()
        return run([*command, str(given), "-o", str(output)])

    def agrees(self, peer: str) -> bool:
        if peer != "DuckDB":
            return filecmp.cmp(self.path("shoal"), self.path(peer), shallow=False)
        keys = (self.case.keys or "column0").split(",")
        differs = " OR ".join(f"a.{key} IS DISTINCT FROM b.{key}" for key in keys)
        both = f"{self.read('shoal')} a POSITIONAL JOIN {self.read(peer)} b"
        query = f"SELECT count(*) FROM {both} WHERE {differs}"
        return run_duckdb(query, self.threads).printed == "0"


def report(trial: Trial, rows: int, repeats: int) -> None:
    trial.write(f"SELECT {trial.case.columns} FROM range({rows}) t(i)", "input")
    size = trial.path("input").stat().st_size
    label = f"{trial.case.name}: {rows:,} rows, {size / 1e6:.0f} MB"
    own_seconds = 0.0
    for contender in ["shoal", *TARGETS]:
        # One run of sort -g takes long enough to even out its noise.
        runs = [trial.time(contender) for _ in range(1 if contender == "sort -g" else repeats)]
        seconds = statistics.median(each.seconds for each in runs)
        peak = max(each.peak_bytes for each in runs)
        if contender == "shoal":
            own_seconds = seconds
            extra = (peak - size) / rows
            result = f"the file and {extra:.1f} bytes a row"
            target = f"under {TARGET_BYTES_A_ROW} bytes"
            is_met = extra < TARGET_BYTES_A_ROW
        else:
            if not trial.agrees(contender):
                sys.exit(f"{trial.case.name}: shoal and {contender} disagree")
            trial.path(contender).unlink()
            result = f"shoal is {seconds / own_seconds:.1f}x as fast"
            target = f"{TARGETS[contender]}x"
            is_met = seconds / own_seconds >= TARGETS[contender]
        verdict = f"{target}: {'met' if is_met else '**missed**'}"
        cells = [label, contender, f"{seconds:.3f}", f"{peak / 1e6:.0f}", result, verdict]
        print(f"| {' | '.join(cells)} |", flush=True)
        label = ""


def parse_options(description: str, disk_space: str, repeats: int = 3) -> argparse.Namespace:
    """Also keeps this process and its children to the cores that are asked for."""
    cores = sorted(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(description=description)
    built = Path(__file__).resolve().parents[1] / "build" / "shoal"
    parser.add_argument("--shoal", type=Path, default=built, help="the command to time")
    parser.add_argument("--scale", type=float, default=1, help="a factor on the inputs' sizes")
    parser.add_argument("--threads", type=int, default=len(cores), help="how many cores to use")
    parser.add_argument(
        "--repeats", type=int, default=repeats, help="report the median of this many"
    )
    parser.add_argument("--folder", type=Path, help=f"for the files, {disk_space} at full scale")
    options = parser.parse_args()
    if options.scale <= 0 or options.repeats < 1 or not 1 <= options.threads <= len(cores):
        parser.error(f"--scale and --repeats must be positive, and --threads 1 to {len(cores)}")
    os.sched_setaffinity(0, cores[: options.threads])
    return options


def main() -> None:
    options = parse_options(__doc__, "1.5 GB")
    sort_version = run(["sort", "--version"]).printed.splitlines()[0]
    duckdb_version = run_duckdb("SELECT version()", 1).printed
    print(f"Cores: {options.threads}. Peers: {sort_version}, DuckDB {duckdb_version}.\n")
    print("| Input | Contender | Seconds | Peak MB | Result | Target |")
    print("|---|---|--:|--:|---|---|")
    for case in CASES:
        with tempfile.TemporaryDirectory(dir=options.folder) as folder:
            trial = Trial(case, options.shoal.resolve(), Path(folder), options.threads)
            report(trial, max(1, round(case.rows * options.scale)), options.repeats)


if __name__ == "__main__":
    main()
