//! Links as lists of each node's neighbours, and what a chain of them is worth.

use crate::{Result, Work, search::Weight};

/// The length of no chain.
pub(super) const FAR: u32 = <u32 as Weight>::UNREACHED;
/// The units in the longest chain that matters. Sums of whole units tie exactly, and rounding a gap
/// to them changes it by under a billionth of that chain.
const UNITS: u32 = 1 << 30;

/// Two nodes, the lower first, and their gap.
pub(super) type Edge = ([u32; 2], f64);

/// A list for each node.
pub(super) struct Lists<T> {
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Lists each pair under both its nodes, as `item(other node, value)`, in their order.
    pub fn of_pairs<V: Copy>(
        nodes: usize,
        pairs: impl Iterator<Item = ([u32; 2], V)> + Clone,
        item: impl Fn(u32, V) -> T,
        work: &Work,
    ) -> Result<Self> {
        let mut starts = vec![0; nodes + 2];
        pairs.clone().flat_map(|pair| pair.0).for_each(|node| starts[node as usize + 2] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        work.reserve((starts[nodes + 1] * size_of::<T>()) as u64, "the network's links")?;
        let mut items = vec![T::default(); starts[nodes + 1]];
        for ([a, b], value) in pairs {
            for (from, to) in [(a, b), (b, a)] {
                let next = &mut starts[from as usize + 1];
                items[*next] = item(to, value);
                *next += 1;
            }
        }
        starts.pop();
        Ok(Self { starts, items })
    }

    #[inline(always)]
    pub fn of(&self, node: usize) -> &[T] {
        &self.items[self.starts[node]..self.starts[node + 1]]
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }
}

/// Links whose gaps are in whole units.
pub(super) struct Graph {
    /// Each neighbour, and the link's length.
    pub links: Lists<(u32, u32)>,
    /// The gap of one unit.
    pub unit: f64,
    /// Longer chains are left out.
    pub limit: u32,
}

impl Graph {
    /// For chains up to `longest`, which no link exceeds.
    pub fn new(nodes: usize, edges: &[Vec<Edge>], longest: f64, work: &Work) -> Result<Self> {
        let unit = (longest / f64::from(UNITS)).max(f64::MIN_POSITIVE);
        let link = |to, gap| (to, in_units(gap, unit));
        let links = Lists::of_pairs(nodes, edges.iter().flatten().copied(), link, work)?;
        // Each link of a chain may have been rounded up.
        Ok(Self { links, unit, limit: UNITS + nodes as u32 })
    }

    #[inline(always)]
    pub fn length(&self, gap: f64) -> u32 {
        in_units(gap, self.unit)
    }

    /// The graph to search, in which a chain goes on only from nodes that it `passes`.
    pub fn through<F: Fn(usize) -> bool>(&self, passes: F) -> Through<'_, F> {
        Through(self, passes)
    }
}

#[inline(always)]
fn in_units(gap: f64, unit: f64) -> u32 {
    (gap / unit + 0.5) as u32
}

pub(super) struct Through<'a, F>(&'a Graph, F);

impl<F: Fn(usize) -> bool> crate::search::Graph for Through<'_, F> {
    type Cost = u32;

    fn node_count(&self) -> usize {
        self.0.links.nodes()
    }

    #[inline(always)]
    fn moves(&self, from: usize, mut each: impl FnMut(usize, u32)) {
        if self.1(from) {
            self.0.links.of(from).iter().for_each(|&(to, length)| each(to as usize, length));
        }
    }
}

/// How a pair's weight in an index falls with the length of its chain, from 1 at 0 to 0 at [`FAR`].
pub(super) trait Decay: Copy + Sync {
    fn weight(self, length: u32) -> f32;
}

/// IIC's, over a count of links.
#[derive(Clone, Copy)]
pub(super) struct Inverse;

impl Decay for Inverse {
    #[inline(always)]
    fn weight(self, links: u32) -> f32 {
        if links < FAR { 1.0 / (1.0 + links as i32 as f32) } else { 0.0 }
    }
}

/// PC's: the probability halves so many times for each unit.
#[derive(Clone, Copy)]
pub(super) struct Halving(pub f32);

impl Decay for Halving {
    /// `exp2` by a series, good to 2e-7, since a call to the library's would not be vectorized.
    #[inline(always)]
    fn weight(self, length: u32) -> f32 {
        /// Adding it rounds a number, and leaves that in the lowest bits.
        const ROUNDER: f32 = (3 << 22) as f32;
        let halvings = length as i32 as f32 * self.0;
        let rounded = halvings + ROUNDER;
        let rest = (rounded - ROUNDER - halvings) * std::f32::consts::LN_2;
        let series = [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0]
            .into_iter()
            .fold(1.0 / 720.0, |sum, term| sum * rest + term);
        let whole = f32::from_bits(127u32.wrapping_sub(rounded.to_bits()) << 23);
        if (length < FAR) & (halvings < 60.0) { series * whole } else { 0.0 }
    }
}
