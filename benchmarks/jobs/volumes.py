"""Volumes against connected-components-3d, edt and SciPy.

On smoothed noise (foam), white noise and, if `ARCHIPEL_TEST_DATA` is set, StarDist's nuclei (Uwe
Schmidt and Martin Weigert), tiled. Cells are 0.4 × 0.4 × 1.3. Archipel and edt have two threads,
and cc3d has only one. For links, SciPy's k-d tree lists the pairs of surface cells in reach. The
stack of blobs is a compressed TIFF, and is measured as a whole process.
"""

import os
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cc3d
import edt
import numpy as np
import tifffile
from numpy.testing import assert_allclose, assert_equal
from numpy.typing import NDArray
from scipy import ndimage, spatial

import archipel

from .. import measure
from ..bench import Bench
from ..peers import THREADS
from ..results import Row, compare, faster, memory

Volume = NDArray[Any]
SPACING = (1.3, 0.4, 0.4)
REACH = 1.5


def run(bench: Bench) -> Iterator[Row]:
    side = bench.side(256)
    for name, cells in _volumes(side):
        for connectivity in (6, 26):
            yield _label(
                f"`label`, {name} {side}³, connectivity {connectivity}", cells, connectivity
            )
        yield _distance(f"`distance`, {name} {side}³", cells)
        corner = cells[: side // 2, : side // 2, : side // 2].copy()
        yield _links(f"`links --within {REACH}`, {name} {side // 2}³", corner)
    yield _stack(bench, side)


def _smooth(side: int, feature: float) -> Volume:
    """Random heights that repeat beyond the sides."""
    noise = np.random.default_rng(1).standard_normal((side,) * 3, np.float32)
    spectrum = ndimage.fourier_gaussian(np.fft.rfftn(noise), feature, side)
    return np.fft.irfftn(spectrum)


def _volumes(side: int) -> Iterator[tuple[str, Volume]]:
    if folder := os.environ.get("ARCHIPEL_TEST_DATA"):
        nuclei = tifffile.imread(Path(folder) / "volumes/mask3d.tif")
        tiled = np.tile(nuclei, [side // length + 1 for length in nuclei.shape])
        yield "nuclei", tiled[:side, :side, :side].copy()
    yield "foam", _smooth(side, 3) > 0
    yield "noise", np.random.default_rng(2).random((side,) * 3, np.float32) < 0.5


def _label(case: str, cells: Volume, connectivity: int) -> Row:
    options: dict[str, Any] = {"connectivity": connectivity}
    ours, (labels, count) = measure.call(partial(archipel.label, cells, threads=THREADS, **options))
    theirs, (expected, their_count) = measure.call(
        partial(cc3d.connected_components, cells, return_N=True, **options)
    )
    renumber = np.zeros(their_count + 1, np.uint32)
    renumber[expected] = labels
    assert_equal((count, labels), (their_count, renumber[expected]), case)
    return compare(case, ours, "cc3d", theirs, faster(3), note=f"{count:,} islands")


def _distance(case: str, cells: Volume) -> Row:
    ours, found = measure.call(partial(archipel.distance, cells, spacing=SPACING, threads=THREADS))
    theirs, expected = measure.call(partial(edt.edt, cells == 0, SPACING, parallel=THREADS))
    assert_allclose(found, expected, rtol=1e-5, err_msg=case)
    return compare(case, ours, "edt", theirs, faster(10))


def _links_by_tree(cells: Volume) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Each pair of islands in reach as one number, and its gap."""
    labels, count = cc3d.connected_components(cells, connectivity=6, return_N=True)
    surface = np.nonzero(_surface(labels))
    points, owners = np.column_stack(surface) * SPACING, labels[surface].astype(np.int64)
    pairs = spatial.cKDTree(points).query_pairs(REACH, output_type="ndarray")
    pairs = pairs[owners[pairs[:, 0]] != owners[pairs[:, 1]]]
    gaps = np.linalg.norm(points[pairs[:, 0]] - points[pairs[:, 1]], axis=1)
    keys = owners[pairs].min(axis=1) * (count + 1) + owners[pairs].max(axis=1)
    order = np.argsort(gaps)
    keys, first = np.unique(keys[order], return_index=True)
    return keys, gaps[order][first]


def _surface(labels: Volume) -> Volume:
    differs = np.zeros(labels.shape, bool)
    for axis in range(3):
        along, marks = np.moveaxis(labels, axis, 0), np.moveaxis(differs, axis, 0)
        change = along[1:] != along[:-1]
        marks[1:] |= change
        marks[:-1] |= change
    return np.asarray(differs & (labels != 0))


def _links(case: str, cells: Volume) -> Row:
    options: Any = {"within": REACH, "spacing": SPACING, "any_class": True, "threads": THREADS}
    ours, table = measure.call(partial(archipel.links, cells, **options))
    theirs, (_, gaps) = measure.call(partial(_links_by_tree, cells))
    assert_allclose(np.sort(table["gap"]), np.sort(gaps), err_msg=case)
    return compare(case, ours, "cc3d, SciPy", theirs, faster(30), note=f"{len(gaps):,} links")


def _stack(bench: Bench, side: int) -> Row:
    """Blobs that repeat eight times along each axis, with sea between the copies."""
    heights = _smooth(side, side / 32)
    blobs = (heights > np.quantile(heights[::4, ::4, ::4], 0.88)).view(np.uint8)
    blobs[0], blobs[:, 0], blobs[:, :, 0] = 0, 0, 0
    strips = [zlib.compress(np.tile(plane, (1, 8)).tobytes(), 1) for plane in blobs]
    path, table = bench.scratch / "blobs.tif", bench.scratch / "blobs.csv"
    pages = (strip for strip in strips * 8 for _ in range(8))
    shape = (8 * side,) * 3
    tifffile.imwrite(path, pages, shape=shape, dtype="u1", compression="zlib", rowsperstrip=side)
    ours, _ = bench.archipel("islands", path, "-o", table)
    cells = np.loadtxt(table, np.int64, delimiter=",", skiprows=1, usecols=2)
    assert_equal((len(cells), cells.sum()), (512 * ndimage.label(blobs)[1], 512 * blobs.sum()))
    case = f"`islands`, a stack of blobs {8 * side}³"
    labelling, _ = bench.archipel("label", path)
    return compare(case, ours, "`label`", labelling, memory(2000), note=f"{len(cells):,} islands")
