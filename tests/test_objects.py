"""Label images, selection by area and clearance, and quantities with units."""

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial.distance import cdist

import archipel

STRAY = [
    [11, 11, 0, 0, 25, 0, 31],
    [0, 0, 0, 0, 25, 0, 0],
    [11, 0, 0, 0, 0, 0, 0],
    [0, 0, 0, 47, 47, 0, 52],
]


def test_a_stray_piece_does_not_defeat_the_guard():
    for measure in archipel.bridge, lambda map: archipel.links(map, within=9):
        with pytest.raises(ValueError, match="objects=True"):
            measure(STRAY)
    with pytest.warns(archipel.MapWarning, match="label image"):
        assert np.isnan(archipel.islands(STRAY)["gap"]).all()
    assert archipel.bridge(STRAY, same_class=True).ends == ((0, 0), (2, 0))
    assert archipel.bridge([[1, 0, 2]], same_class=True) is None


def test_land_cover_passes_the_guard_even_when_thinned():
    cover = [[1, 0, 1, 1, 0, 2, 0, 2, 2, 0, 3, 0, 3, 3, 0, 4, 4, 0, 5, 5]]
    assert len(archipel.links(cover, within=9)["gap"]) == 3
    assert len(archipel.links(cover, within=9, min_area=2)["gap"]) == 0


def test_objects_keep_their_values_everywhere():
    table = archipel.islands(STRAY, objects=True)
    assert table["island"].tolist() == [11, 25, 31, 47, 52]
    assert table["pieces"].tolist() == [2, 1, 1, 1, 1]
    assert table["gap"].tolist() == [2, 1, 1, 1, 1]
    assert table["nearest"].tolist() == [25, 31, 25, 25, 47]
    assert archipel.bridge(STRAY, objects=True).islands == (25, 31)
    assert archipel.diameter(STRAY, objects=True).island == 11
    labels, count = archipel.label(STRAY, objects=True)
    assert (labels.tolist(), count) == (STRAY, 5)
    assert archipel.nearest(STRAY, objects=True)[1][1].tolist() == [11, 11, 11, 25, 25, 25, 31]
    assert archipel.label(STRAY, objects=True, min_area=3)[0].max() == 11


@pytest.mark.parametrize("wrap", [False, True])
def test_objects_equal_brute_force(rng, wrap):
    objects = rng.choice([0, 0, 0, 0, 0, 3, 70, 71, 900], (9, 12))
    options = {"objects": True, "metric": "euclidean", "wrap": wrap}
    table = archipel.islands(objects, diameter=True, **options)
    links = archipel.links(objects, within=99, **options)
    for value, row in zip(table["island"], table.to_pandas().itertuples(), strict=True):
        alone = archipel.islands(objects == value, diameter=True, metric="euclidean", wrap=wrap)
        assert (row.pieces, row.area) == (len(alone["area"]), alone["area"].sum())
        assert (row.perimeter, row.diameter) == (alone["perimeter"].sum(), alone["diameter"].max())
    assert len(links["gap"]) == 6
    for a, b, gap in zip(links["island_a"], links["island_b"], links["gap"], strict=True):
        around = np.hstack([objects] * (1 + wrap))
        assert gap == pytest.approx(cdist(np.argwhere(around == a), np.argwhere(around == b)).min())


def test_an_object_across_the_seam_is_cut_at_its_widest_break():
    table = archipel.islands([[4, 0, 4, 0, 0, 0, 0, 4]], objects=True, wrap=True)
    assert (table["min_col"][0], table["max_col"][0]) == (7, 2)


def test_links_give_both_classes():
    links = archipel.links([[7, 0, 9, 0, 7]], within=1, any_class=True)
    assert (links["class_a"].tolist(), links["class_b"].tolist()) == ([7, 9], [9, 7])


def test_min_area_equals_dropping_small_labels(rng):
    land = rng.random((60, 70)) < 0.45
    labels, _ = ndimage.label(land)
    large = land & (np.bincount(labels.ravel())[labels] >= 6)
    for least in (
        {"min_area": 6},
        {"min_area": "6cells"},
        {"min_area": "0.54ha", "cell_size": "30m"},
    ):
        np.testing.assert_equal(archipel.label(land, **least), ndimage.label(large))
    np.testing.assert_equal(archipel.distance(land, min_area=6), archipel.distance(large))


@pytest.mark.parametrize("spacing", [(1, 1), (0.05, 0.05), (2, 0.5)])
@pytest.mark.parametrize("cells", [1, 2, 2.3, 5])
def test_clearance_equals_a_distance_transform(rng, spacing, cells):
    cover = (rng.random((300, 90)) < 0.99) * np.repeat([3, 8], 45)
    radius = cells * spacing[0]
    clear = cover * (ndimage.distance_transform_edt(cover, spacing) >= radius - 1e-9)
    options = {"spacing": spacing, "same_class": True}
    np.testing.assert_equal(
        archipel.islands(cover, clearance=radius, **options), archipel.islands(clear, **options)
    )


@pytest.mark.parametrize(
    ("within", "count"), [(60, 1), ("60m", 1), ("0.09 km", 2), ("196ft", 0), ("3cells", 2)]
)
def test_a_distance_may_have_a_unit(within, count):
    assert len(archipel.links([[1, 0, 1, 0, 0, 1]], cell_size="30m", within=within)["gap"]) == count


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda map: archipel.links(map, within="5m"), "can't be converted"),
        (lambda map: archipel.links(map, within="5ha", cell_size="1m"), "a length is"),
        (lambda map: archipel.label(map, min_area="5m", cell_size="1m"), "an area is"),
        (lambda map: archipel.label(map, min_area=-1), "min_area= must be"),
        (lambda map: archipel.label(map, objects=True, land=1), "objects=True and land="),
        (lambda map: archipel.bridge(map, any_class=True, same_class=True), "opposites"),
        (lambda map: archipel.bridge(map, cell_size=1, spacing=1), "only one"),
        (lambda map: archipel.nearest(map, between="edges"), "between= does not apply to nearest"),
        (lambda map: archipel.diameter(map, any_class=True), "does not apply"),
        (lambda map: archipel.path(map, same_class=True), "does not apply"),
    ],
)
def test_wrong_calls(call, cause):
    with pytest.raises(ValueError, match=cause):
        call([[1, 0, 1]])


def test_spacing_is_in_array_order():
    assert archipel.bridge([[1, 0, 1]], spacing=(40, 10)).length == 20
