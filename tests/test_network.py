"""The network through Python and the command, against SciPy and landschaft."""

import io
import subprocess
import sys
from pathlib import Path

import dask.array as da
import numpy as np
import pandas
import pyogrio
import pytest
from numpy.testing import assert_allclose, assert_equal
from PIL import Image
from scipy.sparse.csgraph import csgraph_from_dense, shortest_path

import archipel

ALPS = Path(__file__).parents[1] / "examples/alps.tif"
ROW = "1 1 0 0 1 0 0 1 1 1\n"


def command(*arguments, text=None):
    call = [sys.executable, "-m", "archipel", *map(str, arguments)]
    return subprocess.run(call, input=text, capture_output=True, text=True, check=False)


def table(arguments, text=ROW):
    ran = command("network", *arguments.split(), text=text)
    assert ran.returncode == 0, ran.stderr
    return pandas.read_csv(io.StringIO(ran.stdout))


def patches(seed=1):
    return np.random.default_rng(seed).random((30, 40)) < 0.25


def test_a_row_of_three_islands():
    assert_allclose(table("--dispersal 2 --summary")["eca"], [4.6904], atol=1e-4)
    islands = table("--dispersal 2")
    assert_allclose(islands["dpc"], [40.9091, 31.2667, 68.1818], atol=1e-4)
    assert_allclose(islands["diic"], [43.4783, 43.4783, 69.5652], atol=1e-4)
    bridges = table("--dispersal 2 --bridges 9")
    assert list(zip(bridges["island_a"], bridges["island_b"], strict=True)) == [
        (1, 3),
        (2, 3),
        (1, 2),
    ]


def test_one_island_no_islands_and_a_huge_dispersal():
    assert list(table("--dispersal 2", "0 1 1 0\n")["dpc"]) == [100]
    assert table("--dispersal 2", "0 0 0\n").empty
    assert list(table("--dispersal 2 --summary", "0 0 0\n")["pc"]) == [0]
    assert_allclose(table("--dispersal 1e30 --summary")["eca"], [6])


def test_nodata_is_no_part_of_the_landscape():
    land = np.ma.masked_equal([[1, 1, 0, 0, 9, 9]], 9)
    assert_allclose(archipel.network(land, dispersal=1).summary["pc"], [0.25])


@pytest.mark.parametrize("options", [{}, {"cell_size": 2, "between": "edges"}, {"cost": "0:3,*:1"}])
def test_the_gaps_are_those_of_links(options):
    land = patches().astype(np.uint8)
    areas, links = (
        archipel.islands(land, **options)["area"],
        archipel.links(land, within=1e9, **options),
    )
    gaps = np.full((len(areas),) * 2, np.inf)
    gaps[links["island_a"] - 1, links["island_b"] - 1] = links["gap"]
    chains = shortest_path(csgraph_from_dense(gaps, np.inf), directed=False)
    net = archipel.network(land, dispersal=4.1, probability=0.3, **options)
    assert_allclose(net.summary["eca"] ** 2, areas @ 0.3 ** (chains / 4.1) @ areas, rtol=1e-4)
    assert net.summary["links"][0] == len(net.links["gap"]) == (links["gap"] <= 4.1).sum()
    assert (np.diff(net.bridges(6)["gain"]) <= 0).all()


def test_a_dask_array_gives_the_same():
    land = np.ma.masked_array(patches(3), patches(4))
    whole, chunked = (
        archipel.network(map, dispersal=3, min_area=2) for map in (land, da.from_array(land, 17))
    )
    assert_equal([chunked.summary, chunked.islands], [whole.summary, whole.islands])


def test_importance_equals_landschafts():
    landschaft = pytest.importorskip("landschaft")
    land = archipel.Map(patches(2), cell_size=30)
    links, ours = land.links(within=1e9), land.network(dispersal=100).islands
    pairs = np.column_stack([links["island_a"], links["island_b"], links["gap"]])
    graph = landschaft.HabitatGraph(ours["area"], pairs, convention="conefor")
    theirs = graph.node_importance(["PC", "IIC"], distance=100, probability=0.5)
    for name in "dPC", "dPCintra", "dPCflux", "dPCconnector", "dIIC":
        column = name.lower().replace("dpc", "dpc_").rstrip("_")
        assert_allclose(ours[column], theirs[name], atol=1e-3)


def test_a_study_is_one_command(tmp_path):
    study = ["--land", "1..5", "--min-area", "200km2", "--dispersal", "20km"]
    outputs = ["-o", tmp_path / "study.gpkg", "--draw", tmp_path / "study.png"]
    ran = command("network", ALPS, *study, *outputs)
    assert ran.returncode == 0, ran.stderr
    layers = {
        name: pyogrio.read_info(tmp_path / "study.gpkg", layer=name)
        for name in ("islands", "links")
    }
    assert "dpc" in layers["islands"]["fields"]
    assert "probability" in layers["links"]["fields"]
    colours = {
        tuple(pixel) for pixel in np.asarray(Image.open(tmp_path / "study.png")).reshape(-1, 3)
    }
    nodata, most_important = (204, 204, 204), (40, 44, 104)
    assert nodata in colours
    assert most_important in colours


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("--dispersal 0", "--dispersal"),
        ("--dispersal 2 --probability 1", "--probability"),
        ("--dispersal 2 --colour-by area", "--draw"),
        ("--dispersal 2 --show --colour-by height", "dpc_flux"),
    ],
)
def test_wrong_calls_name_their_cause(arguments, named):
    ran = command("network", *arguments.split(), text=ROW)
    assert ran.returncode == 2
    assert named in ran.stderr


def test_too_many_islands_are_refused():
    with pytest.raises(ValueError, match="min_area"):
        _ = archipel.network(np.indices((400, 400)).sum(0) % 2, dispersal=2).islands
