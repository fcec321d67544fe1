//! Cells, and how lengths and areas are measured over them.

mod ball;
mod cells;
mod ellipsoid;
mod gap_rule;
mod globe;
mod ground;
mod line;
mod metric;
mod positions;
mod projected;

pub(crate) use ball::Ball;
pub(crate) use cells::side;
pub use cells::{Cell, Connectivity, Grid, MAX_SIDE};
pub(crate) use ellipsoid::chord_squared;
pub use ellipsoid::{Ellipsoid, Parallel, Position};
pub use gap_rule::{Between, GapRule};
pub use globe::Globe;
pub use ground::{CellShape, Ground, Moves, Surface};
pub(crate) use line::line_between;
pub use metric::Metric;
pub(crate) use positions::{CellPositions, GlobeCells};
pub(crate) use projected::{CORNERS, MOST_NEIGHBOUR_ROWS};
pub use projected::{CellMoves, Projected};
