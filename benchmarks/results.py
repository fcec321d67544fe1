"""What a job yields: comparisons, each judged against its target."""

from collections.abc import Callable
from dataclasses import dataclass

MEGABYTE = 1e6


@dataclass(frozen=True)
class Cost:
    """The time of one run, and the most memory that it took, or 0 if that was not measured."""

    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Target:
    """A condition on our cost and the other side's, and its wording."""

    text: str
    holds: Callable[[Cost, Cost], bool]

    def __and__(self, other: "Target") -> "Target":
        return Target(
            f"{self.text}, {other.text}", lambda a, b: self.holds(a, b) and other.holds(a, b)
        )

    def __or__(self, other: "Target") -> "Target":
        return Target(
            f"{self.text} or {other.text}", lambda a, b: self.holds(a, b) or other.holds(a, b)
        )


def faster(times: float) -> Target:
    """At least so many times as fast as the other side."""
    return Target(f"{times:g}× as fast", lambda ours, other: ours.seconds * times <= other.seconds)


def within(times: float) -> Target:
    """At most so many times the other side's time."""
    return Target(
        f"≤ {times:g}× the time", lambda ours, other: ours.seconds <= times * other.seconds
    )


def memory(megabytes: float) -> Target:
    """At most so much memory."""
    return Target(f"≤ {megabytes:g} MB", lambda ours, _: ours.peak_bytes <= megabytes * MEGABYTE)


AHEAD = Target("ahead", faster(1).holds)


def faster_when_large(times: float, side: int) -> Target:
    """The full ratio from 1024 x 1024 up; on smaller maps, to be ahead."""
    return faster(times) if side >= 1024 else AHEAD


@dataclass(frozen=True)
class Row:
    """One comparison. In a sweep over cases and measures, `column` names the measure."""

    case: str
    ours: Cost
    against: str
    theirs: Cost
    target: str
    met: bool
    note: str = ""
    column: str = ""

    @property
    def speedup(self) -> float:
        return self.theirs.seconds / self.ours.seconds


def compare(
    case: str,
    ours: Cost,
    against: str,
    theirs: Cost,
    target: Target,
    *,
    note: str = "",
    column: str = "",
) -> Row:
    """Judge a pair of costs."""
    return Row(case, ours, against, theirs, target.text, target.holds(ours, theirs), note, column)


@dataclass(frozen=True)
class JobResult:
    """A job's rows, and the conditions of its run."""

    name: str
    title: str
    description: str
    conditions: str
    rows: list[Row]
