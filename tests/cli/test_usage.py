"""Help, versions and wrong usage."""

import os
import re

import pytest
from command import assert_fails, shoal, sort


@pytest.mark.parametrize("words", ["--help", "-h", "help", "sort --help", "sort -h", "help sort"])
def test_help_has_examples(words: str) -> None:
    result = shoal(*words.split())
    assert (result.returncode, result.stderr) == (0, b"")
    assert result.stdout.startswith(b"Usage: shoal sort" if "sort" in words else b"Usage: shoal C")
    assert b"Examples:" in result.stdout


def test_version() -> None:
    assert re.fullmatch(rb"shoal \d+\.\d+\.\d+\n", shoal("--version").stdout)


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ("", "Usage:"),
        ("srot", "did you mean 'sort'?"),
        ("frobnicate", "unknown command 'frobnicate'\n"),
        ("--frobnicate", "unknown option"),
        ("sort --revrse", "did you mean '--reverse'?"),
        ("sort --reverse=1", "--reverse takes no value"),
        ("sort --reverse -xr", "unknown option '-x'"),
        ("sort -o", "-o needs a value"),
        ("sort --output=", "needs a file name"),
        ("sort --threads", "--threads needs a value"),
        ("sort --threads 0", "from 1 to 1024, not '0'"),
        ("sort --threads -1", "not '-1'"),
        ("sort --threads 2x", "not '2x'"),
        ("sort --threads 2^11", "not '2^11'"),
        ("sort --threads 18446744073709551617", "whole number"),
        ("sort --type float", "u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64\n"),
        ("sort a b", "only one file"),
        ("sort --check -o out", "--check writes nothing"),
        ("sort --check --first 1", "can't go with --first"),
        ("sort --by a,,b", "--by needs"),
        ("sort --axis x", "--axis"),
        ("sort --axis 0", "is text, and --axis is for .npy"),
        ("sort --dates dym", "the choices are dmy mdy ymd"),
        ("sort -t ,,", "or one character"),
        ('sort -t "', "can't be the quote too"),
        ("sort --type u8 --no-header", "an option for text"),
        ("sort no-such-file", "no-such-file: can't open: No such file"),
        ("sort .", ".: can't read: Is a directory"),
    ],
)
def test_wrong_usage(words: str, phrase: str) -> None:
    assert_fails(shoal(*words.split()), 2, phrase)


@pytest.mark.parametrize("count", ["1", "1024", "2^10", "1e3"])
def test_thread_counts(count: str) -> None:
    assert sort("-", "--threads", count, stdin=b"2\n1\n") == b"1\n2\n"


@pytest.mark.parametrize("variable", ["SHOAL_THREADS", "SHOAL_ISA"])
def test_unreadable_environment(variable: str) -> None:
    assert_fails(shoal("sort", env={**os.environ, variable: "many"}), 2, variable, "many")
