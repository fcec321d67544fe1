"""`nearest` against SciPy.

Euclidean, one thread each, against `distance_transform_edt(return_indices=True)`. SciPy's time
leaves out labelling the map and looking each index up in the labels.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.testing import assert_allclose
from scipy import ndimage

import archipel

from .. import measure
from ..bench import ISLAND_MAPS, Bench
from ..results import Row, compare, faster_when_large

TIES_CHECKED = 200


def run(bench: Bench) -> Iterator[Row]:
    for name, land in bench.maps(ISLAND_MAPS):
        ours, (distance, island) = measure.call(
            partial(archipel.nearest, land, metric="euclidean", threads=1)
        )
        theirs, (expected, cell) = measure.call(
            partial(ndimage.distance_transform_edt, land == 0, return_indices=True)
        )
        assert_allclose(distance, expected, rtol=1e-6, err_msg=name)

        # Where the two sides name different islands, ours must be just as near.
        labels, _ = ndimage.label(land)
        ties = np.argwhere(island != labels[tuple(cell)])
        for row, col in ties[:: len(ties) // TIES_CHECKED + 1]:
            reach = int(expected[row, col])
            downs = np.arange(-reach, reach + 1).repeat(2)
            acrosses = np.sqrt(np.rint(expected[row, col] ** 2) - downs**2)
            acrosses[::2] *= -1
            circle = np.array([row + downs, col + acrosses])[:, acrosses % 1 == 0].astype(int)
            on_map = ((circle >= 0) & (circle < len(land))).all(axis=0)
            assert island[row, col] in labels[tuple(circle[:, on_map])], (name, row, col)
        yield compare(name, ours, "SciPy", theirs, faster_when_large(15, len(land)))
