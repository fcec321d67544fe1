//! The bounds and centroid of an island that lies across the seam of a wrapped map.

use std::collections::BTreeMap;

use super::tally::Tally;
use crate::{Islands, Result, work::Pace};

/// The columns that an island covers: for each stretch's first, the one after its last, and the
/// cells in it.
#[derive(Default)]
pub(crate) struct Cover(BTreeMap<u32, (u32, u64)>);

impl Cover {
    /// Adds `cells` that between them cover every column from `start` to before `end`.
    pub fn add(&mut self, mut start: u32, mut end: u32, mut cells: u64) {
        while let Some((&first, stretch)) =
            self.0.range_mut(..=end).next_back().filter(|(_, (last, _))| *last >= start)
        {
            if first <= start {
                *stretch = (stretch.0.max(end), stretch.1 + cells);
                return;
            }
            (start, end, cells) = (start.min(first), end.max(stretch.0), cells + stretch.1);
            self.0.remove(&first);
        }
        self.0.insert(start, (end, cells));
    }

    /// If the island leaves some columns free, moves what lies west of the widest such stretch to
    /// beyond the east edge.
    pub fn unwrap(&self, tally: &mut Tally, cols: u32) {
        let mut cells = 0;
        let breaks = self.0.values().zip(self.0.keys().skip(1)).map(|(&(end, more), &next)| {
            cells += more;
            (end, next, cells)
        });
        if let Some((west_end, east_start, west_cells)) =
            breaks.max_by_key(|(end, next, _)| next - end)
        {
            (tally.extent.left, tally.extent.right) = (east_start as i32, west_end as i32 - 1);
            tally.col_sum += u128::from(west_cells) * u128::from(cols);
        }
    }
}

/// Corrects the tallies of the islands that lie across the seam.
pub(crate) fn unwrap_all(islands: &Islands, tallies: &mut [Tally]) -> Result<()> {
    let grid = islands.grid();
    let (mut cover_of, mut covers) = (vec![u32::MAX; tallies.len()], Vec::new());
    for (island, _) in
        tallies.iter().enumerate().filter(|(_, tally)| tally.reaches_both_edges(grid.cols))
    {
        cover_of[island] = covers.len() as u32;
        covers.push((island, Cover::default()));
    }
    let mut pace = Pace::default();
    for row in 0..grid.rows {
        pace.step(1 + islands.row(row).spans.len(), islands.work())?;
        for (span, island) in islands.row(row).iter() {
            if let Some((_, cover)) = covers.get_mut(cover_of[island as usize - 1] as usize) {
                cover.add(span.start, span.end, (span.end - span.start).into());
                if cover.0.get(&0).is_some_and(|&(end, _)| end == grid.cols) {
                    cover_of[island as usize - 1] = u32::MAX;
                }
            }
        }
    }
    covers.iter().for_each(|(island, cover)| cover.unwrap(&mut tallies[*island], grid.cols));
    Ok(())
}
