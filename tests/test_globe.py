"""Gaps on longitude/latitude maps against GeographicLib, pair by pair."""

from itertools import combinations

import numpy as np
import pytest
import xarray
from geographiclib.geodesic import Geodesic
from numpy.testing import assert_allclose

import archipel

PLACES = {
    "equator": (np.linspace(1, -1, 14), np.linspace(10, 13, 20)),
    "fine cells": (60 - np.arange(14) / 3600, 5 + np.arange(20) / 3600),
    "north pole": (89.75 - np.arange(14) / 2, np.arange(20) * 15.0 - 140),
    "south pole, rows northward": (np.arange(14) - 89.5, np.arange(20) * 18.0 - 171),
    "date line": (np.linspace(-15, -20, 14), np.linspace(176, 184, 20)),
    "whole globe": (np.linspace(78, -78, 14), np.arange(20) * 18.0 + 9),
}


@pytest.mark.parametrize("place", PLACES)
def test_gaps_are_the_true_nearest_pairs(rng, place):
    lat, lon = PLACES[place]
    land = xarray.DataArray(rng.random((14, 20)) < 0.15, {"lat": lat, "lon": lon})
    labels, count = archipel.label(land)
    labels = labels.to_numpy()
    gaps = np.full((count, count), np.inf)
    for a, b in combinations(map(tuple, np.argwhere(labels)), 2):
        if (i := labels[a] - 1) != (j := labels[b] - 1):
            metres = Geodesic.WGS84.Inverse(lat[a[0]], lon[a[1]], lat[b[0]], lon[b[1]])["s12"]
            gaps[i, j] = gaps[j, i] = min(gaps[i, j], metres)

    bridge = archipel.bridge(land)
    assert (bridge.length, bridge.unit) == (pytest.approx(gaps.min(), rel=1e-6), "m")
    assert_allclose(archipel.islands(land)["gap"], gaps.min(axis=1), rtol=1e-6)
    links = archipel.links(land, within=3e7)
    assert_allclose(links["gap"], gaps[np.triu_indices(count, 1)], rtol=1e-6)
