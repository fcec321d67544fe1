"""`distance` against OpenCV.

`distanceTransform` in L1 for steps and in precise L2 for euclidean. OpenCV gets the map already
inverted, as it needs.
"""

from collections.abc import Iterator
from functools import partial

from numpy.testing import assert_allclose

import archipel

from .. import measure
from ..bench import ISLAND_MAPS, Bench
from ..peers import THREADS, opencv
from ..results import Row, compare, faster_when_large


def run(bench: Bench) -> Iterator[Row]:
    for name, land in bench.maps(ISLAND_MAPS):
        for metric in ("steps", "euclidean"):
            case = f"{name}, {metric}"
            ours, distance = measure.call(
                partial(archipel.distance, land, metric=metric, threads=THREADS)
            )
            theirs, expected = measure.call(
                partial(opencv.distance, (land == 0).view("u1"), metric)
            )
            assert_allclose(distance, expected, rtol=1e-5, err_msg=case)
            yield compare(case, ours, "OpenCV", theirs, faster_when_large(3, len(land)))
