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
    parts = [_summary(results), *_conditions(results), *map(_section, results)]
    if chart.draw(picture, results):
        parts.insert(0, f"![How many times as fast as each peer Archipel is]({picture.name})")
    page.write_text(before + START + "\n" + "\n\n".join(parts) + "\n\n" + END + after, "utf-8")


def _summary(results: list[JobResult]) -> str:
    return _table(
        ["Job", "Name", "Targets met"],
        (
            [job.title, f"`{job.name}`", f"{sum(row.met for row in job.rows)} of {len(job.rows)}"]
            for job in results
        ),
    )


def _conditions(results: list[JobResult]) -> list[str]:
    jobs: dict[str, list[str]] = {}
    for job in results:
        jobs.setdefault(job.conditions, []).append(f"`{job.name}`")
    if len(jobs) == 1:
        return list(jobs)
    return [f"{', '.join(names)}: {conditions}" for conditions, names in jobs.items()]


def _section(job: JobResult) -> str:
    table = _matrix(job.rows) if job.rows[0].column else _comparisons(job.rows)
    return f"### {job.title}\n\n{job.description}\n\n{table}"


def _comparisons(rows: list[Row]) -> str:
    header = ["Case", "Archipel", "Against", "Its cost", "Ratio", "Target", "Met", "Note"]
    columns = len(header) if any(row.note for row in rows) else -1
    lines = (
        [
            row.case,
            _cost(row.ours),
            row.against,
            _cost(row.theirs),
            _ratio(row.speedup),
            row.target,
            "yes" if row.met else "**no**",
            row.note,
        ][:columns]
        for row in rows
    )
    return _table(header[:columns], lines)


def _matrix(rows: list[Row]) -> str:
    """Our time over the plain case's, a figure for each size, in bold where it misses."""
    cells: dict[str, dict[str, list[str]]] = {}
    for row in rows:
        ratio = f"{1 / row.speedup:.1f}"
        sizes = cells.setdefault(row.case, {}).setdefault(row.column, [])
        sizes.append(ratio if row.met else f"**{ratio}**")
    columns = list(dict.fromkeys(row.column for row in rows))
    return _table(
        ["", *(f"`{column}`" for column in columns)],
        (
            [case, *(" / ".join(line.get(column, [])) for column in columns)]
            for case, line in cells.items()
        ),
    )


def _table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *lines])


def _cost(cost: Cost) -> str:
    scale, unit = (1, "s") if cost.seconds >= 1 else (1e-3, "ms")
    megabytes = cost.peak_bytes / MEGABYTE
    memory = f", {megabytes:,.0f} MB" if megabytes >= 1 else ""
    return f"{_figure(cost.seconds / scale)} {unit}{memory}"


def _ratio(speedup: float) -> str:
    return f"{_figure(speedup)}× as fast" if speedup >= 1 else f"{_figure(1 / speedup)}× the time"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
