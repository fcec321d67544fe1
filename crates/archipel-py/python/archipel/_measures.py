"""The public functions. Each reads its map, and hands it to the native module or to Dask."""

from os import PathLike
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._input import Chunked
from ._options import Options, Quantity
from ._results import Bridge, Diameter, Walk
from ._source import MapLike, like, on_dask, read, read_whole
from ._table import Table


def label(map: MapLike, **options: Unpack[Options]) -> tuple[NDArray[np.uint32], int]:
    """Number the islands from 1, in row-major order of their first cells, and count them.

    Cells off land get 0. Given a Dask array, the labels are a lazy Dask array.
    See `Options` for the keywords.

    >>> labels, count = archipel.label([[1, 1, 0, 1],
    ...                                 [0, 0, 1, 1]])
    >>> labels
    array([[1, 1, 0, 2],
           [0, 0, 2, 2]], dtype=uint32)
    >>> count
    2
    """
    source = read(map, options, "label")
    if isinstance(source, Chunked):
        labels, count = on_dask().label(source, options)
    else:
        labels, count = _native.label(source, options)
    return like(map, labels), count


def bridge(map: MapLike, **options: Unpack[Options]) -> Bridge | None:
    """The smallest gap between two islands, or `None` if there are fewer than two.

    In steps, a gap is the number of cells to fill. See `Options` for the keywords.

    >>> found = archipel.bridge([[1, 0, 0, 1],
    ...                          [1, 0, 0, 0]])
    >>> found.length, found.islands, found.ends
    (2, (1, 2), ((0, 0), (0, 3)))
    >>> found.cells.tolist()
    [[0, 1], [0, 2]]
    """
    source = read(map, options, "bridge")
    if isinstance(source, Chunked):
        return on_dask().bridge(source, options)  # type: ignore[no-any-return]
    return _native.bridge(source, options)


def diameter(map: MapLike, **options: Unpack[Options]) -> Diameter | None:
    """The longest shortest walk on any one island, exactly, or `None` if there is no land.

    See `Options` for the keywords.

    >>> found = archipel.diameter([[1, 0, 1],
    ...                            [1, 1, 1]])
    >>> found.length, found.island, found.ends
    (4, 1, ((0, 0), (0, 2)))
    """
    return _native.diameter(read_whole(map, options, "diameter"), options)


def islands(
    map: MapLike,
    *,
    diameter: bool = False,
    depth: bool = False,
    core: Quantity | None = None,
    outlines: bool = False,
    **options: Unpack[Options],
) -> Table:
    """A row for each island, as a dict of columns that `pandas.DataFrame` takes.

    It holds each island's class, size, bounds and centroid, and the gap to its nearest island with
    the two end cells. For an island with no other, `gap` is NaN, `nearest` is 0 and the ends are
    -1. With `diameter=True` it also holds each island's diameter and its ends. With
    `outlines=True`, `outline` is its MultiPolygon as WKB `bytes`, in the map's own coordinates.
    `depth=True` adds the greatest of its distances from `distance(inside=True)` and that cell, and
    `core=d` the area of its cells whose distance is above `d`. See `Options` for the keywords.

    >>> table = archipel.islands([[1, 1, 0, 0, 1, 0, 1]])
    >>> table["cells"].tolist(), table["nearest"].tolist(), table["gap"].tolist()
    ([2, 1, 1], [2, 3, 2], [2.0, 1.0, 1.0])
    """
    asked = {"diameter": diameter, "outlines": outlines, "depth": depth, "core": core is not None}
    whole = next((name for name, is_asked in asked.items() if is_asked), None)
    source = (
        read_whole(map, options, f"islands({whole}=...)")
        if whole
        else read(map, options, "islands")
    )
    if isinstance(source, Chunked):
        return on_dask().islands(source, options)  # type: ignore[no-any-return]
    return _native.islands(source, options, bool(diameter), bool(outlines), bool(depth), core)


def links(
    map: MapLike,
    *,
    within: Quantity | None = None,
    spanning: bool = False,
    **options: Unpack[Options],
) -> Table:
    """A row for each linked pair of islands, as a dict of columns that `pandas.DataFrame` takes.

    `within=d` links every pair whose gap is at most `d`. `spanning=True` gives the cheapest set of
    links that joins all the islands of each class. See `Options` for the keywords.

    >>> table = archipel.links([[1, 0, 1, 0, 0, 1]], within=2)
    >>> table["island_a"].tolist(), table["island_b"].tolist(), table["gap"].tolist()
    ([1, 2], [2, 3], [1.0, 2.0])
    """
    if (within is not None) == bool(spanning):
        raise ValueError("links needs either within= or spanning=True, and not both")
    source = read(map, options, "links")
    if isinstance(source, Chunked):
        return on_dask().links(source, options, within=within)  # type: ignore[no-any-return]
    return _native.links(source, options, within)


def corridors(
    map: MapLike,
    *,
    slack: float,
    within: float | None = None,
    spanning: bool = False,
    **options: Unpack[Options],
) -> NDArray[np.float32]:
    """For each cell, the least that one of the `links` by `cost` costs more by passing through it.

    It is 0 along the cheapest routes, and `inf` where it would be above `slack`.
    See `Options` for the keywords.

    >>> archipel.corridors([[1, 0, 1],
    ...                     [0, 0, 0]], cost={"*": 1}, spanning=True, slack=1).round(2)
    array([[0.  , 0.  , 0.  ],
           [ inf, 0.83,  inf]], dtype=float32)
    """
    if (within is not None) == bool(spanning):
        raise ValueError("corridors needs either within= or spanning=True, and not both")
    found = _native.corridors(read_whole(map, options, "corridors"), options, within, slack)
    return like(map, found)  # type: ignore[no-any-return]


def distance(
    map: MapLike,
    *,
    inside: bool = False,
    sources: ArrayLike | PathLike[str] | None = None,
    within: Quantity | None = None,
    **options: Unpack[Options],
) -> NDArray[np.uint32 | np.int32 | np.float32]:
    """Each cell's distance to the nearest land cell: `uint32` in steps, and otherwise `float32`.

    With `sources`, which are `(row, col)` cells or a mask, it is each cell's shortest walk over
    land from the nearest source. With `cost`, either is the cost of the cheapest route over any
    cells. Cells that are out of reach, or beyond `within`, are `inf`, or in steps -1 in `int32`.

    With `inside=True` it is each land cell's distance to the nearest cell that is not of its
    island, and 0 off land. The map's border does not count.

    A map without land is a `ValueError`. See `Options` for the keywords.

    >>> archipel.distance([[1, 0, 0],
    ...                    [0, 0, 0]])
    array([[0, 1, 2],
           [1, 2, 3]], dtype=uint32)
    >>> archipel.distance([[1, 0, 1],
    ...                    [1, 1, 1]], sources=[(0, 0)])
    array([[ 0, -1,  4],
           [ 1,  2,  3]], dtype=int32)
    """
    if inside and sources is not None:
        raise ValueError("inside=True measures straight lines, so it takes no sources=")
    if sources is None:
        distances, _ = _straight(map, options, False, within, bool(inside))
    else:
        source = read_whole(map, options, "distance(sources=…)")
        distances = _native.distance_from(source, options, *_cells_or_mask(sources), within)
    return like(map, distances)  # type: ignore[no-any-return]


def nearest(
    map: MapLike, *, within: Quantity | None = None, **options: Unpack[Options]
) -> tuple[NDArray[np.uint32 | np.int32 | np.float32], NDArray[np.uint32]]:
    """What `distance` gives, and the number of each cell's nearest island, or 0 out of reach.

    See `Options` for the keywords.

    >>> distance, island = archipel.nearest([[1, 0, 0, 1]])
    >>> distance.tolist(), island.tolist()
    ([[0, 1, 1, 0]], [[1, 1, 2, 2]])
    """
    distances, islands = _straight(map, options, True, within, False)
    return like(map, distances), like(map, islands)


def path(
    map: MapLike,
    start: ArrayLike | None = None,
    goal: ArrayLike | None = None,
    cross: int = 0,
    **options: Unpack[Options],
) -> Walk | None:
    """A shortest walk over land of any class, or `None` if there is none.

    `start` and `goal` are `(row, col)`, or in a volume `(plane, row, col)`, and by default the
    first and the last cell. The walk
    may pass through up to `cross` cells that are not land, its ends included. If an end is off
    land, a `MapWarning` names the nearest land cell.
    See `Options` for the keywords.

    >>> level = [[1, 0, 1],
    ...          [1, 1, 1]]
    >>> archipel.path(level, (0, 0), (0, 2)).length
    4
    >>> archipel.path(level, (0, 0), (0, 2), cross=1).cells.tolist()
    [[0, 0], [0, 1], [0, 2]]
    """
    source = read_whole(map, options, "path")
    return _native.path(source, options, _cell(start, "start"), _cell(goal, "goal"), cross)


def path_lengths(
    map: MapLike, starts: ArrayLike, goals: ArrayLike, cross: int = 0, **options: Unpack[Options]
) -> NDArray[np.float64]:
    """The length of `path` for each start and its goal, and `inf` where there is no walk.

    The queries share their set-up and the threads. See `Options` for the keywords.

    >>> archipel.path_lengths([[1, 1, 0, 1]], [(0, 0), (0, 0)], [(0, 1), (0, 3)])
    array([ 1., inf])
    """
    starts, goals = _cells(starts, "starts"), _cells(goals, "goals")
    if len(starts) != len(goals):
        raise ValueError(f"there are {len(starts)} starts but {len(goals)} goals")
    source = read_whole(map, options, "path_lengths")
    return _native.path_lengths(source, options, np.hstack([starts, goals]), cross)


def _straight(
    map: MapLike, options: Options, nearest: bool, within: Quantity | None, inside: bool
) -> tuple[Any, Any]:
    whole = "within=" if within is not None else "inside=True" if inside else None
    source = read_whole(map, options, whole) if whole else read(map, options, "distance")
    if isinstance(source, Chunked):
        return on_dask().distance(source, options, nearest)  # type: ignore[no-any-return]
    return _native.distance(source, options, nearest, within, inside)


def _cells_or_mask(sources: Any) -> tuple[NDArray[np.int64] | None, object | None]:
    """Numbers in twos or threes are cells, and any other raster is a mask."""
    if isinstance(sources, str | PathLike):
        return None, sources
    given = np.asarray(list(sources) if isinstance(sources, set | frozenset) else sources)
    if given.ndim > 1 and (given.dtype == bool or given.shape[1:] not in ((2,), (3,))):
        return None, sources
    given = given[None] if given.shape in ((2,), (3,)) else given
    to_cells = _whole_numbers if given.shape[1:] == (3,) else _cells
    return to_cells(given, "sources"), None


def _cell(given: Any, name: str) -> tuple[int, ...] | None:
    # Asking NumPy takes as long as a short walk.
    if given is None or (type(given) in (tuple, list) and tuple(map(type, given)) == (int, int)):
        return given  # type: ignore[no-any-return]
    if np.shape(given) not in ((2,), (3,)):
        raise ValueError(f"{name} must be (row, col) or (plane, row, col), not {given!r}")
    return tuple(_whole_numbers(np.asarray(given), name).tolist())


def _cells(given: ArrayLike, name: str) -> NDArray[np.int64]:
    cells = np.asarray(given)
    if cells.shape != (0,) and cells.shape[1:] != (2,):
        raise ValueError(f"{name} must be a list of (row, col), but its shape is {cells.shape}")
    return _whole_numbers(cells, name).reshape(-1, 2)


def _whole_numbers(cells: NDArray[Any], name: str) -> NDArray[np.int64]:
    if cells.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold whole numbers, not {cells.dtype}")
    with np.errstate(invalid="ignore"):
        whole = cells.astype(np.int64, order="C")
    if cells.dtype.kind != "i" and (whole != cells).any():
        raise ValueError(f"{name} holds {cells[whole != cells][0]}, which is no row or column")
    return whole
