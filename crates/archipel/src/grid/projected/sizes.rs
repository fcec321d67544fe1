//! The areas and the sides of a projected map's cells.

use std::{array::from_fn, ops::Range};

use super::{Projected, patch::Slopes, point};
use crate::{Cell, Position};

/// Indices into [`Slopes::sizes`].
const AREA: usize = 0;
const WIDTH: usize = 1;
const HEIGHT: usize = 2;

impl Projected {
    /// The area of a cell in square metres, which is 0 off the Earth.
    pub fn area(&self, cell: Cell) -> f64 {
        self.size_at(AREA, point(cell), [0.0; 2])
    }

    /// The area of some cells of a row, in whole `quantum`s. The areas of two stretches of a row
    /// add up to exactly that of both.
    pub(crate) fn area_along(&self, row: u32, cols: Range<u32>, quantum: f64) -> u128 {
        self.sum(AREA, row, 0.0, cols, quantum)
    }

    /// Likewise the length of their top sides. `row` may be the one after the last.
    pub(crate) fn top_along(&self, row: u32, cols: Range<u32>, quantum: f64) -> u128 {
        let within = row.min(self.rows - 1);
        self.sum(WIDTH, within, f64::from(row - within) - 0.5, cols, quantum)
    }

    /// The length of a cell's left side. It may be the cell after the last in its row.
    pub(crate) fn left_side(&self, cell: Cell) -> f64 {
        self.size_at(HEIGHT, [cell.row.into(), f64::from(cell.col) - 0.5], [0.0, 0.5])
    }

    /// The sum of a size over some columns, `down` from the centre of `row`.
    #[inline(always)]
    fn sum(&self, size: usize, row: u32, down: f64, cols: Range<u32>, quantum: f64) -> u128 {
        let (line, mut col, mut sum) = (f64::from(row) + down, cols.start, 0);
        while col < cols.end {
            let (square, smooth) = self.patch(Cell::new(row, col));
            let part = col..square.end().min(cols.end);
            col = part.end;
            let Some(smooth) = smooth else {
                let of = |col: u32| self.size_at(size, [line, col.into()], [down, 0.0]) / quantum;
                sum += part.map(|col| u128::from(of(col) as u64)).sum::<u128>();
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

    /// A size at a point or, if that is off the Earth, a step `aside` to either side of it.
    #[inline]
    fn size_at(&self, size: usize, at: [f64; 2], aside: [f64; 2]) -> f64 {
        if let (square, Some(smooth)) = self.patch(self.cell_at(at)) {
            let [y, x] = square.local(at);
            return smooth.sizes[size].row(y).at(x)[0];
        }
        let near = |side: f64| self.slopes([at[0] + side * aside[0], at[1] + side * aside[1]]);
        [0.0, 1.0, -1.0].into_iter().find_map(near).map_or(0.0, |slopes| slopes.sizes()[size])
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
        const STEP: f64 = 1.0 / 4096.0;
        let mut here = None;
        let mut slope = |[down, right]: [f64; 2]| {
            let ends =
                [-STEP, STEP].map(|by| self.project([at[0] + by * down, at[1] + by * right]));
            let span = STEP * ends.iter().flatten().count().max(1) as f64;
            let mut or_here =
                |end: Option<_>| end.or_else(|| *here.get_or_insert_with(|| self.project(at)));
            let (before, after) = (or_here(ends[0])?, or_here(ends[1])?);
            Some(from_fn(|axis| (after[axis] - before[axis]) / span))
        };
        Some(Slopes([slope([1.0, 0.0])?, slope([0.0, 1.0])?]))
    }
}
