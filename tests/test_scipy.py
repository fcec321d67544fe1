"""Each function against SciPy, on random maps."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage, sparse
from scipy.sparse import csgraph
from scipy.spatial.distance import cdist

import archipel

STRUCTURE = {4: ndimage.generate_binary_structure(2, 1), 8: np.ones((3, 3))}

pytestmark = pytest.mark.parametrize("connectivity", [4, 8])


def small_maps(rng):
    for density in np.linspace(0.1, 0.8, 15):
        land = rng.random(rng.integers(4, 20, 2)) < density
        land[:2, :2], land[-1, -1] = [[True, False], [False, False]], True
        yield land


def gaps_between(land, connectivity, metric):
    labels, count = ndimage.label(land, STRUCTURE[connectivity])
    cells = [np.argwhere(labels == island + 1) for island in range(count)]
    norm = {4: "cityblock", 8: "chebyshev"}[connectivity] if metric == "steps" else metric
    gaps = np.array([[cdist(a, b, norm).min() for a in cells] for b in cells]) - (metric == "steps")
    np.fill_diagonal(gaps, np.inf)
    return gaps


def walks_between(land, connectivity):
    cells = np.argwhere(land)
    joined = cdist(cells, cells, {4: "cityblock", 8: "chebyshev"}[connectivity]) == 1
    return cells, csgraph.shortest_path(sparse.csr_array(joined), unweighted=True)


@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (300, 1), (63, 65), (700, 900)])
def test_labels_are_equal_number_for_number(rng, shape, connectivity):
    for density in (0, 0.3, 0.6, 1):
        land = rng.random(shape) < density
        expected, expected_count = ndimage.label(land, STRUCTURE[connectivity])
        for threads in (1, 3):
            labels, count = archipel.label(land, connectivity=connectivity, threads=threads)
            assert_array_equal(labels, expected.astype(np.uint32), strict=True)
            assert (count, type(count)) == (expected_count, int)


@pytest.mark.parametrize("metric", ["steps", "euclidean"])
def test_gaps(rng, connectivity, metric):
    options = {"connectivity": connectivity, "metric": metric}
    for land in small_maps(rng):
        gaps = gaps_between(land, connectivity, metric)
        assert archipel.bridge(land, **options).length == pytest.approx(gaps.min())
        assert_allclose(archipel.islands(land, **options)["gap"], gaps.min(axis=1))

        near = archipel.links(land, within=3, **options)
        pairs = np.column_stack([near["island_a"], near["island_b"]])
        assert_array_equal(pairs - 1, np.argwhere(np.triu(gaps <= 3)))

        tree = csgraph.minimum_spanning_tree(gaps)
        assert archipel.links(land, spanning=True, **options)["gap"].sum() == pytest.approx(
            tree.sum()
        )


def test_walks(rng, connectivity):
    for land in small_maps(rng):
        cells, walks = walks_between(land, connectivity)
        reach = np.where(np.isfinite(walks), walks, 0).max(axis=1)
        assert archipel.diameter(land, connectivity=connectivity).length == reach.max()

        labels, _ = ndimage.label(land, STRUCTURE[connectivity])
        table = archipel.islands(land, diameter=True, connectivity=connectivity)
        assert_array_equal(table["diameter"], ndimage.maximum(reach, labels[land], table["island"]))

        starts, goals = rng.integers(len(cells), size=(2, 30))
        lengths = archipel.path_lengths(
            land, cells[starts], cells[goals], connectivity=connectivity
        )
        assert_array_equal(lengths, walks[starts, goals], strict=True)
        walk = archipel.path(land, cells[starts[0]], cells[goals[0]], connectivity=connectivity)
        assert (walk.length if walk else np.inf) == lengths[0]


def test_distances(rng, connectivity):
    land = rng.random((300, 410)) < 0.002
    steps = ndimage.distance_transform_cdt(~land, {4: "taxicab", 8: "chessboard"}[connectivity])
    found = archipel.distance(land, connectivity=connectivity)
    assert_array_equal(found, steps.astype(np.uint32), strict=True)

    # An irrational ratio of sides leaves few ties, and those are between equally near islands.
    sides = (2.0, np.pi)
    expected = ndimage.distance_transform_edt(~land, sampling=sides[::-1])
    distance, island = archipel.nearest(land, connectivity=connectivity, cell_size=sides)
    assert (distance.dtype, island.dtype) == (np.float32, np.uint32)
    assert_allclose(distance, expected, rtol=1e-6)
    labels, _ = ndimage.label(land, STRUCTURE[connectivity])
    for number in (1, 50, 100):
        to_it = ndimage.distance_transform_edt(labels != number, sampling=sides[::-1])
        assert_allclose(to_it[island == number], expected[island == number])
        assert (island[labels == number] == number).all()
