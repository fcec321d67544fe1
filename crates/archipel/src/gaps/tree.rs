//! A tree of boxes for each group, with up to sixteen to a node, walked outward from a leaf.

use std::ops::Range;

use fearless_simd::{f32x16, mask32x16, prelude::*};

use super::{
    Extent, GapMetric,
    lanes::{Boxes, LANES, Lanes, lowest},
};
use crate::simd::ones;

/// In place of an owner: more than one.
pub(crate) const MIXED: u32 = 0;
const NONE: u32 = u32::MAX;
/// A node with this many children takes none from the next tier.
const ENOUGH_CHILDREN: usize = 5;

/// What the tree knows of a leaf.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    pub extent: Extent,
    pub owner: u32,
    pub group: u32,
    /// Which band of rows it is in.
    pub tier: u32,
    /// Its number, from 0.
    pub leaf: u32,
}

/// A box round some leaves.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub extent: Extent,
    /// The owner of all that is in it, or [`MIXED`].
    pub owner: u32,
    parent: u32,
    /// Its children are consecutive. With none, this is the number of its leaf.
    first: u32,
    children: u32,
}

/// What to do in a walk.
pub(crate) trait Visitor {
    /// Of the lanes `among`, those that may still gain from something in `node`.
    fn enter(&mut self, node: &Node, among: u64) -> u64;

    /// Compares these lanes with a leaf's contents.
    fn visit(&mut self, leaf: u32, lanes: u64);

    /// Nothing whose rough bound is above this is of interest.
    fn limit(&self) -> f32;
}

/// The nodes that a walk has yet to enter, each with its rough bound and its lanes.
pub(crate) type Stack = Vec<(u32, f32, u64)>;

pub(crate) struct Tree {
    nodes: Vec<Node>,
    /// The nodes' tops, bottoms, lefts and rights again, padded, for vector instructions.
    sides: [Vec<i32>; 4],
    node_of_leaf: Vec<u32>,
}

impl Tree {
    /// `entries` are sorted by group, then by tier, then roughly from west to east.
    pub fn new(entries: &[Entry]) -> Self {
        let (mut nodes, mut node_of_leaf) =
            (Vec::with_capacity(entries.len() * 5 / 4), vec![0; entries.len()]);
        let mut tiers = Vec::new();
        for group in entries.chunk_by(|a, b| a.group == b.group) {
            tiers.clear();
            for &Entry { extent, owner, tier, leaf, .. } in group {
                node_of_leaf[leaf as usize] = nodes.len() as u32;
                nodes.push(Node { extent, owner, parent: NONE, first: leaf, children: 0 });
                tiers.push(tier);
            }
            while tiers.len() > 1 {
                add_level(&mut nodes, &mut tiers);
            }
        }
        let side = |get: fn(&Extent) -> i32| {
            nodes.iter().map(|node| get(&node.extent)).chain([0; LANES]).collect()
        };
        let sides =
            [side(|of| of.top), side(|of| of.bottom), side(|of| of.left), side(|of| of.right)];
        Self { nodes, sides, node_of_leaf }
    }

    /// Takes in new owners of the leaves.
    pub fn reassign(&mut self, owner_of_leaf: impl Fn(u32) -> u32) {
        for index in 0..self.nodes.len() {
            self.nodes[index].owner = match self.nodes[index] {
                Node { children: 0, first: leaf, .. } => owner_of_leaf(leaf),
                node => sole_owner(self.nodes[node.children()].iter().map(|child| child.owner)),
            };
        }
    }

    #[inline(always)]
    pub fn extent(&self, leaf: u32) -> Extent {
        self.nodes[self.node_of_leaf[leaf as usize] as usize].extent
    }

    /// Walks the group of `leaf` for some `lanes` within it: the leaf itself, then ever larger
    /// neighbourhoods, the nearest part of each first, so that the limit shrinks early.
    #[inline(always)]
    pub fn walk<S: Simd>(
        &self,
        simd: S,
        leaf: u32,
        lanes: u64,
        metric: &GapMetric,
        stack: &mut Stack,
        visitor: &mut impl Visitor,
    ) {
        let mut covered = self.node_of_leaf[leaf as usize];
        let origin = self.nodes[covered as usize].extent;
        stack.push((covered, 0.0, lanes));
        loop {
            let (node, among, skipped) = if let Some((index, bound, among)) = stack.pop() {
                let node = &self.nodes[index as usize];
                let among = if bound <= visitor.limit() { visitor.enter(node, among) } else { 0 };
                if among == 0 {
                    continue;
                }
                if node.children == 0 {
                    visitor.visit(node.first, among);
                    continue;
                }
                (node, among, 0)
            } else {
                let parent = self.nodes[covered as usize].parent;
                let Some(node) = self.nodes.get(parent as usize) else { return };
                (node, lanes, 1 << (std::mem::replace(&mut covered, parent) - node.first))
            };
            let bounds = metric.rough_bounds(simd, &self.children(node), origin);
            let near = bounds.simd_le(visitor.limit()).to_bitmask()
                & ((1 << node.children) - 1)
                & !skipped;
            if near != 0 {
                let nothing = f32x16::splat(simd, f32::INFINITY);
                let nearest = lowest(mask32x16::from_bitmask(simd, near).select(bounds, nothing));
                for child in ones(near & !(1 << nearest)) {
                    stack.push((node.first + child, bounds[child as usize % LANES], among));
                }
                stack.push((node.first + nearest, bounds[nearest as usize % LANES], among));
            }
        }
    }

    #[inline(always)]
    fn children(&self, node: &Node) -> Boxes<'_> {
        let ([tops, bottoms, lefts, rights], first) = (&self.sides, node.first as usize);
        Boxes {
            tops: Lanes::slice(tops, first),
            bottoms: Lanes::slice(bottoms, first),
            lefts: Lanes::slice(lefts, first),
            rights: Lanes::slice(rights, first),
            between: [node.extent.top as u32, node.extent.bottom as u32],
        }
    }
}

impl Node {
    fn children(&self) -> Range<usize> {
        self.first as usize..(self.first + self.children) as usize
    }
}

/// Gives parents to the last nodes, which are in these `tiers`, and leaves the parents' tiers.
fn add_level(nodes: &mut Vec<Node>, tiers: &mut Vec<u32>) {
    let level = nodes.len() - tiers.len();
    let (mut start, mut parents) = (0, 0);
    while start < tiers.len() {
        let most = tiers.len().min(start + LANES);
        let end = (start + ENOUGH_CHILDREN..most)
            .find(|&next| tiers[next] != tiers[next - 1])
            .unwrap_or(most);
        let parent = nodes.len() as u32;
        let children = &mut nodes[level + start..level + end];
        children.iter_mut().for_each(|child| child.parent = parent);
        let extent =
            children.iter().map(|child| child.extent).fold(children[0].extent, Extent::union);
        let owner = sole_owner(children.iter().map(|child| child.owner));
        nodes.push(Node {
            extent,
            owner,
            parent: NONE,
            first: (level + start) as u32,
            children: (end - start) as u32,
        });
        tiers[parents] = tiers[start];
        (start, parents) = (end, parents + 1);
    }
    tiers.truncate(parents);
}

/// The one owner of them all, or [`MIXED`].
pub(super) fn sole_owner(mut owners: impl Iterator<Item = u32>) -> u32 {
    let first = owners.next().unwrap_or(MIXED);
    if owners.fold(0, |differences, owner| differences | (owner ^ first)) == 0 {
        first
    } else {
        MIXED
    }
}
