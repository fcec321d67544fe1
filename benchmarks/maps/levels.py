"""Maps to find paths on, after the families of the MovingAI benchmarks. Land is walkable."""

import cv2
import numpy as np
from numpy.typing import NDArray

from .fields import Map, largest_island, smooth_field


def city(side: int, rng: np.random.Generator) -> Map:
    """Blocks of buildings, in nine districts whose streets each run at their own angle."""
    land = np.ones((side, side), np.uint8)
    pitch, district = 44, side // 3
    for top, left in np.ndindex(3, 3):
        turned = np.ones((2 * district, 2 * district), np.uint8)
        for row in range(0, 2 * district, pitch):
            col = 0
            while col < 2 * district:
                length, street = int(rng.integers(25, 110)), int(rng.integers(5, 14))
                if rng.random() < 0.8:
                    turned[row : row + pitch - street, col : col + length] = 0
                col += length + street
        turn = cv2.getRotationMatrix2D((district, district), rng.uniform(0, 90), 1)
        turn[:, 2] -= district // 2
        size = district - 8  # leaves an avenue between districts
        land[top * district :, left * district :][:size, :size] = cv2.warpAffine(
            turned, turn, (size, size), flags=cv2.INTER_NEAREST
        )
    return land


def game(side: int, rng: np.random.Generator) -> Map:
    """Open fields and narrow passes between ragged cliffs."""
    height = smooth_field(side, 64, rng) + 0.25 * smooth_field(side, 10, rng)
    return largest_island((height > -0.25).view(np.uint8))


def rooms(side: int, rng: np.random.Generator) -> Map:
    """Rooms of 15 x 15 cells; four walls in five have a door one cell wide."""
    pitch = 16
    land = np.ones((side, side), np.uint8)
    land[::pitch] = land[:, ::pitch] = 0
    for view in (land, land.T):
        for wall in range(pitch, side, pitch):
            starts = np.arange(0, side - pitch + 1, pitch)
            doors = starts + rng.integers(1, pitch, starts.size)
            view[wall, doors[rng.random(starts.size) < 0.8]] = 1
    return land


def corridors(side: int, rng: np.random.Generator) -> Map:
    """A maze of corridors 32 cells wide."""
    return _carve_maze(side, min(32, side // 4), rng)


def maze(side: int, rng: np.random.Generator) -> Map:
    """A maze of corridors one cell wide."""
    return _carve_maze(side, 1, rng)


def queries(land: Map, count: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Rows of `from_row, from_col, to_row, to_col`, all on the largest island."""
    return rng.choice(np.argwhere(largest_island(land)), (count, 2)).reshape(count, 4)


def _carve_maze(side: int, width: int, rng: np.random.Generator) -> Map:
    """A maze without loops, by depth-first search, with walls one cell thick."""
    pitch = width + 1
    nodes = (side - 1) // pitch
    land = np.zeros((side, side), np.uint8)
    draws = iter(rng.random(nodes * nodes).tolist())
    unseen = set(np.ndindex(nodes, nodes)) - {(0, 0)}
    trail = [(0, 0)]
    while trail:
        row, col = trail[-1]
        around = ((row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col))
        choices = [node for node in around if node in unseen]
        if not choices:
            trail.pop()
            continue
        to_row, to_col = step = choices[int(next(draws) * len(choices))]
        unseen.remove(step)
        trail.append(step)
        land[
            min(row, to_row) * pitch + 1 : (max(row, to_row) + 1) * pitch,
            min(col, to_col) * pitch + 1 : (max(col, to_col) + 1) * pitch,
        ] = 1
    return land
