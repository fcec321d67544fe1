"""`label` against OpenCV.

OpenCV's time is that of its fastest algorithm on each map, on two threads or one. Writing the
labels alone takes about as long as `map.astype("u4")`, so being within 1.25× of that also meets the
target.

When one small map is labelled over and over, the processor learns each of OpenCV's branches. The
last rows show the same size without that: they label each 64² tile of the 1024² noise in turn.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.testing import assert_equal

import archipel

from .. import measure
from ..bench import ISLAND_MAPS, Bench
from ..maps import Map
from ..peers import THREADS, opencv
from ..results import AHEAD, Cost, Row, Target, compare, faster


def run(bench: Bench) -> Iterator[Row]:
    for name, land in bench.maps(ISLAND_MAPS):
        for connectivity in (4, 8):
            yield _compare(f"{name}, connectivity {connectivity}", land, connectivity)
    noise = bench.atlas.map("noise", bench.side(1024))
    tiles = [tile.copy() for rows in _cut(noise, 0) for tile in _cut(rows, 1)]
    for connectivity in (4, 8):
        yield _compare_tiles(tiles, connectivity)


def _at_its_best(with_algorithm: Callable[[int], Any]) -> tuple[Cost, Any]:
    runs = (measure.call(partial(with_algorithm, way)) for way in opencv.ways_to_label())
    return min(runs, key=lambda run: run[0].seconds)


def _cut(land: Map, axis: int) -> list[Map]:
    return np.split(land, land.shape[axis] // 64, axis)


def _compare_tiles(tiles: list[Map], connectivity: int) -> Row:
    def counts(label: Callable[..., Any], **options: int) -> list[int]:
        return [label(tile, connectivity=connectivity, **options)[1] for tile in tiles]

    ours, found = measure.call(partial(counts, archipel.label, threads=THREADS))
    theirs, expected = _at_its_best(lambda way: counts(opencv.label, algorithm=way))
    assert_equal(found, expected)
    case = f"{len(tiles)} tiles of noise 64², connectivity {connectivity}"
    return compare(case, ours, "OpenCV", theirs, AHEAD)


def _compare(case: str, land: Map, connectivity: int) -> Row:
    timer = measure.call_with_memory if len(land) >= 4096 else measure.call
    ours, (labels, count) = timer(
        partial(archipel.label, land, connectivity=connectivity, threads=THREADS)
    )
    theirs, (their_labels, their_count) = _at_its_best(partial(opencv.label, land, connectivity))
    renumber = np.zeros(their_count + 1, np.uint32)
    renumber[their_labels] = labels
    assert_equal((count, labels), (their_count, renumber[their_labels]), case)

    if len(land) < 1024:
        return compare(case, ours, "OpenCV", theirs, AHEAD)
    floor = measure.call(partial(land.astype, "u4"))[0].seconds
    target = faster(3) | Target("≤ 1.25× `astype`", lambda cost, _: cost.seconds <= 1.25 * floor)
    note = f"{ours.seconds / floor:.2f}× `astype`"
    return compare(case, ours, "OpenCV", theirs, target, note=note)
