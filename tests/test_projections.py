"""Lengths are metres on the ground in any projection, and places agree with PROJ's."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyproj
import pytest
import rasterio
from rasterio.transform import Affine, xy
from rasterio.warp import calculate_default_transform, reproject

import archipel

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")

KOREA = Path(__file__).parent.parent / "examples" / "korea.tif"
WGS84 = pyproj.Geod(ellps="WGS84")
PAIR = np.array([[1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 1]], "u1")


def save(path, cells, crs, transform, **options):
    size = {"count": 1, "height": cells.shape[0], "width": cells.shape[1], "dtype": cells.dtype}
    with rasterio.open(path, "w", crs=crs, transform=transform, **size, **options) as file:
        file.write(cells, 1)
    return path


def run(*arguments):
    command = [sys.executable, "-m", "archipel", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def near(crs, lon, lat, size):
    """The transform of a map with cells of so many of its units, whose corner is at this place."""
    x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(lon, lat)
    return Affine(size, 0, x, 0, -size, y)


def ends_on_earth(crs, transform):
    to_earth = pyproj.Transformer.from_crs(crs, 4326, always_xy=True)
    return to_earth.transform(*xy(transform, [0, 2], [0, 3]))


DISTORTED = [
    ("ESRI:54008", 127, 35),
    ("+proj=sinu +R=6371007.181", -150, -60),
    ("ESRI:54009", 140, 60),
    ("ESRI:54030", -120, 52),
    ("ESRI:54052", 127, 55),
    ("ESRI:54012", 127, -35),
    ("ESRI:54042", 127, 35),
    ("ESRI:54077", 127, 35),
    ("ESRI:54003", 10, 60),
    ("ESRI:54016", 10, 60),
    ("ESRI:54021", 60, 30),
    ("ESRI:54028", 60, 30),
    ("EPSG:8857", 127, 35),
    ("EPSG:4087", 10, 60),
    ("EPSG:6933", 20, 75),
    ("EPSG:6931", 20, 30),
    ("EPSG:3413", -45, 50),
    ("EPSG:3035", -30, 30),
    ("EPSG:32633", 40, 10),
    ("+proj=geos +h=35786023 +lon_0=-75 +sweep=x +datum=WGS84", -100, 45),
]


@pytest.mark.parametrize(("system", "lon", "lat"), DISTORTED, ids=str)
@pytest.mark.parametrize("driver", ["GTiff", "AAIGrid"])
def test_a_distorted_map_is_measured_on_the_ground(tmp_path, system, lon, lat, driver):
    transform = near(system, lon, lat, 500)
    path = save(tmp_path / "map", PAIR, system, transform, driver=driver)
    with rasterio.open(path) as file:
        crs = pyproj.CRS(file.crs)
    earth = crs.get_geod()
    if "sweep" in system and driver == "AAIGrid":
        pytest.skip("ESRI's WKT has no word for the sweep")
    to_earth = pyproj.Transformer.from_crs(crs, crs.geodetic_crs, always_xy=True)
    length = earth.line_length(*to_earth.transform(*xy(transform, [0, 2], [0, 3])))
    corners = xy(transform, [0, 1, 1, 0], [0, 0, 1, 1], offset="ul")
    area, perimeter = earth.polygon_area_perimeter(*to_earth.transform(*corners))
    table = archipel.islands(path)
    found = [table[name][0] for name in ("gap", "area", "perimeter")]
    assert found == pytest.approx([length, area, perimeter], rel=1e-3)
    assert archipel.bridge(path, planar=True).length == pytest.approx(500 * 13**0.5)


@pytest.mark.parametrize(("lon", "is_plane"), [(25.5, True), (27, False)])
def test_the_plane_is_kept_within_two_per_cent(tmp_path, lon, is_plane):
    path = save(tmp_path / "map.tif", PAIR, 32633, near(32633, lon, 0, 30), driver="GTiff")
    assert (archipel.islands(path)["area"][0] == 900) == is_plane
    assert ("on the map's plane" if is_plane else "on the ellipsoid") in run("bridge", path).stderr


@pytest.mark.parametrize("system", ["EPSG:32652", "ESRI:54008", "EPSG:4087"])
def test_korea_is_the_same_in_any_projection(tmp_path, system):
    with rasterio.open(KOREA) as file:
        transform, cols, rows = calculate_default_transform(
            file.crs, system, file.width, file.height, *file.bounds, resolution=60
        )
        cells = np.zeros((rows, cols), "u1")
        reproject(rasterio.band(file, 1), cells, dst_transform=transform, dst_crs=system)
    path = save(tmp_path / "map.tif", cells, system, transform, driver="GTiff")
    # Gaps between edges do not depend on the cells' size, as those between centres do.
    before, after = (archipel.islands(map, between="edges") for map in (KOREA, path))
    assert after["area"].sum() == pytest.approx(before["area"].sum(), rel=3e-3)

    # Resampling may join islands that touch at a corner, so only those apart are compared.
    apart = np.flatnonzero(before["gap"] > 500)
    assert len(apart) > 20
    project = pyproj.Transformer.from_crs(4326, system, always_xy=True).transform
    x, y = project(before["centroid_x"][apart], before["centroid_y"][apart])
    same = np.hypot(after["centroid_x"] - x[:, None], after["centroid_y"] - y[:, None]).argmin(1)
    assert after["area"][same] == pytest.approx(before["area"][apart], rel=0.02, abs=1e5)
    assert after["gap"][same] == pytest.approx(before["gap"][apart], abs=150)


def world(system, cols, rows, extra_cols=0):
    """The transform of a map from the 180th meridian round to itself, and as far north as south."""
    project = pyproj.Transformer.from_crs(4326, system, always_xy=True).transform
    east, north = project(180, 0)[0], project(0, 85 if "3857" in system else 90)[1]
    width = 2 * east / cols
    return Affine(width, 0, -east - extra_cols * width / 2, 0, -2 * north / rows, north)


@pytest.mark.filterwarnings("ignore::archipel.MapWarning")
@pytest.mark.parametrize("system", ["EPSG:4326", "EPSG:3857", "EPSG:6933", "EPSG:4087"])
@pytest.mark.parametrize("extra_cols", [0, 1])
def test_a_world_on_a_cylinder_wraps(tmp_path, system, extra_cols):
    cells = np.zeros((9, 72 + extra_cols), "u1")
    cells[1, [0, -1]] = cells[4, [1, 70]] = 1
    transform = world(system, 72, 9, extra_cols)
    path = save(tmp_path / "map.tif", cells, system, transform, driver="GTiff")
    assert (archipel.label(path)[1], archipel.label(path, wrap=False)[1]) == (3, 4)
    assert archipel.islands(path)["gap"][1] == pytest.approx(WGS84.line_length([0, 15], [0, 0]))


@pytest.mark.parametrize("system", ["ESRI:54008", "ESRI:54009", "ESRI:54030", "ESRI:54052"])
def test_cells_off_the_earth_are_nodata(tmp_path, system):
    transform = world(system, 700, 350)
    path = save(tmp_path / "map.tif", np.ones((350, 700), "u1"), system, transform, driver="GTiff")
    project = pyproj.Transformer.from_crs(system, 4326, always_xy=True).transform
    x, y = transform * (np.indices((350, 700))[::-1] + 0.5)
    back = project(*project(x, y), direction="INVERSE")
    on_earth = np.hypot(back[0] - x, back[1] - y) < 5000
    assert ((archipel.label(path)[0] > 0) != on_earth).sum() <= 4
    assert archipel.islands(path)["area"].sum() == pytest.approx(5.10066e14, rel=2e-3)


@pytest.mark.parametrize("system", ["ESRI:54008", "ESRI:54009", "ESRI:54030", "ESRI:54052"])
def test_an_island_on_the_rim_of_a_world_is_one(tmp_path, system):
    transform = world(system, 360, 180)
    project = pyproj.Transformer.from_crs(system, 4326, always_xy=True).transform
    lon, lat = project(*(transform * (np.indices((180, 360))[::-1] + 0.5)))
    cells = ((abs(lon) > 170) & (abs(lat - 50) < 5)).astype("u1")
    path = save(tmp_path / "map.tif", cells, system, transform, driver="GTiff")
    assert (archipel.label(path)[1], archipel.label(path, wrap=False)[1]) == (1, 2)


NATIONAL = [
    ("EPSG:5174", 127, 37),
    ("EPSG:5179", 127, 37),
    ("EPSG:5514", 15, 50),
    ("EPSG:5516", 15, 50),
    ("EPSG:2100", 23, 38),
    ("EPSG:3375", 102, 3),
    ("EPSG:23700", 19, 47),
    ("EPSG:27200", 174, -40),
    ("EPSG:27572", 2, 47),
    ("EPSG:28992", 5, 52),
    ("EPSG:29101", -50, -10),
    ("EPSG:3068", 13.4, 52.5),
    ("EPSG:31370", 4.5, 50.7),
    ("EPSG:7855", 147, -37),
    ("EPSG:4807", 2, 47),
    ("ESRI:102003", -100, 40),
    ("+proj=longlat +pm=paris +datum=WGS84", 2, 47),
    ("+proj=tmerc +pm=madrid +lon_0=1 +ellps=intl +towgs84=-87,-98,-121", -3, 40),
    ("+proj=ob_tran +o_proj=longlat +o_lat_p=39.25 +lon_0=18 +datum=WGS84", 10, 50),
]


@pytest.mark.parametrize(("system", "lon", "lat"), NATIONAL, ids=str)
@pytest.mark.parametrize("carrier", ["GTiff", "AAIGrid", "option"])
def test_places_agree_with_proj(tmp_path, system, lon, lat, carrier):
    if "ob_tran" in system and carrier == "AAIGrid":
        pytest.skip("ESRI's WKT has no rotated pole")
    transform = near(system, lon, lat, 0.01 if pyproj.CRS(system).is_geographic else 30)
    stated, given = (None, ["--crs", system]) if carrier == "option" else (system, [])
    path = save(tmp_path / "map", PAIR, stated, transform, driver="GTiff" if given else carrier)
    result = run("bridge", path, "-o", tmp_path / "bridge.geojson", *given)
    assert result.returncode == 0, result.stderr
    line = json.loads((tmp_path / "bridge.geojson").read_text())["features"][0]["geometry"]
    expected = ends_on_earth(system, transform)
    miss = max(WGS84.inv(*np.transpose(line["coordinates"]), *expected)[2])
    assert miss < (500 if "may be off" in result.stderr else 15)

    run("label", path, "-o", tmp_path / "labels.tif", *given)
    with rasterio.open(tmp_path / "labels.tif") as file:
        assert max(WGS84.inv(*ends_on_earth(file.crs, transform), *expected)[2]) < 500


@pytest.mark.parametrize("code", [27572, 4807])
def test_grads_from_paris_in_keys_with_no_code(tmp_path, code):
    wkt = re.sub(r",AUTHORITY\[[^]]*\]", "", pyproj.CRS(code).to_wkt("WKT1_GDAL"))
    own = wkt.replace("NTF (Paris)", "own").replace("Nouvelle_Triangulation", "Own")
    path = save(tmp_path / "map.tif", PAIR, own, near(code, 3, 47, 0.001), driver="GTiff")
    run("bridge", path, "-o", tmp_path / "bridge.geojson")
    line = json.loads((tmp_path / "bridge.geojson").read_text())["features"][0]["geometry"]
    assert line["coordinates"][0] == pytest.approx([3, 47], abs=0.005)


@pytest.mark.parametrize("driver", ["GTiff", "AAIGrid"])
def test_a_local_grid_in_metres_is_not_in_degrees(tmp_path, driver):
    site, transform = 'LOCAL_CS["site",UNIT["metre",1]]', Affine(0.05, 0, 10, 0, -0.05, 20)
    path = save(tmp_path / "map", PAIR, site, transform, driver=driver)
    run("label", path, "-o", tmp_path / "labels.tif")
    for bridge in archipel.bridge(path), archipel.bridge(tmp_path / "labels.tif", any_class=True):
        assert (bridge.length, bridge.unit) == (pytest.approx(0.05 * 13**0.5), "m")


def test_an_unknown_projection_is_not_passed_off_as_ground(tmp_path):
    path = save(
        tmp_path / "map.tif", PAIR, "ESRI:54029", Affine(9, 0, 0, 0, -9, 8e6), driver="GTiff"
    )
    with pytest.warns(archipel.MapWarning, match="may not be true on the ground"):
        length = archipel.bridge(path).length
    assert archipel.bridge(path, planar=True).length == length


@pytest.mark.parametrize("command", ["label", "distance"])
def test_a_cell_size_reaches_the_written_geotiff(tmp_path, command):
    np.save(tmp_path / "map.npy", PAIR)
    run(command, tmp_path / "map.npy", "--cell-size", "0.25,0.5", "-o", tmp_path / "out.tif")
    with rasterio.open(tmp_path / "out.tif") as file:
        assert file.res == (0.25, 0.5)
    assert archipel.islands(tmp_path / "out.tif", land="-1..")["area"].sum() <= 12 * 0.125
