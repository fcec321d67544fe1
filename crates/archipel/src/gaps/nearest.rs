//! The search for the shortest gap from each owner, or from any.

use std::hint::select_unpredictable;
use std::sync::{
    Mutex, PoisonError,
    atomic::{
        AtomicU32, AtomicU64,
        Ordering::{Acquire, Relaxed, Release},
    },
};

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};

use super::{
    Bounds, Gap, GapMetric, RunTree,
    lanes::{LANES, Lanes, limit, lowest},
    tree::{Node, Visitor},
};
use crate::{
    Result,
    simd::{ones, vectorized},
};

/// The shortest gap from each of owners 1 to `owners` to another in its group.
pub(crate) fn nearest_of_each(
    run_tree: &RunTree,
    metric: &GapMetric,
    owners: u32,
) -> Result<Vec<Option<Gap>>> {
    search(run_tree, metric, owners, u32::MAX)
}

/// The shortest gap of all.
pub(crate) fn shortest(run_tree: &RunTree, metric: &GapMetric) -> Result<Option<Gap>> {
    Ok(search(run_tree, metric, 1, 0)?[0])
}

/// Owner `n` competes for record `(n - 1) & record_mask`.
fn search(
    run_tree: &RunTree,
    metric: &GapMetric,
    records: u32,
    record_mask: u32,
) -> Result<Vec<Option<Gap>>> {
    let records: Vec<Record> = (0..records).map(|_| Record::default()).collect();
    let floors = run_tree.floors(metric);
    run_tree.in_batches(|leaves| {
        let (mut stack, mut found) = (Vec::with_capacity(64), [None; LANES]);
        vectorized!(simd => for leaf in leaves {
            let (from, floor) = (run_tree.lanes(leaf), floors[run_tree.slab_of(leaf)]);
            let record_of = (u32x16::from_slice(simd, from.owners) - 1) & record_mask;
            let (mut limits, mut left) = (f32x16::splat(simd, -1.0), from.used);
            while left != 0 {
                let record = record_of[left.trailing_zeros() as usize % LANES];
                let rivals = record_of.simd_eq(record);
                limits = rivals.select(records[record as usize].limits(simd, metric, floor, &from), limits);
                left &= !rivals.to_bitmask();
            }
            let open = from.used & limits.simd_ge(0.0).to_bitmask();
            if open == 0 {
                continue;
            }
            let limits = mask32x16::from_bitmask(simd, open).select(limits, f32x16::splat(simd, -1.0));
            let farthest = limits.reduce_max();
            let mut search =
                LeafSearch { simd, run_tree, metric, from, around: run_tree.tree.bounds_of_leaf(leaf), floor, record_of, limits, farthest, improved: 0, found: &mut found };
            run_tree.tree.walk(simd, leaf, open, metric, &mut stack, &mut search);
            for lane in ones(search.improved) {
                records[record_of[lane as usize] as usize].offer(found[lane as usize].take());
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
        Self { best: Mutex::new(None), cost: f64::INFINITY.to_bits().into(), row: 0.into() }
    }
}

impl Record {
    /// The limit for a gap from each lane, or less than 0 if none from there can win.
    #[inline(always)]
    fn limits<S: Simd>(&self, simd: S, metric: &GapMetric, floor: f64, from: &Lanes) -> f32x16<S> {
        // An old cost with a newer row is safe: the newer gap beats the old one.
        let cost = f64::from_bits(self.cost.load(Acquire));
        limits_to_beat(simd, metric, floor, from, cost, self.row.load(Relaxed))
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

/// The limits for gaps from these lanes to beat one of `cost` from `row`, to which lower rows lose ties.
#[inline(always)]
fn limits_to_beat<S: Simd>(
    simd: S,
    metric: &GapMetric,
    floor: f64,
    from: &Lanes,
    cost: f64,
    row: u32,
) -> f32x16<S> {
    let to_tie = select_unpredictable(floor <= cost, limit(cost), -1.0);
    let to_win = select_unpredictable(floor < cost, limit(metric.below(cost)), -1.0);
    let lower = i32x16::from_slice(simd, from.rows).simd_gt(row as i32);
    lower.select(f32x16::splat(simd, to_win), f32x16::splat(simd, to_tie))
}

/// The search from the runs of one leaf.
struct LeafSearch<'a, S: Simd> {
    simd: S,
    run_tree: &'a RunTree<'a>,
    metric: &'a GapMetric<'a>,
    from: Lanes<'a>,
    around: Bounds,
    /// No gap from these runs costs less.
    floor: f64,
    record_of: u32x16<S>,
    limits: f32x16<S>,
    farthest: f32,
    /// The lanes that have found a gap that may beat their record.
    improved: u64,
    found: &'a mut [Option<Gap>; LANES],
}

impl<S: Simd> LeafSearch<'_, S> {
    /// Measures a lane's gaps to the runs of a leaf, the likeliest first.
    #[inline(always)]
    fn measure(&mut self, lane: u32, to: &Lanes) {
        let (simd, index) = (self.simd, lane as usize % LANES);
        let (run, owner) = (self.from.run(lane), self.from.owner(lane));
        let others = mask32x16::from_bitmask(simd, to.used)
            & !u32x16::from_slice(simd, to.owners).simd_eq(owner);
        let bounds = others.select(
            self.metric.rough_bounds(simd, &to.boxes(), self.from.bounds(lane)),
            f32x16::splat(simd, f32::INFINITY),
        );
        let (mut left, mut other) = (others.to_bitmask(), lowest(bounds));
        while left != 0 {
            if let Some(gap) = self.metric.gap(
                run,
                to.run(other),
                [owner, to.owner(other)],
                self.limits[index].into(),
            ) && self.found[index].is_none_or(|best| gap < best)
            {
                self.improve(index, gap);
            }
            left &= !(1 << other) & bounds.simd_le(self.limits[index]).to_bitmask();
            other = left.trailing_zeros();
        }
    }

    /// Takes a lane's new best gap, and tightens the limits of all that compete with it.
    #[inline(always)]
    fn improve(&mut self, lane: usize, gap: Gap) {
        self.found[lane] = Some(gap);
        self.improved |= 1 << lane;
        let limits = limits_to_beat(
            self.simd,
            self.metric,
            self.floor,
            &self.from,
            gap.cost(),
            gap.from().row,
        );
        let rivals = self.record_of.simd_eq(self.record_of[lane]);
        self.limits = rivals.select(self.limits.min(limits), self.limits);
    }
}

impl<S: Simd> Visitor for LeafSearch<'_, S> {
    #[inline(always)]
    fn enter(&mut self, node: &Node, bounds: Bounds, among: u64) -> u64 {
        let among = among & !self.from.of(self.simd, node.owner);
        self.metric.near(self.simd, &self.from, among, bounds, self.limits)
    }

    #[inline(always)]
    fn visit(&mut self, leaf: u32, lanes: u64) {
        let (simd, to) = (self.simd, self.run_tree.lanes(leaf));
        let (nothing, owners) =
            (f32x16::splat(simd, f32::INFINITY), u32x16::from_slice(simd, self.from.owners));
        let in_reach = self
            .metric
            .rough_bounds(simd, &to.boxes(), self.around)
            .simd_le(self.farthest)
            .to_bitmask();
        let mut least = nothing;
        for other in ones(to.used & in_reach) {
            let bounds = self.metric.rough_bounds(simd, &self.from.boxes(), to.bounds(other));
            least = least.min(owners.simd_eq(to.owner(other)).select(nothing, bounds));
        }
        // The likeliest lane first: it usually rules out the rest of its island's.
        let mut left = mask32x16::from_bitmask(simd, lanes) & least.simd_lt(nothing);
        loop {
            left &= least.simd_le(self.limits);
            if left.all_false() {
                break;
            }
            let lane = lowest(left.select(least, nothing));
            left &= !mask32x16::from_bitmask(simd, 1 << lane);
            self.measure(lane, &to);
        }
        self.farthest = self.limits.reduce_max();
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.farthest
    }
}
