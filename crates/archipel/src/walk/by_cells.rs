//! The search that keeps a cost for every cell. It serves any moves, so also a globe's.
//!
//! Runs are cut into blocks. A block whose costs fell spreads them along itself and passes them to
//! the rows above and below, many cells an instruction. Blocks take turns by windows of cost, and
//! within a window in sweeps down and up the island.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{Cost, Line, Spot, Stretch, Terrain, UNREACHED};
use crate::{Connectivity, Result, Work, simd::vectorized};

/// Blocks are cut at multiples of this many columns.
const BLOCK: u32 = 64;
/// A turn is a window, and in this many low bits a sweep, downward when even.
const SWEEP_BITS: u32 = 16;
const NO_TURN: u64 = u64::MAX;
const BLOCKS_PER_CHECK: u32 = 1 << 14;

/// What to add to a run's columns, and to its blocks' numbers, to index the arrays.
#[derive(Clone, Copy)]
struct Offsets {
    cell: usize,
    block: usize,
}

#[derive(Default)]
pub(super) struct CellSearch {
    costs: Vec<Cost>,
    offsets: Vec<Offsets>,
    /// The turn that each block waits for.
    turns: Vec<u64>,
    /// From the high bits to the low: turn, run (inverted on the way up) and block.
    queue: BinaryHeap<Reverse<u128>>,
    window_bits: u32,
    turn: u64,
    run: u32,
}

impl CellSearch {
    /// Finds every cost from `source`. Space O(cells); time a few passes over each block.
    pub fn run(&mut self, terrain: &Terrain, source: Spot, work: &Work) -> Result<()> {
        self.restart(terrain, work)?;
        self.lower(source, 0);
        while !self.queue.is_empty() {
            if vectorized!(_ => self.take_turns(terrain)) == BLOCKS_PER_CHECK {
                work.check()?;
            }
        }
        Ok(())
    }

    fn restart(&mut self, terrain: &Terrain, work: &Work) -> Result<()> {
        let (mut cells, mut blocks) = (0usize, 0usize);
        self.offsets.clear();
        self.offsets.extend(terrain.runs().iter().map(|run| {
            let (first, last) = (run.first as usize, run.last as usize);
            let (first_block, last_block) = (first / BLOCK as usize, last / BLOCK as usize);
            let offsets = Offsets {
                cell: cells.wrapping_sub(first),
                block: blocks.wrapping_sub(first_block),
            };
            cells += last - first + 1;
            blocks += last_block - first_block + 1;
            offsets
        }));
        self.costs.clear();
        if cells > self.costs.capacity() {
            self.costs = Vec::new();
            work.reserve(8 * (cells + blocks) as u64, "searching an island cell by cell")?;
            self.costs.reserve_exact(cells);
        }
        while self.costs.len() < cells {
            if !self.costs.is_empty() {
                work.check()?;
            }
            self.costs.resize(cells.min(self.costs.len() + (1 << 21)), UNREACHED);
        }
        self.turns.clear();
        self.turns.resize(blocks, NO_TURN);
        self.queue.clear();
        let widest = terrain.costs.dearest().ilog2() + (4 * BLOCK).ilog2();
        (self.window_bits, self.turn, self.run) = (terrain.window_bits(4).min(widest), 0, 0);
        Ok(())
    }

    /// Serves waiting blocks until it is time for a check, and says how many.
    #[inline(always)]
    fn take_turns(&mut self, terrain: &Terrain) -> u32 {
        for served in 0..BLOCKS_PER_CHECK {
            let Some(Reverse(entry)) = self.queue.pop() else { return served };
            let (turn, block) = ((entry >> 64) as u64, entry as u32);
            let run = sweep_order(turn, (entry >> 32) as u32);
            let awaited = self.awaited(run, block);
            if *awaited == turn {
                *awaited = NO_TURN;
                (self.turn, self.run) = (turn, run);
                self.serve(terrain, run, block);
            }
        }
        BLOCKS_PER_CHECK
    }

    #[inline(always)]
    fn serve(&mut self, terrain: &Terrain, run: u32, block: u32) {
        let here = &terrain.runs()[run as usize];
        let (first, last) =
            (here.first.max(block * BLOCK), here.last.min(block * BLOCK + (BLOCK - 1)));
        let across = terrain.costs.row(here.row).across;
        spread(self.cells(run, first, last), across);
        if first > here.first {
            self.lower(Spot { run, col: first - 1 }, self.cost(Spot { run, col: first }) + across);
        }
        if last < here.last {
            self.lower(Spot { run, col: last + 1 }, self.cost(Spot { run, col: last }) + across);
        }
        if first == 0 || last == terrain.grid().cols - 1 {
            terrain.seam_moves(run, |col, to, cost| {
                self.lower(to, self.cost(Spot { run, col }) + cost)
            });
        }

        let reach = u32::from(terrain.grid().connectivity == Connectivity::Eight);
        for touching in here.touching() {
            for next in
                terrain.reaching(touching.clone(), first.saturating_sub(reach))..touching.end
            {
                let there = &terrain.runs()[next as usize];
                if there.first > last + reach {
                    break;
                }
                let from =
                    (first.max(there.first.saturating_sub(reach)), last.min(there.last + reach));
                let open =
                    if reach == 1 { (there.first, there.last) } else { here.shared_with(there) };
                let moves = terrain.costs.row(here.row.min(there.row));
                // A diagonal from either end of the source reaches one cell beyond it.
                let (left, right) = from;
                if left > open.0 {
                    let cost = self.cost(Spot { run, col: left }) + moves.diagonal;
                    self.lower(Spot { run: next, col: left - 1 }, cost);
                }
                if right < open.1 {
                    let cost = self.cost(Spot { run, col: right }) + moves.diagonal;
                    self.lower(Spot { run: next, col: right + 1 }, cost);
                }
                let (first, last) = (left.max(open.0), right.min(open.1));
                if first <= last {
                    let ranges = [self.range(run, left, right), self.range(next, first, last)];
                    let [source, target] =
                        self.costs.get_disjoint_mut(ranges).expect("runs do not overlap");
                    let least = pass_on(
                        source,
                        (first - left) as usize,
                        target,
                        moves.down,
                        moves.diagonal,
                    );
                    if least != UNREACHED {
                        self.enqueue(next, block, least);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn lower(&mut self, spot: Spot, cost: Cost) {
        let index = self.index(spot.run, spot.col);
        if cost < self.costs[index] {
            self.costs[index] = cost;
            self.enqueue(spot.run, spot.col / BLOCK, cost);
        }
    }

    /// Gives a block in which a cell fell to `cost` the first turn that suits it.
    #[inline(always)]
    fn enqueue(&mut self, run: u32, block: u32, cost: Cost) {
        let passed = sweep_order(self.turn, run) < sweep_order(self.turn, self.run);
        let turn =
            (((cost >> self.window_bits) as u64) << SWEEP_BITS).max(self.turn + u64::from(passed));
        let awaited = self.awaited(run, block);
        if turn < *awaited {
            *awaited = turn;
            let place = u64::from(sweep_order(turn, run)) << 32 | u64::from(block);
            self.queue.push(Reverse(u128::from(turn) << 64 | u128::from(place)));
        }
    }

    #[inline(always)]
    fn awaited(&mut self, run: u32, block: u32) -> &mut u64 {
        &mut self.turns[self.offsets[run as usize].block.wrapping_add(block as usize)]
    }

    #[inline(always)]
    fn index(&self, run: u32, col: u32) -> usize {
        self.offsets[run as usize].cell.wrapping_add(col as usize)
    }

    #[inline(always)]
    fn range(&self, run: u32, first: u32, last: u32) -> std::ops::Range<usize> {
        self.index(run, first)..self.index(run, last) + 1
    }

    #[inline(always)]
    fn cells(&mut self, run: u32, first: u32, last: u32) -> &mut [Cost] {
        let range = self.range(run, first, last);
        &mut self.costs[range]
    }

    #[inline(always)]
    pub fn cost(&self, spot: Spot) -> Cost {
        self.costs[self.index(spot.run, spot.col)]
    }

    /// See [`Search::lines_above`](super::Search::lines_above).
    #[inline]
    pub fn lines_above(&self, stretch: Stretch, limit: Cost, mut each: impl FnMut(Line, u32, u32)) {
        let mut costs = &self.costs[self.range(stretch.run, stretch.first, stretch.last)];
        while let Some(skipped) = costs.iter().position(|&cost| cost > limit) {
            costs = &costs[skipped..];
            let slope = costs.get(1).map_or(0, |next| next - costs[0]);
            let even =
                costs.windows(2).take_while(|pair| pair[1] - pair[0] == slope && pair[1] > limit);
            let (first, more) = (stretch.last + 1 - costs.len() as u32, even.count());
            each(Line::through(first, costs[0], slope), first, first + more as u32);
            costs = &costs[more + 1..];
        }
    }
}

/// A run's place in a sweep; also the inverse of that.
#[inline(always)]
fn sweep_order(turn: u64, run: u32) -> u32 {
    if turn.is_multiple_of(2) { run } else { !run }
}

/// Applies the moves along a block.
#[inline(always)]
fn spread(costs: &mut [Cost], across: Cost) {
    let (mut rightward, mut leftward) = (0, 0);
    for (left, right) in costs.iter().zip(&costs[1..]) {
        rightward |= across - (right - left);
        leftward |= across + (right - left);
    }
    let carry = |before: Cost, cost: &mut Cost| {
        *cost = (*cost).min(before + across);
        *cost
    };
    if rightward < 0 {
        costs.iter_mut().fold(UNREACHED, carry);
    }
    if leftward < 0 {
        costs.iter_mut().rev().fold(UNREACHED, carry);
    }
}

/// Applies the moves from `source` to `target`, which lies along it from `source[offset]` on.
/// Returns the least cost that changed, or `UNREACHED`.
#[inline(always)]
fn pass_on(
    source: &[Cost],
    offset: usize,
    target: &mut [Cost],
    down: Cost,
    diagonal: Cost,
) -> Cost {
    let offer = |left: Cost, over: Cost, right: Cost, cost: &mut Cost| {
        let offered = (over + down).min(left.min(right) + diagonal);
        let changed = if offered < *cost { offered } else { UNREACHED };
        *cost = offered.min(*cost);
        changed
    };
    let mut least = UNREACHED;
    let last = target.len() - 1;
    for end in [0, last] {
        let at = offset + end;
        let beside = |at: usize| source.get(at).copied().unwrap_or(UNREACHED);
        least = least.min(offer(
            beside(at.wrapping_sub(1)),
            source[at],
            beside(at + 1),
            &mut target[end],
        ));
    }
    if last > 1 {
        let source = &source[offset..];
        let sources = source.iter().zip(&source[1..]).zip(&source[2..]);
        for (((&left, &over), &right), cost) in sources.zip(&mut target[1..last]) {
            least = least.min(offer(left, over, right, cost));
        }
    }
    least
}
