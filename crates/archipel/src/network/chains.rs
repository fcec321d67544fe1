//! The shortest chains from every node of a batch at once.
//!
//! One search from the whole batch puts the nodes in order. Its sources lie close together, so that
//! order nearly suits each of them, and their lengths are passed along it side by side in vectors.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};

use super::{
    dirty::Dirty,
    graph::{Decay, FAR, Graph},
    nodes::{BATCH, Nodes},
};
use crate::{
    Result, Work,
    search::{Search, refill},
    simd::vectorized,
    work::Pace,
};

/// A value for each source of a batch.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Lanes<T>(pub [T; BATCH]);

/// Memory is 256 bytes for each node that is reached.
#[derive(Default)]
pub(super) struct Chains {
    search: Search<u32>,
    dirty: Vec<u64>,
    /// The nodes reached, from place 1 on.
    order: Vec<u32>,
    /// Each node's place in that order, or 0.
    places: Vec<u32>,
    lengths: Vec<Lanes<u32>>,
    /// The node before each on its chain.
    parents: Vec<Lanes<u32>>,
}

impl Chains {
    /// Finds the chains from `sources` whose inner nodes all `pass`. Those within the graph's limit
    /// are the shortest; the others exist, or are [`FAR`].
    pub fn find(
        &mut self,
        graph: &Graph,
        sources: Range<usize>,
        passes: impl Fn(usize) -> bool,
        work: &Work,
    ) -> Result<()> {
        let Self { search, dirty, order, places, lengths, .. } = self;
        places.resize(graph.links.nodes(), 0);
        order.drain(..).for_each(|node| places[node as usize] = 0);
        order.push(0);
        let through = graph.through(|node| passes(node) || sources.contains(&node));
        search.start(
            &through,
            sources.clone().map(|node| (node, 0, ())),
            Some(graph.limit),
            work,
        )?;
        search.run_until(&through, work, |reached| {
            places[reached.node] = order.len() as u32;
            order.push(reached.node as u32);
            false
        })?;

        refill(lengths, order.len(), Lanes([FAR; BATCH]), work)?;
        for (lane, source) in sources.enumerate() {
            for &(node, length) in graph.links.of(source).iter().chain(&[(source as u32, 0)]) {
                lengths[places[node as usize] as usize].0[lane] = length;
            }
        }
        // Nothing improves on 0, so links to nodes that were not reached need no test.
        lengths[0] = Lanes([0; BATCH]);
        vectorized!(simd => {
            let (lengths, places, order) = (&mut lengths[..], &places[..], &order[..]);
            let (mut dirty, mut pace) = (Dirty::all(order.len(), dirty), Pace::default());
            while let Some(place) = dirty.take() {
                let node = order[place] as usize;
                let (from, links) = (lengths[place], graph.links.of(node));
                for &(to, length) in if passes(node) { links } else { &[] } {
                    let to = places[to as usize] as usize;
                    dirty.mark(to, lower(simd, &mut lengths[to], &from, length));
                }
                pace.step(links.len(), work)?;
            }
            Result::<()>::Ok(())
        })?;
        self.lengths[0] = Lanes([FAR; BATCH]);
        Ok(())
    }

    /// Finds the last link of each chain, for [`tree`](Self::tree). No link may have length 0.
    pub fn find_parents(&mut self, graph: &Graph, work: &Work) -> Result<()> {
        refill(&mut self.parents, self.order.len(), Lanes([0; BATCH]), work)?;
        vectorized!(simd => for (place, parents) in self.parents.iter_mut().enumerate().skip(1) {
            for &(from, length) in graph.links.of(self.order[place] as usize) {
                let before = &self.lengths[self.places[from as usize] as usize];
                for part in (0..BATCH).step_by(16) {
                    let load = |lanes: &Lanes<u32>| u32x16::from_slice(simd, &lanes.0[part..][..16]);
                    let is_last = (load(before) + length).simd_eq(load(&self.lengths[place]));
                    let parent = is_last.select(u32x16::splat(simd, from), load(parents));
                    parent.store_slice(&mut parents.0[part..][..16]);
                }
            }
        });
        Ok(())
    }

    /// The nodes within `limit` of one source, nearest first, each with its length and its parent.
    pub fn tree(&self, lane: usize, limit: u32) -> impl Iterator<Item = (usize, u32, u32)> {
        let key = |(place, lengths): (u64, &Lanes<u32>)| u64::from(lengths.0[lane]) << 32 | place;
        let mut keys: Vec<u64> = (0..).zip(&self.lengths).map(key).collect();
        keys.sort_unstable();
        let within = keys.into_iter().map(|key| (key as u32 as usize, (key >> 32) as u32));
        (within.take_while(move |&(_, length)| length <= limit))
            .map(move |(at, length)| (self.order[at] as usize, length, self.parents[at].0[lane]))
    }

    /// The length from each source to a node.
    #[inline(always)]
    pub fn to(&self, node: usize) -> &[u32; BATCH] {
        &self.lengths[self.place(node)].0
    }

    #[inline(always)]
    pub fn place(&self, node: usize) -> usize {
        self.places[node] as usize
    }

    /// The sum of share · share · weight over the sources and all nodes. `each` is given the
    /// weights at every place in turn.
    pub fn sum(
        &self,
        nodes: &Nodes,
        sources: Range<usize>,
        decay: impl Decay,
        mut each: impl FnMut(&Lanes<f32>),
    ) -> f64 {
        let mut sums = [0.0; BATCH];
        vectorized!(simd => for (lengths, &node) in self.lengths.iter().zip(&self.order) {
            let (mut weights, share) = (Lanes([0.0; BATCH]), nodes.shares[node as usize]);
            for (weights, lengths) in weights.0.chunks_exact_mut(16).zip(lengths.0.chunks_exact(16)) {
                decay.weights(u32x16::from_slice(simd, lengths)).store_slice(weights);
            }
            for (sum, &weight) in sums.iter_mut().zip(&weights.0) {
                *sum += share * f64::from(weight);
            }
            each(&weights);
        });
        sums.iter().zip(&nodes.shares[sources]).map(|(sum, share)| sum * share).sum()
    }
}

/// Lowers each of `to` to `from + length`, and tells whether any fell.
#[inline(always)]
fn lower<S: Simd>(simd: S, to: &mut Lanes<u32>, from: &Lanes<u32>, length: u32) -> bool {
    let mut changes = u32x16::splat(simd, 0);
    for (to, from) in to.0.as_chunks_mut::<16>().0.iter_mut().zip(from.0.as_chunks::<16>().0) {
        let old = u32x16::from_slice(simd, to);
        let new = old.min(u32x16::from_slice(simd, from) + length);
        changes |= old ^ new;
        new.store_slice(to);
    }
    changes.simd_ne(0).any_true()
}
