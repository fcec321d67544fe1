//! What PC gains when the gap of one pair of nodes becomes 0.
//!
//! A bridge from `u` to `v` gives a source `s` a chain to `t` of probability p(s, u) · p(v, t). If
//! that is no better than p(s, t), it is no better for anything beyond `t` on the chains from `v`
//! either. So each batch of sources walks down `v`'s tree of chains only while one of them gains.

use fearless_simd::{f32x16, prelude::*};

use super::{
    chains::{Chains, Lanes},
    graph::{Graph, Halving},
    nodes::{BATCH, Batch, Nodes},
};
use crate::{
    Result, Work,
    search::{Parent, Search},
    simd::vectorized,
};

/// The most entries of trees that are held at once. With fewer, each batch is searched more often.
const MOST_ENTRIES: usize = 1 << 24;
/// The bridges, one after another, that a thread takes at a time.
const BRIDGES: usize = 64;
/// A chain must be better by more than rounding could make it.
const MARGIN: f32 = 1.0 - 2e-6;

/// A node of a tree, which lists each before those beyond it.
#[derive(Clone, Copy, Default)]
struct Entry {
    node: u32,
    probability: f32,
    /// The first entry that is not beyond it.
    after: u32,
}

/// For each pair of nodes, the share of its class's sum that a bridge would add.
pub(super) fn gains(
    nodes: &Nodes,
    graph: &Graph,
    decay: Halving,
    pairs: &[[usize; 2]],
    work: &Work,
) -> Result<Vec<f64>> {
    let mut order: Vec<usize> = (0..pairs.len()).collect();
    order.sort_by_key(|&pair| pairs[pair][1]);
    let mut gains = vec![0.0; pairs.len()];
    let class_of = |&pair: &usize| nodes.class_of(pairs[pair][1]);
    for of_class in order.chunk_by(|a, b| class_of(a) == class_of(b)) {
        let class = &nodes.classes[class_of(&of_class[0])];
        let (batches, size) = (&nodes.batches[class.batches.clone()], class.nodes.len());
        let ends: Vec<_> = of_class.chunk_by(|&a, &b| pairs[a][1] == pairs[b][1]).collect();
        let rounds = ends.chunks(MOST_ENTRIES.div_ceil(size));
        work.begin("ranking bridges", Some((rounds.len() * batches.len()) as u64));
        for ends in rounds {
            let entries = (ends.len() * size) as u64;
            work.reserve(12 * entries + 600 * (size * work.threads()) as u64, "ranking bridges")?;
            let trees = work.map_with(ends, 50 * entries, Default::default, |scratch, end| {
                tree(graph, decay, pairs[end[0]][1], scratch, work)
            })?;
            let bridges: Vec<(usize, &[Entry])> = (ends.iter().zip(&trees))
                .flat_map(|(end, tree)| end.iter().map(|&pair| (pair, &tree[..])))
                .collect();
            let gains_of = |(chains, weights): &mut (Chains, Vec<_>), batch: &Batch| {
                let sources = batch.nodes.clone();
                chains.find(graph, sources.clone(), |_| true, work)?;
                weights.clear();
                let sum = chains.sum(nodes, sources.clone(), decay, |lanes| weights.push(*lanes));
                let mut shares = Lanes([0.0; BATCH]);
                sources
                    .enumerate()
                    .for_each(|(lane, node)| shares.0[lane] = nodes.shares[node] as f32);
                let from = Sources { chains, weights, shares, least: decay.weight(graph.limit) };
                let mut gains = Vec::with_capacity(bridges.len());
                for some in bridges.chunks(BRIDGES) {
                    work.check()?;
                    vectorized!(simd => for &(pair, tree) in some {
                        gains.push(from.gain(simd, nodes, pairs[pair][0], tree));
                    });
                }
                work.advance(1);
                Ok((sum, gains))
            };
            let (mut sum, cost) = (0.0, (bridges.len() * size * size / BATCH) as u64);
            // A few batches at a time, since each has a gain for every bridge.
            for batches in batches.chunks(MOST_ENTRIES.div_ceil(bridges.len())) {
                for (more, more_gains) in
                    work.map_with(batches, cost, Default::default, gains_of)?
                {
                    sum += more;
                    bridges
                        .iter()
                        .zip(more_gains)
                        .for_each(|(bridge, more)| gains[bridge.0] += more);
                }
            }
            // The bridge serves each pair both ways.
            bridges.iter().for_each(|bridge| gains[bridge.0] *= 2.0 / sum);
        }
    }
    Ok(gains)
}

/// The shortest chains from `root`.
fn tree(
    graph: &Graph,
    decay: Halving,
    root: usize,
    (search, next): &mut (Search<u32, Parent>, Vec<u32>),
    work: &Work,
) -> Result<Vec<Entry>> {
    let (all, mut order) = (graph.through(|_| true), Vec::new());
    next.resize(graph.links.nodes(), 0);
    search.start(&all, [(root, 0, Parent::default())], Some(graph.limit), work)?;
    search.run_until(&all, work, |reached| {
        next[reached.node] = 1;
        order.push(reached);
        false
    })?;
    // First `next` counts the entries from each node on. Then it tells where its next branch goes.
    for reached in order.iter().rev() {
        reached.tag.node().into_iter().for_each(|parent| next[parent] += next[reached.node]);
    }
    let mut entries = vec![Entry::default(); order.len()];
    for reached in order {
        let place = reached.tag.node().map_or(0, |parent| next[parent]);
        let after = place + std::mem::replace(&mut next[reached.node], place + 1);
        reached.tag.node().into_iter().for_each(|parent| next[parent] = after);
        let (node, probability) = (reached.node as u32, decay.weight(reached.cost));
        entries[place as usize] = Entry { node, probability, after };
    }
    Ok(entries)
}

/// A batch of sources, with the probabilities of their chains at each place.
struct Sources<'a> {
    chains: &'a Chains,
    weights: &'a [Lanes<f32>],
    shares: Lanes<f32>,
    /// The probability at the horizon.
    least: f32,
}

impl Sources<'_> {
    /// What they gain by a bridge from the node `end` to the root of `tree`.
    #[inline(always)]
    fn gain<S: Simd>(&self, simd: S, nodes: &Nodes, end: usize, tree: &[Entry]) -> f64 {
        let (to_end, shares) = (self.weights_to(simd, end), load(simd, &self.shares));
        let best = to_end[0].max(to_end[1]).max(to_end[2].max(to_end[3])).reduce_max();
        let (mut gain, mut place, zero) = (0.0, 0, f32x16::splat(simd, 0.0));
        while let Some(&Entry { node, probability, after }) = tree.get(place) {
            let (old, mut gains) = (self.weights_to(simd, node as usize), zero);
            for part in 0..4 {
                gains +=
                    (to_end[part] * (probability * MARGIN) - old[part]).max(zero) * shares[part];
            }
            let goes_on = gains.simd_gt(zero).any_true() && best * probability >= self.least;
            place = if goes_on { place + 1 } else { after as usize };
            gain += nodes.shares[node as usize] * f64::from(gains.reduce_sum());
        }
        gain
    }

    #[inline(always)]
    fn weights_to<S: Simd>(&self, simd: S, node: usize) -> [f32x16<S>; 4] {
        load(simd, &self.weights[self.chains.place(node)])
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes<f32>) -> [f32x16<S>; 4] {
    let part = |index: usize| f32x16::from_slice(simd, &lanes.0[16 * index..][..16]);
    [part(0), part(1), part(2), part(3)]
}
