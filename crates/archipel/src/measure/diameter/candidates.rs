//! The cells that may still be an end of the diameter, and their costs from the searched sources.

use crate::{
    Result, Work,
    search::{Allowance, Cost, Line, LinkedIsland, RunCell, RunPart, fast::IslandSearch},
    work::Pace,
};

/// The most sources whose costs are kept.
pub(super) const MAX_SOURCES: usize = 24;
/// The first few sources serve the whole island and stay; the later ones make way for new ones.
const LASTING_SOURCES: usize = 8;
/// Ceilings cannot settle near ties, so an island that needs more sources than this gets exact lines.
const MAX_ROUGH_SOURCES: usize = 16;

/// Candidates side by side, whose costs from each source lie on one line, or on a globe just under it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub cells: RunPart,
    /// Its row in the table of lines.
    row: u32,
}

impl Segment {
    pub fn start(self) -> RunCell {
        RunCell { run: self.cells.run, col: self.cells.first }
    }

    #[inline]
    pub fn narrowed(self, first: u32, last: u32) -> Self {
        Self { cells: RunPart { first, last, ..self.cells }, ..self }
    }

    /// Its columns before `col`, and those from `col` on.
    #[inline]
    pub fn split_at(self, col: u32) -> [Option<Self>; 2] {
        let RunPart { first, last, .. } = self.cells;
        [
            (first < col).then(|| self.narrowed(first, last.min(col - 1))),
            (col <= last).then(|| self.narrowed(first.max(col), last)),
        ]
    }
}

/// A row of lines for each segment, with a line for each source.
#[derive(Default)]
pub(super) struct Lines {
    pub sources: Vec<RunCell>,
    lines: Vec<Line>,
}

impl Lines {
    #[inline]
    pub fn of(&self, segment: Segment) -> &[Line] {
        &self.lines[segment.row as usize * self.sources.len()..][..self.sources.len()]
    }
}

/// Every pair that beats the best one so far has both ends here.
#[derive(Default)]
pub(super) struct Candidates {
    pub segments: Vec<Segment>,
    pub table: Lines,
    /// The most that a line may lie over its costs, and the sources whose latest lines do.
    slack: Cost,
    rough: Vec<RunCell>,
    spare: (Vec<Segment>, Vec<Line>),
    allowance: Allowance,
}

impl Candidates {
    /// Starts again with a whole island and no sources.
    ///
    /// A full band is the same in every column, and walks only lengthen toward the opposite one, so
    /// two opposite columns stand for all. That spares a whole globe, whose cells all tie.
    pub fn restart(&mut self, island: &LinkedIsland) {
        self.segments.clear();
        let whole = island.parts().map(|cells| Segment { cells, row: 0 });
        let opposite = island.grid().cols / 2;
        if island.is_full_band() && opposite > 0 {
            self.segments.extend(
                whole.flat_map(|segment| [0, opposite].map(|col| segment.narrowed(col, col))),
            );
        } else {
            self.segments.extend(whole);
        }
        self.table.sources.clear();
        self.rough.clear();
        self.slack = island.costs.curvature();
    }

    /// Starts again with only some cells, which are in order.
    pub fn restart_with(
        &mut self,
        cells: impl Iterator<Item = RunCell>,
        work: &Work,
    ) -> Result<()> {
        self.segments.clear();
        for RunCell { run, col } in cells {
            match self.segments.last_mut().map(|segment| &mut segment.cells) {
                Some(cells) if (cells.run, cells.last + 1) == (run, col) => cells.last = col,
                _ => self
                    .segments
                    .push(Segment { cells: RunPart { run, first: col, last: col }, row: 0 }),
            }
            self.allowance.cover(size_of_val(&self.segments[..]), work)?;
        }
        self.stay_exact();
        Ok(())
    }

    /// Takes no more ceilings. Costs from a pole lie on few lines anyway, and must settle ties.
    pub fn stay_exact(&mut self) {
        self.slack = 0;
    }

    /// Whether a search from `source` would tell nothing new.
    pub fn knows(&self, source: RunCell) -> bool {
        self.table.sources.contains(&source) && !self.rough.contains(&source)
    }

    pub fn parts(&self) -> impl Iterator<Item = RunPart> + Clone {
        self.segments.iter().map(|segment| segment.cells)
    }

    /// Drops a cell whose pairs are all known.
    pub fn remove(&mut self, cell: RunCell) {
        let holds =
            |RunPart { run, first, last }| run == cell.run && (first..=last).contains(&cell.col);
        if let Some(index) = self.segments.iter().position(|segment| holds(segment.cells)) {
            let segment = self.segments.swap_remove(index);
            let ([before, _], [_, after]) =
                (segment.split_at(cell.col), segment.split_at(cell.col + 1));
            self.segments.extend(before.into_iter().chain(after));
        }
    }

    /// Keeps only the cells that cost more than `limit` from `source`, and notes those costs: the
    /// first time for a source, only as ceilings.
    ///
    /// Time and space O(segments × sources).
    pub fn record(
        &mut self,
        source: RunCell,
        (island, search): (&LinkedIsland, &mut IslandSearch),
        limit: Cost,
        work: &Work,
    ) -> Result<()> {
        let known = self.table.sources.len();
        let is_rough = self.slack > 0 && known < MAX_ROUGH_SOURCES && !self.rough.contains(&source);
        self.rough.retain(|&other| other != source);
        self.rough.extend(is_rough.then_some(source));
        let slack = if is_rough { self.slack } else { 0 };

        if search.is_by_tiles() {
            self.segments.sort_by_key(|segment| segment.cells.run);
        }
        let (segments, lines) = &mut self.spare;
        segments.clear();
        lines.clear();
        let (lasting, recent) = if known == MAX_SOURCES {
            (LASTING_SOURCES, LASTING_SOURCES + 1)
        } else {
            (known, known)
        };
        let mut pace = Pace::default();
        for &segment in &self.segments {
            search.lines_above((island, segment.cells), [limit, slack], |line, first, last| {
                segments
                    .push(Segment { row: segments.len() as u32, ..segment.narrowed(first, last) });
                let old = self.table.of(segment);
                lines.extend(old[..lasting].iter().chain(&old[recent..]).chain([&line]));
            });
            self.allowance.cover(size_of_val(&lines[..]) + size_of_val(&segments[..]), work)?;
            search.keep_pace(island, segment.cells, &mut pace, work)?;
        }
        std::mem::swap(&mut self.segments, segments);
        std::mem::swap(&mut self.table.lines, lines);
        self.table.sources.drain(lasting..recent);
        self.table.sources.push(source);
        Ok(())
    }
}
