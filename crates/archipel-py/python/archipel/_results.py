"""The answers that come with a witness."""

from dataclasses import dataclass, field, fields
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ._native import Picture

Cell = tuple[int, ...]
"""`(row, col)`, or in a volume `(plane, row, col)`."""


@dataclass(eq=False, repr=False)
class _Line:
    length: float
    """An `int` in steps."""
    unit: str
    ends: tuple[Cell, Cell]
    cells: NDArray[np.int64]
    """A `Cell` in each row, in order: `map[tuple(cells.T)]` picks them."""
    points: NDArray[np.float64] | None
    """The ends and bends of a walk at any angle: a fractional `(row, col)` in each row, where whole
    numbers are cell centres."""
    _picture: Picture | None = field(compare=False)

    __hash__: ClassVar[None]  # type: ignore[assignment]

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return all(np.array_equal(value, getattr(other, name)) for name, value in self._facts())

    def __repr__(self) -> str:
        arrays = ("cells", "points")
        facts = (f"{name}={value!r}" for name, value in self._facts() if name not in arrays)
        size = " × ".join(map(str, self.cells.shape))
        return f"{type(self).__name__}({', '.join(facts)}, cells=<{size}>)"

    def __getstate__(self) -> dict[str, Any]:
        """The map that the picture is drawn from stays behind."""
        return {**vars(self), "_picture": None}

    def _repr_png_(self) -> bytes | None:
        """The map with this answer on it, for a notebook."""
        start, end = self.ends
        caption = f"{type(self).__name__}: {self.length:,.10g} {self.unit}, from {start} to {end}."
        return self._picture.png(caption) if self._picture else None

    def _facts(self) -> list[tuple[str, Any]]:
        return [(each.name, getattr(self, each.name)) for each in fields(self) if each.compare]


@dataclass(eq=False, repr=False)
class Bridge(_Line):
    """The smallest gap on a map. Its `cells` lie between its `ends`, which are on the `islands`."""

    islands: tuple[int, int]


@dataclass(eq=False, repr=False)
class Diameter(_Line):
    """The longest shortest walk on any island. Its `cells` include its `ends`."""

    island: int


@dataclass(eq=False, repr=False)
class Walk(_Line):
    """A shortest walk from a start to a goal. Its `cells` include its `ends`."""
