"""What a function measures: a map that is kept, or one that is read for the call."""

import sys
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np

from . import _input, _xarray
from ._input import Chunked, Source
from ._native import Gathered, KeptMap
from ._options import Options


class Kept:
    """What the functions need of an `archipel.Map`."""

    _native: KeptMap
    _template: Any


MapLike: TypeAlias = _input.MapLike | Kept


def on_dask() -> Any:
    """The one way into the Dask layer, which is imported only when a Dask array arrives."""
    return import_module("._dask", __package__)


def read(map: MapLike, options: Options, measure: str) -> Source | KeptMap | Gathered | Chunked:
    """The map in a form that the native module takes, unless Dask is to take the measure."""
    if type(map) is np.ndarray:
        return _input.read(map, options)
    if isinstance(map, Kept):
        return map._native
    selects = options.get("min_area") is not None or options.get("clearance") is not None
    source = _input.read(map, options, measure != "label" or selects)
    if isinstance(source, Chunked) and measure not in ("label", "distance"):
        return on_dask().gathered(source, options, measure) or source
    return source


def read_whole(map: MapLike, options: Options, function: str) -> Source | KeptMap:
    """Like `read`, for a function that cannot work chunk by chunk."""
    return map._native if isinstance(map, Kept) else _input.read_whole(map, options, function)


def template(map: MapLike, shape: tuple[int, ...]) -> Any:
    """If the map is a `DataArray`, one of no size in memory with the dimensions of its results."""
    if isinstance(map, Kept):
        return map._template
    xarray = sys.modules.get("xarray")
    if not (xarray and isinstance(map, xarray.DataArray)):
        return None
    layer: Any = map
    for name in [name for name in layer.dims if layer.sizes[name] == 1]:
        if layer.ndim > max(len(shape), 3):
            layer = layer.isel({name: 0}, drop=True)
    if layer.ndim > len(shape):
        (band,) = set(layer.dims) - set(_xarray.one_band(layer, 1).dims)
        layer = layer.isel({band: 0}, drop=True)
    result = xarray.DataArray(np.broadcast_to(0, shape), layer.coords, layer.dims)
    # Nodata, scale and names describe the map's values, and only its place carries over.
    for kept, given in (result.attrs, layer.attrs), (result.encoding, layer.encoding):
        kept.update(
            {key: given[key] for key in ("crs", "grid_mapping", "transform") if key in given}
        )
    return result


def like(map: MapLike, values: Any) -> Any:
    """A raster result in the map's own form: a `DataArray` for a `DataArray`."""
    if type(map) is np.ndarray or (form := template(map, values.shape)) is None:
        return values
    return form.copy(data=values)
