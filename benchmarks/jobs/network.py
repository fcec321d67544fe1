"""`network` against landschaft.

The maps are random discs, with about 20 others within the dispersal distance of each. Archipel
starts from the map, and landschaft's `node_importance` is handed the links. Both get two threads.
"""

from collections.abc import Iterator
from functools import partial

import landschaft
import numpy as np
from numpy.testing import assert_allclose

import archipel

from .. import measure
from ..bench import Bench
from ..maps import Map
from ..peers import THREADS
from ..results import Cost, Row, compare, faster, memory, within

DISPERSAL = 50
MINUTE = Cost(60, 0)


def discs(side: int) -> Map:
    """Discs of radius 1 to 6, which merge into an island for every 500 cells or so."""
    rng, land = np.random.default_rng(1), np.zeros((side, side), np.uint8)
    count = side * side // 400
    (rows, cols), radii = rng.integers(6, side - 6, (2, count)), rng.uniform(1, 6, count)
    for down, across in np.ndindex(13, 13):
        inside = np.hypot(down - 6, across - 6) <= radii
        land[rows[inside] + down - 6, cols[inside] + across - 6] = 1
    return land


def run(bench: Bench) -> Iterator[Row]:
    land = discs(bench.side(600))
    areas, links = archipel.islands(land)["area"], archipel.links(land, within=1e9, cell_size=1)
    pairs = np.column_stack([links["island_a"], links["island_b"], links["gap"]])
    graph = landschaft.HabitatGraph(areas, pairs, convention="conefor", n_threads=THREADS)
    study = partial(archipel.network, land, dispersal=DISPERSAL, cell_size=1, threads=THREADS)
    ours, found = measure.call(lambda: study().islands)
    theirs, right = measure.call(partial(graph.node_importance, ["PC", "IIC"], distance=DISPERSAL))
    assert_allclose([found["dpc"], found["diic"]], [right["dPC"], right["dIIC"]], atol=1e-3)
    yield compare(f"dPC and dIIC, {len(areas):,} islands", ours, "landschaft", theirs, faster(10))

    for name, side, options in [("dPC and dIIC", 2280, []), ("`--summary`", 7200, ["--summary"])]:
        land, path = discs(bench.side(side)), bench.scratch / "discs.npy"
        np.save(path, land)
        ours, _ = bench.archipel(
            "network", path, "--dispersal", DISPERSAL, "--cell-size", 1, *options
        )
        case = f"{name}, {archipel.label(land)[1]:,} islands"
        yield compare(case, ours, "a minute", MINUTE, within(1) & memory(1000))
