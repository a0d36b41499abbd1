"""Usage: tidy.py BUILD_FOLDER:SOURCE_FOLDER...

Runs clang-tidy on each of a build's compile commands whose file is in the source folder, or was
generated for it. Each command gets a database of its own, so that the compilations of one file
with different definitions are checked side by side. A build after the first is for another
architecture, and adds only the files that depend on it.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Command = dict[str, str]
DATABASE = "compile_commands.json"
# At its default of 225,000 steps a function, the analyser takes ten times as long.
ANALYSER_BUDGET = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=15000"]
TIDY = ["clang-tidy", "--quiet", "--config-file=.clang-tidy"]
TIDY += [f"--extra-arg={word}" for word in ANALYSER_BUDGET]
NAMES_ARCHITECTURE = re.compile(r"__aarch64__|simd/neon\.h")
BEFORE_FINDING = re.compile(r"^(?=\S.*: (?:error|warning): )", re.MULTILINE)


def commands_of(argument: str) -> list[Command]:
    build, _, sources = argument.rpartition(":")
    commands: list[Command] = json.loads(Path(build, DATABASE).read_text())
    folders = {Path(sources).resolve(), Path(build, sources).resolve()}
    return [each for each in commands if folders & set(Path(each["file"]).resolve().parents)]


def findings_of(command: Command) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, DATABASE).write_text(json.dumps([command]))
        result = subprocess.run(
            [*TIDY, "-p", folder, command["file"]],
            capture_output=True,
            text=True,
            check=False,
        )
    if result.returncode == 0:
        return []
    findings = [text for text in BEFORE_FINDING.split(result.stdout) if text]
    return findings or [f"clang-tidy failed on {command['file']}\n{result.stderr}"]


def main() -> int:
    commands = commands_of(sys.argv[1]) + [
        command
        for argument in sys.argv[2:]
        for command in commands_of(argument)
        if NAMES_ARCHITECTURE.search(Path(command["file"]).read_text())
    ]
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", "1"))
    headlines: set[str] = set()
    with ThreadPoolExecutor(jobs) as pool:
        for findings in pool.map(findings_of, commands):
            for finding in findings:
                headline = finding.partition("\n")[0]
                if headline not in headlines:
                    headlines.add(headline)
                    print(finding, end="", flush=True)
    print(f"clang-tidy: {len(headlines)} findings in {len(commands)} compilations")
    return 1 if headlines or not commands else 0


if __name__ == "__main__":
    sys.exit(main())
