//! Files in and out of Archipel.
//!
//! [`Map::open`] reads any known format, finds its islands and resolves the user's [`Settings`]
//! into a metric, so that every default is decided once, below the command and the Python module.
//!
//! ```
//! use archipel::Work;
//! use archipel_io::{Input, Map, Settings};
//!
//! let text = "LLWL\n\
//!             WLWL\n";
//! let map = Map::open(Input::reader(text.as_bytes()), &Settings::default(), &Work::default())?;
//! assert_eq!(map.islands().count(), 2);
//! assert_eq!(map.metric().unit(), "steps");
//! # Ok::<(), archipel_io::Error>(())
//! ```

mod costs;
pub mod draw;
mod error;
mod extent;
mod frame;
pub mod geometry;
mod georef;
mod job;
mod map;
mod note;
mod quantity;
mod read;
pub mod request;
mod settings;
mod volume;
pub mod write;

pub use costs::{COST_UNIT, CostSpec};
pub use error::{Error, Result};
pub use frame::{Frame, Layout};
pub use georef::{Georeference, LonLat};
pub use job::{Job, Lengths};
pub use map::Map;
pub use note::Note;
pub use quantity::{Area, Length, Quantity, Unit};
pub use read::{Array, Axes, Elements, Input, Queries};
pub use request::Request;
pub use settings::{CellSize, MetricName, Settings};
pub use volume::Indices;

/// Runs the manual's Rust examples.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/architecture.md")]
struct Manual;
