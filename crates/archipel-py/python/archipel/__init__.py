"""Exact, fast measures of islands on a grid.

Every function takes a map first: a 2-D array of any dtype and layout, a masked array, nested lists,
an xarray `DataArray` or a file's path. Cells are `(row, col)` from 0 at the top left. The keywords
that the functions share are described in `Options`.

>>> import archipel
>>> sea = [[1, 1, 0, 0, 1],
...        [0, 1, 0, 0, 1]]
>>> archipel.bridge(sea).length
2
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._measures import (
        bridge,
        diameter,
        distance,
        islands,
        label,
        links,
        nearest,
        path,
        path_lengths,
    )
    from ._native import MapWarning, __version__
    from ._options import Options
    from ._results import Bridge, Diameter, Walk

__all__ = [
    "Bridge",
    "Diameter",
    "MapWarning",
    "Options",
    "Walk",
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
]

if not TYPE_CHECKING:
    # The `archipel` command imports this package too, and should not wait for NumPy.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        # `_measures` imports the classes that its functions take and return.
        part = "._native" if name in ("MapWarning", "__version__") else "._measures"
        return globals().setdefault(name, getattr(import_module(part, __name__), name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
