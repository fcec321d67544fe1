//! Where a search starts.

use std::ops::Range;

use crate::{
    Cell, Error, Grid, Islands, Result, Run,
    search::fast::{SIDE, Square},
};

/// The cells that walks start from.
#[derive(Clone, Debug)]
pub enum Sources {
    /// These cells.
    Cells(Vec<Cell>),
    /// All the land of a map of the same size.
    Mask(Islands),
}

impl Sources {
    /// The same sources, with cells in row-major order. Fails if there are none, or if they do not
    /// fit the grid.
    pub fn checked(mut self, grid: Grid) -> Result<Self> {
        let size = |grid: Grid| format!("{} rows and {} columns", grid.rows, grid.cols);
        match &mut self {
            Self::Cells(cells) => {
                if let Some(cell) = cells.iter().find(|&&cell| !grid.contains(cell)) {
                    return Err(Error::wrong_call(format!(
                        "the source {cell} is off the map, which has {}, counted from 0",
                        size(grid)
                    )));
                }
                cells.sort_unstable();
            }
            Self::Mask(mask) if size(mask.grid()) != size(grid) => {
                let (mask, map) = (size(mask.grid()), size(grid));
                return Err(Error::unusable(format!(
                    "the sources have {mask}, and the map has {map}"
                )));
            }
            Self::Mask(_) => {}
        }
        if self.runs().next().is_none() {
            return Err(Error::unusable("there is no source to measure distances from"));
        }
        Ok(self)
    }

    /// The sources as runs.
    pub fn runs(&self) -> Box<dyn Iterator<Item = Run> + '_> {
        match self {
            Self::Cells(cells) => Box::new(cells.iter().map(|&cell| run_of(cell))),
            Self::Mask(mask) => Box::new(runs_of(mask).map(|(run, _)| run)),
        }
    }

    /// Sets to 0 the sums of checked sources in the tile with this corner.
    pub(super) fn paint(&self, corner: Cell, sums: &mut Square<f64>) {
        match self {
            Self::Cells(cells) => paint_cells(cells, corner, sums),
            Self::Mask(mask) => paint_land(mask, corner, sums, |_| Some(0.0)),
        }
    }
}

pub(super) fn run_of(cell: Cell) -> Run {
    Run { row: cell.row, start: cell.col, end: cell.col + 1 }
}

/// Every run of land, with its island.
pub(super) fn runs_of(land: &Islands) -> impl Iterator<Item = (Run, u32)> {
    (0..land.grid().rows).flat_map(|row| {
        let runs = land.row(row).iter();
        runs.map(move |(span, island)| (Run { row, start: span.start, end: span.end }, island))
    })
}

/// Sets to 0 the sums of those of the sorted `cells` that are in the tile with this corner.
pub(super) fn paint_cells(cells: &[Cell], corner: Cell, sums: &mut Square<f64>) {
    for (sums, row) in sums.0.iter_mut().zip(corner.row..) {
        let [first, end] = [corner.col, corner.col + SIDE as u32]
            .map(|col| cells.partition_point(|&cell| cell < Cell::new(row, col)));
        cells[first..end].iter().for_each(|cell| sums[(cell.col - corner.col) as usize] = 0.0);
    }
}

/// Gives the land in the tile with this corner the value of its island, if it has one.
pub(super) fn paint_land(
    land: &Islands,
    corner: Cell,
    sums: &mut Square<f64>,
    value: impl Fn(u32) -> Option<f64>,
) {
    each_run_in_tile(land, corner, |row, cols, island| {
        if let Some(value) = value(island) {
            sums.0[row][cols].fill(value);
        }
    });
}

/// Calls `each(row, columns, island)` on the land in a tile, counting from its corner.
#[inline(always)]
pub(super) fn each_run_in_tile(
    land: &Islands,
    corner: Cell,
    mut each: impl FnMut(usize, Range<usize>, u32),
) {
    let (left, right) = (corner.col, corner.col + SIDE as u32);
    for (at, row) in (corner.row..land.grid().rows).take(SIDE).enumerate() {
        let runs = land.row(row);
        let first = runs.spans.partition_point(|span| span.end <= left);
        let spans = runs.spans[first..].iter().take_while(|span| span.start < right);
        for (span, &island) in spans.zip(&runs.islands[first..]) {
            let [start, end] = [span.start.max(left), span.end.min(right)];
            each(at, (start - left) as usize..(end - left) as usize, island);
        }
    }
}
