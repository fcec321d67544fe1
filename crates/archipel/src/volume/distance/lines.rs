//! One pass of a distance transform: along a line, each cell takes the least over the line's cells
//! (its sites) of the site's cost joined with the cost of the offset.
//!
//! The first nearest site never moves backwards as the cell moves forwards, so halving the line
//! leaves each block of cells few sites to try. Sixteen lines side by side take a lane each and
//! share those bounds, since their nearest sites lie close. A line of `n` cells takes O(n log n).

use fearless_simd::{f32x16, prelude::*, u32x16};

use crate::volume::norm::{Form, Norm};

pub(super) const LANES: usize = 16;
/// The cells of a line that try the same sites: as many as have registers.
const BLOCK: usize = 8;

/// Costs alone.
pub(super) const PLAIN: u8 = 0;
/// Each cell also takes the island of its nearest site, and the lowest of several.
pub(super) const NEAREST: u8 = 1;
/// A site on another island than the cell costs nothing but its offset.
pub(super) const INSIDE: u8 = 2;

/// [`LANES`] lines side by side, with room for whole blocks.
#[derive(Clone, Default)]
pub(super) struct Strip {
    pub costs: Vec<[f32; LANES]>,
    pub islands: Vec<[u32; LANES]>,
}

impl Strip {
    pub fn new(cells: usize, with_islands: bool) -> Self {
        let len = cells.next_multiple_of(BLOCK);
        let islands = vec![[0; LANES]; if with_islands { len } else { 0 }];
        Self { costs: vec![[0.0; LANES]; len], islands }
    }
}

/// The pass along one axis.
pub(super) struct Pass {
    cells: usize,
    takes_greatest: bool,
    /// The cost of each offset, with that of 0 at `cells`.
    offsets: Vec<f32>,
    /// For each block, and after the last, the least and the greatest of the first nearest sites of
    /// its first cells.
    bounds: Vec<[usize; 2]>,
    result: Strip,
}

impl Pass {
    pub fn new(norm: &Norm, axis: usize, cells: usize, with_islands: bool) -> Self {
        let offset = |index: usize| {
            let mut apart = [0; 3];
            apart[axis] = index.abs_diff(cells) as u32;
            norm.cost(apart) as f32
        };
        Self {
            cells,
            takes_greatest: norm.form == Form::Greatest,
            offsets: (0..2 * cells + BLOCK).map(offset).collect(),
            bounds: vec![[0; 2]; cells.div_ceil(BLOCK) + 1],
            result: Strip::new(cells, with_islands),
        }
    }

    #[inline(always)]
    pub fn run<S: Simd, const MODE: u8>(&mut self, simd: S, strip: &mut Strip) {
        let (blocks, last) = (self.bounds.len() - 1, self.cells - 1);
        (self.bounds[0], self.bounds[blocks]) = ([0; 2], [last; 2]);
        let mut half = blocks.next_power_of_two() / 2;
        while half > 0 {
            for block in (half..blocks).step_by(2 * half) {
                let sites = self.sites::<MODE>(block - half, blocks.min(block + half));
                self.bounds[block] = self.nearest::<S, MODE>(simd, strip, block * BLOCK, sites);
            }
            half /= 2;
        }
        for block in 0..blocks {
            self.fill_block::<S, MODE>(simd, strip, block);
        }
        std::mem::swap(&mut strip.costs, &mut self.result.costs);
        if MODE == NEAREST {
            std::mem::swap(&mut strip.islands, &mut self.result.islands);
        }
    }

    /// The sites that hold the nearest of all cells between the starts of two blocks. Where two
    /// islands meet, each one's last cell may take the other's, which is one step backwards.
    #[inline(always)]
    fn sites<const MODE: u8>(&self, from: usize, to: usize) -> std::ops::Range<usize> {
        let slack = usize::from(MODE == INSIDE);
        let (first, last) = (self.bounds[from][0], self.bounds[to][1]);
        first.min(last).saturating_sub(slack)..self.cells.min(last.max(first) + slack + 1)
    }

    #[inline(always)]
    fn cost<S: Simd, const MODE: u8>(
        &self,
        simd: S,
        strip: &Strip,
        [cell, site]: [usize; 2],
        offset: f32,
    ) -> f32x16<S> {
        let mut cost = f32x16::load_array_ref(simd, &strip.costs[site]);
        if MODE == INSIDE {
            let own = u32x16::load_array_ref(simd, &strip.islands[cell]);
            let is_own = own.simd_eq(u32x16::load_array_ref(simd, &strip.islands[site]));
            cost = is_own.select(cost, f32x16::splat(simd, 0.0));
        }
        if self.takes_greatest { cost.max(offset) } else { cost + offset }
    }

    /// The least and the greatest, over the lanes, of the first of `sites` that is nearest to `cell`.
    #[inline(always)]
    fn nearest<S: Simd, const MODE: u8>(
        &self,
        simd: S,
        strip: &Strip,
        cell: usize,
        sites: std::ops::Range<usize>,
    ) -> [usize; 2] {
        let mut least = f32x16::splat(simd, f32::INFINITY);
        let mut nearest = u32x16::splat(simd, sites.start as u32);
        for (site, &offset) in sites.clone().zip(&self.offsets[self.cells + sites.start - cell..]) {
            let cost = self.cost::<S, MODE>(simd, strip, [cell, site], offset);
            nearest = cost.simd_lt(least).select(u32x16::splat(simd, site as u32), nearest);
            least = least.min(cost);
        }
        [nearest.reduce_min() as usize, nearest.reduce_max() as usize]
    }

    #[inline(always)]
    fn fill_block<S: Simd, const MODE: u8>(&mut self, simd: S, strip: &Strip, block: usize) {
        let first = block * BLOCK;
        let mut least = [f32x16::splat(simd, f32::INFINITY); BLOCK];
        let mut lowest = [u32x16::splat(simd, u32::MAX); BLOCK];
        for site in self.sites::<MODE>(block, block + 1) {
            let offsets = &self.offsets[self.cells + first - site..][..BLOCK];
            for index in 0..BLOCK {
                let cost = self.cost::<S, MODE>(simd, strip, [first + index, site], offsets[index]);
                if MODE == NEAREST {
                    let island = u32x16::load_array_ref(simd, &strip.islands[site]);
                    let (least, lowest) = (least[index], &mut lowest[index]);
                    let tied = cost.simd_eq(least).select(lowest.min(island), *lowest);
                    *lowest = cost.simd_lt(least).select(island, tied);
                }
                least[index] = least[index].min(cost);
            }
        }
        for index in 0..BLOCK {
            self.result.costs[first + index] = least[index].to_array();
            if MODE == NEAREST {
                self.result.islands[first + index] = lowest[index].to_array();
            }
        }
    }
}
