"""A module for each job.

Each has `run(bench)`, which checks the answers and yields rows. Its docstring is the title and the
text of its section in the docs.
"""

AGAINST_PEERS = (
    "label",
    "bridge",
    "diameter",
    "islands",
    "distance",
    "nearest",
    "paths",
    "cross",
    "costs",
    "network",
    "outlines",
    "any_angle",
    "volumes",
    "readers",
)
"""The jobs in the chart."""

NAMES = (
    *AGAINST_PEERS,
    "diameters",
    "contest",
    "earth",
    "scale",
    "cluster",
    "options",
    "command_options",
    "arrays",
    "formats",
    "ground",
)
