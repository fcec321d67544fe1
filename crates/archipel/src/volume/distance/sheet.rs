//! The rows that one thread takes in a pass: a plane, or the same row of every plane.

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::lines::{INSIDE, LANES, NEAREST, PLAIN, Pass, Strip};
use crate::volume::norm::{Form, Norm};
use crate::{Result, Row, Span, Work};

/// The strips that are copied out of a sheet together, so that memory is read a kilobyte at a time.
pub(super) const STRIPS: usize = 16;

/// Some rows that lie in line along one axis. `islands` is empty if none are carried.
#[derive(Default)]
pub(super) struct Sheet<'a> {
    pub costs: Vec<&'a mut [f32]>,
    pub islands: Vec<&'a mut [u32]>,
}

impl Sheet<'_> {
    /// Gives each row the costs along itself. From one run's start to the next, the distance is a
    /// tent over the gap, or `inside` over the run. A stroke may overshoot: the next covers it.
    #[inline(always)]
    pub fn start<'a, S: Simd, const MODE: u8>(
        &mut self,
        simd: S,
        runs: impl Iterator<Item = Row<'a>>,
        norm: &Norm,
        inside: bool,
        scratch: &mut Strip,
    ) {
        let cols = self.costs[0].len();
        scratch.costs.resize(cols / LANES + 2, [0.0; LANES]);
        scratch.islands.resize(cols / LANES + 2, [0; LANES]);
        let (costs, islands) =
            (scratch.costs.as_flattened_mut(), scratch.islands.as_flattened_mut());
        let lanes = f32x16::from_fn(simd, |lane| lane as f32);
        let before = |col: u32| if col == 0 { f32::NEG_INFINITY } else { col as f32 - 1.0 };
        let at = |col: u32| if col as usize == cols { f32::INFINITY } else { col as f32 };
        for (index, runs) in runs.take(self.costs.len()).enumerate() {
            let (mut start, mut end, mut island) = (0, 0, 0);
            let after_last = (Span { start: cols as u32, end: 0 }, 0);
            for (next, next_island) in runs.iter().chain([after_last]) {
                let (left, right) = match inside {
                    true => (before(start), if end == 0 { 0.0 } else { at(end) }),
                    false => (before(end), at(next.start)),
                };
                for col in (start as usize..next.start as usize).step_by(LANES) {
                    let here = lanes + col as f32;
                    let (to_left, to_right) = (here - left, -here + right);
                    let apart = to_left.min(to_right).max(0.0);
                    let squared = norm.form == Form::Squares;
                    let cost = if squared { apart * apart * norm.weights[2] as f32 } else { apart };
                    cost.store_slice(&mut costs[col..col + LANES]);
                    let [own, next, none] =
                        [island, next_island, 0].map(|n| u32x16::splat(simd, n));
                    let tied = to_left.simd_eq(to_right).select(own.min(next), next);
                    let island = match MODE {
                        NEAREST => to_left.simd_lt(to_right).select(own, tied),
                        INSIDE => apart.simd_gt(0.0).select(own, none),
                        _ => continue,
                    };
                    island.store_slice(&mut islands[col..col + LANES]);
                }
                (start, end, island) = (next.start, next.end, next_island);
            }
            self.costs[index].copy_from_slice(&costs[..cols]);
            if MODE != PLAIN {
                self.islands[index].copy_from_slice(&islands[..cols]);
            }
        }
    }

    /// Runs a pass down every column. The `last` pass leaves steps or lengths in place of costs.
    #[inline(always)]
    pub fn pass<S: Simd, const MODE: u8>(
        &mut self,
        simd: S,
        pass: &mut Pass,
        strips: &mut [Strip],
        last: Option<&Norm>,
        work: &Work,
    ) -> Result<()> {
        let cols = self.costs[0].len();
        for first in (0..cols).step_by(STRIPS * LANES) {
            work.check()?;
            let part = first..cols.min(first + STRIPS * LANES);
            let strips = &mut strips[..part.len().div_ceil(LANES)];
            for (cell, costs) in self.costs.iter().enumerate() {
                load(&costs[part.clone()], strips.iter_mut().map(|strip| &mut strip.costs[cell]));
            }
            for (cell, row) in self.islands.iter().enumerate() {
                load(&row[part.clone()], strips.iter_mut().map(|strip| &mut strip.islands[cell]));
            }
            for strip in strips.iter_mut() {
                pass.run::<S, MODE>(simd, strip);
                match (last, strip.costs.as_flattened_mut()) {
                    (None, _) => {}
                    (Some(&Norm { form: Form::Squares, unit, .. }), costs) => {
                        costs.iter_mut().for_each(|c| *c = (f64::from(*c).sqrt() * unit) as f32);
                    }
                    (_, costs) => costs.iter_mut().for_each(|c| *c = f32::from_bits(whole(*c))),
                }
            }
            for (cell, costs) in self.costs.iter_mut().enumerate() {
                store(strips.iter().map(|strip| &strip.costs[cell]), &mut costs[part.clone()]);
            }
            for (cell, row) in self.islands.iter_mut().enumerate().filter(|_| MODE == NEAREST) {
                store(strips.iter().map(|strip| &strip.islands[cell]), &mut row[part.clone()]);
            }
            work.advance((part.len() * self.costs.len()) as u64);
        }
        Ok(())
    }
}

/// A whole number as an integer: the low bits of its sum with 2⁵², which vectorises.
#[inline(always)]
fn whole(number: f32) -> u32 {
    (f64::from(number) + (1u64 << 52) as f64).to_bits() as u32
}

/// Deals a row out to the strips. Spare lanes repeat the last, so that they widen no bounds.
#[inline(always)]
fn load<'a, T: Copy + 'a>(row: &[T], mut strips: impl Iterator<Item = &'a mut [T; LANES]>) {
    let (whole, rest) = row.as_chunks();
    whole.iter().zip(&mut strips).for_each(|(values, lanes)| *lanes = *values);
    if let Some(lanes) = strips.next() {
        *lanes = [row[row.len() - 1]; LANES];
        lanes[..rest.len()].copy_from_slice(rest);
    }
}

#[inline(always)]
fn store<'a, T: Copy + 'a>(mut strips: impl Iterator<Item = &'a [T; LANES]>, row: &mut [T]) {
    let (whole, rest) = row.as_chunks_mut();
    whole.iter_mut().zip(&mut strips).for_each(|(values, lanes)| *values = *lanes);
    if let Some(lanes) = strips.next() {
        rest.copy_from_slice(&lanes[..rest.len()]);
    }
}
