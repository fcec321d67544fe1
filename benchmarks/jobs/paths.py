"""`path_lengths` against jump point search and A*.

100 queries, euclidean. The grid_pathfinding crate's jump point search cuts corners, so it is set
against connectivity 8. w9-pathfinding's `AStar` cuts none, and both sides then have one thread.
Archipel's time includes its set-up; the others' do not.
"""

from collections.abc import Iterator
from functools import partial

from numpy.testing import assert_allclose, assert_array_less

import archipel

from .. import measure
from ..bench import Bench
from ..peers import THREADS, routes
from ..results import AHEAD, Row, compare, faster

TARGETS = {"city": 30, "game": 30, "rooms": 30, "corridors": 30, "obstacles": 10, "maze": 10}


def run(bench: Bench) -> Iterator[Row]:
    side = bench.side(1024)
    for kind, times in TARGETS.items():
        land, queries = bench.atlas.map(kind, side), bench.atlas.queries(kind, side)
        find = partial(
            archipel.path_lengths, land, queries[:, :2], queries[:, 2:], metric="euclidean"
        )

        ours, lengths = measure.call(partial(find, connectivity=8, threads=THREADS))
        theirs, jumped = routes.jump_points(bench.atlas, land, queries)
        # Some of its walks are a little longer than the shortest.
        assert_array_less(lengths, jumped + 1e-6, err_msg=kind)
        assert_allclose(lengths.sum(), jumped.sum(), rtol=1e-2, err_msg=kind)
        yield compare(f"{kind} {side}²", ours, "jump points", theirs, AHEAD)

        ours, lengths = measure.call(partial(find, threads=1))
        theirs, found = measure.call(partial(routes.a_star(land), queries))
        assert_allclose(lengths, list(map(routes.route_length, found)), rtol=1e-6, err_msg=kind)
        yield compare(f"{kind} {side}², one thread", ours, "A*", theirs, faster(times))
