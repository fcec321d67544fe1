//! A square of the map, and the costs within it of the walks that come in over its sides.
//!
//! Neighbouring tiles share the line of cells between them, so every move lies within a tile.

use std::{cell::OnceCell, ops::Range};

use super::sweep::sweep;
use crate::{
    Cell,
    search::{BLOCK, Cost, MoveCosts, UNREACHED},
    simd::{ones, vectorized},
};

pub(super) const SIDE: usize = BLOCK as usize + 1;

/// The costs along a row or a side. The sea's stay `UNREACHED`.
pub(super) type Costs = [Cost; SIDE];
/// A row and a column of a tile.
pub(super) type Place = (usize, usize);

/// A tile's costs. Those of a row with no land mean nothing.
#[repr(align(64))]
pub(super) struct Sheet(pub [Costs; SIDE]);

/// The sides, each of which is `side ^ 1` to the tile beyond it.
pub(super) const NORTH: usize = 0;
pub(super) const SOUTH: usize = 1;
pub(super) const WEST: usize = 2;
pub(super) const EAST: usize = 3;

pub(super) struct Tile {
    pub corner: Cell,
    /// The column of the east side.
    east: usize,
    /// The rows from the first with land to the last.
    rows: Range<usize>,
    /// A bit for each cell of land, in each row and along each side.
    pub land: [u64; SIDE],
    pub side_land: [u64; 4],
    pub sides: [Costs; 4],
    /// Every cell's cost, if that was slow to find or has been asked for.
    pub sheet: OnceCell<Box<Sheet>>,
    /// The greatest cost that the last fill found.
    pub dearest: Cost,
    /// Why it waits: the least cost that fell on its sides, and the least that a whole walk through
    /// such a cell can cost.
    pub waiting: Option<[Cost; 2]>,
}

impl Tile {
    pub fn new(corner: Cell, east: usize, land: [u64; SIDE]) -> Self {
        let column = |col| (0..SIDE).fold(0, |bits, row| bits | (land[row] >> col & 1) << row);
        let side_land = [land[0], land[SIDE - 1], column(0), column(east)];
        let (sides, sheet) = ([[UNREACHED; SIDE]; 4], OnceCell::new());
        let has_land = |&bits: &u64| bits != 0;
        let rows = land.iter().position(has_land).unwrap_or(0)
            ..land.iter().rposition(has_land).map_or(0, |row| row + 1);
        Self { corner, east, rows, land, side_land, sides, sheet, dearest: 0, waiting: None }
    }

    /// The cell at a place, on a map of so many columns.
    #[inline(always)]
    pub fn cell(&self, (row, col): Place, cols: u32) -> Cell {
        let col = self.corner.col + col as u32;
        Cell::new(self.corner.row + row as u32, if col == cols { 0 } else { col })
    }

    /// The place so far along a side.
    #[inline(always)]
    pub fn place(&self, side: usize, along: usize) -> Place {
        let along = along % SIDE;
        [(0, along), (SIDE - 1, along), (along, 0), (along, self.east % SIDE)][side]
    }

    /// Lowers the costs in `sheet`, after forgetting them if it is `stale`, to those from the sides
    /// and from the `source`. Returns the number of rows swept.
    pub fn fill(
        &self,
        sheet: &mut Sheet,
        stale: bool,
        source: Option<Place>,
        costs: &MoveCosts,
    ) -> usize {
        let (mut fallen, mut cheapest) = (0, (UNREACHED, 0));
        if stale {
            vectorized!(_ => sheet.0.as_flattened_mut()[self.rows.start * SIDE..self.rows.end * SIDE].fill(UNREACHED));
        }
        let mut lower = |(row, col): Place, cost: Cost| {
            if cost < sheet.0[row][col] {
                sheet.0[row][col] = cost;
                fallen |= 1 << row;
                cheapest = if cost < cheapest.0 { (cost, row) } else { cheapest };
            }
        };
        source.into_iter().for_each(|source| lower(source, 0));
        for side in [NORTH, SOUTH, WEST, EAST] {
            for along in ones(self.side_land[side]).map(|along| along as usize) {
                lower(self.place(side, along), self.sides[side][along]);
            }
        }
        sweep(self, sheet, fallen, cheapest.1, costs)
    }

    /// The greatest cost in `sheet` of a cell that is reached.
    pub fn dearest_in(&self, sheet: &Sheet) -> Cost {
        let costs = sheet.0[self.rows.clone()].as_flattened();
        vectorized!(_ => {
            let mut dearest = 0;
            for &cost in costs {
                dearest = dearest.max(if cost < UNREACHED { cost } else { 0 });
            }
            dearest
        })
    }
}
