//! Exact, fast measures of islands on a grid.
//!
//! Data flows one way: a [`RowSource`] hands out rows, [`Islands::find`] turns them into labelled
//! runs, and each measure is a function of the [`Islands`] and a [`Metric`]. Nothing here touches
//! files or prints; `archipel-io` does that.
//!
//! ```
//! use archipel::{Islands, Rules};
//!
//! let cells: [u8; 12] = [
//!     1, 1, 0, 1,
//!     0, 1, 0, 1,
//!     0, 0, 0, 1,
//! ];
//! let islands = Islands::from_cells(&cells, 4, &Rules::default())?;
//! assert_eq!(islands.count(), 2);
//! # Ok::<(), archipel::Error>(())
//! ```

mod error;
mod gaps;
mod grid;
mod islands;
mod measure;
mod message;
mod network;
mod raster;
mod search;
mod simd;
mod table;
pub mod textbook;
pub mod tiles;
mod volume;
mod work;

pub use error::{Error, Result};
pub use grid::*;
pub use islands::*;
pub use measure::*;
pub use message::{Message, Opt};
pub use network::{Dispersal, Gaps, Importance, Indices, Network};
pub use raster::*;
pub use table::*;
pub use volume::{MAX_VOLUME_SIDE, Solid, Volume};
pub use work::{Watcher, Work, is_probing_memory};
