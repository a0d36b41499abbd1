"""Checks kernels through the command."""

import json
import shlex
from pathlib import Path

from command import shoal

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def check(path, words, **options):
    return shoal("check", path, *shlex.split(words), **options)


def check_source(source, words, **options):
    """Checks `source` as k.cu in the working folder."""
    Path("k.cu").write_text(source)
    return check("k.cu", words, **options)


def report_of(result):
    """The JSON, which must agree with the exit code."""
    assert result.returncode in (0, 1), result.stderr.decode()
    report = json.loads(result.stdout)
    assert report["ok"] == (result.returncode == 0)
    return report
