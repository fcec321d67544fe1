"""Wrong input raises the usual exception, with the cause in Python's spelling."""

import numpy as np
import pytest

import archipel

SEA = [[1, 0, 1]]


@pytest.mark.parametrize(
    ("given", "error", "cause"),
    [
        ([1, 0, 1], ValueError, r"2-D.*\(3,\)"),
        (np.zeros((5, 5, 3)), ValueError, "colour.*band="),
        ([[1, 0], [1]], ValueError, "row 0 has 2 cells, and row 1 has 1"),
        (None, TypeError, "not NoneType"),
        ({"a": 1}, TypeError, "not dict"),
        ([[1, {}]], TypeError, "not dict"),
        ([[1j]], TypeError, "complex"),
        (np.zeros((1, 1), "M8[s]"), TypeError, "datetime64"),
        ([[0.25, 1]], ValueError, r'0\.25.*land="0\.5\.\."'),
        (["#.", ".#"], ValueError, "land="),
        (["LW", "LL", "L"], ValueError, "line 3, column 2: expected 2 cells"),
        ("no--such--land.tif", FileNotFoundError, "no--such--land.tif"),
        (".", OSError, "directory"),
    ],
)
def test_maps(given, error, cause):
    with pytest.raises(error, match=cause):
        archipel.label(given)


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"conectivity": 8}, TypeError, "conectivity"),
        ({"connectivity": 6}, ValueError, "4 or 8"),
        ({"connectivity": "8"}, TypeError, "connectivity"),
        ({"connectivity": 2**70}, ValueError, "connectivity"),
        ({"metric": "manhattan"}, ValueError, "euclidean"),
        ({"between": "corners"}, ValueError, "edges"),
        ({"metric": "steps", "between": "edges"}, ValueError, 'between="edges"'),
        ({"metric": "steps", "cell_size": 2}, ValueError, "cell_size"),
        ({"cell_size": 0}, ValueError, "cell size"),
        ({"cell_size": float("nan")}, ValueError, "cell size"),
        ({"cell_size": (1, 2, 3)}, ValueError, "cell_size"),
        ({"threads": 0}, ValueError, "threads"),
        ({"threads": -1}, ValueError, "threads"),
        ({"wrap": "no"}, TypeError, "wrap"),
        ({"land": "5..1"}, ValueError, "lower end"),
        ({"land": b"1"}, TypeError, "land"),
        ({"land": [None]}, TypeError, "land"),
        ({"land": np.ones((1, 3), bool)}, TypeError, "land"),
    ],
)
def test_options(options, error, cause):
    with pytest.raises(error, match=cause) as raised:
        archipel.bridge(SEA, **options)
    assert "--" not in str(raised.value)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: archipel.bridge([[1, 0, 2]]), ValueError, "any_class=True"),
        (lambda: archipel.links(SEA), ValueError, "within= or spanning=True"),
        (lambda: archipel.links(SEA, within=1, spanning=True), ValueError, "not both"),
        (lambda: archipel.links(SEA, within=-1), ValueError, "within"),
        (lambda: archipel.links(SEA, within="far"), ValueError, "500m.*not 'far'"),
        (lambda: archipel.links(SEA, within=[1]), TypeError, "within"),
        (lambda: archipel.distance([[0]]), ValueError, "no land"),
        (lambda: archipel.path(SEA, (0, 0), (0, 3)), ValueError, r"\(0, 3\)"),
        (lambda: archipel.path(SEA, (0, -1), (0, 0)), ValueError, r"\(0, -1\)"),
        (lambda: archipel.path(SEA, (0, 2**32), (0, 0)), ValueError, "4294967296"),
        (lambda: archipel.path(SEA, (0, 0.5), (0, 0)), ValueError, "start holds 0.5"),
        (lambda: archipel.path(SEA, 0, 2), ValueError, r"\(row, col\)"),
        (lambda: archipel.path(SEA, cross=-1), ValueError, "cross"),
        (lambda: archipel.path(SEA, cross=1, metric="euclidean"), ValueError, "steps"),
        (lambda: archipel.path_lengths(SEA, [(0, 0)], []), ValueError, "1 starts but 0 goals"),
        (lambda: archipel.path_lengths(SEA, [(0, 0)], [(5, 0)]), ValueError, r"\(5, 0\)"),
    ],
)
def test_arguments(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_a_cut_off_file(tmp_path):
    file = tmp_path / "map.npy"
    np.save(file, np.ones((50, 50)))
    file.write_bytes(file.read_bytes()[:500])
    with pytest.raises(ValueError, match="cut off"):
        archipel.label(file)


def test_a_guess_about_a_file_is_a_warning(tmp_path):
    (tmp_path / "map.csv").write_text("My map\n1,0,1\n1,0,1\n")
    with pytest.warns(archipel.MapWarning, match="line 1"):
        assert archipel.label(tmp_path / "map.csv")[1] == 2


def test_a_label_image_gets_a_hint_and_empty_gaps():
    with pytest.warns(archipel.MapWarning, match="any_class=True") as warnings:
        table = archipel.islands([[1, 0, 2]])
    assert warnings[0].filename == __file__
    assert np.isnan(table["gap"]).all()
    assert (table["nearest"].tolist(), table["to_row"].tolist()) == ([0, 0], [-1, -1])


@pytest.mark.parametrize(
    "call",
    [
        archipel.diameter,
        lambda lazy: archipel.distance(lazy, sources=[(0, 0)]),
        archipel.path,
        lambda lazy: archipel.path_lengths(lazy, [], []),
        lambda lazy: archipel.islands(lazy, diameter=True),
        lambda lazy: archipel.links(lazy, spanning=True, cost="*:1"),
    ],
)
def test_a_dask_array_is_refused_and_not_loaded(call):
    import dask.array
    import xarray

    lazy = dask.array.ones((4, 4)).map_blocks(lambda _: pytest.fail("loaded"), meta=np.ones((0, 0)))
    for given in (lazy, xarray.DataArray(lazy)):
        with pytest.raises(TypeError, match="one machine"):
            call(given)
