from collections.abc import Sequence
from typing import Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._input import Source
from ._options import Options, Quantity
from ._results import Bridge, Cell, Diameter, Walk
from ._table import Table
from ._xarray import Georeference

__all__ = [
    "Atlas",
    "KeptMap",
    "MapWarning",
    "Picture",
    "Tiling",
    "__version__",
    "bridge",
    "corridors",
    "diameter",
    "distance",
    "distance_from",
    "islands",
    "label",
    "links",
    "path",
    "path_lengths",
    "run_command",
]

_Cell: TypeAlias = tuple[int, int]
_Map: TypeAlias = Source | KeptMap
_Distances: TypeAlias = NDArray[np.uint32 | np.int32 | np.float32]

__version__: str

class MapWarning(UserWarning): ...

@final
class KeptMap:
    def __new__(cls, source: Source, options: Options) -> Self: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def unit(self) -> str: ...
    @property
    def count(self) -> int: ...
    def cell(self, x: float, y: float) -> _Cell: ...

@final
class Picture:
    def png(self, caption: str) -> bytes: ...

@final
class Tiling:
    def __new__(
        cls, shape: _Cell, place: Georeference, options: Options, goal: str, within: float | None
    ) -> Self: ...
    def warn(self) -> None: ...
    def survey(self, tile: Source, origin: _Cell) -> tuple[bytes, bytes]: ...
    def merge(self, rows: Sequence[Sequence[bytes]]) -> bytes: ...
    def paint(self, tile: Source, numbers: bytes) -> NDArray[np.uint32]: ...
    def outbox(self, runs: bytes, numbers: bytes, dispatch: bytes) -> bytes: ...
    def search(self, runs: bytes, numbers: bytes, inbox: Sequence[bytes]) -> bytes: ...
    def best(self, findings: Sequence[bytes]) -> bytes: ...
    def atlas(self, whole: bytes) -> Atlas: ...

@final
class Atlas:
    def count(self) -> int: ...
    def numbers(self, origin: _Cell) -> bytes | None: ...
    def routes(self, alone: bytes) -> list[tuple[_Cell, list[_Cell], bytes]]: ...
    def bridge(self, findings: bytes) -> Bridge | None: ...
    def table(self, findings: bytes) -> Table: ...

def label(source: _Map, options: Options) -> tuple[NDArray[np.uint32], int]: ...
def bridge(source: _Map, options: Options) -> Bridge | None: ...
def diameter(source: _Map, options: Options) -> Diameter | None: ...
def islands(
    source: _Map,
    options: Options,
    diameter: bool,
    outlines: bool,
    depth: bool,
    core: Quantity | None,
) -> Table: ...
def links(source: _Map, options: Options, within: Quantity | None) -> Table: ...
def distance(
    source: _Map, options: Options, nearest: bool, within: Quantity | None, inside: bool
) -> tuple[_Distances, NDArray[np.uint32] | None]: ...
def distance_from(
    source: _Map,
    options: Options,
    cells: NDArray[np.int64] | None,
    mask: object | None,
    within: Quantity | None,
) -> _Distances: ...
def corridors(
    source: _Map, options: Options, within: Quantity | None, slack: Quantity
) -> NDArray[np.float32]: ...
def path(
    source: _Map, options: Options, start: Cell | None, goal: Cell | None, cross: int
) -> Walk | None: ...
def path_lengths(
    source: _Map, options: Options, queries: NDArray[np.int64], cross: int
) -> NDArray[np.float64]: ...
def metres_per_unit(crs: str) -> float | None: ...
def run_command(arguments: Sequence[str]) -> int: ...
