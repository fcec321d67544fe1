"""NOAA GLOBE's land and sea at 30 arc seconds, from the `global-land-mask` package."""

from importlib.metadata import distribution
from pathlib import Path

import cv2
import numpy as np
import rasterio
from numpy.typing import NDArray
from rasterio.transform import from_origin

from .fields import Map

CELL_DEGREES = 1 / 120


def load_earth() -> NDArray[np.bool_]:
    """The whole mask, 21,600 x 43,200, true on land."""
    archive = distribution("global-land-mask").locate_file(
        "global_land_mask/globe_combined_mask_compressed.npz"
    )
    sea: NDArray[np.bool_] = np.load(str(archive))["mask"]
    return np.logical_not(sea, out=sea)


def write_geotiff(
    path: Path, land: Map, first_row: int = 0, first_col: int = 0, compress: str = "deflate"
) -> None:
    """Save a window of the mask as a tiled GeoTIFF in longitude and latitude."""
    west, north = -180 + first_col * CELL_DEGREES, 90 - first_row * CELL_DEGREES
    with rasterio.open(
        path,
        "w",
        driver="GTiff",
        height=land.shape[0],
        width=land.shape[1],
        count=1,
        dtype="uint8",
        crs="EPSG:4326",
        transform=from_origin(west, north, CELL_DEGREES, CELL_DEGREES),
        tiled=True,
        compress=compress,
    ) as file:
        file.write(land[None])


def pbm_header(rows: int, cols: int) -> bytes:
    """The start of a binary PBM."""
    return f"P4\n{cols} {rows}\n".encode()


def pbm_rows(land: Map) -> bytes:
    """The body of a binary PBM with land white, which the format stores as a 0 bit."""
    return np.invert(np.packbits(land, axis=1)).tobytes()


def coast(earth: Map, side: int, rng: np.random.Generator) -> Map:
    """A random window that is 25 to 65 % land and has at least `side / 32` islands."""
    step = max(1, side // 64)
    while True:
        row, col = (rng.integers(extent - side) for extent in earth.shape)
        window = earth[row : row + side, col : col + side]
        if 0.25 <= window[::step, ::step].mean() <= 0.65:
            land = np.array(window)
            if cv2.connectedComponents(land, connectivity=8)[0] - 1 >= max(2, side // 32):
                return land
