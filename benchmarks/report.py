"""Writes the results into the docs page, between its markers."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from . import chart
from .results import MEGABYTE, Cost, JobResult, Row

START = "<!-- results: written by python3 -m benchmarks -->\n"
END = "<!-- end of results -->\n"


def write(page: Path, results: list[JobResult]) -> None:
    """Replace the page's results, and the chart beside it."""
    before, rest = page.read_text(encoding="utf-8").split(START)
    _, after = rest.split(END)
    picture = page.with_suffix(".png")
    parts = [_figures(results), *_conditions(results), "### How each job is run", _methods(results)]
    if chart.draw(picture, results):
        parts.insert(0, f"![How many times as fast as each peer Archipel is]({picture.name})")
    page.write_text(before + START + "\n" + "\n\n".join(parts) + "\n\n" + END + after, "utf-8")


def _figures(results: list[JobResult]) -> str:
    """A line for the cases of a job that share an opponent and a target."""
    lines = []
    for job in results:
        groups: dict[tuple[str, str], list[Row]] = {}
        for row in job.rows:
            groups.setdefault((row.against, row.target), []).append(row)
        for (against, target), rows in groups.items():
            worst, best = (pick(rows, key=lambda row: row.speedup) for pick in (min, max))
            met = f"{sum(row.met for row in rows)} of {len(rows)}"
            case = f"{worst.case} {worst.column}".strip()
            lines.append(
                [
                    f"`{job.name}`",
                    against,
                    target,
                    _range(worst.speedup, best.speedup),
                    f"{case}: {_cost(worst.ours)} against {_cost(worst.theirs)}",
                    met if all(row.met for row in rows) else f"**{met}**",
                ]
            )
    return _table(["Job", "Against", "Target", "Range", "Worst case", "Met"], lines)


def _methods(results: list[JobResult]) -> str:
    return "\n".join(
        f"- **`{job.name}`**, {job.title}. {' '.join(job.description.split())}" for job in results
    )


def _conditions(results: list[JobResult]) -> list[str]:
    jobs: dict[str, list[str]] = {}
    for job in results:
        jobs.setdefault(job.conditions, []).append(f"`{job.name}`")
    if len(jobs) == 1:
        return list(jobs)
    return [f"{', '.join(names)}: {conditions}" for conditions, names in jobs.items()]


def _table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *lines])


def _cost(cost: Cost) -> str:
    scale, unit = (1, "s") if cost.seconds >= 1 else (1e-3, "ms")
    megabytes = cost.peak_bytes / MEGABYTE
    memory = f", {megabytes:,.0f} MB" if megabytes >= 1 else ""
    return f"{_figure(cost.seconds / scale)} {unit}{memory}"


def _range(worst: float, best: float) -> str:
    ends = [_ratio(speedup) for speedup in (worst, best)]
    if ends[0] == ends[1]:
        return ends[0]
    if (worst >= 1) == (best >= 1):
        ends[0] = ends[0].partition("×")[0]
    return " to ".join(ends)


def _ratio(speedup: float) -> str:
    return f"{_figure(speedup)}× as fast" if speedup >= 1 else f"{_figure(1 / speedup)}× the time"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
