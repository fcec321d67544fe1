//! A map before it is labelled: its rows, and which of their values are land.

mod array;
mod costs;
mod land;
mod legend;
mod scale;
mod soft_edges;
mod source;
mod value;

pub use array::ArraySource;
pub use costs::{CostTable, Costs};
pub use land::{Land, Listed, Number};
pub use legend::Legend;
pub use scale::Scale;
pub(crate) use soft_edges::{ValueRun, plateaus, share_of_two_colours};
pub use source::{RowSink, RowSource, Rows, Strip, Values, strip_height};
pub(crate) use value::Value;
