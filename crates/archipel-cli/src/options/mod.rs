//! The options that several commands share.

mod map;
mod output;

pub use map::{Common, GapOptions, one_of};
pub use output::{PictureOptions, RouteOptions, TableOptions};
