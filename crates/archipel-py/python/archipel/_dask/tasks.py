"""What runs on the workers. Each task is a pure function of arrays and `bytes`."""

import pickle
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._input import Source, read_array
from .._options import Options
from .._xarray import Georeference

Origin: TypeAlias = tuple[int, int]
Block: TypeAlias = tuple[tuple[int, ...], tuple[int, ...]]
"""A chunk's first plane, row and column, and how many of each it has."""
Tile: TypeAlias = tuple[bytes, bytes]
"""A chunk's runs, and the numbers of its islands."""


class Job(NamedTuple):
    """What every task has to agree on. Tasks get it pickled, which makes it a cache's key."""

    shape: tuple[int, ...]
    place: Georeference
    options: Options
    measure: str


@lru_cache(maxsize=4)
def _unpack(job: bytes) -> Job:
    return pickle.loads(job)  # type: ignore[no-any-return]


@lru_cache(maxsize=4)
def tiling(job: bytes) -> _native.Tiling:
    """The job's steps."""
    return _native.Tiling(*_unpack(job))


def _tile(job: bytes, chunk: Any, shape: tuple[int, ...]) -> Source:
    """A chunk as a map, in which the planes of a volume follow one another."""
    if np.shape(chunk) != shape:
        raise ValueError(f"a chunk's shape is {np.shape(chunk)}, but the Dask array says {shape}")
    place = _unpack(job).place._replace(transform=None, crs=None)
    return read_array(chunk.reshape(-1, shape[-1]) if len(shape) == 3 else chunk, place)


def survey(job: bytes, chunk: Any, origin: Origin, shape: Origin, measure: bool) -> Tile:
    """A chunk's region and its runs."""
    return tiling(job).survey(_tile(job, chunk, shape), origin, measure)


def region(job: bytes, chunk: Any, origin: Origin, shape: Origin, measure: bool) -> bytes:
    """A chunk's region alone."""
    return survey(job, chunk, origin, shape, measure)[0]


def merge(job: bytes, rows: list[list[bytes]]) -> bytes:
    """One region from a block of them."""
    return tiling(job).merge(rows)


def paint(job: bytes, chunk: Any, shape: Origin, labels: bytes) -> NDArray[np.uint32]:
    """A chunk's labels."""
    return tiling(job).paint(_tile(job, chunk, shape), labels)


def outbox(job: bytes, runs: bytes, numbers: bytes, dispatch: bytes | None) -> bytes:
    """The runs that a chunk sends to others."""
    return tiling(job).outbox(runs, numbers, dispatch)


def search(job: bytes, wanted: bytes, tile: Tile | None, inbox: list[bytes]) -> bytes:
    """The gaps within a chunk, between it and its visitors, or among visitors alone."""
    return tiling(job).search(wanted, tile, inbox)


def best(job: bytes, wanted: bytes, findings: list[bytes]) -> bytes:
    """The best of several tasks' gaps."""
    return tiling(job).best(wanted, findings)


def islands_at(job: bytes, runs: bytes, numbers: bytes, cells: bytes) -> bytes:
    """The islands at some of a chunk's cells."""
    return tiling(job).islands_at(runs, numbers, cells)


def distances(
    job: bytes, rows: tuple[int, int], tiles: list[Tile], nearest: bool, values: Any
) -> tuple[NDArray[np.uint32], NDArray[np.uint32] | None]:
    """The bits of some whole rows' distances and, if asked, their islands, as `values` if given."""
    bits, islands = tiling(job).distances(rows, tiles, nearest)
    return bits, islands if values is None else values[islands]


def columns(rasters: Any, which: int, left: int, width: int, dtype: Any) -> NDArray[Any]:
    """A chunk of what `distances` gives, which does not hold on to the rest."""
    bits: NDArray[np.uint32] = rasters[which]
    return np.array(bits[:, left : left + width].view(dtype))


def runs(job: bytes, chunk: Any, block: Block) -> bytes:
    """A chunk's runs, with their classes."""
    shape, _, options, _ = _unpack(job)
    tile = _tile(job, chunk, block[1][-len(shape) :])
    return _native.tile_runs(
        tile, {"land": options.get("land"), "threads": options["threads"]}, block, shape[-2]
    )


def paint_runs(runs: bytes, shape: tuple[int, ...]) -> NDArray[np.uint32]:
    """A chunk's labels, from their runs."""
    return _native.paint_runs(runs, (int(np.prod(shape[:-1])), shape[-1])).reshape(shape)
