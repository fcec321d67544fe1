//! Writing results: rasters, tables and lines, to files that appear whole or not at all.

mod distances;
mod features;
mod files;
mod geo_tags;
mod geopackage;
mod geotiff;
mod in_order;
mod npy;
mod on_earth;
mod raster;
mod rtree;
mod several;
mod stack;
mod table;
mod text;

pub use distances::write_distances;
pub use features::Features;
pub use files::{Destination, OutputFile, Outputs};
pub use geopackage::write_geopackage;
pub use raster::{RasterFormat, RasterOutput, write_labels};
pub use several::Several;
pub use table::{
    write_aligned, write_conefor_distances, write_conefor_nodes, write_csv, write_json,
};

/// An output's own error, as the library's.
pub fn failed(error: impl std::error::Error + Send + Sync + 'static) -> archipel::Error {
    archipel::Error::Source(Box::new(error))
}
