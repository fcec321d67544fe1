//! The search whose time follows the shore, for long runs on a plane: it moves whole cones from run
//! to run, and never visits a cell.

mod cone;

use cone::Cone;
pub(super) use cone::Slopes;

use crate::{
    Result, Work,
    search::{Allowance, Cost, Line, LinkedIsland, Queue, RunCell, RunPart, UNREACHED, refill},
};

const NO_SLOT: u32 = u32::MAX;
/// Steps between two looks at the budget and for a cancellation.
const STEPS_PER_CHECK: u64 = 1 << 16;

/// A link in a run's list of cones. An unused one costs `UNREACHED`.
#[derive(Clone, Copy)]
struct Slot {
    cone: Cone,
    next: u32,
    /// The cone has yet to be passed to the neighbouring runs.
    waiting: bool,
}

/// A run's costs are the least of a few cones.
#[derive(Default)]
pub(super) struct RunSearch {
    /// Slot `i` heads the list of run `i`; the later slots lengthen lists.
    slots: Vec<Slot>,
    /// Runs and their slots, by windows of cost. That order may repeat work, but changes no result.
    queue: Queue<(u32, u32)>,
    batch: Vec<(u64, (u32, u32))>,
    window_bits: u32,
    steps: u64,
    allowance: Allowance,
}

impl RunSearch {
    /// Finds every cost from `source`, or returns false once that has taken `budget` steps.
    ///
    /// Time O(runs) when each run needs few cones, and O(budget) at worst; space the same.
    pub fn run<const ARMS: bool>(
        &mut self,
        island: &LinkedIsland,
        slopes: Slopes<ARMS>,
        source: RunCell,
        budget: u64,
        work: &Work,
    ) -> Result<bool> {
        let unused = Slot { cone: Cone::point(0, UNREACHED), next: NO_SLOT, waiting: false };
        refill(&mut self.slots, island.runs().len(), unused, work)?;
        self.queue.clear();
        (self.window_bits, self.steps) = (island.run_cost_bits(), 0);
        self.offer(slopes, source.run, Cone::point(source.col, 0));

        let (mut batch, mut next_check) = (std::mem::take(&mut self.batch), 0);
        while self.queue.pop_all(&mut batch).is_some() {
            for &(_, (run, slot)) in &batch {
                if self.steps >= next_check {
                    if self.steps >= budget {
                        return Ok(false);
                    } else if next_check > 0 {
                        work.check()?;
                    }
                    self.allowance.cover(size_of_val(&self.slots[..]), work)?;
                    next_check = budget.min(self.steps + STEPS_PER_CHECK);
                }
                let Slot { cone, waiting, .. } = &mut self.slots[slot as usize];
                if let (true, cone) = (std::mem::take(waiting), *cone) {
                    self.pass_on(island, slopes, run, cone);
                }
            }
        }
        self.batch = batch;
        Ok(true)
    }

    /// Offers a cone of a run to each run that it touches.
    #[inline(always)]
    fn pass_on<const ARMS: bool>(
        &mut self,
        island: &LinkedIsland,
        slopes: Slopes<ARMS>,
        run: u32,
        cone: Cone,
    ) {
        let here = &island.runs()[run as usize];
        for touching in here.touching() {
            for next in touching {
                let there = &island.runs()[next as usize];
                let moved = if ARMS && island.costs.diagonals.allow(false, false) {
                    slopes.through(slopes.next_row(cone), there.first, there.last)
                } else {
                    let (first, last) = here.shared_with(there);
                    let moved = slopes.next_row(slopes.through(cone, first, last));
                    if ARMS { slopes.through(moved, first, last) } else { moved }
                };
                self.offer(slopes, next, moved);
            }
        }
        if island.grid().wrap {
            island.seam_moves(run, |col, to, cost| {
                self.offer(slopes, to.run, Cone::point(to.col, slopes.at(cone, col) + cost));
            });
        }
    }

    /// Adds `cone` to a run, unless a cone there covers it.
    #[inline(always)]
    fn offer<const ARMS: bool>(&mut self, slopes: Slopes<ARMS>, run: u32, cone: Cone) {
        self.steps += 1;
        let head = &mut self.slots[run as usize];
        if head.cone.cost == UNREACHED {
            (head.cone, head.waiting) = (cone, true);
            self.queue.push(cone.cost as u64 >> self.window_bits, (run, run));
        } else if !slopes.covers(head.cone, cone) {
            self.offer_to_list(slopes, run, cone);
        }
    }

    fn offer_to_list<const ARMS: bool>(&mut self, slopes: Slopes<ARMS>, run: u32, mut cone: Cone) {
        let (mut at, mut free, mut replaces) = (run, NO_SLOT, false);
        while at != NO_SLOT {
            self.steps += 1;
            let slot = &mut self.slots[at as usize];
            if slot.cone.cost != UNREACHED {
                if !replaces && slopes.covers(slot.cone, cone) {
                    return;
                }
                if let Some(merged) = slopes.merged(slot.cone, cone) {
                    (cone, replaces) = (merged, true);
                    (slot.cone.cost, slot.waiting) = (UNREACHED, false);
                }
            }
            if free == NO_SLOT && slot.cone.cost == UNREACHED {
                free = at;
            }
            at = slot.next;
        }
        if free == NO_SLOT {
            free = self.slots.len() as u32;
            self.slots.push(self.slots[run as usize]);
            self.slots[run as usize].next = free;
        }
        let slot = &mut self.slots[free as usize];
        (slot.cone, slot.waiting) = (cone, true);
        self.queue.push(cone.cost as u64 >> self.window_bits, (run, free));
    }

    /// A run's cones. The head of a list is never unused.
    #[inline]
    fn cones(&self, run: u32) -> impl Iterator<Item = Cone> + Clone {
        let head = self.slots.get(run as usize);
        std::iter::successors(head, |slot| self.slots.get(slot.next as usize))
            .map(|slot| slot.cone)
            .filter(|cone| cone.cost != UNREACHED)
    }

    #[inline]
    pub fn cost(&self, slopes: Slopes<true>, cell: RunCell) -> Cost {
        let costs = self.cones(cell.run).map(|cone| slopes.at(cone, cell.col));
        costs.fold(UNREACHED, Cost::min)
    }

    /// See [`IslandSearch::lines_above`](super::IslandSearch::lines_above).
    #[inline]
    pub fn lines_above(
        &self,
        slopes: Slopes<true>,
        RunPart { run, mut first, last }: RunPart,
        limit: Cost,
        mut each: impl FnMut(Line, u32, u32),
    ) {
        let head = self.slots[run as usize];
        if slopes.at(head.cone, first).max(slopes.at(head.cone, last)) <= limit {
            return;
        }
        while first <= last {
            let (mut line, mut end) = slopes.line_from(head.cone, first);
            end = end.min(last);
            if head.next != NO_SLOT {
                let lines = self.cones(run).map(|cone| slopes.line_from(cone, first));
                for (other, other_end) in lines.clone() {
                    end = end.min(other_end);
                    if (other.at(first), other.at(first + 1)) < (line.at(first), line.at(first + 1))
                    {
                        line = other;
                    }
                }
                end = lines.fold(end, |end, (other, _)| line.lowest_until(other, first, end));
            }
            if let Some((from, to)) = line.above(limit, first, end) {
                each(line, from, to);
            }
            first = end + 1;
        }
    }
}
