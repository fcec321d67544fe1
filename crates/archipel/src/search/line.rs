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
