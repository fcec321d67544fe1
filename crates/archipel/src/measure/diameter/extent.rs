//! What the searched sources say about a whole group of candidates.

use super::candidates::{Lines, MAX_SOURCES, Piece};
use crate::{
    search::{Cost, Stretch},
    simd::ones,
};

/// The least and the greatest cost in a group, from each of some sources.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// A bit for each source that counts.
    pub sources: u64,
    pub low: [Cost; MAX_SOURCES],
    pub high: [Cost; MAX_SOURCES],
}

impl Extent {
    pub fn empty(sources: u64) -> Self {
        Self { sources, low: [Cost::MAX; MAX_SOURCES], high: [0; MAX_SOURCES] }
    }

    /// The extent of some pieces, from every source.
    pub fn of(table: &Lines, pieces: &[Piece]) -> Self {
        let mut extent = Self::empty((1 << table.sources.len()) - 1);
        pieces.iter().for_each(|&piece| extent.add(table, piece));
        extent
    }

    #[inline]
    pub fn sources(&self) -> impl Iterator<Item = usize> + use<> {
        ones(self.sources).map(|source| source as usize)
    }

    #[inline]
    pub fn add(&mut self, table: &Lines, piece: Piece) {
        let lines = table.of(piece);
        for source in self.sources() {
            let (left, right) =
                (lines[source].at(piece.cells.first), lines[source].at(piece.cells.last));
            self.low[source] = self.low[source].min(left.min(right));
            self.high[source] = self.high[source].max(left.max(right));
        }
    }

    /// The cells of `piece` that may be more than `limit` from a cell of this group.
    #[inline]
    pub fn open_part(&self, table: &Lines, piece: Piece, limit: Cost) -> Option<Piece> {
        let (lines, Stretch { mut first, mut last, .. }) = (table.of(piece), piece.cells);
        for source in self.sources() {
            (first, last) = lines[source].above(limit - self.high[source], first, last)?;
        }
        Some(piece.narrowed(first, last))
    }

    /// Of the cells at the tips of some pieces, the one that may be farthest from a cell of this
    /// group, and how far.
    pub fn worst_partner(&self, table: &Lines, pieces: &[Piece]) -> (Cost, Piece) {
        let mut worst = (-1, pieces[0]);
        for &piece in pieces {
            let (lines, Stretch { first, last, .. }) = (table.of(piece), piece.cells);
            let (mut left, mut right) = (Cost::MAX, Cost::MAX);
            for source in self.sources() {
                left = left.min(lines[source].at(first) + self.high[source]);
                right = right.min(lines[source].at(last) + self.high[source]);
            }
            if left.max(right) > worst.0 {
                let col = if right > left { last } else { first };
                worst = (left.max(right), piece.narrowed(col, col));
            }
        }
        worst
    }

    /// Stops counting the sources that bound no pair with a cell of `other` to `limit`.
    pub fn drop_idle_sources(&mut self, other: &Self, limit: Cost) {
        for source in self.sources() {
            self.sources &= !(u64::from(self.low[source] + other.low[source] > limit) << source);
        }
    }
}
