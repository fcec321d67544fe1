//! What an index loses when each node is removed.
//!
//! From one source, removing a node lengthens only the chains to the nodes that it *dominates*:
//! those whose shortest chains all pass it. So each node needs a second length for each of its
//! dominators, and these are found side by side in a vector, a lane for each depth in the tree of
//! dominators. Time is about sources · links · depth / 16, and memory is linear in the nodes.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::{prelude::*, u32x16};

use super::{
    dirty::Dirty,
    graph::{Decay, FAR, Graph, Inverse, Lists},
    hops::Components,
    nodes::{Batch, Nodes},
};
use crate::{Result, Work, search::Search, simd::vectorized};

/// The depths that are handled at once.
const DEPTHS: usize = 16;
/// The sources that a thread takes at a time.
const SOURCES: usize = 16;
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
    parts(nodes, links, decay, "finding dPC", work, |tree, source| {
        let (all, Tree { search, order, lengths, dominators }) = (graph.through(|_| true), tree);
        search.start(&all, [(source, 0, ())], Some(graph.limit), work)?;
        let reached = search.run_until(&all, work, |reached| {
            let before = links(reached.node)
                .filter(|&(from, length)| lengths[from as usize] + length == reached.cost);
            let dominator = before.map(|link| link.0).reduce(|a, b| common(dominators, a, b));
            dominators[reached.node] = Dominator::of(dominator, dominators);
            lengths[reached.node] = reached.cost;
            order.push(reached.node as u32);
            false
        });
        reached.map(drop)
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
    parts(nodes, with_lengths, Inverse, "finding dIIC", work, |tree, source| {
        let Tree { order, lengths, dominators, .. } = tree;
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
struct Dominator {
    node: u32,
    depth: u32,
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
struct Tree {
    search: Search<u32>,
    /// The nodes reached, nearest first.
    order: Vec<u32>,
    lengths: Vec<u32>,
    dominators: Vec<Dominator>,
}

fn parts<L: Iterator<Item = (u32, u32)>>(
    nodes: &Nodes,
    links: impl Fn(usize) -> L + Sync,
    decay: impl Decay,
    stage: &'static str,
    work: &Work,
    grow: impl Fn(&mut Tree, usize) -> Result<()> + Sync,
) -> Result<Vec<Part>> {
    let (count, batches) = (nodes.len(), nodes.batches_of(SOURCES));
    work.reserve((350 * count * work.threads().min(batches.len())) as u64, stage)?;
    work.begin(stage, Some(count as u64));
    let connectors: Vec<_> = (0..count).map(|_| AtomicU64::new(0)).collect();
    let scratch = || {
        let (lengths, dominators) = (vec![FAR; count], vec![Dominator::default(); count]);
        let tree = Tree { search: Search::default(), order: Vec::new(), lengths, dominators };
        (tree, Detours { places: vec![0; count], losses: vec![0.0; count], ..Detours::default() })
    };
    let search = |(tree, detours): &mut (Tree, Detours), batch: &Batch| {
        let mut sums = Vec::new();
        for source in batch.nodes.clone() {
            grow(tree, source)?;
            let share = nodes.shares[source];
            let weight = |node: usize| f64::from(decay.weight(tree.lengths[node]));
            let reached = tree.order.iter().map(|&node| node as usize);
            sums.push(share * reached.map(|node| nodes.shares[node] * weight(node)).sum::<f64>());
            for depth in (1..).step_by(DEPTHS) {
                work.check()?;
                if !detours.choose(tree, depth) {
                    break;
                }
                vectorized!(simd => {
                    detours.find(simd, tree, &links, depth);
                    detours.add_losses(tree, nodes, share, decay, depth);
                });
            }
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
    let sums = work.map_with(&batches, 100 * nodes.pairs(), scratch, search)?;
    let part =
        |(from, loss): (f64, AtomicU64)| Part { from, connector: loss.into_inner() as f64 / UNITS };
    Ok(sums.into_iter().flatten().zip(connectors).map(part).collect())
}

/// A node's dominators at some consecutive depths, and its length without each. At its own depth
/// it has itself, and from there on its usual length.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Detour {
    dominators: [u32; DEPTHS],
    lengths: [u32; DEPTHS],
}

/// The nodes at or under some depths of a [`Tree`], from place 1 on.
#[derive(Default)]
struct Detours {
    /// Each place's node, and its usual length.
    order: Vec<(u32, u32)>,
    /// Each node's place, or 0.
    places: Vec<u32>,
    detours: Vec<Detour>,
    dirty: Dirty,
    /// What is lost under each place without each of its dominators.
    under: Vec<[f64; DEPTHS]>,
    /// What has been lost without each node so far.
    losses: Vec<f64>,
}

impl Detours {
    /// Takes the nodes under `depth` and their dominators at it, and hides their lengths in the
    /// tree. Tells whether there are any.
    fn choose(&mut self, tree: &mut Tree, depth: u32) -> bool {
        self.order.clear();
        self.order.push((0, FAR));
        for &node in &tree.order {
            let dominator = tree.dominators[node as usize];
            if dominator.depth <= depth {
                continue;
            }
            for node in [dominator.node, node] {
                if self.places[node as usize] == 0 {
                    self.places[node as usize] = self.order.len() as u32;
                    self.order
                        .push((node, std::mem::replace(&mut tree.lengths[node as usize], FAR)));
                }
            }
        }
        self.order.len() > 1
    }

    /// Finds each place's length without each of its dominators from `depth` on.
    #[inline(always)]
    fn find<S: Simd, L: Iterator<Item = (u32, u32)>>(
        &mut self,
        simd: S,
        tree: &Tree,
        links: &impl Fn(usize) -> L,
        depth: u32,
    ) {
        let Self { order, places, detours, dirty, .. } = self;
        let load = |lanes: &[u32; DEPTHS]| u32x16::from_slice(simd, lanes);
        let all = |value: u32| u32x16::splat(simd, value);
        let depths = load(&std::array::from_fn(|lane| depth + lane as u32));
        // Nothing improves on the zeros at place 0, so links to other nodes need no test.
        detours.clear();
        detours.push(Detour::default());
        for (place, &(node, usual)) in (0..).zip(order.iter()).skip(1) {
            let from_outside = links(node as usize)
                .fold(FAR, |least, (from, length)| least.min(tree.lengths[from as usize] + length));
            let dominator = tree.dominators[node as usize];
            let above = load(&detours[places[dominator.node as usize] as usize].dominators);
            detours.push(Detour {
                dominators: depths.simd_eq(dominator.depth).select(all(place), above).to_array(),
                lengths: (depths.simd_lt(dominator.depth).select(all(from_outside), all(usual)))
                    .to_array(),
            });
        }
        dirty.reset(order.len(), true);
        let (detours, places) = (&mut detours[..], &places[..]);
        while let Some(place) = dirty.take() {
            let ((node, usual), dominators) = (order[place], load(&detours[place].dominators));
            let without =
                dominators.simd_eq(place as u32).select(all(FAR), load(&detours[place].lengths));
            for (to, length) in links(node as usize) {
                let place = places[to as usize] as usize;
                let to = &mut detours[place];
                let shared = dominators.simd_eq(load(&to.dominators));
                let (old, new) = (load(&to.lengths), shared.select(without, all(usual)) + length);
                to.lengths = old.min(new).to_array();
                dirty.mark(place, new.simd_lt(old).any_true());
            }
        }
    }

    /// Adds what a source with this `share` loses by the detours, and puts the tree's lengths back.
    #[inline(always)]
    fn add_losses(
        &mut self,
        tree: &mut Tree,
        nodes: &Nodes,
        share: f64,
        decay: impl Decay,
        depth: u32,
    ) {
        self.under.resize(self.order.len().max(self.under.len()), [0.0; DEPTHS]);
        for (place, &(node, usual)) in self.order.iter().enumerate().skip(1).rev() {
            let (node, weight) = (node as usize, decay.weight(usual));
            let (mut lost, dominator) =
                (std::mem::take(&mut self.under[place]), tree.dominators[node]);
            let own_loss = lost.get((dominator.depth - depth) as usize).copied();
            self.losses[node] += share * own_loss.unwrap_or(0.0);
            let (above, own_share) = (self.places[dominator.node as usize], nodes.shares[node]);
            for (lost, &length) in lost.iter_mut().zip(&self.detours[place].lengths) {
                *lost += own_share * f64::from(weight - decay.weight(length));
            }
            self.under[above as usize].iter_mut().zip(lost).for_each(|(sum, lost)| *sum += lost);
            (self.places[node], tree.lengths[node]) = (0, usual);
        }
    }
}
