//! Steps to land, by one sweep down the rows and one up.
//!
//! Each row starts from the steps to its own land, read off its runs, and then takes whatever is
//! nearer by way of the row before it. Both sweeps are saved between bands, so that any band can
//! be finished alone. O(cells) time, and two rows of space for each band.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};

use super::band::{Band, Bands, store};
use crate::{Islands, Result, simd::vectorized};

/// The steps of a cell that no land has reached. One more step does not overflow.
pub(super) const UNREACHED: u32 = u32::MAX - 1;

/// The moves that count as a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// Up and down only: the first half of a euclidean distance.
    Vertical,
    Sides,
    SidesAndCorners,
}

/// A sweep's latest row.
#[derive(Clone, Debug)]
struct Front {
    steps: Vec<u32>,
    /// Empty when islands are not wanted.
    islands: Vec<u32>,
}

impl Front {
    fn row(&self) -> RowRef<'_> {
        (&self.steps, &self.islands)
    }

    fn row_mut(&mut self) -> RowMut<'_> {
        (&mut self.steps, &mut self.islands)
    }

    /// Lets each cell take whatever is nearer by way of the others.
    fn spread_sideways(&mut self, wrap: bool) {
        let cols = self.steps.len();
        for eastward in [true, false] {
            // The steps above the island, so that the lower island wins a tie.
            let mut nearest = u64::from(UNREACHED) << 32;
            for _lap in 0..=u8::from(wrap) {
                for col in (0..cols).map(|i| if eastward { i } else { cols - 1 - i }) {
                    let island = self.islands.get(col).copied().unwrap_or(0);
                    let own = u64::from(self.steps[col]) << 32 | u64::from(island);
                    nearest = own.min(nearest + (1 << 32));
                    self.steps[col] = (nearest >> 32) as u32;
                    if let Some(island) = self.islands.get_mut(col) {
                        *island = nearest as u32;
                    }
                }
            }
        }
    }
}

/// The steps and the islands of a row.
type RowRef<'a> = (&'a [u32], &'a [u32]);
type RowMut<'a> = (&'a mut [u32], &'a mut [u32]);

#[derive(Debug)]
pub(super) struct Sweeps<'a> {
    land: &'a Islands,
    step: Step,
    /// For each band but the first, the downward sweep at the row above it.
    above: Vec<Front>,
    /// For each band but the last, the upward sweep at the row below it.
    below: Vec<Front>,
}

impl<'a> Sweeps<'a> {
    pub fn new(land: &'a Islands, step: Step, bands: Bands, with_islands: bool) -> Result<Self> {
        let (grid, work) = (land.grid(), land.work());
        let seams = bands.count() - 1;
        let bytes = u64::from(grid.cols) * u64::from(seams) * if with_islands { 16 } else { 8 };
        work.reserve(bytes, "the distance map")?;
        let mut sweeps = Self { land, step, above: Vec::new(), below: Vec::new() };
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
        let settled = |front: &Front| front.steps.iter().fold(0, |a, &b| a.max(b)) < few_rows;
        let cols = self.land.grid().cols as usize;
        let unreached = Front {
            steps: vec![UNREACHED; cols],
            islands: vec![0; if with_islands { cols } else { 0 }],
        };
        let mut fronts: Vec<Front> = Vec::new();
        let mut spare = unreached.clone();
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
                self.carry(simd, &mut front, (skipped..height).map(near), &mut spare)?;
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
    ) -> Result<()> {
        let work = self.land.work();
        if self.step == Step::SidesAndCorners {
            for row in rows {
                work.check()?;
                self.start_row(simd, row, spare.row_mut());
                self.follow(spare.row_mut(), front.row());
                std::mem::swap(front, spare);
            }
            return Ok(());
        }
        // Without diagonals the steps down the columns can all come first, and only land counts.
        let height = rows.len() as u32;
        for steps in &mut front.steps {
            *steps = (*steps).min(UNREACHED - height) + height;
        }
        for (steps, row) in (0..height).rev().zip(rows) {
            work.check()?;
            for (span, island) in self.land.row(row).iter() {
                let cols = span.start as usize..span.end as usize;
                front.steps[cols.clone()].fill(steps);
                if let Some(islands) = front.islands.get_mut(cols) {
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
        let index = band.index as usize;
        let mut before = index.checked_sub(1).map(|seam| self.above[seam].row());
        for (row, (steps, islands)) in (first_row..).zip(band.rows_mut()) {
            self.land.work().check()?;
            self.start_row(simd, row, (steps, islands));
            if let Some(before) = before {
                self.follow((steps, islands), before);
            }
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

    /// Writes the steps to the land of this row alone.
    #[inline(always)]
    fn start_row<S: Simd>(&self, simd: S, row: u32, (steps, islands): RowMut) {
        let grid = self.land.grid();
        let runs = self.land.row(row);
        let (Some(first), Some(last)) = (runs.spans.first(), runs.spans.last()) else {
            steps.fill(UNREACHED);
            return;
        };
        let with_islands = !islands.is_empty();
        let island = |run: usize| if with_islands { runs.islands[run] } else { 0 };
        let (first_island, last_island) = (island(0), island(runs.spans.len() - 1));
        let mut painter = Painter { simd, steps, islands, vertical: self.step == Step::Vertical };
        // The cells before the first run are counted as if they followed the last column.
        let behind = if grid.wrap { last.end - 1 } else { 0 };
        let round = grid.cols + first.start;
        painter.paint(0..first.start, grid.cols, [behind, round], [last_island, first_island]);
        for (run, pair) in runs.spans.windows(2).enumerate() {
            let shores = [pair[0].end - 1, pair[1].start];
            painter.paint(pair[0].start..pair[1].start, 0, shores, [island(run), island(run + 1)]);
        }
        let shores = [last.end - 1, if grid.wrap { round } else { u32::MAX }];
        painter.paint(last.start..grid.cols, 0, shores, [last_island, first_island]);
    }

    /// Lets a row take whatever is nearer by way of the row next to it.
    #[inline(always)]
    fn follow(&self, (steps, islands): RowMut, before: RowRef) {
        let cols = steps.len();
        take_nearer((steps, islands), 0, before, 0, cols);
        if self.step == Step::SidesAndCorners {
            take_nearer((steps, islands), 1, before, 0, cols - 1);
            take_nearer((steps, islands), 0, before, 1, cols - 1);
            if self.land.grid().wrap {
                take_nearer((steps, islands), 0, before, cols - 1, 1);
                take_nearer((steps, islands), cols - 1, before, 0, 1);
            }
        }
    }
}

/// Writes a row from west to east. A stroke may spill into cells that a later one will write.
struct Painter<'a, S: Simd> {
    simd: S,
    steps: &'a mut [u32],
    islands: &'a mut [u32],
    vertical: bool,
}

impl<S: Simd> Painter<'_, S> {
    /// Paints `cols`, which are land up to the `west` shore and then sea until the `east` one.
    /// The shores count a cell's column plus `shift`.
    #[inline(always)]
    fn paint(&mut self, cols: Range<u32>, shift: u32, [west, east]: [u32; 2], islands: [u32; 2]) {
        let simd = self.simd;
        let mut at = u32x16::from_fn(self.simd, |lane| lane as u32) + (cols.start + shift);
        let mut col = cols.start as usize;
        while col < cols.end as usize {
            let (to_west, to_east) = (at.max(west) - west, u32x16::splat(simd, east) - at);
            let steps = match self.vertical {
                true => to_west.simd_eq(0).select(to_west, u32x16::splat(simd, UNREACHED)),
                false => to_west.min(to_east),
            };
            store(steps.as_slice(), &mut self.steps[col..]);
            if !self.islands.is_empty() {
                let east_wins_ties = u32::from(islands[1] < islands[0]);
                let west_wins = (to_west + east_wins_ties).simd_le(to_east);
                let islands = west_wins
                    .select(u32x16::splat(simd, islands[0]), u32x16::splat(simd, islands[1]));
                store(islands.as_slice(), &mut self.islands[col..]);
            }
            at += 16;
            col += 16;
        }
    }
}

/// Steps from `count` cells of `before`, starting at `from`, to those of a row starting at `to`.
#[inline(always)]
fn take_nearer((steps, islands): RowMut, to: usize, before: RowRef, from: usize, count: usize) {
    let pairs = steps[to..][..count].iter_mut().zip(&before.0[from..][..count]);
    if islands.is_empty() {
        for (steps, before) in pairs {
            *steps = (*steps).min(before + 1);
        }
        return;
    }
    let islands = islands[to..][..count].iter_mut().zip(&before.1[from..][..count]);
    for ((steps, before), (island, &other)) in pairs.zip(islands) {
        let offer = before + 1;
        let nearer = (offer < *steps) | ((offer == *steps) & (other < *island));
        *steps = (*steps).min(offer);
        *island ^= (*island ^ other) & u32::from(nearer).wrapping_neg();
    }
}
