//! The cells of an island that lie near a cell that is not of it.

use super::{Band, Classes, Islands, Row, Span};
use crate::Result;

/// A row of runs, read from west to east.
#[derive(Clone, Copy)]
pub(crate) struct Neighbour<'a> {
    runs: Row<'a>,
    /// A run does not end at these columns: its island goes on, or the border does not count.
    open: [u32; 2],
}

impl<'a> Neighbour<'a> {
    /// A row beyond whose ends there is no land.
    pub fn closed(runs: Row<'a>) -> Self {
        Self { runs, open: [u32::MAX; 2] }
    }

    /// A row of `cols` columns, beyond which there is nothing, unless they `wrap`.
    pub fn open(runs: Row<'a>, cols: u32, wrap: bool) -> Self {
        let is_open = !wrap || runs.joins_round(cols);
        Self { runs, open: if is_open { [0, cols] } else { [u32::MAX; 2] } }
    }

    /// The cells of a run that lie more than `margin` from its ends.
    #[inline(always)]
    pub fn inner(&self, Span { start, end }: Span, margin: u32) -> Span {
        Span {
            start: if start == self.open[0] { start } else { start.saturating_add(margin) },
            end: if end == self.open[1] { end } else { end.saturating_sub(margin) },
        }
    }
}

/// Calls `rim` with the parts of `span`, in order, that are outside `inner` or have a cell not of
/// `island` within `margin` columns in one of the `rows`. Later calls must be farther east.
#[inline(always)]
pub(crate) fn rim_of(
    span: Span,
    inner: Span,
    island: u32,
    rows: &mut [Neighbour],
    margin: u32,
    mut rim: impl FnMut(Span),
) {
    let (mut done, mut col, end) =
        (span.start, inner.start.max(span.start), inner.end.min(span.end));
    while col < end {
        // The first stretch from `col` on that all the rows' next runs cover.
        let (mut start, mut stop, mut next) = (col, end, end);
        for row in rows.iter_mut() {
            let Row { mut spans, mut islands } = row.runs;
            while spans.first().is_some_and(|span| span.end <= col) {
                (spans, islands) = (&spans[1..], &islands[1..]);
            }
            row.runs = Row { spans, islands };
            let Some(&run) = spans.first() else {
                (stop, next) = (0, end);
                break;
            };
            let cover = if islands[0] == island { row.inner(run, margin) } else { Span::default() };
            (start, stop, next) = (start.max(cover.start), stop.min(cover.end), next.min(run.end));
        }
        if start < stop {
            if done < start {
                rim(Span { start: done, end: start });
            }
            done = stop;
        }
        col = next;
    }
    if done < span.end {
        rim(Span { start: done, end: span.end });
    }
}

impl Row<'_> {
    /// Whether one island holds both the first and the last of `cols` cells.
    pub(crate) fn joins_round(self, cols: u32) -> bool {
        let ends = self.iter().next().zip(self.iter().next_back());
        ends.is_some_and(|(west, east)| west.0.start == 0 && east.0.end == cols && west.1 == east.1)
    }
}

impl Islands {
    /// A map on the same grid, as one island, whose runs in each row `add` puts at the end of a
    /// list. There are about `runs` of them.
    pub(crate) fn with_land(
        &self,
        runs: u64,
        add: impl Fn(u32, &mut Vec<Span>) + Sync,
    ) -> Result<Self> {
        let rows = self.grid.rows;
        self.work.reserve(20 * runs + 8 * u64::from(rows), "the rims of the islands")?;
        let height = (u64::from(rows) * (1 << 15) / runs.max(1)).clamp(1, 1 << 16) as u32;
        let bands = self.work.map((0..rows).step_by(height as usize), 8 * runs, |first| {
            let (mut row_starts, mut spans) = (vec![0], Vec::new());
            for row in first..rows.min(first + height) {
                add(row, &mut spans);
                row_starts.push(spans.len() as u32);
            }
            let (labels, classes) = (vec![1; spans.len()], Classes::All(1));
            Ok(Band { row_starts, spans, labels, pieces: 1, classes, unsigned_classes: false })
        })?;
        Ok(Self::new(self.grid, bands, 1, Classes::All(1), self.work.clone()))
    }
}
