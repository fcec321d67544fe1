//! Costs that change evenly along a row.

use super::Cost;

/// The cost `base + slope * col`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    base: Cost,
    slope: Cost,
}

impl Line {
    pub fn through(col: u32, cost: Cost, slope: Cost) -> Self {
        let base = cost - slope * Cost::from(col);
        Self { base, slope }
    }

    pub fn at(self, col: u32) -> Cost {
        self.base + self.slope * Cost::from(col)
    }

    /// The columns of `first..=last` that cost more than `limit`.
    #[inline]
    pub fn above(self, limit: Cost, first: u32, last: u32) -> Option<(u32, u32)> {
        let (left, right) = (self.at(first) - limit, self.at(last) - limit);
        match (left > 0, right > 0) {
            (true, true) => Some((first, last)),
            (false, false) => None,
            (true, false) => Some((first, first + ((left - 1) / -self.slope) as u32)),
            (false, true) => Some((last - ((right - 1) / self.slope) as u32, last)),
        }
    }

    /// The last column of `first..=last` before `other`, no lower at `first`, passes under.
    pub fn lowest_until(self, other: Self, first: u32, last: u32) -> u32 {
        if other.at(last) >= self.at(last) {
            return last;
        }
        first + ((other.at(first) - self.at(first)) / (self.slope - other.slope)) as u32
    }
}

/// Cuts the `costs` above `limit`, of cells from column `first` on, into parts that lie on a line or
/// at most `slack` under it, and calls `each(line, first, last)` on them from left to right.
#[inline(always)]
pub(crate) fn lines_above(
    (first, mut costs): (u32, &[Cost]),
    limit: Cost,
    slack: Cost,
    mut each: impl FnMut(Line, u32, u32),
) {
    let (end, mut length) = (first + costs.len() as u32, costs.len());
    while let Some(skipped) = costs.iter().position(|&cost| cost > limit) {
        costs = &costs[skipped..];
        let first = end - costs.len() as u32;
        let line = if slack == 0 {
            let slope = costs.get(1).map_or(0, |next| next - costs[0]);
            let is_even = |pair: &&[Cost]| pair[1] - pair[0] == slope && pair[1] > limit;
            length = 1 + costs.windows(2).take_while(is_even).count();
            Line::through(first, costs[0], slope)
        } else {
            length = costs.iter().take(2 * length).take_while(|&&cost| cost > limit).count();
            loop {
                match ceiling(first, &costs[..length], slack) {
                    Some(line) => break line,
                    None => length = length.div_ceil(2),
                }
            }
        };
        each(line, first, first + length as u32 - 1);
        costs = &costs[length..];
    }
}

/// A line that is at or above each of `costs`, by at most `slack`, if their chord gives one.
#[inline(always)]
fn ceiling(first: u32, costs: &[Cost], slack: Cost) -> Option<Line> {
    let slope = (costs[costs.len() - 1] - costs[0]) / (costs.len() as Cost - 1).max(1);
    let bases = (0..).zip(costs).map(|(col, cost): (Cost, _)| cost - slope * col);
    let (low, high) =
        bases.fold((Cost::MAX, Cost::MIN), |(low, high), base| (low.min(base), high.max(base)));
    (high - low <= slack).then(|| Line::through(first, high, slope))
}
