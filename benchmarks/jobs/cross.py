"""`path(cross=10)` against a plain search.

From corner to corner, against a compiled breadth-first search over (cell, walls used).
"""

from collections.abc import Iterator
from functools import partial

from numpy.testing import assert_equal

import archipel

from .. import measure
from ..bench import Bench
from ..peers import THREADS, routes
from ..results import Row, compare, faster

WALLS = 10


def run(bench: Bench) -> Iterator[Row]:
    plain_cross = routes.plain_cross(bench.atlas)
    for name, land in bench.maps(["obstacles", "percolation", "maze", "noise"], [1000]):
        goal = (len(land) - 1, len(land) - 1)
        ours, path = measure.call(
            partial(archipel.path, land, (0, 0), goal, cross=WALLS, threads=THREADS)
        )
        theirs, steps = measure.call(partial(plain_cross, land, WALLS))
        assert_equal(path.length if path else -1, steps, name)
        note = f"{steps} steps" if path else "no walk"
        yield compare(name, ours, "plain search", theirs, faster(10), note=note)
