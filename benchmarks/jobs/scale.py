"""Ten times the map, whole process.

Each command on ten copies of a map, stacked, against one copy. The note gives the time and the peak
memory for each cell, at 1× and then at 10×.
"""

from collections.abc import Iterator

import numpy as np

from .. import sweep
from ..bench import Bench
from ..results import Cost, Row, compare, within


def run(bench: Bench) -> Iterator[Row]:
    for kind, side in (("coast", bench.side(4096)), ("noise", bench.side(2048))):
        land, stack = bench.atlas.map(kind, side), bench.scratch / "stack.npy"
        np.save(stack, np.tile(land, (10, 1)))
        commands = sweep.commands(bench.scratch, bench.atlas.queries(kind, side)[0])
        for name, command in commands.items():
            one, _ = bench.archipel(*command, bench.atlas.map_file(kind, side))
            ten, _ = bench.archipel(*command, stack)
            note = f"{_per_cell(one, land.size)}; {_per_cell(ten, 10 * land.size)}"
            yield compare(f"`{name}`, {kind} {side}²", ten, "one copy", one, within(13), note=note)


def _per_cell(cost: Cost, cells: int) -> str:
    return f"{cost.seconds * 1e9 / cells:.2f} ns, {cost.peak_bytes / cells:.2f} B"
