//! The costs from one cell to every other cell of its island, by the engine that suits the island.

use super::{
    TileSearch,
    by_cells::CellSearch,
    by_runs::{RunSearch, Slopes},
};
use crate::{
    Cell, Result, Run, Work,
    search::{
        Cost, Diagonals, Line, LinkedIsland, MoveCosts, RunCell, RunPart, lines_above, walk_back,
    },
    work::Pace,
};

/// All the engines give the same costs.
#[derive(Clone, Copy, Default)]
enum Engine {
    #[default]
    Undecided,
    Runs(Slopes<true>),
    Cells,
    Tiles,
}

/// The cost of the shortest walk from a source to each cell of a [`LinkedIsland`]. Searching again
/// reuses the memory.
#[derive(Default)]
pub(crate) struct IslandSearch {
    engine: Engine,
    by_runs: RunSearch,
    by_cells: CellSearch,
    by_tiles: TileSearch,
}

impl IslandSearch {
    /// Must be called when another island has been loaded.
    pub fn forget_island(&mut self) {
        self.engine = Engine::Undecided;
        self.by_tiles.forget_land();
    }

    /// A guess at one search's time, in nanoseconds.
    pub fn effort(costs: &MoveCosts, runs: u64, cells: u64) -> u64 {
        25 * runs + if costs.uniform().is_some() { 0 } else { cells }
    }

    /// Finds the costs from `source`, on the island that was loaded from `runs`.
    pub fn run(
        &mut self,
        (island, runs): (&LinkedIsland, &[Run]),
        source: RunCell,
        work: &Work,
    ) -> Result<()> {
        if let Engine::Undecided = self.engine {
            self.engine = match island.costs.uniform() {
                _ if self.by_cells.load(island, runs, work)? => Engine::Cells,
                Some(moves) => Engine::Runs(Slopes::new(moves)),
                None => Engine::Tiles,
            };
        }
        if let Engine::Cells = self.engine {
            return self.by_cells.run(island.costs, island.cell(source), work);
        } else if let Engine::Runs(slopes) = self.engine {
            // Past this many steps, going by tiles is cheaper.
            let budget = (island.cell_count() / 4 + 16 * runs.len() as u64).min(1 << 31);
            let finished = if island.costs.diagonals == Diagonals::Never {
                self.by_runs.run(island, slopes.without_arms(), source, budget, work)?
            } else {
                self.by_runs.run(island, slopes, source, budget, work)?
            };
            if finished {
                return Ok(());
            }
            self.engine = Engine::Tiles;
        }
        self.by_tiles.run(island, island.costs, (island.cell(source), None), work)
    }

    #[inline(always)]
    pub fn cost(&self, island: &LinkedIsland, cell: RunCell) -> Cost {
        match self.engine {
            Engine::Runs(slopes) => self.by_runs.cost(slopes, cell),
            Engine::Tiles => self.by_tiles.cost(island.costs, island.cell(cell)),
            _ => self.by_cells.costs_from(island.cell(cell))[0],
        }
    }

    /// Cuts the cells of `part` that cost more than `limit` into parts whose costs lie on a line,
    /// and calls `each(line, first, last)` on them from left to right. A line may lie up to `slack`
    /// over its cells' costs, which takes far fewer lines where costs curve.
    #[inline(always)]
    pub fn lines_above(
        &self,
        (island, part): (&LinkedIsland, RunPart),
        [limit, slack]: [Cost; 2],
        mut each: impl FnMut(Line, u32, u32),
    ) {
        let RunPart { run, mut first, last } = part;
        let cell = |col| island.cell(RunCell { run, col });
        match self.engine {
            Engine::Runs(slopes) => self.by_runs.lines_above(slopes, part, limit, each),
            Engine::Tiles => {
                while first <= last {
                    let end = TileSearch::last_col(first).min(last);
                    if let Some(costs) = self.by_tiles.costs_from(island.costs, cell(first), limit)
                    {
                        let costs = &costs[..=(end - first) as usize];
                        lines_above((first, costs), limit, slack, &mut each);
                    }
                    first = end + 1;
                }
            }
            _ => {
                let costs = &self.by_cells.costs_from(cell(first))[..=(last - first) as usize];
                lines_above((first, costs), limit, 0, each);
            }
        }
    }

    /// Counts so many cells as read, and checks for a cancellation and for the memory.
    #[inline(always)]
    pub fn keep_pace(&self, cells: u32, pace: &mut Pace, work: &Work) -> Result<()> {
        self.by_tiles.cover_sheets(work)?;
        pace.step(cells as usize, work)
    }

    /// The dearest cell, and of several the first in row-major order.
    pub fn farthest(&self, island: &LinkedIsland, work: &Work) -> Result<Option<(Cost, RunCell)>> {
        let found = |cell: Cell| island.find(cell).map(|cell| (self.cost(island, cell), cell));
        match self.engine {
            Engine::Cells => Ok(self.by_cells.farthest().and_then(found)),
            Engine::Tiles => Ok(self.by_tiles.farthest(island.costs).and_then(found)),
            _ => self.farthest_among(island, island.parts(), work),
        }
    }

    /// Like [`farthest`](Self::farthest), of only some cells.
    pub fn farthest_among(
        &self,
        island: &LinkedIsland,
        among: impl Iterator<Item = RunPart>,
        work: &Work,
    ) -> Result<Option<(Cost, RunCell)>> {
        let (mut most, mut found, mut pace) = (-1, None, Pace::default());
        for part in among {
            self.keep_pace(part.last - part.first + 1, &mut pace, work)?;
            self.lines_above((island, part), [most - 1, 0], |line, first, last| {
                let col = if line.at(last) > line.at(first) { last } else { first };
                let (cost, cell) = (line.at(col), Some(RunCell { run: part.run, col }));
                if cost > most || (cost == most && cell < found) {
                    (most, found) = (cost, cell);
                }
            });
        }
        Ok(found.map(|cell| (most, cell)))
    }

    /// A shortest walk from `start` back to `source`, the search's own. Of the moves that keep it
    /// shortest, it takes the one that ends nearest to the straight line between the two.
    pub fn walk_back(
        &self,
        island: &LinkedIsland,
        [start, source]: [RunCell; 2],
    ) -> impl Iterator<Item = RunCell> {
        let (from, to) = (island.cell(start), island.cell(source));
        let rows = i64::from(to.row) - i64::from(from.row);
        let cols = island.grid().col_offset(from.col, to.col);
        // Each cell goes with a multiple of its distance from the line.
        let moves = move |(cell, aside): (RunCell, i64), each: &mut dyn FnMut(_, _)| {
            let here = island.cell(cell);
            island.moves(cell, |next, (down, right)| {
                let aside = aside + i64::from(down) * cols - i64::from(right) * rows;
                each((next, aside), island.costs.of(here, (down, right)));
            });
        };
        let cost = move |(cell, _)| self.cost(island, cell);
        walk_back((start, 0), cost, moves, |(_, aside)| aside.unsigned_abs()).map(|(cell, _)| cell)
    }
}
