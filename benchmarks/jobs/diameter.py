"""`diameter` against NetworKit.

NetworKit's `Diameter(EXACT)`, with the time to build its graph from the array.
"""

from collections.abc import Iterator
from functools import partial

from numpy.testing import assert_equal

import archipel

from .. import measure
from ..bench import Bench
from ..peers import THREADS, graphs
from ..results import Row, compare, faster_when_large


def run(bench: Bench) -> Iterator[Row]:
    ordinary = bench.maps(["coast", "blobs"])
    hard = bench.maps(["obstacles", "percolation", "ring", "loop"], [1024])
    for maps, times in ((ordinary, 30), (hard, 10)):
        for name, land in maps:
            ours, diameter = measure.call(partial(archipel.diameter, land, threads=THREADS))
            theirs, length = measure.call(partial(graphs.diameter, land))
            assert_equal(diameter and diameter.length, length, name)
            yield compare(name, ours, "NetworKit", theirs, faster_when_large(times, len(land)))
