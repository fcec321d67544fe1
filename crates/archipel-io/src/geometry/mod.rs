//! Answers as shapes on the grid, which files and pictures share.

mod date_line;
mod lines;
mod orientation;
mod shape;

pub(crate) use date_line::{cut_at_date_line, eastward, is_on_border};
pub(crate) use lines::cut;
pub use lines::{Lines, line_ends};
pub use orientation::Orientation;
pub use shape::{Geometry, lines_as_wkb, outlines_as_wkb};
pub(crate) use shape::{Polygon, Shape, union};

/// `[x, y]`. On the grid that is `[across, down]`, in cells from the map's top left corner.
pub(crate) type Point = [f64; 2];

/// A ring, or an unbroken piece of a line, with two points or more.
pub(crate) type Part = Vec<Point>;
