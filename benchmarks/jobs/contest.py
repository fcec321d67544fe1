"""Contest maps, whole process.

The judges' text formats, against `cat` on the same file. Both times are mostly the start of a
process, and both memory figures are the launcher's.
"""

import shutil
from collections.abc import Iterator

import numpy as np
from numpy.testing import assert_equal

from .. import measure
from ..bench import Bench
from ..peers import graphs, opencv
from ..results import Row, compare, within


def run(bench: Bench) -> Iterator[Row]:
    file = bench.scratch / "map.txt"

    def against_cat(command: str, case: str, expected: int) -> Row:
        ours, printed = bench.archipel(command, file)
        theirs, _ = measure.process([shutil.which("cat"), file])
        assert_equal(int(printed), expected, case)
        return compare(f"`{command}`, {case}", ours, "`cat`", theirs, within(3))

    for kind in ("blobs", "noise", "far"):
        land = bench.atlas.map(kind, 100)
        np.savetxt(file, land, fmt="%d", header="100", comments="")
        yield against_cat("bridge", f"{kind} 100²", opencv.bridge(land))
    for kind in ("blobs", "obstacles", "ring"):
        land = bench.atlas.map(kind, 50)
        np.savetxt(file, np.where(land, "L", "W"), "%s", delimiter="", header="50 50", comments="")
        yield against_cat("diameter", f"{kind} 50²", graphs.diameter(land))
