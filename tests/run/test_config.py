"""--config, and the settings that exist for its sake."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from command import assert_fails, shoal
from launching import ROOT, describe, output_of

VERSION_1 = ROOT / "tests/run/config-1/shoal.json"

SHOW = """
__global__ void show(double *out, const double *x, double a)
{
    out[0] = gridDim.x;
    out[1] = A * 10 + B / 2;
    out[2] = x[0];
    out[3] = a;
}
"""
SHOW_CONFIG = {
    "file": "show.cu",
    "grid": 1,
    "block": 1,
    "define": {"A": 1, "B": 1.0},
    "arguments": {"out": "out:4", "x": [5], "a": 0.1},
    "print": "out",
}


def with_config(settings, command, *words, path="c.json", **options):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(settings if isinstance(settings, str) else json.dumps(settings))
    return shoal(command, "--config", path, *words, **options)


def show(*words, path="c.json", **changes):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).with_name("show.cu").write_text(SHOW)
    return with_config({**SHOW_CONFIG, **changes}, "run", *words, path=path)


def sorted_with(settings, *words):
    return output_of(with_config(settings, "sort", *words, stdin=b"2\n3\n1\n")).split()


def test_version_1_stays_readable():
    assert output_of(shoal("run", "--config", VERSION_1)) == "y = 4 8.5 -8 3001\n"
    assert output_of(shoal("sort", "--config", VERSION_1)) == "city,price\nBern,9\nBern,2\n"
    results = json.loads(output_of(shoal("bench", f"--config={VERSION_1}")))["results"]
    cases = {(each["type"], each["n"]) for each in results}
    assert cases == {("u8", 10), ("u8", 100), ("f64", 10), ("f64", 100)}


def test_flags_override_by_name_wherever_they_stand():
    assert output_of(show()) == "out = 1 10.5 5 0.1\n"
    assert output_of(show("a=2", "--items", 1, "-DA=2")) == "out = 1 20.5 5 2\n"
    assert output_of(show("--print", "x")) == "x = 5\n"
    assert output_of(show("--no-print")) == ""
    assert output_of(shoal("run", "x=list:6", "--config", "c.json")) == "out = 1 10.5 6 0.1\n"
    Path("c.json").with_name("show.cu").rename("other.cu")
    assert output_of(shoal("run", "--config", "c.json", "--", "other.cu")).startswith("out = 1")


def test_sections_and_later_files_override():
    assert sorted_with({"sort": {"first": 2}, "first": 1, "block": 4}) == ["1", "2"]
    assert sorted_with({"reverse": True, "sort": {"reverse": False}}) == ["1", "2", "3"]
    assert sorted_with({"first": 1, "sort": {"first": None}}, "-r") == ["3", "2", "1"]
    assert sorted_with({"reverse": True}, "--no-reverse") == ["1", "2", "3"]
    Path("later.json").write_text('{"first": 1}')
    assert sorted_with({"sort": {"first": 2, "reverse": True}}, "--config", "later.json") == ["3"]
    assert output_of(show(run={"arguments": {"a": -1e-300}})) == "out = 1 10.5 5 -1e-300\n"


def test_a_key_list_is_replaced_and_grouped_letters_survive():
    table = b"a,b\n1,2\n2,1\n"
    assert with_config({"by": "a"}, "sort", "--by=b", stdin=table).stdout == b"a,b\n2,1\n1,2\n"
    assert with_config({"by": "b", "output": "o"}, "sort", "-rct,", stdin=table).returncode == 0


def test_paths_start_at_the_file_but_those_of_flags_do_not():
    Path("sub").mkdir()
    np.save("sub/x.npy", np.array([8.0]))
    np.save("x.npy", np.array([9.0]))
    arguments = {**SHOW_CONFIG["arguments"], "x": "f64:x.npy"}
    changes = {"path": "sub/c.json", "arguments": arguments, "save": {"out": "out.npy"}}
    output_of(show(**changes))
    assert np.load("sub/out.npy")[2] == 8
    output_of(show("x=x.npy", "--save", "out=out.npy", **changes))
    assert (np.load("out.npy")[2], np.load("sub/out.npy")[2]) == (9, 8)
    output_of(with_config({"input": "x.npy", "output": "y.npy"}, "sort", path="sub/c.json"))
    assert np.load("sub/y.npy") == [8]


def test_check_profile_and_tune_share_the_file():
    output_of(shoal("check", "--config", VERSION_1))
    assert json.loads(output_of(shoal("profile", "--config", VERSION_1, "--json")))["block"][0] == 2
    settings = {"block": 2, "arguments": {"n": 1}, "tune sort": {"budget": "soon"}}
    assert_fails(with_config(settings, "tune", "sort"), 2, "c.json: --budget")
    result = with_config({**settings, "device": "abacus"}, "tune", "--budget=1", "sort")
    assert_fails(result, 2, "abacus")


def test_a_written_config_repeats_the_launch_and_keeps_the_rest():
    shutil.copytree(VERSION_1.parent, "in")
    np.save("x.npy", np.ones(4, np.float32))
    Path("out").mkdir()
    Path("out/c.json").write_text('{"grid": 9, "comment": "mine", "run": {"print": "y"}}')
    words = ["--config=in/shoal.json", "x=x.npy", "--sweep=block=2", "--budget=0.1", "--no-save"]
    assert shoal("tune", *words, "--write-config", "out/c.json").returncode == 0
    written = json.loads(Path("out/c.json").read_text())
    assert (written["file"], written["include"]) == ("../in/scale.cu", ["../in/include"])
    assert (written["comment"], written["arguments"]["x"]) == ("mine", "../x.npy")
    assert output_of(shoal("run", "--config", "c.json", cwd="out")) == "y = 4 4 4 4\n"

    before = Path("x.npy").read_bytes()
    assert_fails(shoal("tune", *words, "--write-config", "x.npy"), 2, "not replaced")
    assert Path("x.npy").read_bytes() == before


def test_a_byte_order_mark_is_skipped():
    assert sorted_with('\ufeff{\r\n"first": 1}\r\n') == ["1"]


@pytest.mark.parametrize(
    ("typed", "nearest"),
    [
        ("devcie", "device"),
        ("block_size", "block"),
        ("Memory_Kind", "memory-kind"),
        ("compilerFlags", "compiler-flags"),
        ("defines", "define"),
        ("--threads", "threads"),
        ("bnech", "bench"),
    ],
)
def test_an_unknown_key_gets_the_nearest(typed, nearest):
    message = f'c.json: unknown key "{typed}"; the nearest known one is "{nearest}"'
    assert_fails(with_config({typed: 1}, "sort"), 2, message)


@pytest.mark.parametrize(
    ("command", "text", "phrase"),
    [
        ("sort", '{"bench": {"size": 1}}', '"size" in "bench"; the nearest known one is "sizes"'),
        ("sort", '{"bench": 1}', '"bench" needs an object'),
        ("sort", '{"version": 2, "later": 1}', "needs a later shoal"),
        ("sort", '{"version": "1"}', '"version" must be the number 1'),
        ("sort", "[]", "a config is one object"),
        ("sort", "", "c.json:1:0"),
        ("sort", '{"first": 1,\n}', "no comma after the last"),
        ("sort", '{"first": 1,\n "first": 2}', "c.json:2:8: duplicate"),
        ("sort", "{// first\n}", "no comments"),
        ("sort", '{"reverse": "no"}', '"reverse" needs true or false'),
        ("sort", '{"first": true}', '"first" needs a string or a number'),
        ("sort", '{"first": 1.5}', "c.json: --first needs a whole number"),
        ("sort", '{"input": ["a", "b"]}', "one path"),
        ("bench", '{"seed": 18446744073709551615}', "in quotes"),
        ("run", '{"define": "A=1"}', '"define" needs an object'),
        ("run", '{"memory": "shared"}', '"memory-kind"'),
        ("run", '{"arguments": {"n": 1}}', "name a kernel file"),
        ("run", '{"file": "k.cu", "grid": 1, "items": 1}', "not both"),
    ],
)
def test_bad_configs(command, text, phrase):
    assert_fails(with_config(text, command), 2, phrase)


def test_a_bad_flag_is_not_blamed_on_the_file():
    assert_fails(with_config({"first": 1}, "sort", "--threads=x"), 2, "shoal sort: --threads")
    assert_fails(shoal("sort", "--config", "absent.json"), 2, "absent.json")
    assert_fails(shoal("sort", "--config"), 2, "needs a value")
    assert_fails(shoal("sort", "--confg", "c.json"), 2, "did you mean '--config'")


def test_every_option_that_takes_a_path_is_known_to():
    """Else its path would start at the working folder."""
    known = (ROOT / "cli/config/keys.c").read_text()
    commands = re.findall(r"^  (\w+) ", output_of(shoal("--help")), re.MULTILINE)
    for text in (shoal(command, "--help").stdout.decode() for command in commands):
        if "--config FILE" in text:
            for name in set(re.findall(r"--([\w-]+) (?:ARG=)?(?:FILE|DIR|OUT)", text)) - {"config"}:
                assert name == "check" or re.search(rf'{{"{name}", [^}}]*KEY_PATH', known), name


def test_compiler_flags_reach_the_compiler_and_the_cache_key(device):
    output_of(show("--device", device))
    assert_fails(show("--device", device, "--compiler-flags=-no-such-flag"), 2, "no-such-flag")
    assert_fails(show("--device", device, "--compiler-flags=-w -DA=2"), 2, "-DA=2", "too late")


def test_the_compiler_is_for_the_cpu_alone(device):
    result = show("--device", device, compiler="./absent")
    if device == "cpu":
        assert_fails(result, 3, "the compiler is './absent'")
    else:
        assert output_of(result) == "out = 1 10.5 5 0.1\n"


def test_shared_memory(device):
    result = show("--device", device, "--memory-kind", "shared")
    if "shared-memory" in describe(device)["features"]:
        assert output_of(result) == "out = 1 10.5 5 0.1\n"
    else:
        assert_fails(result, 2, "--memory-kind device")


def test_the_page_shows_the_example():
    assert (ROOT / "examples/shoal.json").read_text() in (ROOT / "docs/config.md").read_text()
