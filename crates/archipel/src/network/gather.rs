//! Which links a network needs.
//!
//! Every pair of islands has a link, but PC needs few of them. Let the *horizon* be the gap whose
//! probability is `e`. A chain up to that length has no longer link, so leaving out everything
//! beyond it changes each pair's probability by at most `e`, with any island removed or any bridge
//! built. The shares of a class's area sum to 1, so the index changes by at most `e` too. Within
//! the horizon, a link that is no shorter than some chain between its ends changes nothing.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{
    Dispersal, MOST_LINKS,
    chains::Chains,
    graph::{Edge, Graph, Lists},
    nodes::{BATCH, Nodes},
    source::Source,
    too_large,
};
use crate::{Result, Work};

/// The links within the dispersal distance.
pub(super) struct Near {
    pub links: Lists<u32>,
    /// No more than any class's sum of share · share · p*.
    least_sum: f64,
    /// A gap that about half the nodes have a link within.
    usual_gap: f64,
}

impl Near {
    pub fn find(nodes: &Nodes, source: &Source, dispersal: Dispersal, work: &Work) -> Result<Self> {
        let (reach, count) = (dispersal.distance, AtomicU64::new(0));
        work.begin("finding links", Some(nodes.batches.len() as u64));
        let found = work.map(0..nodes.batches.len(), 5000 * nodes.len() as u64, |batch| {
            let (mut pairs, mut least_gaps, mut sum) = (Vec::new(), Vec::new(), 0.0);
            let near = source.near(nodes, batch, reach).0;
            for a in nodes.batches[batch].nodes.clone() {
                work.check()?;
                let (mut least, mut linked) = (reach, 0.0);
                for &b in &near[near.partition_point(|&b| b <= a)..] {
                    let Some(gap) = source.gap(nodes, [a, b], reach) else { continue };
                    pairs.push([a as u32, b as u32]);
                    least = if gap > 0.0 { least.min(gap) } else { least };
                    linked += nodes.shares[b];
                }
                least_gaps.push(least);
                sum += nodes.shares[a] * (nodes.shares[a] + 2.0 * dispersal.probability * linked);
            }
            let so_far = count.fetch_add(pairs.len() as u64, Relaxed) + pairs.len() as u64;
            if so_far > MOST_LINKS {
                return Err(too_large(format!(
                    "more than {MOST_LINKS} pairs of islands, which is the limit, are within the \
                     dispersal distance"
                )));
            }
            work.reserve(8 * so_far, "the network's links")?;
            work.advance(1);
            Ok((pairs, least_gaps, sum))
        })?;
        let sums = nodes.sum_by_class(&nodes.batches, found.iter().map(|found| found.2).collect());
        let mut gaps: Vec<f64> = found.iter().flat_map(|found| &found.1).copied().collect();
        gaps.sort_unstable_by(f64::total_cmp);
        let pairs = found.iter().flat_map(|found| &found.0).map(|&pair| (pair, ()));
        Ok(Self {
            links: Lists::of_pairs(nodes.len(), pairs, |to, ()| to, work)?,
            least_sum: sums.into_iter().fold(1.0, f64::min),
            usual_gap: gaps.get(gaps.len() / 2).copied().unwrap_or(reach),
        })
    }

    /// The horizon at which every sum is short by at most `error` of itself.
    pub fn horizon(&self, dispersal: Dispersal, error: f64) -> f64 {
        (dispersal.gap_of(error * self.least_sum)).min(f64::MAX)
    }

    /// The links within `horizon` that shortest chains need: in the whole network or, `for_removal`,
    /// also with any one node removed.
    ///
    /// The reach doubles in rounds. Each finds the chains over the links so far, and measures only
    /// the pairs that might be closer than their chain. For removal, a link is left out only if it
    /// has one chain through even nodes and another through odd ones, since no node is on both.
    pub fn gather(
        &self,
        nodes: &Nodes,
        source: &Source,
        horizon: f64,
        for_removal: bool,
        work: &Work,
    ) -> Result<Graph> {
        let kinds = 1 + usize::from(for_removal);
        let mut edges: Vec<Vec<Edge>> = vec![Vec::new(); nodes.batches.len()];
        let mut reach = (2.0 * self.usual_gap).min(horizon);
        loop {
            let graph = Graph::new(nodes.len(), &edges, reach, work)?;
            work.reserve(32 * edges.iter().map(Vec::len).sum::<usize>() as u64, "more links")?;
            work.begin("finding chains", Some(edges.len() as u64));
            let scratch = || (<[Chains; 2]>::default(), vec![usize::MAX; nodes.len()]);
            let revise = |(chains, near_to): &mut ([Chains; 2], Vec<usize>), batch: usize| {
                let sources = nodes.batches[batch].nodes.clone();
                let (near, is_all) = source.near(nodes, batch, reach);
                near.iter().for_each(|&node| near_to[node] = batch);
                for (kind, chains) in chains[..kinds].iter_mut().enumerate() {
                    let passes = |node: usize| near_to[node] == batch && node & (kinds - 1) == kind;
                    chains.find(&graph, sources.clone(), passes, work)?;
                }
                let chains_to = |node: usize| -> [u32; BATCH] {
                    let [one, other] = [0, kinds - 1].map(|kind| chains[kind].to(node));
                    std::array::from_fn(|lane| one[lane].max(other[lane]))
                };
                let mut kept = edges[batch].clone();
                kept.retain(|&([a, b], gap)| {
                    graph.length(gap) <= chains_to(b as usize)[a as usize - sources.start]
                });
                for &b in &near[near.partition_point(|&b| b <= sources.start)..] {
                    for (a, chain) in (sources.start..sources.end.min(b)).zip(chains_to(b)) {
                        let within = (f64::from(chain) * graph.unit).min(reach);
                        let gap = source.gap(nodes, [a, b], within);
                        let gap = gap.filter(|&gap| graph.length(gap) < chain);
                        kept.extend(gap.map(|gap| ([a as u32, b as u32], gap)));
                    }
                }
                work.advance(1);
                Ok((kept, is_all))
            };
            let cost = 2000 * nodes.len() as u64;
            let revised = work.map_with(0..edges.len(), cost, scratch, revise)?;
            let is_all = revised.iter().all(|revised| revised.1);
            edges = revised.into_iter().map(|revised| revised.0).collect();
            if reach == horizon {
                let total = edges.iter().flatten().map(|edge| edge.1).sum::<f64>();
                let graph = Graph::new(nodes.len(), &edges, total.min(horizon), work)?;
                return if for_removal { graph.without_spares(work) } else { Ok(graph) };
            }
            let is_last = 3.0 * reach > horizon || is_all;
            reach = if is_last { horizon } else { 2.0 * reach };
        }
    }
}
