//! The measures: each is a function of a map's islands and a metric.

mod bridge;
mod cost;
mod diameter;
mod distance;
mod distance_rows;
mod landscape;
mod links;
mod outline;
mod path;
mod selection;
mod shapes;

pub use bridge::{Bridge, bridge};
pub use cost::{
    Corridors, CostMap, Route, RoutedLink, Sources, walking_distances, within_distance,
};
pub use diameter::{
    Diameter, DiameterSearch, IslandDiameter, diameter, diameter_observed, diameters,
};
pub use distance::{Distance, DistanceMap, Interior, interiors};
pub use distance_rows::{DistanceRows, DistanceType, straight_distances};
pub use landscape::landscape_area;
pub(crate) use links::links_of;
pub use links::{Link, Links, find_links, nearest_islands};
pub use outline::{Corner, Outline, Outlines};
pub use path::{Path, PathFinder, path, path_lengths};
pub(crate) use selection::has_area;
pub use selection::{with_clearance, with_min_area};
pub(crate) use shapes::{Cover, Tally, Weights, shapes_of, tallies};
pub use shapes::{Shape, shapes};
