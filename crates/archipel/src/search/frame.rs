//! An island drawn in a raster of its own, for the search by cells.

use super::{Cost, MoveCosts, Terrain, UNREACHED, cell_costs::CellCosts, costs::RowCosts};
use crate::{Cell, Result, Work};

/// Below every cost, so no move improves on it.
pub(super) const SEA: Cost = -1;

/// Where an island lies in its raster, which has a border of sea. If the island may cross the seam
/// of a wrapped map, the side borders are left out and the last column neighbours the first.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    first_row: u32,
    first_col: u32,
    pub cols: u32,
    length: u32,
    wraps: bool,
    /// The cost of the island's cheapest move.
    pub cheapest: Cost,
}

/// The neighbours of a cell of the raster, and what it costs to reach them.
#[derive(Clone, Copy)]
pub(super) struct Around {
    /// The columns to the west and to the east, counted from the cell's own with wrapping.
    pub sides: [usize; 2],
    pub above: RowCosts,
    pub level: RowCosts,
}

impl Frame {
    /// The island's frame, if the search by cells is the fastest for it: its runs are short, it fills
    /// enough of its box, and its moves are of like cost.
    pub fn if_suited(terrain: &Terrain) -> Option<Self> {
        let (runs, grid) = (terrain.runs(), terrain.grid());
        // A run costs as much as some five cells, and each lake breeds cones, more so with arms.
        let per_lake = if terrain.costs.has_diagonals() { 20 } else { 3 };
        if terrain.cell_count() > 5 * runs.len() as u64 + per_lake * terrain.lake_count() {
            return None;
        }
        let (first_row, last_row) = (runs.first()?.row, runs.last()?.row);
        let (first_col, last_col) = runs
            .iter()
            .fold((u32::MAX, 0), |(first, last), run| (run.first.min(first), run.last.max(last)));
        let wraps = grid.wrap && last_col - first_col + 1 == grid.cols;
        // One column of sea serves as both side borders.
        let cols = last_col - first_col + 1 + u32::from(!wraps);
        let length = (last_row - first_row + 3).checked_mul(cols)?.checked_add(1)?;
        let (cheapest, dearest) = terrain.costs.extremes(first_row..=last_row);
        let suited = u64::from(length) <= 32 * runs.len() as u64 + 64 && dearest < 8 * cheapest;
        suited.then_some(Self { first_row, first_col, cols, length, wraps, cheapest })
    }

    /// Draws the island into `cells`.
    pub fn draw(self, terrain: &Terrain, cells: &mut CellCosts, work: &Work) -> Result<()> {
        cells.reset(self.length as usize, SEA, work)?;
        cells.offsets.clear();
        cells.offsets.extend(terrain.runs().iter().map(|run| {
            let start = (1
                + (run.row - self.first_row + 1) * self.cols
                + (run.first - self.first_col)) as usize;
            cells.costs[start..=start + (run.last - run.first) as usize].fill(UNREACHED);
            start.wrapping_sub(run.first as usize)
        }));
        Ok(())
    }

    /// The cell at an index of the raster.
    #[inline(always)]
    pub fn cell(self, index: u32) -> Cell {
        Cell::new(
            self.first_row + (index - 1) / self.cols - 1,
            self.first_col + (index - 1) % self.cols,
        )
    }

    /// What is around every cell, if that is the same for all.
    pub fn around_all(self, costs: &MoveCosts) -> Option<Around> {
        let level = costs.uniform().filter(|_| !self.wraps)?;
        Some(Around { sides: [usize::MAX, 1], above: level, level })
    }

    #[inline(always)]
    pub fn around(self, costs: &MoveCosts, index: u32) -> Around {
        let Cell { row, col } = self.cell(index);
        let over_seam = self.cols as usize - 1;
        let west = if self.wraps && col == 0 { over_seam } else { usize::MAX };
        let east = if self.wraps && col == self.cols - 1 { over_seam.wrapping_neg() } else { 1 };
        Around {
            sides: [west, east],
            above: costs.row(row.saturating_sub(1)),
            level: costs.row(row),
        }
    }
}
