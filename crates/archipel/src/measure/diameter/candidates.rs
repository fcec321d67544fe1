//! The cells that may still be an end of the diameter, and their costs from the searched sources.

use crate::{
    Result, Work,
    search::{Cost, IslandSearch, Line, Spot, Stretch, Terrain},
};

/// The most sources whose costs are kept.
pub(super) const MAX_SOURCES: usize = 24;
/// The first few sources serve the whole island and stay; the later ones make way for new ones.
const LASTING_SOURCES: usize = 8;
/// Ceilings cannot settle near ties, so an island that needs more sources than this gets exact lines.
const MAX_ROUGH_SOURCES: usize = 16;

/// Candidates side by side, whose costs from each source lie on one line, or on a globe just under it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub cells: Stretch,
    /// Its row in the table of lines.
    row: u32,
}

impl Piece {
    pub fn start(self) -> Spot {
        Spot { run: self.cells.run, col: self.cells.first }
    }

    #[inline]
    pub fn narrowed(self, first: u32, last: u32) -> Self {
        Self { cells: Stretch { first, last, ..self.cells }, ..self }
    }

    /// Its columns before `col`, and those from `col` on.
    #[inline]
    pub fn split_at(self, col: u32) -> [Option<Self>; 2] {
        let Stretch { first, last, .. } = self.cells;
        [
            (first < col).then(|| self.narrowed(first, last.min(col - 1))),
            (col <= last).then(|| self.narrowed(first.max(col), last)),
        ]
    }
}

/// A row of lines for each piece, with a line for each source.
#[derive(Default)]
pub(super) struct Lines {
    pub sources: Vec<Spot>,
    lines: Vec<Line>,
}

impl Lines {
    #[inline]
    pub fn of(&self, piece: Piece) -> &[Line] {
        &self.lines[piece.row as usize * self.sources.len()..][..self.sources.len()]
    }
}

/// Every pair that beats the best one so far has both ends here.
#[derive(Default)]
pub(super) struct Candidates {
    pub pieces: Vec<Piece>,
    pub table: Lines,
    /// The most that a line may lie over its costs, and the sources whose latest lines do.
    slack: Cost,
    rough: Vec<Spot>,
    spare: (Vec<Piece>, Vec<Line>),
}

impl Candidates {
    /// Starts again with a whole island and no sources.
    ///
    /// A full band is the same in every column, and walks only lengthen toward the opposite one, so
    /// two opposite columns stand for all. That spares a whole globe, whose cells all tie.
    pub fn restart(&mut self, terrain: &Terrain) {
        self.pieces.clear();
        let whole = terrain.stretches().map(|cells| Piece { cells, row: 0 });
        let opposite = terrain.grid().cols / 2;
        if terrain.is_full_band() && opposite > 0 {
            self.pieces
                .extend(whole.flat_map(|piece| [0, opposite].map(|col| piece.narrowed(col, col))));
        } else {
            self.pieces.extend(whole);
        }
        self.table.sources.clear();
        self.rough.clear();
        self.slack = terrain.costs.curvature();
    }

    /// Takes no more ceilings. Costs from a pole lie on few lines anyway, and must settle ties.
    pub fn stay_exact(&mut self) {
        self.slack = 0;
    }

    /// Whether a search from `source` would tell nothing new.
    pub fn knows(&self, source: Spot) -> bool {
        self.table.sources.contains(&source) && !self.rough.contains(&source)
    }

    pub fn stretches(&self) -> impl Iterator<Item = Stretch> {
        self.pieces.iter().map(|piece| piece.cells)
    }

    /// Drops a cell whose pairs are all known.
    pub fn remove(&mut self, spot: Spot) {
        let holds =
            |Stretch { run, first, last }| run == spot.run && (first..=last).contains(&spot.col);
        if let Some(index) = self.pieces.iter().position(|piece| holds(piece.cells)) {
            let piece = self.pieces.swap_remove(index);
            let ([before, _], [_, after]) =
                (piece.split_at(spot.col), piece.split_at(spot.col + 1));
            self.pieces.extend(before.into_iter().chain(after));
        }
    }

    /// Keeps only the cells that cost more than `limit` from `source`, and notes those costs: the
    /// first time for a source, only as ceilings.
    ///
    /// Time and space O(pieces × sources).
    pub fn record(
        &mut self,
        source: Spot,
        search: &IslandSearch,
        limit: Cost,
        work: &Work,
    ) -> Result<()> {
        let known = self.table.sources.len();
        let is_rough = self.slack > 0 && known < MAX_ROUGH_SOURCES && !self.rough.contains(&source);
        self.rough.retain(|&other| other != source);
        self.rough.extend(is_rough.then_some(source));
        let slack = if is_rough { self.slack } else { 0 };

        let (pieces, lines) = &mut self.spare;
        pieces.clear();
        lines.clear();
        let (lasting, recent) = if known == MAX_SOURCES {
            (LASTING_SOURCES, LASTING_SOURCES + 1)
        } else {
            (known, known)
        };
        let mut next_check = 1 << 20;
        for &piece in &self.pieces {
            search.ceilings_above(piece.cells, limit, slack, |line, first, last| {
                pieces.push(Piece { row: pieces.len() as u32, ..piece.narrowed(first, last) });
                let old = self.table.of(piece);
                lines.extend(old[..lasting].iter().chain(&old[recent..]).chain([&line]));
            });
            if lines.len() >= next_check {
                work.check()?;
                work.reserve(size_of_val(&lines[..]) as u64 / 2, "bounding an island's diameter")?;
                next_check = lines.len() + (1 << 20);
            }
        }
        std::mem::swap(&mut self.pieces, pieces);
        std::mem::swap(&mut self.table.lines, lines);
        self.table.sources.drain(lasting..recent);
        self.table.sources.push(source);
        Ok(())
    }
}
