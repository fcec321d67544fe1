//! The search whose cost follows the shore: it moves whole cones from run to run, and never
//! visits a cell.

use super::cone::{Cone, Slopes};
use super::{Cost, Line, Spot, Stretch, Terrain, UNREACHED};
use crate::{Connectivity, Result, Work};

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
    queue: Queue,
    steps: u64,
}

impl RunSearch {
    /// Finds every cost from `source`, or returns false once that has taken `budget` steps.
    ///
    /// Time O(runs) when each run needs few cones, and O(budget) at worst; space the same.
    pub fn run<const ARMS: bool>(
        &mut self,
        terrain: &Terrain,
        slopes: Slopes<ARMS>,
        source: Spot,
        budget: u64,
        work: &Work,
    ) -> Result<bool> {
        let runs = terrain.runs();
        work.reserve(
            2 * (runs.len().saturating_sub(self.slots.capacity()) * size_of::<Slot>()) as u64,
            "a search",
        )?;
        let unused = Slot { cone: Cone::point(0, UNREACHED), next: NO_SLOT, waiting: false };
        self.slots.clear();
        self.slots.resize(runs.len(), unused);
        self.queue.restart(terrain.run_cost_bits());
        self.steps = 0;
        self.offer(slopes, source.run, Cone::point(source.col, 0));

        let cuts_corners = terrain.grid().connectivity == Connectivity::Eight;
        let mut next_check = STEPS_PER_CHECK.min(budget);
        while let Some((run, slot)) = self.queue.pop() {
            let Slot { cone, waiting, .. } = self.slots[slot as usize];
            if !waiting {
                continue;
            }
            if self.queue.is_later(cone.cost) {
                self.queue.push(cone.cost, (run, slot));
                continue;
            }
            self.slots[slot as usize].waiting = false;
            let here = &runs[run as usize];
            for touching in here.touching() {
                for next in touching {
                    let there = &runs[next as usize];
                    let moved = if ARMS && cuts_corners {
                        slopes.through(slopes.next_row(cone), there.first, there.last)
                    } else {
                        let (first, last) = here.shared_with(there);
                        let moved = slopes.next_row(slopes.through(cone, first, last));
                        if ARMS { slopes.through(moved, first, last) } else { moved }
                    };
                    self.offer(slopes, next, moved);
                }
            }
            terrain.seam_moves(run, |col, to, cost| {
                let crossed = Cone::point(to.col, slopes.at(cone, col) + cost);
                self.offer(slopes, to.run, crossed);
            });
            if self.steps >= next_check {
                if self.steps >= budget {
                    return Ok(false);
                }
                work.check()?;
                next_check = budget.min(self.steps + STEPS_PER_CHECK);
            }
        }
        Ok(true)
    }

    /// Adds `cone` to a run, unless a cone there covers it.
    #[inline(always)]
    fn offer<const ARMS: bool>(&mut self, slopes: Slopes<ARMS>, run: u32, cone: Cone) {
        self.steps += 1;
        let head = &mut self.slots[run as usize];
        if head.cone.cost == UNREACHED {
            (head.cone, head.waiting) = (cone, true);
            self.queue.push(cone.cost, (run, run));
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
        self.queue.push(cone.cost, (run, free));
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
    pub fn cost(&self, slopes: Slopes<true>, spot: Spot) -> Cost {
        let costs = self.cones(spot.run).map(|cone| slopes.at(cone, spot.col));
        costs.fold(UNREACHED, Cost::min)
    }

    /// See [`IslandSearch::lines_above`](super::IslandSearch::lines_above).
    #[inline]
    pub fn lines_above(
        &self,
        slopes: Slopes<true>,
        Stretch { run, mut first, last }: Stretch,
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

/// A ring of first-in, first-out buckets of `(run, slot)`, each for a window of costs. The order
/// is only roughly by cost, which may repeat work but never changes a result.
#[derive(Default)]
struct Queue {
    buckets: Vec<Vec<(u32, u32)>>,
    /// A bit for each bucket after the current one that holds something.
    occupied: u64,
    window_bits: u32,
    window: Cost,
    /// How much of the current bucket has been popped.
    popped: usize,
}

impl Queue {
    const BUCKETS: Cost = u64::BITS as Cost;

    fn restart(&mut self, window_bits: u32) {
        if self.occupied != 0 || self.popped != 0 {
            self.buckets.clear();
        }
        self.buckets.resize(Self::BUCKETS as usize, Vec::new());
        (self.occupied, self.window, self.popped) = (0, 0, 0);
        self.window_bits = window_bits;
    }

    #[inline]
    fn is_later(&self, cost: Cost) -> bool {
        cost >> self.window_bits > self.window
    }

    /// A cost beyond the ring comes up early, and must then be pushed again.
    #[inline]
    fn push(&mut self, cost: Cost, entry: (u32, u32)) {
        let ahead = ((cost >> self.window_bits) - self.window).clamp(0, Self::BUCKETS - 1);
        self.occupied |= 1 << ahead;
        self.buckets[((self.window + ahead) & (Self::BUCKETS - 1)) as usize].push(entry);
    }

    #[inline]
    fn pop(&mut self) -> Option<(u32, u32)> {
        loop {
            let bucket = &mut self.buckets[(self.window & (Self::BUCKETS - 1)) as usize];
            if let Some(&entry) = bucket.get(self.popped) {
                self.popped += 1;
                return Some(entry);
            }
            bucket.clear();
            self.popped = 0;
            self.occupied &= !1;
            if self.occupied == 0 {
                return None;
            }
            let ahead = self.occupied.trailing_zeros();
            self.occupied >>= ahead;
            self.window += Cost::from(ahead);
        }
    }
}
