"""The command does its whole job or fails with code 3, and loses nothing, whatever the system
refuses it. SHOAL_TEST_SLOW=1 tries far more refusals."""

import itertools
import os
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from command import COMMAND

IS_SLOW = bool(os.environ.get("SHOAL_TEST_SLOW"))
OF_MEMORY, OF_THREADS = 0, 2  # as in shortage.h
FOR_GOOD = 2**63
NOBODY = 65534
OLD = b"what was there before\n"
KERNEL = "__global__ void k(const int *x, int *y) { SHOAL_FOR(i, 4) y[i] = 2 * x[i]; }\n"
LAUNCH = "k.cu --grid 1 x=list:1,2,3,4 y=out:4"

SORTS = [
    "sort keys.npy -o out",
    "sort keys.npy -o out --argsort --algorithm radix",
    "sort keys.npy -o out --memory 256K --temp-dir .",
    "sort rows.npy -o out --axis 1 --memory 256K --temp-dir .",
    "sort table.csv -o out --by name,price:desc",
    "sort table.csv -o out --by name,price:desc --memory 1M --temp-dir .",
]
OTHERS = [
    "run --config shoal.json --save y=out",
    f"run {LAUNCH} --save y=out",
    f"check {LAUNCH} --block 1 --save y=out",
    f"profile {LAUNCH} --save y=out",
    f"tune {LAUNCH} --sweep block=1,2 --budget 0.05",
    "compile k.cu -o out --targets opencl --depfile out.d",
    "bench --types u32 --sizes 100 --repeats 1",
]


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    keys = np.random.default_rng(1).integers(0, 1 << 30, 200_000, dtype="u4")
    np.save(folder / "keys.npy", keys)
    np.save(folder / "rows.npy", keys.reshape(100, -1))
    source = random.Random(1)
    rows = (f'"n {source.randrange(500)}",{source.random():.5f},{i}\n' for i in range(60_000))
    (folder / "table.csv").write_text("name,price,id\n" + "".join(rows))
    (folder / "k.cu").write_text(KERNEL)
    (folder / "shoal.json").write_text(
        '{"version": 1, "file": "k.cu", "grid": 1, "arguments": {"x": "iota:4", "y": "out:4"}}'
    )
    return folder


def attempt(words, folder, **variables):
    """Gives the result, and what is then in the file that it should replace."""
    (folder / "out").write_bytes(OLD)
    result = subprocess.run(
        [COMMAND, *words.split()],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        timeout=120,
    )
    return result, (folder / "out").read_bytes()


def refuse_each(words, folder, note, kind, firsts):
    plain, expected = attempt(words, folder)
    assert plain.returncode == 0, plain.stderr
    names = set(folder.iterdir())
    for first, is_lasting in firsts:
        note.unlink(missing_ok=True)
        shortage = f"{kind} {first} {FOR_GOOD if is_lasting else first}"
        result, written = attempt(
            words,
            folder,
            LD_PRELOAD=os.environ["SHORTAGE_LIBRARY"],
            SHORTAGE=shortage,
            SHORTAGE_NOTE=str(note),
            SHOAL_THREADS="4",
        )
        story = (shortage, result.returncode, result.stderr)
        is_done, is_untouched = written == expected, written == OLD
        if result.returncode == 0:
            assert is_done, story
        else:
            assert kind == OF_MEMORY and note.exists(), story
            # The tuner's report gives it as a candidate's reason.
            is_verdict = words.startswith("tune") and b"memory" in result.stdout
            assert is_verdict or (result.returncode == 3 and b"memory" in result.stderr), story
            assert is_untouched or is_done, story
        assert set(folder.iterdir()) == names, story
        if not note.exists():
            assert first > 1 or kind == OF_THREADS
            return


@pytest.mark.parametrize("words", SORTS + OTHERS if IS_SLOW else SORTS + OTHERS[:2])
def test_each_lack_of_memory(inputs, tmp_path, words):
    if IS_SLOW:
        # Past the 300th, it is one batch of rows after another.
        numbers = itertools.chain(range(1, 300), itertools.count(300, 37))
        firsts = ((first, lasts) for first in numbers for lasts in (False, True))
    else:
        firsts = ((round(1.5**step) + step, step % 2) for step in itertools.count())
    refuse_each(words, inputs, tmp_path / "note", OF_MEMORY, firsts)


@pytest.mark.parametrize("words", SORTS + OTHERS[1:4])
def test_a_lack_of_threads(inputs, tmp_path, words):
    refuse_each(words, inputs, tmp_path / "note", OF_THREADS, [(1, True), (2, True)])


@pytest.mark.parametrize("words", SORTS)
def test_64_threads(inputs, words):
    result, written = attempt(f"{words} --threads 64", inputs)
    is_same = written == attempt(f"{words} --threads 1", inputs)[1]
    assert result.returncode == 0 and is_same, result.stderr


@pytest.mark.parametrize("home", ["read-only", "absent", "unset"] if IS_SLOW else ["read-only"])
def test_a_home_that_takes_no_cache(home):
    """As an ordinary user, since root can write anywhere."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        folder.chmod(0o755)
        shutil.copy(COMMAND, folder / "shoal")
        (folder / "k.cu").write_text(KERNEL)
        (folder / "read-only").mkdir(0o555)
        (folder / "scratch").mkdir()
        variables = {"PATH": os.environ["PATH"], "TMPDIR": str(folder / "scratch")}
        if home != "unset":
            variables["HOME"] = str(folder / home)
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        if user:
            for owned in ("read-only", "scratch"):
                os.chown(folder / owned, NOBODY, NOBODY)
        names = set(folder.rglob("*"))
        for words in (
            f"run {LAUNCH} --print y",
            f"check {LAUNCH} --block 1",
            f"tune {LAUNCH} --sweep block=1 --budget 0.05",
        ):
            result = subprocess.run(
                ["./shoal", *words.split()],
                cwd=folder,
                env=variables,
                capture_output=True,
                timeout=120,
                **user,
            )
            assert result.returncode == 0, result.stderr
            assert "--print" not in words or b"2 4 6 8" in result.stdout
        assert set(folder.rglob("*")) == names
