"""On Dask, every result equals the one from the whole array."""

import os
import time

import dask
import dask.array as da
import numpy as np
import pytest
import xarray
from distributed import Client, LocalCluster

import archipel


def noise(shape, density, classes=1, seed=0):
    rng = np.random.default_rng(seed)
    return ((rng.random(shape) < density) * rng.integers(1, classes + 1, shape)).astype("u1")


def assert_same_tables(got, expected):
    assert list(got) == list(expected)
    for name in expected:
        np.testing.assert_array_equal(got[name], expected[name], err_msg=name, strict=True)


def assert_same_results(chunked, whole, within=4, **options):
    of_map = {
        name: options[name] for name in options.keys() - {"between", "any_class", "same_class"}
    }
    labels, count = archipel.label(chunked, **of_map)
    expected, expected_count = archipel.label(whole, **of_map)
    assert type(labels) is type(chunked)
    assert labels.chunks == chunked.chunks
    np.testing.assert_array_equal(labels.compute(), expected, strict=True)
    assert count == expected_count
    assert archipel.bridge(chunked, **options) == archipel.bridge(whole, **options)
    assert_same_tables(archipel.islands(chunked, **options), archipel.islands(whole, **options))
    assert_same_tables(*(archipel.links(map, spanning=True, **options) for map in (chunked, whole)))
    assert_same_tables(
        archipel.links(chunked, within=within, **options),
        archipel.links(whole, within=within, **options),
    )


@pytest.mark.parametrize("chunks", [(40, 53), (7, 9), (1, 53), ((0, 39, 0, 1), (1, 0, 50, 2))])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"connectivity": 8, "wrap": True},
        {"any_class": True, "cell_size": (1, 2.5), "between": "edges"},
        {"land": [0, 2], "metric": "euclidean"},
    ],
)
def test_any_chunking_gives_the_same_results(chunks, options):
    cells = noise((40, 53), 0.6, classes=3)
    assert_same_results(da.from_array(cells, chunks), cells, **options)


@pytest.mark.parametrize("land", [[], [(3, 4)], [(0, 0), (59, 198), (58, 2)]])
def test_few_islands_far_apart(land):
    cells = np.zeros((60, 200), bool)
    for cell in land:
        cells[cell] = True
    assert_same_results(da.from_array(cells, 12), cells, within=100)


@pytest.mark.parametrize(
    "options",
    [
        {"objects": True},
        {"objects": True, "min_area": 25, "wrap": True},
        {"min_area": "3cells", "cell_size": (2, 3)},
        {"min_area": 2, "land": [1, 2, 9]},
        {"clearance": 1.2, "land": "0..8"},
    ],
)
def test_objects_and_selection(options):
    whole = noise((30, 41), 0.25, classes=12)
    assert_same_results(da.from_array(whole, (11, 14)), whole, **options)


def test_very_many_classes():
    whole = np.random.default_rng(1).integers(0, 400, (40, 50))
    whole[::3] = 7
    assert_same_results(da.from_array(whole, (15, 20)), whole, within=30)


@pytest.mark.parametrize("density", [0.002, 0.3])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"connectivity": 8, "wrap": True},
        {"cell_size": (3, 1)},
        {"objects": True, "min_area": 2},
    ],
)
def test_distances(density, options):
    whole = noise((90, 50), density, classes=3)
    chunked = da.from_array(whole, (13, 20))
    for got, expected in zip(
        (archipel.distance(chunked, **options), *archipel.nearest(chunked, **options)),
        (archipel.distance(whole, **options), *archipel.nearest(whole, **options)),
        strict=True,
    ):
        assert got.chunks == chunked.chunks
        np.testing.assert_array_equal(got.compute(), expected, strict=True)


def test_distances_on_the_globe():
    places = {"lat": np.arange(88.5, -90, -3), "lon": np.arange(0, 360, 6)}
    whole = xarray.DataArray(noise((60, 60), 0.01), places)
    got = archipel.distance(whole.chunk(7))
    np.testing.assert_allclose(got.compute(), archipel.distance(whole), rtol=1e-3)


@pytest.mark.parametrize(
    "options", [{}, {"connectivity": 26, "spacing": (3, 1, 2), "objects": True}]
)
def test_volumes(options):
    whole = noise((9, 14, 17), 0.2, classes=3)
    assert_same_results(da.from_array(whole, (4, 6, 7)), whole, **options)
    with pytest.raises(ValueError, match="volume=True"):
        archipel.label(da.zeros((20, 20, 3)))


def test_masked_chunks():
    cells = np.ma.masked_equal(noise((20, 20), 0.7, classes=2), 2)
    assert_same_results(da.from_array(cells, 6), cells)


def test_a_data_array_keeps_its_globe_and_nodata():
    coords = {"lat": np.arange(87.5, -90, -5), "lon": np.arange(-177.5, 180, 5)}
    whole = xarray.DataArray(noise((36, 72), 0.3, classes=3), coords, attrs={"_FillValue": 3})
    assert archipel.bridge(whole.chunk(10)).unit == "m"
    assert_same_results(whole.chunk(10), whole, within=900_000)


def test_an_empty_array_has_no_islands():
    labels, count = archipel.label(da.zeros((0, 5)))
    assert (labels.shape, count) == ((0, 5), 0)


@pytest.mark.parametrize(
    "call",
    [
        archipel.diameter,
        lambda cells: archipel.distance(cells, inside=True),
        archipel.path,
        lambda cells: archipel.path_lengths(cells, [(0, 0)], [(0, 0)]),
        lambda cells: archipel.islands(cells, diameter=True),
        lambda cells: archipel.links(cells, spanning=True, cost="*:1"),
    ],
)
def test_other_functions_refuse_without_loading(call):
    unreadable = da.from_delayed(dask.delayed(pytest.fail)("loaded"), (4, 4), "u1")
    with pytest.raises(TypeError, match="one machine"):
        call(unreadable)


def test_errors_name_their_cause():
    with pytest.raises(ValueError, match="any_class"):
        archipel.bridge(da.from_array(np.array([[1, 0, 2, 0, 3]]), 2))
    with pytest.raises(ValueError, match="land="):
        archipel.label(da.full((4, 4), 0.5, chunks=2))
    with pytest.raises(ValueError, match="within="):
        archipel.links(da.ones((4, 4), chunks=2), within=-1)
    cells = da.ones((4, 4), chunks=2)
    with pytest.raises(ValueError, match="compute_chunk_sizes"):
        archipel.label(cells[cells[:, 0] > 0])


@pytest.mark.parametrize("density", [0.002, 0.4])
def test_the_graph_grows_with_the_chunks_and_no_task_takes_many(density):
    def tasks_for(side):
        graphs = []

        def record(graph, keys, **options):
            graphs.append(dict(graph.__dask_graph__()))
            return dask.get(graph, keys, **options)

        with dask.config.set(scheduler=record):
            archipel.islands(da.from_array(noise((side, side), density), 10))
        inputs = [len(getattr(task, "dependencies", ())) for g in graphs for task in g.values()]
        assert 1 < max(inputs) <= 17
        return len(inputs)

    assert tasks_for(200) < 4 * 1.4 * tasks_for(100)


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_on_worker_processes(client):
    cells = noise((90, 120), 0.45, classes=2)
    with client.as_current(), dask.config.set(scheduler=client):
        assert_same_results(da.from_array(cells, 25), cells, connectivity=8, wrap=True)


def test_losing_a_worker_midway_changes_nothing(client, tmp_path):
    fuse = tmp_path / "fuse"
    fuse.touch()

    def die_once(chunk, block_id):
        time.sleep(0.02)
        if block_id == (2, 2) and fuse.exists():
            fuse.unlink()
            os._exit(1)
        return chunk

    cells = noise((100, 100), 0.4)
    chunked = da.from_array(cells, 20).map_blocks(die_once, meta=cells[:0, :0])
    with client.as_current(), dask.config.set(scheduler=client):
        assert_same_tables(archipel.islands(chunked), archipel.islands(cells))
    assert not fuse.exists()
