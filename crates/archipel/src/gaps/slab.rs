//! The runs of some consecutive rows, sorted and cut into leaves.

use std::ops::Range;

use super::{
    Extent, Groups, IslandRun,
    lanes::{Balls, LANES, Lanes},
    shore::{SQUARE_BITS, place_in_square},
    tree::{Entry, sole_owner},
};
use crate::{Ball, Cell, CellPositions, Projected};

/// A slab of runs ends once it has this many rows and this many runs.
const SLAB_ROWS: u32 = 32;
const SLAB_RUNS: usize = 256;
/// Within a slab, runs are sorted into columns at least 2^this cells wide.
const COLUMN_BITS: u32 = 3;

/// Runs by field, with a leaf's worth of padding at the end.
pub(super) struct Slab {
    pub rows: Vec<i32>,
    pub lefts: Vec<i32>,
    pub rights: Vec<i32>,
    pub owners: Vec<u32>,
    pub between: [u32; 2],
    /// On a shore, the cells of each leaf, and a ball round them all.
    pub balls: Vec<(Balls, Ball)>,
}

/// Up to [`LANES`] consecutive runs of a slab.
#[derive(Clone, Copy, Default)]
pub(super) struct Leaf {
    pub slab: u32,
    pub start: u32,
    pub len: u32,
    /// Its place among its slab's leaves.
    pub index: u32,
}

impl Leaf {
    #[inline(always)]
    pub fn lanes(self, slabs: &[Slab]) -> Lanes<'_> {
        let Slab { rows, lefts, rights, owners, between, balls } = &slabs[self.slab as usize];
        let start = self.start as usize;
        Lanes {
            rows: Lanes::slice(rows, start),
            lefts: Lanes::slice(lefts, start),
            rights: Lanes::slice(rights, start),
            owners: Lanes::slice(owners, start),
            used: (1 << self.len) - 1,
            between: *between,
            balls: balls.get(self.index as usize).map_or(&Balls::NONE, |(balls, _)| balls),
        }
    }
}

/// How a tree of shore cells places them.
#[derive(Clone, Copy)]
pub(crate) struct Placing<'a> {
    pub positions: &'a dyn CellPositions,
    /// Given if each cell's ball holds its outline, rather than its centre.
    pub outlines: Option<&'a Projected>,
}

/// Cuts rows, given with their numbers of runs, into slabs: the rows and the runs of each.
pub(super) fn slabs(
    rows: impl Iterator<Item = (u32, usize)>,
    of_shore: bool,
) -> Vec<(Range<u32>, Range<usize>)> {
    let takes = |rows: &Range<u32>, runs: &Range<usize>, row: u32| match of_shore {
        true => row >> SQUARE_BITS == rows.start >> SQUARE_BITS,
        false => runs.len() < SLAB_RUNS || (row - rows.start < SLAB_ROWS && runs.len() < 1 << 22),
    };
    let mut slabs: Vec<(Range<u32>, Range<usize>)> = Vec::new();
    for (row, count) in rows.filter(|&(_, count)| count > 0) {
        match slabs.last_mut() {
            Some((rows, runs)) if takes(rows, runs, row) => {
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
    /// The slab numbered `slab`, with its leaves. Each holds runs of one group and one `kind`.
    pub fn new(
        slab: u32,
        runs: &[IslandRun],
        between: [u32; 2],
        groups: &Groups,
        placing: Option<Placing>,
        kind: impl Fn(&IslandRun) -> u32,
    ) -> (Self, Vec<(Entry, Leaf)>) {
        fn field<T: Default + Copy>(runs: &[IslandRun], get: impl Fn(&IslandRun) -> T) -> Vec<T> {
            runs.iter().map(get).chain([T::default(); LANES]).collect()
        }
        let square = |run: &IslandRun| placing.map(|_| run.left >> SQUARE_BITS);
        let key = |run: &IslandRun| (groups.get(run.owner), kind(run), square(run));
        let (mut leaves, mut balls) = (Vec::with_capacity(runs.len() / LANES + 1), Vec::new());
        let mut start = 0;
        while let Some(first) = runs.get(start) {
            let mut leaf = &runs[start..runs.len().min(start + LANES)];
            if key(&leaf[leaf.len() - 1]) != key(first) {
                leaf = &leaf[..leaf.partition_point(|run| key(run) == key(first))];
            }
            let entry = Entry {
                extent: leaf.iter().map(IslandRun::extent).fold(first.extent(), Extent::union),
                owner: sole_owner(leaf.iter().map(|run| run.owner)),
                group: groups.get(first.owner).unwrap_or_default(),
                tier: slab,
                ..Entry::default()
            };
            let (len, index) = (leaf.len() as u32, leaves.len() as u32);
            leaves.push((entry, Leaf { slab, start: start as u32, len, index }));
            balls.extend(placing.map(|placing| placing.balls(leaf)));
            start += leaf.len();
        }
        let slab = Self {
            rows: field(runs, |run| run.row as i32),
            lefts: field(runs, |run| run.left as i32),
            rights: field(runs, |run| run.right as i32),
            owners: field(runs, |run| run.owner),
            between,
            balls,
        };
        (slab, leaves)
    }

    /// The runs, in the order that they were given in.
    pub fn runs(&self) -> impl Iterator<Item = IslandRun> {
        (0..self.rows.len() - LANES).map(|index| IslandRun {
            row: self.rows[index] as u32,
            left: self.lefts[index] as u32,
            right: self.rights[index] as u32,
            owner: self.owners[index],
        })
    }
}

impl Placing<'_> {
    fn balls(&self, leaf: &[IslandRun]) -> (Balls, Ball) {
        let mut cells = [Cell::new(leaf[0].row, leaf[0].left); LANES];
        cells.iter_mut().zip(leaf).for_each(|(cell, run)| *cell = Cell::new(run.row, run.left));
        let radii = match self.outlines {
            Some(projected) => cells.map(|cell| projected.cell_radius(cell)),
            None => [0.0; LANES],
        };
        Balls::new(&self.positions.of_cells(&cells), &radii)
    }
}

/// A slab's runs while they are sorted.
#[derive(Default)]
pub(super) struct Sorter {
    pub runs: Vec<IslandRun>,
    pub spare: Vec<IslandRun>,
}

impl Sorter {
    /// Sorts by group, and then so that near runs lie together: by column and row or, on a shore,
    /// along a curve through each square. Drops the islands that have no group.
    pub fn sort(&mut self, groups: &Groups, of_shore: bool) {
        let Self { runs, spare } = self;
        let width = runs.iter().map(|run| run.right).max().unwrap_or(0) as usize;
        let mut shift = COLUMN_BITS.max((width / runs.len().max(1) + 1).ilog2());
        if of_shore {
            sort_by_small_key(runs, spare, 1 << (2 * SQUARE_BITS - 4), place_in_square);
            shift = SQUARE_BITS;
        }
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
pub(super) fn sort_by_small_key<T: Copy + Default>(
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
