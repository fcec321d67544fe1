//! Land as bits, read from its runs.

use crate::{Grid, Islands, Span, search::LinkedIsland};

/// The cells that may be walked on.
pub(crate) trait Land {
    /// A bit for each of `width` cells from column `left`, after one for the cell before them and
    /// before one for the cell after them. Those may lie over the seam. A row off the map has none.
    fn bits(&self, row: u32, left: u32, width: u32) -> u128;
}

impl Land for Islands {
    fn bits(&self, row: u32, left: u32, width: u32) -> u128 {
        let spans = if row < self.grid().rows { self.row(row).spans } else { &[] };
        bits(self.grid(), spans, |&span| span, left, width)
    }
}

impl Land for LinkedIsland<'_> {
    fn bits(&self, row: u32, left: u32, width: u32) -> u128 {
        let runs = &self.runs()[self.row(row)];
        bits(self.grid(), runs, |run| Span { start: run.first, end: run.last + 1 }, left, width)
    }
}

fn bits<R>(grid: Grid, runs: &[R], span: impl Fn(&R) -> Span, left: u32, width: u32) -> u128 {
    let (mut bits, right) = (0, left + width);
    let first = runs.partition_point(|run| span(run).end < left);
    for span in runs[first..].iter().map(&span).take_while(|span| span.start <= right) {
        let bit = |col: u32| 1u128 << (col + 1).saturating_sub(left).min(width + 2);
        bits |= bit(span.end) - bit(span.start);
    }
    if let (true, Some(west), Some(east)) = (grid.wrap, runs.first(), runs.last()) {
        bits |= u128::from(left == 0 && span(east).end == grid.cols);
        bits |= u128::from(right == grid.cols && span(west).start == 0) << (width + 1);
    }
    bits
}
