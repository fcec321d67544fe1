//! The two searches of the tree: for each owner's shortest gap, and for every pair within reach.

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use fearless_simd::Simd;
use foldhash::HashMap;

use super::metric::{GapMetric, limit};
use super::tree::{Leaf, Tree, Visitor};
use crate::{Result, Work, gaps::Gap, simd::vectorized};

/// The most leaves that a thread searches from at a time.
const BATCH: usize = 1024;

/// The shortest gap from each of so many `owners`, or with just 1, from any. None is below `floor`.
pub(super) fn nearest(
    tree: &Tree,
    metric: &GapMetric,
    floor: f64,
    owners: u32,
) -> Result<Vec<Option<Gap>>> {
    let records: Vec<Mutex<Option<Gap>>> = (0..owners).map(|_| Mutex::new(None)).collect();
    let record_of = |leaf: &Leaf| leaf.owner.min(owners) as usize - 1;
    let record = |leaf| records[record_of(leaf)].lock().unwrap_or_else(PoisonError::into_inner);
    in_batches(tree, metric.volume.islands.work(), |leaves| {
        let mut stack = Vec::new();
        for leaves in leaves.chunk_by(|a, b| record_of(a) == record_of(b)) {
            let mut best = *record(&leaves[0]);
            vectorized!(simd => for from in leaves {
                if !best.is_some_and(|best| best.cost() <= floor && metric.loses_ties(from, &best)) {
                    let mut search = Nearest { simd, tree, metric, from, best: &mut best };
                    tree.walk(simd, from, metric, &mut stack, &mut search);
                }
            });
            let mut record = record(&leaves[0]);
            *record = record.iter().copied().chain(best).min();
        }
        Ok(())
    })?;
    let best = |record: Mutex<_>| record.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(records.into_iter().map(best).collect())
}

struct Nearest<'a, S> {
    simd: S,
    tree: &'a Tree,
    metric: &'a GapMetric<'a>,
    from: &'a Leaf,
    best: &'a mut Option<Gap>,
}

impl<S: Simd> Visitor for Nearest<'_, S> {
    #[inline(always)]
    fn skipped(&self) -> [u32; 2] {
        [self.from.owner; 2]
    }

    #[inline(always)]
    fn limit(&self, _owner: Option<u32>) -> f32 {
        match &*self.best {
            None => f32::INFINITY,
            Some(gap) if self.metric.loses_ties(self.from, gap) => {
                limit(self.metric.below(gap.cost()))
            }
            Some(gap) => limit(gap.cost()),
        }
    }

    #[inline(always)]
    fn visit(&mut self, to: &Leaf) {
        self.metric.improve(self.simd, self.tree, [self.from, to], false, f64::INFINITY, self.best);
    }
}

/// The gap of each pair of islands that costs at most `reach`. Each starts from the earlier of its
/// ends, and a pair may come more than once: keep its least.
pub(super) fn within(mut tree: Tree, metric: &GapMetric, reach: f64) -> Result<Vec<Gap>> {
    // Each pair is sought from its smaller island, so a large one never searches among its specks.
    let (work, count) = (metric.volume.islands.work(), metric.volume.islands.count());
    let mut ranks = vec![0u32; count as usize + 1];
    tree.leaves.iter().for_each(|leaf| ranks[leaf.owner as usize] += 1);
    let mut by_rank: Vec<u32> = (0..=count).collect();
    by_rank[1..].sort_by_key(|&island| ranks[island as usize].checked_ilog2());
    (0..).zip(&by_rank).for_each(|(rank, &island)| ranks[island as usize] = rank);
    tree.reassign(|island| ranks[island as usize]);

    let (tree, found) = (&tree, AtomicU64::new(0));
    let batches = in_batches(tree, work, |leaves| {
        let (mut stack, mut gaps) = (Vec::new(), HashMap::default());
        for from in leaves.iter().filter(|leaf| leaf.owner < count) {
            let known = gaps.len();
            vectorized!(simd => {
                let mut search = Within { simd, tree, metric, from, reach, gaps: &mut gaps };
                tree.walk(simd, from, metric, &mut stack, &mut search);
            });
            // A map doubles as it grows, and each gap is held again when sorted and in the table.
            let added = (gaps.len() >> 10) - (known >> 10);
            if added > 0 {
                work.check()?;
                let before = found.fetch_add(added as u64, Relaxed);
                if before >> 9 != (before + added as u64) >> 9 {
                    work.reserve(150 * ((before + added as u64) << 10), "the links found so far")?;
                }
            }
        }
        let unranked = |mut gap: Gap| {
            gap.owners = gap.owners.map(|rank| by_rank[rank as usize]);
            gap
        };
        Ok(gaps.into_values().map(unranked).collect::<Vec<_>>())
    })?;
    Ok(batches.concat())
}

/// The search from one leaf, for owners of higher rank.
struct Within<'a, S> {
    simd: S,
    tree: &'a Tree,
    metric: &'a GapMetric<'a>,
    from: &'a Leaf,
    reach: f64,
    gaps: &'a mut HashMap<(u32, u32), Gap>,
}

impl<S: Simd> Visitor for Within<'_, S> {
    #[inline(always)]
    fn skipped(&self) -> [u32; 2] {
        [0, self.from.owner]
    }

    #[inline(always)]
    fn limit(&self, owner: Option<u32>) -> f32 {
        let known = owner.and_then(|owner| self.gaps.get(&(self.from.owner, owner)));
        limit(known.map_or(self.reach, Gap::cost))
    }

    #[inline(always)]
    fn visit(&mut self, to: &Leaf) {
        let pair = (self.from.owner, to.owner);
        let known = self.gaps.get(&pair).copied();
        let mut best = known;
        self.metric.improve(self.simd, self.tree, [self.from, to], true, self.reach, &mut best);
        if let Some(gap) = best.filter(|_| best != known) {
            self.gaps.insert(pair, gap);
        }
    }
}

/// Runs `search` over all the leaves, a batch at a time, on the threads.
fn in_batches<'a, R: Send>(
    tree: &'a Tree,
    work: &Work,
    search: impl Fn(&'a [Leaf]) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let leaves = tree.leaves.len();
    work.begin("measuring gaps", Some(leaves as u64));
    work.map(tree.leaves.chunks((leaves / 16).clamp(32, BATCH)), 300 * leaves as u64, |batch| {
        work.advance(batch.len() as u64);
        search(batch)
    })
}
