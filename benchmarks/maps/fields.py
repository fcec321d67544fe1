"""What the generators share: the type of a map, and smooth random fields."""

import cv2
import numpy as np
from numpy.typing import NDArray

Map = NDArray[np.uint8]


def smooth_field(side: int, feature: float, rng: np.random.Generator) -> NDArray[np.float32]:
    """Random heights around 0 whose hills are about `feature` cells apart."""
    knots = max(2, round(side / feature))
    coarse = rng.standard_normal((knots, knots), dtype=np.float32)
    return np.asarray(cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC), np.float32)


def polar(side: int, row: float, col: float) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Each cell's distance and angle from a point."""
    axis = np.arange(side, dtype=np.float32)
    down, across = axis[:, None] - np.float32(row), axis - np.float32(col)
    return np.hypot(down, across), np.arctan2(down, across)


def largest_island(land: Map) -> Map:
    """The map with only its largest side-connected island left."""
    _, labels = cv2.connectedComponents(land, connectivity=4)
    cells = np.bincount(labels.ravel())[1:]
    return np.asarray(labels == cells.argmax() + 1, np.uint8)
