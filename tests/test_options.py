"""Each keyword reaches the engine, in each form that it may take."""

from pathlib import Path

import numpy as np
import pytest

import archipel

COVER = np.array([[41, 42, 11, 43, 0, 90]])


@pytest.mark.parametrize(
    ("land", "labels"),
    [
        (None, [1, 2, 3, 4, 0, 5]),
        (0, [0, 0, 0, 0, 1, 0]),
        (False, [0, 0, 0, 0, 1, 0]),
        (np.uint8(11), [0, 0, 1, 0, 0, 0]),
        (np.array(11.0), [0, 0, 1, 0, 0, 0]),
        ([41, 42, 43], [1, 1, 0, 2, 0, 0]),
        ({41.0, 43}, [1, 0, 0, 2, 0, 0]),
        (np.array([41, 43]), [1, 0, 0, 2, 0, 0]),
        (range(40, 50), [1, 1, 0, 2, 0, 0]),
        ("42..", [0, 1, 0, 2, 0, 3]),
        (["..11", 90], [0, 0, 1, 0, 2, 2]),
    ],
)
def test_land(land, labels):
    assert archipel.label(COVER, land=land)[0].tolist() == [labels]


@pytest.mark.parametrize(
    ("options", "length"),
    [
        ({}, 3),
        ({"wrap": True}, 1),
        ({"wrap": 1}, 1),
        ({"wrap": np.False_}, 3),
        ({"metric": "euclidean"}, 4),
        ({"cell_size": 10}, 40),
        ({"cell_size": (10, 99)}, 40),
        ({"cell_size": np.array([10, 99])}, 40),
        ({"cell_size": 10, "between": "edges"}, 30),
        ({"cell_size": 10, "between": "centres"}, 40),
        ({"connectivity": np.int64(8), "threads": 1}, 3),
        (dict.fromkeys(archipel.Options.__annotations__), 3),
    ],
)
def test_gap_options(options, length):
    assert archipel.bridge([[1, 0, 0, 0, 1, 0]], **options).length == length


def test_any_class():
    assert archipel.bridge([[1, 0, 2, 0, 1]]).length == 3
    assert archipel.bridge([[1, 0, 2, 0, 1]], any_class=True).length == 1


def test_path_ends_default_to_the_corners():
    walls = [[0, 1, 0], [0, 1, 0]]
    assert archipel.path(walls, land=0) is None
    assert archipel.path(walls, land=0, cross=1).ends == ((0, 0), (1, 2))
    assert archipel.path_lengths(walls, [(0, 0)], [(1.0, 2.0)], cross=1, land=0).tolist() == [3]
    assert archipel.path_lengths(walls, [], []).shape == (0,)


@pytest.mark.parametrize("as_path", [str, Path, lambda path: bytes(path)])
def test_a_path_names_a_file(tmp_path, as_path):
    np.save(tmp_path / "섬.npy", COVER)
    assert archipel.label(as_path(tmp_path / "섬.npy"))[1] == 5
