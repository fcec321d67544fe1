"""The keywords that the functions share."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, SupportsFloat, TypeAlias, TypedDict

from numpy.typing import ArrayLike

Quantity: TypeAlias = float | str


class Options(TypedDict, total=False):
    """The keywords that the functions share. `None` is the same as leaving one out.

    Every function takes those that describe the map. Any other that can't apply is a `ValueError`.
    A length or an area is a number in the map's unit, or text such as `"500m"` or `"5ha"`.

    connectivity
        4 (the default) joins cells by their sides, and 8 also by their corners. In a volume,
        6 (the default) or 26.
    land
        The values that are land, all as one class: a number, a list, or the command's text such
        as `"0.5.."`, `"10..20,41"` or `"#"`. By default every value but 0, NaN and nodata is
        land, and is a class of its own. A masked cell is never land.
    objects
        Each value is one island, in however many pieces, and is its number.
    min_area, min_volume
        Smaller islands of a map, or of a volume, are not land.
    clearance
        Cells nearer than this to one off land are not land: a robot's radius.
    metric
        `"steps"`; `"euclidean"`, true lengths with walks of eight moves; or `"any-angle"`, with
        walks in any direction, which is the default if the cells have a size and no `cost`.
    cell_size
        A cell's side, its `(width, height)` or `(width, height, depth)`, or text with a unit such
        as `"30m"`.
    spacing
        The same in array order, as SciPy has it: `(height, width)` or `(depth, height, width)`.
    planar
        Measure on a projection's own plane, however it distorts the ground.
    crs
        The coordinate system of a georeferenced map that lacks one: `"EPSG:4326"`, `4326`, WKT,
        or a CRS from rasterio or pyproj.
    cost
        Each cell's cost for a unit of length, so that gaps, paths and distances follow the cheapest
        routes: an array or a file on the map's grid, a table over the map's values (a dict, a CSV
        file, or text such as `"11:inf,21..24:20,*:1"`), or `"values"` if the map holds the costs.
        Nodata, NaN and `inf` are barriers.
    between
        Euclidean gaps run between cell `"centres"` (the default) or cell `"edges"`.
    any_class
        Gaps are to islands of any class, not only of the same.
    same_class
        Gaps stay within each class, even on a map that looks like a label image.
    wrap
        The east edge meets the west edge. By default it does on a map that spans 360°.
    band
        Which band of a file or `DataArray` to read, from 1.
    page
        Which page of a file with several to read, from 1.
    volume
        Pages or a third axis are the planes of a volume, whatever else they seem to be.
    threads
        By default, one for each core.

    >>> archipel.bridge([[1, 0, 0, 1]], cell_size=30, between="edges").length
    60.0
    """

    connectivity: int | None
    land: SupportsFloat | str | Iterable[SupportsFloat | str] | None
    metric: Literal["steps", "euclidean", "any-angle"] | None
    objects: bool | None
    min_area: Quantity | None
    min_volume: Quantity | None
    clearance: Quantity | None
    cell_size: float | str | Sequence[float] | None
    spacing: float | Sequence[float] | None
    planar: bool | None
    crs: object
    cost: ArrayLike | PathLike[str] | Mapping[Any, float] | None
    between: Literal["centres", "centers", "edges"] | None
    any_class: bool | None
    same_class: bool | None
    wrap: bool | None
    band: int | None
    page: int | None
    volume: bool | None
    threads: int | None
