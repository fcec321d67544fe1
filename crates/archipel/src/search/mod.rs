//! Shortest walks from one cell to every other cell of its island.
//!
//! [`MoveCosts`] turns a metric into whole numbers, a [`Terrain`] links one island's runs, and a
//! [`Search`] finds the costs from a source: by runs on open plane land, by cells on ragged land,
//! and by blocks of cells on the rest.

mod by_blocks;
mod by_cells;
mod by_runs;
mod cell_costs;
mod cone;
mod costs;
mod frame;
mod line;
mod relax;
mod search;
mod terrain;

pub(crate) use costs::{MoveCosts, RowCosts};
pub(crate) use line::Line;
pub(crate) use relax::{pass_on, spread};
pub(crate) use search::Search;
pub(crate) use terrain::{Spot, Stretch, Terrain};

/// A length in the units of [`MoveCosts`]. Sums are exact, so equal walks tie exactly.
pub(crate) type Cost = i64;

/// Dearer than any walk, with room to add to it.
pub(crate) const UNREACHED: Cost = Cost::MAX / 2;
