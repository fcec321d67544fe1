//! The search for ragged or tiny islands, whose runs are too short to save work. It visits each cell
//! of a raster once, with hardly a branch. On noise it is 2 to 4 times as fast as the general search.

use std::hint::select_unpredictable;

use crate::{
    Cell, Connectivity, Result, Run, Work,
    search::{
        Allowance, Cost, DIRECTIONS, Diagonals, FILL_CHUNK, LinkedIsland, MoveCosts, UNREACHED,
        refill,
    },
    work::Pace,
};

/// Below every cost, so no move improves on it.
const SEA: Cost = -1;

/// The columns to the west and the east of a cell, counted from its own with wrapping, and the costs
/// of the moves in each of the [`DIRECTIONS`].
type Around = ([usize; 2], [Cost; 8]);

/// Where an island lies in its raster, which has a border of sea. If the island may cross the seam
/// of a wrapped map, the side borders are left out and the last column neighbours the first.
#[derive(Clone, Copy, Default)]
struct Layout {
    corner: Cell,
    cols: u32,
    wraps: bool,
}

impl Layout {
    #[inline(always)]
    fn index(self, cell: Cell) -> usize {
        (1 + (cell.row - self.corner.row + 1) * self.cols + (cell.col - self.corner.col)) as usize
    }

    #[inline(always)]
    fn cell(self, index: u32) -> Cell {
        let (row, col) = ((index - 1) / self.cols - 1, (index - 1) % self.cols);
        Cell::new(self.corner.row + row, self.corner.col + col)
    }

    #[inline(always)]
    fn around(self, costs: &MoveCosts, cell: Cell) -> Around {
        let over_seam = self.cols as usize - 1;
        let is_at = |col| self.wraps && cell.col == col;
        let west = if is_at(0) { over_seam } else { usize::MAX };
        let east = if is_at(self.cols - 1) { over_seam.wrapping_neg() } else { 1 };
        ([west, east], costs.around(cell))
    }
}

/// The search's memory. Cells are listed before it is known whether they are wanted, so each list
/// is longer than the part in use.
#[derive(Default)]
pub(super) struct CellSearch {
    layout: Layout,
    /// The cost of the island's cheapest move.
    cheapest: Cost,
    costs: Vec<Cost>,
    waiting: Vec<u32>,
    /// The cells whose costs became final last.
    settled: Vec<u32>,
    settled_count: usize,
    /// In steps, the land not yet reached.
    open: Vec<bool>,
    pace: Pace,
    allowance: Allowance,
}

impl CellSearch {
    /// Draws an island in the raster, and says true, if it fills enough of its box and its moves
    /// are of like cost.
    pub fn load(&mut self, island: &LinkedIsland, runs: &[Run], work: &Work) -> Result<bool> {
        let (grid, count) = (island.grid(), runs.len() as u64);
        let (top, bottom) = (runs[0].row, runs[runs.len() - 1].row);
        let (start, end) = runs
            .iter()
            .fold((u32::MAX, 0), |(start, end), run| (run.start.min(start), run.end.max(end)));
        let wraps = grid.wrap && end - start == grid.cols;
        // One column of sea serves as both side borders.
        let cols = end - start + u32::from(!wraps);
        let length = u64::from(bottom - top + 3) * u64::from(cols) + 1;
        let (cheapest, dearest) = island.costs.extremes(runs);
        if length > (32 * count + 64).min(u32::MAX.into()) || dearest >= 8 * cheapest {
            return Ok(false);
        }
        (self.layout, self.cheapest) =
            (Layout { corner: Cell::new(top, start), cols, wraps }, cheapest);
        refill(&mut self.costs, length as usize, SEA, work)?;
        if island.costs.counts_steps() {
            refill(&mut self.open, length as usize, false, work)?;
        }
        for run in runs {
            let first = self.layout.index(Cell::new(run.row, run.start));
            self.costs[first..][..(run.end - run.start) as usize].fill(UNREACHED);
        }
        Ok(true)
    }

    /// Finds every cost from `source`. Time and space O(raster).
    pub fn run(&mut self, costs: &MoveCosts, source: Cell, work: &Work) -> Result<()> {
        self.open.clear();
        for (index, chunk) in self.costs.chunks_mut(FILL_CHUNK).enumerate() {
            if index > 0 {
                work.check()?;
            }
            if costs.counts_steps() {
                self.open.extend(chunk.iter().map(|&cost| cost >= 0));
            } else {
                // The sign bit, spread over the word, keeps the sea.
                chunk.iter_mut().for_each(|cost| *cost = (*cost >> 63) | UNREACHED);
            }
        }
        let layout = self.layout;
        self.costs[layout.index(source)] = 0;
        lengthen(&mut self.waiting, 1)[0] = layout.index(source) as u32;
        if costs.uniform().is_some() && !layout.wraps {
            let around = layout.around(costs, source);
            self.spread(costs, move |_| around, work)
        } else {
            self.spread(
                costs,
                #[inline(always)]
                |index| layout.around(costs, layout.cell(index)),
                work,
            )
        }
    }

    /// The costs from a cell on, which are those of its run first.
    #[inline(always)]
    pub fn costs_from(&self, cell: Cell) -> &[Cost] {
        &self.costs[self.layout.index(cell)..]
    }

    /// The first of the dearest cells, which were among the last to be settled.
    pub fn farthest(&self) -> Option<Cell> {
        let last = self.settled[..self.settled_count].iter().copied();
        last.min_by_key(|&index| (-self.costs[index as usize], index))
            .map(|at| self.layout.cell(at))
    }

    /// Spreads the costs from the one waiting cell.
    fn spread(
        &mut self,
        costs: &MoveCosts,
        around: impl Fn(u32) -> Around,
        work: &Work,
    ) -> Result<()> {
        match (costs.counts_steps(), costs.grid.connectivity) {
            (true, Connectivity::Four) => self.breadth_first::<false>(around, work),
            (true, Connectivity::Eight) => self.breadth_first::<true>(around, work),
            (false, Connectivity::Four) => self.cheapest_first::<false>(around, work),
            (false, Connectivity::Eight) => self.cheapest_first::<true>(around, work),
        }
    }

    #[inline(never)]
    fn breadth_first<const EIGHT: bool>(
        &mut self,
        around: impl Fn(u32) -> Around,
        work: &Work,
    ) -> Result<()> {
        self.open[self.waiting[0] as usize] = false;
        let (mut waiting_count, mut steps, cols) = (1, 0, self.layout.cols as usize);
        while waiting_count > 0 {
            std::mem::swap(&mut self.waiting, &mut self.settled);
            self.note_settled(std::mem::take(&mut waiting_count), work)?;
            let waiting = lengthen(&mut self.waiting, 8 * self.settled_count);
            let (costs, open) = (&mut self.costs[..], &mut self.open[..]);
            for &index in &self.settled[..self.settled_count] {
                let (sides, found, mut new) =
                    (around(index).0, &mut waiting[waiting_count..][..8], 0);
                costs[index as usize] = steps;
                for &direction in &DIRECTIONS[..if EIGHT { 8 } else { 4 }] {
                    let to = moved(index, direction, cols, sides);
                    found[new] = to as u32;
                    new += usize::from(std::mem::take(&mut open[to]));
                }
                waiting_count += new;
            }
            steps += 1;
        }
        Ok(())
    }

    /// Dijkstra's method. No move costs less than the cheapest, so all the waiting cells within
    /// that much of the settled ones are final, and are settled together.
    #[inline(never)]
    fn cheapest_first<const EIGHT: bool>(
        &mut self,
        around: impl Fn(u32) -> Around,
        work: &Work,
    ) -> Result<()> {
        let rule = if EIGHT { Diagonals::Always } else { Diagonals::BothOpen };
        let (mut waiting_count, mut final_below, cols) = (1, 0, self.layout.cols as usize);
        while waiting_count > 0 {
            final_below += self.cheapest;
            let settled = self.settle(waiting_count, final_below);
            self.note_settled(settled, work)?;
            waiting_count -= settled;
            let waiting = lengthen(&mut self.waiting, waiting_count + 8 * settled);
            let costs = &mut self.costs[..];
            for &index in &self.settled[..settled] {
                let (here, (sides, moves)) = (costs[index as usize], around(index));
                let (found, mut new) = (&mut waiting[waiting_count..][..8], 0);
                rule.try_each(
                    #[inline(always)]
                    |direction, allowed| {
                        let to = moved(index, DIRECTIONS[direction], cols, sides);
                        let (before, offer) = (costs[to], here + moves[direction]);
                        costs[to] = before.min(select_unpredictable(allowed, offer, UNREACHED));
                        found[new] = to as u32;
                        new += usize::from(allowed & (before == UNREACHED));
                        before != SEA
                    },
                );
                waiting_count += new;
            }
        }
        Ok(())
    }

    /// Moves those of `count` waiting cells that cost less than `limit` to `settled`, and counts them.
    #[inline(always)]
    fn settle(&mut self, count: usize, limit: Cost) -> usize {
        let (settled, waiting) = (lengthen(&mut self.settled, count), &mut self.waiting[..count]);
        let mut moved = 0;
        for at in 0..count {
            let index = waiting[at];
            (settled[moved], waiting[at - moved]) = (index, index);
            moved += usize::from(self.costs[index as usize] < limit);
        }
        moved
    }

    #[inline(always)]
    fn note_settled(&mut self, count: usize, work: &Work) -> Result<()> {
        self.settled_count = count;
        self.allowance.cover(64 * count, work)?;
        self.pace.step(count, work)
    }
}

/// The index that a move leads to, in a raster of so many columns.
#[inline(always)]
fn moved(index: u32, (down, right): (i32, i32), cols: usize, [west, east]: [usize; 2]) -> usize {
    let row = (index as usize).wrapping_add_signed(down as isize * cols as isize);
    row.wrapping_add([west, 0, east][(right + 1) as usize])
}

#[inline(always)]
fn lengthen(list: &mut Vec<u32>, length: usize) -> &mut [u32] {
    if list.len() < length {
        list.resize(2 * length, 0);
    }
    list
}
