//! The costs from one cell to every other cell of its island, by the engine that suits the island.

use super::{
    TileSearch,
    by_cells::CellSearch,
    by_runs::{RunSearch, Slopes},
};
use crate::{
    Cell, Result, Run, Work,
    search::{
        BLOCK, Cost, Diagonals, Line, LinkedIsland, MoveCosts, RunCell, RunPart, lines_above,
        walk_back,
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
            self.engine = self.choose(island, runs, work)?;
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

    fn choose(&mut self, island: &LinkedIsland, runs: &[Run], work: &Work) -> Result<Engine> {
        let (costs, cells, count) = (island.costs, island.cell_count(), runs.len() as u64);
        // A run costs as much as some five cells, and each lake breeds cones, more so with arms.
        let per_lake = if costs.diagonals == Diagonals::Never { 3 } else { 20 };
        let is_ragged = cells <= 5 * count + per_lake * island.lake_count();
        // Where walks seldom turn back, tiles beat all but a search in steps.
        let is_wide = !costs.counts_steps() && cells > 3 * count && cells > 1 << 12;
        Ok(match costs.uniform() {
            _ if is_ragged && is_wide => Engine::Tiles,
            _ if is_ragged && self.by_cells.load(island, runs, work)? => Engine::Cells,
            Some(moves) => Engine::Runs(Slopes::new(moves)),
            None => Engine::Tiles,
        })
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
        let RunPart { run, first, last } = part;
        let cell = |col| island.cell(RunCell { run, col });
        match self.engine {
            Engine::Runs(slopes) => self.by_runs.lines_above(slopes, part, limit, each),
            Engine::Tiles => {
                for part in Self::in_tiles(part) {
                    if self.by_tiles.dearest_near(cell(part.first)) > limit {
                        lines_above(
                            (part.first, self.tile_row(island, part)),
                            limit,
                            slack,
                            &mut each,
                        );
                    }
                }
            }
            _ => {
                let costs = &self.by_cells.costs_from(cell(first))[..=(last - first) as usize];
                lines_above((first, costs), limit, 0, each);
            }
        }
    }

    pub fn is_by_tiles(&self) -> bool {
        matches!(self.engine, Engine::Tiles)
    }

    /// Cuts a part where tiles meet.
    #[inline(always)]
    pub fn in_tiles(part: RunPart) -> impl Iterator<Item = RunPart> + Clone {
        (part.first / BLOCK..part.last / BLOCK + 1).map(move |tile| {
            let (first, last) = (tile * BLOCK, tile * BLOCK + (BLOCK - 1));
            RunPart { first: part.first.max(first), last: part.last.min(last), ..part }
        })
    }

    /// The costs of a part that lies in one tile, after a search by tiles.
    #[inline(always)]
    pub fn tile_row(
        &self,
        island: &LinkedIsland,
        RunPart { run, first, last }: RunPart,
    ) -> &[Cost] {
        let cell = island.cell(RunCell { run, col: first });
        &self.by_tiles.costs_from(island.costs, cell)[..=(last - first) as usize]
    }

    /// For those who read parts in order: frees what the rows before `part` took, and now and then
    /// checks for a cancellation.
    #[inline(always)]
    pub fn keep_pace(
        &mut self,
        island: &LinkedIsland,
        part: RunPart,
        pace: &mut Pace,
        work: &Work,
    ) -> Result<()> {
        if self.is_by_tiles() {
            self.by_tiles.free_above(island.runs()[part.run as usize].row, work)?;
        }
        pace.step((part.last - part.first) as usize + 8, work)
    }

    /// The dearest cell, and of several the first in row-major order.
    pub fn farthest(
        &mut self,
        island: &LinkedIsland,
        work: &Work,
    ) -> Result<Option<(Cost, RunCell)>> {
        let found = |cell: Cell| island.find(cell).map(|cell| (self.cost(island, cell), cell));
        match self.engine {
            Engine::Cells => Ok(self.by_cells.farthest().and_then(found)),
            Engine::Tiles => Ok(self.by_tiles.farthest(island.costs).and_then(found)),
            _ => self.farthest_among(island, island.parts(), work),
        }
    }

    /// Like [`farthest`](Self::farthest), of only some cells.
    pub fn farthest_among(
        &mut self,
        island: &LinkedIsland,
        among: impl Iterator<Item = RunPart> + Clone,
        work: &Work,
    ) -> Result<Option<(Cost, RunCell)>> {
        let (mut most, mut found, mut pace) = (-1, None, Pace::default());
        // A dear cell first lets most tiles be passed over.
        let start = |part: &RunPart| island.cell(RunCell { run: part.run, col: part.first });
        let dearest = |part: &RunPart| self.by_tiles.dearest_near(start(part));
        let likely = self.is_by_tiles().then(|| among.clone().max_by_key(dearest)).flatten();
        likely.into_iter().chain(among).try_for_each(
            #[inline(always)]
            |part| {
                self.keep_pace(island, part, &mut pace, work)?;
                self.lines_above((island, part), [most - 1, 0], |line, first, last| {
                    let col = if line.at(last) > line.at(first) { last } else { first };
                    let (cost, cell) = (line.at(col), Some(RunCell { run: part.run, col }));
                    if cost > most || (cost == most && cell < found) {
                        (most, found) = (cost, cell);
                    }
                });
                Result::<()>::Ok(())
            },
        )?;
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
        let moves = {
            #[inline(always)]
            move |(cell, aside): (RunCell, i64), each: &mut dyn FnMut(_, _)| {
                let here = island.cell(cell);
                island.moves(
                    cell,
                    #[inline(always)]
                    |next, (down, right)| {
                        let aside = aside + i64::from(down) * cols - i64::from(right) * rows;
                        each((next, aside), island.costs.of(here, (down, right)));
                    },
                );
            }
        };
        let cost = {
            #[inline(always)]
            move |(cell, _)| self.cost(island, cell)
        };
        walk_back((start, 0), cost, moves, |(_, aside)| aside.unsigned_abs()).map(|(cell, _)| cell)
    }
}
