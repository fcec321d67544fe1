//! Costs between boxes of a volume, roughly for sixteen at once, and the exact gap of two leaves.

use fearless_simd::{f32x16, mask32x16, prelude::*};

use super::tree::{Bounds, Boxes, LANES, Leaf, Tree};
use crate::volume::norm::{Form, Norm, apart};
use crate::{
    Between, Connectivity, Error, GapRule, Link, Opt, Result, Volume, gaps::Gap, message,
    simd::ones,
};

/// A metric and a rule for gaps, on one volume.
pub(super) struct GapMetric<'a> {
    pub volume: &'a Volume,
    norm: Norm,
    /// 1 where gaps run between cells' faces, else 0.
    inset: u32,
}

/// No rough cost of a gap of this cost is greater.
#[inline(always)]
pub(super) fn limit(cost: f64) -> f32 {
    (cost * (1.0 + 1e-6)) as f32
}

impl<'a> GapMetric<'a> {
    pub fn new(volume: &'a Volume, rule: GapRule) -> Result<Self> {
        let inset = u32::from(rule.between == Between::Edges);
        if inset == 1 && volume.spacing.is_none() {
            let (edges, euclidean) = (Opt::Between.with("edges"), Opt::Metric.with("euclidean"));
            return Err(Error::wrong_call(message![edges, " needs ", euclidean]));
        }
        Ok(Self { volume, norm: volume.norm(), inset })
    }

    #[inline(always)]
    fn inset(&self, [planes, rows, cols]: [u32; 3]) -> [u32; 3] {
        let less = |apart: u32| apart.saturating_sub(self.inset);
        [less(planes), less(rows), less(cols)]
    }

    /// The least that a gap can cost. `abutting` tells whether two islands with a gap between them
    /// can be neighbours.
    pub fn floor(&self, abutting: bool) -> f64 {
        let is_neighbour = |apart: [u32; 3]| match self.volume.islands.grid().connectivity {
            _ if abutting => apart == [0; 3],
            Connectivity::Four => apart.iter().sum::<u32>() <= 1,
            Connectivity::Eight => !apart.contains(&2),
        };
        let offsets = (0..27).map(|index| [index / 9, index / 3 % 3, index % 3]);
        let costs =
            offsets.filter(|&at| !is_neighbour(at)).map(|at| self.norm.cost(self.inset(at)));
        costs.fold(f64::INFINITY, f64::min)
    }

    /// The cost of a gap of this length, with a little to spare for rounding.
    pub fn cost_within(&self, length: f64) -> f64 {
        let length = length * (1.0 + 1e-12);
        if self.norm.form == Form::Squares {
            (length / self.norm.unit).powi(2)
        } else {
            length + 1.0
        }
    }

    /// The most that a gap may cost to cost less than `cost`, or a little more.
    #[inline(always)]
    pub fn below(&self, cost: f64) -> f64 {
        if self.norm.weights == [1.0; 3] { cost - 0.5 } else { cost }
    }

    pub fn link(&self, gap: &Gap) -> Link {
        let ends = [gap.from(), gap.to];
        let [from, to] = ends.map(|end| self.volume.voxel(end));
        let length = self.norm.length(self.inset(apart(from, to)));
        let in_steps = self.norm.form != Form::Squares;
        Link { islands: gap.owners, gap: length - f64::from(in_steps), ends }
    }

    /// Whether a gap from this leaf starts in a later row than `best`, and so loses a tie.
    #[inline(always)]
    pub fn loses_ties(&self, leaf: &Leaf, best: &Gap) -> bool {
        self.volume.cell_at(leaf.bounds[0]).row > best.from().row
    }

    #[inline(always)]
    fn cost(&self, a: Bounds, b: Bounds) -> f64 {
        let apart = |axis: usize| {
            a[0][axis].saturating_sub(b[1][axis]).max(b[0][axis].saturating_sub(a[1][axis]))
        };
        self.norm.cost(self.inset([apart(0), apart(1), apart(2)]))
    }

    /// The cost from each of `boxes` to another box, in `f32`.
    #[inline(always)]
    pub fn rough<S: Simd>(&self, [low, high]: &Boxes<S>, other: [[f32; 3]; 2]) -> f32x16<S> {
        let mut apart = *low;
        for axis in 0..3 {
            let between = (low[axis] - other[1][axis]).max(-high[axis] + other[0][axis]);
            apart[axis] = (between - self.inset as f32).max(0.0);
        }
        let ([planes, rows, cols], [deep, high, wide]) = (apart, self.norm.weights);
        match self.norm.form {
            Form::Sum => planes + rows + cols,
            Form::Greatest => planes.max(rows).max(cols),
            Form::Squares => {
                planes * planes * deep as f32
                    + rows * rows * high as f32
                    + cols * cols * wide as f32
            }
        }
    }

    /// Replaces `best` with the gap between two leaves, if that is less and costs at most `reach`.
    /// It starts on the first leaf, or `in_order` at the earlier of its ends.
    #[inline(always)]
    pub fn improve<S: Simd>(
        &self,
        simd: S,
        tree: &Tree,
        [from, to]: [&Leaf; 2],
        in_order: bool,
        reach: f64,
        best: &mut Option<Gap>,
    ) {
        let (bound, mut reach) =
            (self.cost(from.bounds, to.bounds), best.map_or(reach, |b| b.cost()));
        let loses =
            |best| self.loses_ties(from, &best) && (!in_order || self.loses_ties(to, &best));
        if bound > reach || (bound == reach && best.is_some_and(loses)) {
            return;
        }
        let ((ours, own_lanes), (theirs, lanes)) = (tree.runs(simd, from), tree.runs(simd, to));
        let (lanes, none) = (mask32x16::from_bitmask(simd, lanes), f32x16::splat(simd, f32::MAX));
        let bounds = self.rough(&ours, to.bounds.map(|end| end.map(|at| at as f32)));
        let mut left = own_lanes & bounds.simd_le(limit(reach)).to_bitmask();
        while left != 0 {
            let own = run_in(&ours, left.trailing_zeros());
            let costs = self.rough(&theirs, own);
            let least = limit(reach.min(lanes.select(costs, none).reduce_min().into()));
            for lane in ones((lanes & costs.simd_le(least)).to_bitmask()) {
                let mut runs = [(whole(own), from.owner), (whole(run_in(&theirs, lane)), to.owner)];
                if in_order && runs[1].0 < runs[0].0 {
                    runs.reverse();
                }
                let gap = self.gap(runs);
                if gap.cost() <= reach && best.is_none_or(|best| gap < best) {
                    (*best, reach) = (Some(gap), gap.cost());
                }
            }
            left &= (left - 1) & bounds.simd_le(limit(reach)).to_bitmask();
        }
    }

    /// The gap from one run to another, each given with its owner.
    #[inline(always)]
    fn gap(&self, [(from, a), (to, b)]: [(Bounds, u32); 2]) -> Gap {
        let (mut start, mut end) = (self.volume.cell_at(from[0]), self.volume.cell_at(to[0]));
        start.col = to[0][2].max(from[0][2]).min(from[1][2]);
        end.col = start.col.max(to[0][2]).min(to[1][2]);
        Gap::new(self.cost(from, to), start, end, [a, b])
    }
}

#[inline(always)]
fn run_in<S: Simd>([[planes, rows, lefts], [_, _, rights]]: &Boxes<S>, lane: u32) -> [[f32; 3]; 2] {
    let lane = lane as usize % LANES;
    [[planes[lane], rows[lane], lefts[lane]], [planes[lane], rows[lane], rights[lane]]]
}

#[inline(always)]
fn whole([[plane, row, left], [_, _, right]]: [[f32; 3]; 2]) -> Bounds {
    [[plane as u32, row as u32, left as u32], [plane as u32, row as u32, right as u32]]
}
