"""`islands` against landschaft.

Connectivity 8, euclidean. landschaft gives area, perimeter and nearest-neighbour distance; Archipel
gives its whole table.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import landschaft
import numpy as np
from numpy.testing import assert_allclose

import archipel

from .. import measure
from ..bench import Bench
from ..maps import Map
from ..peers import THREADS
from ..results import Row, compare, faster_when_large

HECTARE = 10_000


def run(bench: Bench) -> Iterator[Row]:
    for name, land in bench.maps(["coast", "blobs", "noise", "cover"]):
        timer = measure.call_with_memory if len(land) >= 4096 else measure.call
        ours, table = timer(
            partial(archipel.islands, land, connectivity=8, metric="euclidean", threads=THREADS)
        )
        theirs, patches = measure.call(partial(_patch_metrics, land))
        cells = np.rint(patches["area"] * HECTARE)
        assert_allclose(
            _sorted_rows(table["class"], table["area"], table["perimeter"], table["gap"]),
            _sorted_rows(patches["class"], cells, patches["perim"], patches["enn"]),
            err_msg=name,
        )
        target = faster_when_large(5, len(land))
        yield compare(name, ours, "landschaft", theirs, target, note=f"{len(patches):,} islands")


def _patch_metrics(land: Map) -> Any:
    landscape = landschaft.Landscape(land, res=1, nodata=0, n_threads=THREADS)
    return landscape.patch_metrics(["area", "perim", "enn"])


def _sorted_rows(*columns: Any) -> Any:
    """The two sides number their islands differently."""
    table = np.array(columns, np.float64)
    return table[:, np.lexsort(table[::-1])]
