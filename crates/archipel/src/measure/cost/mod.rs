//! Measures over ground that costs more in some places than in others, and walks from many sources.

mod any_angle;
mod corridors;
mod field;
mod links;
mod path;
mod regions;
mod sources;

use std::sync::Arc;

pub use corridors::Corridors;
pub use field::{walking_distances, within_distance};
pub use sources::Sources;

use crate::{
    Cell, Costs, Error, Islands, Link, Metric, Result, Work,
    search::{CostMoves, Diagonals, fast::CostTiles, forward},
};

/// How far, as a fraction, the search's sums may be from the true costs.
const ROUNDING: f64 = 3e-7;

/// A map's islands and the costs of its cells, for measures by cost.
///
/// A move costs its length times the mean of its two cells' costs. No move enters or leaves a
/// barrier, or passes between two; under connectivity 4, none passes a barrier's corner. Costs are
/// right to about one part in 10⁷, and no result depends on the threads.
///
/// ```
/// use archipel::{Cell, CostMap, Costs, GapRule, Islands, Metric, Rules};
///
/// let land: [u8; 6] = [
///     1, 0, 1,
///     0, 0, 0,
/// ];
/// let costs: [f32; 6] = [
///     1., 9., 1.,
///     1., 1., 1.,
/// ];
/// let islands = Islands::from_cells(&land, 3, &Rules::default())?;
/// let map = CostMap::new(&islands, &Costs::from_cells(&costs, 3)?, &Metric::Steps)?;
/// let bridge = map.bridge(GapRule::default())?.unwrap();
/// assert_eq!(bridge.link.gap, 4.0);
/// assert_eq!(bridge.cells[2], Cell::new(1, 1));
/// # Ok::<(), archipel::Error>(())
/// ```
#[derive(Clone)]
pub struct CostMap {
    islands: Islands,
    moves: Arc<CostMoves>,
}

/// A cheapest walk between two cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// What it costs.
    pub cost: f64,
    /// Its length, in the metric's unit.
    pub length: f64,
    /// Its cells in order, both ends included.
    pub cells: Vec<Cell>,
}

/// The cheapest route between two islands.
#[derive(Clone, Debug, PartialEq)]
pub struct RoutedLink {
    /// The islands and the route's ends, with its cost as the gap.
    pub link: Link,
    /// The route's length, in the metric's unit.
    pub length: f64,
    /// Its cells in order, both ends included.
    pub cells: Vec<Cell>,
}

impl CostMap {
    /// Fails unless the costs have the islands' rows and columns.
    pub fn new(islands: &Islands, costs: &Costs, metric: &Metric) -> Result<Self> {
        let (grid, [rows, cols]) = (islands.grid(), costs.shape());
        if [rows, cols] != [grid.rows, grid.cols].map(u64::from)
            && (rows * cols, grid.cells()) != (0, 0)
        {
            return Err(Error::unusable(format!(
                "the costs have {rows} rows and {cols} columns, and the map has {} and {}",
                grid.rows, grid.cols
            )));
        }
        let diagonals = Diagonals::among_barriers(grid.connectivity, metric.ground().is_none());
        let moves = Arc::new(CostMoves::new(grid, costs.clone(), metric, diagonals)?);
        Ok(Self { islands: islands.clone(), moves })
    }

    /// Whether a cell is on the map and no barrier.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.moves.grid.contains(cell) && self.moves.is_open(cell)
    }

    fn work(&self) -> &Work {
        self.islands.work()
    }

    /// A search that holds all its sums, so that routes can be traced through them.
    fn tracing_search(&self) -> CostTiles {
        CostTiles::new(&self.moves, u64::MAX)
    }

    /// Runs `task` on each item with `searches` of its own, and tells it whether it is alone. Several
    /// items go side by side, and a few have the threads to themselves in turn.
    fn each_search<S, T: Send, R: Send>(
        &self,
        stage: &'static str,
        items: Vec<T>,
        searches: impl Fn() -> S + Sync,
        task: impl Fn(&mut S, T, bool) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let (work, count) = (self.work(), items.len() as u64);
        if items.len() < work.threads().min(4) {
            let mut searches = searches();
            return items.into_iter().map(|item| task(&mut searches, item, true)).collect();
        }
        work.begin(stage, Some(count));
        work.map_with(items, 20_000 * count, searches, |searches, item| {
            task(searches, item, false).inspect(|_| work.advance(1))
        })
    }

    /// The cells from a source of a [`tracing_search`](Self::tracing_search) to `end`.
    fn trace(&self, search: &CostTiles, end: Cell) -> Result<Vec<Cell>> {
        let before = |&cell: &Cell| {
            let (here, mut best) = (search.sum(cell), None);
            self.moves.each_move(cell, |next| {
                let there = search.sum(next);
                if there < here {
                    let key = (there + self.moves.weight(cell, next), next);
                    best = best.filter(|best: &(f64, Cell)| best.0 <= key.0).or(Some(key));
                }
            });
            Some(best?.1)
        };
        forward(std::iter::successors(Some(end), before), self.work())
    }

    /// The link along a route from the first island to the second.
    fn link(&self, islands: [u32; 2], cells: Vec<Cell>) -> RoutedLink {
        let (gap, length) = self.moves.measure(&cells);
        let ends = [cells[0], cells[cells.len() - 1]];
        RoutedLink { link: Link { islands, gap, ends }, length, cells }
    }
}
