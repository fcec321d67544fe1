//! From runs back to a raster of island numbers.

use std::ops::RangeInclusive;

use super::Islands;
use crate::{Error, Result, simd::vectorized};

/// The cells that a thread takes at a time.
const CHUNK: RangeInclusive<usize> = 1 << 15..=1 << 19;

/// The cells in a stroke of paint, on a busy map and on others.
const SHORT: usize = 8;
const LONG: usize = 32;

impl Islands {
    /// The island number of every cell, 0 off land, in row-major order.
    pub fn labels(&self) -> Result<Vec<u32>> {
        self.work.reserve(self.grid.cells().saturating_mul(4), "the label raster")?;
        let mut labels = vec![0; self.grid.cells() as usize];
        self.paint(0, &mut labels)?;
        Ok(labels)
    }

    /// Fills `labels` with the island numbers of whole rows from `first_row` on, 0 off land.
    pub fn paint(&self, first_row: u32, labels: &mut [u32]) -> Result<()> {
        let cols = (self.grid.cols as usize).max(1);
        let rows = labels.len() / cols;
        if rows * cols != labels.len() || first_row as usize + rows > self.grid.rows as usize {
            return Err(Error::wrong_call("the buffer is not whole rows of the map"));
        }
        let (cost, chunk_rows) = (
            labels.len() as u64 / 4,
            (labels.len() / 8).clamp(*CHUNK.start(), *CHUNK.end()).div_ceil(cols).max(1),
        );
        let is_busy = self.grid.cells() < 10 * self.run_count();
        let chunks = labels.chunks_mut(chunk_rows * cols).zip((first_row..).step_by(chunk_rows));
        self.work.map(self.work.far_apart(chunks), cost, |(labels, first_row)| {
            vectorized!(_ => if is_busy {
                self.paint_rows::<SHORT>(first_row, labels, cols);
            } else {
                self.paint_rows::<LONG>(first_row, labels, cols);
            });
            Ok(())
        })?;
        Ok(())
    }

    /// Paints `LANES` cells at a stroke. A stroke may overshoot, since the next one covers it.
    #[inline(always)]
    fn paint_rows<const LANES: usize>(&self, first_row: u32, labels: &mut [u32], cols: usize) {
        for row in 0..labels.len() / cols {
            let (labels, runs) = (&mut labels[row * cols..], self.row(first_row + row as u32));
            // With short strokes, the sea is painted up to a stroke beyond `painted`.
            let mut painted = 0;
            fill::<LANES>(labels, 0, labels.len().min(LANES), 0);
            for (span, island) in runs.iter() {
                let (start, end) = (span.start as usize, span.end as usize);
                let is_short = LANES == SHORT && (start - painted).max(end - start) <= LANES;
                match labels.get_mut(start..start + 2 * LANES) {
                    Some(strokes) if is_short => {
                        strokes[..LANES].fill(island);
                        strokes[(end - start).min(LANES)..][..LANES].fill(0);
                    }
                    _ => {
                        fill::<LANES>(labels, painted, start, 0);
                        fill::<LANES>(labels, start, end, island);
                        if LANES == SHORT {
                            fill::<LANES>(labels, end, labels.len().min(end + LANES), 0);
                        }
                    }
                }
                painted = end;
            }
            fill::<LANES>(labels, painted, cols, 0);
        }
    }
}

#[inline(always)]
fn fill<const LANES: usize>(labels: &mut [u32], mut start: usize, end: usize, label: u32) {
    while let Some(stroke) = labels.get_mut(start..start + LANES) {
        stroke.fill(label);
        start += LANES;
        if start >= end {
            return;
        }
    }
    fill_to_the_end(&mut labels[start..end], label);
}

#[cold]
fn fill_to_the_end(labels: &mut [u32], label: u32) {
    labels.fill(label);
}
