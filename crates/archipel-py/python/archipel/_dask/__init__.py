"""The measures that run on Dask. They give what the whole array would."""

from typing import Any

from .._input import Chunked
from .._native import Gathered
from .._options import Options, Quantity
from .._results import Bridge
from .._table import Table
from . import gathering
from .chunks import Chunks
from .distances import distances
from .gaps import find_gaps, spanning_gaps
from .survey import Survey


def gathered(source: Chunked, options: Options, measure: str) -> Gathered | None:
    """The map's runs, if it can't be measured chunk by chunk. `options` then apply to those."""
    chunks = Chunks(source, options, measure)
    options.update(chunks.options)
    if not chunks.needs_gathering:
        return None
    runs, left = gathering.gather(chunks)
    options.update(left)
    return runs


def label(source: Chunked, options: Options) -> tuple[Any, int]:
    """Count the islands now, and return their labels as a lazy array."""
    chunks = Chunks(source, options, "label")
    if chunks.needs_gathering:
        return gathering.label(chunks)
    survey = Survey(chunks, keeps_runs=False)
    return survey.labels(), survey.atlas.count()


def bridge(source: Chunked, options: Options) -> Bridge | None:
    """The smallest gap."""
    chunks = Chunks(source, options, "bridge")
    survey = Survey(chunks)
    return survey.atlas.bridge(find_gaps(survey, chunks.tiling.wanted("bridge", None)))


def islands(source: Chunked, options: Options) -> Table:
    """The table of islands."""
    chunks = Chunks(source, options, "islands")
    survey = Survey(chunks)
    return survey.atlas.table(find_gaps(survey, chunks.tiling.wanted("nearest", None)), False)


def links(source: Chunked, options: Options, within: Quantity | None) -> Table:
    """The pairs within a distance, or else the spanning links."""
    chunks = Chunks(source, options, "links")
    wanted, survey = chunks.tiling.wanted("within", within), Survey(chunks)
    found = spanning_gaps(survey) if within is None else find_gaps(survey, wanted)
    return survey.atlas.table(found, True)


def distance(source: Chunked, options: Options, nearest: bool) -> tuple[Any, Any]:
    """Lazy arrays of the distances and, if asked, of the nearest islands."""
    chunks = Chunks(source, options, "distance")
    if chunks.needs_gathering:
        raise TypeError(
            "distances of a volume, of a map that lies partly off the Earth, or with clearance= "
            "need the whole map on one machine: pass map.compute(), or the path of a file"
        )
    return distances(Survey(chunks), nearest)
