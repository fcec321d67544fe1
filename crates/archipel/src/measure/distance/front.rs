//! One row of steps to land, with the islands that they lead to.

use fearless_simd::{prelude::*, u32x16};

use super::monotone::apart;
use crate::{Grid, Row};

/// The steps of a cell that no land has reached. One more step does not overflow.
pub(super) const UNREACHED: u32 = u32::MAX - 1;

/// The cells that one stroke of paint covers.
const STROKE: usize = 16;

/// The steps and the islands of a row. The islands are empty when they are not wanted.
pub(super) type RowRef<'a> = (&'a [u32], &'a [u32]);
pub(super) type RowMut<'a> = (&'a mut [u32], &'a mut [u32]);

/// A row of its own, with room for a stroke past its end.
#[derive(Clone, Debug)]
pub(super) struct Front {
    steps: Vec<u32>,
    islands: Vec<u32>,
}

impl Front {
    pub fn unreached(cols: usize, with_islands: bool) -> Self {
        let islands = vec![0; if with_islands { cols + STROKE } else { 0 }];
        Self { steps: vec![UNREACHED; cols + STROKE], islands }
    }

    #[inline(always)]
    pub fn row(&self) -> RowRef<'_> {
        let cols = self.steps.len() - STROKE;
        (&self.steps[..cols], self.islands.get(..cols).unwrap_or_default())
    }

    #[inline(always)]
    pub fn row_mut(&mut self) -> RowMut<'_> {
        let cols = self.steps.len() - STROKE;
        (&mut self.steps[..cols], self.islands.get_mut(..cols).unwrap_or_default())
    }

    /// Becomes the steps to the land of one row: along the row if `sideways`, and otherwise only
    /// on the land itself.
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, simd: S, runs: Row, grid: Grid, sideways: bool) {
        let (steps, islands) = (&mut self.steps[..], &mut self.islands[..]);
        match (sideways, islands.is_empty()) {
            _ if runs.spans.is_empty() => steps.fill(UNREACHED),
            (true, true) => Brush::<true, false> { steps, islands }.paint_row(simd, runs, grid),
            (true, false) => Brush::<true, true> { steps, islands }.paint_row(simd, runs, grid),
            (false, true) => Brush::<false, false> { steps, islands }.paint_row(simd, runs, grid),
            (false, false) => Brush::<false, true> { steps, islands }.paint_row(simd, runs, grid),
        }
    }

    /// Lets each cell take whatever is nearer by way of the others.
    pub fn spread_sideways(&mut self, wrap: bool) {
        let (steps, islands) = self.row_mut();
        let cols = steps.len();
        for eastward in [true, false] {
            // The steps above the island, so that the lower island wins a tie.
            let mut nearest = u64::from(UNREACHED) << 32;
            for _lap in 0..=u8::from(wrap) {
                for col in (0..cols).map(|i| if eastward { i } else { cols - 1 - i }) {
                    let island = islands.get(col).copied().unwrap_or(0);
                    nearest =
                        (nearest + (1 << 32)).min(u64::from(steps[col]) << 32 | u64::from(island));
                    steps[col] = (nearest >> 32) as u32;
                    if let Some(island) = islands.get_mut(col) {
                        *island = nearest as u32;
                    }
                }
            }
        }
    }
}

/// Paints a row from west to east. A stroke may spill into cells that a later one will paint.
struct Brush<'a, const SIDEWAYS: bool, const ISLANDS: bool> {
    steps: &'a mut [u32],
    islands: &'a mut [u32],
}

impl<const SIDEWAYS: bool, const ISLANDS: bool> Brush<'_, SIDEWAYS, ISLANDS> {
    #[inline(always)]
    fn paint_row<S: Simd>(self, simd: S, runs: Row, grid: Grid) {
        apart(
            simd,
            #[inline(always)]
            move || {
                let (mut brush, spans) = (self, runs.spans);
                let islands = if ISLANDS { &runs.islands[..spans.len()] } else { &[] };
                let island = |run: usize| if ISLANDS { islands[run] } else { 0 };
                let (first, last) = (spans[0], spans[spans.len() - 1]);
                let round = [island(spans.len() - 1), island(0)];
                // The cells before the first run are counted as if they followed the last column.
                let first_again = grid.cols + first.start;
                let behind = if grid.wrap { last.end - 1 } else { 0 };
                brush.paint(simd, [0, first.start], grid.cols, [behind, first_again], round);
                let mut run = first;
                for (index, &next) in spans.iter().enumerate().skip(1) {
                    let islands = [island(index - 1), island(index)];
                    brush.paint(
                        simd,
                        [run.start, next.start],
                        0,
                        [run.end - 1, next.start],
                        islands,
                    );
                    run = next;
                }
                let ahead = if grid.wrap { first_again } else { u32::MAX };
                brush.paint(simd, [last.start, grid.cols], 0, [last.end - 1, ahead], round);
            },
        );
    }

    /// Paints from `col` up to `end`: land as far as the `west` shore, and then sea until the
    /// `east` one. The shores count a cell's column plus `shift`.
    #[inline(always)]
    fn paint<S: Simd>(
        &mut self,
        simd: S,
        [col, end]: [u32; 2],
        shift: u32,
        [west, east]: [u32; 2],
        islands: [u32; 2],
    ) {
        let mut at = u32x16::from_fn(simd, |lane| lane as u32) + (col + shift);
        let mut col = col as usize;
        loop {
            let (to_west, to_east) = (at.max(west) - west, u32x16::splat(simd, east) - at);
            let steps = match SIDEWAYS {
                true => to_west.min(to_east),
                false => to_west.simd_eq(0).select(to_west, u32x16::splat(simd, UNREACHED)),
            };
            steps.store_slice(&mut self.steps[col..col + STROKE]);
            if ISLANDS {
                let mut nearest = u32x16::splat(simd, islands[0]);
                if SIDEWAYS {
                    let west_wins = (to_west + u32::from(islands[1] < islands[0])).simd_le(to_east);
                    nearest = west_wins.select(nearest, u32x16::splat(simd, islands[1]));
                }
                nearest.store_slice(&mut self.islands[col..col + STROKE]);
            }
            col += STROKE;
            if col >= end as usize {
                return;
            }
            at += STROKE as u32;
        }
    }
}

/// Steps to `count` cells of a row, starting at `to`, from those of `before` that start at each of
/// `from`, wherever that is nearer.
#[inline(always)]
pub(super) fn take_nearer<const N: usize>(
    (steps, islands): RowMut,
    to: usize,
    before: RowRef,
    from: [usize; N],
    count: usize,
) {
    let (steps, offers) = (&mut steps[to..][..count], windows(before.0, from, count));
    if islands.is_empty() {
        for i in 0..count {
            for offers in &offers {
                steps[i] = steps[i].min(offers[i] + 1);
            }
        }
        return;
    }
    let (islands, others) = (&mut islands[to..][..count], windows(before.1, from, count));
    for i in 0..count {
        let mut least = steps[i];
        for offers in &offers {
            least = least.min(offers[i] + 1);
        }
        let if_least = |steps: u32, island: u32| island | u32::from(steps != least).wrapping_neg();
        let mut lowest = if_least(steps[i], islands[i]);
        for side in 0..N {
            lowest = lowest.min(if_least(offers[side][i] + 1, others[side][i]));
        }
        (steps[i], islands[i]) = (least, lowest);
    }
}

#[inline(always)]
fn windows<const N: usize>(values: &[u32], starts: [usize; N], count: usize) -> [&[u32]; N] {
    let mut windows = [values; N];
    for side in 0..N {
        windows[side] = &values[starts[side]..][..count];
    }
    windows
}
