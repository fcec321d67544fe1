"""A `DataArray` brings its cell size, CRS and nodata."""

from pathlib import Path

import numpy as np
import pyproj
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


def placed(x, y, units, mapping=None):
    coords = {"y": ("y", y, {"units": units}), "x": ("x", x, {"units": units})}
    return xarray.DataArray(
        ROW, coords | ({"crs": ((), 0, mapping)} if mapping else {}), ("y", "x")
    )


def test_coordinates_in_km():
    array = placed([500, 501, 502, 503], [4001, 4000], "km")
    assert (archipel.bridge(array).length, archipel.bridge(array).unit) == (3, "km")
    for bridge in archipel.bridge(array.rio.write_crs(32633)), archipel.bridge(array, crs=32633):
        assert (bridge.length, bridge.unit) == (3000, "m")
    in_km = "+proj=utm +zone=33 +datum=WGS84 +units=km"
    assert archipel.bridge(array, crs=in_km).length == 3


def test_longitudes_in_radians():
    radians = {"units": "radians"}
    coords = {"lat": ("lat", [0, -0.01], radians), "lon": ("lon", np.arange(4) / 100, radians)}
    assert_allclose(archipel.bridge(xarray.DataArray(ROW, coords)).length, 6378137 * 0.03)


@pytest.mark.parametrize("has_wkt", [False, True])
@pytest.mark.parametrize(
    ("system", "x", "y", "units"),
    [
        ("EPSG:3413", 0, -4e6, "km"),
        ("EPSG:3031", 3e6, 3e6, "m"),
        ("EPSG:6933", 1e6, 7e6, "m"),
        ("EPSG:3035", 0, 0, "km"),
        ("EPSG:5070", 0, 5e6, "m"),
        ("EPSG:3395", 0, 8e6, "m"),
        ("EPSG:32633", 3e6, 0, "km"),
        ("+proj=sinu +R=6371007.181", 1e7, 4e6, "m"),
        ("+proj=lcc +lat_1=25 +lat_0=25 +lon_0=265 +R=6371229", 0, 4e6, "km"),
        ("+proj=geos +h=35786023 +lon_0=-75 +sweep=x +ellps=GRS80", -2e6, 4e6, "rad"),
    ],
)
def test_a_cf_grid_mapping(system, x, y, units, has_wkt):
    crs = pyproj.CRS(system)
    mapping = {key: value for key, value in crs.to_cf().items() if has_wkt or key != "crs_wkt"}
    metres = {"m": 1, "km": 1000, "rad": 35786023}[units]
    for key in {"false_easting", "false_northing"} & mapping.keys():
        mapping[key] /= metres
    xs, ys = x + 2000.0 * np.arange(4), y - 2000.0 * np.arange(2)
    to_earth = pyproj.Transformer.from_crs(crs, crs.geodetic_crs, always_xy=True)
    length = crs.get_geod().line_length(*to_earth.transform(xs[[0, 3]], ys[[0, 0]]))
    bridge = archipel.bridge(placed(xs / metres, ys / metres, units, mapping))
    assert (bridge.length, bridge.unit) == (pytest.approx(length, rel=1e-3), "m")


def test_a_grid_mapping_that_was_left_behind_is_noted():
    array = placed([0, 10, 20, 30], [10, 0], "m").assign_attrs(grid_mapping="crs")
    with pytest.warns(archipel.MapWarning, match="decode_coords"):
        archipel.bridge(array)


def test_a_mask_does_not_inherit_nodata():
    mask = xarray.DataArray(ROW > 0, attrs={"_FillValue": 1, "scale_factor": 0.1})
    assert archipel.label(mask)[1] == 2


@pytest.mark.parametrize("part", [np.s_[:, :], np.s_[3:, 5:], np.s_[15:2:-2, ::3], np.s_[4:5, 2:]])
def test_a_slice_of_a_rotated_raster(rng, tmp_path, part):
    profile = {"width": 30, "height": 20, "count": 1, "dtype": "uint8", "crs": 32652}
    transform = Affine(24, 18, 3e5, 18, -24, 4e6)
    with rasterio.open(tmp_path / "map.tif", "w", transform=transform, **profile) as raster:
        raster.write(rng.choice(np.uint8([0, 1]), (1, 20, 30)))
    array = rioxarray.open_rasterio(tmp_path / "map.tif")[0][part]
    for each in (array, array.T):
        table = archipel.islands(each)
        ends = table["from_row"], table["from_col"]
        assert_allclose(table["from_x"], each.xc.values[ends])
        assert_allclose(table["from_y"], each.yc.values[ends])


@pytest.mark.parametrize("chunked", [False, True])
def test_land_sees_the_scaled_values(chunked):
    attrs = {"scale_factor": np.float32(0.1), "add_offset": 0.0, "_FillValue": 99}
    array = xarray.DataArray(np.int16([[3, 2, 99, 2, 3, 7]]), attrs=attrs)
    array = array.chunk(3) if chunked else array
    assert archipel.label(array, land="0.3..")[1] == 2
    assert archipel.label(array, land="..0.3")[1] == 2


def test_a_volume_takes_its_spacing_from_its_coordinates():
    cells = np.zeros((3, 2, 2), "u1")
    cells[[0, 2], 0, 0] = 1
    steps = {"z": [0, 2, 4], "y": [0, 0.5], "x": [0, 0.5]}
    coords = {dim: (dim, at, {"units": "micrometer"}) for dim, at in steps.items()}
    array = xarray.DataArray(cells, coords, ("z", "y", "x"))
    for bridge in archipel.bridge(array), archipel.bridge(array.rename(z="time"), volume=True):
        assert (bridge.length, bridge.unit) == (4, "µm")
    with pytest.raises(ValueError, match="volume=True"):
        archipel.bridge(array.rename(z="time"))
