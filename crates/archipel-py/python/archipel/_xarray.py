"""Where an xarray `DataArray` lies, by the CF conventions and rioxarray's. Imports neither."""

import math
import re
import warnings
from typing import Any, NamedTuple

import numpy as np

from . import _cf, _native

Transform = tuple[float, float, float, float, float, float]

EASTINGS = {"x", "easting", "lon", "long", "longitude", "rlon", "projection_x_coordinate"}
NORTHINGS = {"y", "northing", "lat", "latitude", "rlat", "projection_y_coordinate"}
# Where libraries and agencies put a system as text, the most exact first.
CRS_TEXTS = ("crs_wkt", "spatial_ref", "esri_pe_string", "epsg_code")
PROJ_TEXTS = ("proj4", "proj4_params", "proj4text", "proj4_string")
DEPTHS = {"z", "plane", "depth"}
CENTRES = ("xc", "yc")
MISSING = ("_FillValue", "missing_value", "nodata", "nodatavals")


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
        raise ValueError(
            f"the map has {count} layers along {stacked!r}: choose one with band=, "
            "or give volume=True if they are planes"
        )
    if band is not None and not 1 <= band <= count:
        raise ValueError(f"band must be from 1 to {count}, not {band}")
    return array.isel({stacked: (band or 1) - 1})


def is_volume(array: Any, is_asked_for: bool) -> bool:
    """Whether the array has three long dimensions, and the third is one of space."""
    is_named = any(str(dim).lower() in DEPTHS for dim in array.dims)
    return array.ndim == 3 and 1 not in array.shape and (is_named or is_asked_for)


def voxel_size(array: Any) -> str | None:
    """A volume's `cell_size`, if its coordinates are lengths."""
    dims = array.dims[::-1]
    if not all(dim in array.coords and array.coords[dim].dtype.kind in "iuf" for dim in dims):
        return None
    if any(_in_degrees(array, dim) for dim in dims):
        raise ValueError("a volume's coordinates must be lengths, not degrees: give spacing=")
    steps = [abs(_edge_and_step(array.coords[dim], 0, 0)[1]) for dim in dims]
    metres = [_cf.size_of(array.coords[dim].attrs.get("units"), _cf.METRES) for dim in dims]
    if None in metres:
        return ",".join(map(str, steps))
    per_unit, unit = (1e-6, "um") if min(filter(None, metres)) < 1e-2 else (1, "m")
    sizes = (step * (each or 1) / per_unit for step, each in zip(steps, metres, strict=True))
    return ",".join(f"{size:.12g}" for size in sizes) + unit


def unpacked(array: Any) -> Any:
    """The values that the array stands for, if it still has a CF scale or offset."""
    scale, offset = (
        _decimal(array.attrs.get(key, default))
        for key, default in (("scale_factor", 1), ("add_offset", 0))
    )
    if (scale, offset) == (1, 0) or not scale or array.dtype.kind not in "iuf":
        return array
    stored, missing = array.data.astype(np.float64), nodata(array)
    # Rounding gives the decimals that a user would write: 3 × 0.1 is 0.3.
    values = (stored * scale + offset).round(9 - math.floor(math.log10(abs(scale))))
    known = array.copy(
        data=values if missing is None else np.where(stored == missing, np.nan, values)
    )
    return known.assign_attrs(dict.fromkeys(MISSING))


def _decimal(term: Any) -> float:
    """A number, as the short decimal that it stands for if it was kept in single precision."""
    number = float(np.ravel(term)[0])
    return float(str(np.float32(number))) if float(np.float32(number)) == number else number


def georeference(array: Any, given_crs: object, needs_cell_size: bool) -> Georeference:
    """The cell size, CRS and nodata value of a 2-D array. Its coordinates get the CRS's unit."""
    array, mapping = _indexed_by_place(array), _grid_mapping(array)
    try:
        transform = _transform(array, mapping)
    except _UnevenError:
        if needs_cell_size:
            raise
        transform = None
    if transform is None:
        return Georeference(nodata=nodata(array))
    units = [array.coords[dim].attrs.get("units") for dim in array.dims if dim in array.coords]
    unit = units[0] if units and units[0] == units[-1] else None
    metres, radians = _cf.size_of(unit, _cf.METRES), _cf.size_of(unit, _cf.RADIANS)
    crs = _crs(array, mapping, metres or 1.0)
    system = crs or (None if given_crs is None else str(given_crs))
    if system is None:
        _check_mapping_is_attached(array, needs_cell_size)
        crs = f'LOCAL_CS["grid",UNIT["{unit}",{metres}]]' if metres else None
    per_unit = _native.metres_per_unit(system) if system and (metres or radians) else None
    if radians:
        # A geostationary satellite's angles of view, or else longitude and latitude.
        factor = radians * (_height(system or "") / per_unit if per_unit else math.degrees(1))
    else:
        factor = metres / per_unit if metres and per_unit else 1.0
    if abs(factor - 1) > 1e-5:
        transform = tuple(term * factor for term in transform)  # type: ignore[assignment]
    return Georeference(transform, crs, nodata(array))


def _crs(array: Any, mapping: dict[str, Any], metres: float) -> str | None:
    texts = [
        *(mapping.get(key) for key in CRS_TEXTS),
        array.attrs.get("crs"),
        _cf.proj_string(mapping, metres),
        *(mapping.get(key) for key in PROJ_TEXTS),
        "EPSG:4326" if all(_in_degrees(array, dim) for dim in array.dims) else None,
    ]
    return next((str(text) for text in texts if text), None)


def _height(system: str) -> float:
    """The height of the satellite in a PROJ string or WKT."""
    found = re.search(r'(?:\+h=|height",)\s*([\d.e+]+)', system, re.IGNORECASE)
    if not found:
        raise ValueError("the coordinates are in radians, and the map's projection takes lengths")
    return float(found[1])


def _check_mapping_is_attached(array: Any, needs_cell_size: bool) -> None:
    if needs_cell_size and (name := array.attrs.get("grid_mapping")):
        warnings.warn(
            f"the map's grid mapping {name!r} is not among its coordinates, so lengths may not be "
            'true on the ground: open the file with decode_coords="all", or give crs=',
            _native.MapWarning,
            stacklevel=5,
        )


def _grid_mapping(array: Any) -> dict[str, Any]:
    # Arithmetic, as in `array > 0`, keeps the coordinate but forgets that it is the grid mapping.
    stated = array.encoding.get("grid_mapping", array.attrs.get("grid_mapping"))
    marks = {"grid_mapping_name", *CRS_TEXTS, *PROJ_TEXTS}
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


def nodata(array: Any) -> float | None:
    """The value that marks a cell as missing."""
    # A value in `encoding` is left out: xarray has already turned those cells into NaN.
    if array.dtype.kind == "b":
        # A mask inherits the attributes of the values that it was made from.
        return None
    stated = (array.attrs[key] for key in MISSING if array.attrs.get(key) is not None)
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
        if directions == ["x", "y"]:
            x_per_col, x_per_row, y_per_col, y_per_row = x_per_row, x_per_col, y_per_row, y_per_col
        whole = (x_per_col, x_per_row, x, y_per_col, y_per_row, y)
        return _of_centres(array, whole) if stored else None
    numeric = all(array.coords[dim].dtype.kind in "iuf" for dim in array.dims)
    if array.size == 0 or not numeric or (None in directions and not mapping):
        return None
    transposed = directions == ["x", "y"]
    north, east = (array.coords[dim] for dim in array.dims[:: -1 if transposed else 1])
    if _in_degrees(array, east.name):
        # Longitudes may start again within the map, as at the date line.
        period = math.tau if _cf.size_of(east.attrs.get("units"), _cf.RADIANS) else 360
        longitudes = east.values.astype(np.result_type(east.dtype, 1.0))
        east = east.copy(data=np.unwrap(longitudes, period=period))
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


def _of_centres(array: Any, stored: Transform) -> Transform:
    """The transform of a rotated raster, for which rioxarray lists each cell's `xc` and `yc`."""
    if array.size == 0 or not all(array.coords.get(name, array[0]).ndim == 2 for name in CENTRES):
        return stored
    terms: list[float] = []
    for name, (per_col, per_row, corner) in zip(CENTRES, (stored[:3], stored[3:]), strict=True):
        centres = array.coords[name].transpose(*array.dims)
        first_row, first_col = np.asarray(centres[0], float), np.asarray(centres[:, 0], float)
        slack = 1e-6 * math.hypot(per_col, per_row)
        for line, step in (first_row, per_col), (first_col, per_row):
            found = float(line[-1] - line[0]) / (len(line) - 1) if len(line) > 1 else step
            if not np.allclose(np.diff(line), found, rtol=0, atol=1e3 * slack):
                raise _UnevenError(
                    f"the coordinate {name!r} is not evenly spaced: resample the map"
                )
            terms.append(step if abs(found - step) * len(line) <= slack else found)
        edge = float(first_row[0]) - (terms[-2] + terms[-1]) / 2
        terms.append(corner if abs(edge - corner) <= slack else edge)
    return tuple(terms)  # type: ignore[return-value]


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
