"""Every file that the command writes, read back by the libraries that users open it with.

The command is the installed package's, or the program that ARCHIPEL_COMMAND names.
"""

import io
import json
import os
import re
import shutil
import struct
import subprocess
import sys

import numpy as np
import pandas as pd
import pyogrio
import pyproj
import pytest
import rasterio
from PIL import Image, ImageSequence
from rasterio.transform import Affine
from scipy import ndimage

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

COMMAND = (
    [os.environ["ARCHIPEL_COMMAND"]]
    if "ARCHIPEL_COMMAND" in os.environ
    else [sys.executable, "-m", "archipel"]
)
UTM = {"crs": "EPSG:32633", "transform": Affine(30, 0, 500_000, 0, -20, 5_000_000)}
ALBERS = "+proj=aea +lat_0=23 +lon_0=-96 +lat_1=29.5 +lat_2=45.5 +datum=NAD83 +units=m"
PLACES = {
    "utm": UTM,
    "degrees": {"crs": "EPSG:4326", "transform": Affine(0.01, 0, 126, 0, -0.01, 35)},
    "custom": {"crs": ALBERS, "transform": Affine(30, 0, 1_200_000, 0, -30, 1_250_000)},
    "feet": {"crs": "EPSG:2263", "transform": Affine(10, 0, 980_000, 0, -10, 200_000)},
    "rotated": {"crs": "EPSG:32633", "transform": Affine(24, 18, 500_000, 18, -24, 5_000_000)},
    "south up": {"crs": "EPSG:32633", "transform": Affine(30, 0, 500_000, 0, 30, 5_000_000)},
    "no crs": {"crs": None, "transform": UTM["transform"]},
}
ANSWER_RED = (222, 20, 36)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def archipel(arguments, status=0):
    done = subprocess.run([*COMMAND, *arguments.split()], capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def table(arguments):
    return pd.read_csv(io.StringIO(archipel(arguments)))


def blobs(rows=40, cols=60, size=2):
    field = ndimage.gaussian_filter(np.random.default_rng(5).random((rows, cols)), size)
    return field > np.quantile(field, 0.6)


def save(cells, name="map.tif", **place):
    cells = np.asarray(cells, "u1")
    rows, cols = cells.shape
    with rasterio.open(name, "w", height=rows, width=cols, count=1, dtype="uint8", **place) as file:
        file.write(cells, 1)


def read(name):
    if name.endswith(".npy"):
        return np.load(name)
    with rasterio.open(name) as file:
        return file.read(1)


def parts(wkb):
    """The pieces of a line or multi-line, as arrays of points. GDAL gives little-endian WKB."""
    _, kind, count = struct.unpack_from("<BII", wkb)
    if kind == 2:
        return [np.frombuffer(wkb, "<f8", 2 * count, 9).reshape(-1, 2)]
    pieces, start = [], 9
    for _ in range(count):
        pieces += parts(wkb[start:])
        start += 9 + pieces[-1].nbytes
    return pieces


def features(name):
    meta, _, geometries, fields = pyogrio.raw.read(name)
    lines = [wkb and parts(wkb) for wkb in geometries]
    return pd.DataFrame(dict(zip(meta["fields"], fields, strict=True))), lines


def lon_lat(place, cells):
    rows, cols = np.transpose(cells)
    x, y = rasterio.transform.xy(place["transform"], rows, cols)
    return np.transpose(
        pyproj.Transformer.from_crs(place["crs"], 4326, always_xy=True).transform(x, y)
    )


@pytest.mark.parametrize("ending", ["tif", "npy"])
@pytest.mark.parametrize("shape", [(1, 5000), (5000, 2), (600, 700)])
def test_rasters_equal_scipys(shape, ending):
    land = blobs(*shape)
    # Whole tiles of one island, and of sea.
    land[:300, :300], land[250:, 500:] = True, False
    np.save("map.npy", land)
    labels, count = ndimage.label(land)
    assert int(archipel(f"label map.npy -o labels.{ending}")) == count
    np.testing.assert_array_equal(read(f"labels.{ending}"), labels.astype("u4"), strict=True)

    archipel(f"distance map.npy -o steps.{ending} --threads 1")
    steps = ndimage.distance_transform_cdt(~land, "taxicab").astype("u4")
    np.testing.assert_array_equal(read(f"steps.{ending}"), steps, strict=True)

    archipel(
        f"distance map.npy --cell-size 2,3 -o far.{ending} --nearest near.{ending} --threads 3"
    )
    far, near = read(f"far.{ending}"), read(f"near.{ending}")
    assert (far.dtype, near.dtype) == ("f4", "u4")
    np.testing.assert_allclose(far, ndimage.distance_transform_edt(~land, (3, 2)), rtol=1e-6)
    for island in (1, count):
        own = ndimage.distance_transform_edt(labels != island, (3, 2))
        np.testing.assert_allclose(far[near == island], own[near == island], rtol=1e-6)
    np.testing.assert_array_equal(near[land], labels[land])


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(("command", "nodata"), [("label", 0), ("distance", None)])
def test_geotiff_keeps_the_georeferencing(place, command, nodata):
    save(blobs(300, 300), **PLACES[place])
    archipel(f"{command} map.tif -o out.tif")
    with rasterio.open("map.tif") as given, rasterio.open("out.tif") as written:
        assert (written.crs, written.transform) == (given.crs, given.transform)
        assert (written.block_shapes, written.compression.name) == ([(256, 256)], "deflate")
        assert written.nodata == nodata


@pytest.mark.parametrize("place", ["utm", "degrees", "custom"])
def test_geotiff_takes_the_crs_of_a_prj_file(place):
    place = PLACES[place]
    save(blobs(), "map.asc", **place)
    archipel("label map.asc -o out.tif")
    with rasterio.open("out.tif") as written:
        kept = {"crs": written.crs, "transform": written.transform}
    np.testing.assert_allclose(lon_lat(kept, [(9, 9)]), lon_lat(place, [(9, 9)]), atol=1e-8)


def test_geotiff_keeps_the_georeferencing_of_published_files(data):
    for path in sorted(data.glob("fragstats/*.tif")):
        shutil.copy(path, "map.tif")
        archipel("label map.tif -o out.tif")
        with rasterio.open(path) as given, rasterio.open("out.tif") as written:
            assert (written.crs, written.transform) == (given.crs, given.transform)


def test_geotiff_is_the_same_for_any_thread_count(tmp_path):
    np.save("map.npy", blobs(700, 900))
    for threads in (1, 4):
        archipel(f"label map.npy -o {threads}.tif --threads {threads}")
    assert (tmp_path / "1.tif").read_bytes() == (tmp_path / "4.tif").read_bytes()


@pytest.mark.parametrize("command", ["islands", "links --spanning"])
def test_a_table_is_the_same_in_every_format(command):
    cells = blobs().astype("u1")
    cells[0, 0] = 9  # Alone in its class, so it has no gap.
    save(cells, **UTM)
    expected = table(f"{command} map.tif")
    for ending in ("csv", "json", "geojson"):
        gap = "--geometry gap" if (command, ending) == ("islands", "geojson") else ""
        assert archipel(f"{command} map.tif -o out.{ending} {gap}") == ""
    attributes, lines = features("out.geojson")
    assert set(attributes.pop("unit")) == {"m"}
    for got in (pd.read_csv("out.csv"), pd.read_json("out.json"), attributes):
        pd.testing.assert_frame_equal(got, expected, check_dtype=False, rtol=1e-12)
    for line, row in zip(lines, expected.itertuples(), strict=True):
        assert (line is None) == np.isnan(row.gap)
        if line:
            ends = [(row.from_row, row.from_col), (row.to_row, row.to_col)]
            np.testing.assert_allclose(line, [lon_lat(UTM, ends)], rtol=0, atol=1e-7)


@pytest.mark.parametrize("place", ["utm", "degrees", "custom", "rotated"])
@pytest.mark.parametrize("command", ["bridge", "diameter", "path --cross 99"])
def test_a_route_is_a_line_through_its_cells(command, place, tmp_path):
    place = PLACES[place]
    save(blobs(), **place)
    answer = json.loads(archipel(f"{command} map.tif --json -o out.json"))
    assert json.loads((tmp_path / "out.json").read_text()) == answer
    cells = answer["ends"] if command == "bridge" else answer.get("points", answer["cells"])
    own = np.transpose(rasterio.transform.xy(place["transform"], *np.transpose(cells)))
    for name, expected in (("out.geojson", lon_lat(place, cells)), ("out.csv", own)):
        archipel(f"{command} map.tif -o {name}")
        attributes, lines = features(name)
        assert float(attributes["length"].item()) == answer["length"]
        np.testing.assert_allclose(lines, [[expected]], rtol=0, atol=1e-7)


@pytest.mark.parametrize(
    ("row", "west", "width", "options", "expected"),
    [
        ("01000001", -180, 45, "", [[-112.5, -180], [180, 157.5]]),
        ("00100100", 0, 45, "", [[112.5, 180], [-180, -112.5]]),
        ("1001", 178, 1, "", [[178.5, 180], [-180, -178.5]]),
        ("01000001", -180, 45, "--no-wrap --metric steps", [[-112.5, 22.5, 157.5]]),
    ],
)
def test_geojson_is_cut_at_the_date_line(row, west, width, options, expected):
    save([[int(cell) for cell in row]], crs="EPSG:4326", transform=Affine(width, 0, west, 0, -1, 1))
    archipel(f"bridge map.tif -o out.geojson {options}")
    assert [part[:, 0].tolist() for part in features("out.geojson")[1][0]] == expected


def test_no_bridge_is_a_file_with_no_features():
    save([[1, 1]], **UTM)
    archipel("bridge map.tif -o out.geojson")
    assert pyogrio.read_info("out.geojson")["features"] == 0


def test_without_a_crs_geojson_is_refused_and_wkt_offered():
    save(blobs(), **PLACES["no crs"])
    refusal = archipel("links map.tif --spanning -o out.geojson", status=1)
    for offered in re.findall("`(.*?)`", refusal):
        archipel(f"links map.tif --spanning {offered}")
    links, lines = features("FILE.csv")
    ends = links[["from_x", "from_y", "to_x", "to_y"]].astype(float).to_numpy()
    np.testing.assert_array_equal(np.reshape(lines, (-1, 4)), ends)


def test_the_answer_stays_visible_on_a_huge_map():
    land = np.zeros((3000, 9000), bool)
    land[1500:, :4000] = land[1500:, 4001:] = True
    np.save("map.npy", land)
    archipel("bridge map.npy --draw out.png")
    picture = np.asarray(Image.open("out.png"))
    assert max(picture.shape) < 2200
    red_columns = np.nonzero((picture == ANSWER_RED).all(axis=2))[1]
    assert np.sum(abs(red_columns - 16 - 4000 * 1600 / 9000) < 8) > 30, "on the map"
    assert np.sum(red_columns > 1616) > 30, "in the close-up"
    assert tuple(picture[400, 300]) != tuple(picture[400, 1200]), "the islands' colours"


@pytest.mark.parametrize(
    ("crs", "transform", "options", "size", "corner"),
    [
        ("EPSG:32633", Affine(10, 0, 5e5, 0, -40, 5e6), "", (24, 96), (0, 0)),
        ("EPSG:32633", Affine(10, 0, 5e5, 0, -40, 5e6), "--cell-size 2,1", (96, 48), (0, 0)),
        ("EPSG:4326", Affine(1, 0, 0, 0, 1, 59), "", (48, 96), (0, 1)),
        ("EPSG:32633", Affine(-30, 0, 5e5, 0, -30, 5e6), "", (96, 96), (1, 0)),
        ("EPSG:32633", Affine(-30, 0, 5e5, 0, 30, 5e6), "", (96, 96), (1, 1)),
        (None, Affine(30, 0, 5e5, 0, 30, 5e6), "", (96, 96), (0, 0)),
    ],
)
def test_a_picture_has_true_shapes_and_north_up(crs, transform, options, size, corner):
    save([[1, 0], [0, 0]], crs=crs, transform=transform)
    archipel(f"label map.tif --draw out.png {options}")
    picture = np.asarray(Image.open("out.png").convert("RGB")).astype(int)
    rows, cols = np.nonzero(np.ptp(picture[: 16 + size[1]], axis=2) > 50)
    half = np.array(size) // 2
    assert [cols.min() - 16, rows.min() - 16] == pytest.approx(half * corner, abs=1)
    assert [np.ptp(cols) + 1, np.ptp(rows) + 1] == pytest.approx(half, abs=2)


def test_the_animation_has_a_frame_a_level_and_ends_on_the_answer(tmp_path):
    (tmp_path / "map.txt").write_text("1 0 0 0 0 0 0 0 1\n")
    archipel("explain bridge map.txt --method multi-source --draw out.gif")
    with Image.open("out.gif") as gif:
        frames = [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    is_red = [(abs(frame[:64] - np.array(ANSWER_RED)) < 16).all(axis=2).any() for frame in frames]
    assert is_red == [False] * 5 + [True]
    assert len({frame[40].tobytes() for frame in frames}) == 6


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_on_a_terminal_tables_are_aligned_and_maps_coloured(tmp_path):
    (tmp_path / "map.txt").write_text("1 1 0 0 1\n1 0 0 0 0\n")
    ours, theirs = os.openpty()
    command = [*COMMAND, "islands", "map.txt", "--show"]
    subprocess.run(command, stdout=theirs, check=True, env={"TERM": "xterm-256color"})
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    heading, *rows = shown.splitlines()[-3:]
    assert "\x1b[48;5;" in shown
    assert {len(row) for row in rows} == {len(heading)}
    assert dict(zip(heading.split(), rows[0].split(), strict=True))["centroid_row"] == "0.33333"


def test_a_wide_table_fits_the_terminal_in_blocks(tmp_path):
    termios = pytest.importorskip("termios")
    (tmp_path / "map.txt").write_text("1 1 0 0 1\n")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 60))
    subprocess.run([*COMMAND, "islands", "map.txt"], stdout=theirs, check=True)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert max(map(len, shown.splitlines())) <= 60
    blocks = [
        pd.read_csv(io.StringIO(block), sep=r"\s+", index_col="island")
        for block in shown.split("\r\n\r\n")
    ]
    assert pd.concat(blocks, axis=1).reset_index().equals(table("islands map.txt"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")
def test_a_typed_map_ends_at_the_first_ctrl_d():
    ours, theirs = os.openpty()
    os.write(ours, b"1 0 0 1\n\x04")
    done = subprocess.run([*COMMAND, "bridge"], stdin=theirs, capture_output=True, timeout=20)
    os.close(ours)
    os.close(theirs)
    assert done.stdout == b"2\n"


def test_a_write_that_fails_midway_leaves_the_older_file(tmp_path):
    resource = pytest.importorskip("resource")
    np.save("map.npy", blobs(200, 200))
    (tmp_path / "out.npy").write_text("older")
    done = subprocess.run(
        [*COMMAND, "label", "map.npy", "-o", "out.npy"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert done.returncode == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["map.npy", "out.npy"]
    assert (tmp_path / "out.npy").read_text() == "older"
