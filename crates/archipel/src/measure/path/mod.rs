//! Shortest walks from one cell to another.

mod any_angle;
mod cross;
mod finder;

pub use finder::PathFinder;
pub(crate) use finder::check_ends;

use crate::{Cell, Islands, Metric, Result};

/// A shortest walk between two cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// Its length, in the metric's unit.
    pub length: f64,
    /// Its cells in order, both ends included.
    pub cells: Vec<Cell>,
    /// At any angle, its ends and bends as fractional `[row, col]`, where whole numbers are cell
    /// centres, with more points along a curve. Empty for a walk of moves between cells.
    pub points: Vec<[f64; 2]>,
}

/// The shortest walk from `start` to `goal`, over land and through at most `cross` other cells,
/// or `None` if there is no such walk.
///
/// `islands` should be found with [`Grouping::AllLand`](crate::Grouping::AllLand): land of any
/// class is walked on, and ends on different islands are then told apart without a search. An end
/// off land counts toward `cross`, which can be above 0 only in steps. The same map and ends always
/// give the same walk.
///
/// Time and space follow the part of the map that lies near enough to the way. At worst that is
/// O(cells · log cells), or O(cells · `cross`).
///
/// ```
/// use archipel::{Cell, Grouping, Islands, Metric, Rules, path};
///
/// let cells: [u8; 9] = [
///     1, 0, 1,
///     1, 0, 1,
///     1, 1, 1,
/// ];
/// let rules = Rules { grouping: Grouping::AllLand, ..Rules::default() };
/// let land = Islands::from_cells(&cells, 3, &rules)?;
/// let (start, goal) = (Cell::new(0, 0), Cell::new(0, 2));
/// assert_eq!(path(&land, &Metric::Steps, start, goal, 0)?.unwrap().length, 6.0);
/// let through = path(&land, &Metric::Steps, start, goal, 1)?.unwrap();
/// assert_eq!(through.cells, [start, Cell::new(0, 1), goal]);
/// # Ok::<(), archipel::Error>(())
/// ```
pub fn path(
    islands: &Islands,
    metric: &Metric,
    start: Cell,
    goal: Cell,
    cross: u64,
) -> Result<Option<Path>> {
    PathFinder::new(islands, metric, islands.work())?.path(start, goal, cross, islands.work())
}

/// The length of the [`path`] for each start and goal, or infinity where there is none.
///
/// The queries share their set-up and the threads.
///
/// ```
/// use archipel::{Cell, Islands, Metric, Rules, path_lengths};
///
/// let cells: [u8; 8] = [
///     1, 1, 0, 1,
///     0, 1, 0, 1,
/// ];
/// let land = Islands::from_cells(&cells, 4, &Rules::default())?;
/// let queries = [(Cell::new(0, 0), Cell::new(1, 1)), (Cell::new(0, 0), Cell::new(0, 3))];
/// assert_eq!(path_lengths(&land, &Metric::Steps, &queries, 0)?, [2.0, f64::INFINITY]);
/// # Ok::<(), archipel::Error>(())
/// ```
pub fn path_lengths(
    islands: &Islands,
    metric: &Metric,
    queries: &[(Cell, Cell)],
    cross: u64,
) -> Result<Vec<f64>> {
    PathFinder::new(islands, metric, islands.work())?.lengths(queries, cross, islands.work())
}
