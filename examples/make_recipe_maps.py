"""Make the invented maps of docs/recipes.md: `python -m examples.make_recipe_maps`, at the root.

It needs the packages in `tests/requirements.txt`.
"""

from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import NDArray
from PIL import Image
from rasterio.transform import from_origin
from scipy import ndimage

FOLDER = Path(__file__).parent
WATER, PASTURE, CROPS, DECIDUOUS, EVERGREEN, MIXED = 11, 81, 82, 41, 42, 43


def hills(shape: tuple[int, int], width: float, seed: int) -> NDArray[np.float64]:
    """Smooth random heights, with a standard deviation of 1."""
    heights = ndimage.gaussian_filter(np.random.default_rng(seed).standard_normal(shape), width)
    return np.asarray(heights / heights.std())


def land_cover() -> None:
    """Woods among fields and lakes, with NLCD's class codes, in cells of 30 m."""
    shape = (120, 160)
    height, soil = hills(shape, 4, seed=1), hills(shape, 6, seed=2)
    woods = np.select([soil < -0.3, soil > 0.5], [DECIDUOUS, EVERGREEN], MIXED)
    fields = np.where(soil < 0, PASTURE, CROPS)
    cover = np.select([height > 0.6, height < -1.6], [woods, WATER], fields)
    with rasterio.open(
        FOLDER / "cover.tif",
        "w",
        height=shape[0],
        width=shape[1],
        count=1,
        dtype="uint8",
        nodata=0,
        crs="EPSG:32617",
        transform=from_origin(400_000, 3_700_000, 30, 30),
        compress="deflate",
    ) as file:
        file.write(cover.astype(np.uint8), 1)


def label_image() -> None:
    """Curved rods, as a segmentation leaves them: some touch, and the labels are in no order."""
    labels = np.zeros((96, 128), np.uint16)
    rows, cols = np.indices(labels.shape)
    # Each rod follows an arc: its centre, its radius, and its first and last angle in degrees.
    arcs = {
        7: (40, 30, 22, 170, 370),
        2: (110, 40, 45, 235, 290),
        12: (10, 95, 25, 40, 130),
        5: (75, 100, 13, 20, 300),
        3: (40, 30, 28, 300, 340),
    }
    for label, (row, col, radius, first, last) in arcs.items():
        for angle in np.radians(np.arange(first, last)):
            down, across = row + radius * np.sin(angle), col + radius * np.cos(angle)
            labels[np.hypot(rows - down, cols - across) < 3.5] = label
    Image.fromarray(labels).save(FOLDER / "objects.png")


def game_level() -> None:
    """Rooms of floor (`.`) in rock (`#`)."""
    level = np.full((13, 36), "#")
    floors = [
        (1, 1, 4, 7),
        (1, 12, 3, 9),
        (3, 18, 4, 3),
        (2, 26, 4, 9),
        (8, 2, 4, 11),
        (9, 22, 3, 9),
    ]
    for top, left, height, width in floors:
        level[top : top + height, left : left + width] = "."
    np.savetxt(FOLDER / "level.txt", level, fmt="%s", delimiter="")


def contest_maps() -> None:
    """Inputs in the forms of Baekjoon 2146 and 2589."""
    land = hills((10, 10), 1.0, seed=4) > 0.6
    np.savetxt(FOLDER / "2146.txt", land, fmt="%d", header="10", comments="")
    letters = np.where(hills((6, 12), 0.7, seed=3) > -0.2, "L", "W")
    np.savetxt(FOLDER / "2589.txt", letters, fmt="%s", delimiter="", header="6 12", comments="")


if __name__ == "__main__":
    land_cover()
    label_image()
    game_level()
    contest_maps()
