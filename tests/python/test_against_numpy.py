"""Every sort against NumPy, on arrays of any dtype, shape, strides, byte order and alignment."""

import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes
from reference import assert_same

import shoal

DTYPES = [*"?bBhHiIlLqQefd", "M8[ns]", "M8[D]", "m8[s]"]
SHAPES = array_shapes(min_dims=1, max_dims=4, min_side=0, max_side=6) | st.tuples(
    st.integers(1, 3), st.integers(7, 3000)
)
ORDERS = st.fixed_dictionaries({"descending": st.booleans(), "nan_first": st.booleans()})
pytestmark = pytest.mark.filterwarnings("ignore:invalid value encountered")


def random_keys(random, dtype, shape):
    """Any bits, mixed with repeats of the extremes: both zeros, NaNs of both signs, and NaT."""
    unsigned = np.dtype(f"u{dtype.itemsize}")
    top = 1 if dtype.kind == "b" else np.iinfo(unsigned).max
    bits = random.integers(0, top, shape, unsigned, endpoint=True)
    extremes = np.array([0, 1, top, top // 2, top // 2 + 1, top - 1], unsigned)
    bits = np.where(random.random(shape) < random.random(), random.choice(extremes, shape), bits)
    return bits.astype(unsigned.newbyteorder(dtype.byteorder)).view(dtype)


@st.composite
def arrays(draw, shapes=SHAPES):
    dtype = np.dtype(draw(st.sampled_from(DTYPES))).newbyteorder(draw(st.sampled_from("=S")))
    shape = draw(shapes)
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    steps = [draw(st.sampled_from([1, 1, -1, 2])) for _ in shape]
    whole = [abs(step) * side for step, side in zip(steps, shape, strict=True)]
    offset = draw(st.sampled_from([0, 1]))
    memory = np.zeros(int(np.prod(whole)) * dtype.itemsize + offset, np.uint8)
    a = memory[offset:].view(dtype).reshape(whole, order=draw(st.sampled_from("CF")))
    a = a[tuple(slice(None, None, step) for step in steps)]
    a[...] = random_keys(random, dtype, shape)
    return a


def axes_of(a):
    return st.integers(-a.ndim, a.ndim - 1)


@given(arrays(), ORDERS, st.data())
def test_sort(a, how, data):
    axis = data.draw(axes_of(a) | st.none())
    before = a.copy()
    a.flags.writeable = False
    result = shoal.sort(a, axis, **how)
    assert_same(result, reference.sort(a, axis, **how))
    if not any(how.values()):
        assert_same(result, np.sort(a, axis, kind="stable"))
    assert result.flags.writeable
    assert_same(a, before)


@given(arrays(), ORDERS, st.data())
def test_sort_in_place(a, how, data):
    axis = data.draw(axes_of(a))
    expected = reference.sort(a, axis, **how)
    assert shoal.sort(a, axis, **how, in_place=True) is a
    assert_same(a, expected)


@given(arrays(), ORDERS, st.data())
def test_argsort(a, how, data):
    axis = data.draw(axes_of(a) | st.none())
    before = a.copy()
    a.flags.writeable = False
    expected = reference.argsort(a, axis, **how)
    assert_same(shoal.argsort(a, axis, **how), expected)
    assert_same(a, before)


@given(arrays(), ORDERS, st.integers(0, 8), st.data())
def test_argsort_first(a, how, k, data):
    axis = data.draw(axes_of(a) | st.none())
    order = reference.argsort(a, axis, **how)
    expected = order.swapaxes(axis or 0, 0)[:k].swapaxes(axis or 0, 0)
    assert_same(shoal.argsort_first(a, k, axis, **how), expected)


@given(SHAPES, st.data())
def test_lexsort(shape, data):
    keys = data.draw(st.lists(arrays(st.just(shape)), min_size=1, max_size=3))
    axis = data.draw(axes_of(keys[0]))
    native = [key.astype(key.dtype.newbyteorder("=")) for key in keys]
    assert_same(shoal.lexsort(keys, axis), np.lexsort(native, axis))

    descending = [data.draw(st.booleans()) for _ in keys]
    nan_first = [data.draw(st.booleans()) for _ in keys]
    turned = list(map(reference.ranks_of, native, descending, nan_first))
    assert_same(
        shoal.lexsort(keys, axis, descending=descending, nan_first=nan_first),
        np.lexsort(turned, axis),
    )


@pytest.mark.parametrize("dtype", ["f4", "M8[s]", ">m8[D]"])
@pytest.mark.parametrize(
    ("descending", "nan_first", "order"),
    [
        (False, False, [2, 0, 4, 1, 3]),
        (False, True, [1, 3, 2, 0, 4]),
        (True, False, [4, 0, 2, 1, 3]),
        (True, True, [1, 3, 4, 0, 2]),
    ],
)
def test_missing_keys_go_to_the_end_asked_for(dtype, descending, nan_first, order):
    a = np.array([0, 0, -7, 0, 9]).astype(dtype)
    a[[1, 3]] = "nan" if dtype == "f4" else "NaT"
    how = {"descending": descending, "nan_first": nan_first}
    assert_same(shoal.sort(a, **how), a[order])
    assert shoal.argsort(a, **how).tolist() == shoal.lexsort([a], **how).tolist() == order
    assert shoal.argsort_first(a, 3, **how).tolist() == order[:3]
    with pytest.raises(shoal.ArgumentError, match="nan_first has 2 values for 1 keys"):
        shoal.lexsort([a], nan_first=[True, False])


@pytest.mark.parametrize("dtype", ["u1", "f2", "f4", "i8", "M8[ms]"])
@pytest.mark.parametrize("threads", [1, 3])
def test_long_arrays(dtype, threads):
    a = random_keys(np.random.default_rng(1), np.dtype(dtype), 300_001)
    order = np.argsort(a, kind="stable")
    assert_same(shoal.sort(a, threads=threads), a[order])
    assert_same(shoal.argsort(a, threads=threads), order)
    assert_same(shoal.argsort_first(a, 100, threads=threads), order[:100])


@pytest.mark.parametrize("algorithm", ["auto", "bitonic", "radix"])
def test_every_device_and_algorithm(device, algorithm):
    a = random_keys(np.random.default_rng(2), np.dtype("f4"), 5001)
    where = {"device": device, "algorithm": algorithm}
    order = np.argsort(a, kind="stable")
    assert_same(shoal.sort(a, **where), a[order])
    assert_same(shoal.argsort(a, **where), order)
    assert_same(shoal.argsort_first(a, 7, **where), order[:7])
    assert_same(shoal.lexsort([a], **where), order)
    assert_same(shoal.sort(a.reshape(3, -1), **where), np.sort(a.reshape(3, -1), kind="stable"))
    assert_same(shoal.sort(a, nan_first=True, **where), reference.sort(a, nan_first=True))
