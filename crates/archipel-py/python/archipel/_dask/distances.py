"""Distance maps: a task for each row of chunks, given the runs that can be nearest to it."""

from typing import Any

import numpy as np

from . import tasks
from .survey import Survey


def distances(survey: Survey, nearest: bool) -> tuple[Any, Any]:
    """Lazy arrays, in the map's own chunks, of the distances and, if asked, the nearest islands."""
    chunks, atlas = survey.chunks, survey.atlas
    of_objects = atlas.raster_values() if nearest else None
    values = None if of_objects is None else np.array([0, *of_objects], np.uint32)
    bands = {}
    for rows, in_reach in atlas.land_in_reach():
        tiles = [(survey.runs[at], atlas.numbers(at)) for at in in_reach]
        bands[rows[0]] = chunks.task(tasks.distances, rows, tiles, nearest, values)

    def raster(name: str, which: int, dtype: Any) -> Any:
        calls = {
            key: (tasks.columns, bands[top].key, which, left, width, dtype)
            for key, (top, left), (_, width) in chunks
        }
        return chunks.lazy(f"{name}-{nearest}", dtype, calls, list(bands.values()))

    lengths = raster("distance", 0, np.uint32 if atlas.in_steps() else np.float32)
    return lengths, raster("nearest", 1, np.uint32) if nearest else None
