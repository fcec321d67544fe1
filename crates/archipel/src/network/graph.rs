//! Links as lists of each node's neighbours, and what a chain of them is worth.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

use crate::{Result, Work, search::Weight, simd::vectorized};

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

    /// The same without the links for which two different nodes each make a chain of two shorter
    /// links that is no longer. No chain gets longer by that, with any one node removed.
    /// Links of length 0 get one unit, so that chains have an order.
    pub fn without_spares(self, work: &Work) -> Result<Self> {
        let nodes = self.links.nodes();
        let scratch = || vec![(0, 0); nodes];
        let kept = work.map_with(0..nodes, 500 * nodes as u64, scratch, |direct, a| {
            let links = self.links.of(a);
            links.iter().for_each(|&(c, length)| direct[c as usize] = (length, 0));
            for &(b, first) in links.iter().filter(|link| link.1 > 0) {
                for &(c, second) in self.links.of(b as usize) {
                    let (length, chains) = &mut direct[c as usize];
                    *chains += u32::from((second > 0) & (first + second <= *length));
                }
            }
            let mut is_kept =
                |c: u32| std::mem::take(&mut direct[c as usize]).1 < 2 && a < c as usize;
            let kept = links.iter().filter(|link| is_kept(link.0));
            Ok(kept.map(|&(c, length)| ([a as u32, c], length)).collect::<Vec<_>>())
        })?;
        let pairs = kept.iter().flatten().copied();
        Ok(Self {
            links: Lists::of_pairs(nodes, pairs, |to, length| (to, length.max(1)), work)?,
            ..self
        })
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
    fn weights<S: Simd>(self, lengths: u32x16<S>) -> f32x16<S>;

    /// Calls `each` on the nodes in turn, with the weights of their lengths.
    #[inline(always)]
    fn for_each(
        self,
        nodes: &[u32],
        length: impl Fn(usize) -> u32,
        mut each: impl FnMut(usize, f32),
    ) {
        vectorized!(simd => for nodes in nodes.chunks(16) {
            let mut lengths = [FAR; 16];
            lengths.iter_mut().zip(nodes).for_each(|(to, &node)| *to = length(node as usize));
            let weights = self.weights(u32x16::from_slice(simd, &lengths)).to_array();
            nodes.iter().zip(weights).for_each(|(&node, weight)| each(node as usize, weight));
        })
    }
}

/// IIC's, over a count of links.
#[derive(Clone, Copy)]
pub(super) struct Inverse;

impl Decay for Inverse {
    #[inline(always)]
    fn weights<S: Simd>(self, links: u32x16<S>) -> f32x16<S> {
        let count: f32x16<S> = links.cast_signed().to_float();
        let [zero, one] = [0.0, 1.0].map(|value| f32x16::splat(links.token(), value));
        count.simd_lt(FAR as f32).select(one / (count + 1.0), zero)
    }
}

/// PC's: the probability halves so many times for each unit.
#[derive(Clone, Copy)]
pub(super) struct Halving(pub f32);

impl Halving {
    pub fn weight(self, length: u32) -> f32 {
        (-self.0 * length as f32).exp2()
    }
}

impl Decay for Halving {
    /// `exp2` of the fraction by a series, good to 2e-7, and of the rest by setting the exponent.
    #[inline(always)]
    fn weights<S: Simd>(self, lengths: u32x16<S>) -> f32x16<S> {
        let (simd, units): (_, f32x16<S>) = (lengths.token(), lengths.cast_signed().to_float());
        let halvings = units * self.0;
        let whole = halvings.round_ties_even();
        let rest = (whole - halvings) * std::f32::consts::LN_2;
        let mut series = f32x16::splat(simd, 1.0 / 720.0);
        for term in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
            series = series * rest + term;
        }
        let exponent = (i32x16::splat(simd, 127) - whole.to_int::<i32x16<S>>()) << 23;
        let counts = units.simd_lt(FAR as f32) & halvings.simd_lt(60.0);
        counts.select(series * exponent.bitcast::<f32x16<S>>(), f32x16::splat(simd, 0.0))
    }
}
