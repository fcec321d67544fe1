"""Other programs' published answers."""

import numpy as np
import pandas as pd
import pytest
import rasterio
from numpy.testing import assert_allclose, assert_array_equal, assert_equal

import archipel


@pytest.mark.parametrize("name", ["augusta_nlcd", "landscape"])
def test_every_row_of_fragstats(data, name):
    file = data / "fragstats" / f"{name}.tif"
    expected = pd.read_csv(file.with_suffix(".patch.csv"))
    table = archipel.islands(file, connectivity=8)
    assert_array_equal(table["island"], expected["PID"])
    assert_array_equal(table["class"], expected["TYPE"])
    assert_allclose(table["area"] / 10_000, expected["AREA"])
    assert_allclose(table["perimeter"], expected["PERIM"])
    assert_allclose(table["gap"], expected["ENN"], rtol=0, atol=0.000051)

    with rasterio.open(file) as raster:
        cells = raster.read(1, masked=True)
        from_array = archipel.islands(cells, connectivity=8, cell_size=raster.res)
    assert_equal(from_array, {column: table[column] for column in from_array})


@pytest.mark.parametrize("name", ["8room_000", "maze512-32-0", "random512-10-0"])
def test_every_movingai_length(data, name):
    file = data / "movingai" / f"{name}.map"
    queries = np.loadtxt(f"{file}.scen", skiprows=1, usecols=(5, 4, 7, 6, 8))
    lengths = archipel.path_lengths(file, queries[:, :2], queries[:, 2:4], metric="euclidean")
    assert_allclose(lengths, queries[:, 4], rtol=0, atol=0.0051)
