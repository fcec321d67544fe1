"""Options, from Python.

Each option's time over that of the same function with no option, on a coast of 64² / 1024² / 8192².
Bold is above 3.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import archipel

from .. import measure, sweep
from ..bench import Bench
from ..peers import THREADS
from ..results import Row


def run(bench: Bench) -> Iterator[Row]:
    for side in map(bench.side, sweep.SIDES):
        plain, *others = sweep.variants(bench, side)
        land = np.load(plain.file)
        start, goal = bench.atlas.queries("coast", side)[0].reshape(2, 2)
        functions: dict[str, Callable[..., Any]] = {
            "label": archipel.label,
            "bridge": archipel.bridge,
            "diameter": archipel.diameter,
            "islands": archipel.islands,
            "links": partial(archipel.links, spanning=True),
            "distance": archipel.distance,
            "nearest": archipel.nearest,
            "path": partial(archipel.path, start=start, goal=goal),
        }
        for name, function in functions.items():
            base = measure.call(partial(function, land, threads=THREADS))[0]
            for variant in others:
                if variant.applies_to(name):
                    # A file is the one way to give a georeference without xarray.
                    source = (
                        np.load(variant.file) if variant.file.suffix == ".npy" else variant.file
                    )
                    cost = measure.call(
                        partial(function, source, threads=THREADS, **variant.options)
                    )[0]
                    yield sweep.against_plain(variant.name, name, cost, base)
