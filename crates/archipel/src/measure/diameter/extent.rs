//! What the searched sources say about a whole group of candidates.

use super::candidates::{Lines, MAX_SOURCES, Segment};
use crate::{
    search::{Cost, RunPart},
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

    /// The extent of some segments, from every source.
    pub fn of(table: &Lines, segments: &[Segment]) -> Self {
        let mut extent = Self::empty((1 << table.sources.len()) - 1);
        segments.iter().for_each(|&segment| extent.add(table, segment));
        extent
    }

    #[inline]
    pub fn sources(&self) -> impl Iterator<Item = usize> + use<> {
        ones(self.sources).map(|source| source as usize)
    }

    #[inline]
    pub fn add(&mut self, table: &Lines, segment: Segment) {
        let lines = table.of(segment);
        for source in self.sources() {
            let (left, right) =
                (lines[source].at(segment.cells.first), lines[source].at(segment.cells.last));
            self.low[source] = self.low[source].min(left.min(right));
            self.high[source] = self.high[source].max(left.max(right));
        }
    }

    /// The cells of `segment` that may be more than `limit` from a cell of this group.
    #[inline]
    pub fn open_part(&self, table: &Lines, segment: Segment, limit: Cost) -> Option<Segment> {
        let (lines, RunPart { mut first, mut last, .. }) = (table.of(segment), segment.cells);
        for source in self.sources() {
            (first, last) = lines[source].above(limit - self.high[source], first, last)?;
        }
        Some(segment.narrowed(first, last))
    }

    /// Of the cells at the tips of some segments, the one that may be farthest from a cell of this
    /// group, and how far.
    pub fn worst_partner(&self, table: &Lines, segments: &[Segment]) -> (Cost, Segment) {
        let mut worst = (-1, segments[0]);
        for &segment in segments {
            let (lines, RunPart { first, last, .. }) = (table.of(segment), segment.cells);
            let (mut left, mut right) = (Cost::MAX, Cost::MAX);
            for source in self.sources() {
                left = left.min(lines[source].at(first) + self.high[source]);
                right = right.min(lines[source].at(last) + self.high[source]);
            }
            if left.max(right) > worst.0 {
                let col = if right > left { last } else { first };
                worst = (left.max(right), segment.narrowed(col, col));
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
