//! The map as the textbooks hold it: a flat array with a number for each cell.

use std::collections::HashMap;

use crate::{Cell, Connectivity, Grid, Islands, Result};

/// A board and one search over it take at most this many bytes for each cell.
const BYTES_PER_CELL: u64 = 64;
const SIDES_THEN_CORNERS: [(isize, isize); 8] =
    [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];

/// A cell is its index, `row * cols + col`.
pub(super) struct Board {
    pub grid: Grid,
    /// 0 at sea; otherwise the cell's class, counted from 1.
    classes: Vec<u32>,
    /// The engine's island numbers. They only tell a frame which island a walk is on.
    pub labels: Vec<u32>,
}

impl Board {
    pub fn new(islands: &Islands) -> Result<Self> {
        let grid = islands.grid();
        islands.work().reserve(grid.cells().saturating_mul(BYTES_PER_CELL), "a textbook method")?;
        let labels = islands.labels()?;
        let class_of = class_numbers(islands);
        let classes = labels.iter().map(|&island| class_of[island as usize]).collect();
        Ok(Self { grid, classes, labels })
    }

    pub fn size(&self) -> usize {
        self.classes.len()
    }

    pub fn class(&self, cell: usize) -> u32 {
        self.classes[cell]
    }

    /// The land cells in row-major order.
    pub fn land(&self) -> impl Iterator<Item = usize> {
        (0..self.size()).filter(|&cell| self.class(cell) != 0)
    }

    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        let (rows, cols, wrap) = (self.grid.rows as isize, self.grid.cols as isize, self.grid.wrap);
        let (row, col) = (cell as isize / cols, cell as isize % cols);
        let moves = if self.grid.connectivity == Connectivity::Four { 4 } else { 8 };
        SIDES_THEN_CORNERS[..moves].iter().filter_map(move |&(down, right)| {
            let (row, col) =
                (row + down, if wrap { (col + right).rem_euclid(cols) } else { col + right });
            ((0..rows).contains(&row) && (0..cols).contains(&col))
                .then_some((row * cols + col) as usize)
        })
    }

    pub fn index(&self, cell: Cell) -> usize {
        cell.row as usize * self.grid.cols as usize + cell.col as usize
    }

    pub fn position(&self, cell: usize) -> Cell {
        let cols = self.grid.cols as usize;
        Cell { row: (cell / cols) as u32, col: (cell % cols) as u32 }
    }
}

/// Each island's class as a number from 1, after a 0 for the sea.
pub(super) fn class_numbers(islands: &Islands) -> Vec<u32> {
    let mut numbers = HashMap::new();
    let number = |island| {
        let next = numbers.len() as u32 + 1;
        *numbers.entry(islands.class(island)).or_insert(next)
    };
    std::iter::once(0).chain((1..=islands.count()).map(number)).collect()
}
