//! A map prepared for many path queries.

use std::{
    ops::Deref,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::{Path, any_angle::SightLines, cross};
use crate::{
    Cell, Error, Grid, Islands, Metric, Opt, Result, Work, message,
    search::{
        MoveCosts,
        any_angle::{self, AnyGeometry},
        fast::{JumpSearch, StopTiles, TileSearch},
    },
};

/// Finds paths on one map, and keeps what the searches have prepared. Threads may share it.
///
/// `L` leads to the [`Islands`]: a reference, or an `Arc` for a finder that is stored.
///
/// ```
/// use std::sync::Arc;
/// use archipel::{Cell, Islands, Metric, PathFinder, Rules, Work};
///
/// let cells: [u8; 6] = [
///     1, 0, 1,
///     1, 1, 1,
/// ];
/// let (land, work) = (Islands::from_cells(&cells, 3, &Rules::default())?, Work::default());
/// let finder = PathFinder::new(Arc::new(land), &Metric::Steps, &work)?;
/// let path = finder.path(Cell::new(0, 0), Cell::new(0, 2), 0, &work)?;
/// assert_eq!(path.unwrap().length, 4.0);
/// # Ok::<(), archipel::Error>(())
/// ```
pub struct PathFinder<L> {
    land: L,
    costs: MoveCosts,
    /// Where jumps stop, if every cell has the same moves.
    stops: Option<StopTiles>,
    /// The land's shape, if walks head in any direction.
    lines: Option<SightLines>,
    /// Whether islands never touch. Those of different classes may, and then only a search can tell.
    apart: bool,
    /// The memory of the searches that have ended, for the next ones.
    idle: Mutex<Vec<Searches>>,
}

type Searches = (JumpSearch, TileSearch, any_angle::Search);

impl<L: Deref<Target = Islands> + Sync> PathFinder<L> {
    /// A finder for `land`, which is as for [`path`](super::path()). It takes time O(rows + islands):
    /// the rest is prepared where searches go. At any angle, the whole shore is prepared.
    pub fn new(land: L, metric: &Metric, work: &Work) -> Result<Self> {
        let costs = MoveCosts::new(land.grid(), metric)?;
        let stops = costs.uniform().map(|_| StopTiles::new(costs.grid, costs.diagonals, work));
        let apart = (1..=land.count()).all(|island| land.class(island) == land.class(1));
        let geometry = AnyGeometry::of(metric, land.grid(), work)?;
        let lines = geometry.map(|geometry| SightLines::new(&land, geometry, work)).transpose()?;
        Ok(Self { land, costs, stops: stops.transpose()?, lines, apart, idle: Mutex::default() })
    }

    /// See [`path`](super::path()).
    pub fn path(&self, start: Cell, goal: Cell, cross: u64, work: &Work) -> Result<Option<Path>> {
        self.check(&[(start, goal)], cross)?;
        work.begin("finding a path", None);
        self.find([start, goal], cross, true, work)
    }

    /// See [`path_lengths`](super::path_lengths).
    pub fn lengths(&self, queries: &[(Cell, Cell)], cross: u64, work: &Work) -> Result<Vec<f64>> {
        self.check(queries, cross)?;
        work.begin("finding paths", Some(queries.len() as u64));
        let nanoseconds = (self.land.run_count() + 500).saturating_mul(queries.len() as u64);
        work.map(queries, nanoseconds, |&(start, goal)| {
            let path = self.find([start, goal], cross, queries.len() == 1, work)?;
            work.advance(1);
            Ok(path.map_or(f64::INFINITY, |path| path.length))
        })
    }

    /// Answers a query, which may take a second thread if it is `alone`. Of others, only the length
    /// is sure to be given.
    fn find(&self, ends: [Cell; 2], cross: u64, alone: bool, work: &Work) -> Result<Option<Path>> {
        let land = &*self.land;
        let of_moves = |cells: Vec<Cell>| Path {
            length: self.costs.length_of_walk(&cells),
            cells,
            points: Vec::new(),
        };
        Ok(match ends.map(|end| land.island_at(end)) {
            _ if cross > 0 => cross::walk(land, ends, cross, alone, work)?.map(of_moves),
            [Some(one), Some(other)] if one == other || !self.apart => {
                let idle = self.idle().pop();
                let mut searches = idle.unwrap_or_default();
                let path = match (&self.lines, &self.stops) {
                    (Some(lines), _) => lines.path(&mut searches.2, ends, alone, work)?,
                    (_, Some(stops)) => {
                        searches.0.walk((land, stops), &self.costs, ends, work)?.map(of_moves)
                    }
                    _ => searches.1.walk(land, &self.costs, ends, work)?.map(of_moves),
                };
                self.idle().push(searches);
                path
            }
            _ => None,
        })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Searches>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn check(&self, queries: &[(Cell, Cell)], cross: u64) -> Result<()> {
        if cross > 0 && !self.costs.counts_steps() {
            let steps = Opt::Metric.with("steps");
            return Err(Error::wrong_call(message![
                Opt::Cross,
                " above 0 works only with ",
                steps
            ]));
        }
        check_ends(self.costs.grid, queries)
    }
}

/// Refuses an end that is off the map.
pub(crate) fn check_ends(grid: Grid, queries: &[(Cell, Cell)]) -> Result<()> {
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
