//! The runs, sorted so that those near each other and of one group lie together.

use std::ops::Range;

use super::{
    Extent, GapMetric, Groups,
    lanes::Lanes,
    shore::{SQUARE_BITS, hilbert, shore_cells, with_neighbours},
    slab::{Leaf, Placing, Slab, Sorter, slabs, sort_by_small_key},
    tree::{Entry, Tree},
};
use crate::{Islands, Result, Span, Work};

/// The most leaves that a thread searches from at a time.
const BATCH: usize = 2048;

/// A run, with its last column rather than the one after.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct IslandRun {
    pub row: u32,
    pub left: u32,
    pub right: u32,
    /// Its island, from 1.
    pub owner: u32,
}

/// A tree of boxes over the runs of each group, at about 22 bytes a run. With a [`Placing`], it
/// holds the cells of their shores instead, and balls round those, at about 50 bytes a cell.
pub(crate) struct RunTree<'a> {
    slabs: Vec<Slab>,
    leaves: Vec<Leaf>,
    pub tree: Tree,
    pub work: &'a Work,
    groups: &'a Groups,
    placing: Option<Placing<'a>>,
    runs: u64,
}

/// The cells of a [`RunTree`] with a [`Placing`], kept for searches from other points.
pub(crate) struct Shore {
    slabs: Vec<Slab>,
    leaves: Vec<Leaf>,
    pub tree: Tree,
}

impl Shore {
    #[inline(always)]
    pub fn lanes(&self, leaf: u32) -> Lanes<'_> {
        self.leaves[leaf as usize].lanes(&self.slabs)
    }
}

type Built = Vec<(Slab, Vec<(Entry, Leaf)>)>;

impl<'a> RunTree<'a> {
    /// The tree of the runs in a map's first `rows` rows.
    pub fn of(
        islands: &'a Islands,
        rows: u32,
        groups: &'a Groups,
        placing: Option<Placing<'a>>,
    ) -> Result<Self> {
        let rows = if groups.count == 0 { 0 } else { rows };
        let counts = (0..rows).map(|row| (row, islands.row(row).spans.len()));
        Self::new(counts, groups, placing, islands.work(), |some, runs| {
            (some.start..some.end.min(rows)).for_each(|row| runs.extend(runs_of(islands, row)));
        })
    }

    /// The tree of some runs, in row-major order.
    pub fn from_runs(
        all: &[IslandRun],
        groups: &'a Groups,
        placing: Option<Placing<'a>>,
        work: &'a Work,
    ) -> Result<Self> {
        let all = if groups.count == 0 { &[] } else { all };
        let counts = all.chunk_by(|a, b| a.row == b.row).map(|row| (row[0].row, row.len()));
        let first_of = |row: u32| all.partition_point(|run| run.row < row);
        Self::new(counts, groups, placing, work, |rows, runs| {
            runs.extend_from_slice(&all[first_of(rows.start)..first_of(rows.end)]);
        })
    }

    /// The tree of some rows, given with about their numbers of runs. `fetch` lists those.
    pub fn new(
        rows: impl Iterator<Item = (u32, usize)>,
        groups: &'a Groups,
        placing: Option<Placing<'a>>,
        work: &'a Work,
        fetch: impl Fn(Range<u32>, &mut Vec<IslandRun>) + Sync,
    ) -> Result<Self> {
        let slabs = slabs(rows, placing.is_some());
        let runs = slabs.last().map_or(0, |(_, runs)| runs.end as u64);
        work.reserve(28 * runs + 48 * u64::from(groups.islands), "searching for gaps")?;
        let cost = runs * if placing.is_some() { 100 } else { 12 };
        let build = |sorter: &mut Sorter, (slab, (rows, _)): (u32, (Range<u32>, _))| {
            let between = [rows.start, rows.end - 1];
            sorter.runs.clear();
            if let Some(Placing { positions, .. }) = placing {
                sorter.spare.clear();
                fetch(with_neighbours(&rows), &mut sorter.spare);
                shore_cells(&sorter.spare, rows, positions, work, &mut sorter.runs)?;
            } else {
                fetch(rows, &mut sorter.runs);
            }
            sorter.sort(groups, placing.is_some());
            Ok(Slab::new(slab, &sorter.runs, between, groups, placing, |_| 0))
        };
        let built = work.map_with((0..).zip(slabs), cost, Sorter::default, build)?;
        let tree = Tree::default();
        Self { slabs: Vec::new(), leaves: Vec::new(), tree, work, groups, placing, runs }
            .with(built, |_| {})
    }

    /// The same runs, where each island that `is_large` has a subtree of its own in each square of
    /// 2 to the power of `bits` cells a side. A search can then skip one island and not another.
    pub fn separated(self, is_large: impl Fn(u32) -> bool + Sync, bits: u32) -> Result<Self> {
        self.work.reserve(150 * self.runs, "searching for gaps")?;
        let kind = |owner: u32| if owner > 0 && is_large(owner) { owner } else { 0 };
        let built = self.work.map((0..).zip(&self.slabs), 30 * self.runs, |(number, slab)| {
            let mut runs: Vec<_> = slab.runs().collect();
            runs.sort_by_key(|run| kind(run.owner));
            let kind = |run: &IslandRun| kind(run.owner);
            Ok(Slab::new(number, &runs, slab.between, self.groups, self.placing, kind))
        })?;
        self.with(built, |leaves| {
            let key = |entry: &Entry| (place(entry, bits), kind(entry.owner));
            leaves.sort_by_cached_key(|(entry, _)| key(entry));
            for (number, leaves) in (1..).zip(leaves.chunk_by_mut(|a, b| key(&a.0) == key(&b.0))) {
                leaves.iter_mut().for_each(|(entry, _)| entry.subtree = number);
            }
        })
    }

    /// With these slabs, whose leaves are numbered in the order that `arrange` leaves them in.
    fn with(self, built: Built, arrange: impl FnOnce(&mut [(Entry, Leaf)])) -> Result<Self> {
        let count = built.iter().map(|(_, leaves)| leaves.len() as u64).sum::<u64>();
        let bytes = if self.placing.is_some() { 300 } else { 150 };
        self.work.reserve(bytes * count, "searching for gaps")?;
        let (slabs, leaves): (Vec<_>, Vec<_>) = built.into_iter().unzip();
        let mut leaves = leaves.concat();
        if self.placing.is_some() {
            leaves.iter_mut().for_each(|(entry, _)| entry.tier = place(entry, SQUARE_BITS) as u32);
            leaves.sort_by_key(|(entry, _)| entry.tier);
        }
        arrange(&mut leaves);
        let numbered = |(leaf, (entry, at))| (Entry { leaf, ..entry }, at);
        let (mut entries, leaves): (Vec<Entry>, Vec<Leaf>) =
            (0..).zip(leaves).map(numbered).unzip();
        let groups = self.groups.count as usize;
        sort_by_small_key(&mut entries, &mut Vec::new(), groups, |entry| entry.group);
        let ball = |leaf: &Leaf| Some(slabs[leaf.slab as usize].balls.get(leaf.index as usize)?.1);
        let tree = Tree::new(&entries, &leaves.iter().map_while(ball).collect::<Vec<_>>());
        Ok(Self { slabs, leaves, tree, ..self })
    }

    #[inline(always)]
    pub fn lanes(&self, leaf: u32) -> Lanes<'_> {
        self.leaves[leaf as usize].lanes(&self.slabs)
    }

    pub fn into_shore(self) -> Shore {
        Shore { slabs: self.slabs, leaves: self.leaves, tree: self.tree }
    }

    /// For each slab, a cost that no gap from it is below.
    pub fn floors(&self, metric: &GapMetric) -> Vec<f64> {
        self.slabs
            .iter()
            .map(|Slab { between: [top, bottom], .. }| {
                metric.floor(*top..bottom + 1, self.groups.abutting)
            })
            .collect()
    }

    #[inline(always)]
    pub fn slab_of(&self, leaf: u32) -> usize {
        self.leaves[leaf as usize].slab as usize
    }

    /// Runs `search` over all the leaves, a batch at a time, on the threads.
    pub fn in_batches<R: Send>(
        &self,
        search: impl Fn(Range<u32>) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let leaves = self.leaves.len();
        self.work.begin("measuring gaps", Some(leaves as u64));
        let size = (leaves / 16).clamp(32, BATCH);
        self.work.map((0..leaves).step_by(size), 400 * leaves as u64, |first| {
            let batch = first as u32..leaves.min(first + size) as u32;
            self.work.advance(batch.len() as u64);
            search(batch)
        })
    }

    /// Gives each run the owner `new_owners[its owner]`.
    pub fn reassign(&mut self, new_owners: &[u32]) -> Result<()> {
        self.work.map(&mut self.slabs, self.runs, |slab| {
            slab.owners.iter_mut().for_each(|owner| *owner = new_owners[*owner as usize]);
            Ok(())
        })?;
        let (slabs, leaves) = (&self.slabs, &self.leaves);
        self.tree.reassign(|leaf| {
            let Leaf { slab, start, len, .. } = leaves[leaf as usize];
            &slabs[slab as usize].owners[start as usize..][..len as usize]
        });
        Ok(())
    }

    /// The number of runs that each owner has, up to `u32::MAX`.
    pub fn sizes(&self, owners: u32) -> Vec<u32> {
        let mut sizes = vec![0u32; owners as usize + 1];
        for &owner in self.slabs.iter().flat_map(|slab| &slab.owners) {
            sizes[owner as usize] = sizes[owner as usize].saturating_add(1);
        }
        sizes
    }
}

/// The runs of a row.
#[inline]
pub(crate) fn runs_of(islands: &Islands, row: u32) -> impl Iterator<Item = IslandRun> {
    let run = move |(span, owner): (Span, u32)| IslandRun {
        row,
        left: span.start,
        right: span.end - 1,
        owner,
    };
    islands.row(row).iter().map(run)
}

/// The place of a leaf's square, of 2 to the power of `bits` cells a side, on a curve through all.
fn place(entry: &Entry, bits: u32) -> u64 {
    let corner = entry.extent.corner();
    hilbert(corner.col >> bits, corner.row >> bits, 31 - bits)
}

impl IslandRun {
    #[inline(always)]
    pub fn extent(&self) -> Extent {
        Extent {
            top: self.row as i32,
            bottom: self.row as i32,
            left: self.left as i32,
            right: self.right as i32,
        }
    }
}
