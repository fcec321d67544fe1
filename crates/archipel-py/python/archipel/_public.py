"""Every public name."""

from ._map import Map
from ._measures import (
    bridge,
    corridors,
    diameter,
    distance,
    islands,
    label,
    links,
    nearest,
    path,
    path_lengths,
)
from ._native import MapWarning, __version__
from ._network import Network, network
from ._options import Options
from ._results import Bridge, Diameter, Walk
from ._table import Table

__all__ = [
    "Bridge",
    "Diameter",
    "Map",
    "MapWarning",
    "Network",
    "Options",
    "Table",
    "Walk",
    "__version__",
    "bridge",
    "corridors",
    "diameter",
    "distance",
    "islands",
    "label",
    "links",
    "nearest",
    "network",
    "path",
    "path_lengths",
]
