//! A cost for every cell of an island.

use std::ops::Range;

use super::{Cost, Line, Spot, Stretch};
use crate::{Result, Work};

/// Cells filled between two checks for a cancellation.
pub(super) const FILL_CHUNK: usize = 1 << 21;

const LONGEST_CEILING: usize = 1024;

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

    /// See [`IslandSearch::lines_above`](super::IslandSearch::lines_above).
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

    /// See [`IslandSearch::ceilings_above`](super::IslandSearch::ceilings_above).
    pub fn ceilings_above(
        &self,
        stretch: Stretch,
        limit: Cost,
        slack: Cost,
        mut each: impl FnMut(Line, u32, u32),
    ) {
        let (mut costs, mut length) = (&self.costs[self.range(stretch)], LONGEST_CEILING);
        while let Some(skipped) = costs.iter().position(|&cost| cost > limit) {
            costs = &costs[skipped..];
            let tried = &costs[..costs.len().min(2 * length).min(LONGEST_CEILING)];
            length = tried.iter().position(|&cost| cost <= limit).unwrap_or(tried.len());
            let first = stretch.last + 1 - costs.len() as u32;
            let line = loop {
                match ceiling(first, &costs[..length], slack) {
                    Some(line) => break line,
                    None => length /= 2,
                }
            };
            each(line, first, first + length as u32 - 1);
            costs = &costs[length..];
        }
    }
}

/// A line that is at or above each of `costs`, by at most `slack`, if their chord gives one.
fn ceiling(first: u32, costs: &[Cost], slack: Cost) -> Option<Line> {
    let slope = (costs[costs.len() - 1] - costs[0]) / (costs.len() as Cost - 1).max(1);
    let bases = (0..).zip(costs).map(|(col, cost): (Cost, _)| cost - slope * col);
    let (low, high) =
        bases.fold((Cost::MAX, Cost::MIN), |(low, high), base| (low.min(base), high.max(base)));
    (high - low <= slack).then(|| Line::through(first, high, slope))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ceilings_cover_the_dear_cells_closely_with_few_lines() {
        let wave = |col: u32| (1e6 * (f64::from(col) / 300.0).sin().abs()) as Cost;
        let cells = CellCosts { costs: (0..5000).map(wave).collect(), offsets: vec![0] };
        let (limit, slack, mut covered, mut lines) = (200_000, 2000, Vec::new(), 0);
        cells.ceilings_above(
            Stretch { run: 0, first: 7, last: 4990 },
            limit,
            slack,
            |line, first, last| {
                assert!(
                    (first..=last).all(|col| (0..=slack).contains(&(line.at(col) - wave(col))))
                );
                covered.extend(first..=last);
                lines += 1;
            },
        );
        assert!(covered.into_iter().eq((7..=4990).filter(|&col| wave(col) > limit)));
        assert!(lines < 250, "{lines}");
    }
}
