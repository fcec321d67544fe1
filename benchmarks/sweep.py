"""What the sweeps share: the sizes, the target, and the commands and options to try."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from .bench import Bench
from .maps import Map, earth
from .results import Cost, Row, compare, within

SIDES = (64, 1024, 8192)


def against_plain(case: str, column: str, ours: Cost, plain: Cost) -> Row:
    """No variant should take more than three times as long as the plain case."""
    return compare(case, ours, "the plain case", plain, within(3), column=column)


def commands(scratch: Path, ends: Any) -> dict[str, list[object]]:
    """Each command's arguments. `ends` is a row of `Atlas.queries`."""
    start, goal = (f"{row},{col}" for row, col in ends.reshape(2, 2))
    return {
        "label": ["label", "-o", scratch / "out.npy"],
        "bridge": ["bridge"],
        "diameter": ["diameter"],
        "islands": ["islands"],
        "links": ["links", "--spanning"],
        "distance": ["distance", "-o", scratch / "out.npy"],
        "path": ["path", "--from", start, "--to", goal],
    }


@dataclass(frozen=True)
class Variant:
    """A map and options that differ from the plain case in one way."""

    name: str
    file: Path
    options: dict[str, Any] = field(default_factory=dict)
    gaps_only: bool = False

    def applies_to(self, measure: str) -> bool:
        if self.gaps_only:
            return measure in ("bridge", "islands", "links")
        return measure != "label" or not self.options.keys() & {"metric", "cell_size"}


def variants(bench: Bench, side: int) -> list[Variant]:
    """The plain case, a coast with no options, and then each variant of it."""
    file, land = bench.atlas.map_file("coast", side), bench.atlas.map("coast", side)
    classes, globe = bench.scratch / "classes.npy", bench.scratch / "globe.tif"
    np.save(classes, _in_classes(land))
    # Uncompressed, so that the ratio shows the geometry and not the decoding.
    earth.write_geotiff(globe, land, first_row=2400, compress="none")
    euclidean = {"metric": "euclidean"}
    return [
        Variant("plain", file),
        Variant("connectivity 8", file, {"connectivity": 8}),
        Variant("`land` given", file, {"land": "1..9"}),
        Variant("wrap", file, {"wrap": True}),
        Variant("classes", classes),
        Variant("any class", classes, {"any_class": True}, gaps_only=True),
        Variant("euclidean", file, euclidean),
        Variant("between edges", file, {**euclidean, "between": "edges"}, gaps_only=True),
        Variant("non-square cells", file, {"cell_size": (20, 30)}),
        Variant("longitude/latitude", globe),
    ]


def _in_classes(land: Map) -> Map:
    """The same land, cut by a 6 x 6 board into three classes."""
    square = (np.arange(len(land)) * 6 // len(land)).astype(np.uint8)
    return np.asarray(land * ((square[:, None] + square) % 3 + 1), np.uint8)
