//! A grid in any projection, placed on the ellipsoid.
//!
//! A projection costs some hundred nanoseconds a point, so it is sampled. The map is cut into
//! square patches, each quartered until a polynomial gives its positions. The smallest patches that
//! still have none, as at a pole or on the Earth's outline, ask the projection itself. A patch is
//! made when it is first used.

mod bounds;
mod outline;
mod patch;
mod polynomial;
mod sizes;

use std::{fmt, ops::Range, sync::OnceLock};

pub(crate) use bounds::CORNERS;
use outline::Outline;
pub(crate) use patch::MOST_NEIGHBOUR_ROWS;
use patch::{LEAST_LEVEL, Patch, Smooth, Square};

use super::{CellPositions, Ellipsoid, Position, chord_squared};
use crate::{Cell, Result, Work, simd::vectorized};

type LonLat = dyn Fn(f64, f64) -> Option<[f64; 2]> + Send + Sync;

/// A grid on an ellipsoid, in any projection. Points are given as a fractional `[row, col]`, where
/// whole numbers are cell centres. Lengths between them are within one part in 10⁴.
pub struct Projected {
    ellipsoid: Ellipsoid,
    rows: u32,
    cols: u32,
    lon_lat: Box<LonLat>,
    outline: Outline,
    /// The largest patches, row by row, and the base-2 logarithm of their side.
    patches: Vec<OnceLock<Patch>>,
    level: u32,
}

/// The lengths of the moves from a cell to the neighbours after it. The other four are those
/// neighbours' own. A move from or to a cell off the Earth, or below the last row, is infinite.
/// The first column follows the last, whether or not the map wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CellMoves {
    /// To the next column.
    pub right: f64,
    /// To the next row and the column before.
    pub down_left: f64,
    /// To the next row.
    pub down: f64,
    /// To the next row and the next column.
    pub down_right: f64,
}

impl Projected {
    /// A grid of this size on `ellipsoid`.
    ///
    /// `lon_lat` gives the longitude and latitude, in degrees, of a fractional row and column, or
    /// `None` off the Earth. It is also asked about points some way beyond the map.
    pub fn new(
        ellipsoid: Ellipsoid,
        rows: u32,
        cols: u32,
        lon_lat: impl Fn(f64, f64) -> Option<[f64; 2]> + Send + Sync + 'static,
        work: &Work,
    ) -> Result<Self> {
        let is_sane = |&[lon, lat]: &[f64; 2]| lon.is_finite() && lat.abs() <= 90.0 + 1e-9;
        let lon_lat = Box::new(move |row, col| lon_lat(row, col).filter(is_sane));
        let is_on_earth = |row: u32, col: u32| lon_lat(row.into(), col.into()).is_some();
        let outline = Outline::trace(rows, cols, is_on_earth, work)?;
        let level = (rows.max(cols) / 8).max(1).ilog2().max(LEAST_LEVEL + 2);
        let count = ((rows >> level) + 1) * ((cols >> level) + 1);
        let patches = (0..count).map(|_| OnceLock::new()).collect();
        Ok(Self { ellipsoid, rows, cols, lon_lat, outline, patches, level })
    }

    /// The ellipsoid that the grid lies on.
    #[inline]
    pub fn ellipsoid(&self) -> &Ellipsoid {
        &self.ellipsoid
    }

    /// The numbers of rows and of columns.
    pub fn size(&self) -> [u32; 2] {
        [self.rows, self.cols]
    }

    /// The columns of `row` whose centres are on the Earth, in order.
    pub fn on_earth(&self, row: u32) -> &[Range<u32>] {
        self.outline.row(row)
    }

    /// Whether the centre of `cell` is on the Earth.
    pub fn is_on_earth(&self, cell: Cell) -> bool {
        self.on_earth(cell.row).iter().any(|cols| cols.contains(&cell.col))
    }

    /// The position of a point of the map, unless it is off the Earth.
    #[inline]
    pub fn position(&self, point: [f64; 2]) -> Option<Position> {
        match self.patch(self.cell_at(point)) {
            (square, Some(smooth)) => {
                let [y, x] = square.local(point);
                Some(smooth.positions.row(y).at(x))
            }
            (_, None) => self.project(point),
        }
    }

    /// Writes the positions of the centres of `first` and the cells after it in its row, at about a
    /// nanosecond each. Those off the Earth are NaN.
    pub fn positions(&self, first: Cell, positions: &mut [Position]) {
        let [mut x, mut y, mut z] = [[0.0; 66]; 3];
        for (positions, col) in positions.chunks_mut(x.len()).zip((first.col..).step_by(x.len())) {
            let axes = [&mut x, &mut y, &mut z].map(|axis| &mut axis[..positions.len()]);
            self.along_row(Cell::new(first.row, col), axes);
            for (index, position) in positions.iter_mut().enumerate() {
                *position =
                    if x[index].is_nan() { [f64::NAN; 3] } else { [x[index], y[index], z[index]] };
            }
        }
    }

    /// The geodesic between two points in metres, or infinity if either is off the Earth.
    #[inline]
    pub fn distance(&self, a: [f64; 2], b: [f64; 2]) -> f64 {
        let ends = self.position(a).zip(self.position(b));
        ends.map_or(f64::INFINITY, |(a, b)| self.ellipsoid.distance(a, b))
    }

    /// Writes the moves from `first` and the cells after it in its row. Each is the
    /// [`distance`](Self::distance) between two centres, to one part in 10⁵.
    pub fn moves(&self, first: Cell, moves: &mut [CellMoves]) {
        const CHUNK: usize = 64;
        for (moves, col) in moves.chunks_mut(CHUNK).zip((first.col..).step_by(CHUNK)) {
            let end = col + moves.len() as u32;
            // With a cell more on either side.
            let [here, below] = [first.row, first.row + 1].map(|row| {
                let mut line = [[f64::NAN; 3]; CHUNK + 2];
                if row < self.rows {
                    let (from, line) = (col.max(1) - 1, &mut line[..moves.len() + 2]);
                    self.positions(Cell::new(row, from), &mut line[usize::from(col == 0)..]);
                    if col == 0 {
                        self.positions(Cell::new(row, self.cols - 1), &mut line[..1]);
                    }
                    if end == self.cols {
                        self.positions(Cell::new(row, 0), &mut line[moves.len() + 1..]);
                    }
                }
                line
            });
            for (index, moves) in moves.iter_mut().enumerate() {
                let to = |other| self.move_length(here[index + 1], other);
                *moves = CellMoves {
                    right: to(here[index + 2]),
                    down_left: to(below[index]),
                    down: to(below[index + 1]),
                    down_right: to(below[index + 2]),
                };
            }
        }
    }

    #[inline(always)]
    fn move_length(&self, a: Position, b: Position) -> f64 {
        let squared = chord_squared(a, b);
        if squared < 0.01 * self.ellipsoid.radii().0.powi(2) {
            self.ellipsoid.least_arc_squared(squared).sqrt()
        } else if squared.is_nan() {
            f64::INFINITY
        } else {
            self.ellipsoid.distance(a, b)
        }
    }

    fn project(&self, [row, col]: [f64; 2]) -> Option<Position> {
        (self.lon_lat)(row, col).map(|angles| self.ellipsoid.position(angles))
    }

    /// The cell that holds a point, or the nearest on the map.
    #[inline(always)]
    fn cell_at(&self, [row, col]: [f64; 2]) -> Cell {
        let within = |at: f64, count: u32| ((at + 0.5) as u32).min(count.saturating_sub(1));
        Cell::new(within(row, self.rows), within(col, self.cols))
    }

    /// The patch that holds `cell`, and its polynomials if it has them.
    #[inline(always)]
    fn patch(&self, cell: Cell) -> (Square, Option<&Smooth>) {
        match self.smallest(cell) {
            (square, Patch::Smooth(smooth)) => (square, Some(smooth)),
            (square, _) => (square, None),
        }
    }

    #[inline(always)]
    fn smallest(&self, cell: Cell) -> (Square, &Patch) {
        let (mut slot, mut level) = (self.largest(cell), self.level);
        loop {
            let square = Square::around(cell, level);
            match self.made(slot, square) {
                Patch::Quartered(quarters) => {
                    level -= 1;
                    let quarter = 2 * (cell.row >> level & 1) + (cell.col >> level & 1);
                    slot = &quarters.patches[quarter as usize];
                }
                patch => return (square, patch),
            }
        }
    }

    #[inline(always)]
    fn largest(&self, cell: Cell) -> &OnceLock<Patch> {
        let [row, col, last_col] = [cell.row, cell.col, self.cols].map(|at| at >> self.level);
        &self.patches[(row * (last_col + 1) + col) as usize]
    }

    #[inline(always)]
    fn made<'a>(&self, slot: &'a OnceLock<Patch>, square: Square) -> &'a Patch {
        slot.get_or_init(|| Patch::new(square, |point| self.project(point)))
    }
}

impl CellPositions for Projected {
    fn ellipsoid(&self) -> &Ellipsoid {
        &self.ellipsoid
    }

    fn on_earth(&self, row: u32) -> &[Range<u32>] {
        self.outline.row(row)
    }

    fn along_row(&self, first: Cell, [x, y, z]: [&mut [f64]; 3]) {
        let (row, end) = (f64::from(first.row), first.col + x.len() as u32);
        let mut done = 0;
        vectorized!(_ => for cols in self.on_earth(first.row) {
            let mut col = cols.start.max(first.col);
            while col < cols.end.min(end) {
                let (square, smooth) = self.patch(Cell::new(first.row, col));
                let stop = square.end().min(cols.end).min(end);
                let part = (col - first.col) as usize..(stop - first.col) as usize;
                x[done..part.start].fill(f64::NAN);
                done = part.end;
                let (x, y, z) = (&mut x[part.clone()], &mut y[part.clone()], &mut z[part]);
                let at = |index: usize| [row, f64::from(col as i32 + index as i32)];
                if let Some(smooth) = smooth {
                    let curve = smooth.positions.row(square.local(at(0))[0]);
                    for index in 0..x.len() {
                        [x[index], y[index], z[index]] = curve.at(square.local(at(index))[1]);
                    }
                } else {
                    for index in 0..x.len() {
                        [x[index], y[index], z[index]] = self.project(at(index)).unwrap_or([f64::NAN; 3]);
                    }
                }
                col = stop;
            }
        });
        x[done..].fill(f64::NAN);
    }

    fn of_cells(&self, cells: &[Cell; 16]) -> [[f64; 16]; 3] {
        let [mut x, mut y, mut z] = [[0.0; 16]; 3];
        let (square, smooth) = self.patch(cells[0]);
        let apart = |cell: &Cell| (cell.row ^ cells[0].row) | (cell.col ^ cells[0].col);
        match smooth.filter(|_| cells.iter().fold(0, |all, cell| all | apart(cell)) < square.side())
        {
            Some(smooth) => vectorized!(_ => for lane in 0..16 {
                let [down, across] = square.local(point(cells[lane]));
                [x[lane], y[lane], z[lane]] = smooth.positions.row(down).at(across);
            }),
            None => {
                for lane in 0..16 {
                    [x[lane], y[lane], z[lane]] =
                        self.position(point(cells[lane])).unwrap_or_default();
                }
            }
        }
        [x, y, z]
    }

    fn neighbourhood(&self, cell: Cell) -> (Option<[u32; 2]>, u32) {
        let (square, smooth) = self.patch(cell);
        (smooth.and_then(|smooth| smooth.neighbourhood), square.end())
    }
}

/// A cell's centre.
#[inline(always)]
fn point(cell: Cell) -> [f64; 2] {
    [f64::from(cell.row as i32), f64::from(cell.col as i32)]
}

impl fmt::Debug for Projected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Projected");
        fields.field("rows", &self.rows).field("cols", &self.cols).finish_non_exhaustive()
    }
}
