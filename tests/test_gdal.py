"""Files give the values, places and lengths that GDAL and PROJ give."""

import json
import subprocess
import sys

import numpy as np
import pyproj
import pytest
import rasterio
from PIL import Image
from rasterio.enums import ColorInterp
from rasterio.transform import Affine, xy

import archipel

pytestmark = [
    pytest.mark.filterwarnings("ignore::archipel.MapWarning"),
    pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning"),
    pytest.mark.filterwarnings("ignore::rasterio.errors.NodataShadowWarning"),
]

RGB = (ColorInterp.red, ColorInterp.green, ColorInterp.blue)
UTM = {"crs": "EPSG:32633", "transform": Affine(30, 0, 500_000, 0, -30, 5_000_000)}


def classes(path, **options):
    """Each cell's class as Archipel reads it, 0 off land."""
    labels, _ = archipel.label(path, **options)
    table = archipel.islands(path, metric="steps", **options)
    return np.insert(table["class"], 0, 0)[labels]


def check_band(path, expected, **options):
    valid = ~np.ma.getmaskarray(expected) & ~np.isnan(expected.data)
    values = np.where(valid, expected.data, 0)
    if (values % 1 == 0).all() and (values >= 0).all():
        np.testing.assert_array_equal(classes(path, **options), values, err_msg=str(path))
        return
    for level in np.quantile(values, [0.1, 0.5, 0.9], method="nearest"):
        low = float(level) - 1e-4 * abs(float(level))
        land = archipel.label(path, land=f"{low!r}..", **options)[0] > 0
        np.testing.assert_array_equal(land, valid & (values >= low), err_msg=str(path))


def check_values(path):
    with rasterio.open(path) as file:
        bands, meanings = file.read(masked=True), file.colorinterp
    for number, band in enumerate(bands, 1):
        check_band(path, band, band=number)
    if meanings in (RGB, (*RGB, ColorInterp.alpha)):
        red, green, blue = bands.data[:3].astype(np.int64)
        bits = 8 * bands.itemsize
        hidden = np.ma.getmaskarray(bands)[:3].all(axis=0) | (bands.data[3:] == 0).any(axis=0)
        check_band(path, np.ma.array((red << bits | green) << bits | blue, mask=hidden))
    elif meanings == (ColorInterp.gray, ColorInterp.alpha):
        check_band(path, bands[0])
    elif len(bands) > 1:
        with pytest.raises(ValueError, match="band"):
            archipel.label(path)


def check_place(path):
    with rasterio.open(path) as file:
        transform = file.transform
    table = archipel.islands(path, band=1, land="-1e30..", metric="steps")
    if path.suffix == ".pgm" or transform.is_identity:
        assert "centroid_x" not in table, path
        return
    x, y = xy(transform, table["centroid_row"], table["centroid_col"])
    np.testing.assert_allclose([table["centroid_x"], table["centroid_y"]], [x, y], rtol=1e-12)


@pytest.mark.parametrize("folder", ["tiff", "asciigrid", "pngsuite", "images", "fragstats"])
def test_outside_files(data, folder):
    endings = {".tif", ".asc", ".grd", ".png", ".pgm"}
    paths = [path for path in (data / folder).iterdir() if path.suffix.lower() in endings]
    assert paths
    for path in sorted(paths):
        if path.name == "twoimages.tif":
            continue
        check_values(path)
        check_place(path)


def patches(rng, dtype, count=1, high=100, shape=(150, 100)):
    """Patches of few values, with a plain quarter that makes twin and sparse blocks."""
    low = 0 if np.dtype(dtype).kind == "u" else -high
    coarse = rng.integers(low, high, (count, shape[0] // 3 + 1, shape[1] // 5 + 1))
    cells = coarse.repeat(3, axis=1).repeat(5, axis=2)[:, : shape[0], : shape[1]].astype(dtype)
    cells[:, 30:100, :70] = 1
    return cells


def save(path, cells, mask=None, **options):
    count, height, width = cells.shape
    size = {"count": count, "height": height, "width": width, "dtype": cells.dtype.name}
    with rasterio.open(path, "w", **{"driver": "GTiff", **UTM, **size, **options}) as file:
        file.write(cells)
        if mask is not None:
            file.write_mask(mask)
    return path


TILES = {"tiled": True, "blockxsize": 32, "blockysize": 16}
BLOCKS = [{}, {"blockysize": 7, "endianness": "big"}, TILES, {**TILES, "bigtiff": "yes"}]
DTYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"]


@pytest.mark.parametrize("compress", ["none", "deflate", "lzw", "packbits", "zstd", "lzma"])
def test_types_blocks_and_predictors(tmp_path, rng, compress):
    for dtype in DTYPES:
        predictors = [1] if compress in ("none", "packbits") else [1, 2, 3][: 2 + ("f" in dtype)]
        for blocks in BLOCKS:
            for predictor in predictors:
                options = {"compress": compress, "predictor": predictor, "nodata": 7, **blocks}
                check_values(save(tmp_path / "map.tif", patches(rng, dtype), **options))


LAYOUTS = [
    *[("u1", 1, 2**bits, {"nbits": bits}) for bits in (1, 2, 3, 4, 7)],
    *[("u2", 1, 2**bits, {"nbits": bits}) for bits in (10, 12)],
    *[("u4", 1, 2**bits, {"nbits": bits}) for bits in (20, 24)],
    ("f4", 1, 100, {"nbits": 16}),
    ("u1", 1, 2, {"nbits": 1, "compress": "ccittfax4"}),
    ("u1", 1, 2, {"nbits": 1, "compress": "ccittfax3"}),
    ("u1", 1, 2, {"nbits": 1, "compress": "ccittfax4", "photometric": "miniswhite"}),
    ("u1", 1, 100, {"photometric": "miniswhite"}),
    ("u1", 1, 100, {"photometric": "palette"}),
    *[("i2", 1, 100, {"compress": name}) for name in ("lerc", "lerc_deflate", "lerc_zstd")],
    *[(dtype, 1, 9, {"sparse_ok": True, "nodata": 1}) for dtype in ("u1", "i2", "f4")],
    ("u1", 1, 4, {"sparse_ok": True, "nodata": 1, "nbits": 2, "compress": "deflate"}),
    *[
        (dtype, count, 3, {"interleave": interleave, **options})
        for interleave in ("pixel", "band")
        for dtype, count, options in [
            ("u1", 3, {"compress": "lzw", "predictor": 2}),
            ("u1", 3, {"nodata": 1}),
            ("u1", 3, {"nbits": 2, "photometric": "rgb"}),
            ("u1", 3, {"compress": "lerc"}),
            ("u1", 4, {"photometric": "rgb", "alpha": "yes"}),
            ("u2", 4, {"photometric": "rgb", "alpha": "yes", "compress": "deflate"}),
            ("u1", 2, {"alpha": "yes"}),
            ("f4", 5, {"compress": "deflate", "predictor": 3}),
        ]
    ],
]


@pytest.mark.parametrize(("dtype", "count", "high", "options"), LAYOUTS, ids=str)
def test_layouts(tmp_path, rng, dtype, count, high, options):
    for blocks in BLOCKS[:3]:
        cells = patches(rng, dtype, count, high)
        check_values(save(tmp_path / "map.tif", cells, **options, **blocks))


def test_twin_tiles_and_overviews(tmp_path, rng):
    cells = patches(rng, "u1", shape=(300, 900))
    cells[:, :, 200:700] = 3
    check_values(save(tmp_path / "map.tif", cells, driver="COG", blocksize=128))


@pytest.mark.parametrize("internal", [True, False])
def test_masks(tmp_path, rng, internal):
    for number, blocks in enumerate(BLOCKS):
        mask = patches(rng, "u1", high=2)[0] > 0
        with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=internal):
            check_values(save(tmp_path / f"{number}.tif", patches(rng, "u1"), mask, **blocks))


@pytest.mark.parametrize(("count", "options"), [(1, {}), (3, {}), (3, {"photometric": "ycbcr"})])
def test_jpeg_is_close(tmp_path, count, options):
    """Decoders of JPEG may round differently."""
    ramp = np.add.outer(np.arange(150), np.arange(100)).astype("u1")
    cells = np.stack([ramp, ramp // 2, 255 - ramp][:count])
    for blocks in ({}, TILES):
        path = save(tmp_path / "map.tif", cells, compress="jpeg", **options, **blocks)
        with rasterio.open(path) as file:
            np.testing.assert_allclose(classes(path, band=count), file.read(count), atol=8)


@pytest.mark.parametrize(
    ("name", "options"),
    [("map.png", {}), ("map.pbm", {}), ("map.tif", {}), ("map.tif", {"compression": "group4"})],
)
def test_a_mask_saved_by_pillow_stays_the_same(tmp_path, rng, name, options):
    mask = rng.random((90, 77)) < 0.5
    Image.fromarray(mask).save(tmp_path / name, **options)
    np.testing.assert_array_equal(classes(tmp_path / name), mask)


@pytest.mark.parametrize("name", ["map.png", "map.tif"])
@pytest.mark.parametrize("mode", ["P", "RGB"])
def test_colours_name_land(tmp_path, name, mode):
    picture = Image.fromarray(np.array([[0, 1, 2, 1]], "u1"))
    picture.putpalette(bytes.fromhex("2e8b57 0000ff 2e8b57"))
    picture.convert(mode).save(tmp_path / name)
    assert classes(tmp_path / name, land="#2e8b57").tolist() == [[1, 0, 1, 0]]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("map.png", {"driver": "PNG", "nodata": 1}),
        ("map.asc", {"driver": "AAIGrid", "nodata": 1}),
        ("map.tif", {"profile": "baseline", "nodata": 1}),
        ("map.tif", {"profile": "baseline", "tfw": "yes", "crs": None}),
    ],
)
def test_files_beside_the_map(tmp_path, rng, name, options):
    path = save(tmp_path / name, patches(rng, "u1"), **options)
    check_values(path)
    check_place(path)


def run(*arguments, **options):
    command = [sys.executable, "-m", "archipel", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


def test_pipes(tmp_path, rng):
    for name, driver in [("map.tif", "COG"), ("map.png", "PNG")]:
        path = save(tmp_path / name, patches(rng, "u1"), driver=driver)
        assert int(run("label", input=path.read_bytes())) == archipel.label(path)[1]


# A system, a place within it, the unit of its plane if that is used, and how many metres a point
# may be off.
SYSTEMS = [
    ("EPSG:4326", 22, 53, None, 0.01),
    ("EPSG:4269", -100, 40, None, 2),
    ("EPSG:3857", 127, 70, None, 0.01),
    ("EPSG:3832", -170, -20, None, 0.01),
    ("+proj=merc +lat_ts=41 +lon_0=100 +datum=WGS84 +units=ft", 120, -45, None, 0.01),
    ("+proj=longlat +R=6371000", 22, 53, None, 0.01),
    ("EPSG:32733", 15, -20, "m", 0.01),
    ("EPSG:2263", -74, 40.7, "us-ft", 2),
    ("EPSG:3035", 10, 50, "m", 2),
    ("EPSG:3413", -40, 75, "m", 0.01),
    ("EPSG:27700", -2, 53, "m", 5),
    ("EPSG:26711", -117, 34, "m", 15),
    ("EPSG:7415", 5, 52, "m", 2),
    ("EPSG:2056", 8, 47, "m", 2),
    ("ESRI:54009", 30, 10, None, 0.01),
    ("+proj=aea +lat_0=23 +lon_0=-96 +lat_1=29.5 +lat_2=45.5 +datum=NAD83", -82, 33, "m", 2),
    ("+proj=sinu +R=6371007.181", 100, 30, None, 0.01),
    ("+proj=lcc +lat_1=33 +lat_2=45 +lon_0=9 +x_0=1000 +datum=WGS84 +units=ft", 7, 40, "ft", 0.01),
    ("+proj=stere +lat_0=-90 +lat_ts=-65 +lon_0=20 +datum=WGS84", 60, -75, None, 0.01),
    ("+proj=tmerc +lon_0=127 +k=0.99 +y_0=6000 +ellps=GRS80 +units=km", 126, 35, "km", 2),
]


@pytest.mark.parametrize(("system", "lon", "lat", "unit", "slack"), SYSTEMS, ids=str)
@pytest.mark.parametrize("carrier", ["geotiff", "prj", "option", "WKT1_GDAL", "WKT2_2019"])
def test_lengths_and_places(tmp_path, system, lon, lat, unit, slack, carrier):
    crs = pyproj.CRS(system)
    x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(lon, lat)
    size = 0.01 if crs.is_geographic else 30
    transform = Affine(size, 0, x, 0, -2 * size, y)
    cells = np.zeros((1, 3, 4), "u1")
    cells[0, 0, 0] = cells[0, 2, 3] = 1
    name, driver = ("map.asc", "AAIGrid") if carrier == "prj" else ("map.tif", "GTiff")
    stated = system if carrier in ("geotiff", "prj") else None
    path = save(tmp_path / name, cells, driver=driver, transform=transform, crs=stated)
    if carrier.startswith("WKT"):
        system = crs.to_wkt(carrier)
    given = [] if stated else ["--crs", system]

    ends = xy(transform, [0, 2], [0, 3])
    lons, lats = pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform(*ends)
    bridge = archipel.bridge(path, crs=None if stated else system)
    length = 5 * size if unit else crs.get_geod().line_length(lons, lats)
    assert (bridge.length, bridge.unit) == (pytest.approx(length, rel=1e-5), unit or "m")

    run("bridge", path, "-o", tmp_path / "bridge.geojson", *given)
    line = json.loads((tmp_path / "bridge.geojson").read_text())["features"][0]["geometry"]
    found = np.transpose([line["coordinates"][0], line["coordinates"][-1]])
    assert max(pyproj.Geod(ellps="WGS84").inv(*found, lons, lats)[2]) < slack + 0.02

    run("label", path, "-o", tmp_path / "labels.tif", *given)
    with rasterio.open(tmp_path / "labels.tif") as file:
        assert file.transform.almost_equals(transform, 1e-6)
        kept = pyproj.Transformer.from_crs(file.crs, 4326, always_xy=True).transform(*ends)
    assert max(pyproj.Geod(ellps="WGS84").inv(*kept, lons, lats)[2]) < slack
    again = archipel.bridge(tmp_path / "labels.tif", any_class=True)
    assert again.length == pytest.approx(bridge.length, rel=1e-6)
