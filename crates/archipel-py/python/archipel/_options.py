"""The keywords that every function takes."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, SupportsFloat, TypedDict


class Options(TypedDict, total=False):
    """The keywords that every function takes. `None` is the same as leaving one out.

    connectivity
        4 (the default) joins cells by their sides, and 8 also by their corners.
    land
        The values that are land, all as one class: a number, a list, or the command's text such
        as `"0.5.."`, `"10..20,41"` or `"#"`. By default every value but 0, NaN and nodata is
        land, and is a class of its own. A masked cell is never land.
    metric
        `"steps"` or `"euclidean"`. The default is euclidean if the map is georeferenced or
        `cell_size` is given.
    cell_size
        A cell's side, or its `(width, height)`.
    crs
        The coordinate system of a georeferenced map that lacks one: `"EPSG:4326"`, `4326`, WKT,
        or a CRS from rasterio or pyproj.
    between
        Euclidean gaps run between cell `"centres"` (the default) or cell `"edges"`.
    any_class
        Gaps are to islands of any class, not only of the same.
    wrap
        The east edge meets the west edge. By default it does on a map that spans 360°.
    band
        Which band of a file or `DataArray` to read, from 1.
    threads
        By default, one for each core.

    >>> archipel.bridge([[1, 0, 0, 1]], cell_size=30, between="edges").length
    60.0
    """

    connectivity: int | None
    land: SupportsFloat | str | Iterable[SupportsFloat | str] | None
    metric: Literal["steps", "euclidean"] | None
    cell_size: float | Sequence[float] | None
    crs: object
    between: Literal["centres", "centers", "edges"] | None
    any_class: bool | None
    wrap: bool | None
    band: int | None
    threads: int | None


_SWITCHES = {
    "any-class": "any_class=True",
    "diameter": "diameter=True",
    "no-wrap": "wrap=False",
    "spanning": "spanning=True",
    "wrap": "wrap=True",
}
_WITH_VALUES = "band|between|cell-size|connectivity|crs|cross|land|metric|threads|within"
_VALUE = r"steps|euclidean|edges|centres|EPSG:\d+|'[^']*'|-?\d+(?:[.,]\d+|\.\.\d*)*"
_FLAG = rf"(?<![\w/\\-])--(?:({'|'.join(_SWITCHES)})|({_WITH_VALUES})(?: ({_VALUE}))?)(?![\w-])"


def respell(message: str) -> str:
    """A message of the engine, which names options as the command does, with Python's names.

    >>> print(respell("give --metric steps, --any-class or --cell-size."))
    give metric="steps", any_class=True or cell_size=.
    """

    def keyword(flag: re.Match[str]) -> str:
        switch, name, value = flag.groups("")
        if switch:
            return _SWITCHES[switch]
        if not re.fullmatch(r"(-?\d+(\.\d+)?)?", value):
            value = f"({value})" if name == "cell-size" else '"' + value.strip("'") + '"'
        return f"{name.replace('-', '_')}={value}"

    return re.sub(_FLAG, keyword, message)
