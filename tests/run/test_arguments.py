"""The ARG=VALUE forms of shoal run, and --print, --save and --expect."""

import json
from pathlib import Path

import numpy as np
import pytest
from command import assert_fails
from launching import output_of, run
from numpy.testing import assert_array_equal

TYPES = {
    "bool": np.bool_,
    "int8_t": np.int8,
    "uint8_t": np.uint8,
    "int16_t": np.int16,
    "uint16_t": np.uint16,
    "int32_t": np.int32,
    "uint32_t": np.uint32,
    "int64_t": np.int64,
    "uint64_t": np.uint64,
    "float": np.float32,
    "double": np.float64,
}
# One source serves all tests, since each compilation takes a while. Most kernels are never run.
SOURCE = (
    "struct pair { float a, b; };\n"
    "__global__ void put("
    + ", ".join(f"{name} {name}_in, {name} *{name}_out" for name in TYPES)
    + ") {"
    + "".join(f"{name}_out[1] = {name}_in;" for name in TYPES)
    + "}\n"
    "__global__ void keep(float *x, const uint8_t *y, int n) { if (n) x[0] = y[0]; }\n"
    "__global__ void swap(struct pair *p) { float a = p->a; p->a = p->b; p->b = a; }\n"
    "__global__ void push(shoal_ring *r) { shoal_ring_push(r, 7); shoal_ring_push(r, 8); }\n"
    "typedef shoal_ring inbox;\n"
    "__global__ void post(inbox *r) { shoal_ring_push(r, 9); }\n"
)


def kernel(name, words):
    return run(SOURCE, f"--kernel {name} --block 1 {words}")


def keep(words, **values):
    values = {"x": "zeros:2", "y": "zeros:1", "n": 0, **values}
    return kernel("keep", words + "".join(f" {name}={value}" for name, value in values.items()))


def printed(text):
    return [line.split()[2:] for line in text.splitlines()]


def test_extremes_of_every_type_are_exact():
    extremes = {"bool": (0, 1), "float": ("-3.4028235e+38", "0.1"), "double": ("-inf", 0.1 + 0.2)}
    for name, dtype in TYPES.items():
        if name not in extremes:
            extremes[name] = (np.iinfo(dtype).min, np.iinfo(dtype).max)
    words = [
        f"{name}_in={high} {name}_out=list:{low},0 --print {name}_out --save {name}_out={name}.npy"
        for name, (low, high) in extremes.items()
    ]
    text = output_of(kernel("put", " ".join(words)))
    assert printed(text) == [[str(low), str(high)] for low, high in extremes.values()]
    for name, pair in extremes.items():
        assert_array_equal(np.load(f"{name}.npy"), np.array(pair, TYPES[name]), strict=True)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("list:1.5,-0,1e3,2^4,0x10,0.5f,nan,true", "1.5 -0 1000 16 16 0.5 nan 1"),
        ("list:", ""),
        ("zeros:3", "0 0 0"),
        ("iota:2^2", "0 1 2 3"),
    ],
)
def test_forms(value, text):
    assert printed(output_of(keep("--print x", x=value))) == [text.split()]


def test_random_keeps_to_its_bounds_and_its_seed():
    def draw(words, x="random:5000:-2:3", y="random:5000:250:256"):
        output_of(keep(f"{words} --save x=x.npy --save y=y.npy", x=x, y=y))
        return np.load("x.npy"), np.load("y.npy")

    x, y = draw("")
    assert -2 <= x.min() < -1.9
    assert 2.9 < x.max() < 3
    assert set(y) == set(range(250, 256))
    assert_array_equal(draw("--seed 1", y="zeros:1")[0], x)
    assert (draw("--seed 2")[0] != x).mean() > 0.99
    x, y = draw("", "random:5000", "random:5000")
    assert 0 <= x.min() < x.max() < 1
    assert set(y) == set(range(100))
    assert abs(np.corrcoef(x, y)[0, 1]) < 0.1


@pytest.mark.parametrize("dtype", ["<f4", ">f4"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_files_are_read_as_numpy_reads_them(dtype, order):
    array = np.arange(24, dtype=dtype).reshape(2, 3, 4).copy(order)
    np.save("x.npy", array)
    text = output_of(keep("--print x --expect x=x.npy --save x=x.npy", x="x.npy"))
    assert printed(text) == [list(map(str, range(24)))]
    assert_array_equal(np.load("x.npy"), array)


def test_structs_and_rings():
    np.save("p.npy", np.float32([1, 2]))
    assert output_of(kernel("swap", "p=p.npy --print p")) == "p = 2 1\n"
    assert output_of(kernel("swap", "p=f32:list:3,4 --print p")) == "p = 4 3\n"
    assert output_of(kernel("swap", "p=iota:1 --print p")) == "p = 1 0\n"
    assert output_of(kernel("push", "r=ring:5 --print r")) == "r = 7 8\n"
    assert output_of(kernel("push", "r=ring:1 --print r")) == "r = 7\n"
    assert_fails(kernel("push", "r=zeros:500"), 2, "r=ring:CAPACITY")
    assert output_of(kernel("post", "r=ring:2 --print r")) == "r = 9\n"
    assert_fails(kernel("swap", "p=ring:2"), 2, "unknown form 'ring:'")


def test_an_output_left_unwritten_gets_a_warning():
    result = keep("", x="out:5", n=1)
    assert result.returncode == 0
    assert b"left 4 of x's 5 elements unwritten, first x[1]" in result.stderr


def test_expect():
    np.save("e.npy", np.float32([np.nan, 0, 1000, np.inf]))
    output_of(keep("--expect x=e.npy", x="list:nan,-0,1000,inf"))
    output_of(keep("--expect x=e.npy --tolerance 1e-3", x="list:nan,0.0005,1000.5,inf"))
    assert_fails(
        keep("--expect x=e.npy --tolerance 1e-3", x="list:nan,0,1002,3e38"),
        1,
        "x is not as expected in 2 of its 4 elements: x[2] is 1002, not 1000",
    )
    assert_fails(keep("--expect x=e.npy", x="list:nan,0"), 1, "it has 2 elements, not 4")


def test_json_holds_values_and_verdicts():
    np.save("e.npy", np.float32([1, 2, 3]))
    result = keep("--json --print x --expect x=e.npy --save x=x.npy", x="list:1,nan,-inf")
    report = json.loads(result.stdout, parse_constant=pytest.fail)
    assert (result.returncode, report["ok"]) == (1, False)
    assert (report["kernel"], report["device"]) == ("keep", "cpu")
    assert report["buffers"] == {
        "x": {
            "type": "f32",
            "count": 3,
            "mismatches": 2,
            "first_mismatch": 1,
            "values": [1, "nan", "-inf"],
        }
    }
    assert_array_equal(np.load("x.npy"), [1, np.nan, -np.inf])


@pytest.mark.parametrize(
    ("words", "values", "phrase"),
    [
        ("", {"n": "1.5"}, "n needs a whole number from -2147483648 to 2147483647, not '1.5'"),
        ("", {"n": "2^31"}, "not '2^31'"),
        ("", {"n": "zeros:3"}, "not 'zeros:3'"),
        ("", {"x": "5"}, "x is a pointer"),
        ("", {"x": "list:1,,2"}, "not ''"),
        ("", {"x": "list:1e39"}, "a float32 can hold"),
        ("", {"y": "list:-1"}, "from 0 to 255"),
        ("", {"y": "iota:257"}, "the largest uint8"),
        ("", {"y": "out:4"}, "y points to const"),
        ("", {"x": "zeros:-1"}, "not '-1'"),
        ("", {"x": "zero:4"}, "did you mean 'zeros:'?"),
        ("", {"x": "ones:4"}, "unknown form 'ones:'"),
        ("", {"x": "random:4:1"}, "both bounds"),
        ("", {"x": "random:4:1:1"}, "LOW below HIGH"),
        ("", {"x": "random:4:0:inf"}, "finite"),
        ("", {"y": "random:4:0:257"}, "not '257'"),
        ("", {"x": "absent.npy"}, "absent.npy: can't open"),
        ("", {"x": "k.cu"}, "k.cu: is no .npy file"),
        ("", {"x": "doubles.npy"}, 'holds float64, but x needs float32; convert it with .astype("'),
        ("", {"z": "1"}, "no parameter 'z':\n  keep(float *x, const uint8_t *y, int n)\n"),
        ("n=1", {}, "n is given more than once"),
        ("--print z", {}, "no parameter 'z'"),
        ("--print x=x.npy", {}, "--print needs a name"),
        ("--print n", {}, "n is a scalar"),
        ("--save x=absent/x.npy", {}, "absent/x.npy"),
        ("--save x=- --print x", {}, "garble"),
        ("--expect x=doubles.npy", {}, "holds float64"),
    ],
)
def test_bad_values(words, values, phrase):
    np.save("doubles.npy", np.zeros(2))
    Path("kept.npy").write_text("kept")
    assert_fails(keep(f"--save x=kept.npy {words}", **values), 2, phrase)
    assert Path("kept.npy").read_text() == "kept"
    assert {path.name for path in Path().iterdir()} == {"doubles.npy", "k.cu", "kept.npy"}


def test_missing_values_are_all_named():
    assert_fails(kernel("keep", "y=zeros:1"), 2, "missing a value for x, n;", "keep(float *x")
