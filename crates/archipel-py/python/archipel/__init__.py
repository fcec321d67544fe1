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
    from ._public import *  # noqa: F403
else:
    # The `archipel` command imports this package too, and should not wait for NumPy.
    def __getattr__(name: str) -> object:
        if name in ("MapWarning", "__version__"):
            part = "._native"
        elif name == "__all__" or not name.startswith("_"):
            part = "._public"
        else:
            part = None
        if part is None or not hasattr(module := import_module(part, __name__), name):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals().setdefault(name, getattr(module, name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__getattr__("__all__")})
