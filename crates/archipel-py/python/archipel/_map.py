"""A map that is read once and measured many times."""

from typing import Unpack

from . import _input, _measures, _network, _source
from ._native import KeptMap
from ._options import Options


class Map(_source.Kept):
    """A map, read and labelled once. Every function is also its method, from any thread.

    The keywords are those of `Options`. A method may add those that leave the islands as they
    are: `metric`, `cell_size`, `spacing`, `planar`, `between`, `any_class`, `same_class` and
    `threads`, and `cost` as a raster. Later changes to the array or the file do not reach it.

    >>> level = archipel.Map([[1, 0, 1],
    ...                       [1, 1, 1]])
    >>> level.path((0, 0), (0, 2)).length, level.diameter().length
    (4, 4)
    """

    def __init__(self, map: _input.MapLike, **options: Unpack[Options]) -> None:
        self._native = KeptMap(_input.read_whole(map, options, "Map"), options)
        self._template = _source.template(map, self.shape)

    @property
    def shape(self) -> tuple[int, ...]:
        """The rows and the columns."""
        return self._native.shape

    @property
    def unit(self) -> str:
        """The unit of its lengths."""
        return self._native.unit

    def cell(self, x: float, y: float) -> tuple[int, int]:
        """The `(row, col)` of the cell at a point in the map's own coordinates."""
        return self._native.cell(x, y)

    def __repr__(self) -> str:
        return f"Map(shape={self.shape}, islands={self._native.count}, unit={self.unit!r})"

    label = _measures.label
    bridge = _measures.bridge
    diameter = _measures.diameter
    islands = _measures.islands
    links = _measures.links
    corridors = _measures.corridors
    network = _network.network
    distance = _measures.distance
    nearest = _measures.nearest
    path = _measures.path
    path_lengths = _measures.path_lengths
