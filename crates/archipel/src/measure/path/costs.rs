//! The cheapest move along each heading, and so the least that the rest of a walk can cost.

use super::heading::{Axis, Heading};
use crate::{
    Cell, Grid,
    search::{MoveCosts, RowCosts},
};

/// On a plane, these are the costs of every move.
pub(super) struct Cheapest {
    grid: Grid,
    /// No move costs more than 2 to this power.
    pub scale: u32,
    costs: [u64; 3],
}

impl Cheapest {
    pub fn new(moves: &MoveCosts) -> Self {
        let RowCosts { across, down, diagonal } = moves.cheapest();
        let costs = [across.min(diagonal), down.min(diagonal), diagonal.min(across + down)];
        let scale = (moves.dearest() as u64).next_power_of_two().ilog2();
        Self { grid: moves.grid, scale, costs: costs.map(|cost| cost as u64) }
    }

    #[inline(always)]
    pub fn of(&self, heading: Heading) -> u64 {
        self.costs[heading.axis() as usize]
    }

    /// No more than the cost of any walk between two cells.
    #[inline(always)]
    pub fn at_least(&self, from: Cell, to: Cell) -> u64 {
        let (down, across) = (from.row.abs_diff(to.row), self.cols_apart(from, to));
        let diagonal = down.min(across);
        u64::from(across - diagonal) * self.costs[Axis::Across as usize]
            + u64::from(down - diagonal) * self.costs[Axis::Down as usize]
            + u64::from(diagonal) * self.costs[Axis::Diagonal as usize]
    }

    #[inline(always)]
    pub fn cols_apart(&self, a: Cell, b: Cell) -> u32 {
        let direct = a.col.abs_diff(b.col);
        if self.grid.wrap { direct.min(self.grid.cols - direct) } else { direct }
    }
}
