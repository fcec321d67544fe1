"""The islands as a network."""

from functools import cached_property
from typing import Unpack

from . import _native
from ._input import Chunked
from ._options import Options, Quantity
from ._source import MapLike, on_dask, read
from ._table import Table


class Network:
    """What `archipel.network` gives. Each table is computed when it is first asked for."""

    def __init__(
        self, map: MapLike, dispersal: Quantity, probability: float, options: Options
    ) -> None:
        source = read(map, options, "network")
        if isinstance(source, Chunked):
            dask = on_dask()
            source, options = dask.gathering.gather(dask.Chunks(source, options, "network"))
        if not isinstance(source, _native.KeptMap):
            source, options = _native.KeptMap(source, options), {}
        self._call = source, options, dispersal, probability
        _native.network(*self._call, "", None)

    def _table(self, rows: str, within: Quantity | None = None) -> Table:
        table = _native.network(*self._call, rows, within)
        assert table is not None
        return table

    @cached_property
    def islands(self) -> Table:
        """A row for each island: its `component`, `dpc` with its three parts, and `diic`."""
        return self._table("islands")

    @cached_property
    def summary(self) -> Table:
        """A row for each network: its `islands`, `links`, `components`, `pc`, `eca` and `iic`."""
        return self._table("summary")

    @cached_property
    def links(self) -> Table:
        """The `links` within the dispersal distance, each with its `probability`."""
        return self._table("links")

    def bridges(self, within: Quantity) -> Table:
        """The `links` within a distance, by `gain`: the percentage that PC would rise at gap 0."""
        return self._table("bridges", within)

    def __repr__(self) -> str:
        source, _, dispersal, probability = self._call
        return f"Network(islands={source.count}, {dispersal=}, {probability=})"


def network(
    map: MapLike, *, dispersal: Quantity, probability: float = 0.5, **options: Unpack[Options]
) -> Network:
    """The islands as a network, in which a gap of `dispersal` is crossed with `probability`.

    Each class is a network of its own, unless `any_class` or `objects` is given. The gaps are those
    of `links`. See `Options` for the keywords.

    >>> net = archipel.network([[1, 1, 0, 0, 1, 0, 0, 1, 1, 1]], dispersal=2)
    >>> net.islands["dpc"].round(1).tolist(), net.summary["eca"].round(2).tolist()
    ([40.9, 31.3, 68.2], [4.69])
    """
    return Network(map, dispersal, probability, options)
