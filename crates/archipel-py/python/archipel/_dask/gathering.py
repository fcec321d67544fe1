"""What is not measured chunk by chunk: the caller gathers the runs that workers find."""

from typing import Any

import numpy as np
from dask.base import compute

from .. import _native
from .._options import Options
from . import tasks
from .chunks import Chunk, Chunks
from .tasks import Block


def gather(chunks: Chunks) -> tuple[_native.Gathered, Options]:
    """The whole map's runs, and the options that are left to apply to them."""
    cells, shape = chunks.array.to_delayed(), chunks.array.shape
    runs = [chunks.task(tasks.runs, cells[chunk.key], _block(chunk)) for chunk in chunks]
    options = chunks.options.copy()
    if options.get("land") is not None:
        options["land"] = 1
    return _native.Gathered(compute(*runs), shape, chunks.place._replace(nodata=None)), options


def label(chunks: Chunks) -> tuple[Any, int]:
    """The lazy labels and their count."""
    blocks = [_block(chunk) for chunk in chunks]
    count, cuts = _native.cut_labels(*gather(chunks), blocks, chunks.array.shape[-2])
    calls = {
        chunk.key: (tasks.paint_runs, runs, chunk.shape)
        for chunk, runs in zip(chunks, cuts, strict=True)
    }
    return chunks.lazy("label", np.uint32, calls, []), count


def _block(chunk: Chunk) -> Block:
    """A map's chunk is one of a volume with a single plane."""
    return (0, *chunk.origin)[-3:], (1, *chunk.shape)[-3:]
