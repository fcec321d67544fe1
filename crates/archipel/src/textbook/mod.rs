//! The textbook methods for the bridge and the diameter, in steps, written to be read.
//!
//! Each is a file of a few lines over one breadth-first search (`search.rs`), which reports to one
//! trace (`trace.rs`). They hold the whole map and use one thread: for real work, use
//! [`bridge`](crate::bridge) and [`diameter`](crate::diameter).
//!
//! ```
//! use archipel::{Islands, Rules, textbook::Method};
//!
//! let cells: [u8; 10] = [
//!     1, 1, 0, 0, 1,
//!     1, 1, 0, 0, 0,
//! ];
//! let islands = Islands::from_cells(&cells, 5, &Rules::default())?;
//! let outcome = Method::MultiSource.run(&islands, false, None)?;
//! assert_eq!(outcome.answer.unwrap().length, 2);
//! // Five visits to number the land, and ten to flood the map.
//! assert_eq!(outcome.cells_visited, 15);
//! # Ok::<(), archipel::Error>(())
//! ```

mod all_pairs;
mod board;
mod bounds;
mod estimate;
mod every_cell;
mod flood_fill;
mod lockstep;
mod multi_source;
mod per_island;
mod search;
mod shoreline;
mod trace;

pub use trace::{Frame, Viewer};

use crate::{Cell, Islands, Result};
use board::Board;
use flood_fill::Group;
use search::Search;
use trace::Trace;

/// Bytes that watching the engine takes for each cell of the largest island.
const BYTES_PER_OBSERVED_CELL: f64 = 32.0;

/// A way to find the bridge or the diameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`summary` describes each")]
pub enum Method {
    PerIsland,
    Lockstep,
    MultiSource,
    Shoreline,
    AllPairs,
    EveryCell,
    Bounds,
}

/// A bridge or a diameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// Its length in steps.
    pub length: u32,
    /// Its cells, ends included. Methods may differ in which of several equal answers they give.
    pub route: Vec<Cell>,
}

/// What a method found, and what that took.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// `None` if the map has no bridge, or no land.
    pub answer: Option<Answer>,
    /// Each cell counts once for every search that reaches it, the numbering of islands included.
    pub cells_visited: u64,
}

impl Method {
    /// The methods for the bridge, from the most work to the least.
    pub const BRIDGE: [Self; 4] =
        [Self::PerIsland, Self::Lockstep, Self::MultiSource, Self::Shoreline];
    /// The methods for the diameter, from the most work to the least.
    pub const DIAMETER: [Self; 3] = [Self::AllPairs, Self::EveryCell, Self::Bounds];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::PerIsland => "per-island",
            Self::Lockstep => "lockstep",
            Self::MultiSource => "multi-source",
            Self::Shoreline => "shoreline",
            Self::AllPairs => "all-pairs",
            Self::EveryCell => "every-cell",
            Self::Bounds => "bounds",
        }
    }

    /// How it works, in a line.
    pub fn summary(self) -> &'static str {
        match self {
            Self::PerIsland => "Searches outward from each island in turn, until it meets another.",
            Self::Lockstep => "Moves every island's front a step a round, until two of them touch.",
            Self::MultiSource => {
                "Floods the sea from all land at once, and looks where owners meet."
            }
            Self::Shoreline => {
                "Floods from the shores only, and stops when nothing shorter can come."
            }
            Self::AllPairs => "Searches once for each pair of land cells.",
            Self::EveryCell => {
                "Searches once from each land cell, and keeps the farthest distance."
            }
            Self::Bounds => "Searches from a few cells, whose distances rule out all the others.",
        }
    }

    /// Runs the method, showing each level of each search to `viewer`. With `any_class`, a bridge
    /// may join islands of different classes. Each method's file states its time and space.
    pub fn run(
        self,
        islands: &Islands,
        any_class: bool,
        viewer: Option<Viewer>,
    ) -> Result<Outcome> {
        let mut trace = Trace::new(viewer);
        islands.work().begin(self.name(), None);
        let answer = match self {
            Self::PerIsland => shortest_bridge(islands, any_class, &mut trace, per_island::bridge),
            Self::Lockstep => shortest_bridge(islands, any_class, &mut trace, lockstep::bridge),
            Self::MultiSource => {
                shortest_bridge(islands, any_class, &mut trace, multi_source::bridge)
            }
            Self::Shoreline => shortest_bridge(islands, any_class, &mut trace, shoreline::bridge),
            Self::AllPairs => longest_walk(islands, &mut trace, all_pairs::diameter),
            Self::EveryCell => longest_walk(islands, &mut trace, every_cell::diameter),
            Self::Bounds => {
                let largest = estimate::sizes(islands).into_iter().fold(0.0, f64::max);
                islands
                    .work()
                    .reserve((largest * BYTES_PER_OBSERVED_CELL) as u64, "watching the engine")?;
                bounds::diameter(islands, &mut trace)
            }
        }?;
        Ok(Outcome { answer, cells_visited: trace.cells_visited })
    }
}

/// Numbers the islands, and runs `method` on each class. Contest maps have just one.
fn shortest_bridge(
    islands: &Islands,
    any_class: bool,
    trace: &mut Trace,
    method: fn(&Group, &mut Search) -> Result<Option<Answer>>,
) -> Result<Option<Answer>> {
    let board = Board::new(islands)?;
    let groups = flood_fill::number_islands(&board, any_class, islands.work(), trace)?;
    let mut search = Search::new(&board, islands.work(), trace);
    let bridges =
        groups.iter().map(|group| method(group, &mut search)).collect::<Result<Vec<_>>>()?;
    Ok(bridges.into_iter().flatten().min_by_key(|bridge| bridge.length))
}

fn longest_walk(
    islands: &Islands,
    trace: &mut Trace,
    method: fn(&Board, &mut Search) -> Result<Option<Answer>>,
) -> Result<Option<Answer>> {
    let board = Board::new(islands)?;
    method(&board, &mut Search::new(&board, islands.work(), trace))
}
