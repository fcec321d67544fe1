//! A grid in any projection, placed on the ellipsoid.
//!
//! A projection costs some hundred nanoseconds a point, so it is sampled. The map is cut into
//! square patches, each quartered until a polynomial gives its positions. The smallest patches that
//! still have none, as at a pole or on the Earth's outline, ask the projection itself. A patch is
//! made when it is first used.

mod outline;
mod polynomial;

use std::{fmt, ops::Range, sync::OnceLock};

use outline::Outline;
use polynomial::{NODES, Polynomial};

use super::{Ellipsoid, Position, chord_squared};
use crate::{Cell, Result, Work};

/// The base-2 logarithm of the side of the smallest patch.
const LEAST_LEVEL: u32 = 2;

/// How far a polynomial may miss, as a share of a cell's shortest extent.
const TOLERANCE: f64 = 2e-5;

/// Projections that are inverted by iteration are noisy by up to so many metres.
const NOISE: f64 = 1e-3;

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

enum Patch {
    Smooth(Box<Polynomial<3>>),
    Quartered(Box<[OnceLock<Patch>; 4]>),
    Rough,
}

/// The cells of a patch.
#[derive(Clone, Copy)]
struct Square {
    corner: Cell,
    level: u32,
}

impl Square {
    #[inline(always)]
    fn around(cell: Cell, level: u32) -> Self {
        Self { corner: Cell::new(cell.row >> level << level, cell.col >> level << level), level }
    }

    #[inline(always)]
    fn side(self) -> u32 {
        1 << self.level
    }

    /// A point as `[y, x]`, which are from -1 to 1 inside the square.
    #[inline(always)]
    fn local(self, [row, col]: [f64; 2]) -> [f64; 2] {
        let scale = 2.0 / f64::from(self.side());
        let local = |at: f64, first: u32| (at + 0.5 - f64::from(first)) * scale - 1.0;
        [local(row, self.corner.row), local(col, self.corner.col)]
    }

    /// The reverse of [`local`](Self::local).
    fn point(self, [y, x]: [f64; 2]) -> [f64; 2] {
        let at = |at: f64, first: u32| {
            f64::from(first) - 0.5 + (at + 1.0) * f64::from(self.side()) / 2.0
        };
        [at(y, self.corner.row), at(x, self.corner.col)]
    }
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
        let within = |at: f64, count: u32| ((at + 0.5) as u32).min(count.saturating_sub(1));
        let cell = Cell::new(within(point[0], self.rows), within(point[1], self.cols));
        match self.patch(cell) {
            (square, Some(polynomial)) => {
                let [y, x] = square.local(point);
                Some(polynomial.row(y).at(x))
            }
            (_, None) => self.project(point),
        }
    }

    /// Writes the positions of the centres of `first` and the cells after it in its row, at about a
    /// nanosecond each. Those off the Earth are NaN.
    pub fn positions(&self, first: Cell, positions: &mut [Position]) {
        positions.fill([f64::NAN; 3]);
        let (row, end) = (f64::from(first.row), first.col + positions.len() as u32);
        for cols in self.on_earth(first.row) {
            let mut col = cols.start.max(first.col);
            while col < cols.end.min(end) {
                let (square, polynomial) = self.patch(Cell::new(first.row, col));
                let part = col..(square.corner.col + square.side()).min(cols.end).min(end);
                let curve = polynomial.map(|of| of.row(square.local([row, 0.0])[0]));
                col = part.end;
                for col in part {
                    positions[(col - first.col) as usize] = match &curve {
                        Some(curve) => curve.at(square.local([row, col.into()])[1]),
                        None => self.project([row, col.into()]).unwrap_or([f64::NAN; 3]),
                    };
                }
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

    /// The area of a cell in square metres, which is 0 off the Earth.
    pub fn area(&self, cell: Cell) -> f64 {
        self.slopes([cell.row.into(), cell.col.into()]).map_or(0.0, parallelogram)
    }

    /// The lengths of a cell's top, bottom, left and right sides, which are 0 off the Earth.
    pub fn sides(&self, cell: Cell) -> [f64; 4] {
        let centre = [f64::from(cell.row), f64::from(cell.col)];
        [(-0.5, 0.0, 1), (0.5, 0.0, 1), (0.0, -0.5, 0), (0.0, 0.5, 0)].map(
            |(down, right, along)| {
                let slopes = self.slopes([centre[0] + down, centre[1] + right]);
                slopes.or_else(|| self.slopes(centre)).map_or(0.0, |slopes| length(slopes[along]))
            },
        )
    }

    /// How the position changes for each row, and for each column.
    fn slopes(&self, point: [f64; 2]) -> Option<[Position; 2]> {
        const STEP: f64 = 1.0 / 64.0;
        let here = self.position(point)?;
        let slope = |[down, right]: [f64; 2]| {
            let [before, after] = [-STEP, STEP]
                .map(|step| self.position([point[0] + step * down, point[1] + step * right]));
            let span = STEP * (before.iter().chain(&after).count().max(1) as f64);
            let (before, after) = (before.unwrap_or(here), after.unwrap_or(here));
            std::array::from_fn(|axis| (after[axis] - before[axis]) / span)
        };
        Some([slope([1.0, 0.0]), slope([0.0, 1.0])])
    }

    fn project(&self, [row, col]: [f64; 2]) -> Option<Position> {
        (self.lon_lat)(row, col).map(|angles| self.ellipsoid.position(angles))
    }

    /// The patch that holds `cell`, and its polynomial if it has one.
    #[inline(always)]
    fn patch(&self, cell: Cell) -> (Square, Option<&Polynomial<3>>) {
        let mut level = self.level;
        let index = (cell.row >> level) * ((self.cols >> level) + 1) + (cell.col >> level);
        let mut slot = &self.patches[index as usize];
        loop {
            let square = Square::around(cell, level);
            match slot.get_or_init(|| self.make_patch(square)) {
                Patch::Smooth(polynomial) => return (square, Some(polynomial)),
                Patch::Rough => return (square, None),
                Patch::Quartered(quarters) => {
                    level -= 1;
                    slot =
                        &quarters[(2 * (cell.row >> level & 1) + (cell.col >> level & 1)) as usize];
                }
            }
        }
    }

    #[cold]
    fn make_patch(&self, square: Square) -> Patch {
        match self.fit(square) {
            Some(polynomial) => Patch::Smooth(Box::new(polynomial)),
            None if square.level > LEAST_LEVEL => Patch::Quartered(Box::default()),
            None => Patch::Rough,
        }
    }

    /// The polynomial for a square, if all of that is on the Earth and one fits.
    fn fit(&self, square: Square) -> Option<Polynomial<3>> {
        let at = |y, x| self.project(square.point([y, x]));
        let mut values = [[[0.0; 3]; 5]; 5];
        // The corners first, which are the likeliest to be off the Earth.
        for row in [0, 4, 1, 2, 3] {
            for col in [0, 4, 1, 2, 3] {
                values[row][col] = at(NODES[row], NODES[col])?;
            }
        }
        let polynomial = Polynomial::through(values);
        let slopes =
            [(values[4][2], values[0][2]), (values[2][4], values[2][0])].map(|(to, from)| {
                std::array::from_fn(|axis| (to[axis] - from[axis]) / f64::from(square.side()))
            });
        let shortest = parallelogram(slopes) / length(slopes[0]).max(length(slopes[1]));
        let tolerance = NOISE.max(TOLERANCE * shortest);
        // Between the nodes, where it misses most.
        for [y, x] in [[-0.9, -0.38], [-0.38, 0.9], [0.9, 0.38], [0.38, -0.9]] {
            if chord_squared(polynomial.row(y).at(x), at(y, x)?) > tolerance * tolerance {
                return None;
            }
        }
        Some(polynomial)
    }
}

fn length(vector: Position) -> f64 {
    chord_squared(vector, [0.0; 3]).sqrt()
}

/// The area that two vectors span.
fn parallelogram([a, b]: [Position; 2]) -> f64 {
    length([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])
}

impl fmt::Debug for Projected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Projected");
        fields.field("rows", &self.rows).field("cols", &self.cols).finish_non_exhaustive()
    }
}
