//! Cells, and how lengths and areas are measured over them.

mod cells;
mod gap_rule;
mod globe;
mod ground;
mod line;
mod metric;

pub(crate) use cells::side;
pub use cells::{Cell, Connectivity, Grid, MAX_SIDE};
pub use gap_rule::{Between, GapRule};
pub use globe::{Globe, Parallel};
pub use ground::{CellShape, Ground, Moves, Surface};
pub(crate) use line::line_between;
pub use metric::Metric;
