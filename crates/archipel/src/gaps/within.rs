//! The search for every pair of islands within a distance.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::{f32x16, prelude::*, u32x16};
use foldhash::HashMap;

use super::{
    Bounds, Extent, Gap, GapMetric, RunTree,
    lanes::{Lanes, limit},
    tree::{MIXED, Node, Visitor},
};
use crate::{
    Result,
    simd::{ones, vectorized},
};

/// How many gaps a thread finds before it counts them against the free memory.
const COUNT_EVERY: usize = 1 << 16;

/// Beyond a reach of so many rows, islands of so many runs get subtrees of their own. Otherwise each
/// run of a long coast would be compared with all the runs in reach on the coasts beside it.
const FAR_ROWS: f64 = 100.0;
const LARGE_ISLAND: u32 = 64;

/// The gap of each pair of owners up to `owners` that costs at most `reach`. Each starts from the
/// earlier of its ends, and a pair may come more than once: keep its least.
pub(crate) fn within(
    mut run_tree: RunTree,
    metric: &GapMetric,
    owners: u32,
    reach: f64,
) -> Result<Vec<Gap>> {
    let sizes = run_tree.sizes(owners);
    let is_large = |owner: u32| sizes[owner as usize] >= LARGE_ISLAND;
    if (1..=owners).any(is_large)
        && let rows = metric.rows_within(reach, run_tree.lanes(0).run(0).corner())
        && rows > FAR_ROWS
    {
        run_tree = run_tree.separated(is_large, ((rows as u32).ilog2() + 2).min(31))?;
    }
    // Each pair is sought from its smaller island, so a continent never searches among its islets.
    let mut by_rank: Vec<u32> = (0..=owners).collect();
    by_rank[1..].sort_by_key(|&owner| sizes[owner as usize].checked_ilog2());
    let mut ranks = sizes;
    (0..).zip(&by_rank).for_each(|(rank, &owner)| ranks[owner as usize] = rank);
    run_tree.reassign(&ranks)?;

    let (run_tree, found) = (&run_tree, AtomicU64::new(0));
    // A map doubles as it grows, and each gap is held again when sorted and in the table.
    let count = |added: usize| {
        let before = found.fetch_add(added as u64, Relaxed);
        let so_far = before + added as u64;
        if so_far >> 19 == before >> 19 {
            return Ok(());
        }
        run_tree.work.reserve(150 * so_far, "listing the links found so far")
    };
    let batches = run_tree.in_batches(|leaves| {
        let (mut stack, mut best) = (Vec::with_capacity(64), HashMap::default());
        let mut counted = 0;
        for leaf in leaves {
            run_tree.work.check()?;
            let (from, around) = (run_tree.lanes(leaf), run_tree.tree.bounds_of_leaf(leaf));
            let mut left = from.used;
            while left != 0 {
                vectorized!(simd => while left != 0 && best.len() < counted + COUNT_EVERY {
                    let owner = from.owner(left.trailing_zeros());
                    let lanes = left & from.of(simd, owner);
                    left &= !lanes;
                    if owner != owners {
                        let mut search = PairSearch { simd, run_tree, metric, from, around, owner, reach, best: &mut best };
                        run_tree.tree.walk(simd, leaf, lanes, metric, &mut stack, &mut search);
                    }
                });
                if best.len() >= counted + COUNT_EVERY {
                    count(best.len() - std::mem::replace(&mut counted, best.len()))?;
                }
            }
        }
        count(best.len() - counted)?;
        let unranked = |mut gap: Gap| {
            gap.owners = gap.owners.map(|rank| by_rank[rank as usize]);
            gap
        };
        Ok(best.into_values().map(unranked).collect::<Vec<_>>())
    })?;
    Ok(batches.concat())
}

/// The search from one owner's runs in one leaf, for owners of higher rank.
struct PairSearch<'a, S> {
    simd: S,
    run_tree: &'a RunTree<'a>,
    metric: &'a GapMetric<'a>,
    from: Lanes<'a>,
    around: Bounds,
    owner: u32,
    reach: f64,
    best: &'a mut HashMap<(u32, u32), Gap>,
}

impl<S: Simd> PairSearch<'_, S> {
    #[inline(always)]
    fn limits(&self, reach: f64) -> f32x16<S> {
        f32x16::splat(self.simd, limit(reach))
    }

    /// The most that a gap to `extent` may cost to beat `best`. Lower rows lose ties.
    #[inline(always)]
    fn to_beat(&self, best: Option<&Gap>, extent: Extent) -> f64 {
        let top = extent.top.min(self.around.extent.top) as u32;
        best.map_or(self.reach, |best| match top > best.from().row {
            true if best.cost() == 0.0 => -1.0,
            true => self.metric.below(best.cost()),
            false => best.cost(),
        })
    }
}

impl<S: Simd> Visitor for PairSearch<'_, S> {
    #[inline(always)]
    fn enter(&mut self, node: &Node, bounds: Bounds, among: u64) -> u64 {
        let reach = match node.owner {
            _ if node.highest <= self.owner => return 0,
            MIXED => self.reach,
            other => self.to_beat(self.best.get(&(self.owner, other)), node.extent),
        };
        self.metric.near(self.simd, &self.from, among, bounds, self.limits(reach))
    }

    #[inline(always)]
    fn visit(&mut self, leaf: u32, lanes: u64) {
        let to = self.run_tree.lanes(leaf);
        let owners = u32x16::from_slice(self.simd, to.owners);
        let mut left = to.used & owners.simd_gt(self.owner).to_bitmask();
        let runs = ones(lanes).map(|lane| self.from.run(lane));
        let Some(extent) = runs.reduce(Extent::union).filter(|_| left != 0) else { return };
        let around = Bounds { extent, ..self.around };
        left = self.metric.near(self.simd, &to, left, around, self.limits(self.reach));
        while left != 0 {
            let other = to.owner(left.trailing_zeros());
            let others = left & owners.simd_eq(other).to_bitmask();
            left &= !others;
            let known = self.best.get(&(self.owner, other)).copied();
            let mut best = known;
            for target in ones(others) {
                let (bounds, target) = (to.bounds(target), (to.run(target), other));
                let mut reach = self.to_beat(best.as_ref(), target.0);
                for lane in
                    ones(self.metric.near(self.simd, &self.from, lanes, bounds, self.limits(reach)))
                {
                    let own = (self.from.run(lane), self.owner);
                    let in_order = (own.0.top, own.0.left) < (target.0.top, target.0.left);
                    let (first, second) = if in_order { (own, target) } else { (target, own) };
                    if let Some(gap) =
                        self.metric.gap(first.0, second.0, [first.1, second.1], reach)
                        && best.is_none_or(|best| gap < best)
                    {
                        (best, reach) = (Some(gap), gap.cost());
                    }
                }
            }
            if let Some(gap) = best.filter(|_| best != known) {
                self.best.insert((self.owner, other), gap);
            }
        }
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        limit(self.reach)
    }
}
