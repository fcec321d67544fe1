//! What one source loses without each node of its tree of dominators.
//!
//! Each node needs a second length for each of its dominators. These are found side by side in
//! vectors, a lane for each depth, so time is about links · depth / 16.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

use super::{
    dirty::Dirty,
    graph::{Decay, FAR},
    nodes::Nodes,
    removal::Tree,
};
use crate::{Result, Work, simd::vectorized};

/// The vectors of 16 depths that are handled at once. With more, links are read less often, but
/// shallow nodes waste more lanes.
const VECTORS: usize = 2;
/// A source's losses are summed as whole parts of all that it has, of which there are so many.
const PARTS: f64 = (1u32 << 31) as f64;

/// A value for each of some consecutive depths.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Depths([[u32; 16]; VECTORS]);

/// A node's dominators, and its length without each. At its own depth it has itself, and from
/// there on its usual length.
#[derive(Clone, Copy, Default)]
struct Detour {
    dominators: Depths,
    lengths: Depths,
}

#[derive(Default)]
pub(super) struct Detours {
    /// The nodes that lie under the first of the depths, or dominate one that does, from place 1 on.
    order: Vec<u32>,
    /// Each node's place, or 0.
    places: Vec<u32>,
    /// The nodes that had a place at the depths before, and have none now.
    left: Vec<u32>,
    /// Each node's shortest chain whose last link is from a node without a place.
    from_outside: Vec<u32>,
    detours: Vec<Detour>,
    dirty: Vec<u64>,
    /// What is lost under each place without each of its dominators.
    under: Vec<Depths>,
    /// What has been lost without each node so far.
    pub losses: Vec<f64>,
}

impl Detours {
    pub fn new(nodes: usize) -> Self {
        let (places, from_outside, losses) = (vec![0; nodes], vec![0; nodes], vec![0.0; nodes]);
        Self { places, from_outside, losses, ..Self::default() }
    }

    /// Adds the losses of the tree's source. Returns its sum of share · share · weight.
    pub fn add_losses<L: Iterator<Item = (u32, u32)>>(
        &mut self,
        tree: &Tree,
        nodes: &Nodes,
        links: &impl Fn(usize) -> L,
        decay: impl Decay,
        work: &Work,
    ) -> Result<f64> {
        let mut sum = 0.0;
        let add = |node: usize, weight| {
            sum += nodes.shares[node] * f64::from(weight);
            self.from_outside[node] = FAR;
        };
        decay.for_each(&tree.order, |node| tree.lengths[node], add);
        let share = nodes.shares[tree.order[0] as usize];
        self.order.clear();
        self.order.extend([0].iter().chain(&tree.order));
        for depth in (1..).step_by(16 * VECTORS) {
            work.check()?;
            if !self.choose(tree, depth) {
                break;
            }
            self.link_outside(tree, links);
            vectorized!(simd => {
                self.find(simd, tree, links, depth);
                self.sum(simd, tree, nodes, decay, depth, [PARTS / sum, share * sum / PARTS]);
            });
        }
        Ok(share * sum)
    }

    /// Gives places to the nodes for the depths from `depth` on, and tells whether there are any.
    fn choose(&mut self, tree: &Tree, depth: u32) -> bool {
        let Self { order, places, left, .. } = self;
        // A dominator comes before all that it dominates, so it is still in order here.
        for &node in order[1..].iter().rev() {
            let dominator = tree.dominators[node as usize];
            let is_under = u32::from(dominator.depth > depth);
            places[node as usize] |= is_under;
            places[dominator.node as usize] |= is_under;
        }
        left.clear();
        left.extend(order.extract_if(1.., |&mut node| places[node as usize] == 0));
        (1..).zip(&order[1..]).for_each(|(place, &node)| places[node as usize] = place);
        order.len() > 1
    }

    /// Brings `from_outside` up to date, from whichever side has fewer nodes.
    fn link_outside<L: Iterator<Item = (u32, u32)>>(
        &mut self,
        tree: &Tree,
        links: &impl Fn(usize) -> L,
    ) {
        let is_inward = self.left.len() < self.order.len();
        for &node in if is_inward { &self.left[..] } else { &self.order[1..] } {
            for (other, length) in links(node as usize) {
                let (from, to) = if is_inward { (node, other) } else { (other, node) };
                let hidden = if self.places[from as usize] == 0 { 0 } else { FAR };
                let least = &mut self.from_outside[to as usize];
                *least = (*least).min((tree.lengths[from as usize] | hidden) + length);
            }
        }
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
        let (order, places) = (&self.order[..], &self.places[..]);
        let load = |values: &Depths, part: usize| u32x16::from_slice(simd, &values.0[part]);
        let all = |value: u32| u32x16::splat(simd, value);
        let lanes = u32x16::from_slice(simd, &std::array::from_fn::<_, 16, _>(|lane| lane as u32));
        // Nothing improves on the zeros at place 0, so links to other nodes need no test.
        self.detours.resize(order.len().max(self.detours.len()), Detour::default());
        let detours = &mut self.detours[..];
        for (place, node) in order.iter().map(|&node| node as usize).enumerate().skip(1) {
            let (dominator, usual) = (tree.dominators[node], all(tree.lengths[node]));
            let above = places[dominator.node as usize] as usize;
            for part in 0..VECTORS {
                let (depths, outside) =
                    (lanes + (depth + 16 * part as u32), self.from_outside[node]);
                let above = load(&detours[above].dominators, part);
                let dominators = depths.simd_eq(dominator.depth).select(all(place as u32), above);
                detours[place].dominators.0[part] = dominators.to_array();
                let lengths = depths.simd_lt(dominator.depth).select(all(outside), usual);
                detours[place].lengths.0[part] = lengths.to_array();
            }
        }
        let mut dirty = Dirty::all(order.len(), &mut self.dirty);
        while let Some(place) = dirty.take() {
            let (node, mut from) = (order[place] as usize, detours[place]);
            for part in 0..VECTORS {
                let is_own = load(&from.dominators, part).simd_eq(place as u32);
                from.lengths.0[part] =
                    is_own.select(all(FAR), load(&from.lengths, part)).to_array();
            }
            let usual = all(tree.lengths[node]);
            for (to, length) in links(node) {
                let place = places[to as usize] as usize;
                let (to, mut changes) = (&mut detours[place], all(0));
                for part in 0..VECTORS {
                    let shared = load(&from.dominators, part).simd_eq(load(&to.dominators, part));
                    let old = load(&to.lengths, part);
                    let new = old.min(shared.select(load(&from.lengths, part), usual) + length);
                    changes |= old ^ new;
                    to.lengths.0[part] = new.to_array();
                }
                dirty.mark(place, changes.simd_ne(0).any_true());
            }
        }
    }

    /// Sums what the detours lose up the tree, and takes the places away again. The two factors
    /// turn a weighted share into [`PARTS`], and those into a loss.
    #[inline(always)]
    fn sum<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        nodes: &Nodes,
        decay: impl Decay,
        depth: u32,
        [to_parts, to_loss]: [f64; 2],
    ) {
        self.under.resize(self.order.len().max(self.under.len()), Depths::default());
        for (place, node) in self.order.iter().map(|&node| node as usize).enumerate().skip(1).rev()
        {
            let (under, dominator) =
                (std::mem::take(&mut self.under[place]), tree.dominators[node]);
            let own = under.0.as_flattened().get((dominator.depth - depth) as usize);
            self.losses[node] += to_loss * f64::from(own.copied().unwrap_or(0));
            let above = &mut self.under[self.places[dominator.node as usize] as usize];
            let (usual, parts) =
                (u32x16::splat(simd, tree.lengths[node]), nodes.shares[node] * to_parts);
            let usual = decay.weights(usual);
            for part in 0..VECTORS {
                let lengths = u32x16::from_slice(simd, &self.detours[place].lengths.0[part]);
                let lost: f32x16<S> = (usual - decay.weights(lengths)) * parts as f32 + 0.5;
                let sum = lost.to_int::<i32x16<S>>().cast_unsigned()
                    + u32x16::from_slice(simd, &under.0[part])
                    + u32x16::from_slice(simd, &above.0[part]);
                above.0[part] = sum.to_array();
            }
            self.places[node] = 0;
        }
    }
}
