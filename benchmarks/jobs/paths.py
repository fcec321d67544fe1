"""`path_lengths` against A*.

100 queries, euclidean, against w9-pathfinding's `AStar` without corner cutting, which runs on one
thread. Archipel's time includes its set-up; A*'s does not.
"""

from collections.abc import Iterator
from functools import partial

from numpy.testing import assert_allclose

import archipel

from .. import measure
from ..bench import Bench
from ..peers import THREADS, routes
from ..results import Row, compare, faster

TARGETS = {"city": 30, "game": 30, "rooms": 30, "corridors": 30, "obstacles": 10, "maze": 10}


def run(bench: Bench) -> Iterator[Row]:
    side = bench.side(1024)
    for kind, times in TARGETS.items():
        land, queries = bench.atlas.map(kind, side), bench.atlas.queries(kind, side)
        starts, goals = queries[:, :2], queries[:, 2:]
        ours, lengths = measure.call(
            partial(archipel.path_lengths, land, starts, goals, metric="euclidean", threads=THREADS)
        )
        theirs, found = measure.call(partial(routes.a_star(land), queries))
        assert_allclose(lengths, list(map(routes.route_length, found)), rtol=1e-6, err_msg=kind)
        yield compare(f"{kind} {side}²", ours, "A*", theirs, faster(times))
