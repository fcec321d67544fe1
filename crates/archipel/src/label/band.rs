//! Labelling one band of rows, by itself.

use super::{
    Grouping, Rules,
    forest::Forest,
    pack::{PackedRow, Packing},
};
use crate::{
    Connectivity, Error, Result, Row, RowSink, Rows, Span, Work,
    simd::{ones, vectorized},
};

/// The classes of some runs or islands.
#[derive(Clone, Debug)]
pub(crate) enum Classes {
    All(i64),
    Each(Vec<i64>),
}

impl Classes {
    #[inline(always)]
    pub fn of(&self, index: usize) -> i64 {
        match self {
            Self::All(class) => *class,
            Self::Each(classes) => classes[index],
        }
    }

    /// Adds the classes of `count` more items to those of the first `len`.
    pub fn extend(&mut self, len: usize, count: usize, sole: Option<i64>, each: &[i64]) {
        match (&mut *self, sole) {
            _ if count == 0 => {}
            (Self::All(class), Some(sole)) if len == 0 || *class == sole => *class = sole,
            (Self::All(class), _) => {
                *self = Self::Each(vec![*class; len]);
                self.extend(len, count, sole, each);
            }
            (Self::Each(classes), Some(sole)) => classes.resize(len + count, sole),
            (Self::Each(classes), None) => classes.extend_from_slice(each),
        }
    }
}

/// The runs of consecutive rows.
#[derive(Clone, Debug)]
pub(crate) struct Band {
    /// Where each row's runs start, and where the last row's end.
    pub row_starts: Vec<u32>,
    pub spans: Vec<Span>,
    /// Each run's piece of an island, from 0; once the bands are joined, its island.
    pub labels: Vec<u32>,
    pub pieces: u32,
    /// The class of each piece, until the bands are joined.
    pub classes: Classes,
    pub unsigned_classes: bool,
}

impl Band {
    pub fn rows(&self) -> usize {
        self.row_starts.len() - 1
    }

    #[inline]
    pub fn row(&self, row: usize) -> Row<'_> {
        let runs = self.row_starts[row] as usize..self.row_starts[row + 1] as usize;
        Row { spans: &self.spans[runs.clone()], islands: &self.labels[runs] }
    }

    /// Roughly the memory that it takes, joining included.
    pub fn bytes(&self) -> u64 {
        12 * self.spans.len() as u64 + 8 * self.rows() as u64 + 12 * u64::from(self.pieces)
    }
}

/// Turns strips into bands, keeping its buffers from one to the next.
pub(super) struct Scanner<'a> {
    packing: &'a Packing,
    work: &'a Work,
    packed: PackedRow,
    runs: Runs,
}

/// The band so far.
struct Runs {
    cols: u32,
    connectivity: Connectivity,
    joins: bool,
    row_starts: Vec<u32>,
    /// Only grows: the part in use ends at the last of `row_starts`.
    spans: Vec<Span>,
    forest: Forest,
    classes: Classes,
    unsigned_classes: bool,
    above: PackedRow,
    /// For each word of this row and of the one above, the number of the first run to start in it.
    ranks: Vec<u32>,
    ranks_above: Vec<u32>,
    merges: Vec<(u32, u32)>,
}

impl<'a> Scanner<'a> {
    pub fn new(cols: u32, rules: &Rules, packing: &'a Packing, work: &'a Work) -> Self {
        let runs = Runs {
            cols,
            connectivity: rules.connectivity,
            joins: rules.grouping != Grouping::Whole,
            row_starts: vec![0],
            spans: Vec::new(),
            forest: Forest::default(),
            classes: Classes::All(1),
            unsigned_classes: false,
            above: PackedRow::default(),
            ranks: Vec::new(),
            ranks_above: Vec::new(),
            merges: Vec::new(),
        };
        Self { packing, work, packed: PackedRow::default(), runs }
    }

    /// The band of the rows pushed since the last call.
    pub fn finish(&mut self) -> Band {
        let runs = &mut self.runs;
        let count = runs.count();
        let (pieces, labels) = if runs.joins {
            (runs.forest.number(), runs.forest.0.clone())
        } else {
            (count.min(1) as u32, vec![0; count])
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
        Band {
            row_starts: std::mem::replace(&mut runs.row_starts, vec![0]),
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
        self.work.check()?;
        let (cols, before) = (self.runs.cols as usize, self.runs.row_starts.len());
        let mut add = |row: &mut PackedRow| vectorized!(_ => self.runs.add(row));
        self.packing.pack(rows, cols, &mut self.packed, &mut add)?;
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
    fn add(&mut self, row: &mut PackedRow) -> Result<()> {
        let first = self.count();
        if first as u64 + u64::from(self.cols) > u64::from(u32::MAX) {
            return Err(Error::TooLarge("one strip of the map holds over 2^31 runs".into()));
        }
        let runs_above =
            self.row_starts.iter().nth_back(1).map_or(0, |&start| first - start as usize);
        let end = self.list_spans(row, first);
        self.row_starts.push(end as u32);
        self.classes.extend(first, end - first, row.sole_class, &row.classes);
        self.unsigned_classes |= row.unsigned_classes;
        if self.joins {
            self.forest.0.extend(first as u32..end as u32);
            if runs_above > 0 && end > first {
                self.join_to_above(row, runs_above + end - first);
            }
            std::mem::swap(&mut self.above, row);
            std::mem::swap(&mut self.ranks_above, &mut self.ranks);
        }
        Ok(())
    }

    /// Writes the row's runs from index `first` on, and returns where they end.
    #[inline(always)]
    fn list_spans(&mut self, row: &PackedRow, first: usize) -> usize {
        self.ranks.resize(row.land.len(), 0);
        let (mut started, mut ended, mut carry) = (first, first, 0);
        let words = row.land.iter().zip(&row.starts).zip(&mut self.ranks);
        for (word, ((&land, &starts), rank)) in words.enumerate() {
            *rank = started as u32;
            // The cell after each run is not land, or starts the next one.
            let ends = (land << 1 | carry) & (!land | starts);
            carry = land >> 63;
            if starts | ends == 0 {
                continue;
            }
            if self.spans.len() < started + 64 {
                self.spans.resize(started + 1024, Span::default());
            }
            let (spans, offset) = (&mut self.spans[..], word as u32 * 64);
            for bit in ones(starts) {
                spans[started].start = offset + bit;
                started += 1;
            }
            for bit in ones(ends) {
                spans[ended].end = offset + bit;
                ended += 1;
            }
        }
        if ended < started {
            self.spans[ended].end = self.cols;
        }
        started
    }

    /// Joins each run to those that it touches in the row above. Two runs touch first where one of
    /// them starts, so the contacts are a mask, and counting starts finds each contact's runs.
    #[inline(always)]
    fn join_to_above(&mut self, row: &PackedRow, runs_in_both: usize) {
        if self.merges.len() < 2 * runs_in_both {
            self.merges.resize(2 * runs_in_both, (0, 0));
        }
        let (parents, merges) = (&mut self.forest.0[..], &mut self.merges[..]);
        let mut merge_count = 0;
        // A run's first contact only adopts a parent. Later ones are queued, with no branch taken.
        let mut link = |upper: u32, lower: u32, same_class: bool| {
            let (old, new) = (parents[lower as usize], parents[upper as usize]);
            merges[merge_count] = (old, new);
            merge_count += usize::from((old != lower) & (old != new) & same_class);
            parents[lower as usize] = std::hint::select_unpredictable(same_class, new, old);
        };
        let corners = if self.connectivity == Connectivity::Eight { u64::MAX } else { 0 };
        let (mut carry, mut carry_above) = (0, 0);
        let words = row.land.iter().zip(&row.starts).zip(&self.ranks);
        let words_above = self.above.land.iter().zip(&self.above.starts).zip(&self.ranks_above);
        for (((&land, &starts), &rank), ((&land_above, &starts_above), &rank_above)) in
            words.zip(words_above)
        {
            let carries = (carry, carry_above);
            (carry, carry_above) = (land >> 63, land_above >> 63);
            if starts | starts_above == 0 {
                continue;
            }
            let by_sides = land & land_above & (starts | starts_above);
            let to_north_west = starts & (land_above << 1 | carries.1) & corners;
            let to_south_west = starts_above & (land << 1 | carries.0) & corners;
            // The last runs to start at `bit` or before it, above and here.
            let runs_at = |bit: u32| {
                let upper = rank_above + (starts_above << (63 - bit)).count_ones() - 1;
                (upper, rank + (starts << (63 - bit)).count_ones() - 1)
            };
            match &self.classes {
                Classes::All(_) => {
                    for bit in ones(by_sides | to_north_west | to_south_west) {
                        let (upper, lower) = runs_at(bit);
                        link(upper, lower, true);
                    }
                }
                // Runs of different classes abut, so one column can hold three contacts.
                Classes::Each(classes) => {
                    let both_start = starts & starts_above;
                    let all = by_sides | (to_north_west | to_south_west) & !both_start;
                    let (west_above, west) =
                        (to_north_west & both_start, to_south_west & both_start);
                    for (contacts, back_above, back) in
                        [(all, 0, 0), (west_above, 1, 0), (west, 0, 1)]
                    {
                        for bit in ones(contacts) {
                            let (upper, lower) = runs_at(bit);
                            let (upper, lower) = (upper - back_above, lower - back);
                            link(upper, lower, classes[upper as usize] == classes[lower as usize]);
                        }
                    }
                }
            }
        }
        for &(a, b) in &self.merges[..merge_count] {
            self.forest.join(a, b);
        }
    }
}
