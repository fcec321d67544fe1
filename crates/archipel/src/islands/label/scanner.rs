//! Labelling one band of rows, by itself.

use super::{
    Grouping, Rules,
    block::{BitRow, Block},
    pack::Packing,
    spans::{SPARE_SPANS, list_abutting_spans, list_edges},
    survey::Sample,
};
use crate::{
    Connectivity, Error, Result, RowSink, Rows, Span, Work,
    islands::{Band, Classes, Forest},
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
    connectivity: Connectivity,
    joins: bool,
    row_starts: Vec<u32>,
    /// Only grows: the part in use ends at the last of `row_starts`.
    spans: Vec<Span>,
    forest: Forest,
    classes: Classes,
    unsigned_classes: bool,
    merges: Vec<[u32; 2]>,
}

impl<'a> Scanner<'a> {
    pub fn new(cols: u32, rules: &Rules, packing: &'a Packing, work: &'a Work) -> Self {
        let runs = Runs {
            connectivity: rules.connectivity,
            joins: rules.grouping != Grouping::Whole,
            row_starts: vec![0],
            spans: Vec::new(),
            forest: Forest::default(),
            classes: Classes::All(1),
            unsigned_classes: false,
            merges: Vec::new(),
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

    /// The band of the rows pushed since the last call.
    pub fn finish(&mut self) -> Band {
        self.block.restart();
        let runs = &mut self.runs;
        let count = runs.count();
        let (pieces, labels) = if runs.joins {
            (runs.forest.number(), runs.forest.0.clone())
        } else {
            (0, vec![1; count])
        };
        runs.forest.0.clear();
        let classes = match std::mem::replace(&mut runs.classes, Classes::All(1)) {
            Classes::Each(of_runs) => {
                let mut of_pieces = vec![0; pieces as usize];
                for (&piece, class) in labels.iter().zip(of_runs) {
                    of_pieces[piece as usize] = class;
                }
                Classes::Each(of_pieces)
            }
            all => all,
        };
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
        self.classes.extend(first, end - first, block.sole_class, &block.classes);
        self.unsigned_classes |= block.unsigned_classes;
        if self.spans.len() < end + SPARE_SPANS {
            self.spans.resize(end + SPARE_SPANS, Span::default());
        }
        let first_above = self.row_starts[first_row.saturating_sub(1)];
        if self.joins {
            self.forest.0.extend(first as u32..end as u32);
            // Two rows have at most two contacts for each of their runs.
            let most_merges =
                2 * (2 * most_in_a_row).max(first - first_above as usize + most_in_a_row);
            self.merges.resize(self.merges.len().max(most_merges + 1), [0; 2]);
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
                    self.join_rows([above, here], [rank_above, rank]);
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
        if end - first != first - first_above || matches!(self.classes, Classes::Each(_)) {
            return false;
        }
        let (mut paired, mut last_end) = (true, -1);
        for (above, here) in self.spans[first_above..first].iter().zip(&self.spans[first..end]) {
            let overlaps = above.start.max(here.start) < above.end.min(here.end);
            paired &= overlaps & (last_end < above.start.min(here.start) as i32);
            last_end = above.end.max(here.end) as i32;
        }
        if paired {
            self.forest.0.copy_within(first_above..first, first);
        }
        paired
    }

    /// Joins each run to those that it touches in the row above. Two runs touch first where one of
    /// them starts, so the contacts are a mask, and counting starts finds each contact's runs.
    #[inline(always)]
    fn join_rows(&mut self, [above, here]: [BitRow; 2], [mut rank_above, mut rank]: [u32; 2]) {
        let (parents, merges) = (&mut self.forest.0[..], &mut self.merges[..]);
        let mut merge_count = 0;
        // A run's first contact only adopts a parent. Later ones are queued, with no branch taken.
        let mut link = |upper: u32, lower: u32, same_class: bool| {
            let (old, new) = (parents[lower as usize], parents[upper as usize]);
            merges[merge_count] = [old, new];
            merge_count += usize::from((old != lower) & (old != new) & same_class);
            parents[lower as usize] = std::hint::select_unpredictable(same_class, new, old);
        };
        let corners = if self.connectivity == Connectivity::Eight { u64::MAX } else { 0 };
        for (word, (&starts, &starts_above)) in here.1.iter().zip(above.1).enumerate() {
            if starts | starts_above == 0 {
                continue;
            }
            let eastward =
                |land: &[u64]| land[word] << 1 | if word > 0 { land[word - 1] >> 63 } else { 0 };
            let by_sides = here.0[word] & above.0[word] & (starts | starts_above);
            let to_north_west = starts & eastward(above.0) & corners;
            let to_south_west = starts_above & eastward(here.0) & corners;
            // The last runs to start up to the lowest of `contacts`, above and here.
            let runs_at = |contacts: u64| {
                let so_far = contacts ^ (contacts - 1);
                let upper = rank_above + (starts_above & so_far).count_ones() - 1;
                (upper, rank + (starts & so_far).count_ones() - 1)
            };
            match &self.classes {
                Classes::All(_) => {
                    let mut contacts = by_sides | to_north_west | to_south_west;
                    while contacts != 0 {
                        let (upper, lower) = runs_at(contacts);
                        link(upper, lower, true);
                        contacts &= contacts - 1;
                    }
                }
                // Runs of different classes abut, so one column can hold three contacts.
                Classes::Each(classes) => {
                    let both_start = starts & starts_above;
                    let all = by_sides | (to_north_west | to_south_west) & !both_start;
                    let (west_above, west) =
                        (to_north_west & both_start, to_south_west & both_start);
                    for (mut contacts, back_above, back) in
                        [(all, 0, 0), (west_above, 1, 0), (west, 0, 1)]
                    {
                        while contacts != 0 {
                            let (upper, lower) = runs_at(contacts);
                            let (upper, lower) = (upper - back_above, lower - back);
                            link(upper, lower, classes[upper as usize] == classes[lower as usize]);
                            contacts &= contacts - 1;
                        }
                    }
                }
            }
            (rank_above, rank) =
                (rank_above + starts_above.count_ones(), rank + starts.count_ones());
        }
        for &[a, b] in &self.merges[..merge_count] {
            self.forest.join(a, b);
        }
    }
}
