//! A tree of boxes over a volume's runs, with sixteen to a node.
//!
//! A leaf is up to sixteen runs of one island, from a tile of 4 planes by 4 rows. Leaves are sorted
//! by halving space, and each sixteen in turn make a node, so the tree needs no links. It takes 8
//! bytes a run and 90 a leaf.

use std::sync::{Mutex, PoisonError};

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::metric::GapMetric;
use crate::{Result, Volume, Work, gaps::Groups, simd::ones};

pub(super) const LANES: usize = 16;
/// A tile is 2^this planes by as many rows.
const TILE_BITS: u32 = 2;
const IN_TILE: u32 = (1 << TILE_BITS) - 1;
/// The tiles that a thread cuts into leaves at a time.
const SLAB_TILES: usize = 256;
/// A leaf ends at a stretch of this many columns without its island, which keeps its box tight.
const BREAK: u32 = 8;
const WHAT: &str = "searching for gaps";

/// The first and the last plane, row and column of a box.
pub(super) type Bounds = [[u32; 3]; 2];

#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub bounds: Bounds,
    /// What its gaps are sought for: its island, unless [reassigned](Tree::reassign).
    pub owner: u32,
    group: u32,
    slab: u32,
    start: u32,
    len: u32,
}

/// Sixteen boxes side by side, as [`Bounds`] of vectors.
pub(super) type Boxes<S> = [[f32x16<S>; 3]; 2];

/// The boxes of sixteen leaves or nodes, and their least and greatest owners and groups.
#[derive(Clone)]
struct Node {
    bounds: [[[f32; LANES]; 3]; 2],
    owners: [[u32; LANES]; 2],
    groups: [[u32; LANES]; 2],
}

/// What to do in a walk.
pub(super) trait Visitor {
    /// The owners, from one to another, that are of no interest.
    fn skipped(&self) -> [u32; 2];

    /// Nothing whose rough cost is above this is of interest, in a box of one owner or of several.
    fn limit(&self, owner: Option<u32>) -> f32;

    fn visit(&mut self, leaf: &Leaf);
}

/// The boxes that a walk has yet to enter: each one's level, its place there and its rough cost.
pub(super) type Stack = Vec<(usize, usize, f32)>;

pub(super) struct Tree {
    pub leaves: Vec<Leaf>,
    /// Each run's first column above its plane in the tile, and its last column above its row there.
    slabs: Vec<[Vec<u32>; 2]>,
    /// The nodes over the leaves, then those over them, up to one.
    levels: Vec<Vec<Node>>,
}

impl Tree {
    pub fn new(volume: &Volume, groups: &Groups) -> Result<Self> {
        let (work, runs) = (volume.islands.work(), volume.islands.run_count());
        let [deep, high, _] = volume.shape.map(|side| side.div_ceil(IN_TILE + 1) as usize);
        let tiles = if groups.count == 0 { 0 } else { deep * high };
        // Smooth shapes fill their leaves, and specks have one each.
        let expected = if tiles == 0 { 0 } else { (runs / 8).max(groups.islands.into()) };
        work.reserve(if tiles == 0 { 0 } else { 8 * runs + 100 * expected }, WHAT)?;
        let all_leaves = Mutex::new(Vec::with_capacity(expected as usize));
        let firsts = (0..tiles).step_by(SLAB_TILES).zip(0..);
        let slabs = work.map_with(firsts, 20 * runs, Vec::new, |sorted, (first, slab)| {
            let (mut runs, mut leaves) = ([Vec::new(), Vec::new()], Vec::new());
            for tile in first..tiles.min(first + SLAB_TILES) {
                let corner = [tile / high, tile % high].map(|index| (index as u32) << TILE_BITS);
                sort_tile(volume, corner, groups, sorted);
                cut_leaves(sorted, groups, slab, &mut runs, &mut leaves);
            }
            let mut all = all_leaves.lock().unwrap_or_else(PoisonError::into_inner);
            if all.len() + leaves.len() > all.capacity() {
                work.reserve(3 * (size_of_val(&all[..]) + size_of_val(&leaves[..])) as u64, WHAT)?;
            }
            all.append(&mut leaves);
            Ok(runs.map(|field| [&field[..], &[0; LANES]].concat()))
        })?;
        let leaves = all_leaves.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut tree = Self { leaves, slabs, levels: Vec::new() };
        arrange(&mut tree.leaves, volume.norm().weights.map(f64::sqrt), work)?;
        tree.reassign(|owner| owner);
        Ok(tree)
    }

    /// Gives each leaf a new owner in place of its present one.
    pub fn reassign(&mut self, new_owner: impl Fn(u32) -> u32) {
        self.levels.clear();
        let mut level = nodes(self.leaves.iter_mut().map(|leaf| {
            leaf.owner = new_owner(leaf.owner);
            (leaf.bounds.map(|end| end.map(|at| at as f32)), [leaf.owner; 2], [leaf.group; 2])
        }));
        while level.len() > 1 {
            let above = nodes(level.iter().map(Node::whole));
            self.levels.push(std::mem::replace(&mut level, above));
        }
        self.levels.push(level);
    }

    /// The runs of a leaf, and a bit for each lane that holds one.
    #[inline(always)]
    pub fn runs<S: Simd>(&self, simd: S, leaf: &Leaf) -> (Boxes<S>, u64) {
        let ([lefts, rights], start) = (&self.slabs[leaf.slab as usize], leaf.start as usize);
        let lefts = u32x16::from_slice(simd, &lefts[start..start + LANES]);
        let rights = u32x16::from_slice(simd, &rights[start..start + LANES]);
        let [plane, row, _] = leaf.bounds[0];
        let planes = ((lefts & IN_TILE) + (plane & !IN_TILE)).cast_signed().to_float();
        let rows = ((rights & IN_TILE) + (row & !IN_TILE)).cast_signed().to_float();
        let lefts = (lefts >> TILE_BITS).cast_signed().to_float();
        let rights = (rights >> TILE_BITS).cast_signed().to_float();
        ([[planes, rows, lefts], [planes, rows, rights]], (1 << leaf.len) - 1)
    }

    /// Visits the leaves of the same group that may be of interest, the nearest of each node first.
    #[inline(always)]
    pub fn walk<S: Simd>(
        &self,
        simd: S,
        from: &Leaf,
        metric: &GapMetric,
        stack: &mut Stack,
        visitor: &mut impl Visitor,
    ) {
        let (origin, skipped) = (from.bounds.map(|end| end.map(|at| at as f32)), visitor.skipped());
        stack.push((self.levels.len(), 0, 0.0));
        while let Some((level, index, cost)) = stack.pop() {
            let owners = self.levels.get(level).map(|nodes| &nodes[index / LANES].owners);
            let owners = owners.map(|[least, most]| (least[index % LANES], most[index % LANES]));
            let limit = visitor.limit(owners.and_then(|(a, b)| (a == b).then_some(a)));
            if cost > limit {
                continue;
            }
            if level == 0 {
                visitor.visit(&self.leaves[index]);
                continue;
            }
            let Node { bounds: [low, high], owners, groups } = &self.levels[level - 1][index];
            let load = f32x16::load_array_ref;
            let boxes = [
                [load(simd, &low[0]), load(simd, &low[1]), load(simd, &low[2])],
                [load(simd, &high[0]), load(simd, &high[1]), load(simd, &high[2])],
            ];
            let (costs, load) = (metric.rough(&boxes, origin), u32x16::load_array_ref);
            let near = costs.simd_le(limit)
                & load(simd, &groups[0]).simd_le(from.group)
                & load(simd, &groups[1]).simd_ge(from.group)
                & (load(simd, &owners[0]).simd_lt(skipped[0])
                    | load(simd, &owners[1]).simd_gt(skipped[1]));
            let least = near.select(costs, f32x16::splat(simd, f32::INFINITY)).reduce_min();
            let (near, nearest) = (near.to_bitmask(), (near & costs.simd_eq(least)).to_bitmask());
            for lane in ones(near & !nearest).chain(ones(nearest)) {
                let lane = lane as usize % LANES;
                stack.push((level - 1, index * LANES + lane, costs[lane]));
            }
        }
    }
}

/// A box, and its least and greatest owners and groups.
type Entry = ([[f32; 3]; 2], [u32; 2], [u32; 2]);

impl Node {
    /// Its lanes are in no group, and leave [`whole`](Self::whole) as it is.
    const EMPTY: Self = Self {
        bounds: [[[f32::MAX; LANES]; 3], [[0.0; LANES]; 3]],
        owners: [[u32::MAX; LANES], [0; LANES]],
        groups: [[u32::MAX; LANES], [0; LANES]],
    };

    fn whole(&self) -> Entry {
        let [low, high] = self.bounds;
        let range = |[least, most]: [[u32; LANES]; 2]| {
            [least.into_iter().fold(u32::MAX, u32::min), most.into_iter().fold(0, u32::max)]
        };
        let bounds = [
            low.map(|lanes| lanes.into_iter().fold(f32::MAX, f32::min)),
            high.map(|lanes| lanes.into_iter().fold(0.0, f32::max)),
        ];
        (bounds, range(self.owners), range(self.groups))
    }
}

fn nodes(entries: impl ExactSizeIterator<Item = Entry>) -> Vec<Node> {
    let mut nodes = vec![Node::EMPTY; entries.len().div_ceil(LANES)];
    for (index, (bounds, owners, groups)) in entries.enumerate() {
        let (node, lane) = (&mut nodes[index / LANES], index % LANES);
        for end in 0..2 {
            (0..3).for_each(|axis| node.bounds[end][axis][lane] = bounds[end][axis]);
            (node.owners[end][lane], node.groups[end][lane]) = (owners[end], groups[end]);
        }
    }
    nodes
}

/// A run: its island above the sum of its end columns, and its bounds.
type Keyed = (u64, [u32; 4]);

/// Lists the runs of a tile that have a group, by island and then from west to east.
fn sort_tile(volume: &Volume, [plane, row]: [u32; 2], groups: &Groups, runs: &mut Vec<Keyed>) {
    runs.clear();
    for plane in plane..volume.shape[0].min(plane + IN_TILE + 1) {
        for row in row..volume.shape[1].min(row + IN_TILE + 1) {
            let all = volume.islands.row(plane * volume.shape[1] + row).iter();
            runs.extend(all.filter(|run| groups.get(run.1).is_some()).map(|(span, island)| {
                let key = u64::from(island) << 32 | u64::from(span.start + span.end);
                (key, [plane, row, span.start, span.end - 1])
            }));
        }
    }
    runs.sort_unstable_by_key(|run| run.0);
}

fn cut_leaves(
    sorted: &[Keyed],
    groups: &Groups,
    slab: u32,
    [lefts, rights]: &mut [Vec<u32>; 2],
    leaves: &mut Vec<Leaf>,
) {
    let earlier = leaves.len();
    for &(key, [plane, row, left, right]) in sorted {
        let (owner, low, high) = ((key >> 32) as u32, [plane, row, left], [plane, row, right]);
        match leaves[earlier..].last_mut() {
            Some(Leaf { owner: island, len, bounds, .. })
                if *island == owner && *len < LANES as u32 && left <= bounds[1][2] + BREAK =>
            {
                *len += 1;
                for axis in 0..3 {
                    bounds[0][axis] = bounds[0][axis].min(low[axis]);
                    bounds[1][axis] = bounds[1][axis].max(high[axis]);
                }
            }
            _ => {
                let (group, start) = (groups.get(owner).unwrap_or_default(), lefts.len() as u32);
                leaves.push(Leaf { bounds: [low, high], owner, group, slab, start, len: 1 });
            }
        }
        lefts.push(left << TILE_BITS | plane & IN_TILE);
        rights.push(right << TILE_BITS | row & IN_TILE);
    }
}

/// Sorts the leaves so that those of each node lie together, given the cell's three sides.
fn arrange(leaves: &mut [Leaf], sides: [f64; 3], work: &Work) -> Result<()> {
    let (cost, mut parts) = (10 * leaves.len() as u64, vec![leaves]);
    while parts.iter().any(|part| part.len() > LANES.pow(3)) {
        let halves = work.map(parts, cost, |part| Ok(halve(part, sides)))?;
        parts = halves.into_iter().flatten().flatten().collect();
    }
    work.map(parts, 8 * cost, |part| {
        let mut parts = vec![part];
        while let Some(part) = parts.pop() {
            parts.extend(halve(part, sides).into_iter().flatten());
        }
        Ok(())
    })?;
    Ok(())
}

/// Parts more than a node's leaves in two, between nodes: by group, or else across their longest side.
fn halve(leaves: &mut [Leaf], sides: [f64; 3]) -> Option<[&mut [Leaf]; 2]> {
    if leaves.len() <= LANES {
        return None;
    }
    let child = LANES.pow((leaves.len() - 1).ilog(LANES));
    let middle = leaves.len().div_ceil(child) / 2 * child;
    let key = |leaf: &Leaf, axis: usize| leaf.bounds[0][axis] + leaf.bounds[1][axis];
    let (mut low, mut high, mut is_mixed) = ([u32::MAX; 3], [0; 3], false);
    for leaf in &*leaves {
        is_mixed |= leaf.group != leaves[0].group;
        for axis in 0..3 {
            (low[axis], high[axis]) =
                (low[axis].min(key(leaf, axis)), high[axis].max(key(leaf, axis)));
        }
    }
    let length = |axis: usize| f64::from(high[axis] - low[axis]) * sides[axis];
    let axis = (0..3).max_by(|&a, &b| length(a).total_cmp(&length(b)))?;
    let group = |leaf: &Leaf| if is_mixed { u64::from(leaf.group) << 32 } else { 0 };
    leaves.select_nth_unstable_by_key(middle, |leaf| group(leaf) | u64::from(key(leaf, axis)));
    Some(leaves.split_at_mut(middle).into())
}
