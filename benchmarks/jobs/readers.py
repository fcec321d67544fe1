"""Files against their Python readers.

A 4096² coast. Archipel's time is the whole process of `archipel label FILE`, which also labels the
map; the other side only reads it.
"""

from collections.abc import Iterator
from functools import partial

from numpy.testing import assert_equal

from .. import measure
from ..bench import Bench
from ..maps.files import FORMATS
from ..peers import opencv
from ..results import AHEAD, Row, compare


def run(bench: Bench) -> Iterator[Row]:
    land = bench.atlas.map("coast", bench.side(4096))
    _, count = opencv.label(land)
    for form in FORMATS:
        file = bench.scratch / f"map.{form.suffix}"
        form.write(file, land)
        ours, printed = bench.archipel("label", file)
        theirs, _ = measure.call(partial(form.read, file))
        assert_equal(int(printed), count, form.name)
        yield compare(form.name, ours, form.reader, theirs, AHEAD)
