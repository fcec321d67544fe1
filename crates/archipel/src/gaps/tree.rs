//! A tree of boxes for each group, with up to sixteen to a node, walked outward from a leaf.

use std::{array::from_fn, ops::Range};

use fearless_simd::{f32x16, mask32x16, prelude::*};

use super::{
    Extent, GapMetric,
    lanes::{Balls, Bounds, Boxes, LANES, Lanes, lowest},
};
use crate::{Ball, Position, simd::ones};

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
    /// The leaves of a group that share this have a node of their own.
    pub subtree: u32,
    /// Which band of rows, or which square, it is in.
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
    /// The highest owner in it, once they have been [reassigned](Tree::reassign).
    pub highest: u32,
    parent: u32,
    /// Its children are consecutive. With none, this is the number of its leaf.
    first: u32,
    children: u32,
}

/// What to do in a walk.
pub(crate) trait Visitor {
    /// Of the lanes `among`, those that may still gain from something in `node`.
    fn enter(&mut self, node: &Node, bounds: Bounds, among: u64) -> u64;

    /// Compares these lanes with a leaf's contents.
    fn visit(&mut self, leaf: u32, lanes: u64);

    /// Nothing whose rough bound is above this is of interest.
    fn limit(&self) -> f32;
}

/// The nodes that a walk has yet to enter, each with its rough bound and its lanes.
pub(crate) type Stack = Vec<(u32, f32, u64)>;

#[derive(Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    /// The nodes' tops, bottoms, lefts and rights again, padded, for vector instructions.
    sides: [Vec<i32>; 4],
    node_of_leaf: Vec<u32>,
    /// On a projected map, a ball round each node, and those round its children.
    balls: Vec<(Ball, Option<Box<Balls>>)>,
}

impl Tree {
    /// `entries` are sorted by group, then by subtree, then by tier, then so that near ones lie
    /// together. On a projected map there is a ball for each leaf.
    pub fn new(entries: &[Entry], leaf_balls: &[Ball]) -> Self {
        let (mut nodes, mut tiers) = (Vec::with_capacity(entries.len() * 5 / 4), Vec::new());
        let mut roots = Vec::new();
        for group in entries.chunk_by(|a, b| a.group == b.group) {
            for subtree in group.chunk_by(|a, b| a.subtree == b.subtree) {
                for &Entry { extent, owner, tier, leaf, .. } in subtree {
                    nodes.push(Node::new(extent, owner, leaf, 0));
                    tiers.push(tier);
                }
                add_levels(&mut nodes, &mut tiers);
                roots.extend(nodes.pop());
            }
            tiers.resize(roots.len(), 0);
            nodes.append(&mut roots);
            add_levels(&mut nodes, &mut tiers);
        }
        let (mut node_of_leaf, mut balls) = (vec![0; entries.len()], Vec::new());
        for index in 0..nodes.len() {
            let node = nodes[index];
            if node.children == 0 {
                node_of_leaf[node.first as usize] = index as u32;
                balls.extend(leaf_balls.get(node.first as usize).map(|&ball| (ball, None)));
                continue;
            }
            nodes[node.children()].iter_mut().for_each(|child| child.parent = index as u32);
            if let Some(children) = balls.get(node.children()) {
                let child = |lane: usize| children.get(lane).unwrap_or(&children[0]).0;
                let centres = from_fn(|axis| from_fn(|lane| child(lane).centre[axis]));
                let (each, all) = Balls::new(&centres, &from_fn(|lane| child(lane).radius));
                balls.push((all, Some(Box::new(each))));
            }
        }
        let side = |get: fn(&Extent) -> i32| {
            nodes.iter().map(|node| get(&node.extent)).chain([0; LANES]).collect()
        };
        let sides =
            [side(|of| of.top), side(|of| of.bottom), side(|of| of.left), side(|of| of.right)];
        Self { nodes, sides, node_of_leaf, balls }
    }

    /// Takes in new owners of the leaves' runs.
    pub fn reassign<'a>(&mut self, owners_in_leaf: impl Fn(u32) -> &'a [u32]) {
        for index in 0..self.nodes.len() {
            let node = self.nodes[index];
            let (owner, highest) = if node.children == 0 {
                let owners = owners_in_leaf(node.first).iter().copied();
                (sole_owner(owners.clone()), owners.max())
            } else {
                let children = self.nodes[node.children()].iter();
                let highest = children.clone().map(|child| child.highest).max();
                (sole_owner(children.map(|child| child.owner)), highest)
            };
            self.nodes[index] = Node { owner, highest: highest.unwrap_or(0), ..node };
        }
    }

    #[inline(always)]
    pub fn bounds_of_leaf(&self, leaf: u32) -> Bounds {
        self.bounds(self.node_of_leaf[leaf as usize])
    }

    #[inline(always)]
    fn bounds(&self, node: u32) -> Bounds {
        let ball = self.balls.get(node as usize).map_or(Ball::default(), |(ball, _)| *ball);
        Bounds { extent: self.nodes[node as usize].extent, ball }
    }

    /// In a tree of balls with one group, visits the leaves round `point`, the nearest first. Each
    /// visit returns the straight distance beyond which no more are wanted.
    #[inline(always)]
    pub fn around<S: Simd>(&self, simd: S, point: Position, mut visit: impl FnMut(u32) -> f32) {
        let (mut stack, mut reach) = (Stack::with_capacity(64), f32::INFINITY);
        stack.extend(self.nodes.len().checked_sub(1).map(|root| (root as u32, 0.0, 0)));
        while let Some((index, bound, _)) = stack.pop() {
            let node = &self.nodes[index as usize];
            match &self.balls[index as usize].1 {
                _ if bound > reach => {}
                None => reach = visit(node.first),
                Some(children) => {
                    let bounds = children.chords_to(simd, Ball::point(point));
                    node.push_children(bounds, reach, 0, 0, &mut stack);
                }
            }
        }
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
        let origin = self.bounds(covered);
        stack.push((covered, 0.0, lanes));
        loop {
            let (index, node, among, skipped) = if let Some((index, bound, among)) = stack.pop() {
                let node = &self.nodes[index as usize];
                let among = if bound <= visitor.limit() {
                    visitor.enter(node, self.bounds(index), among)
                } else {
                    0
                };
                if among == 0 {
                    continue;
                }
                if node.children == 0 {
                    visitor.visit(node.first, among);
                    continue;
                }
                (index, node, among, 0)
            } else {
                let parent = self.nodes[covered as usize].parent;
                let Some(node) = self.nodes.get(parent as usize) else { return };
                (parent, node, lanes, 1 << (std::mem::replace(&mut covered, parent) - node.first))
            };
            let bounds = metric.rough_bounds(simd, &self.children(index, node), origin);
            node.push_children(bounds, visitor.limit(), skipped, among, stack);
        }
    }

    #[inline(always)]
    fn children(&self, index: u32, node: &Node) -> Boxes<'_> {
        let ([tops, bottoms, lefts, rights], first) = (&self.sides, node.first as usize);
        Boxes {
            tops: Lanes::slice(tops, first),
            bottoms: Lanes::slice(bottoms, first),
            lefts: Lanes::slice(lefts, first),
            rights: Lanes::slice(rights, first),
            between: [node.extent.top as u32, node.extent.bottom as u32],
            balls: (self.balls.get(index as usize).and_then(|(_, children)| children.as_deref()))
                .unwrap_or(&Balls::NONE),
        }
    }
}

impl Node {
    fn new(extent: Extent, owner: u32, first: u32, children: u32) -> Self {
        Self { extent, owner, highest: u32::MAX, parent: NONE, first, children }
    }

    /// Stacks the children whose bounds are within `limit`, but for the `skipped`, the nearest last.
    #[inline(always)]
    fn push_children<S: Simd>(
        &self,
        bounds: f32x16<S>,
        limit: f32,
        skipped: u64,
        among: u64,
        stack: &mut Stack,
    ) {
        let near = bounds.simd_le(limit).to_bitmask() & ((1 << self.children) - 1) & !skipped;
        if near != 0 {
            let simd = bounds.token();
            let nothing = f32x16::splat(simd, f32::INFINITY);
            let nearest = lowest(mask32x16::from_bitmask(simd, near).select(bounds, nothing));
            for child in ones(near & !(1 << nearest)) {
                stack.push((self.first + child, bounds[child as usize % LANES], among));
            }
            stack.push((self.first + nearest, bounds[nearest as usize % LANES], among));
        }
    }

    fn children(&self) -> Range<usize> {
        self.first as usize..(self.first + self.children) as usize
    }
}

/// Gives one root to the last nodes, which are in these `tiers`, and empties that list.
fn add_levels(nodes: &mut Vec<Node>, tiers: &mut Vec<u32>) {
    while tiers.len() > 1 {
        add_level(nodes, tiers);
    }
    tiers.clear();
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
        let children = &nodes[level + start..level + end];
        let extent =
            children.iter().map(|child| child.extent).fold(children[0].extent, Extent::union);
        let owner = sole_owner(children.iter().map(|child| child.owner));
        nodes.push(Node::new(extent, owner, (level + start) as u32, (end - start) as u32));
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
