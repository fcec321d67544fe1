"""The chart: a line for each job that has a peer, and a dot for each of its maps."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from .jobs import AGAINST_PEERS
from .results import JobResult

STYLES = {True: ("target met", "#1b7f79", "o"), False: ("target missed", "#d1495b", "X")}


def draw(path: Path, results: list[JobResult]) -> bool:
    """Save the chart, and say whether there was anything to draw."""
    jobs = [job for job in results if job.name in AGAINST_PEERS]
    if not jobs:
        return False
    figure = Figure(figsize=(8, 1.3 + 0.4 * len(jobs)), layout="constrained")
    axes = figure.subplots()
    for met, (label, colour, marker) in STYLES.items():
        dots = [(r.speedup, y) for y, job in enumerate(jobs) for r in job.rows if r.met == met]
        if dots:
            speedups, lines = zip(*dots, strict=True)
            axes.scatter(speedups, lines, c=colour, marker=marker, alpha=0.7, label=label, zorder=3)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}×"))
    axes.set_xlabel("Archipel's speed over the peer's, a dot for each case")
    axes.set_yticks(range(len(jobs)), [job.title.replace("`", "") for job in jobs])
    axes.set_ylim(len(jobs) - 0.5, -0.5)
    axes.grid(color="#e3e3e3")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    figure.savefig(path, dpi=130)
    return True
