"""Runs the shoal command that SHOAL_COMMAND names."""

import os
import subprocess
from pathlib import Path
from typing import Any, BinaryIO

import pytest

COMMAND = os.path.abspath(os.environ["SHOAL_COMMAND"])
IS_SANITIZED = bool(os.environ.get("SHOAL_SANITIZE"))
REAL_FILES = os.environ.get("SHOAL_TEST_DATA")

slow_if_sanitized = pytest.mark.skipif(IS_SANITIZED, reason="it is slow under a sanitizer")

Result = subprocess.CompletedProcess[bytes]


def shoal(*arguments: object, stdin: bytes | BinaryIO = b"", **options: Any) -> Result:
    options.setdefault("stdout", subprocess.PIPE)
    options.setdefault("timeout", 120)
    words = [COMMAND, *map(str, arguments)]
    options["input" if isinstance(stdin, bytes) else "stdin"] = stdin
    return subprocess.run(words, stderr=subprocess.PIPE, **options)


def sort(*arguments: object, stdin: bytes = b"", **options: Any) -> bytes:
    """The output of a `shoal sort` that must succeed without a message."""
    result = shoal("sort", *arguments, stdin=stdin, **options)
    assert (result.returncode, result.stderr) == (0, b"")
    return result.stdout


def assert_fails(result: Result, code: int, *phrases: object) -> None:
    message = result.stderr.decode()
    assert result.returncode == code, message
    assert not result.stdout
    for phrase in phrases:
        assert str(phrase) in message, message


def real_file(name: str) -> Path:
    """A file that another program wrote."""
    if not REAL_FILES:
        pytest.skip(f"SHOAL_TEST_DATA names no folder with {name}")
    return Path(REAL_FILES) / name
