"""Path finders: w9-pathfinding's A*, grid_pathfinding's jumps, and a plain search through walls."""

import ctypes
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from w9_pathfinding.envs import DiagonalMovement, Grid
from w9_pathfinding.pf import AStar

from ..maps import Atlas, Map
from ..results import Cost
from . import THREADS

Route = list[tuple[int, int]]


def a_star(land: Map) -> Callable[[NDArray[np.int64]], list[Route]]:
    """Set A* up for a map, with diagonal moves that cut no corner, and return its search."""
    grid = Grid(
        np.where(land, 1.0, -1.0).tolist(),
        diagonal_movement=DiagonalMovement.only_when_no_obstacle,
        diagonal_movement_cost_multiplier=2**0.5,
    )
    find = AStar(grid).find_path
    return lambda queries: [find((c0, r0), (c1, r1)) for r0, c0, r1, c1 in queries.tolist()]


def route_length(route: Route) -> float:
    """The euclidean length of a list of cells."""
    return float(np.hypot(*np.diff(route, axis=0).T).sum())


def jump_points(
    atlas: Atlas, land: Map, queries: NDArray[np.int64]
) -> tuple[Cost, NDArray[np.float64]]:
    """The time of some queries by grid_pathfinding, without its set-up, and their lengths."""
    rows = [row.tobytes().decode() for row in np.where(land, 49, 48).astype(np.uint8)]
    text = "\n".join([str(THREADS), " ".join(map(str, queries.ravel())), *rows])
    manifest = Path(__file__).with_name("jump_points") / "Cargo.toml"
    places = ["--manifest-path", str(manifest), "--target-dir", str(atlas.folder / "jump_points")]
    output = subprocess.check_output(["cargo", "run", "-qr", *places], input=text, text=True)
    seconds, *lengths = map(float, output.split())
    return Cost(seconds, 0), np.array(lengths)


def plain_cross(atlas: Atlas) -> Callable[[Map, int], int]:
    """Compile `plain_cross.rs`, and return its search from corner to corner."""
    source = Path(__file__).with_name("plain_cross.rs")
    compiler = ["rustc", "--edition=2024", "--crate-type=cdylib", "-Copt-level=3", str(source)]
    library = atlas.file(
        "plain_cross.so", lambda path: subprocess.run([*compiler, "-o", str(path)], check=True)
    )
    search = ctypes.CDLL(str(library)).plain_cross
    search.argtypes = [ctypes.c_void_p, *[ctypes.c_size_t] * 3]
    return lambda land, walls: int(search(land.ctypes.data, *land.shape, walls))
