//! Shortest walks.
//!
//! [`Search`] is the one shortest-path search, over any [`Graph`]. The engines in [`fast`] share its
//! parts: the [`Queue`], the rule for [`Diagonals`], and [`walk_back`]. Walks over land add whole
//! numbers, the [`MoveCosts`].

pub(crate) mod any_angle;
mod cost_moves;
#[allow(dead_code, reason = "not every way to read a search has a caller")]
mod dijkstra;
mod directions;
pub(crate) mod fast;
#[allow(dead_code, reason = "not every tag has a caller")]
mod graph;
mod island;
mod line;
mod marks;
mod move_costs;
mod projected_costs;
mod queue;
mod trace;

pub(crate) use cost_moves::CostMoves;
#[allow(unused_imports, reason = "part of the search's interface")]
pub(crate) use dijkstra::{Reached, Search};
pub(crate) use directions::{DIRECTIONS, Diagonals, neighbour};
#[allow(unused_imports, reason = "part of the search's interface")]
pub(crate) use graph::{Graph, Owner, Parent, Tag, Weight};
pub(crate) use island::{LinkedIsland, RunCell, RunPart};
pub(crate) use line::{Line, lines_above};
pub(crate) use marks::{Allowance, FILL_CHUNK, PAGE, Pages, refill};
pub(crate) use move_costs::{ACROSS, DOWN, DOWN_LEFT, DOWN_RIGHT, MoveCosts, RowCosts};
pub(crate) use projected_costs::{BLOCK, CellCosts, ProjectedCosts};
pub(crate) use queue::Queue;
pub(crate) use trace::{forward, walk_back};

/// A length in the units of [`MoveCosts`]. Sums are exact, so equal walks tie exactly.
pub(crate) type Cost = i64;

/// Dearer than any walk, with room to add to it.
pub(crate) const UNREACHED: Cost = Cost::MAX / 2;
