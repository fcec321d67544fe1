//! Labelling one band of rows, by itself.

use super::{
    Grouping, Rules,
    block::Block,
    joiner::Joiner,
    pack::Packing,
    spans::{SPARE_SPANS, list_abutting_spans, list_edges},
    survey::Sample,
};
use crate::{
    Error, Result, RowSink, Rows, Span, Work,
    islands::{Band, Classes},
    simd::vectorized,
    work::Pace,
};

/// Turns strips into bands, keeping its buffers from one to the next.
pub(super) struct Scanner<'a> {
    packing: &'a Packing,
    work: &'a Work,
    pace: Pace,
    block: Block,
    runs: Runs,
    /// What the rows pushed so far show of the map's values.
    pub sample: Sample,
}

/// The band so far.
struct Runs {
    joins: bool,
    row_starts: Vec<u32>,
    /// Only grows: the part in use ends at the last of `row_starts`.
    spans: Vec<Span>,
    joiner: Joiner,
    unsigned_classes: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(cols: u32, rules: &Rules, packing: &'a Packing, work: &'a Work) -> Self {
        let runs = Runs {
            joins: rules.grouping != Grouping::Whole,
            row_starts: vec![0],
            spans: Vec::new(),
            joiner: Joiner::new(rules.connectivity),
            unsigned_classes: false,
        };
        Self {
            packing,
            work,
            pace: Pace::default(),
            block: Block::new(cols as usize),
            runs,
            sample: Sample::default(),
        }
    }

    /// The band of the rows pushed since the last call. If runs are not joined, its classes are theirs.
    pub fn finish(&mut self) -> Band {
        self.block.restart();
        let runs = &mut self.runs;
        let count = runs.count();
        let ((pieces, classes), labels) = if runs.joins {
            (runs.joiner.number(), runs.joiner.forest.0.clone())
        } else {
            ((0, std::mem::replace(&mut runs.joiner.classes, Classes::All(1))), vec![1; count])
        };
        runs.joiner.forest.0.clear();
        let row_starts = runs.row_starts.clone();
        runs.row_starts.truncate(1);
        Band {
            row_starts,
            spans: runs.spans[..count].to_vec(),
            labels,
            pieces,
            classes,
            unsigned_classes: std::mem::take(&mut runs.unsigned_classes),
        }
    }
}

impl RowSink for Scanner<'_> {
    fn push(&mut self, rows: Rows<'_>) -> Result<()> {
        self.pace.step(rows.values.len(), self.work)?;
        self.work.reserve(self.block.cols() as u64 / 2, "packing a row")?;
        let before = self.runs.row_starts.len();
        self.packing.pack(
            rows,
            &mut self.block,
            &mut self.sample,
            &mut |block| vectorized!(_ => self.runs.add(block, self.work)),
        )?;
        self.work.advance((self.runs.row_starts.len() - before) as u64);
        Ok(())
    }
}

impl Runs {
    #[inline(always)]
    fn count(&self) -> usize {
        self.row_starts[self.row_starts.len() - 1] as usize
    }

    #[inline(always)]
    fn add(&mut self, block: &Block, work: &Work) -> Result<()> {
        let (first, first_row) = (self.count(), self.row_starts.len() - 1);
        let (mut end, mut most_in_a_row) = (first, 0);
        self.row_starts.resize(first_row + 1 + block.height(), 0);
        for (row_end, (_, starts)) in
            self.row_starts[first_row..].iter_mut().zip(block.rows()).skip(1)
        {
            let count: usize = starts.iter().map(|word| word.count_ones() as usize).sum();
            (end, most_in_a_row) = (end + count, most_in_a_row.max(count));
            *row_end = end as u32;
        }
        if end >= u32::MAX as usize {
            return Err(Error::too_large("one strip of the map holds over 2^32 runs"));
        }
        if end == first {
            return Ok(());
        }
        work.reserve(56 * (end - first) as u64, "listing a row's runs")?;
        self.joiner.classes.extend(first, end - first, block.sole_class, &block.classes);
        self.unsigned_classes |= block.unsigned_classes;
        if self.spans.len() < end + SPARE_SPANS {
            self.spans.resize(end + SPARE_SPANS, Span::default());
        }
        let first_above = self.row_starts[first_row.saturating_sub(1)];
        if self.joins {
            self.joiner.forest.0.extend(first as u32..end as u32);
            self.joiner.expect(most_in_a_row + most_in_a_row.max(first - first_above as usize));
        }

        let mut rank_above = first_above;
        for ((above, here), row) in block.rows().zip(block.rows().skip(1)).zip(first_row..) {
            let (rank, end) = (self.row_starts[row], self.row_starts[row + 1]);
            if end > rank {
                let spans = &mut self.spans[rank as usize..];
                if block.sole_class.is_some() {
                    list_edges(here.0, (end - rank) as usize, bytemuck::cast_slice_mut(spans));
                } else {
                    list_abutting_spans(here, spans);
                }
                if self.joins && rank > rank_above && !self.continues_above([rank_above, rank, end])
                {
                    self.joiner.join_rows([above, here], [rank_above, rank], |_| 0);
                }
            }
            rank_above = rank;
        }
        Ok(())
    }

    /// Joins a row in which each run touches its counterpart above and no other, as along most of a
    /// smooth coast, and tells whether it was one.
    #[inline(always)]
    fn continues_above(&mut self, bounds: [u32; 3]) -> bool {
        let [first_above, first, end] =
            [bounds[0] as usize, bounds[1] as usize, bounds[2] as usize];
        if end - first != first - first_above || matches!(self.joiner.classes, Classes::Each(_)) {
            return false;
        }
        let (mut paired, mut last_end) = (true, -1);
        for (above, here) in self.spans[first_above..first].iter().zip(&self.spans[first..end]) {
            let overlaps = above.start.max(here.start) < above.end.min(here.end);
            paired &= overlaps & (last_end < above.start.min(here.start) as i32);
            last_end = above.end.max(here.end) as i32;
        }
        if paired {
            self.joiner.forest.0.copy_within(first_above..first, first);
        }
        paired
    }
}
