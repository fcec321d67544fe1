"""Maps of many islands, or of few that lie far apart."""

import numpy as np

from .fields import Map, polar, smooth_field


def blobs(side: int, rng: np.random.Generator) -> Map:
    """Smooth islands over about 45 % of the map."""
    return (smooth_field(side, max(4, side / 48), rng) > 0.1).view(np.uint8)


def noise(side: int, rng: np.random.Generator) -> Map:
    """Each cell is land by the toss of a coin."""
    return rng.integers(2, size=(side, side), dtype=np.uint8)


def far(side: int, rng: np.random.Generator) -> Map:
    """Two round islands in opposite corners."""
    land = np.zeros((side, side), np.uint8)
    for corner in (0.1, 0.9):
        row, col = side * (corner + rng.uniform(-0.03, 0.03, 2))
        land[polar(side, row, col)[0] <= side * rng.uniform(0.04, 0.06)] = 1
    return land


def cover(side: int, rng: np.random.Generator) -> Map:
    """Land cover with no sea: 15 classes, common to rare, in small patches within regions."""
    classes = np.zeros((side, side), np.uint8)
    best = np.full((side, side), -np.inf, np.float32)
    for code in range(1, 16):
        claim = smooth_field(side, 6, rng) + smooth_field(side, 60, rng) - np.float32(code / 8)
        np.putmask(classes, claim > best, code)
        np.maximum(best, claim, out=best)
    return classes
