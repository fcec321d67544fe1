"""`bridge` against OpenCV.

The OpenCV recipe labels the map, runs `distanceTransformWithLabels` in L1, and takes the least sum
of distances over neighbouring cells with different owners.
"""

from collections.abc import Iterator
from functools import partial

from numpy.testing import assert_equal

import archipel

from .. import measure
from ..bench import ISLAND_MAPS, Bench
from ..peers import THREADS, opencv
from ..results import Row, compare, faster_when_large


def run(bench: Bench) -> Iterator[Row]:
    for name, land in bench.maps(ISLAND_MAPS):
        ours, bridge = measure.call(partial(archipel.bridge, land, threads=THREADS))
        theirs, gap = measure.call(partial(opencv.bridge, land))
        assert_equal(bridge and bridge.length, gap, name)
        target = faster_when_large(30, len(land))
        yield compare(name, ours, "OpenCV", theirs, target, note=f"gap {gap}")
