//! The measures: each is a function of a map's islands and a metric.

mod bridge;
mod diameter;
mod distance;
mod path;

pub use bridge::{Bridge, bridge};
pub use diameter::{
    Diameter, DiameterSearch, IslandDiameter, diameter, diameter_observed, diameters,
};
pub use distance::{Distance, DistanceMap};
pub use path::{Path, path, path_lengths};
