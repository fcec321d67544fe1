"""Writes the two tables of coordinate systems beside it, from the database that pyproj ships.

pip install pyproj zstandard && python make_registry.py
"""

import warnings
from functools import cache
from pathlib import Path

import numpy as np
import zstandard
from pyproj import CRS
from pyproj.database import query_crs_info
from pyproj.enums import PJType
from pyproj.exceptions import CRSError
from pyproj.transformer import TransformerGroup

KINDS = [PJType.GEOGRAPHIC_2D_CRS, PJType.GEOGRAPHIC_3D_CRS, PJType.PROJECTED_CRS]
DEFAULTS = {"x_0=0", "y_0=0", "lon_0=0", "k=1", "k_0=1", "units=m", "no_defs", "wktext", "type=crs"}
LAST_EPSG_CODE = 32766
WGS84, ETRS89 = 4326, 4258
WGS84_RADIUS = 6378137

Bounds = tuple[float, float, float, float]


def helmert(pipeline: str) -> np.ndarray | None:
    """A pipeline's shifts as one set of seven parameters, or `None` if it needs more than that."""
    total = np.zeros(7)
    for step in pipeline.split(" step "):
        terms = dict(term.partition("=")[::2] for term in step.split())
        if "grids" in terms or terms.get("proj") in ("geogoffset", "horner", "tinshift"):
            return None
        if terms.get("proj") in ("helmert", "molobadekas"):
            keys = ("x", "y", "z", "rx", "ry", "rz", "s", "px", "py", "pz")
            values = np.array([float(terms.get(key, 0)) for key in keys])
            shift, turn, scale, pivot = np.split(values, [3, 6, 7])
            turn *= -1 if terms.get("convention") == "coordinate_frame" else 1
            shift -= np.cross(np.radians(turn / 3600), pivot) + scale * 1e-6 * pivot
            total += np.concatenate([shift, turn, scale]) * (-1 if "inv" in terms else 1)
    return total


@cache
def shifts(geographic: str, target: int) -> list[tuple[Bounds, float, np.ndarray]]:
    """The area, accuracy and parameters of each way from one system to another."""
    ways = TransformerGroup(geographic, target).transformers
    return [
        (way.area_of_use.bounds, way.accuracy if way.accuracy >= 0 else 99, parameters)
        for way in ways
        if way.area_of_use
        and "Ballpark" not in way.description
        and (parameters := helmert(way.definition)) is not None
    ]


def share_covered(area: Bounds, by: Bounds) -> float:
    west, south, east, north = area
    lons = west + np.linspace(0, (east - west) % 360 or 360, 20)
    lats = np.linspace(south, north, 20)
    within = (lons - by[0]) % 360 <= ((by[2] - by[0]) % 360 or 360)
    return float(within.mean() * ((by[1] <= lats) & (lats <= by[3])).mean())


def shift_term(crs: CRS) -> list[str]:
    """The most accurate of the shifts that cover most of the system's area."""
    base = crs.geodetic_crs
    if base.ellipsoid.semi_major_metre // 1e5 != 63 or not crs.area_of_use:
        return []
    ways = shifts(base.to_wkt(), WGS84) or shifts(base.to_wkt(), ETRS89)
    if not ways:
        return []
    shares = [share_covered(crs.area_of_use.bounds, way[0]) for way in ways]
    widest = [way for way, share in zip(ways, shares, strict=True) if share >= 0.8 * max(shares)]
    parameters = min(widest, key=lambda way: way[1])[2].round(4) + 0.0
    if not parameters.any() and base.ellipsoid.semi_major_metre == WGS84_RADIUS:
        return []
    count = 7 if parameters[3:].any() else 3
    return ["towgs84=" + ",".join(f"{value:.10g}" for value in parameters[:count])]


def definition(crs: CRS) -> str:
    """The PROJ string without its defaults. A system that has none is left with its unit."""
    unit = crs.axis_info[0].unit_conversion_factor
    try:
        terms = (crs.to_proj4() or "").replace(" +", " ").lstrip("+").split()
    except CRSError:
        terms = []
    # The modified Krovak differs from the plain one by less than a metre.
    terms = [term.replace("mod_krovak", "krovak") for term in terms]
    if "proj=cass" in terms and crs.axis_info[0].direction == "south":
        terms.append("axis=swu")
    if terms and not any(term.startswith(("datum=", "nadgrids=")) for term in terms):
        terms += shift_term(crs)
    terms = [term for term in terms if not term.startswith(("units=", "to_meter=", "vunits="))]
    terms += [f"to_meter={unit:.15g}"] if crs.is_projected and unit != 1 else []
    return " ".join(term for term in terms if term not in DEFAULTS)


def wkt(crs: CRS, dialect: str) -> str:
    try:
        return crs.to_wkt(dialect)
    except CRSError:
        return crs.to_wkt("WKT2_2015")


def main() -> None:
    warnings.simplefilter("ignore")
    systems, texts = [], []
    for authority in ("EPSG", "ESRI"):
        infos = query_crs_info(authority, [*KINDS, PJType.COMPOUND_CRS], allow_deprecated=True)
        # Names are looked up from the top, so current systems precede deprecated ones.
        for info in sorted(infos, key=lambda i: (i.deprecated, i.type != KINDS[0], int(i.code))):
            if (int(info.code) <= LAST_EPSG_CODE) != (authority == "EPSG"):
                continue
            whole = CRS.from_authority(authority, info.code)
            crs = whole.sub_crs_list[0] if whole.is_compound else whole.to_2d()
            fields = [info.code, definition(crs)]
            if crs.is_geographic:
                fields.append(f"{np.degrees(crs.axis_info[0].unit_conversion_factor):.12g}")
            if info.type == KINDS[0]:
                named = (wkt(crs, form).split('DATUM["') for form in ("WKT1_GDAL", "WKT1_ESRI"))
                fields += [crs.datum.name, *(parts[-1].split('"')[0] for parts in named)]
            systems.append("\t".join(fields))
            texts.append(f"{info.code}\t{wkt(crs, 'WKT1_GDAL')}")
    folder = Path(__file__).parent
    (folder / "systems.tsv").write_text("\n".join(["", *systems, ""]), encoding="utf-8")
    packed = zstandard.compress("\n".join(["", *texts, ""]).encode(), level=19)
    (folder / "wkt.tsv.zst").write_bytes(packed)


if __name__ == "__main__":
    main()
