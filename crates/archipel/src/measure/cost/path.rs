//! The cheapest route between two cells.

use super::{
    CostMap, Route,
    sources::{paint_cells, run_of},
};
use crate::{
    Cell, Result,
    measure::path::check_ends,
    search::fast::{CostTiles, Query, STRIDE},
};

impl CostMap {
    /// The cheapest route from `start` to `goal` over any cells, or `None` if barriers part them
    /// or an end is on one. The way back is the same route.
    ///
    /// Time and space follow the part of the map that is cheaper to reach than the goal.
    pub fn path(&self, start: Cell, goal: Cell) -> Result<Option<Route>> {
        Ok(self.paths(&[(start, goal)], |route| route)?.pop().flatten())
    }

    /// The cost of the [`path`](Self::path) for each start and goal, or infinity where there is none.
    pub fn path_costs(&self, queries: &[(Cell, Cell)]) -> Result<Vec<f64>> {
        let costs = self.paths(queries, |route| route.cost)?;
        Ok(costs.into_iter().map(|cost| cost.unwrap_or(f64::INFINITY)).collect())
    }

    fn paths<T: Send>(
        &self,
        queries: &[(Cell, Cell)],
        keep: impl Fn(Route) -> T + Sync,
    ) -> Result<Vec<Option<T>>> {
        check_ends(self.moves.grid, queries)?;
        let search = || self.tracing_search();
        self.each_search("finding paths", queries.to_vec(), search, |search, ends, alone| {
            Ok(self.route(search, ends, alone)?.map(&keep))
        })
    }

    fn route(
        &self,
        search: &mut CostTiles,
        ends: (Cell, Cell),
        alone: bool,
    ) -> Result<Option<Route>> {
        let (source, goal, grid) = (ends.0.max(ends.1), ends.0.min(ends.1), self.moves.grid);
        if !self.is_open(source) || !self.is_open(goal) {
            return Ok(None);
        }
        let estimate = |corner: Cell| {
            let apart = |first: u32, to: u32| to.abs_diff(to.clamp(first, first + STRIDE));
            let cols = apart(corner.col, goal.col);
            let round = grid.cols.saturating_sub(cols + STRIDE + 1);
            self.moves.at_least(
                apart(corner.row, goal.row),
                if grid.wrap { cols.min(round) } else { cols },
            )
        };
        let sources = &|corner, sums: &mut _| paint_cells(&[source], corner, sums);
        let query =
            Query { sources, limit: f64::INFINITY, goal: Some(goal), estimate: &estimate, alone };
        search.run([(run_of(source), 0.0)].into_iter(), query, self.work())?;
        if search.sum(goal) == f64::INFINITY {
            return Ok(None);
        }
        let mut cells = self.trace(search, goal)?;
        let (cost, length) = self.moves.measure(&cells);
        if source != ends.0 {
            cells.reverse();
        }
        Ok(Some(Route { cost, length, cells }))
    }
}
