//! The bands of rows that a distance map is made in. They depend on the map's size and metric alone.

use std::ops::Range;

use crate::{Grid, Metric};

/// The height of a band on all but the tallest and the lowest maps.
pub(super) const USUAL_HEIGHT: u32 = 128;
/// A low map is cut into bands of about so many cells, but no more than `LOW_BANDS` of them.
const LOW_BAND_CELLS: u32 = 1 << 18;
const LOW_BANDS: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bands {
    /// The rows in each band but the last.
    pub height: u32,
    rows: u32,
}

impl Bands {
    /// A few rows are kept for each band, and a caller that streams holds a few bands: the square
    /// root keeps both small. A low, wide map gets lower bands, for the threads to share, but not
    /// in steps, where saving the rows would take longer than the sweeps.
    pub fn new(Grid { rows, cols, .. }: Grid, metric: &Metric) -> Self {
        let low = match metric {
            Metric::Steps => USUAL_HEIGHT,
            Metric::Euclidean(_) => rows.div_ceil(LOW_BANDS).max(LOW_BAND_CELLS / cols.max(1)),
        };
        Self { height: rows.isqrt().max(low.min(USUAL_HEIGHT)).next_power_of_two(), rows }
    }

    pub fn count(self) -> u32 {
        self.rows.div_ceil(self.height)
    }

    pub fn rows(self, band: u32) -> Range<u32> {
        band * self.height..self.rows.min((band + 1) * self.height)
    }
}

/// One band of the output, row after row.
pub(super) struct Band<'a> {
    pub index: u32,
    pub rows: Range<u32>,
    /// Steps, or the bits of `f32` lengths.
    pub distances: &'a mut [u32],
    /// Empty when islands are not wanted.
    pub islands: &'a mut [u32],
}

impl Band<'_> {
    /// Each row's distances and islands.
    #[inline(always)]
    pub fn rows_mut(&mut self) -> std::vec::IntoIter<(&mut [u32], &mut [u32])> {
        let cols = self.distances.len() / self.rows.len();
        let mut islands = self.islands.chunks_exact_mut(cols);
        let rows = self.distances.chunks_exact_mut(cols);
        let rows: Vec<_> = rows.map(|row| (row, islands.next().unwrap_or_default())).collect();
        rows.into_iter()
    }
}

/// Copies as many of `values` as fit. Where they all do, this is a few vector moves.
#[inline(always)]
pub(super) fn store(values: &[u32], out: &mut [u32]) {
    match out.get_mut(..values.len()) {
        Some(out) => out.copy_from_slice(values),
        None => out.copy_from_slice(&values[..out.len()]),
    }
}
