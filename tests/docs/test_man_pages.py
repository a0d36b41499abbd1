"""The installed man pages, against the commands' help and their tables of options."""

import re
import subprocess

import pytest
from pages import ROOT, need, output_of, subcommands


def rendered(path):
    need("mandoc")
    return re.sub(r".\x08", "", output_of("mandoc", "-T", "ascii", "-O", "width=200", path))


def words_of(text):
    return set(re.findall(r"[^\s:]+", text))


@pytest.fixture(params=[("shoal", "cli"), ("shoal-mpi", "mpi")], ids=lambda pair: pair[0])
def man_page(request, installed):
    """A command's page, and the folder of its source."""
    name, folder = request.param
    if not (installed / "bin" / name).exists():
        pytest.skip(f"this build has no {name}")
    return installed / f"share/man/man1/{name}.1", ROOT / folder


def test_it_is_well_formed(man_page):
    need("mandoc")
    words = ["mandoc", "-T", "lint", "-W", "warning", man_page[0]]
    warnings = subprocess.run(words, capture_output=True, text=True).stdout.splitlines()
    # A date would make two builds differ.
    assert [line for line in warnings if "missing date" not in line] == []


def test_it_has_every_option_that_the_source_accepts(man_page):
    path, folder = man_page
    source = "".join(file.read_text() for file in folder.rglob("*.[ch]"))
    accepted = set(re.findall(r'\{"([a-z-]+)", (?:no|required|optional)_argument', source))
    assert "reverse" in accepted
    assert accepted - set(re.findall(r"--([a-z-]+)", rendered(path))) == set()


def test_no_word_of_a_subcommands_help_is_lost(installed):
    text = rendered(installed / "share/man/man1/shoal.1")
    for name in subcommands():
        assert f"\nSHOAL {name.upper()}\n" in text
        assert words_of(output_of("shoal", name, "--help")) - words_of(text) == {"Usage"}


def test_it_points_to_the_installed_manual(installed):
    text = rendered(installed / "share/man/man1/shoal.1")
    assert (installed / re.search(r"share/doc/\S+", text)[0]).is_file()
