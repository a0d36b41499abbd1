"""The examples in the pages on tuning."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from command import shoal

ROOT = Path(__file__).resolve().parents[2]


def blocks_of(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / "docs" / page).read_text())


def without_timings(text):
    """The lines, without what is measured, or follows from that, or names the machine."""
    text = re.sub(r"(?m)^(Hint: |The search ended).*|\(.*\)|  best|  reference|#+", "", text)
    lines = re.sub(r"[\d.]+( [num]?s| [kMG]?B)?", "0", text).splitlines()
    return [line.split() for line in lines if line.strip()]


def test_the_walkthrough_shows_what_is_printed(monkeypatch):
    monkeypatch.setenv("SHOAL_THREADS", "2")
    (source,) = blocks_of("walkthrough.md", "c")
    before, after = (line[1:] for line in blocks_of("walkthrough.md", "diff")[0].splitlines())
    steps = blocks_of("walkthrough.md", "console")
    assert " ".join(step.split()[2] for step in steps) == "run check check profile tune run"
    for number, step in enumerate(steps):
        Path("primes.cu").write_text(source if number < 2 else source.replace(before, after))
        command, _, printed = step.partition("\n")
        words = shlex.split(command)[2:]
        if words[0] == "tune":  # so that each candidate is tried, and even a tie is soon over
            words = [*(word.replace("n=10000", "n=500") for word in words), "--budget=1000"]
        result = shoal(*words)
        assert (result.returncode, result.stderr) == (number == 1, b"")
        if words[0] in ("profile", "tune"):
            assert without_timings(result.stdout.decode()) == without_timings(printed)
        else:
            assert result.stdout.decode() == printed


@pytest.mark.parametrize("command", blocks_of("tune.md", "sh")[0].replace("\\\n", "").splitlines())
def test_the_commands_work(command):
    words = [ROOT / word if word.endswith(".cu") else word for word in shlex.split(command)[1:]]
    result = shoal(*words, "--budget", "0.5")
    assert (result.returncode, result.stderr) == (0, b"")
    assert b"\nBest: " in result.stdout


def test_the_format_is_the_samples():
    (sample,) = (Path(__file__).parent / "samples").iterdir()
    assert blocks_of("tune.md", "text") == [sample.read_text()]


def test_the_host_program_is_quoted_and_runs():
    source = (ROOT / "examples/tune.c").read_text()
    assert [block in source for block in blocks_of("tune-from-c.md", "c")] == [True, True]
    program = Path(os.environ["SHOAL_EXAMPLES"], "tune")
    result = subprocess.run([program], capture_output=True, timeout=120, check=True)
    assert result.stdout.startswith(b"Tuning made both launches")
    is_saved = any(Path(os.environ["SHOAL_CACHE_DIR"]).glob("tuning/*"))
    assert result.stdout.endswith(b"launches use that.\n" if is_saved else b"Nothing was saved.\n")
