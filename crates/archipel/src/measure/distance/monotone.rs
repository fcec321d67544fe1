//! The nearest site for every cell of a line, where that site never moves backwards as the cell
//! moves forwards.
//!
//! The nearest sites of a few cells then bracket those of all the cells between them, so halving
//! the line leaves each block of cells with few sites to try (the row minima of a monotone matrix).
//! Both stages try a vector of pairs at a time. A line of `n` cells and `m` sites takes
//! O(n + m log n) time.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;

/// Runs an `#[inline(always)]` closure as a function of its own, so that its vectors stay in
/// registers.
#[inline(never)]
pub(super) fn apart<S: Simd>(simd: S, stage: impl FnOnce()) {
    simd.vectorize(stage);
}

/// A number that costs are compared in. It also holds any site's index or island exactly.
pub(super) trait Cost: Copy {
    /// Above every index and island, and no less than any cost.
    const MAX: Self;
    fn from_u32(value: u32) -> Self;
    fn to_u32(self) -> u32;
}

impl Cost for u32 {
    const MAX: Self = u32::MAX;
    #[inline(always)]
    fn from_u32(value: u32) -> Self {
        value
    }
    #[inline(always)]
    fn to_u32(self) -> u32 {
        self
    }
}

impl Cost for f64 {
    const MAX: Self = f64::INFINITY;
    #[inline(always)]
    fn from_u32(value: u32) -> Self {
        value.into()
    }
    #[inline(always)]
    fn to_u32(self) -> u32 {
        // Whole numbers are the low bits of their sum with 2^52, which vectorises.
        (self + (1u64 << 52) as f64).to_bits() as u32
    }
}

/// How far past the last cell or site a [`Line`] may be asked: one block of the widest kind.
pub(super) const OVERRUN: usize = 32;

/// The costs between the cells of a line and the sites that may be nearest to them.
pub(super) trait Line<S: Simd> {
    type Cost: Cost;
    type Costs: SimdBase<S, Element = Self::Cost>;

    /// The number of cells in a block.
    const BLOCK: usize = 2 * Self::Costs::LEN;

    /// From one cell to consecutive sites.
    fn to_sites(&self, simd: S, cell: usize, first_site: usize) -> Self::Costs;

    /// Visits the costs from a block of cells to each of `sites` in turn.
    fn to_block(
        &self,
        simd: S,
        first_cell: usize,
        sites: RangeInclusive<usize>,
        visit: impl FnMut([Self::Costs; 2]),
    );

    /// Those of `sites` that may be nearest to `cell`, where that is cheaper to tell than which is.
    #[inline(always)]
    fn shortlist(
        &self,
        _simd: S,
        _cell: usize,
        sites: RangeInclusive<usize>,
    ) -> RangeInclusive<usize> {
        sites
    }

    /// The first of `sites` that is nearest to `cell`.
    #[inline(always)]
    fn first_nearest(&self, simd: S, cell: usize, sites: RangeInclusive<usize>) -> usize {
        let (first, last) = self.shortlist(simd, cell, sites).into_inner();
        if first == last {
            return first;
        }
        let lanes = Self::Costs::LEN;
        let mut offsets = Self::Costs::from_fn(simd, |lane| Cost::from_u32(lane as u32));
        let (mut least, mut nearest) = (self.to_sites(simd, cell, first), offsets);
        let mut site = first + lanes;
        while site <= last {
            let costs = self.to_sites(simd, cell, site);
            offsets += Self::Cost::from_u32(lanes as u32);
            nearest = costs.simd_lt(least).select(offsets, nearest);
            least = least.min(costs);
            site += lanes;
        }
        let none = Self::Costs::simd_from(simd, Self::Cost::MAX);
        let nearest = least.simd_eq(least.reduce_min()).select(nearest, none);
        last.min(first + nearest.reduce_min().to_u32() as usize)
    }

    /// Sets each inner `bounds[i]` to the first nearest site of the cell `first_cell + i * stride`.
    /// The two outer bounds are given, and must enclose all those sites.
    #[inline(always)]
    fn bracket(&self, simd: S, first_cell: usize, stride: usize, bounds: &mut [usize]) {
        let end = bounds.len() - 1;
        let mut half = end.next_power_of_two() / 2;
        while half > 0 {
            let mut i = half;
            while i < end {
                let sites = bounds[i - half]..=bounds[end.min(i + half)];
                bounds[i] = self.first_nearest(simd, first_cell + i * stride, sites);
                i += 2 * half;
            }
            half /= 2;
        }
    }

    /// The least cost of each cell of a block.
    #[inline(always)]
    fn least(&self, simd: S, first_cell: usize, sites: RangeInclusive<usize>) -> [Self::Costs; 2] {
        let mut least = [Self::Costs::simd_from(simd, Self::Cost::MAX); 2];
        self.to_block(
            simd,
            first_cell,
            sites,
            #[inline(always)]
            |costs| {
                least = [least[0].min(costs[0]), least[1].min(costs[1])];
            },
        );
        least
    }

    /// For each cell of a block, the lowest island among the sites at its `least` cost.
    #[inline(always)]
    fn lowest_island(
        &self,
        simd: S,
        first_cell: usize,
        sites: RangeInclusive<usize>,
        islands: &[u32],
        least: [Self::Costs; 2],
    ) -> [Self::Costs; 2] {
        let islands = &islands[sites.clone()];
        if islands.iter().fold(0, |differ, island| differ | (island ^ islands[0])) == 0 {
            return [Self::Costs::simd_from(simd, Self::Cost::from_u32(islands[0])); 2];
        }
        let mut lowest = [Self::Costs::simd_from(simd, Self::Cost::MAX); 2];
        let mut site = 0;
        self.to_block(
            simd,
            first_cell,
            sites,
            #[inline(always)]
            |costs| {
                let island = Self::Cost::from_u32(islands[site]);
                for half in 0..2 {
                    let nearest = costs[half].simd_eq(least[half]);
                    lowest[half] = nearest.select(lowest[half].min(island), lowest[half]);
                }
                site += 1;
            },
        );
        lowest
    }
}
