//! Where the cells of a map lie on an ellipsoid, for searches that work in three dimensions.

use std::{ops::Range, sync::Arc};

use super::{Ellipsoid, Globe};
use crate::Cell;

/// The positions of a map's cell centres, each axis in an array of its own.
pub(crate) trait CellPositions: Send + Sync {
    fn ellipsoid(&self) -> &Ellipsoid;

    /// The columns of `row` that are on the Earth.
    fn on_earth(&self, row: u32) -> &[Range<u32>];

    /// Writes those of `first` and the cells after it in its row. Off the Earth, the first axis is NaN.
    fn along_row(&self, first: Cell, axes: [&mut [f64]; 3]);

    /// Those of sixteen cells on the Earth.
    fn of_cells(&self, cells: &[Cell; 16]) -> [[f64; 16]; 3];

    /// So many rows and columns to either side of `cell` hold a cell that is nearer than it to any
    /// given other cell, or `None` if that is not known. The same is true up to the column given.
    fn neighbourhood(&self, cell: Cell) -> (Option<[u32; 2]>, u32);
}

/// The cells of a [`Globe`].
pub(crate) struct GlobeCells {
    globe: Arc<Globe>,
    /// The cosine and the sine of each column's longitude.
    directions: Vec<[f64; 2]>,
    cols: Range<u32>,
}

impl GlobeCells {
    pub fn new(globe: Arc<Globe>, cols: u32) -> Self {
        let longitudes =
            (0..cols).map(|col| (f64::from(col) * globe.column_degrees()).to_radians());
        let directions = longitudes.map(|angle| [angle.cos(), angle.sin()]).collect();
        Self { globe, directions, cols: 0..cols }
    }
}

impl CellPositions for GlobeCells {
    fn ellipsoid(&self) -> &Ellipsoid {
        self.globe.ellipsoid()
    }

    fn on_earth(&self, _row: u32) -> &[Range<u32>] {
        std::slice::from_ref(&self.cols)
    }

    fn along_row(&self, first: Cell, [x, y, z]: [&mut [f64]; 3]) {
        let parallel = self.globe.centre(first.row);
        z.fill(parallel.height);
        for ((x, y), direction) in x.iter_mut().zip(y).zip(&self.directions[first.col as usize..]) {
            [*x, *y] = direction.map(|part| part * parallel.radius);
        }
    }

    fn of_cells(&self, cells: &[Cell; 16]) -> [[f64; 16]; 3] {
        let [mut x, mut y, mut z] = [[0.0; 16]; 3];
        for (lane, &cell) in cells.iter().enumerate() {
            self.along_row(cell, [&mut x, &mut y, &mut z].map(|axis| &mut axis[lane..=lane]));
        }
        [x, y, z]
    }

    fn neighbourhood(&self, _cell: Cell) -> (Option<[u32; 2]>, u32) {
        (Some([1, 1]), self.cols.end)
    }
}
