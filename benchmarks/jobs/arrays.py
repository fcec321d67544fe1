"""Dtypes and layouts.

The time on each kind of array over that on `uint8` in C order, on a coast of 64² / 1024² / 8192².
`bridge` does little more than read the map, so it shows the largest ratio that any function can.
Bold is above 3.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.testing import assert_equal

import archipel

from .. import measure, sweep
from ..bench import Bench
from ..maps import Map
from ..peers import THREADS
from ..results import Row

DTYPES = ("bool", "int16", "int32", "int64", "float16", "float32", "float64", ">u2", ">f4")


def run(bench: Bench) -> Iterator[Row]:
    functions: dict[str, Callable[..., Any]] = {"label": archipel.label, "bridge": archipel.bridge}
    for _, land in bench.maps(["coast"], sweep.SIDES):
        plain = {
            name: measure.call(partial(function, land, threads=THREADS))
            for name, function in functions.items()
        }
        for case, array in _forms(land):
            for name, function in functions.items():
                cost, answer = measure.call(partial(function, array, threads=THREADS))
                assert_equal(answer, plain[name][1], case)
                yield sweep.against_plain(case, name, cost, plain[name][0])


def _forms(land: Map) -> Iterator[tuple[str, Any]]:
    for dtype in DTYPES:
        yield f"`{dtype}`", land.astype(dtype)
    yield "Fortran order", np.asfortranarray(land)
    yield "window of a wider array", np.pad(land, 3)[3:-3, 3:-3]
    yield "rows reversed", land[::-1].copy()[::-1]
    yield "columns reversed", land[:, ::-1].copy()[:, ::-1]
    yield "every other column", land.repeat(2, axis=1)[:, ::2]
    yield "one channel of three", np.dstack([land] * 3)[..., 1]
    yield "masked", np.ma.MaskedArray(np.ones_like(land), land == 0)
