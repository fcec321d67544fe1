"""The polyanya crate, which finds paths at any angle on a mesh of polygons."""

import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rasterio.features import shapes

from ..maps import Atlas, Map
from ..maps.fields import largest_island
from ..results import Cost


def polyanya(
    atlas: Atlas, land: Map, queries: NDArray[np.int64]
) -> tuple[Cost, NDArray[np.float64]]:
    """The time of some queries on the largest island, without the mesh's, and their lengths."""
    island = largest_island(land)
    polygon, _ = next(shapes(island, mask=island > 0))
    centres = queries.reshape(-1, 2)[:, ::-1] + 0.5
    lists = [centres, *(ring[:-1] for ring in polygon["coordinates"])]
    text = "\n".join(" ".join(map(str, np.ravel(points))) for points in lists)
    manifest = Path(__file__).with_name("polyanya") / "Cargo.toml"
    places = ["--manifest-path", str(manifest), "--target-dir", str(atlas.folder / "polyanya")]
    output = subprocess.check_output(["cargo", "run", "-qr", *places], input=text, text=True)
    seconds, *lengths = map(float, output.split())
    return Cost(seconds, 0), np.array(lengths)
