"""Numbering the islands: a task for each chunk, and a tree that joins their borders."""

from itertools import groupby
from typing import Any

import numpy as np
from dask.base import persist

from . import tasks
from .chunks import Chunks, batches
from .tasks import Origin

BLOCK = 4
"""Regions are merged in blocks of this many a side."""


class Survey:
    """A Dask array whose islands have been numbered. Making one reads each chunk once."""

    def __init__(self, chunks: Chunks, keeps_runs: bool = True) -> None:
        self.chunks = chunks
        chunks.tiling.warn()
        cells, measure = chunks.array.to_delayed(), keeps_runs or "min_area" in chunks.options
        step = tasks.survey if keeps_runs else tasks.region
        regions = {
            chunk.origin: chunks.task(step, cells[chunk.key], chunk.origin, chunk.shape, measure)
            for chunk in chunks
        }
        self.runs: dict[Origin, Any] = {}
        if keeps_runs:
            # The runs stay on the workers, so that no chunk is read again.
            (kept,) = persist({origin: (both[0], both[1]) for origin, both in regions.items()})
            regions = {origin: both[0] for origin, both in kept.items()}
            self.runs = {origin: both[1] for origin, both in kept.items()}
        rows = [[regions[at] for at in row] for _, row in groupby(regions, lambda at: at[0])]
        self.atlas = chunks.tiling.atlas(self._merged(rows).compute())

    def labels(self) -> Any:
        """The lazy array of labels, in the map's own chunks. Chunks without land are not read."""
        chunks, name = self.chunks, self.chunks.array.name
        labels = self.atlas.labels([chunk.origin for chunk in chunks])
        calls = {
            chunk.key: (tasks.paint, chunks.job, (name, *chunk.key), chunk.shape, own)
            for chunk, own in zip(chunks, labels, strict=True)
            if own
        }
        return chunks.lazy("label", np.uint32, calls, [chunks.array])

    def _merged(self, rows: list[list[Any]]) -> Any:
        while len(rows) > 1 or len(rows[0]) > 1:
            rows = [
                [
                    self.chunks.task(tasks.merge, [row[first : first + BLOCK] for row in band])
                    for first in range(0, len(band[0]), BLOCK)
                ]
                for band in batches(rows, BLOCK)
            ]
        return rows[0][0]
