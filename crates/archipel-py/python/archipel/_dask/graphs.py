"""The task graphs: a few tasks for each chunk, and trees that merge what they find."""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any, TypeVar

import dask.array as da
import numpy as np
from dask.base import compute, persist, tokenize
from dask.delayed import delayed
from dask.highlevelgraph import HighLevelGraph

from .._options import Options
from .._xarray import Georeference
from . import tasks
from .tasks import Job, Origin

T = TypeVar("T")

FAN_IN = 16
"""The most results of other tasks that one task takes."""
BLOCK = 4
"""Regions are merged in blocks of this many a side."""


class Survey:
    """A Dask array whose islands have been numbered. Making one reads each chunk once."""

    def __init__(
        self,
        array: Any,
        place: Georeference,
        options: Options,
        goal: str,
        within: float | None = None,
    ) -> None:
        if array.dtype.kind not in "biuf":
            raise TypeError(f"a Dask array's cells must be numbers, not {array.dtype}")
        if np.isnan(array.shape).any():
            raise ValueError("the Dask array's chunk sizes are unknown: call compute_chunk_sizes()")
        self._array = array
        self._job = pickle.dumps(Job(array.shape, place, _for_workers(options), goal, within))
        tiling = tasks.unpack(self._job)[0]
        tiling.warn()

        chunks = array.to_delayed()
        step = tasks.region if goal == "label" else tasks.survey
        rows = [
            {origin: self._task(step, chunks[index], origin, shape) for index, origin, shape in row}
            for row in self._layout()
        ]
        self._runs: dict[Origin, Any] = {}
        if goal != "label":
            rows = self._keep_runs(rows)
        self.atlas = tiling.atlas(self._merged([list(row.values()) for row in rows]).compute())

    def labels(self) -> Any:
        """The lazy array of labels, in the map's own chunks. Chunks without land are not read."""
        array = self._array
        name = f"archipel-label-{tokenize(array.name, self._job)}"
        layer: dict[Any, Any] = {
            (name, i, j): (np.zeros, (height, width), np.uint32)
            for i, height in enumerate(array.chunks[0])
            for j, width in enumerate(array.chunks[1])
        }
        for row in self._layout():
            for index, origin, shape in row:
                if numbers := self.atlas.numbers(origin):
                    chunk = (array.name, *index)
                    layer[(name, *index)] = (tasks.paint, self._job, chunk, shape, numbers)
        graph = HighLevelGraph.from_collections(name, layer, [array])
        return da.Array(graph, name, array.chunks, meta=np.empty((0, 0), np.uint32))

    def gaps(self) -> bytes:
        """The job's gaps: first those within chunks, then those that they leave possible."""
        with_land = {
            origin: (runs, numbers)
            for origin, runs in self._runs.items()
            if (numbers := self.atlas.numbers(origin))
        }
        alone = self._best([self._task(tasks.search, *tile, []) for tile in with_land.values()])
        inboxes = defaultdict(list)
        for sender, receivers, dispatch in self.atlas.routes(alone):
            outbox = self._task(tasks.outbox, *with_land[sender], dispatch)
            for receiver in receivers:
                inboxes[receiver].append(outbox)
        visited = [
            self._task(tasks.search, *with_land[origin], batch)
            for origin, inbox in inboxes.items()
            for batch in _batches(inbox, FAN_IN)
        ]
        return tasks.best(self._job, [alone, self._best(visited)])

    def _layout(self) -> Iterator[list[tuple[tuple[int, int], Origin, tuple[int, int]]]]:
        """For each row of chunks, the index, top left cell and shape of those that have cells."""
        rows, cols = (
            [
                (index, end - size, size)
                for index, (size, end) in enumerate(zip(sizes, accumulate(sizes), strict=True))
                if size
            ]
            for sizes in self._array.chunks
        )
        for i, top, height in rows:
            yield [((i, j), (top, left), (height, width)) for j, left, width in cols]

    def _keep_runs(self, surveys: list[dict[Origin, Any]]) -> list[dict[Origin, Any]]:
        """Leaves the runs on the workers, so that no chunk is read again, and gives the regions."""
        halves = [{origin: (both[0], both[1]) for origin, both in row.items()} for row in surveys]
        (kept,) = persist(halves)
        self._runs = {origin: both[1] for row in kept for origin, both in row.items()}
        return [{origin: both[0] for origin, both in row.items()} for row in kept]

    def _merged(self, rows: list[list[Any]]) -> Any:
        while len(rows) > 1 or len(rows[0]) > 1:
            rows = [
                [
                    self._task(tasks.merge, [row[first : first + BLOCK] for row in band])
                    for first in range(0, len(band[0]), BLOCK)
                ]
                for band in _batches(rows, BLOCK)
            ]
        return rows[0][0]

    def _best(self, findings: list[Any]) -> bytes:
        while len(findings) > 1:
            findings = [self._task(tasks.best, batch) for batch in _batches(findings, FAN_IN)]
        return tasks.best(self._job, list(compute(*findings)))

    def _task(self, function: Callable[..., Any], *arguments: Any) -> Any:
        name = f"archipel-{function.__name__}"
        return delayed(function, name=name, pure=True)(self._job, *arguments)


def _for_workers(options: Options) -> Options:
    """Options that can be sent. Dask spreads the work, so a task takes one thread by default."""
    sent = options.copy()
    if isinstance(land := options.get("land"), Iterator):
        sent["land"] = list(land)
    if options.get("threads") is None:
        sent["threads"] = 1
    return sent


def _batches(items: Sequence[T], size: int) -> list[list[T]]:
    return [list(items[first : first + size]) for first in range(0, len(items), size)]
