"""Outlines against `rasterio.features.shapes`.

Connectivity 4, where GDAL's polygons are valid too. Archipel gives WKB and its whole table, and
rasterio gives GeoJSON-like dicts, on the one thread that it can use.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import shapely
from numpy.testing import assert_array_equal
from rasterio.features import shapes

import archipel

from .. import measure
from ..bench import Bench
from ..maps import Map
from ..peers import THREADS
from ..results import Row, compare, faster_when_large


def run(bench: Bench) -> Iterator[Row]:
    for name, land in [*bench.maps(["coast", "blobs"]), *bench.maps(["noise"], [64, 1024])]:
        ours, table = measure.call(partial(archipel.islands, land, outlines=True, threads=THREADS))
        theirs, polygons = measure.call(partial(_polygons, land))
        found = shapely.from_wkb(table["outline"])
        expected = [shapely.geometry.shape(polygon) for polygon, _ in polygons]
        assert shapely.is_valid(found).all(), name
        assert_array_equal(_sizes(found), _sizes(expected), err_msg=name)
        target = faster_when_large(20 if name.startswith("coast") else 1, len(land))
        yield compare(name, ours, "rasterio", theirs, target, note=f"{len(found):,} islands")


def _polygons(land: Map) -> list[Any]:
    return list(shapes(land, mask=land, connectivity=4))


def _sizes(polygons: Any) -> list[tuple[float, float]]:
    """The two sides order their polygons differently."""
    return sorted(zip(shapely.area(polygons), shapely.length(polygons), strict=True))
