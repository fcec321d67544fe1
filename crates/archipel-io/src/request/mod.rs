//! What can be asked of a map: a typed request for each measure, which every interface runs.
//!
//! ```
//! use archipel::Work;
//! use archipel_io::{Input, Map, Request, Settings, request};
//!
//! let asked = request::Links::Within("60m".parse()?);
//! let settings = Settings { job: asked.job()?, cell_size: Some("30m".parse()?), ..Settings::default() };
//! let map = Map::open(Input::reader("1 0 1 0 0 1".as_bytes()), &settings, &Work::default())?;
//! assert_eq!(asked.run(&map)?.table.floats("gap"), Some(&[60.0][..]));
//! # Ok::<(), archipel_io::Error>(())
//! ```

mod answer;
mod bridge;
mod costs;
mod diameter;
mod distance;
mod islands;
mod label;
mod links;
mod network;
mod path;
mod sources;
mod volume;

pub use answer::{Line, LineKind, Listing};
pub use bridge::Bridge;
pub use costs::Corridors;
pub use diameter::Diameter;
pub use distance::Distance;
pub use islands::Islands;
pub use label::Label;
pub use links::Links;
pub use network::{Network, NetworkRows};
pub use path::{End, Path, PathLengths};
pub use sources::{DistanceFrom, Source};

use crate::{Job, Map, Result};

/// A measure, with the options that are its own.
pub trait Request {
    /// What it gives.
    type Answer<'a>;

    /// What it needs of a map, for [`Settings::job`](crate::Settings::job). Fails on a wrong call
    /// that shows without the map.
    fn job(&self) -> Result<Job>;

    /// Takes the measure.
    fn run<'a>(&self, map: &'a Map) -> Result<Self::Answer<'a>>;
}
