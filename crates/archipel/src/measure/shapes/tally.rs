//! Each island's size, outline and position, as sums over its runs.
//!
//! The sums are integers, so they come out the same in any order and for any tiling.

use std::ops::Range;

use super::weights::{Weight, Weights, times};
use crate::{Islands, Result, Row, Span, gaps::Extent, simd::vectorized};

/// Sums over some cells. Lengths and areas are in the quanta of [`Weights`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Tally {
    pub extent: Extent,
    pub cells: u64,
    pub row_sum: u128,
    pub col_sum: u128,
    pub area: u128,
    /// The outline along rows, and along columns. A partial sum may wrap below zero.
    pub outline: [u128; 2],
}

impl Tally {
    pub const EMPTY: Self = Self {
        extent: Extent { top: i32::MAX, bottom: 0, left: i32::MAX, right: 0 },
        cells: 0,
        row_sum: 0,
        col_sum: 0,
        area: 0,
        outline: [0; 2],
    };

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        self.extent = self.extent.union(other.extent);
        self.cells += other.cells;
        self.row_sum += other.row_sum;
        self.col_sum += other.col_sum;
        self.area += other.area;
        self.outline[0] = self.outline[0].wrapping_add(other.outline[0]);
        self.outline[1] = self.outline[1].wrapping_add(other.outline[1]);
    }

    pub fn reaches_both_edges(&self, cols: u32) -> bool {
        self.extent.left == 0 && self.extent.right as u32 == cols - 1
    }

    /// Takes out of the outline the sides that two of the island's cells share, so long in all:
    /// along rows, and along columns.
    #[inline(always)]
    pub fn share(&mut self, [tops, sides]: [u128; 2]) {
        self.outline[0] = self.outline[0].wrapping_sub(2 * tops);
        self.outline[1] = self.outline[1].wrapping_sub(2 * sides);
    }

    #[inline(always)]
    fn of_run(row: u32, Span { start, end }: Span, weight: Weight) -> Self {
        let cells = u64::from(end - start);
        Self {
            extent: Extent {
                top: row as i32,
                bottom: row as i32,
                left: start as i32,
                right: end as i32 - 1,
            },
            cells,
            row_sum: (cells * u64::from(row)).into(),
            col_sum: (cells * u64::from(start + (end - 1)) / 2).into(),
            area: times(weight.area, cells),
            outline: [times(weight.top + weight.bottom, cells), times(weight.side, 2)],
        }
    }

    /// Measures one run of `island` where cells differ along a row. The row `above` starts at
    /// `first_col`, and the run may be `joined` to the row's last over the seam.
    #[inline(never)]
    fn weigh(
        &mut self,
        weights: &Weights,
        above: Option<Row>,
        island: u32,
        first_col: u32,
        joined: bool,
    ) {
        let (row, start, end) =
            (self.extent.top as u32, self.extent.left as u32, self.extent.right as u32 + 1);
        let left = weights.left_side(row, start);
        self.area = weights.area(row, start..end);
        self.outline = [
            weights.top(row, start..end) + weights.top(row + 1, start..end),
            left + weights.left_side(row, end),
        ];
        self.share([0, left * u128::from(joined)]);
        let Some(Row { spans, islands }) = above else { return };
        let first = spans.partition_point(|span| first_col + span.end <= start);
        let near = spans[first..].iter().take_while(|span| first_col + span.start < end);
        for (span, _) in near.zip(&islands[first..]).filter(|(_, other)| **other == island) {
            let cols = start.max(first_col + span.start)..end.min(first_col + span.end);
            self.share([weights.top(row, cols), 0]);
        }
    }
}

/// The tally of each island, for a map whose top left cell lies at `origin`.
pub(crate) fn tallies(
    islands: &Islands,
    weights: &Weights,
    origin: crate::Cell,
) -> Result<Vec<Tally>> {
    let (work, rows) = (islands.work(), islands.grid().rows);
    work.reserve(300 * u64::from(islands.count()), "the table of islands")?;
    work.begin("measuring islands", Some(rows.into()));
    let height =
        (u64::from(rows) * (1 << 15) / islands.run_count().max(1)).clamp(64, rows.max(64).into());
    let parts =
        (0..rows).step_by(height as usize).map(|first| first..rows.min(first + height as u32));

    // Islands are numbered by their first rows, so each part starts a range of them that no other
    // writes to. The older islands that reach into it all cross its first row.
    let highest = |rows: Range<u32>| {
        let in_row =
            |row| vectorized!(_ => islands.row(row).islands.iter().fold(0, |a, &b| b.max(a)));
        Ok(rows.map(in_row).max())
    };
    let highest = work.map(parts.clone(), islands.run_count() / 4, highest)?;
    let mut all = vec![Tally::EMPTY; islands.count() as usize];
    let (mut rest, mut older) = (&mut all[..], 0);
    let parts = parts.zip(highest).map(|(rows, highest)| {
        let first_own = older + 1;
        older = older.max(highest.unwrap_or(0));
        (
            rows,
            first_own,
            rest.split_off_mut(..(older + 1 - first_own) as usize).unwrap_or_default(),
        )
    });
    let visitors = work.map(
        parts,
        (12 + 100 * u64::from(weights.vary_along_rows())) * islands.run_count(),
        |(rows, first_own, own)| {
            let mut older: Vec<u32> = islands.row(rows.start).islands.to_vec();
            older.retain(|&island| island < first_own);
            older.sort_unstable();
            older.dedup();
            let mut visitors = vec![Tally::EMPTY; older.len()];
            let (mut shared, mut last_older) = (Vec::new(), 0);
            for row in rows.clone() {
                let (runs, weight) = (islands.row(row), weights.of_row(origin.row + row));
                let above = row.checked_sub(1).map(|above| islands.row(above));
                count_shared(runs, above, &mut shared);
                let joins_round = islands.grid().wrap && runs.joins_round(islands.grid().cols);
                for ((span, island), &shared) in runs.iter().zip(&shared) {
                    let tally = if island >= first_own {
                        &mut own[(island - first_own) as usize]
                    } else {
                        if older[last_older] != island {
                            last_older = older.partition_point(|&other| other < island);
                        }
                        &mut visitors[last_older]
                    };
                    let placed =
                        Span { start: origin.col + span.start, end: origin.col + span.end };
                    let mut run = Tally::of_run(origin.row + row, placed, weight);
                    let joined = joins_round && span.start == 0;
                    if weights.vary_along_rows() {
                        let above = above.filter(|_| shared > 0);
                        run.weigh(weights, above, island, origin.col, joined);
                    } else {
                        run.share([
                            times(weight.top, shared.into()),
                            times(weight.side, joined.into()),
                        ]);
                    }
                    tally.add(&run);
                }
            }
            work.advance(rows.len() as u64);
            Ok((older, visitors))
        },
    )?;
    for (island, tally) in visitors.iter().flat_map(|(older, tallies)| older.iter().zip(tallies)) {
        all[*island as usize - 1].add(tally);
    }
    Ok(all)
}

/// For each run, how many of its cells have one of their own island above.
fn count_shared(runs: Row, above: Option<Row>, shared: &mut Vec<u32>) {
    shared.clear();
    shared.resize(runs.spans.len(), 0);
    let Some(above) = above else { return };
    let (mut lower, mut upper) = (0, 0);
    while let (Some(a), Some(b)) = (runs.spans.get(lower), above.spans.get(upper)) {
        let overlap = a.end.min(b.end).saturating_sub(a.start.max(b.start));
        shared[lower] += overlap * u32::from(runs.islands[lower] == above.islands[upper]);
        (lower, upper) = (lower + usize::from(a.end <= b.end), upper + usize::from(b.end <= a.end));
    }
}
