//! The square patches that a projected map is cut into, each with polynomials for its geometry.

use std::{array::from_fn, sync::OnceLock};

use super::polynomial::{NODES, Polynomial};
use crate::{Ball, Cell, Position, chord_squared};

/// The base-2 logarithm of the side of the smallest patch.
pub(super) const LEAST_LEVEL: u32 = 2;

/// How far a position may miss, as a share of a cell's shortest extent.
const TOLERANCE: f64 = 4e-5;

/// How far a cell's area or side may miss, as a share of it.
const SIZE_TOLERANCE: f64 = 3e-4;

/// Projections that are inverted by iteration are noisy by up to so many metres.
const NOISE: f64 = 1e-3;

/// A neighbourhood of more rows than this would cost more than it saves.
pub(crate) const MOST_NEIGHBOUR_ROWS: u32 = 6;

pub(super) enum Patch {
    Smooth(Box<Smooth>),
    Quartered(Box<Quarters>),
    /// Too small to cut, and with no polynomial. It keeps its cells' [`Slopes::sizes`].
    Rough(OnceLock<Box<[[f64; 3]; 1 << (2 * LEAST_LEVEL)]>>),
}

#[derive(Default)]
pub(super) struct Quarters {
    pub patches: [OnceLock<Patch>; 4],
    /// Round all the cells' centres, and round their outlines.
    pub balls: [OnceLock<Option<Ball>>; 2],
}

pub(super) struct Smooth {
    pub positions: Polynomial<3>,
    /// For each of [`Slopes::sizes`].
    pub sizes: [Polynomial<1>; 3],
    /// The most that [`Slopes::cell_radius`] and [`Slopes::neighbourhood`] are in the patch.
    pub cell_radius: f64,
    pub neighbourhood: Option<[u32; 2]>,
}

/// The cells of a patch.
#[derive(Clone, Copy)]
pub(super) struct Square {
    pub corner: Cell,
    pub level: u32,
}

impl Square {
    #[inline(always)]
    pub fn around(cell: Cell, level: u32) -> Self {
        Self { corner: Cell::new(cell.row >> level << level, cell.col >> level << level), level }
    }

    #[inline(always)]
    pub fn side(self) -> u32 {
        1 << self.level
    }

    /// The column after its last.
    #[inline(always)]
    pub fn end(self) -> u32 {
        self.corner.col + self.side()
    }

    /// A point as `[y, x]`, which are from -1 to 1 inside the square.
    #[inline(always)]
    pub fn local(self, [row, col]: [f64; 2]) -> [f64; 2] {
        // Two over the side, without a division.
        let scale = f64::from_bits(u64::from(1024 - self.level) << 52);
        let local = |at: f64, first: u32| (at + 0.5 - f64::from(first)) * scale - 1.0;
        [local(row, self.corner.row), local(col, self.corner.col)]
    }

    /// The reverse of [`local`](Self::local).
    fn point(self, [y, x]: [f64; 2]) -> [f64; 2] {
        let half = f64::from(self.side()) / 2.0;
        let at = |at: f64, first: u32| f64::from(first) - 0.5 + (at + 1.0) * half;
        [at(y, self.corner.row), at(x, self.corner.col)]
    }
}

impl Patch {
    /// The patch for a square, given the position of any point that is on the Earth.
    #[cold]
    pub fn new(square: Square, project: impl Fn([f64; 2]) -> Option<Position>) -> Self {
        match Smooth::fit(square, |at| project(square.point(at))) {
            Some(smooth) => Self::Smooth(Box::new(smooth)),
            None if square.level > LEAST_LEVEL => Self::Quartered(Box::default()),
            None => Self::Rough(OnceLock::new()),
        }
    }
}

impl Smooth {
    /// The polynomials for a square, if all of that is on the Earth and they fit.
    fn fit(square: Square, at: impl Fn([f64; 2]) -> Option<Position>) -> Option<Self> {
        let mut values = [[[0.0; 3]; 5]; 5];
        // The corners first, which are the likeliest to be off the Earth.
        for row in [0, 4, 1, 2, 3] {
            for col in [0, 4, 1, 2, 3] {
                values[row][col] = at([NODES[row], NODES[col]])?;
            }
        }
        let positions = Polynomial::through(values);
        let slopes_at = |[y, x]: [f64; 2]| {
            let cell = 2.0 / f64::from(square.side());
            Slopes(positions.slopes(y, x).map(|slope| slope.map(|part| part * cell)))
        };
        let slopes = NODES.map(|y| NODES.map(|x| slopes_at([y, x])));
        let sizes = slopes.map(|row| row.map(Slopes::sizes));
        let sizes = from_fn(|size| Polynomial::through(sizes.map(|row| row.map(|of| [of[size]]))));
        // Between the nodes, where they miss most.
        for [y, x] in [[-0.9, -0.38], [-0.38, 0.9], [0.9, 0.38], [0.38, -0.9]] {
            let exact @ [area, width, height] = slopes_at([y, x]).sizes();
            let tolerance = NOISE.max(TOLERANCE * area / width.max(height));
            let is_close = |(fitted, exact): (&Polynomial<1>, f64)| {
                (fitted.row(y).at(x)[0] - exact).abs() <= SIZE_TOLERANCE * exact
            };
            if chord_squared(positions.row(y).at(x), at([y, x])?) > tolerance * tolerance
                || !std::iter::zip(&sizes, exact).all(is_close)
            {
                return None;
            }
        }
        let (mut cell_radius, mut most) = (0f64, [0f64; 2]);
        for slopes in slopes.as_flattened() {
            let needed = slopes.neighbourhood();
            cell_radius = cell_radius.max(1.01 * slopes.cell_radius());
            most = from_fn(|axis| most[axis].max(1.05 * needed[axis]));
        }
        let rows = most[0].ceil();
        let neighbourhood = (rows <= MOST_NEIGHBOUR_ROWS.into())
            .then_some([rows as u32, (rows * most[1]).min(1e6) as u32 + 1]);
        Some(Self { positions, sizes, cell_radius, neighbourhood })
    }
}

/// How the position changes from one row to the next, and from one column to the next.
#[derive(Clone, Copy)]
pub(super) struct Slopes(pub [Position; 2]);

impl Slopes {
    /// A cell's area, its length along the row, and its length along the column.
    pub fn sizes(self) -> [f64; 3] {
        let [down, right] = self.squares();
        [(down * right - self.product().powi(2)).max(0.0).sqrt(), right.sqrt(), down.sqrt()]
    }

    /// From a cell's centre to its farthest corner.
    fn cell_radius(self) -> f64 {
        let [down, right] = self.squares();
        0.5 * (down + right + 2.0 * self.product().abs()).sqrt()
    }

    /// The rows that span half a cell's width, and the columns that each row is sheared by.
    ///
    /// Toward any other cell, a step along the row gets nearer, unless that cell lies within half
    /// a width of straight across. Then a step of so many rows does.
    fn neighbourhood(self) -> [f64; 2] {
        let width_squared = self.squares()[1];
        [0.5 * width_squared / self.sizes()[0], self.product().abs() / width_squared]
    }

    fn squares(self) -> [f64; 2] {
        self.0.map(|slope| chord_squared(slope, [0.0; 3]))
    }

    fn product(self) -> f64 {
        (0..3).map(|axis| self.0[0][axis] * self.0[1][axis]).sum()
    }
}
