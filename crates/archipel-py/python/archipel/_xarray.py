"""Where an xarray `DataArray` lies, by the CF conventions and rioxarray's. Imports neither."""

import math
from typing import Any, NamedTuple

import numpy as np

Transform = tuple[float, float, float, float, float, float]

EASTINGS = {"x", "easting", "lon", "long", "longitude"}
NORTHINGS = {"y", "northing", "lat", "latitude"}


class Georeference(NamedTuple):
    """What a map says about itself, besides its values."""

    transform: Transform | None = None
    """In rasterio's order: x per column, x per row, corner x, y per column, y per row, corner y."""
    crs: str | None = None
    nodata: float | None = None


class _UnevenError(ValueError):
    """Coordinates that no regular grid has."""


def one_band(array: Any, band: int | None) -> Any:
    """The 2-D part of an array that may also have a dimension such as band or time."""
    if array.ndim != 3:
        return array
    stacked = next((dim for dim in array.dims if _direction(array, dim) is None), array.dims[0])
    count = array.sizes[stacked]
    if band is None and count != 1:
        raise ValueError(f"the map has {count} layers along {stacked!r}: choose one with band=")
    if band is not None and not 1 <= band <= count:
        raise ValueError(f"band must be from 1 to {count}, not {band}")
    return array.isel({stacked: (band or 1) - 1})


def georeference(array: Any, *, needs_cell_size: bool) -> Georeference:
    """The cell size, CRS and nodata value of a 2-D array."""
    array, mapping = _indexed_by_place(array), _grid_mapping(array)
    try:
        transform = _transform(array, mapping)
    except _UnevenError:
        if needs_cell_size:
            raise
        transform = None
    crs = mapping.get("crs_wkt") or mapping.get("spatial_ref") or array.attrs.get("crs")
    if isinstance(crs, int | np.integer):
        crs = f"EPSG:{crs}"
    if not crs and all(_in_degrees(array, dim) for dim in array.dims):
        crs = "EPSG:4326"
    return Georeference(transform, str(crs) if crs and transform else None, _nodata(array))


def _grid_mapping(array: Any) -> dict[str, Any]:
    # Arithmetic, as in `array > 0`, keeps the coordinate but forgets that it is the grid mapping.
    stated = array.encoding.get("grid_mapping", array.attrs.get("grid_mapping"))
    marks = {"crs_wkt", "spatial_ref", "grid_mapping_name"}
    marked = [name for name, coordinate in array.coords.items() if marks & coordinate.attrs.keys()]
    names = [name for name in (stated, "spatial_ref", *marked) if name in array.coords]
    return dict(array.coords[names[0]].attrs) if names else {}


def _indexed_by_place(array: Any) -> Any:
    """Gives a bare dimension the coordinate that runs along it, as `lat` may along `y`."""
    for name, coordinate in array.coords.items():
        is_bare = coordinate.ndim == 1 and coordinate.dims[0] not in array.coords
        if is_bare and _direction(array, name):
            return _indexed_by_place(array.swap_dims({coordinate.dims[0]: name}))
    return array


def _nodata(array: Any) -> float | None:
    # A value in `encoding` is left out: xarray has already turned those cells into NaN.
    keys = ("_FillValue", "missing_value", "nodata", "nodatavals")
    stated = (array.attrs[key] for key in keys if array.attrs.get(key) is not None)
    listed = (each for value in stated for each in np.ravel(value).tolist())
    # NaN is not land anyway, so it is no rival to the others.
    values: set[float] = {each for each in listed if each is not None and not math.isnan(each)}
    if len(values) > 1:
        raise ValueError(
            f"the map names several values for missing cells, {sorted(values)}: "
            "mask them first, as xarray does when it opens a file with mask_and_scale=True"
        )
    return next(iter(values), None)


def _direction(array: Any, dim: object) -> str | None:
    attrs = array.coords[dim].attrs if dim in array.coords else {}
    names = {str(name).lower() for name in (dim, attrs.get("axis"), attrs.get("standard_name"))}
    return "x" if names & EASTINGS else "y" if names & NORTHINGS else None


def _in_degrees(array: Any, dim: object) -> bool:
    units = array.coords[dim].attrs.get("units", "") if dim in array.coords else ""
    named = str(dim).lower() in ("lon", "long", "longitude", "lat", "latitude")
    return named or str(units).startswith("degree")


def _transform(array: Any, mapping: dict[str, Any]) -> Transform | None:
    """From the coordinates, since slicing leaves the stored transform as it was."""
    stored = tuple(map(float, mapping.get("GeoTransform", "").split()))
    x, x_per_col, x_per_row, y, y_per_col, y_per_row = stored or (0.0, 1.0, 0.0, 0.0, 0.0, 1.0)
    directions = [_direction(array, dim) for dim in array.dims]
    if x_per_row or y_per_col or not all(dim in array.coords for dim in array.dims):
        return (x_per_col, x_per_row, x, y_per_col, y_per_row, y) if stored else None
    numeric = all(array.coords[dim].dtype.kind in "iuf" for dim in array.dims)
    if array.size == 0 or not numeric or (None in directions and not mapping):
        return None
    transposed = directions == ["x", "y"]
    north, east = (array.coords[dim] for dim in array.dims[:: -1 if transposed else 1])
    if _in_degrees(array, east.name):
        # Longitudes may start again within the map, as at the date line.
        east = east.copy(
            data=np.unwrap(east.values.astype(np.result_type(east.dtype, 1.0)), period=360)
        )
    if not stored and 1 in array.shape:
        # A lone row or column has no spacing of its own, so its cells are taken as square.
        longer = np.asarray(max(east, north, key=len), np.float64)
        side = float(np.ptp(longer)) / (len(longer) - 1) if len(longer) > 1 else 1.0
        x_per_col = y_per_row = side
    (x, width), (y, height) = (
        _edge_and_step(east, x, x_per_col),
        _edge_and_step(north, y, y_per_row),
    )
    return (0.0, width, x, height, 0.0, y) if transposed else (width, 0.0, x, 0.0, height, y)


def _edge_and_step(coordinate: Any, stored_edge: float, stored_step: float) -> tuple[float, float]:
    centres = np.asarray(coordinate, np.float64)
    first, count = float(centres[0]), len(centres)
    step = float(centres[-1] - first) / (count - 1) if count > 1 else stored_step
    rounding = 2 * float(np.spacing(np.abs(coordinate.values).max()))
    if not np.abs(centres - first - step * np.arange(count)).max() <= abs(step) / 100 + rounding:
        raise _UnevenError(
            f"the coordinate {coordinate.name!r} is not evenly spaced, so the cells have no one "
            "size: resample the map or, if it is a mosaic, fill in the missing tiles"
        )
    # The stored figures are free of the coordinates' rounding, so use them where they still hold.
    slack = abs(step) * 1e-6 + rounding
    if abs(stored_step - step) * (count - 1) <= slack:
        step = stored_step
    edge = first - step / 2
    return (stored_edge if abs(stored_edge - edge) <= slack else edge), step
