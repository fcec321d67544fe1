//! The options as the user gave them, and which of them a job takes.

mod cost;
mod job;
pub(crate) mod quantity;
mod settings;

pub use cost::CostSpec;
pub use job::{Job, Lengths};
pub use quantity::{Area, Length, Quantity, Unit};
pub use settings::{CellSize, MetricName, Settings};
