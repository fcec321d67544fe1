"""The CF conventions' grid mappings and units, as PROJ strings and metres."""

import re
from typing import Any

import numpy as np

PROJECTIONS = {
    "albers_conical_equal_area": "aea",
    "azimuthal_equidistant": "aeqd",
    "geostationary": "geos",
    "lambert_azimuthal_equal_area": "laea",
    "lambert_conformal_conic": "lcc",
    "lambert_cylindrical_equal_area": "cea",
    "latitude_longitude": "longlat",
    "mercator": "merc",
    "oblique_mercator": "omerc +gamma=0",
    "orthographic": "ortho",
    "polar_stereographic": "stere",
    "rotated_latitude_longitude": "ob_tran +o_proj=longlat",
    "sinusoidal": "sinu",
    "stereographic": "stere",
    "transverse_mercator": "tmerc",
    "vertical_perspective": "nsper",
}

PARAMETERS = {
    "azimuth_of_central_line": "alpha",
    "earth_radius": "R",
    "false_easting": "x_0",
    "false_northing": "y_0",
    "grid_north_pole_latitude": "o_lat_p",
    "inverse_flattening": "rf",
    "latitude_of_projection_origin": "lat_0",
    "longitude_of_central_meridian": "lon_0",
    "longitude_of_prime_meridian": "pm",
    "longitude_of_projection_origin": "lon_0",
    "north_pole_grid_longitude": "o_lon_p",
    "perspective_point_height": "h",
    "scale_factor_at_central_meridian": "k",
    "scale_factor_at_projection_origin": "k",
    "semi_major_axis": "a",
    "semi_minor_axis": "b",
    "straight_vertical_longitude_from_pole": "lon_0",
}

METRES = {
    r"m|met(er|re)s?": 1.0,
    r"km|kilomet(er|re)s?": 1e3,
    r"cm|centimet(er|re)s?": 1e-2,
    r"mm|millimet(er|re)s?": 1e-3,
    r"[uµμ]m|microns?|micromet(er|re)s?": 1e-6,
    r"nm|nanomet(er|re)s?": 1e-9,
    r"ft|foot|feet": 0.3048,
    r"us[ _]survey[ _]f(oo|ee)t": 1200 / 3937,
}
RADIANS = {r"rad(ians?)?": 1.0, r"[uµμ]rad|microradians?": 1e-6}


def size_of(units: object, sizes: dict[str, float]) -> float | None:
    """How many `METRES` or `RADIANS` a unit such as `km` or `0.3048 metre` is, if it is of them."""
    for name, size in sizes.items():
        if found := re.fullmatch(rf"(\d+\.?\d*(?:e-?\d+)?)? ?(?:{name})", str(units).lower()):
            return float(found[1] or 1) * size
    return None


def proj_string(mapping: dict[str, Any], metres: float) -> str | None:
    """The system that a grid mapping describes, whose coordinates are so many `metres` long."""
    if "grid_mapping_name" not in mapping:
        return None
    name = PROJECTIONS.get(mapping["grid_mapping_name"], mapping["grid_mapping_name"])
    terms: dict[str, Any] = {
        key: _numbers(mapping[attribute])[0]
        for attribute, key in PARAMETERS.items()
        if attribute in mapping
    }
    parallels = _numbers(mapping.get("standard_parallel", []))
    if name in ("aea", "lcc") and parallels:
        terms = {"lat_0": parallels[0], **terms, "lat_1": parallels[0], "lat_2": parallels[-1]}
    elif parallels:
        terms["lat_ts"] = parallels[0]
        if name == "stere":
            terms.setdefault("lat_0", 90 if parallels[0] > 0 else -90)
    if "grid_north_pole_longitude" in mapping:
        terms["lon_0"] = 180 + _numbers(mapping["grid_north_pole_longitude"])[0]
    if "alpha" in terms:
        terms["lonc"] = terms.pop("lon_0", 0)
    if mapping.get("sweep_angle_axis") == "x" or mapping.get("fixed_angle_axis") == "y":
        terms["sweep"] = "x"
    if "towgs84" in mapping:
        terms["towgs84"] = ",".join(map(str, _numbers(mapping["towgs84"])))
    if "b" in terms or not terms.get("rf"):
        terms.pop("rf", None)
    if not terms.keys() & {"R", "a"}:
        terms["datum"] = "WGS84"
    terms.update({key: terms[key] * metres for key in ("x_0", "y_0") if key in terms})
    return " ".join([f"+proj={name}", *(f"+{key}={value}" for key, value in terms.items())])


def _numbers(value: object) -> list[float]:
    """An attribute's numbers, which GDAL gives as text such as `{25,60}`."""
    listed = value.strip("{}").split(",") if isinstance(value, str) else np.ravel(value)  # type: ignore[call-overload]
    return [float(each) for each in listed]
