"""What comes back: its types, its text, its copies and its picture."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import archipel

SEA = [[1, 1, 0, 0, 1], [0, 1, 0, 0, 1]]
ANSWERS = [archipel.bridge, archipel.diameter, lambda sea: archipel.path(sea, (0, 0), (1, 1))]


def test_repr():
    assert repr(archipel.bridge(SEA)) == (
        "Bridge(length=2, unit='steps', ends=((0, 1), (0, 4)), islands=(1, 2), cells=<2 × 2>)"
    )


@pytest.mark.parametrize("measure", ANSWERS)
def test_an_answer_survives_pickling(measure):
    answer = measure(SEA)
    copy = pickle.loads(pickle.dumps(answer))
    assert copy == answer
    assert type(copy.length) is int
    copy.cells[0] += 1
    assert copy != answer


@pytest.mark.parametrize("measure", ANSWERS)
def test_a_notebook_shows_the_map_as_it_was_measured(measure):
    sea = np.array(SEA)
    answer = measure(sea)
    sea[:] = 0
    picture = Image.open(io.BytesIO(answer._repr_png_())).convert("RGB")
    assert picture.width > picture.height
    assert len(picture.getcolors(1 << 16)) >= 3
    assert answer._repr_png_() == measure(SEA)._repr_png_()


def test_touching_islands_have_a_bridge_of_no_cells():
    found = archipel.bridge([[1, 2]], any_class=True)
    assert found
    assert (found.length, found.cells.shape) == (0, (0, 2))


def test_tables_go_into_pandas():
    table = pd.DataFrame(archipel.islands(SEA))
    assert " ".join(table.columns) == (
        "island class cells area perimeter min_row min_col max_row max_col centroid_row "
        "centroid_col nearest gap from_row from_col to_row to_col"
    )
    assert table["gap"].dtype == np.float64
    links = pd.DataFrame(archipel.links(SEA, spanning=True))
    assert links.to_numpy().tolist() == [[1, 2, 2, 0, 1, 0, 4, 1, 1]]
