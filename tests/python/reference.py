"""NumPy's stable order, extended to descending and to NaN first, and comparison by bits."""

import numpy as np


def argsort(a, axis=-1, descending=False, nan_first=False):
    if not descending and not nan_first:
        return np.argsort(a, axis, kind="stable")
    if axis is None:
        a, axis = a.ravel(), -1
    return np.argsort(ranks_of(a, descending, nan_first), axis, kind="stable")


def ranks_of(a, descending, nan_first):
    """Integers that rise in the order asked for, with one for every NaN and NaT."""
    native = a.astype(a.dtype.newbyteorder("="))
    ranks = np.unique(native.ravel(), return_inverse=True)[1].reshape(a.shape)
    missing = -a.size if nan_first else a.size
    return np.where(native != native, missing, -ranks if descending else ranks)


def sort(a, axis=-1, descending=False, nan_first=False):
    # Moving the bits as integers keeps signalling NaNs out of the floating-point unit.
    bits = a.view(f"u{a.itemsize}")
    return np.take_along_axis(bits, argsort(a, axis, descending, nan_first), axis).view(a.dtype)


def assert_same(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert actual.tobytes() == expected.tobytes(), f"{actual!r}\nis not\n{expected!r}"
