//! Euclidean distances on a plane, from each cell's steps to the land of its own column.
//!
//! The nearest land of a cell is, for some column, that column's nearest to the cell's row. So
//! each row is a [`Line`] whose sites are the columns. Costs are squared distances. Square cells
//! make them whole numbers of cells, held in `u32` where they fit; otherwise they are `f64`.

use std::ops::RangeInclusive;

use fearless_simd::{f64x8, prelude::*, u32x16};

use super::band::{Band, store};
use super::front::UNREACHED;
use super::monotone::{Cost, Line, OVERRUN, apart};
use crate::{Grid, Result, Work, simd::vectorized, work::Pace};

/// Turns a band's vertical steps into lengths, in place. O(cells · log cols) time, O(cols) space.
pub(super) fn measure(band: &mut Band, grid: Grid, cell: [f64; 2], work: &Work) -> Result<()> {
    let [width, height] = cell;
    let (unit, sides) = if width == height { (width, [1.0; 2]) } else { (1.0, cell) };
    let cols = grid.cols as usize;
    let margin = if grid.wrap { cols / 2 } else { 0 };
    let widest = (cols + margin + 2 * OVERRUN) as u64;
    work.reserve(48 * widest, "a row of the distance map")?;
    if width == height && widest.pow(2) + u64::from(grid.rows).pow(2) < u32::NO_LAND.into() {
        let mut row = Row::<u32>::new(cols, margin, unit, sides);
        vectorized!(simd => row.measure(simd, band, work))
    } else {
        let mut row = Row::<f64>::new(cols, margin, unit, sides);
        vectorized!(simd => row.measure(simd, band, work))
    }
}

/// A squared distance.
trait Square: Cost + SimdElement {
    type Lanes<S: Simd>: SimdBase<S, Element = Self>;
    /// The cost of a column without land. Adding any square to it does not overflow.
    const NO_LAND: Self;

    /// The square of `count` cells, each `side` long.
    fn of(count: u32, side: f64) -> Self;

    /// Writes the bits of the `f32` nearest to each distance.
    fn write_lengths(squares: &[Self], unit: f64, out: &mut [u32]);
}

impl Square for u32 {
    type Lanes<S: Simd> = u32x16<S>;
    const NO_LAND: Self = 1 << 31;

    #[inline(always)]
    fn of(count: u32, _side: f64) -> Self {
        count.wrapping_mul(count)
    }

    #[inline(always)]
    fn write_lengths(squares: &[Self], unit: f64, out: &mut [u32]) {
        let mut all_bits = 0;
        for square in squares {
            all_bits |= square;
        }
        if unit == 1.0 && all_bits >> f32::MANTISSA_DIGITS == 0 {
            for (out, &square) in out.iter_mut().zip(squares) {
                *out = (square as i32 as f32).sqrt().to_bits();
            }
        } else {
            for (out, &square) in out.iter_mut().zip(squares) {
                *out = length(f64::from(square as i32), unit);
            }
        }
    }
}

impl Square for f64 {
    type Lanes<S: Simd> = f64x8<S>;
    const NO_LAND: Self = f64::INFINITY;

    #[inline(always)]
    fn of(count: u32, side: f64) -> Self {
        let length = f64::from(count as i32) * side;
        length * length
    }

    #[inline(always)]
    fn write_lengths(squares: &[Self], unit: f64, out: &mut [u32]) {
        for (out, &square) in out.iter_mut().zip(squares) {
            *out = length(square, unit);
        }
    }
}

#[inline(always)]
fn length(square: f64, unit: f64) -> u32 {
    ((square.sqrt() * unit) as f32).to_bits()
}

/// One row as a line. Site `margin + col` stands for a column; on a wrapped map, the `margin`
/// sites to either side repeat the columns across the seam.
struct Row<T> {
    cols: usize,
    margin: usize,
    /// The length that a cost of 1 stands for, and a cell's height in such lengths.
    unit: f64,
    height: f64,
    /// Each site's squared vertical distance to land, and that land's island.
    heights: Vec<T>,
    islands: Vec<u32>,
    /// The squares of all horizontal offsets, negative and positive, with that of 0 in the middle.
    offsets: Vec<T>,
}

impl<T: Square> Row<T> {
    fn new(cols: usize, margin: usize, unit: f64, [width, height]: [f64; 2]) -> Self {
        let widest = cols + margin + 2 * OVERRUN;
        let offsets = (0..=2 * widest).map(|i| T::of(i.abs_diff(widest) as u32, width)).collect();
        let heights = vec![T::NO_LAND; cols + 2 * margin + OVERRUN];
        Self { cols, margin, unit, height, heights, islands: Vec::new(), offsets }
    }

    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, band: &mut Band, work: &Work) -> Result<()> {
        let block = <Self as Line<S>>::BLOCK;
        let mut bounds = vec![0; self.cols.div_ceil(block) + 1];
        let mut squares = vec![T::NO_LAND; self.cols.next_multiple_of(block)];
        let mut pace = Pace::default();
        for (distances, islands) in band.rows_mut() {
            pace.step(self.cols, work)?;
            self.load(distances, islands);
            apart(
                simd,
                #[inline(always)]
                || self.bracket_blocks(simd, &mut bounds),
            );
            apart(
                simd,
                #[inline(always)]
                || self.find_squares(simd, &bounds, distances, &mut squares),
            );
            if !islands.is_empty() {
                apart(
                    simd,
                    #[inline(always)]
                    || self.find_islands(simd, &bounds, distances, &squares, islands),
                );
            }
            T::write_lengths(&squares[..self.cols], self.unit, distances);
        }
        Ok(())
    }

    #[inline(always)]
    fn bracket_blocks<S: Simd>(&self, simd: S, bounds: &mut [usize]) {
        let (blocks, last_site) = (bounds.len() - 1, self.cols + 2 * self.margin - 1);
        (bounds[0], bounds[blocks]) = (0, last_site);
        if self.margin > 0 {
            bounds[0] = self.first_nearest(simd, 0, 0..=2 * self.margin);
            bounds[blocks] = last_site.min(bounds[0] + self.cols);
        }
        self.bracket(simd, 0, <Self as Line<S>>::BLOCK, bounds);
    }

    #[inline(always)]
    fn find_squares<S: Simd>(&self, simd: S, bounds: &[usize], steps: &[u32], squares: &mut [T]) {
        let block = <Self as Line<S>>::BLOCK;
        for (i, squares) in squares.chunks_exact_mut(block).enumerate() {
            let least = match is_land(steps, i * block, block) {
                true => [T::Lanes::<S>::simd_from(simd, T::from_u32(0)); 2],
                false => self.least(simd, i * block, bounds[i]..=bounds[i + 1]),
            };
            let (low, high) = squares.split_at_mut(block / 2);
            least[0].store_slice(low);
            least[1].store_slice(high);
        }
    }

    #[inline(always)]
    fn find_islands<S: Simd>(
        &self,
        simd: S,
        bounds: &[usize],
        steps: &[u32],
        squares: &[T],
        islands: &mut [u32],
    ) {
        let block = <Self as Line<S>>::BLOCK;
        for (i, squares) in squares.chunks_exact(block).enumerate() {
            if is_land(steps, i * block, block) {
                continue;
            }
            let (low, high) = squares.split_at(block / 2);
            let least =
                [T::Lanes::<S>::from_slice(simd, low), T::Lanes::<S>::from_slice(simd, high)];
            let lowest = self.lowest_island(
                simd,
                i * block,
                bounds[i]..=bounds[i + 1],
                &self.islands,
                least,
            );
            let mut numbers = [0; OVERRUN];
            for half in 0..2 {
                for lane in 0..block / 2 {
                    numbers[half * block / 2 + lane] = lowest[half].as_slice()[lane].to_u32();
                }
            }
            store(&numbers[..block], &mut islands[i * block..]);
        }
    }

    #[inline(always)]
    fn load(&mut self, steps: &[u32], islands: &[u32]) {
        let (cols, margin, side) = (self.cols, self.margin, self.height);
        for (height, &steps) in self.heights[margin..].iter_mut().zip(steps) {
            *height = if steps == UNREACHED { T::NO_LAND } else { T::of(steps, side) };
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

/// Whether a whole block of cells is on land.
#[inline(always)]
fn is_land(steps: &[u32], first: usize, block: usize) -> bool {
    let Some(steps) = steps.get(first..first + block) else { return false };
    let mut all_bits = 0;
    for steps in steps {
        all_bits |= steps;
    }
    all_bits == 0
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
        mut visit: impl FnMut([Self::Costs; 2]),
    ) {
        let lanes = Self::Costs::LEN;
        let site_0 = self.offsets.len() / 2 + self.margin + first_cell;
        let mut offsets = &self.offsets[site_0 - sites.end()..site_0 - sites.start() + 2 * lanes];
        for &height in &self.heights[sites] {
            let (low, high) = offsets[offsets.len() - 2 * lanes..].split_at(lanes);
            offsets = &offsets[..offsets.len() - 1];
            let low = Self::Costs::from_slice(simd, low) + height;
            visit([low, Self::Costs::from_slice(simd, high) + height]);
        }
    }
}
