"""Outlines are valid for GEOS and cover just their islands, in every format that GDAL reads."""

import contextlib
import sqlite3
import subprocess
import sys

import numpy as np
import pyogrio
import pyproj
import pytest
import rasterio
import shapely
from rasterio.transform import Affine, xy

import archipel

pytestmark = pytest.mark.filterwarnings("ignore::archipel.MapWarning")

UTM = Affine(30, 0, 500_000, 0, -30, 5_000_000)


def save(folder, cells, crs="EPSG:32633", transform=UTM):
    size = {"count": 1, "height": cells.shape[0], "width": cells.shape[1], "dtype": "uint8"}
    with rasterio.open(folder / "map.tif", "w", crs=crs, transform=transform, **size) as file:
        file.write(cells.astype("u1"), 1)
    return folder / "map.tif"


def run(*arguments, status=0):
    command = [sys.executable, "-m", "archipel", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == status, result.stderr
    return result


def read(path, **options):
    """A layer's description, shapes and columns."""
    about, _, shapes, columns = pyogrio.raw.read(path, **options)
    return about, shapely.from_wkb(shapes), dict(zip(about["fields"], columns, strict=True))


def check_cover(shapes, numbers, labels, x, y):
    """Each shape is a valid MultiPolygon, and holds the centres of its island's cells alone."""
    assert set(shapely.is_valid_reason(shapes)) == {"Valid Geometry"}
    assert set(shapely.get_type_id(shapes)) == {shapely.GeometryType.MULTIPOLYGON}
    assert all(polygon.exterior.is_ccw for polygon in shapely.get_parts(shapes))
    centres, holders = shapely.STRtree(shapes).query(shapely.points(x, y).ravel(), "intersects")
    assert len(centres) == np.count_nonzero(labels)
    np.testing.assert_array_equal(numbers[holders], labels.ravel()[centres])


def centres(shape, transform):
    rows, cols = np.indices(shape).reshape(2, -1)
    return xy(transform, rows, cols)


@pytest.mark.parametrize("density", [0.3, 0.6, 0.85])
@pytest.mark.parametrize("options", [{}, {"connectivity": 8}, {"objects": True}, {"wrap": True}])
def test_outlines_of_noise(rng, density, options):
    cells = (rng.random((50, 60)) < density) * rng.choice([3, 8], (50, 60), p=[0.9, 0.1])
    table = archipel.islands(cells, outlines=True, **options)
    shapes, labels = shapely.from_wkb(table["outline"]), archipel.label(cells, **options)[0]
    check_cover(shapes, table["island"], labels, *centres(cells.shape, Affine.identity()))
    np.testing.assert_array_equal(shapely.area(shapes), table["cells"])


@pytest.mark.parametrize("name", ["out.gpkg", "out.csv"])
@pytest.mark.parametrize("transform", [UTM, Affine(24, 18, 5e5, -18, 24, 5e6)])
def test_files_in_the_maps_own_coordinates(rng, tmp_path, name, transform):
    path = save(tmp_path, rng.random((40, 50)) < 0.55, transform=transform)
    wkt = ["--wkt"] if name.endswith("csv") else []
    run("islands", path, "--connectivity", 8, "-o", tmp_path / name, *wkt)
    _, shapes, columns = read(tmp_path / name)
    labels = archipel.label(path, connectivity=8)[0]
    check_cover(shapes, columns["island"].astype(int), labels, *centres(labels.shape, transform))
    np.testing.assert_allclose(shapely.area(shapes), columns["area"].astype(float))


ON_EARTH = {
    "utm": ("EPSG:32633", UTM),
    "south up": ("EPSG:4326", Affine(0.1, 0, 5, 0, 0.1, 40)),
    "date line on a side": ("EPSG:4326", Affine(1, 0, 160, 0, -1, 10)),
    "date line in a cell": ("EPSG:4326", Affine(1, 0, 160.3, 0, -1, 10)),
    "world": ("EPSG:4326", Affine(9, 0, -180, 0, -6, 90)),
    "world from Greenwich": ("EPSG:4326", Affine(9, 0, 0, 0, -6, 90)),
    "world off centre": ("EPSG:4326", Affine(9, 0, -4, 0, -6, 90)),
    "Fiji": ("EPSG:32760", Affine(1000, 0, 800_000, 0, -1000, 8_150_000)),
    "Pacific": ("EPSG:3832", Affine(5e4, 0, 2.5e6, 0, -5e4, 1e6)),
    "pole at a corner": ("EPSG:3031", Affine(5e4, 0, -1e6, 0, -5e4, 7.5e5)),
    "pole in a cell": ("EPSG:3413", Affine(5e4, 0, -1.01e6, 0, -5e4, 7.62e5)),
    "Mollweide": ("ESRI:54009", Affine(902_005, 0, -18_040_100, 0, -601_337, 9_020_055)),
    "sinusoidal": ("ESRI:54008", Affine(1_001_875, 0, -20_037_500, 0, -666_797, 10_001_955)),
}


@pytest.mark.parametrize("place", ON_EARTH)
@pytest.mark.parametrize(("density", "connectivity"), [(0.5, 8), (0.7, 4), (0.98, 4), (1, 4)])
def test_geojson_anywhere_on_earth(rng, tmp_path, place, density, connectivity):
    crs, transform = ON_EARTH[place]
    path = save(tmp_path, rng.random((30, 40)) < density, crs, transform)
    run("islands", path, "--connectivity", connectivity, "-o", tmp_path / "out.geojson")
    _, shapes, columns = read(tmp_path / "out.geojson")
    assert (np.abs(shapely.get_coordinates(shapes)) <= [180, 90]).all()
    labels = archipel.label(path, connectivity=connectivity)[0]
    to_earth = pyproj.Transformer.from_crs(crs, 4326, always_xy=True)
    x, y = centres(labels.shape, transform)
    lon, lat = to_earth.transform(x, y)
    on_earth = np.abs(to_earth.transform(lon, lat, direction="INVERSE")[0] - x) < 1
    lon = (lon[on_earth] + 180) % 360 - 180
    check_cover(shapes, columns["island"], labels.ravel()[on_earth], lon, lat[on_earth])


def test_a_repeated_meridian_is_outlined_once(tmp_path):
    path = save(tmp_path, np.ones((19, 37)), "EPSG:4326", Affine(10, 0, -5, 0, -10, 95))
    run("islands", path, "-o", tmp_path / "out.geojson")
    assert read(tmp_path / "out.geojson")[1][0].equals(shapely.box(-180, -90, 180, 90))


def test_the_gap_on_request(tmp_path):
    path = save(tmp_path, np.array([[1, 0, 0, 1]]))
    assert "LINESTRING (500015 4999985, 500105 4999985)" in (
        run("islands", path, "--wkt", "--geometry", "gap").stdout
    )
    assert "--wkt" in run("islands", path, "--geometry", "gap", status=2).stderr


@pytest.mark.parametrize(
    "crs",
    [
        "EPSG:32633",
        "EPSG:5514",
        "EPSG:8857",
        "ESRI:54009",
        "+proj=aea +lat_0=23 +lon_0=-96 +lat_1=29.5 +lat_2=45.5 +datum=NAD83",
        "+proj=sinu +R=6371007.181",
    ],
)
@pytest.mark.parametrize("is_given", [False, True])
def test_a_geopackage_keeps_the_crs(tmp_path, crs, is_given):
    path = save(
        tmp_path, np.array([[1, 0, 1]]), None if is_given else crs, Affine(9, 0, 0, 0, -9, 0)
    )
    run("bridge", path, "-o", tmp_path / "out.gpkg", *(["--crs", crs] if is_given else []))
    about, shapes, columns = read(tmp_path / "out.gpkg", layer="bridge")
    assert pyproj.CRS(about["crs"]).equals(crs, ignore_axis_order=True)
    assert shapes[0].equals(shapely.LineString([(4.5, -4.5), (22.5, -4.5)]))
    assert columns["unit"].tolist() == ["m"]


@pytest.mark.parametrize("side", [2, 20, 300])
def test_a_geopackage_has_a_sound_index(rng, tmp_path, side):
    path = save(tmp_path, rng.random((side, side)) < 0.3 + (side == 2))
    run("islands", path, "-o", tmp_path / "out.gpkg")
    with contextlib.closing(sqlite3.connect(tmp_path / "out.gpkg")) as database:
        for check in ("PRAGMA integrity_check", "SELECT rtreecheck('rtree_islands_geom')"):
            assert database.execute(check).fetchall() == [("ok",)]
    assert pyogrio.read_info(tmp_path / "out.gpkg")["capabilities"]["fast_spatial_filter"]
    _, shapes, columns = read(tmp_path / "out.gpkg")
    box = (500_020, 4_999_000, 503_010, 4_999_980)
    expected = columns["island"][shapely.intersects(shapes, shapely.box(*box))]
    assert sorted(read(tmp_path / "out.gpkg", bbox=box)[2]["island"]) == expected.tolist()
    for name, values in archipel.islands(path).items():
        missing = {"nearest": 0}.get(name, -1 if values.dtype.kind == "i" else None)
        np.testing.assert_array_equal(columns[name], np.where(values == missing, np.nan, values))


def test_gdal_can_add_to_a_geopackage(tmp_path):
    run("islands", save(tmp_path, np.array([[1, 0, 1]])), "-o", tmp_path / "out.gpkg")
    square = shapely.MultiPolygon([shapely.box(0, 0, 1, 1)])
    layer = {"layer": "islands", "geometry_type": "MultiPolygon", "crs": "EPSG:32633"}
    added = np.array([square.wkb], object), [np.array([7])], ["island"]
    pyogrio.raw.write(tmp_path / "out.gpkg", *added, append=True, **layer)
    assert read(tmp_path / "out.gpkg", bbox=(0, 0, 2, 2))[2]["island"].tolist() == [7]


@pytest.mark.parametrize(
    ("cells", "call", "count"),
    [
        ([[0, 0]], ["islands"], 0),
        ([[0, 1]], ["bridge"], 0),
        ([[0, 1]], ["islands", "--geometry", "gap"], 1),
        ([[1, 0, 0, 0, 1, 0]], ["links", "--spanning", "--wrap"], 1),
        ([[1, 1, 1]], ["diameter"], 1),
        ([[1, 1, 1]], ["path"], 1),
    ],
)
def test_a_geopackage_of_a_plain_grid(tmp_path, cells, call, count):
    np.save(tmp_path / "map.npy", cells)
    run(call[0], tmp_path / "map.npy", *call[1:], "-o", tmp_path / "out.gpkg")
    assert len(read(tmp_path / "out.gpkg", layer=call[0])[1]) == count
    assert sorted(path.name for path in tmp_path.iterdir()) == ["map.npy", "out.gpkg"]
