"""Tables of islands and links."""

from typing import Any

from numpy.typing import NDArray

from ._native import Shapes


class Table(dict[str, NDArray[Any]]):
    """A dict of NumPy columns, which also knows the `unit` of its lengths."""

    def __init__(self, columns: Any = (), unit: str = "", shapes: Shapes | None = None) -> None:
        super().__init__(columns)
        self.unit, self._shapes = unit, shapes

    def __getstate__(self) -> dict[str, Any]:
        """The map that the shapes are made from stays behind."""
        return {**vars(self), "_shapes": None}

    def to_pandas(self) -> Any:
        """The table as a `pandas.DataFrame`, with the unit in its `attrs`."""
        import pandas

        frame = pandas.DataFrame(self)
        frame.attrs["unit"] = self.unit
        return frame

    def to_geopandas(self) -> Any:
        """The table as a `geopandas.GeoDataFrame` in the map's CRS: islands' outlines, or lines."""
        import geopandas

        if self._shapes is None:
            raise ValueError(
                "this table has no shapes: a summary, a volume's table, a table of islands from "
                "Dask and one that was pickled have none"
            )
        frame = self.to_pandas()
        wkb = frame.pop("outline") if "outline" in frame else self._shapes.wkb()
        shapes = geopandas.GeoSeries.from_wkb(wkb, crs=self._shapes.crs())
        placed = geopandas.GeoDataFrame(frame, geometry=shapes)
        placed.attrs["unit"] = self.unit
        return placed
