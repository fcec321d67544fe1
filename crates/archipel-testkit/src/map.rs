//! A plain map, and its islands by flood fill.

use std::fmt;

use archipel::{Cell, Connectivity, Grid, Islands, Result, RowSource, Rules, Strip, Work};

/// A small map with a class in each cell, 0 for sea.
#[derive(Clone, PartialEq, Eq)]
pub struct Map {
    /// Its size, connectivity and wrap.
    pub grid: Grid,
    /// The classes, in row-major order.
    pub values: Vec<u8>,
}

impl Map {
    /// An unwrapped map under connectivity 4, with `value(row, col)` in each cell.
    pub fn from_fn<V: Into<u8>>(
        rows: u32,
        cols: u32,
        mut value: impl FnMut(u32, u32) -> V,
    ) -> Self {
        let grid = Grid { rows, cols, connectivity: Connectivity::Four, wrap: false };
        let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
        Self { grid, values: cells.map(|(row, col)| value(row, col).into()).collect() }
    }

    /// A map drawn with digits, or `L` and `W`, its rows separated by `/`.
    pub fn drawn(picture: &str) -> Self {
        let rows: Vec<&[u8]> = picture.split('/').map(str::as_bytes).collect();
        Self::from_fn(rows.len() as u32, rows[0].len() as u32, |row, col| {
            match rows[row as usize][col as usize] {
                b'L' => 1,
                b'W' => 0,
                digit => digit - b'0',
            }
        })
    }

    /// The same cells, connected in another way.
    pub fn with(self, connectivity: Connectivity, wrap: bool) -> Self {
        Self { grid: Grid { connectivity, wrap, ..self.grid }, ..self }
    }

    /// Where `cell` is in a row-major array.
    pub fn index(&self, cell: Cell) -> usize {
        cell.row as usize * self.grid.cols as usize + cell.col as usize
    }

    /// The class of `cell`, 0 for sea.
    pub fn at(&self, cell: Cell) -> u8 {
        self.values[self.index(cell)]
    }

    /// Every cell, in row-major order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let Grid { rows, cols, .. } = self.grid;
        (0..rows).flat_map(move |row| (0..cols).map(move |col| Cell::new(row, col)))
    }

    /// Every land cell, in row-major order.
    pub fn land(&self) -> impl Iterator<Item = Cell> {
        self.cells().filter(|&cell| self.at(cell) != 0)
    }

    /// The cell so many rows down and columns right, if it is on the map.
    pub fn offset(&self, cell: Cell, down: i32, right: i32) -> Option<Cell> {
        let col = i64::from(cell.col) + i64::from(right);
        let col = if self.grid.wrap { col.rem_euclid(self.grid.cols.into()) } else { col };
        let moved = Cell::new(cell.row.checked_add_signed(down)?, col.try_into().ok()?);
        self.grid.contains(moved).then_some(moved)
    }

    /// The neighbours of `cell`, land or not.
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let moves = [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];
        let count = if self.grid.connectivity == Connectivity::Four { 4 } else { 8 };
        moves
            .into_iter()
            .take(count)
            .filter_map(move |(down, right)| self.offset(cell, down, right))
    }

    /// Each cell's island by flood fill, and the number of islands.
    pub fn labels(&self) -> (Vec<u32>, u32) {
        let (mut labels, mut count) = (vec![0; self.values.len()], 0);
        for first in self.land() {
            if labels[self.index(first)] != 0 {
                continue;
            }
            count += 1;
            let mut stack = vec![first];
            while let Some(cell) = stack.pop() {
                if self.at(cell) == self.at(first) && labels[self.index(cell)] == 0 {
                    labels[self.index(cell)] = count;
                    stack.extend(self.neighbours(cell));
                }
            }
        }
        (labels, count)
    }

    /// The default rules, with this map's connectivity and wrap.
    pub fn rules(&self) -> Rules {
        Rules { connectivity: self.grid.connectivity, wrap: self.grid.wrap, ..Rules::default() }
    }

    /// The engine's islands, on so many threads.
    pub fn islands(&self, threads: usize) -> Islands {
        self.islands_in_strips(&self.rules(), 7, threads)
    }

    /// The engine's islands, read in strips of `height` rows so that a small map has seams.
    pub fn islands_in_strips(&self, rules: &Rules, height: usize, threads: usize) -> Islands {
        let cols = self.grid.cols as usize;
        let mut source = Strips { cols, strips: self.values.chunks((height * cols).max(1)) };
        Islands::find(&mut source, rules, &Work::new(Some(threads)).unwrap()).unwrap()
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:?}", self.grid)?;
        for row in self.values.chunks(self.grid.cols.max(1) as usize) {
            writeln!(f, "{}", row.iter().map(u8::to_string).collect::<String>())?;
        }
        Ok(())
    }
}

/// A source of unknown height, which the engine always shares among its threads.
struct Strips<'a> {
    cols: usize,
    strips: std::slice::Chunks<'a, u8>,
}

impl<'a> RowSource<'a> for Strips<'a> {
    fn cols(&self) -> usize {
        self.cols
    }

    fn rows(&self) -> Option<u64> {
        None
    }

    fn next_strip(&mut self) -> Result<Option<Strip<'a>>> {
        Ok(self.strips.next().map(|rows| -> Strip { Box::new(move |sink| sink.push(rows.into())) }))
    }
}
