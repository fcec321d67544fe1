//! A map before it is labelled: its rows, and which of their values are land.

mod array;
mod land;
mod source;

pub use array::ArraySource;
pub use land::{Land, Listed, Number};
pub use source::{RowSink, RowSource, Rows, Strip, Values, strip_height};
