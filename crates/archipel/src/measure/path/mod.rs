//! Shortest walks from one cell to another.

mod costs;
mod cross;
mod globe;
mod heading;
mod marks;
mod queue;
mod search;
mod tiles;

use costs::Cheapest;
use globe::GlobeSearch;
use heading::Turns;
use search::Search;
use tiles::Tiles;

use crate::{Cell, Error, Islands, Metric, Result, Surface, Work, search::MoveCosts};

/// A shortest walk between two cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// Its length, in the metric's unit.
    pub length: f64,
    /// Its cells in order, both ends included.
    pub cells: Vec<Cell>,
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
    Ok(paths(islands, metric, &[(start, goal)], cross, &|path| path)?.pop().flatten())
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
    let paths = paths(islands, metric, queries, cross, &|path| Path { cells: Vec::new(), ..path })?;
    Ok(paths.into_iter().map(|path| path.map_or(f64::INFINITY, |path| path.length)).collect())
}

/// The paths, each as `keep` leaves it.
fn paths(
    islands: &Islands,
    metric: &Metric,
    queries: &[(Cell, Cell)],
    cross: u64,
    keep: &(dyn Fn(Path) -> Path + Sync),
) -> Result<Vec<Option<Path>>> {
    let (grid, work) = (islands.grid(), islands.work());
    let moves = MoveCosts::new(grid, metric)?;
    if cross > 0 && !matches!(metric, Metric::Steps) {
        return Err(Error::wrong_call("--cross above 0 works only with --metric steps"));
    }
    check_ends(islands, queries)?;
    if queries.is_empty() {
        return Ok(Vec::new());
    }
    work.begin("finding paths", Some(queries.len() as u64));
    let finish = |walk: Option<Vec<Cell>>| {
        work.advance(1);
        walk.map(|cells| keep(Path { length: moves.length_of_walk(&cells), cells }))
    };
    if cross > 0 {
        return work.map(queries, effort(islands, queries), |&(start, goal)| {
            cross::walk(islands, [start, goal], cross, queries.len() == 1).map(finish)
        });
    }
    let cheapest = Cheapest::new(&moves);
    if let Metric::Euclidean(ground) = metric
        && let Surface::Globe(globe) = ground.surface()
    {
        let search = || GlobeSearch::new(islands, globe, &moves, &cheapest);
        return over_land(islands, queries, search, GlobeSearch::run, finish);
    }
    let turns = Turns::of(grid.connectivity, metric);
    let tiles = Tiles::new(islands, turns.diagonals);
    over_land(islands, queries, || Search::new(grid, &tiles, turns, &cheapest), Search::run, finish)
}

fn check_ends(islands: &Islands, queries: &[(Cell, Cell)]) -> Result<()> {
    let grid = islands.grid();
    for (number, &(start, goal)) in (1..).zip(queries) {
        for (end, cell) in [("start", start), ("goal", goal)] {
            if !grid.contains(cell) {
                let query =
                    if queries.len() > 1 { format!("query {number}: ") } else { String::new() };
                return Err(Error::wrong_call(format!(
                    "{query}the {end} {cell} is off the map, which has {} rows and {} columns, counted from 0",
                    grid.rows, grid.cols
                )));
            }
        }
    }
    Ok(())
}

/// A guess at the nanoseconds that the queries take.
fn effort(islands: &Islands, queries: &[(Cell, Cell)]) -> u64 {
    (islands.run_count() + 500).saturating_mul(queries.len() as u64)
}

/// Answers the queries with one search on each thread.
fn over_land<S>(
    islands: &Islands,
    queries: &[(Cell, Cell)],
    search: impl Fn() -> S + Sync,
    run: impl Fn(&mut S, Cell, Cell, &Work) -> Result<Option<Vec<Cell>>> + Sync,
    finish: impl Fn(Option<Vec<Cell>>) -> Option<Path> + Sync,
) -> Result<Vec<Option<Path>>> {
    let work = islands.work();
    // Islands of different classes may touch, and then only a search can tell.
    let apart = (1..=islands.count()).all(|island| islands.class(island) == islands.class(1));
    work.map_with(queries, effort(islands, queries), search, |search, &(start, goal)| {
        let ends = islands.island_at(start).zip(islands.island_at(goal));
        let may_meet = ends.is_some_and(|(a, b)| a == b || !apart);
        Ok(finish(if may_meet { run(search, start, goal, work)? } else { None }))
    })
}
