//! The network of links within the dispersal distance, in which only their number counts.

use std::ops::Range;

use super::{
    graph::Lists,
    nodes::{Batch, Nodes, WIDE_BATCH},
};
use crate::{Result, Work, islands::Forest, simd::vectorized, work::Pace};

/// A bit for each source of a batch.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Sources([u64; WIDE_BATCH / 64]);

/// The sets of nodes that links join.
pub(super) struct Components {
    /// The lowest island of each node's component.
    pub lowest: Vec<u32>,
    /// The nodes in each node's component.
    pub sizes: Vec<u32>,
}

impl Components {
    pub fn new(nodes: &Nodes, links: &Lists<u32>) -> Self {
        let mut forest = Forest::new(nodes.len() as u32 + 1);
        for (node, &island) in nodes.islands.iter().enumerate() {
            for &other in links.of(node).iter().filter(|&&other| other as usize > node) {
                forest.join(island, nodes.islands[other as usize]);
            }
        }
        let lowest: Vec<u32> = nodes.islands.iter().map(|&island| forest.root(island)).collect();
        let mut sizes = vec![0; nodes.len() + 1];
        lowest.iter().for_each(|&island| sizes[island as usize] += 1);
        Self { sizes: lowest.iter().map(|&island| sizes[island as usize]).collect(), lowest }
    }
}

/// Each class's sum of share · share / (1 + links).
///
/// Breadth-first searches from a batch of neighbouring sources run together, a bit for each (Then
/// and others, 2014). They reach a node at nearly the same level, so it is handled a few times for
/// the whole batch.
pub(super) fn sums(
    nodes: &Nodes,
    links: &Lists<u32>,
    components: &Components,
    work: &Work,
) -> Result<Vec<f64>> {
    let batches = nodes.batches_of(WIDE_BATCH);
    work.reserve((200 * nodes.len() * work.threads().min(batches.len())) as u64, "finding IIC")?;
    work.begin("finding IIC", Some(batches.len() as u64));
    let search = |batch: &Batch| {
        let (class, sources) = (nodes.classes[batch.class].nodes.clone(), batch.nodes.clone());
        let pairs = components.sizes[sources.clone()].iter().map(|&size| u64::from(size)).sum();
        let sum = vectorized!(_ => search(nodes, links, class, sources, pairs, work));
        work.advance(1);
        sum
    };
    Ok(nodes.sum_by_class(&batches, work.map(&batches, nodes.pairs(), search)?))
}

/// The sum over `sources`, which reach so many `pairs` of a source and a node.
#[inline(always)]
fn search(
    nodes: &Nodes,
    links: &Lists<u32>,
    class: Range<usize>,
    sources: Range<usize>,
    mut pairs: u64,
    work: &Work,
) -> Result<f64> {
    let shares = shares_by_byte(&nodes.shares[sources.clone()]);
    let [mut seen, mut arriving] = [(); 2].map(|()| vec![Sources::default(); class.len()]);
    let (mut is_listed, mut listed) = (vec![false; class.len()], vec![0; class.len() + 1]);
    for (bit, source) in sources.clone().enumerate() {
        listed[bit] = source - class.start;
        arriving[source - class.start].0[bit / 64] = 1 << (bit % 64);
    }
    let (mut count, mut front, mut pace) = (sources.len(), Vec::new(), Pace::default());
    let (mut sum, mut level) = (0.0, 0.0);
    loop {
        let mut level_sum = 0.0;
        for &node in &listed[..count] {
            let mut new = std::mem::take(&mut arriving[node]);
            is_listed[node] = false;
            let mut used = 0;
            for (word, (new, seen)) in new.0.iter_mut().zip(&mut seen[node].0).enumerate() {
                (*new, *seen) = (*new & !*seen, *new | *seen);
                used |= u64::from(*new != 0) << word;
            }
            let mut share = 0.0;
            for word in crate::simd::ones(used).map(|word| word as usize) {
                let bytes = new.0[word].to_le_bytes().into_iter().zip(&shares[word]);
                share += bytes.map(|(byte, shares)| shares[usize::from(byte)]).sum::<f32>();
                pairs -= u64::from(new.0[word].count_ones());
            }
            level_sum += f64::from(share) * nodes.shares[class.start + node];
            front.extend((used != 0).then_some((class.start + node, new)));
        }
        (level, count) = (level + 1.0, 0);
        sum += level_sum / level;
        if pairs == 0 {
            return Ok(sum);
        }
        for (node, new) in front.drain(..) {
            for to in links.of(node).iter().map(|&to| to as usize - class.start) {
                arriving[to].0.iter_mut().zip(new.0).for_each(|(word, new)| *word |= new);
                listed[count] = to;
                count += usize::from(!std::mem::replace(&mut is_listed[to], true));
            }
            pace.step(links.of(node).len(), work)?;
        }
    }
}

/// For each byte of each word of bits, the sum of the shares that each of its values stands for.
fn shares_by_byte(shares: &[f64]) -> Vec<[[f32; 256]; 8]> {
    let mut sums = vec![[[0.0; 256]; 8]; shares.len().div_ceil(64)];
    for (sums, shares) in sums.as_flattened_mut().iter_mut().zip(shares.chunks(8)) {
        for byte in 1..1usize << shares.len() {
            sums[byte] = sums[byte & (byte - 1)] + shares[byte.trailing_zeros() as usize] as f32;
        }
    }
    sums
}
