//! Shortest walks.
//!
//! [`Search`] is the one shortest-path search, over any [`Graph`]. [`IslandSearch`] finds the costs
//! from one cell to every other cell of its island.

#![allow(dead_code, unused_imports)]

mod by_blocks;
mod by_cells;
mod by_runs;
mod cell_costs;
mod cone;
mod costs;
mod dijkstra;
mod directions;
pub(crate) mod fast;
mod frame;
mod graph;
mod island_search;
mod line;
mod marks;
mod queue;
mod relax;
mod terrain;
mod trace;

pub(crate) use costs::{MoveCosts, RowCosts};
pub(crate) use dijkstra::{Reached, Search};
pub(crate) use directions::{DIRECTIONS, Diagonals, neighbour};
pub(crate) use graph::{Graph, Owner, Parent, Tag, Weight};
pub(crate) use island_search::IslandSearch;
pub(crate) use line::Line;
pub(crate) use marks::{Allowance, refill};
pub(crate) use queue::Queue;
pub(crate) use relax::{pass_on, spread};
pub(crate) use terrain::{Spot, Stretch, Terrain};
pub(crate) use trace::walk_back;

/// A length in the units of [`MoveCosts`]. Sums are exact, so equal walks tie exactly.
pub(crate) type Cost = i64;

/// Dearer than any walk, with room to add to it.
pub(crate) const UNREACHED: Cost = Cost::MAX / 2;
