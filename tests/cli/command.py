"""Runs the shoal command that SHOAL_COMMAND names."""

import os
import subprocess
from pathlib import Path
from typing import Any, BinaryIO

import pytest

COMMAND = os.path.abspath(os.environ["SHOAL_COMMAND"])
IS_SANITIZED = bool(os.environ.get("SHOAL_SANITIZE"))
SHARED_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"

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


def shared_file(name: str) -> Path:
    if not SHARED_DATA.is_dir():
        pytest.skip("there is no ../shared/data beside the checkout")
    return SHARED_DATA / name
