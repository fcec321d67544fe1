//! The costs from one source, whichever way they were found.

use super::{
    Cost, Line, MoveCosts, Spot, Stretch, Terrain, by_blocks::BlockSearch, by_cells::CellSearch,
    by_runs::RunSearch, cell_costs::CellCosts, cone::Slopes, frame::Frame,
};
use crate::{Result, Work, work::Pace};

/// How a terrain is searched. All the ways give the same costs.
#[derive(Clone, Copy, Default)]
enum Method {
    #[default]
    Undecided,
    Runs(Slopes<true>),
    Cells(Frame),
    Blocks,
}

/// The cost of the shortest walk from a source to each cell of a [`Terrain`]. Searching again
/// reuses the memory.
#[derive(Default)]
pub(crate) struct IslandSearch {
    method: Method,
    by_runs: RunSearch,
    by_cells: CellSearch,
    by_blocks: BlockSearch,
    /// The costs, unless `by_runs` holds them.
    cells: CellCosts,
}

impl IslandSearch {
    /// Must be called when the terrain has loaded another island.
    pub fn forget_terrain(&mut self) {
        self.method = Method::Undecided;
    }

    /// A guess at one search's time, in nanoseconds.
    pub fn effort(costs: &MoveCosts, runs: u64, cells: u64) -> u64 {
        25 * runs + if costs.uniform().is_some() { 0 } else { 5 * cells }
    }

    /// Finds the costs from `source`, in the way that suits the terrain.
    pub fn run(&mut self, terrain: &Terrain, source: Spot, work: &Work) -> Result<()> {
        if let Method::Undecided = self.method {
            self.method = if let Some(frame) = Frame::if_suited(terrain) {
                frame.draw(terrain, &mut self.cells, work)?;
                Method::Cells(frame)
            } else {
                terrain.costs.uniform().map(Slopes::new).map_or(Method::Blocks, Method::Runs)
            };
        }
        if let Method::Cells(frame) = self.method {
            return self.by_cells.run(terrain, frame, &mut self.cells, source, work);
        }
        if let Method::Runs(slopes) = self.method {
            // Past this many steps, going by blocks is cheaper.
            let budget = (terrain.cell_count() / 4 + 16 * terrain.runs().len() as u64).min(1 << 31);
            let finished = if terrain.costs.has_diagonals() {
                self.by_runs.run(terrain, slopes, source, budget, work)?
            } else {
                self.by_runs.run(terrain, slopes.without_arms(), source, budget, work)?
            };
            if finished {
                return Ok(());
            }
            self.method = Method::Blocks;
        }
        self.by_blocks.run(terrain, &mut self.cells, source, work)
    }

    #[inline]
    pub fn cost(&self, spot: Spot) -> Cost {
        match self.method {
            Method::Runs(slopes) => self.by_runs.cost(slopes, spot),
            _ => self.cells.at(spot),
        }
    }

    /// Cuts the cells of `stretch` that cost more than `limit` into pieces whose costs lie on a
    /// line, and calls `each(line, first, last)` on them from left to right.
    #[inline(always)]
    pub fn lines_above(&self, stretch: Stretch, limit: Cost, each: impl FnMut(Line, u32, u32)) {
        match self.method {
            Method::Runs(slopes) => self.by_runs.lines_above(slopes, stretch, limit, each),
            _ => self.cells.lines_above(stretch, limit, each),
        }
    }

    /// Like [`lines_above`](Self::lines_above), but a line may lie up to `slack` over its cells'
    /// costs. Where costs curve, that takes far fewer lines.
    #[inline(always)]
    pub fn ceilings_above(
        &self,
        stretch: Stretch,
        limit: Cost,
        slack: Cost,
        each: impl FnMut(Line, u32, u32),
    ) {
        match self.method {
            Method::Blocks if slack > 0 => self.cells.ceilings_above(stretch, limit, slack, each),
            _ => self.lines_above(stretch, limit, each),
        }
    }

    /// The dearest cell, and of several the first in row-major order.
    pub fn farthest(&self, terrain: &Terrain, work: &Work) -> Result<Option<(Cost, Spot)>> {
        let Method::Cells(frame) = self.method else {
            return self.farthest_among(terrain.stretches(), work);
        };
        let spot = self.by_cells.farthest(&self.cells).and_then(|at| terrain.spot(frame.cell(at)));
        Ok(spot.map(|spot| (self.cost(spot), spot)))
    }

    /// Like [`farthest`](Self::farthest), of only some cells.
    pub fn farthest_among(
        &self,
        among: impl Iterator<Item = Stretch>,
        work: &Work,
    ) -> Result<Option<(Cost, Spot)>> {
        let (mut most, mut found, mut pace) = (-1, None, Pace::default());
        for stretch in among {
            pace.step((stretch.last - stretch.first + 1) as usize, work)?;
            self.lines_above(stretch, most - 1, |line, first, last| {
                let col = if line.at(last) > line.at(first) { last } else { first };
                let (cost, spot) = (line.at(col), Some(Spot { run: stretch.run, col }));
                if cost > most || (cost == most && spot < found) {
                    (most, found) = (cost, spot);
                }
            });
        }
        Ok(found.map(|spot| (most, spot)))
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

#[cfg(test)]
mod tests {
    use archipel_testkit::{Map, shapes};

    use super::*;
    use crate::{Connectivity, Ground, Islands, Metric, Rules};

    /// Calls `test` on the largest island of `map`, under each connectivity, wrap and metric.
    fn with_terrains(map: &Map, mut test: impl FnMut(&Terrain)) {
        let plane = |width, height| Metric::Euclidean(Ground::plane(width, height, "m").unwrap());
        for connectivity in [Connectivity::Four, Connectivity::Eight] {
            for wrap in [false, true] {
                let rules = Rules { connectivity, wrap, ..Rules::default() };
                let islands =
                    Islands::from_cells(&map.values, map.grid.cols as usize, &rules).unwrap();
                let members = islands.members().unwrap();
                let all = (1..=islands.count()).map(|island| members.of(island));
                let runs = all.max_by_key(|runs| runs.len()).unwrap();
                for metric in [Metric::Steps, plane(1.0, 1.0), plane(3.0, 1.0), plane(1.0, 20.0)] {
                    let costs = MoveCosts::new(islands.grid(), &metric).unwrap();
                    let mut terrain = Terrain::new(&costs);
                    terrain.load(runs, &Work::default()).unwrap();
                    test(&terrain);
                }
            }
        }
    }

    /// Each cell's cost, read from the lines.
    fn costs(search: &IslandSearch, terrain: &Terrain) -> Vec<Cost> {
        let mut costs = Vec::new();
        for stretch in terrain.stretches() {
            search.lines_above(stretch, -1, |line, first, last| {
                costs.extend((first..=last).map(|col| line.at(col)))
            });
        }
        costs
    }

    #[test]
    fn every_method_is_chosen_and_equals_the_search_by_blocks() {
        let noise =
            [0.6, 0.85, 0.965, 0.975, 0.995].map(|density| shapes::noise(130, 140, density, 1, 3));
        let work = Work::default();
        let (mut by_runs, mut by_cells, mut gave_up) = (0, 0, 0);
        for map in noise.iter().chain(&[shapes::blobs(90, 130, 40, 1, 4), shapes::ring(70)]) {
            with_terrains(map, |terrain| {
                let mut chosen = IslandSearch::default();
                let mut blocks = IslandSearch { method: Method::Blocks, ..IslandSearch::default() };
                let spots: Vec<Spot> = terrain.stretches().flat_map(Stretch::spots).collect();
                for &source in spots.iter().step_by(spots.len() / 2 + 1) {
                    chosen.run(terrain, source, &work).unwrap();
                    blocks.run(terrain, source, &work).unwrap();
                    let expected: Vec<Cost> = spots.iter().map(|&spot| blocks.cost(spot)).collect();
                    assert_eq!(costs(&chosen, terrain), expected);
                    assert_eq!(
                        chosen.farthest(terrain, &work).unwrap(),
                        blocks.farthest(terrain, &work).unwrap()
                    );
                }
                *match chosen.method {
                    Method::Runs(_) => &mut by_runs,
                    Method::Cells(_) => &mut by_cells,
                    _ => &mut gave_up,
                } += 1;
            });
        }
        assert!(by_runs.min(by_cells).min(gave_up) >= 5, "{by_runs} {by_cells} {gave_up}");
    }
}
