"""Costs and walking fields against landschaft, scikit-image and dijkstra3d.

The land cover is landschaft's CORINE example with six costs, and the patches are its forest.
landschaft's time for the links is that of three patches' searches,
scaled to all. dijkstra3d's path takes a diagonal as one step, so ours is checked with landschaft.
"""

from collections.abc import Iterator
from functools import partial

import dijkstra3d
import landschaft
import numpy as np
import rasterio
from numpy.testing import assert_allclose
from numpy.typing import NDArray
from skimage.graph import MCP_Geometric

import archipel

from .. import measure
from ..bench import Bench
from ..maps import Map
from ..peers import THREADS
from ..results import AHEAD, Cost, Row, compare, faster

Costs = NDArray[np.float64]

# From each of these CORINE classes on: towns, fields, pasture, forest, scrub, water.
FIRST_CLASSES, CLASS_COSTS = (0, 12, 18, 23, 26, 35), (100.0, 20.0, 5.0, 1.0, 3.0, 50.0)
FOREST = 1.0
DRIFT = 3e-4
"""landschaft and dijkstra3d sum in 32 bits."""


def run(bench: Bench) -> Iterator[Row]:
    side, rng = bench.side(2000), np.random.default_rng(bench.atlas.seed)
    with rasterio.open(landschaft.example_data("clc")) as file:
        classes = file.read(1)[:side, :side]
    cover = np.take(CLASS_COSTS, np.digitize(classes, FIRST_CLASSES) - 1)
    forest, middle = cover == FOREST, _only((side // 2, side // 2), cover.shape)
    noise = rng.integers(1, 101, cover.shape).astype(float)
    for kind, costs, times in ("land cover", cover, 20), ("noise", noise, 8):
        for start, land in ("the forest", forest), ("one cell", middle):
            ours, theirs = _cost_distances(costs, land)
            yield compare(
                f"{kind} {side}², from {start}", ours, "landschaft", theirs, faster(times)
            )

    half = side // 2
    for kind, way in ("maze", bench.atlas.map("maze", half)), ("spiral", _spiral(side)):
        entrance = _only(np.argwhere(way)[0], way.shape)
        ours, theirs = _cost_distances(np.where(way, 1, np.inf), entrance)
        yield compare(f"{kind} {len(way)}²", ours, "landschaft", theirs, AHEAD)
    yield _any_costs("costs from 10⁻³ to 10⁶", 10 ** rng.uniform(-3, 6, (half, half)))
    yield _any_costs("free fields", np.where(cover == 20, 0, cover)[:half, :half].copy())

    yield _links(cover[:half, :half].copy())
    yield _path(cover)
    for kind, full in ("coast", 4096), ("obstacles", 2048):
        yield _field(kind, bench.atlas.map(kind, bench.side(full)))


def _only(cell: NDArray[np.intp] | tuple[int, int], shape: tuple[int, ...]) -> NDArray[np.bool_]:
    mask = np.zeros(shape, bool)
    mask[tuple(cell)] = True
    return mask


def _spiral(side: int) -> NDArray[np.bool_]:
    """Square rings one cell wide, each cut open and led into the next."""
    inward = np.minimum(np.arange(side), np.arange(side)[::-1])
    way = np.minimum.outer(inward, inward) % 2 == 0
    corners = np.arange(0, side // 2 - 2, 2)
    way[corners + 1, corners], way[corners + 2, corners + 1] = False, True
    return np.asarray(way)


def _cost_distances(costs: Costs, land: NDArray[np.bool_]) -> tuple[Cost, Cost]:
    # landschaft cuts corners, takes whole costs only, and takes 0 for a barrier.
    ours, found = measure.call(
        partial(archipel.distance, land, cost=costs, connectivity=8, threads=THREADS)
    )
    resistance = np.where(np.isinf(costs), 0, costs)
    theirs, expected = measure.call(partial(landschaft.cost_distance, resistance, land))
    assert_allclose(found, expected, rtol=DRIFT)
    return ours, theirs


def _any_costs(kind: str, costs: Costs) -> Row:
    ours, found = measure.call(
        partial(archipel.distance, costs, sources=(0, 0), cost="values", threads=THREADS)
    )
    theirs, (expected, _) = measure.call(partial(MCP_Geometric(costs).find_costs, [(0, 0)]))
    assert_allclose(found, expected, rtol=1e-5)
    return compare(f"{kind} {len(costs)}²", ours, "scikit-image", theirs, AHEAD)


def _links(costs: Costs, within: float = 2000) -> Row:
    patches, count = archipel.label(costs == FOREST, min_area=200)
    ours, links = measure.call(
        partial(archipel.links, patches > 0, cost=costs, within=within, threads=THREADS)
    )
    seconds = []
    for patch in np.linspace(1, count, 3, dtype=int):
        one, field = measure.call(partial(landschaft.cost_distance, costs, patches == patch))
        seconds.append(one.seconds)
        gaps = np.array([field[patches == other].min() for other in range(patch + 1, count + 1)])
        assert_allclose(links["gap"][links["island_a"] == patch], gaps[gaps <= within], rtol=DRIFT)
    case, theirs = f"links of {count} patches", Cost(count * float(np.mean(seconds)), 0)
    return compare(case, ours, "landschaft", theirs, faster(100), note=f"{len(links['gap'])} links")


def _path(costs: Costs) -> Row:
    side = len(costs)
    start, goal = (side // 5, side // 4), (side * 3 // 4, side * 2 // 3)
    ours, route = measure.call(
        partial(archipel.path, costs, start, goal, cost="values", threads=THREADS)
    )
    field = np.asfortranarray(costs, np.float32)
    theirs, _ = measure.call(
        partial(dijkstra3d.dijkstra, field, start, goal, connectivity=8, bidirectional=True)
    )
    expected = landschaft.cost_distance(costs, _only(start, costs.shape))[goal]
    assert_allclose(route.length if route else np.inf, expected, rtol=DRIFT)
    return compare(f"one path, land cover {side}²", ours, "dijkstra3d", theirs, faster(5))


def _field(kind: str, land: Map) -> Row:
    labels, _ = archipel.label(land, connectivity=8)
    largest = np.argwhere(labels == np.bincount(labels.ravel())[1:].argmax() + 1)
    source = tuple(largest[len(largest) // 2].tolist())
    walk = partial(archipel.distance, land, sources=source, metric="euclidean", connectivity=8)
    ours, found = measure.call(partial(walk, threads=THREADS))
    theirs, expected = measure.call(
        partial(dijkstra3d.euclidean_distance_field, np.asfortranarray(land, bool), source)
    )
    assert_allclose(found, expected, rtol=DRIFT)
    return compare(f"walks on {kind} {len(land)}²", ours, "dijkstra3d", theirs, faster(10))
