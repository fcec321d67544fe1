"""The measures that run on Dask. They give exactly what the whole array would."""

from typing import Any

from .._options import Options
from .._results import Bridge
from .._table import Table
from .._xarray import Georeference
from .graphs import Survey


def label(array: Any, place: Georeference, options: Options) -> tuple[Any, int]:
    """Count the islands now, and return their labels as a lazy array."""
    survey = Survey(array, place, options, "label")
    return survey.labels(), survey.atlas.count()


def bridge(array: Any, place: Georeference, options: Options) -> Bridge | None:
    """The smallest gap."""
    survey = Survey(array, place, options, "bridge")
    return survey.atlas.bridge(survey.gaps())


def islands(array: Any, place: Georeference, options: Options) -> Table:
    """The table of islands."""
    survey = Survey(array, place, options, "islands")
    return survey.atlas.table(survey.gaps())


def links(array: Any, place: Georeference, options: Options, within: float) -> Table:
    """The pairs within a distance."""
    survey = Survey(array, place, options, "links", within)
    return survey.atlas.table(survey.gaps())
