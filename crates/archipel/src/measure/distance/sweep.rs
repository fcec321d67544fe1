//! Steps to land, by one sweep down the rows and one up.
//!
//! Each row starts from the steps to its own land, read off its runs, and then takes whatever is
//! nearer by way of the row before it. Both sweeps are saved between bands, so that any band can
//! be finished alone. O(cells) time, and two rows of space for each band.

use std::ops::Range;

use fearless_simd::Simd;

use super::band::{Band, Bands};
use super::front::{Front, RowMut, RowRef, UNREACHED, take_nearer};
use crate::{Islands, Result, simd::vectorized, work::Pace};

/// The moves that count as a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// Up and down only: the first half of a euclidean distance.
    Vertical,
    Sides,
    SidesAndCorners,
}

#[derive(Debug)]
pub(super) struct Sweeps {
    land: Islands,
    step: Step,
    /// For each band but the first, the downward sweep at the row above it.
    above: Vec<Front>,
    /// For each band but the last, the upward sweep at the row below it.
    below: Vec<Front>,
}

impl Sweeps {
    pub fn new(land: &Islands, step: Step, bands: Bands, with_islands: bool) -> Result<Self> {
        let (grid, work) = (land.grid(), land.work());
        let seams = bands.count() - 1;
        let bytes = u64::from(grid.cols) * u64::from(seams) * if with_islands { 16 } else { 8 };
        work.reserve(bytes, "the distance map")?;
        let mut sweeps = Self { land: land.clone(), step, above: Vec::new(), below: Vec::new() };
        if seams == 0 {
            return Ok(sweeps);
        }
        let save = |upward: bool| {
            let order = (0..seams).map(|i| bands.rows(if upward { seams - i } else { i }));
            vectorized!(simd => sweeps.save(simd, order, upward, with_islands))
        };
        let mut saved = work.map([false, true], grid.cells() / 3, save)?;
        sweeps.below = saved.pop().expect("two sweeps");
        sweeps.below.reverse();
        sweeps.above = saved.pop().expect("two sweeps");
        Ok(sweeps)
    }

    /// Sweeps across `bands` in turn, and returns the front after each.
    #[inline(always)]
    fn save<S: Simd>(
        &self,
        simd: S,
        bands: impl Iterator<Item = Range<u32>>,
        upward: bool,
        with_islands: bool,
    ) -> Result<Vec<Front>> {
        // Where land is dense, a band's last few rows settle its front.
        let few_rows = if self.step == Step::Vertical { 24 } else { 10 };
        let settled = |front: &Front| front.row().0.iter().fold(0, |a, &b| a.max(b)) < few_rows;
        let cols = self.land.grid().cols as usize;
        let unreached = Front::unreached(cols, with_islands);
        let mut fronts: Vec<Front> = Vec::new();
        let (mut spare, mut pace) = (unreached.clone(), Pace::default());
        for rows in bands {
            let height = rows.end - rows.start;
            let mut starts = vec![(0, fronts.last().unwrap_or(&unreached))];
            if height > few_rows && fronts.last().is_none_or(settled) {
                starts.push((height - few_rows, &unreached));
            }
            let mut front = unreached.clone();
            while let Some((skipped, start)) = starts.pop() {
                front.clone_from(start);
                let near = |i| if upward { rows.end - 1 - i } else { rows.start + i };
                self.carry(simd, &mut front, (skipped..height).map(near), &mut spare, &mut pace)?;
                if settled(&front) {
                    break;
                }
            }
            fronts.push(front);
        }
        Ok(fronts)
    }

    /// Carries a front across `rows`.
    #[inline(always)]
    fn carry<S: Simd>(
        &self,
        simd: S,
        front: &mut Front,
        rows: impl ExactSizeIterator<Item = u32>,
        spare: &mut Front,
        pace: &mut Pace,
    ) -> Result<()> {
        let (work, cols) = (self.land.work(), self.land.grid().cols as usize);
        if self.step == Step::SidesAndCorners {
            for row in rows {
                pace.step(cols, work)?;
                spare.start(simd, self.land.row(row), self.land.grid(), true);
                self.follow(spare.row_mut(), front.row());
                std::mem::swap(front, spare);
            }
            return Ok(());
        }
        // Without diagonals the steps down the columns can all come first, and only land counts.
        let height = rows.len() as u32;
        let (front_steps, front_islands) = front.row_mut();
        for steps in front_steps.iter_mut() {
            *steps = (*steps).min(UNREACHED - height) + height;
        }
        for (steps, row) in (0..height).rev().zip(rows) {
            pace.step(cols, work)?;
            for (span, island) in self.land.row(row).iter() {
                let cols = span.start as usize..span.end as usize;
                front_steps[cols.clone()].fill(steps);
                if let Some(islands) = front_islands.get_mut(cols) {
                    islands.fill(island);
                }
            }
        }
        if self.step == Step::Sides {
            front.spread_sideways(self.land.grid().wrap);
        }
        Ok(())
    }

    pub fn fill(&self, band: &mut Band) -> Result<()> {
        vectorized!(simd => self.sweep_band(simd, band))
    }

    #[inline(always)]
    fn sweep_band<S: Simd>(&self, simd: S, band: &mut Band) -> Result<()> {
        let first_row = band.rows.start;
        let (grid, index) = (self.land.grid(), band.index as usize);
        let mut own = Front::unreached(grid.cols as usize, !band.islands.is_empty());
        let mut before = index.checked_sub(1).map(|seam| self.above[seam].row());
        let mut pace = Pace::default();
        for (row, (steps, islands)) in (first_row..).zip(band.rows_mut()) {
            pace.step(steps.len(), self.land.work())?;
            own.start(simd, self.land.row(row), grid, self.step != Step::Vertical);
            if let Some(before) = before {
                self.follow(own.row_mut(), before);
            }
            copy_row(own.row().0, steps);
            copy_row(own.row().1, islands);
            before = Some((steps, islands));
        }
        let mut before = self.below.get(index).map(Front::row);
        for (steps, islands) in band.rows_mut().rev() {
            if let Some(before) = before {
                self.follow((steps, islands), before);
            }
            before = Some((steps, islands));
        }
        Ok(())
    }

    /// Lets a row take whatever is nearer by way of the row next to it.
    #[inline(always)]
    fn follow(&self, (steps, islands): RowMut, before: RowRef) {
        let cols = steps.len();
        if self.step != Step::SidesAndCorners || cols == 1 {
            return take_nearer((steps, islands), 0, before, [0], cols);
        }
        take_nearer((steps, islands), 1, before, [0, 1, 2], cols - 2);
        let (last, wrap) = (cols - 1, self.land.grid().wrap);
        for (edge, inward, other_edge) in [(0, 1, last), (last, last - 1, 0)] {
            let outward = if wrap { other_edge } else { edge };
            take_nearer((steps, islands), edge, before, [outward, edge, inward], 1);
        }
    }
}

/// Copies a kilobyte at a time. For more, `memcpy` takes an instruction that is several times
/// slower on Zen 3 when, as in a NumPy array, the target starts just past a page boundary.
#[inline(always)]
fn copy_row(from: &[u32], to: &mut [u32]) {
    for (from, to) in from.chunks(256).zip(to.chunks_mut(256)) {
        to.copy_from_slice(from);
    }
}
