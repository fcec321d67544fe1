//! The gap of one chosen pair of islands, from a tree of boxes over each island's runs.

use super::{Extent, Gap, GapMetric};
use crate::{Islands, Result, Run};

/// Islands whose trees a thread builds at a time.
const ISLANDS_AT_A_TIME: u32 = 256;

/// Measures any pair of islands on request. Takes 32 bytes a run.
pub(crate) struct Pairs<'a> {
    metric: &'a GapMetric<'a>,
    /// For each island, the box round all its runs, then the trees of two halves of them.
    trees: Vec<Box<[Extent]>>,
}

impl<'a> Pairs<'a> {
    pub fn new(islands: &Islands, metric: &'a GapMetric<'a>) -> Result<Self> {
        let (members, work, count) = (islands.members()?, islands.work(), islands.count());
        work.reserve(48 * islands.run_count() + 32 * u64::from(count), "searching for gaps")?;
        let tree = |island| {
            let mut runs: Vec<_> = members.of(island).iter().map(extent).collect();
            let mut tree = Vec::with_capacity(2 * runs.len() - 1);
            add_tree(&mut runs, &mut tree);
            tree.into_boxed_slice()
        };
        let firsts = (0..count).step_by(ISLANDS_AT_A_TIME as usize);
        let trees = work.map(firsts, 50 * islands.run_count(), |first| {
            Ok((first + 1..=count).take(ISLANDS_AT_A_TIME as usize).map(tree).collect::<Vec<_>>())
        })?;
        Ok(Self { metric, trees: trees.into_iter().flatten().collect() })
    }

    /// The box round an island.
    pub fn extent(&self, island: u32) -> Extent {
        self.trees[island as usize - 1][0]
    }

    /// Whether anything in two boxes may have a gap of at most `reach`.
    #[inline(always)]
    pub fn are_near(&self, a: Extent, b: Extent, reach: f64) -> bool {
        self.metric.bound(a, b) <= self.metric.cost_within(reach)
    }

    /// The gap of two islands, if it is at most `reach`.
    pub fn gap(&self, islands: [u32; 2], reach: f64) -> Option<f64> {
        let [a, b] = islands.map(|island| &*self.trees[island as usize - 1]);
        let mut best = (self.metric.cost_within(reach), None);
        self.descend(a, b, &mut best);
        best.1.map(|gap| self.metric.length(&gap))
    }

    /// Improves on `best`: the most that a gap may cost, and the least so far.
    fn descend(&self, a: &[Extent], b: &[Extent], best: &mut (f64, Option<Gap>)) {
        let size = |tree: &[Extent]| match tree {
            [_] => -1,
            _ => (tree[0].bottom - tree[0].top).max(tree[0].right - tree[0].left),
        };
        let (large, small) = if size(a) >= size(b) { (a, b) } else { (b, a) };
        if large.len() == 1 {
            let [from, to] = if a[0].top <= b[0].top { [a[0], b[0]] } else { [b[0], a[0]] };
            if let Some(gap) = self.metric.gap(from, to, [0, 0], best.0) {
                *best = (gap.cost().next_down(), Some(gap));
            }
            return;
        }
        let runs = large.len().div_ceil(2);
        let halves: [_; 2] = large[1..].split_at(runs / 2 * 2 - 1).into();
        let bounds = halves.map(|half| self.metric.bound(half[0], small[0]));
        let nearer = usize::from(bounds[1] < bounds[0]);
        for half in [nearer, 1 - nearer] {
            if bounds[half] <= best.0 {
                self.descend(halves[half], small, best);
            }
        }
    }
}

fn extent(run: &Run) -> Extent {
    let row = run.row as i32;
    Extent { top: row, bottom: row, left: run.start as i32, right: run.end as i32 - 1 }
}

/// Appends the tree of some runs, halving them across the way in which their middles spread most.
fn add_tree(runs: &mut [Extent], tree: &mut Vec<Extent>) {
    let middle = |run: &Extent| run.left.midpoint(run.right);
    tree.extend(runs.iter().copied().reduce(Extent::union));
    let middles = runs.iter().map(|run| Extent { left: middle(run), right: middle(run), ..*run });
    let Some(spread) = middles.reduce(Extent::union).filter(|_| runs.len() > 1) else { return };
    let is_wide = spread.right - spread.left > spread.bottom - spread.top;
    let half = runs.len() / 2;
    runs.select_nth_unstable_by_key(half, |run| if is_wide { middle(run) } else { run.top });
    add_tree(&mut runs[..half], tree);
    add_tree(&mut runs[half..], tree);
}
