"""Files against their Python readers.

A 4096² coast, with both sides in one Python process. Archipel's time is that of `bridge(path)`,
which also labels the map and finds the bridge; the other side only reads it. Both have two threads
against rasterio, and otherwise one.
"""

from collections.abc import Iterator
from functools import partial

from numpy.testing import assert_equal

import archipel

from .. import measure
from ..bench import Bench
from ..maps.files import FORMATS
from ..peers import THREADS, opencv
from ..results import AHEAD, Row, compare


def run(bench: Bench) -> Iterator[Row]:
    land = bench.atlas.map("coast", bench.side(4096))
    _, count = opencv.label(land)
    for form in FORMATS:
        file = bench.scratch / f"map.{form.suffix}"
        form.write(file, land)
        threads = THREADS if form.reader == "rasterio" else 1
        ours, _ = measure.call(partial(archipel.bridge, file, metric="steps", threads=threads))
        theirs, _ = measure.call(partial(form.read, file))
        process, printed = bench.archipel("label", file)
        assert_equal(int(printed), count, form.name)
        note = f"{process.seconds * 1e3:.1f} ms"
        yield compare(form.name, ours, form.reader, theirs, AHEAD, note=note)
