"""Costs, walks from sources and corridors, in Python and the command."""

import csv
import io
import json
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
import rasterio
import rioxarray
from numpy.testing import assert_allclose, assert_array_equal
from rasterio.transform import Affine
from skimage.graph import MCP_Geometric

import archipel

MARSH = "1 2 2 2 1\n0 2 2 2 0\n0 0 0 0 0\n"
MARSH_CELLS = np.loadtxt(io.StringIO(MARSH), int)
ROUND = 4 + 2 * 2**0.5
UTM = Affine(30, 0, 500_000, 0, -30, 4_000_000)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, map=MARSH, status=0):
    """Standard output, or standard error if the command is to fail."""
    command = [sys.executable, "-m", "archipel", *arguments]
    done = subprocess.run(command, input=map, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def write_tiff(name, cells, transform=UTM, crs="EPSG:32617", nodata=None):
    rows, cols = cells.shape
    with rasterio.open(name, "w", "GTiff", cols, rows, 1, crs, transform, cells.dtype, nodata) as f:
        f.write(cells, 1)
    return name


def costs_from(costs, mask, sampling=None):
    return MCP_Geometric(costs, sampling=sampling).find_costs(np.argwhere(mask))[0]


@pytest.mark.parametrize(
    ("arguments", "map", "prints"),
    [
        ("bridge --land 1 --cost 0:1,1:1,2:9", MARSH, ROUND),
        ("bridge --land 1 --cost 2:1.5,*:1", MARSH, 5.5),
        ("bridge --land 1 --cost 2:9,*:1 --metric steps", MARSH, 8),
        ("bridge --land 1 --cost *:1 --wrap", "0 1 0 0 0 0 1\n", 2),
        ("bridge --land 1 --cost *:2 --cell-size 10,40", "1 0\n0 0\n1 0\n", 160),
        ("bridge --objects --cost 0:3,*:1", "7 0 9 0 0 7\n", 4),
        ("path --connectivity 8 --cost 7:inf,*:1", "1 1 1 7\n1 1 7 1\n1 7 1 1\n7 1 1 1\n", -1),
        ("path --cost values --from 0,0 --to 0,2", "1.5 4 9.5\n", 9.5),
        ("path --cost values --from 0,2 --to 0,0", "1.5 4 9.5\n", 9.5),
        ("path --cost values", "1.5,nan,1.5\n", -1),
        ("path --cost values", "0 0 0\n", 0),
        ("path --cost 7:inf,*:1", "7 1 1\n", -1),
        ("path --cost ..0:4,0..:2", "-0.5 0.25 8\n", 5),
        ("path --cost L:1,W:3", "LWL\n", 4),
        ("bridge --land L --cost l:1,W:3", "LWL\n", 4),
        ("path --cost .:1,~:3,#:inf", ".~.\n##.\n", 5),
        ("path --cost .:1,~:3,#:inf", ". ~ .\n# # .\n", 5),
        ("bridge --land . --cost *:2", ".##.\n", 6),
    ],
)
def test_small_maps(arguments, map, prints):
    assert float(run(*arguments.split(), map=map)) == pytest.approx(prints, abs=1e-12)


@pytest.mark.parametrize(
    ("arguments", "map", "status", "says"),
    [
        ("bridge --land 1 --cost 0:1,1:1", MARSH, 1, "value 2:"),
        ("path --cost .:1", ".~.\n", 1, "value '~':"),
        ("path --cost values", "1 -3 1\n", 1, "(0, 1) is -3"),
        ("path --cost 1:-2", MARSH, 2, "negative"),
        ("path --cost missing.tif", MARSH, 1, "missing.tif"),
        ("bridge --cost values", MARSH, 2, "--land"),
        ("diameter --cost *:1", MARSH, 2, "--cost does not apply"),
        ("path --cost *:1 --cross 1", MARSH, 2, "--cross"),
        ("bridge --land 1 --cost *:1 --between edges", MARSH, 2, "--between"),
        ("links --land 1 --cost *:1 --cell-size 30m --within 1km", MARSH, 2, "is a cost"),
        ("links --spanning --corridors c.npy --slack 1", MARSH, 2, "--cost"),
        ("distance --from 9,9 -o d.npy", MARSH, 2, "off the map"),
        ("distance --from 0,0 --nearest n.npy -o d.npy", MARSH, 2, "--nearest"),
    ],
)
def test_refusals(arguments, map, status, says):
    assert says in run(*arguments.split(), map=map, status=status)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("value,cost\n0,1\n1,1\n2,1.5\n", "ascii"),
        ("0,1\n1,1\n2,1.5", "ascii"),
        ("2 1.5\n* 1\n", "ascii"),
        ("Value;Cost\r\n0;1\r\n1;1\r\n2;1,5\r\n;\r\n", "utf-8-sig"),
        ("value\tcost\r\n0..1\t1\r\n2\t1.5\r\n", "utf-16"),
        ('Name,Resistance,Code\nwater,Inf,11\n"wet, open",1.5,2\nwood,1,1\nforêt,1,0\n', "cp1252"),
        (",value,cost\n0,2,1.5\n1,1,1\n2,0,1\n3,5,\n", "ascii"),
        ("Costs for a hare\n\nclass,price\n0,1\n1,1\n2,1.5\n", "ascii"),
        ("0,field,1\n1,wood,1\n2,marsh,1.5\n", "ascii"),
        ("1,1.5,1.5,1.5,1\n1,1.5,1.5,1.5,1\n1,1,1,1,1\n", "ascii"),
    ],
)
def test_a_csv_as_it_is_saved(tmp_path, text, encoding):
    (tmp_path / "costs.csv").write_bytes(text.encode(encoding))
    assert archipel.bridge(MARSH_CELLS, land=1, cost="costs.csv").length == 5.5


def test_a_fault_in_a_csv_is_placed(tmp_path):
    (tmp_path / "costs.csv").write_text("value,cost\n0,1\n1,high\n")
    assert "costs.csv: line 3" in run("path", "--cost", "costs.csv", status=1)


def test_every_form_of_cost_in_python():
    raster = np.where(MARSH_CELLS == 2, 9.0, 1.0)
    np.save("costs.npy", raster)
    for cost in raster, raster.tolist(), "costs.npy", {range(2): 1, 2: 9}, {"*": 1, np.int8(2): 9}:
        found = archipel.bridge(MARSH_CELLS, land=1, cost=cost)
        assert (found.length, found.unit) == (pytest.approx(ROUND), "cost")
        assert found.cells.tolist() == [[1, 0], [2, 1], [2, 2], [2, 3], [1, 4]]
        assert archipel.Map(MARSH_CELLS, land=1, cost=cost).bridge() == found
    kept = archipel.Map(MARSH_CELLS, land=1)
    assert kept.bridge(cost=raster) == found
    with pytest.raises(ValueError, match="not kept"):
        kept.bridge(cost={"*": 1})
    with pytest.raises(TypeError, match="cost must be"):
        kept.bridge(cost=3)


def test_another_grid_is_refused_with_both_described():
    cover = write_tiff("cover.tif", MARSH_CELLS.astype("u1"))
    ones = np.ones((3, 5), "f4")
    for cost, says in [
        (ones[:2], "2 rows and 5 columns.*3 rows and 5 columns"),
        (write_tiff("moved.tif", ones, Affine(30, 0, 500_030, 0, -30, 4e6)), "500030.*500000"),
        (rioxarray.open_rasterio("moved.tif"), "500030.*500000"),
        (write_tiff("zone.tif", ones, crs="EPSG:32618"), "longitude -75.*longitude -81"),
    ]:
        with pytest.raises(ValueError, match=says):
            archipel.bridge(cover, land=1, cost=cost)
    assert archipel.bridge(cover, land=1, cost=write_tiff("same.tif", ones)).length == 120


def test_whose_nodata_is_a_barrier():
    cover = write_tiff("cover.tif", np.array([[1, 9, 1]], "u1"), nodata=9)
    assert archipel.bridge(cover, cost=np.ones((1, 3))).length == 60
    assert archipel.bridge(cover, cost="*:1") is None
    holed = write_tiff("holed.tif", np.array([[1, -9999, 1]], "f4"), nodata=-9999)
    assert archipel.bridge(cover, cost=holed) is None
    assert archipel.bridge(cover, cost=np.ma.masked_equal([[1, 5, 1]], 5)) is None


def test_degrees_are_not_lengths():
    degree = Affine(1, 0, 10, 0, -1, 60.5)
    north = write_tiff("north.tif", np.array([[1, 0, 1]], "u1"), degree, "EPSG:4326")
    assert archipel.bridge(north, cost="*:2").length == pytest.approx(4 * 55_800, rel=1e-3)


def test_a_repeated_meridian_is_no_way_to_go():
    cells = np.zeros((3, 73), "u1")
    cells[1, [1, 71]] = 1
    world = write_tiff("world.tif", cells, Affine(5, 0, -182.5, 0, -5, 7.5), "EPSG:4326")
    assert archipel.bridge(world, cost="*:1").length == pytest.approx(10 * 111_319.5)
    assert archipel.distance(world, cost="*:1", sources=(1, 1))[1, 71] == pytest.approx(1_113_195)


def test_against_scikit_image(rng):
    costs, land = rng.uniform(0.1, 50, (90, 130)), rng.random((90, 130)) < 0.001
    options = {"cost": costs, "spacing": (2, 3)}
    labels, count = archipel.label(land)
    fields = [costs_from(costs, labels == island, (2, 3)) for island in range(1, count + 1)]
    distance, nearest = archipel.nearest(land, **options)
    assert_allclose(distance, np.min(fields, 0), rtol=1e-6)
    assert_array_equal(nearest, np.argmin(fields, 0) + 1)

    gaps = np.array([[field[labels == b + 1].min() for b in range(count)] for field in fields])
    links = archipel.links(land, within=1500, **options)
    pairs = np.argwhere(np.triu(gaps <= 1500, 1))
    assert_array_equal(np.c_[links["island_a"], links["island_b"]], pairs + 1)
    assert_allclose(links["gap"], gaps[tuple(pairs.T)], rtol=1e-6)
    others = gaps + np.diag([np.inf] * count)
    assert_allclose(archipel.islands(land, **options)["gap"], others.min(1), rtol=1e-6)

    extra = np.min([fields[a] + fields[b] - gaps[a, b] for a, b in pairs], 0)
    corridors = archipel.corridors(land, within=1500, slack=100, **options)
    assert_allclose(corridors, np.where(extra <= 100, extra, np.inf), atol=1e-3)
    cells = np.argwhere(land)
    lengths = archipel.path_lengths(land, cells[:-1], cells[1:], **options)
    assert_allclose(lengths, [fields[labels[tuple(a)] - 1][tuple(b)] for a, b in pairwise(cells)])


def test_routes_are_the_geometry(tmp_path):
    cover = write_tiff("cover.tif", MARSH_CELLS.astype("u1"))
    for command in ["bridge"], ["links", "--spanning"], ["links", "--within", "500"]:
        run(*command, cover, "--land", "1", "--cost", "2:9,*:1", "-o", "route.geojson")
        (feature,) = json.loads((tmp_path / "route.geojson").read_text())["features"]
        latitudes = [point[1] for point in feature["geometry"]["coordinates"]]
        assert latitudes[0] - min(latitudes) == pytest.approx(60 / 111_000, rel=0.01)
    table = run("links", "--spanning", "--land", "1", "--cost", "2:1.5,*:1")
    assert [(row["gap"], row["length"]) for row in csv.DictReader(table.splitlines())] == [
        ("5.5", "4")
    ]


def test_walks_from_sources():
    level = np.array([[1, 0, 1, 0, 1], [1, 1, 1, 0, 1]])
    steps = [[0, -1, 4, -1, -1], [1, 2, 3, -1, -1]]
    mask = np.zeros(level.shape, bool)
    mask[0, 0] = True
    np.save("mask.npy", mask)
    for sources in (0, 0), [(0, 0)], np.argwhere(mask), mask, mask.astype(int), "mask.npy":
        found = archipel.distance(level, sources=sources)
        assert (found.dtype, found.tolist()) == (np.int32, steps)
    near = archipel.distance(level, sources=[(0, 0), (0, 4)], cell_size="10m", within="0.01km")
    assert_array_equal(near[1], np.float32([10, np.inf, np.inf, np.inf, 10]))
    with pytest.warns(archipel.MapWarning, match="off land"):
        assert (archipel.distance(level, sources=(0, 1)) == -1).all()
    with pytest.raises(ValueError, match="no source"):
        archipel.distance(level, sources=[])
    with pytest.raises(ValueError, match="another grid"):
        archipel.distance(level, sources=mask[:1])

    run(
        "distance",
        write_tiff("level.tif", level.astype("u1")),
        "--metric",
        "steps",
        "--from",
        "mask.npy",
        "--from",
        "1,4",
        "-o",
        "field.tif",
    )
    with rasterio.open("field.tif") as field:
        assert (field.nodata, field.read(1)[0].tolist()) == (-1, [0, -1, 4, -1, 1])


def test_a_straight_distance_stops_too():
    steps, island = archipel.nearest([[1, 0, 0, 0]], within=2.5)
    assert (steps.tolist(), island.tolist()) == ([[0, 1, 2, -1]], [[1, 1, 1, 0]])
    assert archipel.distance([[1, 0, 0]], cell_size=0.1, within=0.1)[0, 1:].tolist() == [
        np.float32(0.1),
        np.inf,
    ]


def test_the_command_writes_corridors_and_keeps_its_inputs():
    arguments = "links --spanning --land 1 --cost 2:9,*:1 --slack 1 --draw ways.png --corridors"
    run(*arguments.split(), "ways.npy")
    expected = archipel.corridors(MARSH_CELLS, land=1, cost="2:9,*:1", spanning=True, slack=1)
    assert_array_equal(np.load("ways.npy"), expected)
    assert_allclose(expected[2], [2 - 2**0.5, 0, 0, 0, 2 - 2**0.5], atol=1e-6)
    for option in "--cost", "--from":
        assert "ways.npy" in run("distance", option, "ways.npy", "-o", "ways.npy", status=2)
