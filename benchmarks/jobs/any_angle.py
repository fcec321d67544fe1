"""Walks at any angle.

Paths against the polyanya crate, with Archipel's set-up counted and polyanya's mesh not, and the
field from one cell against scikit-fmm, which is approximate; all on one thread. Diameters are set
against Archipel's own with eight moves.
"""

from collections.abc import Iterator
from functools import partial

import cv2
import numpy as np
import skfmm
from numpy.testing import assert_allclose, assert_array_less

import archipel

from .. import measure
from ..bench import Bench
from ..maps import Map
from ..peers import THREADS, meshes
from ..results import Row, compare, faster, within


def run(bench: Bench) -> Iterator[Row]:
    yield from _paths(bench)
    yield from _diameters(bench)
    yield from _field(bench)


def _paths(bench: Bench) -> Iterator[Row]:
    side = bench.side(1024)
    for kind in ("city", "game"):
        land, queries = bench.atlas.map(kind, side), bench.atlas.queries(kind, side)
        starts, goals = queries[:, :2], queries[:, 2:]
        ours, lengths = measure.call(
            partial(archipel.path_lengths, land, starts, goals, metric="any-angle", threads=1)
        )
        theirs, found = meshes.polyanya(bench.atlas, land, queries)
        # Its arithmetic has 32 bits.
        assert_allclose(lengths, found, rtol=1e-4, err_msg=kind)
        yield compare(f"paths, {kind} {side}²", ours, "polyanya", theirs, faster(3))


def _diameters(bench: Bench) -> Iterator[Row]:
    objects = (f"objects {bench.side(2048)}²", _objects(bench.side(2048)))
    for name, land in (*bench.maps(["coast", "ring"], [1024, 4096]), objects):
        every = partial(archipel.islands, land, diameter=True, threads=THREADS)
        ours, table = measure.call(partial(every, metric="any-angle"))
        theirs, by_moves = measure.call(partial(every, metric="euclidean"))
        assert_array_less(table["diameter"], by_moves["diameter"] + 1e-6, name)
        assert_array_less(by_moves["diameter"].max(), 1.2 * table["diameter"].max(), name)
        yield compare(f"diameters, {name}", ours, "eight moves", theirs, within(5))


def _field(bench: Bench) -> Iterator[Row]:
    for name, land in bench.maps(["coast"], [4096]):
        source = tuple(bench.atlas.queries("coast", len(land))[0, :2].tolist())
        ours, lengths = measure.call(
            partial(archipel.distance, land, sources=[source], metric="any-angle", threads=1)
        )
        level = np.ones(land.shape)
        level[source] = 0
        theirs, found = measure.call(partial(skfmm.distance, np.ma.masked_array(level, land == 0)))
        far = np.isfinite(lengths) & (lengths > len(land) / 8)
        assert_allclose(np.median(found[far] / lengths[far]), 1, rtol=0.02, err_msg=name)
        yield compare(f"field, {name}", ours, "scikit-fmm", theirs, faster(10))


def _objects(side: int) -> Map:
    """A label image of ellipses, which overlap and cover about a third of it."""
    rng, labels = np.random.default_rng(side), np.zeros((side, side), np.uint8)
    for number in range(side * side // 1000):
        centre, radii = rng.integers(0, side, 2).tolist(), rng.integers(5, 18, 2).tolist()
        cv2.ellipse(labels, centre, radii, rng.uniform(0, 180), 0, 360, [number % 255 + 1], -1)
    return labels
