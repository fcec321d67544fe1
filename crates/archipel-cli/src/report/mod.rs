//! From results to what the user asked to see: files first, then standard output.

mod distances;
mod format;
mod picture;
mod route;
mod table;
mod words;

pub use distances::write_distances;
pub use format::{RasterFile, ending};
pub use picture::{Pictures, terminal_room};
pub use route::{Length, RouteReport};
pub use table::TableReport;
pub use words::{counted, grouped, length_in};
