"""NumPy's stable order, extended to descending, and comparison by bits."""

import numpy as np


def argsort(a, axis=-1, descending=False):
    if not descending:
        return np.argsort(a, axis, kind="stable")
    if axis is None:
        a, axis = a.ravel(), -1
    return np.argsort(falling_ranks(a), axis, kind="stable")


def falling_ranks(a):
    """Integers that rise as the keys fall, with NaN and NaT above all others."""
    native = a.astype(a.dtype.newbyteorder("="))
    ranks = np.unique(native.ravel(), return_inverse=True)[1].reshape(a.shape)
    return np.where(native != native, 1, -ranks)


def sort(a, axis=-1, descending=False):
    # Moving the bits as integers keeps signalling NaNs out of the floating-point unit.
    bits = a.view(f"u{a.itemsize}")
    return np.take_along_axis(bits, argsort(a, axis, descending), axis).view(a.dtype)


def assert_same(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert actual.tobytes() == expected.tobytes(), f"{actual!r}\nis not\n{expected!r}"
