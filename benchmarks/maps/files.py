"""Each input format: how it is usually written and read in Python."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from PIL import Image
from rasterio.transform import from_origin

from .fields import Map


@dataclass(frozen=True)
class Format:
    name: str
    suffix: str
    write: Callable[[Path, Map], object]
    reader: str
    read: Callable[[Path], object]


def _write_raster(path: Path, land: Map, /, **options: object) -> None:
    rows, cols = land.shape
    place = {"crs": "EPSG:32652", "transform": from_origin(300_000, 4_000_000, 30, 30)}
    with rasterio.open(
        path, "w", width=cols, height=rows, count=1, dtype="uint8", **place, **options
    ) as raster:
        raster.write(land[None])


def _read_raster(path: Path) -> object:
    with rasterio.open(path, num_threads=2) as raster:
        return raster.read(1)


def _raster(name: str, suffix: str, **options: Any) -> Format:
    return Format(name, suffix, partial(_write_raster, **options), "rasterio", _read_raster)


def _picture(name: str, suffix: str, dtype: type) -> Format:
    return Format(
        name,
        suffix,
        lambda path, land: Image.fromarray(land.astype(dtype)).save(path),
        "Pillow",
        lambda path: np.asarray(Image.open(path)),
    )


def _text(name: str, suffix: str, separator: str) -> Format:
    def write(path: Path, land: Map) -> None:
        text = np.full((len(land), 2 * land.shape[1]), ord(separator), np.uint8)
        text[:, ::2], text[:, -1] = land + ord("0"), ord("\n")
        text.tofile(path)

    read = partial(np.loadtxt, dtype=np.uint8, delimiter=separator)
    return Format(name, suffix, write, "`numpy.loadtxt`", read)


FORMATS = (
    Format("`.npy`", "npy", np.save, "`numpy.load`", np.load),
    _raster("TIFF, uncompressed", "tif"),
    _raster("TIFF, Deflate tiles", "tif", tiled=True, compress="deflate"),
    _raster("TIFF, ZSTD tiles", "tif", tiled=True, compress="zstd"),
    _raster("TIFF, LZW strips", "tif", compress="lzw"),
    _raster("TIFF, Fax Group 4", "tif", compress="ccittfax4", nbits=1),
    _raster("ESRI ASCII", "asc", driver="AAIGrid"),
    _picture("PNG, 8 bits", "png", np.uint8),
    _picture("PNG, 1 bit", "png", np.bool_),
    _picture("PGM", "pgm", np.uint8),
    _picture("PBM", "pbm", np.bool_),
    _text("CSV", "csv", ","),
    _text("Text with spaces", "txt", " "),
    Format(
        "JSON",
        "json",
        lambda path, land: path.write_text(json.dumps(land.tolist())),
        "`json.loads`",
        lambda path: json.loads(path.read_bytes()),
    ),
)
"""The first is the plain case."""
