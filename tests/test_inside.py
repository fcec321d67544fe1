"""Distances inside islands, depths and cores."""

import numpy as np
import pytest
from scipy import ndimage

import archipel

TOUCHING = [[0, 3, 3, 3, 8, 8, 8, 8, 8, 0]]


def labels(shape):
    rng = np.random.default_rng(5)
    field = ndimage.gaussian_filter(rng.normal(size=shape), 3)
    return np.digitize(field, np.quantile(field, [0.2, 0.5, 0.8])).astype(np.uint8)


def test_touching_objects_have_their_own_depths():
    table = archipel.islands(TOUCHING, objects=True, depth=True, core=1)
    assert table["depth"].tolist() == [2, 3]
    assert table["depth_col"].tolist() == [2, 6]
    assert table["core"].tolist() == [1, 3]


@pytest.mark.parametrize(
    ("shape", "spacing"), [((150, 90), (2, 2)), ((70, 99), (3, 1.5)), ((12, 30, 20), (2, 1, 1))]
)
def test_inside_equals_scipy_on_each_object(shape, spacing):
    image = labels(shape)
    each = [ndimage.distance_transform_edt(image == value, spacing) for value in (1, 2, 3)]
    inside = archipel.distance(image, inside=True, objects=True, spacing=spacing)
    np.testing.assert_allclose(inside, sum(each), rtol=1e-6)
    table = archipel.islands(image, objects=True, depth=True, spacing=spacing)
    np.testing.assert_allclose(table["depth"], [one.max() for one in each], rtol=1e-6)


def test_a_core_may_have_a_unit_of_its_own():
    image = labels((80, 80))
    table = archipel.islands(image, objects=True, cell_size="30m", core="0.06km")
    deep = [(ndimage.distance_transform_edt(image == value) > 2).sum() for value in (1, 2, 3)]
    assert table["core"].tolist() == [900 * cells for cells in deep]
    assert "depth" not in table


def test_an_island_that_fills_the_map_has_no_depth():
    table = archipel.islands([[1, 1]], depth=True)
    assert np.isnan(table["depth"][0])
    assert table["depth_row"][0] == -1
    with pytest.raises(ValueError, match="fills the map"):
        archipel.distance([[1, 1]], inside=True)


@pytest.mark.parametrize("options", [{"sources": [(0, 1)]}, {"cost": {0: 1, 3: 1, 8: 1}}])
def test_inside_takes_no_walks(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        archipel.distance(TOUCHING, inside=True, **options)


def test_a_negative_core_is_refused():
    with pytest.raises(ValueError, match="core"):
        archipel.islands(TOUCHING, objects=True, core=-1)
