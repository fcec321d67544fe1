"""Labels on Dask.

An 8,192 × 32,768 crop of the Earth in 2048² chunks, already held by two single-thread worker
processes. Each side computes its whole array and takes the maximum.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dask.array
import distributed
import numpy as np
from dask_image import ndmeasure
from numpy.testing import assert_equal

import archipel

from .. import measure
from ..bench import Bench
from ..peers import THREADS
from ..results import Row, compare, faster, within


def run(bench: Bench) -> Iterator[Row]:
    chunk = bench.side(2048)
    with (
        distributed.LocalCluster(
            n_workers=THREADS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster),
    ):
        land = dask.array.map_blocks(
            _read_chunk,
            bench.atlas.earth_npy(),
            chunk,
            chunks=((chunk,) * 4, (chunk,) * 16),
            meta=np.empty((0, 0), bool),
        ).persist()
        distributed.wait(land)
        _largest(archipel.label(land[:1])[0])  # the workers import the module
        ours, count = measure.call(lambda: _largest(archipel.label(land)[0]))
        plain, _ = measure.call(lambda: _largest(land.astype("u4")))
        tabling, table = measure.call(lambda: archipel.islands(land))
        assert_equal(len(table["island"]), count)
        note = f"`islands` takes {tabling.seconds:.2f} s"
        yield compare("`label`", ours, '`astype("u4")`', plain, within(4), note=note)
        theirs, their_count = measure.call(lambda: _largest(ndmeasure.label(land)[0]))
        assert_equal(count, their_count)
        yield compare("`label`", ours, "dask-image", theirs, faster(10), note=f"{count:,} islands")


def _read_chunk(file: Path, side: int, block_id: tuple[int, int]) -> Any:
    """A chunk of the crop, which starts one chunk from the north-west corner."""
    row, col = ((index + 1) * side for index in block_id)
    return np.array(np.load(file, mmap_mode="r")[row : row + side, col : col + side])


def _largest(labels: Any) -> int:
    return int(labels.max().compute())
