//! Engines that are at least twice as fast as [`Search`](super::Search) on a common case, which
//! each one's header names.

mod by_cells;
mod by_jumps;
mod by_runs;
mod by_sweeps;
mod by_tiles;
mod island_search;
mod land;

pub(crate) use by_jumps::{JumpSearch, StopTiles};
pub(crate) use by_sweeps::{CostTiles, Query, SIDE, START, STRIDE, Square, Sweeps, growth};
pub(crate) use by_tiles::TileSearch;
pub(crate) use island_search::IslandSearch;
pub(crate) use land::Land;
