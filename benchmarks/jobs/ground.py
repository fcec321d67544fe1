"""Ground metres, depths and parallel coasts.

Measures on the ellipsoid against the same uncompressed GeoTIFF with `planar=True`; `distance`
inside labels against the `edt` package; `links` on parallel coasts against a tenth of the map.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import edt
import numpy as np
import rasterio
from numpy.testing import assert_allclose
from rasterio.transform import from_origin

import archipel

from .. import measure
from ..bench import Bench
from ..maps import Map
from ..peers import THREADS
from ..results import Row, compare, faster, within

SINUSOIDAL = "+proj=sinu +R=6371007.181"
CELL = 463.0


def run(bench: Bench) -> Iterator[Row]:
    bench.scratch.mkdir(exist_ok=True)
    yield from _projected(bench)
    yield from _inside(bench)
    yield from _parallel_coasts(bench)


def _write(path: Path, land: Map) -> Path:
    """The map in MODIS's projection, where East Asia is."""
    size = {"height": land.shape[0], "width": land.shape[1], "count": 1, "dtype": "uint8"}
    place = {"crs": SINUSOIDAL, "transform": from_origin(10e6, 4.5e6, CELL, CELL)}
    with rasterio.open(path, "w", driver="GTiff", **size, **place) as raster:
        raster.write(land, 1)
    return path


def _projected(bench: Bench) -> Iterator[Row]:
    functions: dict[str, Callable[..., Any]] = {
        "islands": archipel.islands,
        "distance": archipel.distance,
    }
    for name, land in bench.maps(("coast", "blobs", "noise"), (1024, 2048)):
        path = _write(bench.scratch / "sinusoidal.tif", land)
        for job, function in functions.items():
            ours, ground = measure.call(partial(function, path, threads=THREADS))
            theirs, plane = measure.call(partial(function, path, planar=True, threads=THREADS))
            if job == "islands":
                assert_allclose(ground["area"], plane["area"], rtol=1e-3)  # it is equal-area
            else:
                assert np.array_equal(ground == 0, plane == 0)
            yield compare(f"{job}, sinusoidal {name}", ours, "the plane", theirs, within(10))


def _inside(bench: Bench) -> Iterator[Row]:
    for name, land in bench.maps(("coast", "blobs", "cover"), (1024, 4096)):
        labels, _ = archipel.label(land)
        ours, inside = measure.call(
            partial(archipel.distance, labels, inside=True, metric="euclidean", threads=THREADS)
        )
        theirs, expected = measure.call(partial(edt.edt, labels, parallel=THREADS))
        assert_allclose(inside, expected, rtol=1e-5, err_msg=name)
        yield compare(f"inside, {name}", ours, "edt", theirs, faster(10))


def _parallel_coasts(bench: Bench) -> Iterator[Row]:
    def bands(rows: int, cols: int, slope: int, period: int) -> Map:
        row, col = np.ogrid[:rows, :cols]
        return np.asarray((slope * row + col) % period <= slope, np.uint8)

    side = bench.side(600)
    larger = round(side * 10**0.5)
    cases = {
        "two lines": (bands(side * 100, 3, 0, 2), bands(side * 1000, 3, 0, 2), np.inf),
        "stripes": (bands(side, 200, 0, 4), bands(side * 10, 200, 0, 4), np.inf),
        "diagonal bands": (bands(side, side, 1, 20), bands(larger, larger, 1, 20), 100),
    }
    for name, (small, large, reach) in cases.items():
        links = partial(archipel.links, within=reach, threads=THREADS)
        theirs, few = measure.call(partial(links, small))
        ours, many = measure.call(partial(links, large))
        assert many["gap"].min() == few["gap"].min()
        yield compare(f"links, {name}", ours, "a tenth of the map", theirs, within(15))
