//! The areas and the sides of a projected map's cells.

use std::{array::from_fn, ops::Range};

use super::{
    Projected,
    patch::{Patch, Slopes},
    point,
};
use crate::{Cell, Position};

/// Indices into [`Slopes::sizes`].
const AREA: usize = 0;
const WIDTH: usize = 1;
const HEIGHT: usize = 2;

impl Projected {
    /// The area of a cell in square metres, which is 0 off the Earth.
    pub fn area(&self, cell: Cell) -> f64 {
        self.sizes(cell)[AREA]
    }

    /// The area of some cells of a row, in whole `quantum`s. The areas of two stretches of a row
    /// add up to exactly that of both.
    pub(crate) fn area_along(&self, row: u32, cols: Range<u32>, quantum: f64) -> u128 {
        self.sum(AREA, row, 0.0, cols, quantum, |col| self.area(Cell::new(row, col)))
    }

    /// Likewise the length of their top sides. `row` may be the one after the last.
    pub(crate) fn top_along(&self, row: u32, cols: Range<u32>, quantum: f64) -> u128 {
        let within = row.min(self.rows - 1);
        let of_side =
            |col| self.between(WIDTH, [row.max(1) - 1, within].map(|row| Cell::new(row, col)));
        self.sum(WIDTH, within, f64::from(row - within) - 0.5, cols, quantum, of_side)
    }

    /// The length of a cell's left side. It may be the cell after the last in its row.
    pub(crate) fn left_side(&self, cell: Cell) -> f64 {
        let cells =
            [cell.col.max(1) - 1, cell.col.min(self.cols - 1)].map(|col| Cell { col, ..cell });
        let (square, Some(smooth)) = self.patch(cells[1]) else {
            return self.between(HEIGHT, cells);
        };
        let [y, x] = square.local([cell.row.into(), f64::from(cell.col) - 0.5]);
        smooth.sizes[HEIGHT].row(y).at(x)[0]
    }

    /// The sum of a size over some columns, `down` from the centre of `row`. Where there is no
    /// polynomial, `of_col` gives it.
    #[inline(always)]
    fn sum(
        &self,
        size: usize,
        row: u32,
        down: f64,
        cols: Range<u32>,
        quantum: f64,
        of_col: impl Fn(u32) -> f64,
    ) -> u128 {
        let (line, mut col, mut sum) = (f64::from(row) + down, cols.start, 0);
        while col < cols.end {
            let (square, smooth) = self.patch(Cell::new(row, col));
            let part = col..square.end().min(cols.end);
            col = part.end;
            let Some(smooth) = smooth else {
                sum += part.map(|col| u128::from((of_col(col) / quantum) as u64)).sum::<u128>();
                continue;
            };
            let curve = smooth.sizes[size].row(square.local([line, 0.0])[0]);
            let scale = f64::from(square.side()) / (2.0 * quantum);
            let up_to = |col: u32| {
                (curve.integral(square.local([line, f64::from(col) - 0.5])[1]) * scale) as i64
            };
            sum += (up_to(part.end) - up_to(part.start)).max(0) as u128;
        }
        sum
    }

    /// The mean of a size over those of two cells that are on the Earth.
    fn between(&self, size: usize, cells: [Cell; 2]) -> f64 {
        let [a, b] = cells.map(|cell| self.sizes(cell)[size]);
        if a.min(b) > 0.0 { a.midpoint(b) } else { a.max(b) }
    }

    /// A cell's sizes, which are 0 off the Earth.
    fn sizes(&self, cell: Cell) -> [f64; 3] {
        let (square, patch) = self.smallest(cell);
        let (corner, side) = (square.corner, square.side());
        match patch {
            Patch::Smooth(smooth) => {
                let [y, x] = square.local(point(cell));
                smooth.sizes.each_ref().map(|size| size.row(y).at(x)[0])
            }
            Patch::Rough(sizes) => {
                let nth =
                    |index: u32| Cell::new(corner.row + index / side, corner.col + index % side);
                let of =
                    |index| self.slopes(point(nth(index as u32))).map_or([0.0; 3], Slopes::sizes);
                let index = (cell.row - corner.row) * side + (cell.col - corner.col);
                sizes.get_or_init(|| Box::new(from_fn(of)))[index as usize]
            }
            Patch::Quartered(_) => unreachable!("a smaller patch holds the cell"),
        }
    }

    /// The position of a point of a cell that is on the Earth, even if the point itself is not.
    pub(crate) fn position_in(&self, cell: Cell, [down, right]: [f64; 2]) -> Option<Position> {
        let [row, col] = point(cell);
        self.position([row + down, col + right]).or_else(|| {
            let (centre, Slopes(slopes)) = (self.position([row, col])?, self.slopes([row, col])?);
            let at =
                from_fn(|axis| centre[axis] + down * slopes[0][axis] + right * slopes[1][axis]);
            Some(self.ellipsoid.position(self.ellipsoid.lon_lat(at)))
        })
    }

    /// The slopes at a point, from the projection itself.
    fn slopes(&self, at: [f64; 2]) -> Option<Slopes> {
        const STEP: f64 = 1.0 / 16384.0;
        let here = self.project(at)?;
        let slope = |[down, right]: [f64; 2]| {
            [STEP, -STEP].into_iter().find_map(|by| {
                let there = self.project([at[0] + by * down, at[1] + by * right])?;
                Some(from_fn(|axis| (there[axis] - here[axis]) / by))
            })
        };
        Some(Slopes([slope([1.0, 0.0])?, slope([0.0, 1.0])?]))
    }
}
