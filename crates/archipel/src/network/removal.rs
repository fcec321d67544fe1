//! What an index loses when each node is removed.
//!
//! From one source, removing a node lengthens only the chains to the nodes that it *dominates*:
//! those whose shortest chains all pass it. So each source gets a tree of dominators, from which
//! [`Detours`] finds the losses. Memory is linear in the nodes.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{
    chains::Chains,
    detours::Detours,
    graph::{Decay, FAR, Graph, Inverse, Lists},
    hops::Components,
    nodes::{Batch, Nodes},
};
use crate::{Result, Work};

/// Losses, which are below 1, are summed in whole units so that their order does not matter.
const UNITS: f64 = (1u64 << 62) as f64;

/// A node's part in the sum of share · share · weight.
#[derive(Clone, Copy)]
pub(super) struct Part {
    /// The pairs that start at it, the one with itself included.
    pub from: f64,
    /// What pairs of other nodes lose without it.
    pub connector: f64,
}

/// Each node's part in PC.
pub(super) fn over_gaps(
    nodes: &Nodes,
    graph: &Graph,
    decay: impl Decay,
    work: &Work,
) -> Result<Vec<Part>> {
    let links = |node| graph.links.of(node).iter().copied();
    parts(nodes, links, decay, "finding dPC", work, |tree, sources, lane| {
        let Tree { chains, order, lengths, dominators } = tree;
        if lane == 0 {
            chains.find(graph, sources.clone(), |_| true, work)?;
            chains.find_parents(graph, work)?;
        }
        // Of equal chains this takes one, which only gives a node more dominators than it has.
        for (node, length, parent) in chains.tree(lane, graph.limit) {
            dominators[node] = Dominator::of((length > 0).then_some(parent), dominators);
            lengths[node] = length;
            order.push(node as u32);
        }
        Ok(())
    })
}

/// Each node's part in IIC.
pub(super) fn over_hops(
    nodes: &Nodes,
    links: &Lists<u32>,
    components: &Components,
    work: &Work,
) -> Result<Vec<Part>> {
    let with_lengths = |node| links.of(node).iter().map(|&to| (to, 1));
    parts(nodes, with_lengths, Inverse, "finding dIIC", work, |tree, sources, lane| {
        let (Tree { order, lengths, dominators, .. }, source) = (tree, sources.start + lane);
        (lengths[source], dominators[source]) = (0, Dominator::default());
        order.push(source as u32);
        // The search ends early if all nodes turn out to have the source alone as their dominator.
        let (mut open, mut next) = (components.sizes[source] - 1, 0);
        while let Some(&from) = order.get(next).filter(|_| open > 0) {
            let length = lengths[from as usize] + 1;
            for to in links.of(from as usize).iter().map(|&to| to as usize) {
                let dominator = if lengths[to] == FAR {
                    lengths[to] = length;
                    order.push(to as u32);
                    from
                } else if (lengths[to] == length) & (dominators[to].depth > 1) {
                    common(dominators, from, dominators[to].node)
                } else {
                    continue;
                };
                dominators[to] = Dominator::of(Some(dominator), dominators);
                open -= u32::from(dominators[to].depth == 1);
            }
            next += 1;
        }
        Ok(())
    })
}

/// The last node that every shortest chain to a node passes, and how many do, the source included.
#[derive(Clone, Copy, Default)]
pub(super) struct Dominator {
    pub node: u32,
    pub depth: u32,
}

impl Dominator {
    #[inline(always)]
    fn of(node: Option<u32>, all: &[Self]) -> Self {
        node.map_or(Self::default(), |node| Self { node, depth: all[node as usize].depth + 1 })
    }
}

/// The last node that is, or dominates, both of two.
#[inline(always)]
fn common(dominators: &[Dominator], mut a: u32, mut b: u32) -> u32 {
    while a != b {
        let [above_a, above_b] = [a, b].map(|node| dominators[node as usize]);
        a = if above_a.depth >= above_b.depth { above_a.node } else { a };
        b = if above_b.depth >= above_a.depth { above_b.node } else { b };
    }
    a
}

/// The shortest chains from one source.
pub(super) struct Tree {
    chains: Chains,
    /// The nodes reached, nearest first.
    pub order: Vec<u32>,
    pub lengths: Vec<u32>,
    pub dominators: Vec<Dominator>,
}

/// `grow` makes the tree of each of a batch's sources in turn.
fn parts<L: Iterator<Item = (u32, u32)>>(
    nodes: &Nodes,
    links: impl Fn(usize) -> L + Sync,
    decay: impl Decay,
    stage: &'static str,
    work: &Work,
    grow: impl Fn(&mut Tree, &Range<usize>, usize) -> Result<()> + Sync,
) -> Result<Vec<Part>> {
    let (count, batches) = (nodes.len(), &nodes.batches);
    work.reserve((1000 * count * work.threads().min(batches.len())) as u64, stage)?;
    work.begin(stage, Some(count as u64));
    let connectors: Vec<_> = (0..count).map(|_| AtomicU64::new(0)).collect();
    let scratch = || {
        let (lengths, dominators) = (vec![FAR; count], vec![Dominator::default(); count]);
        let tree = Tree { chains: Chains::default(), order: Vec::new(), lengths, dominators };
        (tree, Detours::new(count))
    };
    let search = |(tree, detours): &mut (Tree, Detours), batch: &Batch| {
        let mut sums = Vec::new();
        for lane in 0..batch.nodes.len() {
            grow(tree, &batch.nodes, lane)?;
            sums.push(detours.add_losses(tree, nodes, &links, decay, work)?);
            tree.order.drain(..).for_each(|node| tree.lengths[node as usize] = FAR);
        }
        for node in nodes.classes[batch.class].nodes.clone() {
            let loss = std::mem::take(&mut detours.losses[node]);
            if loss > 0.0 {
                connectors[node].fetch_add((loss * UNITS) as u64, Relaxed);
            }
        }
        work.advance(sums.len() as u64);
        Ok(sums)
    };
    let sums = work.map_with(batches, 100 * nodes.pairs(), scratch, search)?;
    let part =
        |(from, loss): (f64, AtomicU64)| Part { from, connector: loss.into_inner() as f64 / UNITS };
    Ok(sums.into_iter().flatten().zip(connectors).map(part).collect())
}
