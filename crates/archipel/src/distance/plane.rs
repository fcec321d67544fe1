//! Euclidean distances on a plane, from each cell's steps to the land of its own column.
//!
//! The nearest land of a cell is, for some column, that column's nearest to the cell's row. So
//! each row is a [`Line`] whose sites are the columns. Costs are squared distances in cell widths:
//! whole numbers on square cells, held in `u32` where they fit and in `f64` otherwise.

use std::ops::RangeInclusive;

use fearless_simd::{f32x16, f64x8, prelude::*, u32x16};

use super::band::{Band, store};
use super::monotone::{Cost, Line, OVERRUN};
use super::sweep::UNREACHED;
use crate::{Grid, Result, Work, simd::vectorized};

/// Turns a band's vertical steps into lengths, in place. O(cells · log cols) time, O(cols) space.
pub(super) fn measure(band: &mut Band, grid: Grid, cell: [f64; 2], work: &Work) -> Result<()> {
    let [width, height] = cell;
    let (cols, aspect) = (grid.cols as usize, height / width);
    let margin = if grid.wrap { cols / 2 } else { 0 };
    let widest = (cols + margin + 2 * OVERRUN) as u64;
    if aspect == 1.0 && widest.pow(2) + u64::from(grid.rows).pow(2) < u32::NO_LAND.into() {
        let mut row = Row::<u32>::new(cols, margin, width, aspect);
        vectorized!(simd => row.measure(simd, band, work))
    } else {
        let mut row = Row::<f64>::new(cols, margin, width, aspect);
        vectorized!(simd => row.measure(simd, band, work))
    }
}

/// A squared distance in cell widths.
trait Square: Cost + SimdElement {
    type Lanes<S: Simd>: SimdBase<S, Element = Self>;
    /// The cost of a column without land. Adding any square to it does not overflow.
    const NO_LAND: Self;

    /// The square of `count` cells, each `aspect` widths long.
    fn of(count: u32, aspect: f64) -> Self;

    /// Writes the bits of the `f32` nearest to each distance.
    fn store_lengths<S: Simd>(squares: Self::Lanes<S>, width: f64, out: &mut [u32]);
}

impl Square for u32 {
    type Lanes<S: Simd> = u32x16<S>;
    const NO_LAND: Self = 1 << 31;

    #[inline(always)]
    fn of(count: u32, _aspect: f64) -> Self {
        count.wrapping_mul(count)
    }

    #[inline(always)]
    fn store_lengths<S: Simd>(squares: u32x16<S>, width: f64, out: &mut [u32]) {
        let squares = squares.cast_signed();
        if width == 1.0 && squares.simd_lt(1 << f32::MANTISSA_DIGITS).all_true() {
            squares.to_float::<f32x16<S>>().sqrt().to_bits().store_slice(out);
        } else {
            for (half, out) in squares.chunks_exact(8).zip(out.chunks_exact_mut(8)) {
                let half = f64x8::from_fn(squares.token(), |lane| half[lane].into());
                f64::store_lengths(half, width, out);
            }
        }
    }
}

impl Square for f64 {
    type Lanes<S: Simd> = f64x8<S>;
    const NO_LAND: Self = f64::INFINITY;

    #[inline(always)]
    fn of(count: u32, aspect: f64) -> Self {
        let length = f64::from(count as i32) * aspect;
        length * length
    }

    #[inline(always)]
    fn store_lengths<S: Simd>(squares: f64x8<S>, width: f64, out: &mut [u32]) {
        let (low, high) = (squares.sqrt() * width).split();
        low.narrow(high).to_bits().store_slice(out);
    }
}

/// One row as a line. Site `margin + col` stands for a column; on a wrapped map, the `margin`
/// sites to either side repeat the columns across the seam.
struct Row<T> {
    cols: usize,
    margin: usize,
    width: f64,
    aspect: f64,
    /// Each site's squared vertical distance to land, and that land's island.
    heights: Vec<T>,
    islands: Vec<u32>,
    /// The squares of all horizontal offsets, negative and positive, with that of 0 in the middle.
    offsets: Vec<T>,
}

impl<T: Square> Row<T> {
    fn new(cols: usize, margin: usize, width: f64, aspect: f64) -> Self {
        let widest = cols + margin + 2 * OVERRUN;
        let offsets = (0..=2 * widest).map(|i| T::of(i.abs_diff(widest) as u32, 1.0)).collect();
        let heights = vec![T::NO_LAND; cols + 2 * margin + OVERRUN];
        Self { cols, margin, width, aspect, heights, islands: Vec::new(), offsets }
    }

    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, band: &mut Band, work: &Work) -> Result<()> {
        let (block, lanes) = (<Self as Line<S>>::BLOCK, T::Lanes::<S>::LEN);
        let blocks = self.cols.div_ceil(block);
        let last_site = self.cols + 2 * self.margin - 1;
        let mut bounds = vec![0; blocks + 1];
        for (distances, islands) in band.rows_mut() {
            work.check()?;
            self.load(distances, islands);
            (bounds[0], bounds[blocks]) = (0, last_site);
            if self.margin > 0 {
                bounds[0] = self.first_nearest(simd, 0, 0..=2 * self.margin);
                bounds[blocks] = last_site.min(bounds[0] + self.cols);
            }
            self.bracket(simd, 0, block, &mut bounds);
            for (i, distances) in distances.chunks_mut(block).enumerate() {
                // The steps on land are 0, which are also the bits of the length there.
                if distances.iter().fold(0, |any, steps| any | steps) == 0 {
                    continue;
                }
                let (first, sites) = (i * block, bounds[i]..=bounds[i + 1]);
                let least = self.least(simd, first, sites.clone());
                let mut values = [0; OVERRUN];
                for half in 0..2 {
                    T::store_lengths(least[half], self.width, &mut values[half * lanes..][..lanes]);
                }
                store(&values[..block], distances);
                if !islands.is_empty() {
                    let lowest = self.lowest_island(simd, first, sites, &self.islands, least);
                    for half in 0..2 {
                        for lane in 0..lanes {
                            values[half * lanes + lane] = lowest[half][lane].to_u32();
                        }
                    }
                    store(&values[..block], &mut islands[first..]);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn load(&mut self, steps: &[u32], islands: &[u32]) {
        let (cols, margin, aspect) = (self.cols, self.margin, self.aspect);
        for (height, &steps) in self.heights[margin..].iter_mut().zip(steps) {
            *height = if steps == UNREACHED { T::NO_LAND } else { T::of(steps, aspect) };
        }
        self.heights.copy_within(cols..cols + margin, 0);
        self.heights.copy_within(margin..2 * margin, margin + cols);
        if !islands.is_empty() {
            self.islands.clear();
            for part in [&islands[cols - margin..], islands, &islands[..margin]] {
                self.islands.extend_from_slice(part);
            }
        }
    }
}

impl<S: Simd, T: Square> Line<S> for Row<T> {
    type Cost = T;
    type Costs = T::Lanes<S>;

    #[inline(always)]
    fn to_sites(&self, simd: S, cell: usize, first_site: usize) -> Self::Costs {
        let lanes = Self::Costs::LEN;
        let offset = self.offsets.len() / 2 + first_site - (self.margin + cell);
        Self::Costs::from_slice(simd, &self.offsets[offset..offset + lanes])
            + Self::Costs::from_slice(simd, &self.heights[first_site..first_site + lanes])
    }

    #[inline(always)]
    fn to_block(
        &self,
        simd: S,
        first_cell: usize,
        sites: RangeInclusive<usize>,
    ) -> impl Iterator<Item = [Self::Costs; 2]> {
        let lanes = Self::Costs::LEN;
        let site_0 = self.offsets.len() / 2 + self.margin + first_cell;
        let offsets = self.offsets[..site_0 - sites.start() + 2 * lanes].windows(2 * lanes).rev();
        offsets.zip(&self.heights[sites]).map(
            #[inline(always)]
            move |(offsets, &height)| {
                let (low, high) = offsets.split_at(lanes);
                let (low, high) =
                    (Self::Costs::from_slice(simd, low), Self::Costs::from_slice(simd, high));
                [low + height, high + height]
            },
        )
    }
}
