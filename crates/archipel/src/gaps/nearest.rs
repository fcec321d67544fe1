//! The search for the shortest gap from each owner, or from any.

use std::sync::{
    Mutex, PoisonError,
    atomic::{
        AtomicU32, AtomicU64,
        Ordering::{Acquire, Relaxed, Release},
    },
};

use fearless_simd::{prelude::*, u32x16};

use super::{
    Gap, Gauge, Shores,
    gauge::{LANES, Lanes},
    tree::{Node, Visitor},
};
use crate::{
    Result,
    simd::{ones, vectorized},
};

/// The shortest gap from each of owners 1 to `owners` to another in its group.
pub(crate) fn nearest_of_each(
    shores: &Shores,
    gauge: &Gauge,
    owners: u32,
) -> Result<Vec<Option<Gap>>> {
    search(shores, gauge, owners, u32::MAX)
}

/// The shortest gap of all.
pub(crate) fn shortest(shores: &Shores, gauge: &Gauge) -> Result<Option<Gap>> {
    Ok(search(shores, gauge, 1, 0)?[0])
}

/// Owner `n` competes for record `(n - 1) & record_mask`.
fn search(
    shores: &Shores,
    gauge: &Gauge,
    records: u32,
    record_mask: u32,
) -> Result<Vec<Option<Gap>>> {
    let records: Vec<Record> = (0..records).map(|_| Record::default()).collect();
    shores.in_batches(|leaves| {
        let mut stack = Vec::with_capacity(64);
        vectorized!(simd => for leaf in leaves {
            let from = shores.lanes(leaf);
            let mut quest = Quest::new(simd, shores, gauge, from, &records, record_mask);
            if quest.open != 0 {
                shores.tree.walk(leaf, quest.open, gauge, &mut stack, &mut quest);
                for lane in ones(quest.improved) {
                    records[quest.records[lane as usize] as usize].offer(quest.found[lane as usize]);
                }
            }
        });
        Ok(())
    })?;
    Ok(records
        .into_iter()
        .map(|record| record.best.into_inner().unwrap_or_else(PoisonError::into_inner))
        .collect())
}

/// The best gap so far, with a copy of its cost and row that threads read without the lock.
struct Record {
    best: Mutex<Option<Gap>>,
    cost: AtomicU64,
    row: AtomicU32,
}

impl Default for Record {
    fn default() -> Self {
        Self { best: Mutex::new(None), cost: f64::INFINITY.to_bits().into(), row: u32::MAX.into() }
    }
}

impl Record {
    #[inline(always)]
    fn reach(&self, row: i32) -> f64 {
        // An old cost with a newer row is safe: the newer gap beats the old one.
        let cost = f64::from_bits(self.cost.load(Acquire));
        reach_to_beat(cost, self.row.load(Relaxed), row)
    }

    #[inline(always)]
    fn offer(&self, gap: Option<Gap>) {
        let Some(gap) = gap.filter(|gap| gap.cost().to_bits() <= self.cost.load(Relaxed)) else {
            return;
        };
        let mut best = self.best.lock().unwrap_or_else(PoisonError::into_inner);
        if best.is_none_or(|best| gap < best) {
            *best = Some(gap);
            self.row.store(gap.from().row, Relaxed);
            self.cost.store(gap.cost().to_bits(), Release);
        }
    }
}

/// The most that a gap from `row` may cost to beat one from `best_row`: a lower row loses ties.
#[inline(always)]
fn reach_to_beat(cost: f64, best_row: u32, row: i32) -> f64 {
    // The float just below `cost`; below zero, the subtraction would wrap.
    let below = if cost > 0.0 { f64::from_bits(cost.to_bits().wrapping_sub(1)) } else { -1.0 };
    if row as u32 > best_row { below } else { cost }
}

/// The search from the runs of one leaf.
struct Quest<'a, S> {
    simd: S,
    shores: &'a Shores<'a>,
    gauge: &'a Gauge<'a>,
    from: Lanes<'a>,
    records: [u32; LANES],
    reach: [f64; LANES],
    farthest: f64,
    /// The lanes that may beat their records, and those that have found a gap that may.
    open: u64,
    improved: u64,
    found: [Option<Gap>; LANES],
}

impl<'a, S: Simd> Quest<'a, S> {
    #[inline(always)]
    fn new(
        simd: S,
        shores: &'a Shores,
        gauge: &'a Gauge,
        from: Lanes<'a>,
        records: &[Record],
        record_mask: u32,
    ) -> Self {
        let record_of = from.owners.map(|owner| owner.wrapping_sub(1) & record_mask);
        let (mut reach, mut open, mut farthest) = ([-1.0; LANES], 0, -1.0);
        for lane in 0..from.used.count_ones() as usize {
            let cost = records[record_of[lane] as usize].reach(from.rows[lane]);
            let can_gain = cost >= gauge.floor(from.rows[lane]);
            reach[lane] = if can_gain { cost } else { -1.0 };
            open |= u64::from(can_gain) << lane;
            farthest = if reach[lane] > farthest { reach[lane] } else { farthest };
        }
        Self {
            simd,
            shores,
            gauge,
            from,
            records: record_of,
            reach,
            farthest,
            open,
            improved: 0,
            found: [None; LANES],
        }
    }

    #[inline(always)]
    fn not_of(&self, lanes: &Lanes, owner: u32) -> u64 {
        !u32x16::from_slice(self.simd, lanes.owners).simd_eq(owner).to_bitmask()
    }
}

impl<S: Simd> Visitor for Quest<'_, S> {
    #[inline(always)]
    fn enter(&mut self, node: &Node, among: u64) -> u64 {
        let among = among & self.not_of(&self.from, node.owner);
        self.gauge.near(self.simd, &self.from, among, node.extent, &self.reach)
    }

    #[inline(always)]
    fn visit(&mut self, leaf: u32, lanes: u64) {
        let to = self.shores.lanes(leaf);
        for lane in ones(lanes) {
            let lane = lane as usize % LANES;
            let (run, owner) = (self.from.run(lane), self.from.owners[lane]);
            let others = to.used & self.not_of(&to, owner);
            let near = self.gauge.near(self.simd, &to, others, run, &[self.reach[lane]; LANES]);
            if near == 0 {
                continue;
            }
            let (mut best, mut reach) = (self.found[lane], self.reach[lane]);
            for other in ones(near) {
                let other = other as usize % LANES;
                if let Some(gap) =
                    self.gauge.gap(run, to.run(other), [owner, to.owners[other]], reach)
                    && best.is_none_or(|best| gap < best)
                {
                    (best, reach) = (Some(gap), gap.cost());
                }
            }
            let Some(gap) = best else { continue };
            self.found[lane] = best;
            self.improved |= 1 << lane;
            let record = self.records[lane];
            for rival in 0..LANES {
                let to_beat = reach_to_beat(gap.cost(), run.top as u32, self.from.rows[rival]);
                let tighter = (self.records[rival] == record) & (to_beat < self.reach[rival]);
                self.reach[rival] = if tighter { to_beat } else { self.reach[rival] };
            }
        }
        self.farthest = greatest(self.simd, &self.reach);
    }

    #[inline(always)]
    fn reach(&self) -> f64 {
        self.farthest
    }
}

#[inline(always)]
fn greatest<S: Simd>(simd: S, values: &[f64; LANES]) -> f64 {
    use fearless_simd::f64x8;
    f64x8::from_slice(simd, &values[..8]).max(f64x8::from_slice(simd, &values[8..])).reduce_max()
}
