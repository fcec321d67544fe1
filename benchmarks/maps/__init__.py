"""The benchmark's maps, each a function of its kind, its side and a seed."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import earth, landscapes, levels, shapes
from .fields import Map

__all__ = ["Atlas", "Map"]

GENERATORS: dict[str, Callable[[int, np.random.Generator], Map]] = {
    "blobs": landscapes.blobs,
    "noise": landscapes.noise,
    "far": landscapes.far,
    "cover": landscapes.cover,
    "obstacles": shapes.obstacles,
    "percolation": shapes.percolation,
    "ring": shapes.ring,
    "loop": shapes.loop,
    "city": levels.city,
    "game": levels.game,
    "rooms": levels.rooms,
    "corridors": levels.corridors,
    "maze": levels.maze,
}


@dataclass(frozen=True)
class Atlas:
    """Makes maps on first use and keeps them in a folder."""

    folder: Path
    seed: int
    shrink: int = 1
    """The Earth keeps one row and one column in this many."""

    def map(self, kind: str, side: int) -> Map:
        """A square map of one of the `GENERATORS`, or a real `coast`."""
        return np.asarray(np.load(self.map_file(kind, side)))

    def map_file(self, kind: str, side: int) -> Path:
        """The same map as a `.npy` file."""

        def write(path: Path) -> None:
            rng = self._rng(kind, side)
            if kind == "coast":
                np.save(path, earth.coast(self.earth(), side, rng))
            else:
                np.save(path, GENERATORS[kind](side, rng))

        return self.file(f"seed{self.seed}/{kind}_{side}.npy", write)

    def queries(self, kind: str, side: int) -> NDArray[np.int64]:
        """100 pairs of cells that a walk joins."""
        return levels.queries(self.map(kind, side), 100, self._rng("queries", side))

    def earth(self) -> Map:
        """The whole Earth, mapped from its file."""
        return np.asarray(np.load(self.earth_npy(), mmap_mode="r")).view(np.uint8)

    def earth_npy(self) -> Path:
        """The Earth as NumPy booleans."""
        kept = np.s_[:: self.shrink, :: self.shrink]
        return self.file("earth.npy", lambda path: np.save(path, earth.load_earth()[kept]))

    def earth_geotiff(self) -> Path:
        """The Earth as a tiled Deflate GeoTIFF."""
        return self.file("earth.tif", lambda path: earth.write_geotiff(path, self.earth()))

    def file(self, name: str, write: Callable[[Path], object]) -> Path:
        """The file of this name, which `write` makes if it is missing."""
        path = self.folder / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_stem(f"{path.stem}.partial")
            write(partial)
            partial.replace(path)
        return path

    def _rng(self, kind: str, side: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, zlib.crc32(kind.encode()), side])
