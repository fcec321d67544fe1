//! A binary tree of boxes for each group, walked outward from a leaf.

use super::{Extent, Gauge};

/// In place of an owner: more than one.
pub(crate) const MIXED: u32 = 0;
const NONE: u32 = u32::MAX;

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

/// A box round some leaves. Its first child, if it has children, is the next node.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub extent: Extent,
    /// The owner of all that is in it, or [`MIXED`].
    pub owner: u32,
    parent: u32,
    second_child: u32,
    leaf: u32,
}

/// What to do in a walk.
pub(crate) trait Visitor {
    /// Of the lanes `among`, those that may still gain from something in `node`.
    fn enter(&mut self, node: &Node, among: u64) -> u64;

    /// Compares these lanes with a leaf's contents.
    fn visit(&mut self, leaf: u32, lanes: u64);

    /// Nothing that costs more to get to is of interest.
    fn reach(&self) -> f64;
}

pub(crate) struct Tree {
    nodes: Vec<Node>,
    node_of_leaf: Vec<u32>,
}

impl Tree {
    /// `entries` are sorted by group, then by tier, then roughly from west to east.
    pub fn new(entries: &[Entry]) -> Self {
        let mut tree = Self {
            nodes: Vec::with_capacity(2 * entries.len()),
            node_of_leaf: vec![0; entries.len()],
        };
        for group in entries.chunk_by(|a, b| a.group == b.group) {
            tree.grow(group, NONE);
        }
        tree
    }

    fn grow(&mut self, entries: &[Entry], parent: u32) -> u32 {
        let index = self.nodes.len() as u32;
        let Entry { extent, owner, tier: first_tier, leaf, .. } = entries[0];
        self.nodes.push(Node { extent, owner, parent, second_child: NONE, leaf });
        if entries.len() == 1 {
            self.node_of_leaf[leaf as usize] = index;
            return index;
        }
        let last_tier = entries[entries.len() - 1].tier;
        let split = if first_tier == last_tier {
            entries.len() / 2
        } else {
            entries.partition_point(|entry| entry.tier <= first_tier.midpoint(last_tier))
        };
        self.grow(&entries[..split], index);
        self.nodes[index as usize].second_child = self.grow(&entries[split..], index);
        self.summarise(index as usize);
        index
    }

    fn summarise(&mut self, index: usize) {
        let (first, second) =
            (self.nodes[index + 1], self.nodes[self.nodes[index].second_child as usize]);
        self.nodes[index].extent = first.extent.union(second.extent);
        self.nodes[index].owner = if first.owner == second.owner { first.owner } else { MIXED };
    }

    /// Takes in new owners of the leaves.
    pub fn reassign(&mut self, owner_of_leaf: impl Fn(u32) -> u32) {
        for index in (0..self.nodes.len()).rev() {
            match &mut self.nodes[index] {
                Node { second_child: NONE, leaf, owner, .. } => *owner = owner_of_leaf(*leaf),
                _ => self.summarise(index),
            }
        }
    }

    #[inline(always)]
    pub fn extent(&self, leaf: u32) -> Extent {
        self.nodes[self.node_of_leaf[leaf as usize] as usize].extent
    }

    /// Walks the group of `leaf` for some `lanes` within it: the leaf itself, then ever larger
    /// neighbourhoods, the nearer half of each first, so that the reach shrinks early.
    #[inline(always)]
    pub fn walk(
        &self,
        leaf: u32,
        lanes: u64,
        gauge: &Gauge,
        stack: &mut Vec<(u32, u64)>,
        visitor: &mut impl Visitor,
    ) {
        let mut covered = self.node_of_leaf[leaf as usize];
        let origin = self.nodes[covered as usize].extent;
        stack.push((covered, lanes));
        loop {
            while let Some((index, among)) = stack.pop() {
                let node = &self.nodes[index as usize];
                let among = visitor.enter(node, among);
                if among == 0 {
                    continue;
                }
                if node.second_child == NONE {
                    visitor.visit(node.leaf, among);
                    continue;
                }
                let (first, second) = (index + 1, node.second_child);
                let to_first = gauge.bound(origin, self.nodes[first as usize].extent);
                let to_second = gauge.bound(origin, self.nodes[second as usize].extent);
                let (near, far) = std::hint::select_unpredictable(
                    to_first <= to_second,
                    (first, second),
                    (second, first),
                );
                if to_first.max(to_second) <= visitor.reach() {
                    stack.push((far, among));
                }
                stack.push((near, among));
            }
            let parent = self.nodes[covered as usize].parent;
            if parent == NONE {
                return;
            }
            let sibling = (parent + 1) ^ self.nodes[parent as usize].second_child ^ covered;
            if gauge.bound(origin, self.nodes[sibling as usize].extent) <= visitor.reach() {
                stack.push((sibling, lanes));
            }
            covered = parent;
        }
    }
}
