//! A number for each cell that a search touches, in memory that grows only with those cells.

use crate::{Cell, Grid, Result, Work};

/// The side of a page of cells.
const SIDE: usize = 8;

pub(super) const UNMARKED: u64 = u64::MAX;

pub(super) struct Marks {
    across: usize,
    /// Each square's page, or 0 for none. The system supplies zeroed memory only as it is used.
    directory: Vec<u32>,
    /// Page 0 stays unmarked.
    pages: Vec<[u64; SIDE * SIDE]>,
    squares_in_use: Vec<usize>,
}

impl Marks {
    pub fn new(grid: Grid) -> Self {
        let across = (grid.cols as usize).div_ceil(SIDE);
        Self {
            across,
            directory: vec![0; across * (grid.rows as usize).div_ceil(SIDE)],
            pages: vec![[UNMARKED; SIDE * SIDE]],
            squares_in_use: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.squares_in_use.drain(..).for_each(|square| self.directory[square] = 0);
        self.pages.truncate(1);
    }

    /// Fails unless there is memory for the marks to grow by a quarter.
    pub fn reserve(&self, work: &Work) -> Result<()> {
        work.reserve(size_of_val(&self.pages[..]) as u64 / 4, "the rest of the search for a path")
    }

    #[inline(always)]
    fn locate(&self, cell: Cell) -> (usize, usize) {
        let (row, col) = (cell.row as usize, cell.col as usize);
        (row / SIDE * self.across + col / SIDE, row % SIDE * SIDE + col % SIDE)
    }

    #[inline(always)]
    pub fn get(&self, cell: Cell) -> u64 {
        let (square, place) = self.locate(cell);
        self.pages[self.directory[square] as usize][place]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, cell: Cell) -> &mut u64 {
        let (square, place) = self.locate(cell);
        let page = match self.directory[square] {
            0 => self.add_page(square),
            page => page,
        };
        &mut self.pages[page as usize][place]
    }

    #[inline(never)]
    fn add_page(&mut self, square: usize) -> u32 {
        self.directory[square] = self.pages.len() as u32;
        self.pages.push([UNMARKED; SIDE * SIDE]);
        self.squares_in_use.push(square);
        self.directory[square]
    }
}
