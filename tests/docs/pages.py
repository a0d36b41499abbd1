"""The pages of the manual, and their fenced blocks."""

import os
import re
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = Path(os.environ.get("SHOAL_BUILD", ROOT / "build")).resolve()
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"(?ms)^ *```(\S*)\n(.*?)^ *```$")


@dataclass(frozen=True)
class Block:
    page: str  # without .md
    language: str
    number: int  # from 1, among the page's blocks in this language
    text: str

    def __str__(self):
        return f"{self.page}.{self.number}.{self.language}"


def blocks_of(path):
    counts = Counter()
    for language, text in FENCED.findall(path.read_text()):
        counts[language] += 1
        yield Block(path.stem, language, counts[language], text)


BLOCKS = {str(block): block for path in PAGES for block in blocks_of(path)}


def page(name):
    return next(path for path in PAGES if path.stem == name).read_text()


def need(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def output_of(*words, **options):
    result = subprocess.run(words, capture_output=True, text=True, timeout=300, **options)
    assert result.returncode == 0, f"{words}\n{result.stdout}{result.stderr}"
    return result.stdout


def subcommands():
    listing = output_of("shoal", "--help").partition("Commands:\n")[2].partition("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines()]
