"""A Dask array with its options: where its chunks lie, and tasks over them."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, product
from typing import Any, NamedTuple, TypeVar

import dask.array as da
import numpy as np
from dask.base import tokenize
from dask.delayed import delayed
from dask.highlevelgraph import HighLevelGraph

from .._input import Chunked
from .._native import Tiling, label
from .._options import Options
from . import tasks

T = TypeVar("T")


class Chunk(NamedTuple):
    """One chunk that has cells."""

    key: tuple[int, ...]
    origin: Any
    shape: Any


class Chunks:
    """A Dask array that is to be given one measure."""

    def __init__(self, source: Chunked, options: Options, measure: str) -> None:
        self.array, self.place, self.options = source.array, source.georeference, options.copy()
        if self.array.dtype.kind not in "biuf":
            raise TypeError(f"a Dask array's cells must be numbers, not {self.array.dtype}")
        if np.isnan(self.array.shape).any():
            raise ValueError("the Dask array's chunk sizes are unknown: call compute_chunk_sizes()")
        if options.get("cost") is not None:
            raise TypeError(
                "cost= needs the whole map on one machine, and this is a Dask array: "
                "pass map.compute() if it fits in memory, or the path of a file"
            )
        if self.array.ndim == 3:
            if options.get("band") is not None or options.get("page") is not None:
                raise ValueError("choose a layer of a Dask array by indexing it, as in map[0]")
            # Colours are refused at once, by the rule for any array of such a shape.
            stand_in = np.zeros([min(side, 5) for side in self.array.shape], bool)
            label(stand_in, {"volume": options.get("volume")})
        if isinstance(land := options.get("land"), Iterator):
            self.options["land"] = list(land)
        # Dask spreads the work, so a task takes one thread by default.
        sent = self.options.copy()
        if sent.get("threads") is None:
            sent["threads"] = 1
        self.job = pickle.dumps(tasks.Job(self.array.shape, self.place, sent, measure))
        self.needs_gathering = self.array.ndim == 3 or self.tiling.needs_gathering()

    @property
    def tiling(self) -> Tiling:
        """The steps of a 2-D map."""
        return tasks.tiling(self.job)

    def __iter__(self) -> Iterator[Chunk]:
        """The chunks that have cells, in row-major order."""
        axes = [
            [
                (index, end - size, size)
                for index, (size, end) in enumerate(zip(sizes, accumulate(sizes), strict=True))
                if size
            ]
            for sizes in self.array.chunks
        ]
        return (Chunk(*zip(*sides, strict=True)) for sides in product(*axes))

    def task(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """A call of one of `tasks`, to be computed later."""
        name = f"archipel-{function.__name__}"
        return delayed(function, name=name, pure=True)(self.job, *arguments)

    def lazy(self, name: str, dtype: Any, calls: dict[Any, Any], inputs: Sequence[Any]) -> Any:
        """An array in the same chunks, from the call that gives each. The others are zeros."""
        array = self.array
        name = f"archipel-{name}-{tokenize(array.name, self.job)}"
        layer: dict[Any, Any] = {}
        for sides in product(*map(enumerate, array.chunks)):
            key, shape = zip(*sides, strict=True)
            layer[(name, *key)] = calls.get(key, (np.zeros, shape, dtype))
        graph = HighLevelGraph.from_collections(name, layer, inputs)
        return da.Array(graph, name, array.chunks, meta=np.empty((0,) * array.ndim, dtype))


def batches(items: Sequence[T], size: int) -> list[list[T]]:
    """The items, so many at a time."""
    return [list(items[first : first + size]) for first in range(0, len(items), size)]
