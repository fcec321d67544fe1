//! Keeping only some of the land.

use std::{ops::Range, sync::Arc};

use super::{Band, Bands, Classes, Grouping, Islands, Rules, Run, Span};
use crate::{Error, Grid, Result, RowSource, Strip, Work};

impl Islands {
    /// The islands for which `keep` holds, in the same order. The cells of the rest are not land.
    pub fn retain(&self, keep: &dyn Fn(u32) -> bool) -> Result<Self> {
        if let Some((pieces, object_of_piece)) = self.pieces() {
            let kept = pieces.retain(&|piece| keep(object_of_piece[piece as usize - 1]))?;
            return if self.numbering.are_objects() { kept.into_objects() } else { Ok(kept) };
        }
        self.work.reserve(self.bytes() + 16 * u64::from(self.count()), "dropping islands")?;
        let kept: Vec<u32> = (1..=self.count()).filter(|&island| keep(island)).collect();
        let mut new_numbers = vec![0; self.count() as usize + 1];
        (1..).zip(&kept).for_each(|(new, &old)| new_numbers[old as usize] = new);
        let bands = self.work.map(&self.runs.bands, 2 * self.run_count(), |band| {
            let (mut row_starts, mut spans, mut labels) = (vec![0], Vec::new(), Vec::new());
            for row in 0..band.rows() {
                for (span, island) in band.row(row).iter() {
                    if let number @ 1.. = new_numbers[island as usize] {
                        spans.push(span);
                        labels.push(number);
                    }
                }
                row_starts.push(spans.len() as u32);
            }
            Ok(Band { row_starts, spans, labels, classes: Classes::All(1), ..*band })
        })?;
        let numbering = Arc::new(self.numbering.picked(kept.into_iter()));
        Ok(Self { runs: Arc::new(Bands::new(bands)), numbering, ..self.clone() })
    }

    /// Land of these runs, in row-major order, which already have their islands. All are of class 1.
    pub(crate) fn of_runs(grid: Grid, runs: &[(Run, u32)], work: &Work) -> Result<Self> {
        if runs.len() >= u32::MAX as usize {
            return Err(Error::too_large("one part of the map holds over 2^32 runs"));
        }
        work.reserve(12 * runs.len() as u64 + 8 * u64::from(grid.rows), "the land's runs")?;
        let (mut row_starts, mut spans, mut labels) = (vec![0], Vec::<Span>::new(), Vec::new());
        for &(Run { row, start, end }, island) in runs {
            row_starts.resize(row as usize + 1, spans.len() as u32);
            let is_in_row = spans.len() > row_starts[row as usize] as usize;
            match spans.last_mut() {
                Some(last) if is_in_row && last.end == start && labels.last() == Some(&island) => {
                    last.end = end
                }
                _ => {
                    spans.push(Span { start, end });
                    labels.push(island);
                }
            }
        }
        row_starts.resize(grid.rows as usize + 1, spans.len() as u32);
        let (count, classes) = (labels.iter().copied().max().unwrap_or(0), Classes::All(1));
        let band = Band {
            row_starts,
            spans,
            labels,
            pieces: 0,
            classes: classes.clone(),
            unsigned_classes: false,
        };
        Ok(Self::new(grid, vec![band], count, classes, work.clone()))
    }

    /// Finds the islands again, after `edit` has changed the painted numbers of some whole rows,
    /// `height` at a time. Cells that it sets to 0 are not land, and the rest keep their classes.
    pub(crate) fn relabel(&self, grouping: Grouping, height: u32, edit: &Edit) -> Result<Self> {
        let (connectivity, wrap) = (self.grid.connectivity, self.grid.wrap);
        let rules = Rules { connectivity, wrap, grouping, ..Rules::default() };
        let mut rows = Repainted { islands: self, edit, height, next_row: 0 };
        let mut found = Self::find(&mut rows, &rules, &self.work)?;
        if grouping == Grouping::ByClass {
            let parents = (1..found.count() + 1).map(|island| found.class(island) as u32);
            found.numbering = Arc::new(self.numbering.picked(parents));
        }
        Ok(Self { nodata: self.nodata.clone(), ..found })
    }
}

type Edit<'a> = dyn Fn(Range<u32>, &mut [u32]) -> Result<()> + Sync + 'a;

/// The edited raster of island numbers, as rows.
struct Repainted<'a> {
    islands: &'a Islands,
    edit: &'a Edit<'a>,
    height: u32,
    next_row: u32,
}

impl<'a> RowSource<'a> for Repainted<'a> {
    fn cols(&self) -> usize {
        self.islands.grid.cols as usize
    }

    fn rows(&self) -> Option<u64> {
        Some(self.islands.grid.rows.into())
    }

    fn next_strip(&mut self) -> Result<Option<Strip<'a>>> {
        let Self { islands, edit, height, next_row } = *self;
        let rows = next_row..islands.grid.rows.min(next_row.saturating_add(height));
        self.next_row = rows.end;
        let cells = rows.len() * self.cols();
        Ok((cells > 0).then(|| -> Strip {
            Box::new(move |sink| {
                islands.work.reserve(8 * cells as u64, "a band of the map")?;
                let mut numbers = vec![0; cells];
                islands.paint(rows.start, &mut numbers)?;
                edit(rows, &mut numbers)?;
                sink.push((&numbers[..]).into())
            })
        }))
    }
}
