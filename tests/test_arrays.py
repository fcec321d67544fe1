"""Every dtype, layout and container gives what a clean array gives."""

import tracemalloc
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal, assert_equal

import archipel

DTYPES = "? i1 u1 <i2 >i2 >u2 <u4 >i4 <i8 >u8 <f2 >f2 <f4 >f4 <f8 >f8 g c8 >c16 O".split()  # noqa: SIM905


def unaligned(array):
    records = np.zeros(array.shape, [("pad", "u1"), ("value", array.dtype)])
    records["value"] = array
    return records["value"]


def shifted(array):
    """Contiguous, but one byte off alignment."""
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = {
    "C": np.ascontiguousarray,
    "Fortran": np.asfortranarray,
    "window": lambda a: np.pad(a, 3)[3:-3, 3:-3],
    "rows reversed": lambda a: a[::-1].copy()[::-1],
    "columns reversed": lambda a: a[:, ::-1].copy()[:, ::-1],
    "turned left": lambda a: np.rot90(np.rot90(a, -1).copy()),
    "turned right": lambda a: np.rot90(np.rot90(a).copy(), -1),
    "Fortran, strided": lambda a: np.asfortranarray(a.repeat(2, axis=0))[::2],
    "unaligned field": unaligned,
    "unaligned Fortran": lambda a: shifted(a.T).T,
    "unaligned": shifted,
    **{
        f"step {n}": lambda a, n=n: np.pad(a[..., None], ((0, 0), (0, 0), (0, n - 1)))[..., 0]
        for n in range(2, 6)
    },
}


@pytest.mark.parametrize("dtype", DTYPES)
def test_dtypes_and_layouts(rng, dtype):
    for shape in [(1, 1), (1, 70), (70, 1), (131, 77)]:
        clean = rng.integers(2 if dtype == "?" else 4, size=shape, dtype=np.uint8)
        expected = archipel.islands(clean, any_class=True), archipel.label(clean)
        for name, layout in LAYOUTS.items():
            if dtype != "O" or "unaligned" not in name:
                array = layout(clean.astype(dtype))
                found = archipel.islands(array, any_class=True), archipel.label(array)
                assert_equal(found, expected, name)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_of_values_and_mask_over_many_strips(rng, layout):
    clean = rng.integers(3, size=(450, 1001), dtype=np.uint8)
    hidden = rng.random(clean.shape) < 0.2
    assert_equal(archipel.label(LAYOUTS[layout](clean)), archipel.label(clean))
    masked = np.ma.MaskedArray(np.asfortranarray(clean), LAYOUTS[layout](hidden))
    assert_equal(archipel.label(masked), archipel.label(clean * ~hidden))


def test_every_half_float():
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16).reshape(256, 256)
    singles = halves.astype(np.float32)
    for land in ("1e-7..3e-5", "6e-5..0.1", "-1000.5..-0.3", "65504..", "-inf", "nan", 0):
        assert_equal(archipel.label(halves, land=land), archipel.label(singles, land=land))


def test_broadcast_arrays():
    line = np.array([[1, 0, 2, 2]])
    for array in (np.broadcast_to(line, (5, 4)), np.broadcast_to(line.T, (4, 5))):
        assert_equal(archipel.label(array), archipel.label(array.copy()))


def test_booleans_whose_bytes_are_not_one():
    assert archipel.label(np.array([[1, 2, 255, 0, 7]], np.uint8).view(bool))[1] == 2


def test_masked_cells_are_never_land():
    array = np.ma.MaskedArray([[0, 0.5, 0]], [[False, True, False]])
    assert archipel.label(array)[1] == 0
    assert archipel.label(array, land="0..1")[1] == 2
    assert archipel.label(np.ma.MaskedArray([[1, 1, 1]]))[1] == 1


@pytest.mark.parametrize(
    "given",
    [
        [[1, 0, 1], [1, 0, 0]],
        ((True, False, True), (True, False, False)),
        [np.array([1, 0, 1]), np.array([1, 0, 0])],
        [[1, None, 1.0], [1, np.nan, 0]],
        [[Fraction(1), 0, Decimal(1)], [1, 0, 0]],
        list(np.ma.masked_equal([[1, 9, 1], [1, 0, 9]], 9)),
        pd.DataFrame({"a": [1, 1], "b": [0.0, None], "c": [True, False]}),
        memoryview(bytes([1, 0, 1, 1, 0, 0])).cast("B", (2, 3)),
        pd.DataFrame([[1, None, 1], [1, 0, 0]], dtype="Int64"),
        ["LWL", "LWW"],
        ["1 0 10", "1 0 0"],
        [list("101"), list("100")],
        np.array([[b"1.0", b"0", b"1"], [b"1", b"0", b"0"]]),
    ],
    ids=lambda given: type(given).__name__,
)
def test_containers(given):
    assert_array_equal(archipel.label(given)[0], [[1, 0, 2], [1, 0, 0]])


def test_symbols():
    assert_array_equal(archipel.label(["#.#", "#.."], land="#")[0], [[1, 0, 2], [1, 0, 0]])
    assert_array_equal(archipel.label(["# #", "#  "], land="#")[0], [[1, 0, 2], [1, 0, 0]])


def test_large_classes_stay_exact():
    classes = [2**64 - 1, 2**64 - 2]
    for array in (np.array([classes], np.uint64), np.array([classes], object)):
        assert archipel.islands(array, any_class=True)["class"].tolist() == classes
        assert archipel.label(array, land=classes[1])[0].tolist() == [[0, 1]]


@pytest.mark.parametrize("shape", [(0, 0), (0, 5), (5, 0)])
def test_an_empty_axis_has_no_islands(shape):
    array = np.zeros(shape)
    labels, count = archipel.label(array)
    assert (labels.shape, count) == (shape, 0)
    assert archipel.bridge(array) is None
    assert archipel.diameter(array) is None
    assert {len(column) for column in archipel.islands(array, diameter=True).values()} == {0}
    assert {len(column) for column in archipel.links(array, spanning=True).values()} == {0}


@pytest.mark.parametrize("dtype", ["u1", ">i2", "f2"])
def test_large_arrays_are_not_copied(dtype):
    array = np.ma.MaskedArray(np.zeros((2000, 2000), dtype), np.zeros((2000, 2000), bool)).T
    archipel.bridge(array[:1])
    tracemalloc.start()
    archipel.bridge(array)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < array.size / 10
