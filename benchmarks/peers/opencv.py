"""OpenCV: labels, the bridge and distance maps."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..maps import Map
from . import THREADS

cv2.setNumThreads(THREADS)


def ways_to_label() -> Iterator[int]:
    """Each algorithm, first with OpenCV set to one thread and then to the usual number."""
    for threads in (1, THREADS):
        cv2.setNumThreads(threads)
        yield from (cv2.CCL_SPAGHETTI, cv2.CCL_SAUF, cv2.CCL_BBDT)


def label(
    land: Map, connectivity: int = 4, algorithm: int = cv2.CCL_DEFAULT
) -> tuple[NDArray[Any], int]:
    """Island numbers, in an order that depends on the algorithm, and their count."""
    count, labels = cv2.connectedComponentsWithAlgorithm(land, connectivity, cv2.CV_32S, algorithm)
    return labels, count - 1


def bridge(land: Map) -> int:
    """The shortest bridge: the least sum of distances where two islands' territories meet."""
    labels, _ = label(land)
    # Labelling by component would join islands that touch at a corner, so label by pixel.
    distance, pixel = cv2.distanceTransformWithLabels(
        land ^ 1, cv2.DIST_L1, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    owner = np.concatenate([np.zeros(1, np.int32), labels[land.view(bool)]]).take(
        np.asarray(pixel, np.int32)
    )
    down = (distance[1:] + distance[:-1])[owner[1:] != owner[:-1]]
    across = (distance[:, 1:] + distance[:, :-1])[owner[:, 1:] != owner[:, :-1]]
    return int(min(down.min(initial=np.inf), across.min(initial=np.inf)))


def distance(sea: Map, metric: str) -> NDArray[Any]:
    """Each cell's distance to land, from a map that is already inverted as OpenCV needs."""
    if metric == "steps":
        return cv2.distanceTransform(sea, cv2.DIST_L1, 3)
    return cv2.distanceTransform(sea, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
