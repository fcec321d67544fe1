"""A `DataArray` brings its cell size, CRS and nodata."""

from pathlib import Path

import numpy as np
import pytest
import rasterio
import rioxarray
import xarray
from numpy.testing import assert_allclose, assert_equal
from rasterio import Affine

import archipel

KOREA = Path(__file__).parent.parent / "examples" / "korea.tif"
ROW = np.array([[1, 0, 0, 1], [0, 0, 0, 0]])


@pytest.mark.parametrize("masked", [False, True])
@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        ("EPSG:32652", Affine(30, 0, 3e5, 0, -20, 4e6)),
        ("EPSG:2263", Affine(10, 0, 1e6, 0, -10, 2e5)),
        ("EPSG:32652", Affine(24, 18, 3e5, 18, -24, 4e6)),
        ("EPSG:4326", Affine(12, 0, -180, 0, -0.1, 70)),
        ("EPSG:3857", Affine(1000, 0, 1e6, 0, -1000, 8e6)),
    ],
)
def test_equals_the_file_it_was_opened_from(rng, tmp_path, crs, transform, masked):
    file = tmp_path / "map.tif"
    profile = {"width": 30, "height": 20, "count": 1, "dtype": "uint8", "nodata": 255}
    with rasterio.open(file, "w", crs=crs, transform=transform, **profile) as raster:
        raster.write(rng.choice(np.uint8([0, 1, 2, 255]), (1, 20, 30)))
    opened = rioxarray.open_rasterio(file, masked=masked)
    assert archipel.bridge(opened).unit == archipel.bridge(file).unit
    assert_equal(archipel.islands(opened), archipel.islands(file))


def test_a_slice_is_placed_by_its_coordinates():
    part = rioxarray.open_rasterio(KOREA)[0, 5::2, 60:3:-3]
    table = archipel.islands(part)
    centres = np.interp(table["centroid_col"], np.arange(part.x.size), part.x)
    assert_allclose(table["centroid_x"], centres)


def test_dimensions_in_either_order():
    array = xarray.DataArray(ROW, {"y": [50, 0], "x": [0, 10, 20, 30]})
    assert archipel.bridge(array).length == archipel.bridge(array.T).length == 30
    assert archipel.bridge(array.T).ends == ((0, 0), (3, 0))


def test_without_coordinates_it_is_a_plain_grid():
    assert archipel.bridge(xarray.DataArray(ROW, dims=["y", "x"])) == archipel.bridge(ROW)


def test_single_precision_longitudes_still_wrap():
    lon = (np.arange(3600) / 10 - 179.95).astype(np.float32)
    land = np.zeros((2, 3600), bool)
    land[0, [0, -1]] = True
    assert archipel.label(xarray.DataArray(land, {"lat": [0.1, 0], "lon": lon}))[1] == 1


def test_uneven_coordinates_are_refused_until_settled():
    array = xarray.DataArray(ROW, {"y": [50, 0], "x": [0, 10, 20, 90]})
    with pytest.raises(ValueError, match="'x' is not evenly spaced"):
        archipel.bridge(array)
    assert archipel.label(array)[1] == 2
    assert archipel.bridge(array, metric="steps").length == 2
    assert archipel.bridge(array, cell_size=2).length == 6


def test_degrees_are_never_a_length():
    array = xarray.DataArray(ROW, {"y": [0.1, 0], "x": [0, 0.1, 0.2, 0.3]})
    with pytest.raises(ValueError, match="crs="):
        archipel.bridge(array)
    for crs in ("EPSG:4326", 4326, rasterio.CRS.from_epsg(4326)):
        assert archipel.bridge(array, crs=crs).length == pytest.approx(33_396, abs=1)


def test_a_dataset_is_told_to_pick_a_variable():
    with pytest.raises(TypeError, match="forest"):
        archipel.label(xarray.Dataset({"forest": (["y", "x"], ROW)}))


def test_bands():
    stack = xarray.DataArray([ROW * 0, ROW], dims=["band", "y", "x"])
    with pytest.raises(ValueError, match="band="):
        archipel.label(stack)
    assert archipel.label(stack, band=2)[1] == 2
    assert archipel.label(stack.transpose("y", "x", "band"), band=2)[1] == 2


def test_a_grid_mapping_of_any_name_survives_arithmetic():
    array = xarray.DataArray(ROW, {"y": [9e6 + 30, 9e6], "x": [0, 30, 60, 90]}, ("y", "x"))
    expected = archipel.bridge(array.rio.write_crs(3857))
    found = archipel.bridge(array.rio.write_crs(3857, grid_mapping_name="crs") > 0)
    assert (found.length, found.unit) == (expected.length, "m")


@pytest.mark.parametrize(
    ("dims", "longitudes"),
    [
        (("lat", "lon"), [178, 179, -180, -179]),
        (("lat", "lon"), np.float32([358.1, 359.1, 0.1, 1.1])),
        (("y", "x"), [0, 1, 2, 3]),
    ],
)
def test_longitudes_may_start_again_or_lie_along_a_bare_dimension(dims, longitudes):
    array = xarray.DataArray(ROW, {"lat": (dims[0], [0, -1]), "lon": (dims[1], longitudes)}, dims)
    assert_allclose(archipel.bridge(array).length, 6378137 * np.radians(3), rtol=1e-5)


def test_a_lone_row_has_square_cells():
    array = xarray.DataArray(ROW[:1], {"y": [4e6], "x": [0, 30, 60, 90]}, ("y", "x"))
    assert_equal(archipel.islands(array.rio.write_crs(32633))["area"], [900, 900])


def test_two_values_for_missing_cells_are_refused():
    cells = xarray.DataArray([[1, 9, 8]], attrs={"_FillValue": 9, "missing_value": 8})
    with pytest.raises(ValueError, match=r"several values for missing cells, \[8, 9\]"):
        archipel.label(cells)
    assert archipel.label(cells.assign_attrs(missing_value=np.nan))[1] == 2
