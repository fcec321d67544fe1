//! The costs from one source, whichever way they were found.

use super::{
    Cost, Line, MoveCosts, Spot, Stretch, Terrain, by_cells::CellSearch, by_runs::RunSearch,
    cone::Slopes,
};
use crate::{Result, Work};

/// The cost of the shortest walk from a source to each cell of a [`Terrain`]. Searching again
/// reuses the memory.
#[derive(Default)]
pub(crate) struct Search {
    runs: RunSearch,
    cells: CellSearch,
    /// Present if `runs` holds the costs.
    slopes: Option<Slopes<true>>,
    /// The search by runs has given up on this terrain.
    too_many_cones: bool,
}

impl Search {
    /// Must be called when the terrain has loaded another island.
    pub fn forget_terrain(&mut self) {
        self.too_many_cones = false;
    }

    /// A guess at one search's time, in nanoseconds.
    pub fn effort(costs: &MoveCosts, runs: u64, cells: u64) -> u64 {
        if costs.uniform().is_some() { 30 * runs } else { 80 * runs + 5 * cells }
    }

    /// Searches by runs where the moves allow it, unless that grows dearer than going by cells.
    pub fn run(&mut self, terrain: &Terrain, source: Spot, work: &Work) -> Result<()> {
        self.slopes = None;
        if let Some(moves) = terrain.costs.uniform().filter(|_| !self.too_many_cones) {
            let budget = (terrain.cell_count() + 32 * terrain.runs().len() as u64).min(1 << 31);
            let finished = if terrain.costs.has_diagonals() {
                self.runs.run(terrain, Slopes::<true>::new(moves), source, budget, work)?
            } else {
                self.runs.run(terrain, Slopes::<false>::new(moves), source, budget, work)?
            };
            if finished {
                self.slopes = Some(Slopes::new(moves));
                return Ok(());
            }
            self.too_many_cones = true;
        }
        self.cells.run(terrain, source, work)
    }

    #[inline]
    pub fn cost(&self, spot: Spot) -> Cost {
        match self.slopes {
            Some(slopes) => self.runs.cost(slopes, spot),
            None => self.cells.cost(spot),
        }
    }

    /// Cuts the cells of `stretch` that cost more than `limit` into pieces whose costs lie on a
    /// line, and calls `each(line, first, last)` on them from left to right.
    #[inline]
    pub fn lines_above(&self, stretch: Stretch, limit: Cost, each: impl FnMut(Line, u32, u32)) {
        match self.slopes {
            Some(slopes) => self.runs.lines_above(slopes, stretch, limit, each),
            None => self.cells.lines_above(stretch, limit, each),
        }
    }

    /// The dearest cell of some stretches, and of several the first in row-major order.
    pub fn farthest(&self, among: impl Iterator<Item = Stretch>) -> Option<(Cost, Spot)> {
        let (mut most, mut found) = (-1, None);
        for stretch in among {
            self.lines_above(stretch, most - 1, |line, first, last| {
                let col = if line.at(last) > line.at(first) { last } else { first };
                let (cost, spot) = (line.at(col), Some(Spot { run: stretch.run, col }));
                if cost > most || (cost == most && spot < found) {
                    (most, found) = (cost, spot);
                }
            });
        }
        Some((most, found?))
    }

    /// A shortest walk from `start` back to `source`, the search's own, with the cost left at each
    /// cell. Of the moves that keep it shortest, it takes the one that ends nearest to the straight
    /// line between the two, and of those the first of up, left, right, down and the diagonals.
    pub fn walk_back(
        &self,
        terrain: &Terrain,
        start: Spot,
        source: Spot,
    ) -> impl Iterator<Item = (Spot, Cost)> {
        let (from, to) = (terrain.cell(start), terrain.cell(source));
        let rows = i64::from(to.row) - i64::from(from.row);
        let cols = terrain.grid().col_offset(from.col, to.col);
        let mut drift = 0i64;
        std::iter::successors(Some((start, self.cost(start))), move |&(spot, left)| {
            let mut best: Option<(i64, Spot, Cost)> = None;
            for &(down, right) in terrain.directions().iter().filter(|_| left > 0) {
                let drifted = drift + i64::from(down) * cols - i64::from(right) * rows;
                if best.is_none_or(|(least, ..)| drifted.abs() < least.abs())
                    && let Some((next, cost)) = terrain.step(spot, (down, right))
                    && self.cost(next) + cost == left
                {
                    best = Some((drifted, next, left - cost));
                }
            }
            let (drifted, next, left) = best?;
            drift = drifted;
            Some((next, left))
        })
    }
}
