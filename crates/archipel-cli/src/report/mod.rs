//! From results to what the user asked to see: files first, then standard output.

mod format;
mod picture;
mod route;
mod table;
mod words;

pub use format::{RasterFile, ending};
pub use picture::{Pictures, terminal_room};
pub use route::{Length, RouteReport};
pub use table::TableReport;
pub use words::{counted, grouped, length_in};
