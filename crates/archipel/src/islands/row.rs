//! The runs of one row.

use crate::Connectivity;

/// The columns of a run of land: from `start` up to, but not including, `end`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    bytemuck::Pod,
    bytemuck::Zeroable,
)]
#[repr(C)]
pub struct Span {
    /// The first column.
    pub start: u32,
    /// The column after the last.
    pub end: u32,
}

/// The runs of one row, from west to east. Runs of different classes may abut. No run crosses the
/// seam of a wrapped map.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// Each run's columns.
    pub spans: &'a [Span],
    /// Each run's island.
    pub islands: &'a [u32],
}

impl<'a> Row<'a> {
    /// Each run's columns and island.
    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = (Span, u32)> + ExactSizeIterator + 'a {
        self.spans.iter().copied().zip(self.islands.iter().copied())
    }

    /// The index of the run that covers `col`.
    #[inline]
    pub(crate) fn run_at(self, col: u32) -> Option<usize> {
        let run = self.spans.partition_point(|span| span.end <= col);
        self.spans.get(run).is_some_and(|span| span.start <= col).then_some(run)
    }

    /// Calls `touch` with the indices of each run here and each run of an adjacent row that are
    /// neighbours, whatever their classes, and not counting the seam of a wrapped map.
    #[inline]
    pub fn contacts(
        self,
        other: Row,
        connectivity: Connectivity,
        mut touch: impl FnMut(usize, usize),
    ) {
        let reach = u32::from(connectivity == Connectivity::Eight);
        let mut first = 0;
        for (run, span) in self.spans.iter().enumerate() {
            while other.spans.get(first).is_some_and(|other| other.end + reach <= span.start) {
                first += 1;
            }
            let near =
                other.spans[first..].iter().take_while(|other| other.start < span.end + reach);
            near.enumerate().for_each(|(offset, _)| touch(run, first + offset));
        }
    }
}
