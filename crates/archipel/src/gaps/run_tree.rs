//! The runs, sorted so that those near each other and of one group lie together.

use std::ops::Range;

use super::{
    Extent, GapMetric, Groups,
    lanes::{LANES, Lanes},
    tree::{Entry, Tree, sole_owner},
};
use crate::{Islands, Result, Span, Work};

/// A slab ends once it has this many rows and this many runs.
const SLAB_ROWS: u32 = 32;
const SLAB_RUNS: usize = 256;
/// Within a slab, runs are sorted into columns at least 2^this cells wide.
const COLUMN_BITS: u32 = 3;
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

/// The runs of some consecutive rows, by field, with a leaf's worth of padding at the end.
struct Slab {
    rows: Vec<i32>,
    lefts: Vec<i32>,
    rights: Vec<i32>,
    owners: Vec<u32>,
    between: [u32; 2],
}

/// Up to [`LANES`] consecutive runs of a slab.
#[derive(Clone, Copy, Default)]
struct Leaf {
    slab: u32,
    start: u32,
    len: u32,
}

/// A tree of boxes over the runs of each group. Takes about 22 bytes a run.
pub(crate) struct RunTree<'a> {
    slabs: Vec<Slab>,
    leaves: Vec<Leaf>,
    pub tree: Tree,
    pub work: &'a Work,

    /// Whether two islands of one group can be neighbours.
    abutting: bool,
    runs: u64,
}

impl<'a> RunTree<'a> {
    /// The tree of the runs in a map's first `rows` rows.
    pub fn of(islands: &'a Islands, rows: u32, groups: &Groups) -> Result<Self> {
        let rows = if groups.count == 0 { 0 } else { rows };
        let slabs = slabs((0..rows).map(|row| (row, islands.row(row).spans.len())));
        Self::new(slabs, groups, islands.work(), |rows, _, runs| {
            rows.for_each(|row| runs.extend(runs_of(islands, row)));
        })
    }

    /// The tree of some runs, sorted by row.
    pub fn from_runs(all: &[IslandRun], groups: &Groups, work: &'a Work) -> Result<Self> {
        let all = if groups.count == 0 { &[] } else { all };
        let slabs = slabs(all.chunk_by(|a, b| a.row == b.row).map(|row| (row[0].row, row.len())));
        Self::new(slabs, groups, work, |_, range, runs| runs.extend_from_slice(&all[range]))
    }

    fn new(
        slabs: Vec<(Range<u32>, Range<usize>)>,
        groups: &Groups,
        work: &'a Work,
        fetch: impl Fn(Range<u32>, Range<usize>, &mut Vec<IslandRun>) + Sync,
    ) -> Result<Self> {
        let runs = slabs.last().map_or(0, |(_, runs)| runs.end as u64);
        work.reserve(28 * runs + 48 * u64::from(groups.islands), "searching for gaps")?;
        let built = work.map_with(
            (0..).zip(slabs),
            12 * runs,
            Sorter::default,
            |sorter, (slab, (rows, range))| {
                sorter.runs.clear();
                let between = [rows.start, rows.end - 1];
                fetch(rows, range, &mut sorter.runs);
                sorter.sort(groups);
                Ok((Slab::new(&sorter.runs, between), cut_leaves(slab, &sorter.runs, groups)))
            },
        )?;
        let (slabs, leaves): (Vec<_>, Vec<_>) = built.into_iter().unzip();
        let numbered = |(leaf, &(entry, _))| Entry { leaf, ..entry };
        let mut entries: Vec<Entry> = (0..).zip(leaves.iter().flatten()).map(numbered).collect();
        sort_by_small_key(&mut entries, &mut Vec::new(), groups.count as usize, |entry| {
            entry.group
        });
        let leaves = leaves.iter().flatten().map(|&(_, leaf)| leaf).collect();
        Ok(Self { slabs, leaves, tree: Tree::new(&entries), work, abutting: groups.abutting, runs })
    }

    #[inline(always)]
    pub fn lanes(&self, leaf: u32) -> Lanes<'_> {
        let Leaf { slab, start, len } = self.leaves[leaf as usize];
        let Slab { rows, lefts, rights, owners, between } = &self.slabs[slab as usize];
        let start = start as usize;
        Lanes {
            rows: Lanes::slice(rows, start),
            lefts: Lanes::slice(lefts, start),
            rights: Lanes::slice(rights, start),
            owners: Lanes::slice(owners, start),
            used: (1 << len) - 1,
            between: *between,
        }
    }

    /// For each slab, a cost that no gap from it is below.
    pub fn floors(&self, metric: &GapMetric) -> Vec<f64> {
        self.slabs
            .iter()
            .map(|Slab { between: [top, bottom], .. }| {
                metric.floor(*top..bottom + 1, self.abutting)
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
        self.work.map((0..leaves).step_by(size), 20 * self.runs, |first| {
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
            let Leaf { slab, start, len } = leaves[leaf as usize];
            sole_owner(
                slabs[slab as usize].owners[start as usize..][..len as usize].iter().copied(),
            )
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

/// Cuts rows, given with their numbers of runs, into slabs: the rows and the runs of each.
fn slabs(rows: impl Iterator<Item = (u32, usize)>) -> Vec<(Range<u32>, Range<usize>)> {
    let mut slabs: Vec<(Range<u32>, Range<usize>)> = Vec::new();
    for (row, count) in rows.filter(|&(_, count)| count > 0) {
        match slabs.last_mut() {
            Some((rows, runs))
                if runs.len() < SLAB_RUNS
                    || (row - rows.start < SLAB_ROWS && runs.len() < 1 << 22) =>
            {
                rows.end = row + 1;
                runs.end += count;
            }
            last => {
                let first = last.map_or(0, |(_, runs)| runs.end);
                slabs.push((row..row + 1, first..first + count));
            }
        }
    }
    slabs
}

impl Slab {
    fn new(runs: &[IslandRun], between: [u32; 2]) -> Self {
        fn field<T: Default + Copy>(runs: &[IslandRun], get: impl Fn(&IslandRun) -> T) -> Vec<T> {
            runs.iter().map(get).chain([T::default(); LANES]).collect()
        }
        Self {
            rows: field(runs, |run| run.row as i32),
            lefts: field(runs, |run| run.left as i32),
            rights: field(runs, |run| run.right as i32),
            owners: field(runs, |run| run.owner),
            between,
        }
    }
}

#[derive(Default)]
struct Sorter {
    runs: Vec<IslandRun>,
    spare: Vec<IslandRun>,
}

impl Sorter {
    /// Sorts by group, then column, then row, and drops the islands that have no group.
    fn sort(&mut self, groups: &Groups) {
        let Self { runs, spare } = self;
        let width = runs.iter().map(|run| run.right).max().unwrap_or(0) as usize;
        let shift = COLUMN_BITS.max((width / runs.len().max(1) + 1).ilog2());
        sort_by_small_key(runs, spare, (width >> shift) + 1, |run| {
            run.left.midpoint(run.right) >> shift
        });
        if groups.is_by_class() {
            let group = |run: &IslandRun| groups.get(run.owner).unwrap_or(groups.count);
            sort_by_small_key(runs, spare, groups.count as usize + 1, group);
            runs.truncate(runs.partition_point(|run| group(run) < groups.count));
        }
    }
}

/// A stable sort by keys below `limit`: by counting, unless the keys far outnumber the items.
fn sort_by_small_key<T: Copy + Default>(
    items: &mut Vec<T>,
    spare: &mut Vec<T>,
    limit: usize,
    key: impl Fn(&T) -> u32,
) {
    if limit <= 1 {
        return;
    }
    if limit > 8 * items.len() {
        return items.sort_by_key(key);
    }
    let mut places = vec![0u32; limit];
    items.iter().for_each(|item| places[key(item) as usize] += 1);
    places.iter_mut().fold(0, |before, place| before + std::mem::replace(place, before));
    spare.resize(items.len(), T::default());
    for item in &*items {
        let place = &mut places[key(item) as usize];
        spare[*place as usize] = *item;
        *place += 1;
    }
    std::mem::swap(items, spare);
}

fn cut_leaves(slab: u32, runs: &[IslandRun], groups: &Groups) -> Vec<(Entry, Leaf)> {
    let mut leaves = Vec::with_capacity(runs.len() / LANES + 1);
    let mut start = 0;
    while let Some(first) = runs.get(start) {
        let group = groups.get(first.owner);
        let mut leaf = &runs[start..runs.len().min(start + LANES)];
        if groups.get(leaf[leaf.len() - 1].owner) != group {
            leaf = &leaf[..leaf.partition_point(|run| groups.get(run.owner) == group)];
        }
        let extent = leaf.iter().map(IslandRun::extent).fold(first.extent(), Extent::union);
        let owner = sole_owner(leaf.iter().map(|run| run.owner));
        let entry = Entry { extent, owner, group: group.unwrap_or_default(), tier: slab, leaf: 0 };
        leaves.push((entry, Leaf { slab, start: start as u32, len: leaf.len() as u32 }));
        start += leaf.len();
    }
    leaves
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
