//! The textbook methods for the bridge, the diameter and the path, in steps, written to be read.
//!
//! Each is a file of a few lines, over one breadth-first search (`search.rs`) or, for the path, over
//! one maze (`maze.rs`). All report to one trace (`trace.rs`). They hold the whole map and use one
//! thread: for real work, use [`bridge`](crate::bridge), [`diameter`](crate::diameter) and
//! [`path`](crate::path).
//!
//! ```
//! use archipel::{Islands, Rules, textbook::{Method, Question}};
//!
//! let cells: [u8; 10] = [
//!     1, 1, 0, 0, 1,
//!     1, 1, 0, 0, 0,
//! ];
//! let islands = Islands::from_cells(&cells, 5, &Rules::default())?;
//! let outcome = Method::MultiSource.run(&islands, Question::default(), None)?;
//! assert_eq!(outcome.answer.unwrap().length, 2);
//! // Five visits to number the land, and ten to flood the map.
//! assert_eq!(outcome.cells_visited, 15);
//! # Ok::<(), archipel::Error>(())
//! ```

mod all_pairs;
mod best_first;
mod board;
mod bounds;
mod breadth_first;
mod estimate;
mod every_cell;
mod flood_fill;
mod lockstep;
mod maze;
mod multi_source;
mod per_island;
mod search;
mod shoreline;
mod trace;

pub use trace::{Frame, Viewer, Visit};

use crate::{Cell, Error, Grid, Islands, Opt, Result, message};
use board::Board;
use flood_fill::Group;
use maze::Maze;
use search::Search;
use trace::Trace;

/// Bytes that watching the engine takes for each cell of the largest island.
const BYTES_PER_OBSERVED_CELL: f64 = 32.0;

/// A way to find the bridge, the diameter or a path.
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
    BreadthFirst,
    Layered,
    Dijkstra,
    AStar,
}

/// What a method is asked, beside the map. Each reads only what concerns its problem.
#[derive(Clone, Copy, Debug, Default)]
pub struct Question {
    /// Whether a bridge may join islands of different classes.
    pub any_class: bool,
    /// A path's start and goal; by default the top left and bottom right cells.
    pub ends: Option<[Cell; 2]>,
    /// How many cells off land a path may pass through.
    pub cross: u64,
}

impl Question {
    /// One more than the cells that a path may cross, of which it never needs more than a straight
    /// walk has.
    pub fn layers(self, grid: Grid) -> u32 {
        self.cross.min(grid.rows.saturating_add(grid.cols).saturating_sub(1).into()) as u32 + 1
    }

    fn ends(self, grid: Grid) -> Result<[Cell; 2]> {
        let ends = self.ends.unwrap_or(grid.corners());
        let off_map = ends.into_iter().find(|&end| !grid.contains(end));
        off_map.map_or(Ok(ends), |end| Err(Error::wrong_call(format!("{end} is off the map"))))
    }
}

/// A bridge, a diameter or a path.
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
    /// `None` if the map has no bridge, no land or no such path.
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
    /// The methods for a path.
    pub const PATH: [Self; 3] = [Self::BreadthFirst, Self::Dijkstra, Self::AStar];
    /// The methods for a path that may cross cells off land.
    pub const CROSSING: [Self; 3] = [Self::Layered, Self::Dijkstra, Self::AStar];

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
            Self::BreadthFirst => "breadth-first",
            Self::Layered => "layered",
            Self::Dijkstra => "dijkstra",
            Self::AStar => "a-star",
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
            Self::BreadthFirst => {
                "Reaches all cells one step away, then two, until it meets the goal."
            }
            Self::Layered => {
                "Searches breadth-first, on a copy of the map for each count of crossings."
            }
            Self::Dijkstra => "Always takes the nearest cell from a priority queue.",
            Self::AStar => {
                "Takes the cell with the least distance plus straight steps to the goal."
            }
        }
    }

    /// When it stops, and why it may.
    pub fn stopping_rule(self) -> &'static str {
        match self {
            Self::PerIsland => {
                "Each search stops at the first other land, as all later land is farther."
            }
            Self::Lockstep => {
                "It stops after the round in which fronts touch: later ones are longer."
            }
            Self::MultiSource => {
                "It stops when the sea is full, having seen every meeting of two owners."
            }
            Self::Shoreline => {
                "It stops when twice the level reaches the best bridge: none is shorter."
            }
            Self::AllPairs => {
                "Each search stops at the pair's other cell, and every pair is tried."
            }
            Self::EveryCell => {
                "Each search stops when its island is full, and every cell is tried."
            }
            Self::Bounds => "It stops when no cell's bound is above the longest walk found.",
            Self::BreadthFirst => {
                "It stops at the goal's level, as no earlier level held the goal."
            }
            Self::Layered => "It stops at the first level that holds the goal, in whichever layer.",
            Self::Dijkstra => {
                "It stops on taking the goal, as every cell still queued is no nearer."
            }
            Self::AStar => "It stops on taking the goal, as no estimate of the rest is too high.",
        }
    }

    /// Runs the method, showing each level of each search to `viewer`. Each method's
    /// file states its time and space.
    pub fn run(
        self,
        islands: &Islands,
        question: Question,
        viewer: Option<Viewer>,
    ) -> Result<Outcome> {
        let (mut trace, any_class, work) = (Trace::new(viewer), question.any_class, islands.work());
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
            Self::BreadthFirst if question.cross > 0 => Err(Error::wrong_call(message![
                "breadth-first keeps one mark for each cell, which is too few for ",
                Opt::Cross,
                ": the method for that is layered"
            ])),
            Self::BreadthFirst | Self::Layered | Self::Dijkstra | Self::AStar => {
                let board = Board::new(islands)?;
                let (maze, trace) = (&mut Maze::new(&board, question, work)?, &mut trace);
                trace.begin_search();
                match self {
                    Self::Dijkstra => best_first::path(maze, |_, _| 0, trace, work),
                    Self::AStar => {
                        best_first::path(maze, |maze, at| maze.straight_steps(at), trace, work)
                    }
                    _ => breadth_first::path(maze, trace, work),
                }
            }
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
