"""The subcommands and their flags, whose long names are also the keys of config files."""

import os
import re
import subprocess

import pytest
from command import shoal
from released import assert_keeps

SUBCOMMANDS = re.findall(r"(?m)^  (?!shoal)([a-z]+) ", shoal("--help").stdout.decode())
FLAG = re.compile(r"(?m)^(?:  (-\w), | {6})(--[a-z-]+)( [A-Z])?")


def flags_in(help_text):
    text = help_text.decode().split("Examples:")[0]
    flags = set(re.findall(r"\(also: (--[a-z-]+)\)", text))
    flags |= {f"{name} VALUE" for name in re.findall(r"\[(--[a-z-]+) [A-Z]+\]", text)}
    for letter, name, value in FLAG.findall(text):
        flags |= {f"{each} VALUE" if value else each for each in (letter, name) if each}
    return flags


def test_subcommands():
    assert_keeps("flags", "shoal", SUBCOMMANDS)


@pytest.mark.parametrize("subcommand", SUBCOMMANDS)
def test_flags(subcommand, tmp_path):
    flags = flags_in(shoal(subcommand, "--help").stdout)
    assert_keeps("flags", f"shoal {subcommand}", flags)
    for flag in flags - {"-h", "--help"}:
        refusal = shoal(subcommand, *flag.split(), "--stop-here", cwd=tmp_path)
        assert refusal.returncode == 2
        assert f"unknown option '{flag.split()[0]}'" not in refusal.stderr.decode()


@pytest.mark.skipif("SHOAL_MPI_COMMAND" not in os.environ, reason="this build has no MPI")
def test_flags_of_shoal_mpi():
    help_text = subprocess.check_output([os.environ["SHOAL_MPI_COMMAND"], "--help"])
    assert_keeps("flags", "shoal-mpi sort", flags_in(help_text))
