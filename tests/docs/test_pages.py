"""The manual's links, and its lists of what the project has."""

import re

import pytest
from driver import chart
from pages import BLOCKS, FENCED, PAGES, ROOT, output_of, page, subcommands

C_ENDINGS = ("c", "h", "cu", "c.in")
INCLUDED_FOLDER = r'(?m)^ *# *include ["<](?:\.\./)*(?:src/)?(\w+)/'
MAKEFILES = ("Makefile", "*/targets.mk")


def prose_of(path):
    return FENCED.sub("", path.read_text())


def anchors_of(path):
    titles = re.findall(r"(?m)^#+ (.*)", prose_of(path))
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def found_in(pattern, *globs):
    paths = [path for glob in globs for path in ROOT.glob(glob)]
    return {name for path in paths for name in re.findall(pattern, path.read_text())}


def missing_from(name, wanted):
    assert wanted
    return {words for words in wanted if not re.search(rf"{re.escape(words)}(?![\w-])", page(name))}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(path)):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link


def test_the_readme_lists_every_page():
    assert not missing_from("README", {f"(docs/{path.name})" for path in ROOT.glob("docs/*.md")})


def test_every_subcommand_is_listed(installed):
    assert not missing_from("command", {f"[`{name}`]" for name in subcommands()})


def test_every_option_is_described(installed):
    helps = "".join(output_of("shoal", name, "--help") for name in subcommands())
    manual = "".join(prose_of(path) for path in PAGES)
    option = r"--[a-z][\w-]*"
    listed = re.findall(rf"(?m)^  (?:-\w,|   ) ({option})", helps)
    assert listed
    assert set(listed) - set(re.findall(option, manual)) == set()


def test_every_make_target_is_listed():
    rules = " ".join(found_in(r"(?m)^([a-z][a-z -]*):", *MAKEFILES)).split()
    targets = {f"make {name}" for name in rules if name != "all" and not name.endswith("-tools")}
    benchmarks = {target for target in targets if target.startswith("make bench-")}
    assert not missing_from("bench", benchmarks)
    assert not missing_from("building", targets - benchmarks)


def test_every_build_option_is_listed():
    folders = ("", "cli/**/", "cmake/", "src/**/", "tests/**/")
    globs = [folder + name for folder in folders for name in ("CMakeLists.txt", "*.cmake")]
    options = found_in(r"(?m)^ *(?:option\(|set\((?=.* CACHE ))(SHOAL_\w+)", *globs)
    assert not missing_from("building", options | found_in(r"(?m)^(\w+) \?=", *MAKEFILES))


def test_every_environment_variable_is_listed():
    sources = [f"{folder}/**/*.c" for folder in ("src", "io", "cli", "mpi")]
    read = found_in(r'(?:getenv|read_variable)\("(\w+)"', *sources)
    assert not missing_from("environment", read)
    assert set(re.findall(r"SHOAL_\w+", page("environment"))) <= read


def test_the_chart_shows_the_published_table():
    drawn = chart.as_svg(page("performance"))
    assert (ROOT / "docs/headline.svg").read_text() == drawn, "run `make chart`"


def test_includes_point_down_the_diagram():
    lines = BLOCKS["architecture.1.text"].text.splitlines()
    row = {name: i for i, line in enumerate(lines) for name in re.findall(r"([\w/]+)/ ", line)}
    assert {f"src/{path.name}" for path in ROOT.glob("src/*") if path.is_dir()} <= row.keys()
    for folder in row:
        for name in found_in(INCLUDED_FOLDER, *(f"{folder}/**/*.{end}" for end in C_ENDINGS)):
            used = name if name in row else f"src/{name}"
            if used in row and not (ROOT / folder / name).is_dir():
                assert row[used] >= row[folder], f"{folder} includes from {used}"
                assert folder.startswith("src/") or not used.startswith("src/"), folder


def test_names_and_flags_in_the_pages_exist():
    folders = ("include", "src", "io", "cli", "mpi", "python", "cmake", "scripts", "bench", "tests")
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file()]
    code = b" ".join(path.read_bytes() for path in [ROOT / "CMakeLists.txt", *paths])
    known = set(re.findall(r"\w+|--[a-z][\w-]*", code.decode(errors="ignore")))
    for path in PAGES:
        quoted = " ".join(re.findall(r"`[^`]+`", prose_of(path)))
        named = set(re.findall(r"\b(?:shoal|SHOAL)_\w+|(?<!\w)--(?!no-)[a-z][\w-]*", quoted))
        assert named - known == set(), path.name
