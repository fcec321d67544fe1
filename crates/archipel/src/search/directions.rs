//! The moves from a cell of a grid, and the rule for passing a corner.

use crate::{Cell, Connectivity, Grid};

/// Rows down and columns right: up, left, right, down, and then the diagonals.
pub(crate) const DIRECTIONS: [(i32, i32); 8] =
    [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];

/// Which diagonal moves a walk may make, by the two cells that such a move passes between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Diagonals {
    Never,
    BothOpen,
    OneOpen,
    Always,
}

impl Diagonals {
    /// The rule for a walk over land, in steps or in true lengths.
    pub fn on_land(connectivity: Connectivity, steps: bool) -> Self {
        match connectivity {
            Connectivity::Four if steps => Self::Never,
            Connectivity::Four => Self::BothOpen,
            Connectivity::Eight => Self::Always,
        }
    }

    /// The rule among barriers, which no move passes between.
    pub fn among_barriers(connectivity: Connectivity, steps: bool) -> Self {
        match Self::on_land(connectivity, steps) {
            Self::Always => Self::OneOpen,
            rule => rule,
        }
    }

    /// Whether a move may pass between two cells, given whether each is open.
    #[inline(always)]
    pub const fn allow(self, one: bool, other: bool) -> bool {
        self.allow_each(one as u64, other as u64) & 1 == 1
    }

    /// [`allow`](Self::allow) for a move in each bit.
    #[inline(always)]
    pub const fn allow_each(self, one: u64, other: u64) -> u64 {
        match self {
            Self::Never => 0,
            Self::BothOpen => one & other,
            Self::OneOpen => one | other,
            Self::Always => u64::MAX,
        }
    }

    /// Calls `each(to, direction)` on the allowed moves from a cell, in the order of [`DIRECTIONS`].
    /// `open` gives the neighbour in a direction, unless that is closed.
    #[inline(always)]
    pub fn moves<N>(
        self,
        open: impl Fn((i32, i32)) -> Option<N>,
        mut each: impl FnMut(N, (i32, i32)),
    ) {
        self.try_each(
            #[inline(always)]
            |index, allowed| {
                let Some(to) = (if allowed { open(DIRECTIONS[index]) } else { None }) else {
                    return false;
                };
                each(to, DIRECTIONS[index]);
                true
            },
        );
    }

    /// Calls `make(index, allowed)` for each of the [`DIRECTIONS`], which says if that cell is open.
    #[inline(always)]
    pub fn try_each(self, mut make: impl FnMut(usize, bool) -> bool) {
        let (up, left, right, down) = (make(0, true), make(1, true), make(2, true), make(3, true));
        make(4, self.allow(up, left));
        make(5, self.allow(up, right));
        make(6, self.allow(down, left));
        make(7, self.allow(down, right));
    }
}

/// The cell next to `cell` in a direction, over the seam of a wrapped map too.
#[inline(always)]
pub(crate) fn neighbour(grid: Grid, cell: Cell, (down, right): (i32, i32)) -> Option<Cell> {
    let (row, col) = (cell.row.wrapping_add_signed(down), cell.col.wrapping_add_signed(right));
    let over_seam = || grid.wrap.then_some(if right > 0 { 0 } else { grid.cols - 1 });
    let col = if col < grid.cols { col } else { over_seam()? };
    (row < grid.rows).then_some(Cell::new(row, col))
}
