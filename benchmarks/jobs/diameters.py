"""Every island's diameter.

`islands(diameter=True)`. In steps it is set against the largest diameter alone. In euclidean it is
set against one sweep of SciPy's `csgraph.dijkstra` from an end of each island's diameter, without
the time to build the graph, on one thread each.
"""

from collections.abc import Iterator
from functools import partial

from numpy.testing import assert_allclose, assert_equal
from scipy import ndimage

import archipel

from .. import measure
from ..bench import Bench
from ..peers import THREADS, graphs
from ..results import AHEAD, Row, compare, within


def run(bench: Bench) -> Iterator[Row]:
    for name, land in bench.maps(["coast"], [1024, 4096]):
        every = partial(archipel.islands, land, diameter=True, threads=THREADS)

        ours, table = measure.call(every)
        alone, largest = measure.call(partial(archipel.diameter, land, threads=THREADS))
        assert_equal(table["diameter"].max(), largest and largest.length, name)
        yield compare(f"{name}, steps", ours, "`diameter`", alone, within(10))

        ours, table = measure.call(partial(every, metric="euclidean", threads=1))
        graph, node = graphs.walk_graph(land)
        sources = node[table["diameter_from_row"], table["diameter_from_col"]]
        theirs, reach = measure.call(partial(graphs.sweep, graph, sources))
        farthest = ndimage.maximum(reach, ndimage.label(land)[0][land > 0], table["island"])
        assert_allclose(table["diameter"], farthest, rtol=1e-6, err_msg=name)
        yield compare(f"{name}, euclidean", ours, "SciPy", theirs, AHEAD)
