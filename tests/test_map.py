"""`archipel.Map`, and results that keep what the map knew."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import rioxarray
import xarray
from numpy.testing import assert_equal

import archipel

KOREA = "examples/korea.tif"


@pytest.mark.parametrize("options", [{}, {"cell_size": (2, 3)}, {"objects": True, "wrap": True}])
def test_methods_equal_the_functions(rng, options):
    cover = rng.choice([0, 1, 2], (30, 40), p=[0.2, 0.6, 0.2])
    cells = np.argwhere(cover)[::97]
    kept = archipel.Map(cover, **options)
    for name, arguments in [
        ("label", {}),
        ("bridge", {}),
        ("bridge", {"between": "edges"}),
        ("diameter", {}),
        ("islands", {"diameter": True, "any_class": True}),
        ("links", {"within": 3}),
        ("distance", {"metric": "euclidean"}),
        ("nearest", {"threads": 1}),
        ("path", {"start": cells[0], "goal": cells[-1]}),
        ("path_lengths", {"starts": cells, "goals": cells[::-1]}),
    ]:
        expected = getattr(archipel, name)(cover, **arguments, **options)
        assert_equal(getattr(kept, name)(**arguments), expected, name)


def test_a_map_is_read_once():
    level = np.ones((3, 3))
    kept = archipel.Map(level)
    level[:] = 0
    assert kept.path().length == 4
    with pytest.raises(TypeError, match=r"give that to archipel\.Map"):
        kept.path(connectivity=8)
    with pytest.raises(ValueError, match="does not apply"):
        kept.path(any_class=True)


def test_queries_from_several_threads(rng):
    land = rng.random((200, 200)) < 0.8
    kept, cells = archipel.Map(land), rng.permutation(np.argwhere(land))[:200]
    with ThreadPoolExecutor(4) as pool:
        walks = list(pool.map(kept.path, cells[:100], cells[100:]))
    lengths = [walk.length if walk else np.inf for walk in walks]
    assert_equal(lengths, archipel.path_lengths(land, cells[:100], cells[100:]))


def test_an_end_off_land_is_told_the_nearest_land():
    with pytest.warns(archipel.MapWarning, match=r"\(0, 3\) is not land.*at \(1, 2\)"):
        assert archipel.path([[1, 0, 0, 0], [1, 1, 1, 0]], (0, 0), (0, 3)) is None


def test_cells_by_their_coordinates():
    kept = archipel.Map(KOREA)
    table = kept.islands()
    for row, col, x, y in zip(*(table[f"from_{n}"] for n in ("row", "col", "x", "y")), strict=True):
        assert kept.cell(x, y) == (row, col)
    with pytest.raises(ValueError, match="off the map"):
        kept.cell(0, 0)


def test_tables_know_their_unit():
    table = archipel.islands(KOREA)
    assert isinstance(table, dict)
    assert pickle.loads(pickle.dumps(table)).unit == table.to_pandas().attrs["unit"] == "m"


def test_tables_go_to_geopandas_with_their_shapes():
    islands = archipel.islands("examples/cover.tif", land=[41, 42, 43]).to_geopandas()
    assert islands.crs == rioxarray.open_rasterio("examples/cover.tif").rio.crs
    np.testing.assert_allclose(islands.geometry.area, islands["area"])
    links = archipel.links("examples/cover.tif", land=[41, 42, 43], within=200).to_geopandas()
    np.testing.assert_allclose(links.geometry.length, links["gap"])
    routes = archipel.links([[1, 2, 1], [0, 0, 0]], land=1, spanning=True, cost="2:99,*:1")
    assert routes.to_geopandas().geometry.length[0] == pytest.approx(routes["length"][0])


@pytest.mark.parametrize("keep", [lambda map: map, archipel.Map])
def test_a_data_array_gives_data_arrays_that_are_still_in_metres(keep):
    korea = rioxarray.open_rasterio(KOREA).rio.write_nodata(255)
    labels, _ = archipel.label(keep(korea))
    for raster in labels, archipel.distance(keep(korea)), *archipel.nearest(keep(korea)):
        assert isinstance(raster, xarray.DataArray)
        assert (raster.dims, raster.rio.crs, raster.rio.nodata) == (("y", "x"), korea.rio.crs, None)
    again = archipel.links(labels, within="5km", objects=True)
    assert_equal(again["gap"], archipel.links(korea, within=5000)["gap"])
