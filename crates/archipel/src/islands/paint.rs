//! From runs back to a raster of island numbers.

use super::Islands;
use crate::{Error, Result, simd::vectorized};

/// Cells that one store covers. A store may overshoot, since the next one paints over it.
const LANES: usize = 8;
/// Cells for a thread to take at a time: a huge page's worth, so that two seldom fault on one.
const CHUNK: usize = 1 << 19;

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
            return Err(Error::WrongCall("the buffer is not whole rows of the map".into()));
        }
        let (cost, chunk_rows) =
            (labels.len() as u64 / 4, CHUNK.min(labels.len() / 8).div_ceil(cols).max(1));
        let chunks = labels.chunks_mut(chunk_rows * cols).zip((first_row..).step_by(chunk_rows));
        self.work.map(chunks, cost, |(labels, first_row)| {
            vectorized!(_ => self.paint_rows(first_row, labels, cols));
            Ok(())
        })?;
        Ok(())
    }

    #[inline(always)]
    fn paint_rows(&self, first_row: u32, labels: &mut [u32], cols: usize) {
        let mut painted = 0;
        for row in 0..labels.len() / cols {
            for (span, island) in self.row(first_row + row as u32).iter() {
                let (start, end) =
                    (row * cols + span.start as usize, row * cols + span.end as usize);
                fill(labels, painted, start, 0);
                fill(labels, start, end, island);
                painted = end;
            }
        }
        labels[painted..].fill(0);
    }
}

#[inline(always)]
fn fill(labels: &mut [u32], start: usize, end: usize, label: u32) {
    match labels.get_mut(start..start + LANES) {
        Some(lanes) if end - start <= LANES => lanes.fill(label),
        _ => labels[start..end].fill(label),
    }
}
