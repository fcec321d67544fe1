"""What every job is handed: the maps, the command and a place for outputs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import measure
from .maps import Atlas, Map
from .peers import THREADS
from .results import Cost

SIDES = (64, 1024, 4096)
ISLAND_MAPS = ("coast", "blobs", "noise", "far")


@dataclass(frozen=True)
class Bench:
    atlas: Atlas
    command: Path

    @property
    def scratch(self) -> Path:
        """A folder that lasts as long as the job."""
        return self.atlas.folder / "scratch"

    def side(self, full: int) -> int:
        """The side to use in place of `full`, which is smaller in a quick run."""
        return max(64, full // self.atlas.shrink)

    def maps(self, kinds: Sequence[str], sides: Sequence[int] = SIDES) -> Iterator[tuple[str, Map]]:
        """Each kind of map at each size, with its name."""
        for side in map(self.side, sides):
            for kind in kinds:
                yield f"{kind} {side}²", self.atlas.map(kind, side)

    def archipel(self, *arguments: object, feed: Sequence[object] = ()) -> tuple[Cost, str]:
        """Time the command as a whole process."""
        return measure.process([self.command, *arguments, "--threads", THREADS, "--quiet"], feed)
