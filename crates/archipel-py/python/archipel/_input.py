"""Turns whatever was given as a map into one of the few forms that the native module reads."""

import numbers
import os
import re
import sys
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _xarray
from ._options import Options
from ._xarray import Georeference

MapLike: TypeAlias = ArrayLike | os.PathLike[str]


class Raster(NamedTuple):
    """An array of booleans, integers or floats, with a mask or a georeference."""

    values: NDArray[Any]
    mask: NDArray[np.bool_] | None
    georeference: Georeference


class Chunked(NamedTuple):
    """A Dask array, which must not be loaded."""

    array: Any
    georeference: Georeference


Source: TypeAlias = NDArray[Any] | Raster | str | bytes
"""A plain array, a `Raster`, a file's path, or the text of a map of symbols."""


def read(map: MapLike, options: Options, for_lengths: bool = True) -> Source | Chunked:
    """The map in a native form. Arrays of numbers are not copied."""
    if type(map) is np.ndarray and map.ndim >= 2 and _is_native(map):
        return map
    if isinstance(map, str | bytes | os.PathLike):
        return os.fsdecode(map)

    values: Any = map
    georeference = Georeference()
    xarray = sys.modules.get("xarray")
    if xarray and isinstance(map, xarray.Dataset):
        raise TypeError(f"the map is a Dataset: pass one of its variables, {list(values)}")
    if xarray and isinstance(map, xarray.DataArray):
        settled = options.get("metric") == "steps" or any(
            options.get(name) is not None for name in ("cell_size", "spacing")
        )
        needs_cell_size = for_lengths and not settled
        layer_number = options.get("band") or options.get("page")
        if not layer_number and _xarray.is_volume(map, bool(options.get("volume"))):
            layer = _xarray.unpacked(map)
            georeference, options["volume"] = Georeference(nodata=_xarray.nodata(layer)), True
            if needs_cell_size:
                options["cell_size"] = _xarray.voxel_size(layer)
        else:
            if map.ndim == 3:
                page = options.pop("page", None)
                layer_number = options.pop("band", None) if page is None else page
            layer = _xarray.unpacked(_xarray.one_band(map, layer_number))
            _require_two_dimensions(layer)
            georeference = _xarray.georeference(layer, options.get("crs"), needs_cell_size)
        values = layer.data
    if hasattr(values, "__dask_graph__") and hasattr(values, "chunks"):
        while values.ndim > 2 and 1 in values.shape:
            values = values.squeeze(values.shape.index(1))
        if values.ndim != 3:
            _require_two_dimensions(values)
        if values.size != 0:
            return Chunked(values, georeference)
        values = np.empty(values.shape, values.dtype)
    return read_array(values, georeference)


def read_whole(map: MapLike, options: Options, function: str) -> Source:
    """Like `read`, for a function that cannot work chunk by chunk."""
    source = read(map, options)
    if isinstance(source, Chunked):
        raise TypeError(
            f"{function} needs the whole map on one machine, and this is a Dask array: "
            "pass map.compute() if it fits in memory, or the path of a file"
        )
    return source


def read_array(values: Any, georeference: Georeference) -> Raster | bytes:
    """Anything that NumPy can make an array of."""
    if isinstance(values, list | tuple) and any(map(np.ma.isMaskedArray, values)):
        values = np.ma.stack(values)
    mask = np.ma.getmask(values) if isinstance(values, np.ma.MaskedArray) else None
    array = _as_array(values)
    if array.dtype.kind in "US":
        if array.size:
            return _as_text(array, mask)
        array = np.empty(array.shape)
    if array.shape == (0,):
        array = array.reshape(0, 0)
    numeric = array if _is_native(array) else _as_numbers(array)
    return Raster(numeric, mask if isinstance(mask, np.ndarray) else None, georeference)


def _is_native(array: NDArray[Any]) -> bool:
    return array.dtype.kind in "biuf" and array.itemsize <= 8


def _require_two_dimensions(array: Any) -> None:
    if array.ndim != 2:
        hint = ": choose one layer or channel" if array.ndim > 2 else ""
        raise ValueError(f"the map must be 2-D, but its shape is {array.shape}{hint}")


def _as_array(values: Any) -> NDArray[Any]:
    if isinstance(values, list | tuple) and all(isinstance(r, list | tuple) for r in values):
        for index, row in enumerate(values):
            if len(row) != len(values[0]):
                raise ValueError(
                    f"the map's rows differ in length: row 0 has {len(values[0])} cells, "
                    f"and row {index} has {len(row)}"
                )
    array = np.asarray(values)
    if array.dtype.kind in "OT":
        if array.ndim == 0:
            raise TypeError(
                f"the map must be an array, nested lists or a path, not {type(values).__name__}"
            )
        if pandas := sys.modules.get("pandas"):
            array = np.where(pandas.isna(array), np.array(None), array.astype(object, copy=False))
        # From the elements, NumPy picks a dtype that holds them all exactly, if there is one.
        return np.array(array.tolist()).reshape(array.shape)
    return array


def _as_numbers(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.kind == "c":
        if array.imag.any():
            raise TypeError("the map holds complex numbers: pass map.real or abs(map)")
        array = array.real
    if array.dtype.kind == "O":
        for kind in set(map(type, array.flat)) - {type(None)}:
            if not issubclass(kind, numbers.Number | np.bool_):
                raise TypeError(f"the map's cells must be numbers, not {kind.__name__}")
    elif array.dtype.kind != "f":
        raise TypeError(f"the map's cells must be numbers, not {array.dtype}")
    return array if _is_native(array) else array.astype(np.float64)


def _as_text(array: NDArray[Any], mask: object) -> bytes:
    """Rows that are strings, or rows of strings, as the text of a file with a header."""
    if isinstance(mask, np.ndarray):
        raise TypeError("a masked map's cells must be numbers, not text")
    cells = array.astype(str).tolist()
    if array.ndim == 1:
        cells = [
            row.split() if re.fullmatch(r"[\d.-]*\d( +[\d.-]*\d)+", row) else row for row in cells
        ]
    else:
        _require_two_dimensions(array)
    separator = "" if all(len(cell) == 1 for row in cells for cell in row) else " "
    return "\n".join([f"{len(cells)} {len(cells[0])}", *map(separator.join, cells)]).encode()
