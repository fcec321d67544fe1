"""Prints the tables of docs/explain.md, and saves its animations.

From the root, after `cargo build --release`: python -m benchmarks.ladder
"""

import json
import subprocess
import tempfile
from pathlib import Path
from statistics import median

import numpy as np

from .maps.fields import Map, smooth_field

ROOT = Path(__file__).parents[1]
RUNS = 3
# Each problem's contest size, and its share of land.
CONTESTS = {"bridge": (100, 0.25), "diameter": (50, 0.6)}


def islands(side: int, land: float, hills: int, seed: int) -> Map:
    """Smooth islands, of the same shapes at any size."""
    field = smooth_field(side, side / hills, np.random.default_rng(seed))
    return np.asarray(field > np.quantile(field, 1 - land), np.uint8)


def explain(problem: str, cells: Map, *options: str | Path) -> str:
    """Runs `archipel explain`, whose notes name the methods that it skips."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "map.npy")
        np.save(path, cells)
        program = ROOT / "target/release/archipel"
        return subprocess.check_output([program, "explain", problem, path, *options], text=True)


def compare(problem: str, cells: Map) -> None:
    """Prints a table row for each method, with the median of its times."""
    runs = [json.loads(explain(problem, cells, "--json")) for _ in range(RUNS)]
    print(f"\n{problem} on {len(cells)} × {len(cells)}: {runs[0][0]['length']} steps")
    for records in zip(*runs, strict=True):
        method, visited = records[0]["method"], records[0]["cells_visited"]
        print(f"| {method} | {visited:,} | {median(r['seconds'] for r in records) * 1e3:.2f} ms |")
    print(f"| engine | | {median(run[0]['engine_seconds'] for run in runs) * 1e3:.2f} ms |")


def main() -> None:
    """Compares the methods at contest size and at ten times the side."""
    for problem, (side, land) in CONTESTS.items():
        for scale in (1, 10):
            compare(problem, islands(side * scale, land, 10, seed=1))
    print(explain("diameter", islands(*CONTESTS["diameter"], 10, seed=1), "--method", "all-pairs"))
    for problem, method, cells in [
        ("bridge", "multi-source", islands(60, 0.14, 8, seed=3)[:32]),
        ("diameter", "bounds", islands(44, 0.62, 9, seed=3)[:24]),
    ]:
        explain(problem, cells, "--method", method, "--draw", ROOT / f"docs/images/{method}.gif")
    maze = islands(20, 0.7, 9, seed=2)[:10]
    maze[[0, -1], [0, -1]], maze[:, 12] = 1, 0
    layered: list[str | Path] = [
        "--cross",
        "1",
        "--method",
        "layered",
        "--draw",
        ROOT / "docs/images/layered.gif",
    ]
    explain("path", maze, *layered)


if __name__ == "__main__":
    main()
