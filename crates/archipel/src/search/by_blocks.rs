//! The search for open land on which cones fail, as on a globe, whose rows all differ.
//!
//! Runs are cut into blocks. A block whose costs fell spreads them along itself and passes them to
//! the rows above and below, several cells an instruction. Blocks take turns by windows of cost,
//! and within a window in sweeps down and up the island.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    Cost, Spot, Stretch, Terrain, UNREACHED,
    cell_costs::CellCosts,
    relax::{pass_on, spread},
};
use crate::{Connectivity, Result, Work, simd::vectorized};

/// Blocks are cut at multiples of this many columns.
const BLOCK: u32 = 256;
/// A turn is a window, and in this many low bits a sweep, downward when even.
const SWEEP_BITS: u32 = 16;
const NO_TURN: u64 = u64::MAX;
const BLOCKS_PER_CHECK: u32 = 1 << 14;

/// The blocks that wait for a turn.
#[derive(Default)]
pub(super) struct BlockSearch {
    /// What to add, with wrapping, to each run's block numbers to index `turns`.
    offsets: Vec<usize>,
    turns: Vec<u64>,
    /// From the high bits to the low: turn, place in the sweep and block.
    queue: BinaryHeap<Reverse<u128>>,
    window_bits: u32,
    /// The turn and the run being served.
    turn: u64,
    run: u32,
}

impl BlockSearch {
    /// Finds every cost from `source`. Space O(cells); time a few passes over each block.
    pub fn run(
        &mut self,
        terrain: &Terrain,
        cells: &mut CellCosts,
        source: Spot,
        work: &Work,
    ) -> Result<()> {
        let length = pack(terrain, 1, &mut cells.offsets);
        cells.reset(length, UNREACHED, work)?;
        self.turns.clear();
        self.turns.resize(pack(terrain, BLOCK, &mut self.offsets), NO_TURN);
        self.queue.clear();
        let widest = terrain.costs.dearest().ilog2() + (4 * BLOCK).ilog2();
        (self.window_bits, self.turn, self.run) = ((terrain.run_cost_bits() + 2).min(widest), 0, 0);
        self.lower(cells, source, 0);
        while vectorized!(_ => self.take_turns(terrain, cells)) {
            work.check()?;
        }
        Ok(())
    }

    /// Serves waiting blocks until it is time for a check, and says whether more may wait.
    #[inline(always)]
    fn take_turns(&mut self, terrain: &Terrain, cells: &mut CellCosts) -> bool {
        for _ in 0..BLOCKS_PER_CHECK {
            let Some(Reverse(entry)) = self.queue.pop() else { return false };
            let (turn, block) = ((entry >> 64) as u64, entry as u32);
            let run = sweep_order(turn, (entry >> 32) as u32);
            let awaited = self.awaited(run, block);
            if *awaited == turn {
                *awaited = NO_TURN;
                (self.turn, self.run) = (turn, run);
                let (here, start) = (&terrain.runs()[run as usize], block * BLOCK);
                let block = Stretch {
                    run,
                    first: here.first.max(start),
                    last: here.last.min(start + (BLOCK - 1)),
                };
                self.move_across(terrain, cells, block);
                self.move_up_and_down(terrain, cells, block);
            }
        }
        true
    }

    #[inline(always)]
    fn move_across(&mut self, terrain: &Terrain, cells: &mut CellCosts, block: Stretch) {
        let Stretch { run, first, last } = block;
        let here = &terrain.runs()[run as usize];
        let (across, range) = (terrain.costs.row(here.row).across, cells.range(block));
        spread(&mut cells.costs[range], across);
        let mut cross = |col, to, cost| self.lower(cells, to, cells.at(Spot { run, col }) + cost);
        if first > here.first {
            cross(first, Spot { run, col: first - 1 }, across);
        }
        if last < here.last {
            cross(last, Spot { run, col: last + 1 }, across);
        }
        if first == 0 || last == terrain.grid().cols - 1 {
            terrain.seam_moves(run, cross);
        }
    }

    #[inline(always)]
    fn move_up_and_down(&mut self, terrain: &Terrain, cells: &mut CellCosts, block: Stretch) {
        let (run, here) = (block.run, &terrain.runs()[block.run as usize]);
        let reach = u32::from(terrain.grid().connectivity == Connectivity::Eight);
        for touching in here.touching() {
            let nearest = terrain.reaching(touching.clone(), block.first.saturating_sub(reach));
            for next in nearest..touching.end {
                let there = &terrain.runs()[next as usize];
                if there.first > block.last + reach {
                    break;
                }
                // Moves start in `left..=right`, and may end in `open`.
                let left = block.first.max(there.first.saturating_sub(reach));
                let right = block.last.min(there.last + reach);
                let open =
                    if reach == 1 { (there.first, there.last) } else { here.shared_with(there) };
                let moves = terrain.costs.row(here.row.min(there.row));
                if left > open.0 {
                    let cost = cells.at(Spot { run, col: left }) + moves.diagonal;
                    self.lower(cells, Spot { run: next, col: left - 1 }, cost);
                }
                if right < open.1 {
                    let cost = cells.at(Spot { run, col: right }) + moves.diagonal;
                    self.lower(cells, Spot { run: next, col: right + 1 }, cost);
                }
                let (first, last) = (left.max(open.0), right.min(open.1));
                if first <= last {
                    let source = cells.range(Stretch { run, first: left, last: right });
                    let target = cells.range(Stretch { run: next, first, last });
                    let [source, target] = cells
                        .costs
                        .get_disjoint_mut([source, target])
                        .expect("runs do not overlap");
                    let least = pass_on(source, (first - left) as usize, target, moves);
                    if least != UNREACHED {
                        self.enqueue(next, first / BLOCK, least);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn lower(&mut self, cells: &mut CellCosts, spot: Spot, cost: Cost) {
        let index = cells.index(spot);
        if cost < cells.costs[index] {
            cells.costs[index] = cost;
            self.enqueue(spot.run, spot.col / BLOCK, cost);
        }
    }

    /// Gives a block in which a cell fell to `cost` the first turn that suits it.
    #[inline(always)]
    fn enqueue(&mut self, run: u32, block: u32, cost: Cost) {
        let passed = sweep_order(self.turn, run) < sweep_order(self.turn, self.run);
        let window = ((cost >> self.window_bits) as u64) << SWEEP_BITS;
        let turn = window.max(self.turn + u64::from(passed));
        let awaited = self.awaited(run, block);
        if turn < *awaited {
            *awaited = turn;
            let place = u64::from(sweep_order(turn, run)) << 32 | u64::from(block);
            self.queue.push(Reverse(u128::from(turn) << 64 | u128::from(place)));
        }
    }

    #[inline(always)]
    fn awaited(&mut self, run: u32, block: u32) -> &mut u64 {
        &mut self.turns[self.offsets[run as usize].wrapping_add(block as usize)]
    }
}

/// Lays the runs end to end, in units of `width` columns. Returns the number of units.
fn pack(terrain: &Terrain, width: u32, offsets: &mut Vec<usize>) -> usize {
    let mut length = 0usize;
    offsets.clear();
    offsets.extend(terrain.runs().iter().map(|run| {
        let offset = length.wrapping_sub((run.first / width) as usize);
        length = offset.wrapping_add((run.last / width) as usize + 1);
        offset
    }));
    length
}

/// A run's place in a sweep; also the inverse of that.
#[inline(always)]
fn sweep_order(turn: u64, run: u32) -> u32 {
    if turn.is_multiple_of(2) { run } else { !run }
}
