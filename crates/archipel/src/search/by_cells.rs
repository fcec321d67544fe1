//! The search for ragged islands, whose runs are too short to save work. It visits each cell of a
//! raster once, with no heap and hardly a branch.

use std::hint::select_unpredictable;

use super::{
    Cost, Spot, Terrain, UNREACHED,
    cell_costs::{CellCosts, FILL_CHUNK},
    frame::{Around, Frame, SEA},
};
use crate::{Connectivity, Result, Work, work::Pace};

/// The search's working memory. Cells are listed before it is known whether they are wanted, so
/// each list is longer than the part in use.
#[derive(Default)]
pub(super) struct CellSearch {
    waiting: Vec<u32>,
    /// The cells whose costs became final last.
    settled: Vec<u32>,
    settled_count: usize,
    /// In steps, the land not yet reached.
    open: Vec<bool>,
    pace: Pace,
}

impl CellSearch {
    /// Finds every cost from `source`, in `cells` as `frame` drew them. Time and space O(raster).
    pub fn run(
        &mut self,
        terrain: &Terrain,
        frame: Frame,
        cells: &mut CellCosts,
        source: Spot,
        work: &Work,
    ) -> Result<()> {
        let (source, costs) = (cells.index(source), &mut cells.costs[..]);
        self.open.clear();
        for (index, chunk) in costs.chunks_mut(FILL_CHUNK).enumerate() {
            if index > 0 {
                work.check()?;
            }
            if terrain.costs.counts_steps() {
                self.open.extend(chunk.iter().map(|&cost| cost >= 0));
            } else {
                // The sign bit, spread over the word, keeps the sea.
                chunk.iter_mut().for_each(|cost| *cost = (*cost >> 63) | UNREACHED);
            }
        }
        costs[source] = 0;
        lengthen(&mut self.waiting, 1)[0] = source as u32;
        match frame.around_all(terrain.costs) {
            Some(around) => self.spread(terrain, frame, costs, move |_| around, work),
            None => {
                self.spread(terrain, frame, costs, |index| frame.around(terrain.costs, index), work)
            }
        }
    }

    /// The first of the dearest cells, which were among the last to be settled.
    pub fn farthest(&self, cells: &CellCosts) -> Option<u32> {
        let last = self.settled[..self.settled_count].iter().copied();
        last.min_by_key(|&index| (-cells.costs[index as usize], index))
    }

    /// Spreads the costs from the one waiting cell.
    fn spread(
        &mut self,
        terrain: &Terrain,
        frame: Frame,
        costs: &mut [Cost],
        around: impl Fn(u32) -> Around,
        work: &Work,
    ) -> Result<()> {
        match (terrain.costs.counts_steps(), terrain.grid().connectivity) {
            (true, Connectivity::Four) => self.breadth_first::<false>(frame, costs, around, work),
            (true, Connectivity::Eight) => self.breadth_first::<true>(frame, costs, around, work),
            (false, Connectivity::Four) => self.cheapest_first::<false>(frame, costs, around, work),
            (false, Connectivity::Eight) => self.cheapest_first::<true>(frame, costs, around, work),
        }
    }

    #[inline(never)]
    fn breadth_first<const EIGHT: bool>(
        &mut self,
        frame: Frame,
        costs: &mut [Cost],
        around: impl Fn(u32) -> Around,
        work: &Work,
    ) -> Result<()> {
        self.open[self.waiting[0] as usize] = false;
        let (mut waiting_count, mut steps, cols) = (1, 0, frame.cols as usize);
        while waiting_count > 0 {
            std::mem::swap(&mut self.waiting, &mut self.settled);
            self.note_settled(std::mem::take(&mut waiting_count), work)?;
            let (waiting, open) =
                (lengthen(&mut self.waiting, 8 * self.settled_count), &mut self.open[..]);
            for &index in &self.settled[..self.settled_count] {
                let ([west, east], index) = (around(index).sides, index as usize);
                costs[index] = steps;
                let (north, south) = (index - cols, index + cols);
                let moves = [
                    (north, 0),
                    (index, west),
                    (index, east),
                    (south, 0),
                    (north, west),
                    (north, east),
                    (south, west),
                    (south, east),
                ];
                let (found, mut new) = (&mut waiting[waiting_count..][..8], 0);
                for (row, side) in &moves[..if EIGHT { 8 } else { 4 }] {
                    let to = row.wrapping_add(*side);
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
        frame: Frame,
        costs: &mut [Cost],
        around: impl Fn(u32) -> Around,
        work: &Work,
    ) -> Result<()> {
        let (mut waiting_count, mut final_below, cols) = (1, 0, frame.cols as usize);
        while waiting_count > 0 {
            final_below += frame.cheapest;
            let moved = self.settle(waiting_count, |index| costs[index as usize] < final_below);
            self.note_settled(moved, work)?;
            waiting_count -= moved;
            let waiting = lengthen(&mut self.waiting, waiting_count + 8 * moved);
            for &index in &self.settled[..moved] {
                let (Around { sides: [west, east], above, level }, index) =
                    (around(index), index as usize);
                let (here, found, mut new) = (costs[index], &mut waiting[waiting_count..][..8], 0);
                // Makes a move if it is allowed, and says whether a diagonal may pass its end.
                let mut reach = |row: usize, side: usize, cost: Cost, allowed: bool| {
                    let to = row.wrapping_add(side);
                    let before = costs[to];
                    costs[to] = before.min(select_unpredictable(allowed, here + cost, UNREACHED));
                    found[new] = to as u32;
                    new += usize::from(allowed & (before == UNREACHED));
                    EIGHT | (before != SEA)
                };
                let north_open = reach(index - cols, 0, above.down, true);
                let west_open = reach(index, west, level.across, true);
                let east_open = reach(index, east, level.across, true);
                let south_open = reach(index + cols, 0, level.down, true);
                reach(index - cols, west, above.diagonal, north_open & west_open);
                reach(index - cols, east, above.diagonal, north_open & east_open);
                reach(index + cols, west, level.diagonal, south_open & west_open);
                reach(index + cols, east, level.diagonal, south_open & east_open);
                waiting_count += new;
            }
        }
        Ok(())
    }

    /// Moves the final ones of `count` waiting cells to `settled`, and says how many they are.
    #[inline(always)]
    fn settle(&mut self, count: usize, is_final: impl Fn(u32) -> bool) -> usize {
        let (settled, waiting) = (lengthen(&mut self.settled, count), &mut self.waiting[..count]);
        let mut moved = 0;
        for at in 0..count {
            let index = waiting[at];
            (settled[moved], waiting[at - moved]) = (index, index);
            moved += usize::from(is_final(index));
        }
        moved
    }

    #[inline(always)]
    fn note_settled(&mut self, count: usize, work: &Work) -> Result<()> {
        self.settled_count = count;
        self.pace.step(count, work)
    }
}

#[inline(always)]
fn lengthen(list: &mut Vec<u32>, length: usize) -> &mut [u32] {
    if list.len() < length {
        list.resize(2 * length, 0);
    }
    list
}
