"""Tables of islands and links."""

from typing import Any

from numpy.typing import NDArray


class Table(dict[str, NDArray[Any]]):
    """A dict of NumPy columns, which also knows the `unit` of its lengths."""

    def __init__(self, columns: Any = (), unit: str = "") -> None:
        super().__init__(columns)
        self.unit = unit

    def to_pandas(self) -> Any:
        """The table as a `pandas.DataFrame`, with the unit in its `attrs`."""
        import pandas

        frame = pandas.DataFrame(self)
        frame.attrs["unit"] = self.unit
        return frame
