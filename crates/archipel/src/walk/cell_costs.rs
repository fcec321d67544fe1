//! A cost for every cell of an island.

use std::ops::Range;

use super::{Cost, Line, Spot, Stretch};
use crate::{Result, Work};

/// Cells filled between two checks for a cancellation.
pub(super) const FILL_CHUNK: usize = 1 << 21;

/// An array in which each run's cells lie side by side.
#[derive(Default)]
pub(super) struct CellCosts {
    pub costs: Vec<Cost>,
    /// What to add, with wrapping, to each run's columns to index `costs`.
    pub offsets: Vec<usize>,
}

impl CellCosts {
    /// Makes the array `length` copies of `cost`.
    pub fn reset(&mut self, length: usize, cost: Cost, work: &Work) -> Result<()> {
        self.costs.clear();
        if length > self.costs.capacity() {
            self.costs = Vec::new();
            work.reserve((length * size_of::<Cost>()) as u64, "searching an island cell by cell")?;
            self.costs.reserve_exact(length);
        }
        while length - self.costs.len() > FILL_CHUNK {
            self.costs.resize(self.costs.len() + FILL_CHUNK, cost);
            work.check()?;
        }
        self.costs.resize(length, cost);
        Ok(())
    }

    #[inline(always)]
    pub fn index(&self, spot: Spot) -> usize {
        self.offsets[spot.run as usize].wrapping_add(spot.col as usize)
    }

    #[inline(always)]
    pub fn range(&self, Stretch { run, first, last }: Stretch) -> Range<usize> {
        self.index(Spot { run, col: first })..self.index(Spot { run, col: last }) + 1
    }

    #[inline(always)]
    pub fn at(&self, spot: Spot) -> Cost {
        self.costs[self.index(spot)]
    }

    /// See [`Search::lines_above`](super::Search::lines_above).
    #[inline(always)]
    pub fn lines_above(&self, stretch: Stretch, limit: Cost, mut each: impl FnMut(Line, u32, u32)) {
        let mut costs = &self.costs[self.range(stretch)];
        while let Some(skipped) = costs.iter().position(|&cost| cost > limit) {
            costs = &costs[skipped..];
            let slope = costs.get(1).map_or(0, |next| next - costs[0]);
            let even =
                costs.windows(2).take_while(|pair| pair[1] - pair[0] == slope && pair[1] > limit);
            let (first, more) = (stretch.last + 1 - costs.len() as u32, even.count());
            each(Line::through(first, costs[0], slope), first, first + more as u32);
            costs = &costs[more + 1..];
        }
    }
}
