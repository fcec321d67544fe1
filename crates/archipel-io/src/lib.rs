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

pub mod draw;
mod error;
pub mod geometry;
mod georef;
mod map;
mod note;
mod options;
mod read;
pub mod request;
pub mod write;

pub use error::{Error, Result};
pub use georef::{Georeference, LonLat};
pub use map::*;
pub use note::Note;
pub use options::*;
pub use read::{Array, Axes, Elements, Input, Queries};
pub use request::Request;

/// Runs the manual's Rust examples.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/architecture.md")]
struct Manual;
