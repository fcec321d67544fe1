//! Boxes of cells, and the gap between two cells.

use crate::Cell;

/// A box of cells, all four bounds included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Extent {
    pub top: i32,
    pub bottom: i32,
    pub left: i32,
    pub right: i32,
}

impl Extent {
    /// The top left cell.
    pub fn corner(&self) -> Cell {
        Cell::new(self.top as u32, self.left as u32)
    }

    /// Its two halves, across its longer side. It has more than one cell.
    pub fn halves(self) -> [Self; 2] {
        let (row, col) = (self.top.midpoint(self.bottom), self.left.midpoint(self.right));
        if self.bottom - self.top > self.right - self.left {
            [Self { bottom: row, ..self }, Self { top: row + 1, ..self }]
        } else {
            [Self { right: col, ..self }, Self { left: col + 1, ..self }]
        }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            top: self.top.min(other.top),
            bottom: self.bottom.max(other.bottom),
            left: self.left.min(other.left),
            right: self.right.max(other.right),
        }
    }
}

/// Two cells on different islands. The order of the fields is the rule that breaks ties.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub(crate) struct Gap {
    /// The bits of a cost, which is never negative, order as it does.
    pub(super) cost: u64,
    pub(super) from_row: u32,
    /// Twice the whole columns apart, and 1 for any fraction, as when the way leads round a globe.
    pub(super) half_cols_apart: u32,
    pub(super) from_col: u32,
    pub to: Cell,
    /// The owners of the two ends.
    pub owners: [u32; 2],
}

impl Gap {
    /// The gap between two cells whose columns are counted directly, never round a seam.
    #[inline(always)]
    pub fn new(cost: f64, from: Cell, to: Cell, owners: [u32; 2]) -> Self {
        let half_cols_apart = 2 * from.col.abs_diff(to.col);
        Self {
            cost: cost.to_bits(),
            from_row: from.row,
            half_cols_apart,
            from_col: from.col,
            to,
            owners,
        }
    }

    #[inline(always)]
    pub fn cost(&self) -> f64 {
        f64::from_bits(self.cost)
    }

    #[inline(always)]
    pub fn from(&self) -> Cell {
        Cell::new(self.from_row, self.from_col)
    }

    /// The same gap, starting from the lower-numbered owner.
    pub fn ascending(self) -> Self {
        let (Self { to, owners: [a, b], .. }, from) = (self, self.from());
        if a < b {
            self
        } else {
            Self { from_row: to.row, from_col: to.col, to: from, owners: [b, a], ..self }
        }
    }
}

/// A key that is the same for a gap and its reverse, and sorts as its two owners do.
pub(crate) fn pair(&Gap { owners: [a, b], .. }: &Gap) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}

/// Sorts gaps by `key`, and keeps the least for each.
pub(crate) fn keep_least(gaps: &mut Vec<Gap>, key: impl Fn(&Gap) -> u64) {
    gaps.sort_unstable_by_key(&key);
    gaps.dedup_by(|next, kept| {
        let same = key(next) == key(kept);
        if same {
            *kept = (*kept).min(*next);
        }
        same
    });
}
