"""`label` against OpenCV.

OpenCV's time is that of its fastest algorithm on each map. Writing the labels alone takes about as
long as `map.astype("u4")`, so being within 1.25× of that also meets the target.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.testing import assert_equal

import archipel

from .. import measure
from ..bench import ISLAND_MAPS, Bench
from ..maps import Map
from ..peers import THREADS, opencv
from ..results import AHEAD, Row, Target, compare, faster


def run(bench: Bench) -> Iterator[Row]:
    for name, land in bench.maps(ISLAND_MAPS):
        for connectivity in (4, 8):
            yield _compare(f"{name}, connectivity {connectivity}", land, connectivity)


def _compare(case: str, land: Map, connectivity: int) -> Row:
    ours, (labels, count) = measure.call(
        partial(archipel.label, land, connectivity=connectivity, threads=THREADS)
    )
    theirs, (their_labels, their_count) = min(
        (measure.call(partial(opencv.label, land, connectivity, a)) for a in opencv.ALGORITHMS),
        key=lambda run: run[0].seconds,
    )
    renumber = np.zeros(their_count + 1, np.uint32)
    renumber[their_labels] = labels
    assert_equal((count, labels), (their_count, renumber[their_labels]), case)

    if len(land) < 1024:
        return compare(case, ours, "OpenCV", theirs, AHEAD)
    floor = measure.call(partial(land.astype, "u4"))[0].seconds
    target = faster(3) | Target("≤ 1.25× `astype`", lambda cost, _: cost.seconds <= 1.25 * floor)
    note = f"{ours.seconds / floor:.2f}× `astype`"
    return compare(case, ours, "OpenCV", theirs, target, note=note)
