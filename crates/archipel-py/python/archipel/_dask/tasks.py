"""What runs on the workers. Each task is a pure function of arrays and `bytes`."""

import pickle
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._input import Source, read_array
from .._options import Options
from .._xarray import Georeference

Origin = tuple[int, int]


class Job(NamedTuple):
    """What every task has to agree on. Tasks get it pickled, which makes it a cache's key."""

    shape: tuple[int, int]
    place: Georeference
    options: Options
    goal: str
    within: float | None


@lru_cache(maxsize=4)
def unpack(job: bytes) -> tuple[_native.Tiling, Georeference]:
    """The job's steps, and what a single chunk keeps of the georeference."""
    shape, place, options, goal, within = pickle.loads(job)
    return _native.Tiling(shape, place, options, goal, within), Georeference(nodata=place.nodata)


def _tile(job: bytes, chunk: Any, shape: tuple[int, int]) -> tuple[_native.Tiling, Source]:
    if np.shape(chunk) != shape:
        raise ValueError(f"a chunk's shape is {np.shape(chunk)}, but the Dask array says {shape}")
    tiling, place = unpack(job)
    return tiling, read_array(chunk, place)


def survey(job: bytes, chunk: Any, origin: Origin, shape: tuple[int, int]) -> tuple[bytes, bytes]:
    """A chunk's region and its runs."""
    tiling, tile = _tile(job, chunk, shape)
    return tiling.survey(tile, origin)


def region(job: bytes, chunk: Any, origin: Origin, shape: tuple[int, int]) -> bytes:
    """A chunk's region alone."""
    return survey(job, chunk, origin, shape)[0]


def merge(job: bytes, rows: list[list[bytes]]) -> bytes:
    """One region from a block of them."""
    return unpack(job)[0].merge(rows)


def paint(job: bytes, chunk: Any, shape: tuple[int, int], numbers: bytes) -> NDArray[np.uint32]:
    """A chunk's labels."""
    tiling, tile = _tile(job, chunk, shape)
    return tiling.paint(tile, numbers)


def outbox(job: bytes, runs: bytes, numbers: bytes, dispatch: bytes) -> bytes:
    """The runs that a chunk sends to others."""
    return unpack(job)[0].outbox(runs, numbers, dispatch)


def search(job: bytes, runs: bytes, numbers: bytes, inbox: list[bytes]) -> bytes:
    """The gaps within a chunk, or between it and its visitors."""
    return unpack(job)[0].search(runs, numbers, inbox)


def best(job: bytes, findings: list[bytes]) -> bytes:
    """The best of several tasks' gaps."""
    return unpack(job)[0].best(findings)
