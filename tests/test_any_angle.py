"""Walks at any angle, through Python."""

import numpy as np
import pytest

import archipel

BEND = [[1, 0, 0, 0], [1, 0, 0, 0], [1, 1, 1, 1]]


def test_it_is_the_default_where_cells_have_a_size() -> None:
    walk = archipel.path(BEND, (0, 0), (2, 3), cell_size=10)
    assert walk
    assert walk.points is not None
    assert walk.length == pytest.approx(41.30648586880582)
    assert walk.points.tolist() == [[0, 0], [1.5, 0.5], [2, 3]]
    by_moves = archipel.path(BEND, (0, 0), (2, 3), cell_size=10, metric="euclidean")
    assert by_moves
    assert by_moves.length == 50
    assert by_moves.points is None


def test_a_field_holds_the_paths_lengths() -> None:
    field = archipel.distance(BEND, sources=[(0, 0)], metric="any-angle")
    assert field[2, 3] == pytest.approx(4.130648586880582)
    assert np.isinf(field[0, 1])


@pytest.mark.parametrize("degrees", [0, 10, 22.5, 45, 80])
def test_a_bar_is_as_long_whichever_way_it_lies(degrees: float) -> None:
    rows, cols = np.mgrid[-260:260, -260:260]
    turned = (cols + 1j * rows) * np.exp(1j * np.radians(degrees))
    bar = (abs(turned.real) <= 250) & (abs(turned.imag) <= 3)
    longest = archipel.diameter(bar, metric="any-angle")
    assert longest
    assert longest.length == pytest.approx(500, abs=1.5)


def test_costs_need_moves() -> None:
    with pytest.raises(ValueError, match="any-angle"):
        archipel.path(BEND, (0, 0), (2, 3), cost={0: 5, 1: 1}, metric="any-angle")
