"""Volumes through Python and the command, against SciPy and tifffile."""

import itertools
import json
import re
import subprocess
import sys

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy import ndimage, sparse, spatial

import archipel

SPACING = (1.3, 0.4, 0.5)
AXES = ("plane", "row", "col")


@pytest.fixture
def foam(rng):
    return ndimage.gaussian_filter(rng.standard_normal((23, 37, 70)), 1.5) > 0.08


@pytest.fixture
def specks(tmp_path, monkeypatch):
    """Three islands by faces, as an array and as a stack of cells 0.5 × 0.5 × 3 µm."""
    monkeypatch.chdir(tmp_path)
    cells = np.zeros((5, 6, 7), np.uint8)
    cells[0, 0, :2] = cells[1, 1, 2] = cells[4, 1, 2] = 1
    np.save("volume.npy", cells)
    metadata = {"axes": "ZYX", "spacing": 3, "unit": "um"}
    tifffile.imwrite("planes.tif", cells, imagej=True, resolution=(2, 2), metadata=metadata)
    return cells


def command(line, status=0):
    arguments = [sys.executable, "-m", "archipel", *line.split()]
    done = subprocess.run(arguments, capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def places(table, name):
    return np.column_stack([table[f"{name}_{axis}"] for axis in AXES])


def walks(land, sources, spacing):
    """SciPy's Dijkstra over all 26 moves."""
    index = np.pad(
        np.where(land, np.arange(land.size).reshape(land.shape), -1), 1, constant_values=-1
    )
    graph = sparse.coo_array((land.size,) * 2)
    for move in itertools.product((-1, 0, 1), repeat=3):
        other = np.roll(index, move, (0, 1, 2))
        both = (index >= 0) & (other >= 0)
        lengths = np.full(both.sum(), np.linalg.norm(np.multiply(move, spacing)))
        graph += sparse.coo_array((lengths, (index[both], other[both])), graph.shape)
    starts = np.ravel_multi_index(np.transpose(sources), land.shape)
    return sparse.csgraph.dijkstra(graph, indices=starts)


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize(("connectivity", "rank"), [(6, 1), (26, 3)])
@pytest.mark.parametrize("shape", [(70, 90, 130), (12000, 5, 6), (2, 700, 300)])
def test_labels_are_scipys(rng, shape, connectivity, rank, threads):
    cells = rng.random(shape) < (0.3 if connectivity == 6 else 0.1)
    labels, count = archipel.label(cells, connectivity=connectivity, threads=threads)
    expected, their_count = ndimage.label(cells, ndimage.generate_binary_structure(3, rank))
    assert count == their_count
    assert_array_equal(labels, expected)


def test_the_table_is_scipys(foam):
    table = archipel.islands(foam, spacing=SPACING, depth=True)
    labels, count = ndimage.label(foam)
    each = np.arange(1, count + 1)
    assert "area" not in table
    assert_allclose(table["volume"], np.bincount(labels.ravel())[1:] * np.prod(SPACING))
    assert_allclose(places(table, "centroid"), ndimage.center_of_mass(foam, labels, each))
    assert_array_equal(
        places(table, "max"), [[s.stop - 1 for s in box] for box in ndimage.find_objects(labels)]
    )
    for island in each:
        own, others = np.argwhere(labels == island), np.argwhere(foam & (labels != island))
        gap = spatial.cKDTree(others * SPACING).query(own * SPACING)[0].min()
        assert table["gap"][island - 1] == pytest.approx(gap)
    assert_array_equal(labels[tuple(places(table, "from").T)], each)
    assert_array_equal(labels[tuple(places(table, "to").T)], table["nearest"])
    inside = ndimage.distance_transform_edt(foam, SPACING)
    assert_allclose(table["depth"], ndimage.maximum(inside, labels, each), rtol=1e-6)
    assert_allclose(inside[tuple(places(table, "depth").T)], table["depth"], rtol=1e-6)


@pytest.mark.parametrize("density", [0.00005, 0.01, 0.6])
def test_distances_are_scipys(rng, density):
    land = rng.random((45, 70, 300)) < density
    distances, islands = archipel.nearest(land, spacing=SPACING)
    assert_allclose(distances, ndimage.distance_transform_edt(~land, SPACING), rtol=2e-7)
    assert_array_equal(islands[land], archipel.label(land)[0][land])
    exact = ndimage.distance_transform_edt(~land, (3, 0.5, 0.5)).astype("f4")
    assert_array_equal(archipel.distance(land, cell_size=(0.5, 0.5, 3)), exact)
    for connectivity, metric in (6, "taxicab"), (26, "chessboard"):
        steps = archipel.distance(land, connectivity=connectivity)
        assert_array_equal(steps, ndimage.distance_transform_cdt(~land, metric))
    assert archipel.distance(land, within=2).max() == min(2, archipel.distance(land).max())


def test_walks_are_scipys(foam):
    options = {"spacing": SPACING, "connectivity": 26}
    longest = archipel.diameter(foam, **options)
    start, goal = longest.ends
    lengths = walks(foam, [start], SPACING).reshape(foam.shape)
    assert longest.length == pytest.approx(lengths[goal]) == lengths[np.isfinite(lengths)].max()
    assert longest.cells.shape[1] == 3
    assert foam[tuple(longest.cells.T)].all()
    assert archipel.path(foam, start, goal, **options).length == pytest.approx(longest.length)
    assert archipel.islands(foam, diameter=True, **options)["diameter"].max() == pytest.approx(
        longest.length
    )
    mask = np.zeros_like(foam)
    mask[start] = True
    for sources in [start], mask:
        assert_allclose(archipel.distance(foam, sources=sources, **options), lengths, rtol=1e-6)


def test_real_nuclei(data):
    path = data / "volumes/mask3d.tif"
    labels = tifffile.imread(path)
    table = archipel.islands(path, objects=True, spacing=SPACING)
    values, cells = np.unique(labels[labels > 0], return_counts=True)
    assert_array_equal([table["island"], table["cells"]], [values, cells])
    trees = {value: spatial.cKDTree(np.argwhere(labels == value) * SPACING) for value in values}
    gaps = {
        (a, b): trees[a].query(trees[b].data)[0].min() for a, b in itertools.combinations(values, 2)
    }
    links = archipel.links(path, objects=True, spacing=SPACING, within=3.01)
    found = dict(
        zip(zip(links["island_a"], links["island_b"], strict=True), links["gap"], strict=True)
    )
    assert found == pytest.approx({pair: gap for pair, gap in gaps.items() if gap <= 3.01})
    inside = sum(ndimage.distance_transform_edt(labels == value, SPACING) for value in values)
    assert_allclose(
        archipel.distance(path, objects=True, inside=True, spacing=SPACING), inside, rtol=1e-6
    )
    with pytest.raises(ValueError, match="objects"):
        archipel.bridge(path)


def test_objects_keep_their_values(specks):
    specks[0], specks[1], specks[4] = 9 * specks[0], 4 * specks[1], 9 * specks[4]
    table = archipel.islands(specks, objects=True, diameter=True)
    assert [table[name].tolist() for name in ("island", "pieces", "diameter")] == [
        [4, 9],
        [1, 2],
        [0, 1],
    ]
    assert_array_equal(archipel.label(specks, objects=True)[0], specks)
    assert set(archipel.nearest(specks, objects=True)[1].flat) == {4, 9}
    assert archipel.islands(specks, objects=True, min_volume=2)["island"].tolist() == [9]


@pytest.mark.parametrize(
    ("least", "count"), [("1.5", 1), ("0.75um3", 3), ("2cells", 1), ("2um3", 0)]
)
def test_small_islands_are_left_out(specks, least, count):
    assert command(f"label planes.tif --min-volume {least}") == f"{count}\n"


def test_the_command(specks):
    assert command("label volume.npy") == "3\n"
    assert json.loads(command("label volume.npy --connectivity 26 --json")) == {
        "islands": 2,
        "planes": 5,
        "rows": 6,
        "cols": 7,
    }
    assert command("bridge volume.npy --connectivity 26") == "2\n"
    assert command("bridge planes.tif --connectivity 26") == "9\n"
    assert command("bridge volume.npy --connectivity 26 --cell-size 1,1,2") == "6\n"
    bridge = json.loads(command("bridge volume.npy --connectivity 26 --json"))
    assert (bridge["ends"], bridge["cells"]) == ([[1, 1, 2], [4, 1, 2]], [[2, 1, 2], [3, 1, 2]])
    assert [row["volume"] for row in json.loads(command("islands planes.tif --json"))] == [
        1.5,
        0.75,
        0.75,
    ]
    assert command("path volume.npy --connectivity 26 --from 0,0,0 --to 1,1,2") == "2\n"
    assert command("path volume.npy --from 0,0,0 --to 1,1,2") == "-1\n"
    assert command("links planes.tif --spanning").startswith(
        "island_a,island_b,gap,from_plane,from_row,from_col,to_plane,"
    )


def test_a_kept_volume(specks):
    kept = archipel.Map("planes.tif", connectivity=26)
    assert (kept.shape, kept.unit) == ((5, 6, 7), "µm")
    assert [kept.bridge(**more).length for more in ({}, {"metric": "steps"}, {"spacing": 2})] == [
        9,
        2,
        6,
    ]


@pytest.mark.parametrize("ending", ["npy", "tif"])
def test_rasters_keep_their_shape_and_calibration(specks, ending):
    command(f"label planes.tif -o labels.{ending}")
    command(f"distance planes.tif -o distance.{ending} --nearest nearest.{ending}")
    command(f"distance volume.npy --from 0,0,0 -o steps.{ending}")
    read = np.load if ending == "npy" else tifffile.imread
    distances, islands = archipel.nearest("planes.tif")
    steps = archipel.distance(specks, sources=[(0, 0, 0)])
    for name, expected in {
        "labels": archipel.label(specks)[0],
        "distance": distances,
        "nearest": islands,
        "steps": steps,
    }.items():
        assert_array_equal(read(f"{name}.{ending}"), expected, strict=True)
    if ending == "tif":
        command("label volume.npy --cell-size 0.1625,0.3,2.5um -o odd.tif")
        with tifffile.TiffFile("odd.tif") as stack:
            assert (stack.series[0].axes, len(stack.pages)) == ("ZYX", 5)
            assert (stack.imagej_metadata["unit"], stack.imagej_metadata["spacing"]) == (
                "micron",
                2.5,
            )
            assert_allclose(stack.pages[0].resolution, (1 / 0.1625, 1 / 0.3), rtol=1e-14)
        assert_allclose(archipel.islands("labels.tif", objects=True)["volume"], [1.5, 0.75, 0.75])


@pytest.mark.parametrize("measure", ["label", "bridge", "islands", "diameter", "distance -o d.npy"])
def test_pictures_are_projections(specks, measure):
    shown = command(
        f"{measure} planes.tif --show --draw picture.png" + " -o t.csv" * (measure == "islands")
    )
    assert re.match("rows by columns +planes by columns +planes by rows", shown)
    assert measure.split()[0] in ("label", "distance") or shown.count("@") >= 3
    assert len(Image.open("picture.png").getcolors(1 << 16)) > 4


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("label volume.npy --connectivity 8", "--connectivity"),
        ("label volume.npy --wrap", "--wrap"),
        ("label volume.npy --min-area 2", "--min-volume"),
        ("label volume.npy --clearance 2", "--clearance"),
        ("bridge volume.npy --cell-size 2,2", "--cell-size"),
        ("bridge volume.npy --cost 1:1,*:2", "--cost"),
        ("bridge volume.npy -o line.csv", "WKT"),
        ("islands volume.npy -o table.gpkg", "GeoPackage"),
        ("islands volume.npy --core 1", "--core"),
        ("path volume.npy --cross 1", "--cross"),
        ("path volume.npy --metric any-angle", "any-angle"),
        ("path volume.npy --from 1,2", "plane"),
        ("path volume.npy --from 5,0,0", "5 planes"),
        ("network volume.npy --dispersal 3", "network"),
        ("explain bridge volume.npy", "explain"),
        ("label planes.tif --page 1 --connectivity 26", "--connectivity"),
        ("label planes.tif --page 1 --min-volume 2", "--min-area"),
        ("path planes.tif --page 1 --from 0,0,0", "one plane"),
    ],
)
def test_what_does_not_work_is_refused_by_name(specks, line, named):
    assert named in command(line, status=2)
