"""Options, whole process.

Each option's time over that of the same command with no option, on a coast of 64² / 1024² / 8192².
Bold is above 3.
"""

from collections.abc import Iterator

from .. import sweep
from ..bench import Bench
from ..results import Row


def run(bench: Bench) -> Iterator[Row]:
    for side in map(bench.side, sweep.SIDES):
        plain, *others = sweep.variants(bench, side)
        ends = bench.atlas.queries("coast", side)[0]
        for name, command in sweep.commands(bench.scratch, ends).items():
            base, _ = bench.archipel(*command, plain.file)
            for variant in others:
                if variant.applies_to(name):
                    cost, _ = bench.archipel(*command, variant.file, *_flags(variant))
                    yield sweep.against_plain(variant.name, name, cost, base)


def _flags(variant: sweep.Variant) -> Iterator[object]:
    for option, value in variant.options.items():
        yield "--" + option.replace("_", "-")
        if value is not True:
            yield ",".join(map(str, value)) if isinstance(value, tuple) else value
