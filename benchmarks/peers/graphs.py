"""NetworKit and SciPy, on the graph of a map's land cells."""

import networkit
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..maps import Map
from . import THREADS

networkit.setNumberOfThreads(THREADS)

Nodes = NDArray[np.int64]


def diameter(land: Map) -> int:
    """NetworKit's exact diameter in steps, from the array."""
    on_land, node, count = _number_cells(land)
    across, down = on_land[:, :-1] & on_land[:, 1:], on_land[:-1] & on_land[1:]
    tails = np.concatenate([node[:, :-1][across], node[:-1][down]]).view(np.uint64)
    heads = np.concatenate([node[:, 1:][across], node[1:][down]]).view(np.uint64)
    graph = networkit.GraphFromCoo((tails, heads), n=count)
    search = networkit.distance.Diameter(graph, networkit.distance.DiameterAlgo.EXACT)
    return int(search.run().getDiameter()[0])


def walk_graph(land: Map) -> tuple[sparse.csr_array, Nodes]:
    """The moves of a euclidean walk, which cuts no corner, and each cell's node."""
    on_land, node, count = _number_cells(land)
    across, down = on_land[:, :-1] & on_land[:, 1:], on_land[:-1] & on_land[1:]
    square = across[:-1] & across[1:]
    moves = [
        (node[:, :-1][across], node[:, 1:][across], 1.0),
        (node[:-1][down], node[1:][down], 1.0),
        (node[:-1, :-1][square], node[1:, 1:][square], 2**0.5),
        (node[:-1, 1:][square], node[1:, :-1][square], 2**0.5),
    ]
    tails, heads = (np.concatenate([move[end] for move in moves]) for end in (0, 1))
    lengths = np.concatenate([np.full(tail.size, length) for tail, _, length in moves])
    one_way = sparse.csr_array((lengths, (tails, heads)), shape=(count, count))
    return one_way + one_way.T, node


def sweep(graph: sparse.csr_array, sources: Nodes) -> NDArray[np.float64]:
    """One run of SciPy's Dijkstra: each node's distance from the nearest source."""
    return np.asarray(sparse.csgraph.dijkstra(graph, indices=sources, min_only=True))


def _number_cells(land: Map) -> tuple[NDArray[np.bool_], Nodes, int]:
    on_land = land.view(bool)
    node = np.cumsum(on_land).reshape(land.shape) - 1
    return on_land, node, int(node[-1, -1]) + 1
