//! Answers as shapes on the grid, which files and pictures share.

mod lines;
mod orientation;

pub use lines::{Lines, line_ends};
pub(crate) use lines::{Part, cut};
pub use orientation::Orientation;
