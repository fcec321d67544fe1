from collections.abc import Sequence
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._input import Source
from ._options import Options

__all__ = [
    "MapWarning",
    "Picture",
    "__version__",
    "bridge",
    "diameter",
    "distance",
    "islands",
    "label",
    "links",
    "nearest",
    "path",
    "path_lengths",
    "run_command",
]

_Cell: TypeAlias = tuple[int, int]
_Line: TypeAlias = tuple[float, str, tuple[_Cell, _Cell], NDArray[np.int64], Picture]
_Table: TypeAlias = dict[str, NDArray[Any]]
_Distances: TypeAlias = NDArray[np.uint32 | np.float32]

__version__: str

class MapWarning(UserWarning): ...

@final
class Picture:
    def png(self) -> bytes: ...

def label(source: Source, options: Options) -> tuple[NDArray[np.uint32], int]: ...
def bridge(source: Source, options: Options) -> tuple[_Line, tuple[int, int]] | None: ...
def diameter(source: Source, options: Options) -> tuple[_Line, int] | None: ...
def islands(source: Source, options: Options, diameter: bool) -> _Table: ...
def links(source: Source, options: Options, within: float | None) -> _Table: ...
def distance(source: Source, options: Options) -> _Distances: ...
def nearest(source: Source, options: Options) -> tuple[_Distances, NDArray[np.uint32]]: ...
def path(
    source: Source, options: Options, start: _Cell | None, goal: _Cell | None, cross: int
) -> _Line | None: ...
def path_lengths(
    source: Source, options: Options, queries: NDArray[np.int64], cross: int
) -> NDArray[np.float64]: ...
def run_command(arguments: Sequence[str]) -> int: ...
