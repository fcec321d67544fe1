"""The whole Earth, whole process.

21,600 × 43,200 cells, with 25,941 islands. Both sides are warm. The other's times leave out
starting Python, and OpenCV's labelling starts from a map in memory. The ten Earths are one PBM of
9.3 billion cells, read from a pipe.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import rasterio
from numpy.testing import assert_equal

from .. import measure
from ..bench import Bench
from ..maps import Map, earth
from ..peers import THREADS, opencv
from ..results import AHEAD, Row, compare, faster, memory, within


def run(bench: Bench) -> Iterator[Row]:
    yield from _against_labelling(bench)
    yield from _from_geotiff(bench)
    yield _ten_earths(bench)


def _against_labelling(bench: Bench) -> Iterator[Row]:
    land, file = np.array(bench.atlas.earth()), bench.atlas.earth_npy()
    tiff = bench.atlas.earth_geotiff()
    theirs, count = measure.call(lambda: opencv.label(land)[1])
    assert_equal(int(bench.archipel("label", file)[1]), count)
    for case, command, source, target in [
        ("`bridge`, `.npy`", "bridge", file, faster(4) & memory(300)),
        ("`diameter`, `.npy`", "diameter", file, within(2) & memory(1500)),
        ("`diameter` in metres", "diameter --metric euclidean", tiff, within(2) & memory(1500)),
        ("`diameter` at any angle", "diameter", tiff, within(2) & memory(1500)),
    ]:
        ours, printed = bench.archipel(*command.split(), source)
        note = f"gives {float(printed):,.0f}"
        yield compare(case, ours, "OpenCV's labels", theirs, target, note=note)


def _from_geotiff(bench: Bench) -> Iterator[Row]:
    file = bench.atlas.earth_geotiff()
    ours, _ = bench.archipel("islands", file)
    theirs = measure.call(partial(_read, file))[0]
    yield compare(
        "`islands` in metres, GeoTIFF", ours, "rasterio's read", theirs, AHEAD & memory(400)
    )

    ours, printed = bench.archipel("label", file, "--no-wrap", "-o", bench.scratch / "ours.tif")
    theirs, count = measure.call(partial(_label_to_geotiff, file, bench.scratch / "theirs.tif"))
    assert_equal(int(printed), count)
    yield compare("`label -o`, GeoTIFF in and out", ours, "rasterio with OpenCV", theirs, faster(3))


def _ten_earths(bench: Bench) -> Row:
    land = bench.atlas.earth()
    header, body = bench.scratch / "header", bench.scratch / "body"
    body.write_bytes(earth.pbm_rows(land))
    table, costs = bench.scratch / "islands.csv", []
    for copies in (1, 10):
        header.write_bytes(earth.pbm_header(copies * land.shape[0], land.shape[1]))
        cost, _ = bench.archipel("islands", "-o", table, feed=["cat", header, *[body] * copies])
        costs.append(cost)
        cells = np.loadtxt(table, np.int64, delimiter=",", skiprows=1, usecols=2)
        assert_equal(cells.sum(), copies * np.count_nonzero(land))
    one, ten = costs
    return compare("`islands`, ten Earths", ten, "one Earth", one, within(13) & memory(500))


def _read(file: Path) -> Map:
    with rasterio.open(file, num_threads=THREADS) as raster:
        return np.asarray(raster.read(1))


def _label_to_geotiff(source: Path, target: Path) -> int:
    labels, count = opencv.label(_read(source))
    with rasterio.open(source) as raster:
        profile = {**raster.profile, "dtype": "int32", "num_threads": THREADS, "zlevel": 1}
    with rasterio.open(target, "w", **profile) as raster:
        raster.write(labels[None])
    return count
