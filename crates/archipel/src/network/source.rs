//! Where a network's gaps come from.

use super::{graph::Lists, nodes::Nodes};
use crate::{
    Islands, Link, Metric, Result, Work,
    gaps::{Extent, GapMetric, Pairs},
};

/// The gaps between a network's islands.
#[derive(Clone, Copy)]
pub enum Gaps<'a> {
    /// Straight ones, as [`find_links`](crate::find_links) gives. Only the pairs that no chain of
    /// shorter links can stand in for are measured.
    Straight(&'a Islands, &'a Metric),
    /// Any others: the function lists every link within a distance, each pair once.
    Listed(&'a Lister<'a>),
}

type Lister<'a> = dyn Fn(f64) -> Result<Vec<Link>> + 'a;

/// Gives the gaps of chosen nodes.
pub(super) enum Source<'a> {
    Straight { pairs: Pairs<'a>, of_nodes: Vec<Extent>, of_batches: Vec<Extent> },
    Listed { list: Lists<(u32, f64)>, reach: f64 },
}

impl<'a> Source<'a> {
    pub fn straight(
        islands: &Islands,
        gap_metric: &'a GapMetric<'a>,
        nodes: &Nodes,
    ) -> Result<Self> {
        let pairs = Pairs::new(islands, gap_metric)?;
        let of_nodes: Vec<_> = nodes.islands.iter().map(|&island| pairs.extent(island)).collect();
        let batches = nodes.batches.iter().map(|batch| &of_nodes[batch.nodes.clone()]);
        let of_batches =
            batches.filter_map(|boxes| boxes.iter().copied().reduce(Extent::union)).collect();
        Ok(Self::Straight { pairs, of_nodes, of_batches })
    }

    /// From all the links within `reach`.
    pub fn listed(list: &Lister, reach: f64, nodes: &Nodes, work: &Work) -> Result<Self> {
        let mut links = list(reach)?;
        for link in &mut links {
            link.islands = link.islands.map(|island| nodes.of(island) as u32);
            link.islands.sort_unstable();
        }
        links.sort_unstable_by_key(|link| link.islands);
        let pairs = links.iter().map(|link| (link.islands, link.gap));
        let list = Lists::of_pairs(nodes.len(), pairs, |to, gap| (to, gap), work)?;
        Ok(Self::Listed { list, reach })
    }

    /// The batch's nodes and all others that may be within `reach` of one, in order; and whether a
    /// longer reach would add none.
    pub fn near(&self, nodes: &Nodes, batch: usize, reach: f64) -> (Vec<usize>, bool) {
        let own = &nodes.batches[batch];
        let class = &nodes.classes[own.class];
        match self {
            Self::Straight { pairs, of_nodes, of_batches } => {
                let is_near = |other: Extent| pairs.are_near(of_batches[batch], other, reach);
                let batches = class.batches.clone().filter(|&other| is_near(of_batches[other]));
                let near: Vec<_> = (batches.flat_map(|other| nodes.batches[other].nodes.clone()))
                    .filter(|&node| is_near(of_nodes[node]))
                    .collect();
                let is_all = near.len() == class.nodes.len();
                (near, is_all)
            }
            Self::Listed { list, reach: listed } => {
                let (mut near, mut is_all) = (Vec::from_iter(own.nodes.clone()), true);
                for &(node, gap) in own.nodes.clone().flat_map(|node| list.of(node)) {
                    let is_near = gap <= reach || reach >= *listed;
                    near.extend(is_near.then_some(node as usize));
                    is_all &= is_near;
                }
                near.sort_unstable();
                near.dedup();
                (near, is_all)
            }
        }
    }

    /// The gap of two nodes, if it is at most `reach`.
    #[inline(always)]
    pub fn gap(&self, nodes: &Nodes, [a, b]: [usize; 2], reach: f64) -> Option<f64> {
        match self {
            Self::Straight { pairs, of_nodes, .. } => {
                (pairs.are_near(of_nodes[a], of_nodes[b], reach))
                    .then(|| pairs.gap([nodes.islands[a], nodes.islands[b]], reach))?
            }
            Self::Listed { list, reach: listed } => {
                let links = list.of(a);
                let gap = links[links.binary_search_by_key(&(b as u32), |link| link.0).ok()?].1;
                (gap <= reach || reach >= *listed).then_some(gap)
            }
        }
    }
}
