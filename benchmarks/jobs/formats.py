"""Formats in and out, whole process.

The time with each format over that with `.npy`, or with CSV for tables, on a coast of
64² / 1024² / 8192². Bold is above 3.
"""

from collections.abc import Iterator

from numpy.testing import assert_equal

from .. import sweep
from ..bench import Bench
from ..maps import earth
from ..maps.files import FORMATS
from ..results import Row

OUTPUTS = {
    ("label",): ("npy", "tif"),
    ("distance",): ("npy", "tif"),
    ("islands",): ("csv", "json"),
    ("links", "--spanning"): ("csv", "json", "geojson"),
}


def run(bench: Bench) -> Iterator[Row]:
    plain, *others = FORMATS
    for _, land in bench.maps(["coast"], sweep.SIDES):
        file = bench.scratch / f"map.{plain.suffix}"
        plain.write(file, land)
        labelling = ["label", "-o", bench.scratch / "out.npy"]
        base, count = bench.archipel(*labelling, file)
        for form in others:
            file = bench.scratch / f"map.{form.suffix}"
            form.write(file, land)
            cost, printed = bench.archipel(*labelling, file)
            assert_equal(printed, count, form.name)
            yield sweep.against_plain(f"from {form.name}", "label", cost, base)

        georeferenced = bench.scratch / "globe.tif"
        earth.write_geotiff(georeferenced, land, first_row=2400)
        for command, suffixes in OUTPUTS.items():
            metric = [] if command == ("label",) else ["--metric", "steps"]
            base, *costs = (
                bench.archipel(*command, georeferenced, *metric, "-o", bench.scratch / f"out.{s}")[
                    0
                ]
                for s in suffixes
            )
            for suffix, cost in zip(suffixes[1:], costs, strict=True):
                yield sweep.against_plain(f"to `.{suffix}`", command[0], cost, base)
