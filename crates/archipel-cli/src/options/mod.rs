//! The options that several commands share.

mod ends;
mod map;
mod output;

pub use ends::{cell, point, source};
pub use map::{Common, GapOptions, one_of};
pub use output::{PictureOptions, RouteOptions, TableOptions};
