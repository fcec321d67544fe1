//! What moves cost, and the least that the rest of a walk can.
//!
//! Costs are whole numbers, so that walks of the same moves tie exactly. The longest move costs a
//! power of two, as large as the map leaves room for: 2^30 on a billion cells.

use super::heading::{Axis, Diagonals, Heading};
use crate::{Cell, Globe, Grid, Ground, Moves};

pub(super) trait Costs: Sync {
    /// Whether a move costs the same everywhere, so that a search may jump.
    const UNIFORM: bool;

    /// The base-2 logarithm of the longest move's cost.
    fn scale(&self) -> u32;

    /// The cost of a move from `row`.
    fn of(&self, row: u32, heading: Heading) -> u64;

    /// No more than the cost of any walk between two cells.
    fn at_least(&self, from: Cell, to: Cell) -> u64;
}

fn by_axis(moves: Moves) -> [f64; 3] {
    [moves.across, moves.down, moves.diagonal]
}

/// The scale at which a walk over every cell, and an estimate as long again, fit in 61 bits.
fn scale_for(grid: Grid) -> u32 {
    (grid.cells().leading_zeros().saturating_sub(4)).min(48)
}

/// Moves that are the same in every row.
pub(super) struct Uniform {
    grid: Grid,
    scale: u32,
    costs: [u64; 3],
}

impl Uniform {
    pub fn steps(grid: Grid, diagonals: Diagonals) -> Self {
        let scale = scale_for(grid);
        let diagonal = if diagonals == Diagonals::None { 2 } else { 1 };
        Self { grid, scale, costs: [1, 1, diagonal].map(|steps| steps << scale) }
    }

    pub fn plane(grid: Grid, moves: Moves) -> Self {
        let scale = scale_for(grid);
        let [across, down, diagonal] =
            by_axis(moves).map(|length| cost(length, moves.diagonal, scale));
        // Jumps rely on a diagonal being the cheaper way, however thin the cells.
        Self { grid, scale, costs: [across, down, diagonal.min(across + down - 1)] }
    }
}

fn cost(length: f64, longest: f64, scale: u32) -> u64 {
    ((length / longest * (1u64 << scale) as f64).ceil() as u64).max(1)
}

impl Costs for Uniform {
    const UNIFORM: bool = true;

    fn scale(&self) -> u32 {
        self.scale
    }

    #[inline(always)]
    fn of(&self, _row: u32, heading: Heading) -> u64 {
        self.costs[heading.axis() as usize]
    }

    #[inline(always)]
    fn at_least(&self, from: Cell, to: Cell) -> u64 {
        let (down, across) = (from.row.abs_diff(to.row), cols_apart(self.grid, from, to));
        let diagonal = down.min(across);
        u64::from(across - diagonal) * self.costs[Axis::Across as usize]
            + u64::from(down - diagonal) * self.costs[Axis::Down as usize]
            + u64::from(diagonal) * self.costs[Axis::Diagonal as usize]
    }
}

#[inline(always)]
fn cols_apart(grid: Grid, a: Cell, b: Cell) -> u32 {
    let direct = a.col.abs_diff(b.col);
    if grid.wrap { direct.min(grid.cols - direct) } else { direct }
}

/// Moves on a globe, where each row has its own.
pub(super) struct ByRow<'a> {
    globe: &'a Globe,
    costs: Vec<[u64; 3]>,
    /// The cheapest moves of any row.
    cheapest: Uniform,
    /// For each number of columns apart.
    haversines: Vec<f64>,
    cost_of_metre: f64,
}

impl<'a> ByRow<'a> {
    pub fn new(grid: Grid, ground: &Ground, globe: &'a Globe) -> Self {
        let scale = scale_for(grid);
        let lengths: Vec<_> = (0..grid.rows).map(|row| by_axis(ground.moves(row))).collect();
        let longest = lengths.as_flattened().iter().fold(1e-9, |a, &b| f64::max(a, b));
        let costs: Vec<_> =
            lengths.iter().map(|row| row.map(|length| cost(length, longest, scale))).collect();
        let least =
            |axis: Axis, rows: usize| costs[..rows].iter().map(|row| row[axis as usize]).min();
        let [across, down, diagonal] = [(Axis::Across, 0), (Axis::Down, 1), (Axis::Diagonal, 1)]
            .map(|(axis, unused)| least(axis, costs.len() - unused).unwrap_or(1 << scale));
        let cheapest = [across.min(diagonal), down.min(diagonal), diagonal.min(across + down)];
        Self {
            globe,
            costs,
            cheapest: Uniform { grid, scale, costs: cheapest },
            haversines: (0..grid.cols).map(|apart| globe.haversine(apart.into())).collect(),
            cost_of_metre: (1u64 << scale) as f64 / longest * (1.0 - 1e-9),
        }
    }
}

impl Costs for ByRow<'_> {
    const UNIFORM: bool = false;

    fn scale(&self) -> u32 {
        self.cheapest.scale
    }

    #[inline(always)]
    fn of(&self, row: u32, heading: Heading) -> u64 {
        let upper_row = row.wrapping_add_signed(heading.offset().0.min(0));
        self.costs[upper_row as usize][heading.axis() as usize]
    }

    #[inline(always)]
    fn at_least(&self, from: Cell, to: Cell) -> u64 {
        let haversine = self.haversines[cols_apart(self.cheapest.grid, from, to) as usize];
        let chord =
            self.globe.centre(from.row).chord_squared(self.globe.centre(to.row), haversine).sqrt();
        self.cheapest.at_least(from, to).max((chord * self.cost_of_metre) as i64 as u64)
    }
}
