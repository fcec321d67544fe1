//! A value per cell, kept no finer than a picture can show.

use archipel::{Cell, Grid};

/// No picture has a longer side.
pub(super) const MAX_SIDE: u32 = 1600;

/// One value for each square block of cells.
#[derive(Clone)]
pub(super) struct Layer<T> {
    /// A block's side, in cells.
    pub stride: u32,
    width: usize,
    pub values: Vec<T>,
}

impl<T: Copy + Default> Layer<T> {
    pub fn new(grid: Grid) -> Self {
        let stride = grid.rows.max(grid.cols).div_ceil(MAX_SIDE).max(1);
        let width = grid.cols.div_ceil(stride) as usize;
        let values = vec![T::default(); width * grid.rows.div_ceil(stride) as usize];
        Self { stride, width, values }
    }

    pub fn get(&self, cell: Cell) -> T {
        self.values.get(self.index(cell)).copied().unwrap_or_default()
    }

    pub fn set(&mut self, cell: Cell, value: T) {
        let index = self.index(cell);
        self.values[index] = value;
    }

    fn index(&self, cell: Cell) -> usize {
        (cell.row / self.stride) as usize * self.width + (cell.col / self.stride) as usize
    }
}
