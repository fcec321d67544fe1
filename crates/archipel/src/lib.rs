//! Exact, fast measures of islands on a grid.
//!
//! Data flows one way: a [`RowSource`] hands out rows, [`Islands::find`] turns them into labelled
//! runs, and each measure is a function of the [`Islands`] and a [`Metric`]. Nothing here touches
//! files or prints; `archipel-io` does that.
//!
//! ```
//! use archipel::{Islands, Rules};
//!
//! let cells: [u8; 12] = [
//!     1, 1, 0, 1,
//!     0, 1, 0, 1,
//!     0, 0, 0, 1,
//! ];
//! let islands = Islands::from_cells(&cells, 4, &Rules::default())?;
//! assert_eq!(islands.count(), 2);
//! # Ok::<(), archipel::Error>(())
//! ```

mod diameter;
mod distance;
mod error;
mod gaps;
mod grid;
mod islands;
mod label;
mod land;
mod metric;
mod path;
mod simd;
mod source;
mod table;
pub mod textbook;
pub mod tiles;
mod walk;
mod work;

pub use diameter::{
    Diameter, DiameterSearch, IslandDiameter, diameter, diameter_observed, diameters,
};
pub use distance::{Distance, DistanceMap};
pub use error::{Error, Result};
pub use gaps::{Bridge, bridge};
pub use grid::{Cell, Connectivity, Grid, MAX_SIDE};
pub use islands::{Islands, Members, Row, Run, Span};
pub use label::{Grouping, Rules};
pub use land::{Land, Listed, Number};
pub use metric::{Between, CellShape, GapRule, Globe, Ground, Metric, Moves, Parallel, Surface};
pub use path::{Path, path, path_lengths};
pub use source::{ArraySource, RowSink, RowSource, Rows, Strip, Values, strip_height};
pub use table::{Column, ColumnValues, Links, Table, add_diameters, island_table, links};
pub use work::{Watcher, Work};
