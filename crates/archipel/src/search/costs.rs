//! What each move costs.

use std::ops::RangeInclusive;

use super::Cost;
use crate::{Cell, Connectivity, Grid, Metric, Moves, Result, Surface};

/// No walk costs more than 2 to this power, so a few can be added.
const WALK_BITS: u32 = 60;

/// The costs of the [`Moves`] from a row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowCosts {
    pub across: Cost,
    pub down: Cost,
    pub diagonal: Cost,
}

/// A metric's moves on a grid, as whole numbers: the lengths times a power of two, as large as
/// the grid allows.
#[derive(Debug)]
pub(crate) struct MoveCosts {
    pub grid: Grid,
    /// One entry for each row of a globe, or one for all the rows of a plane.
    rows: Vec<(RowCosts, Moves)>,
    steps: bool,
    per_unit: f64,
    dearest: Cost,
    curvature: Cost,
}

impl MoveCosts {
    pub fn new(grid: Grid, metric: &Metric) -> Result<Self> {
        metric.check(grid)?;

        let (lengths, per_unit) = match metric {
            Metric::Steps => {
                let diagonal = grid.connectivity.steps(1, 1).into();
                (vec![Moves { across: 1.0, down: 1.0, diagonal }], 1.0)
            }
            Metric::Euclidean(ground) => {
                let rows = match ground.surface() {
                    Surface::Globe(_) if grid.cells() > 0 => grid.rows,
                    Surface::Projected(_) => {
                        return Err(crate::Error::unusable(
                            "walks are not yet measured on this projection",
                        ));
                    }
                    _ => 1,
                };
                let lengths: Vec<_> = (0..rows).map(|row| ground.moves(row)).collect();
                let longest = lengths.iter().map(|moves| moves.diagonal.max(moves.across));
                let all_cells = longest.fold(1e-20, f64::max) * grid.cells().max(1) as f64;
                (lengths, 2f64.powi(WALK_BITS as i32 - all_cells.log2().ceil() as i32))
            }
        };
        let steps = matches!(metric, Metric::Steps);
        let cost = |length: f64| ((length * per_unit).round() as Cost).max(1);
        let with_costs = |moves: Moves| {
            let (across, down) = (cost(moves.across), cost(moves.down));
            // A true diagonal stays the cheaper way, however thin the cells: jumps rely on that.
            let diagonal = cost(moves.diagonal).min(across + down - Cost::from(!steps));
            (RowCosts { across, down, diagonal }, moves)
        };
        let rows: Vec<_> = lengths.into_iter().map(with_costs).collect();
        let mut costs = Self { grid, rows, steps, per_unit, dearest: 0, curvature: 0 };
        costs.dearest = costs.extremes(0..=grid.rows).1;
        let changes = costs.rows.windows(2).map(|pair| (pair[0].0.across - pair[1].0.across).abs());
        let (change, most) = (changes.max().unwrap_or(0), costs.dearest / 32);
        // A line through n cells misses by about change · n² / 8.
        costs.curvature = if change > most / 8 { 0 } else { most.min(128 * change) };
        Ok(costs)
    }

    /// The costs of the cheapest and the dearest move from some rows.
    pub(super) fn extremes(&self, rows: RangeInclusive<u32>) -> (Cost, Cost) {
        let rows = &self.rows[self.index(*rows.start())..=self.index(*rows.end())];
        rows.iter().fold((Cost::MAX, 0), |(cheapest, dearest), (row, _)| {
            let slanted = if self.has_diagonals() { row.diagonal } else { row.down };
            (row.across.min(row.down).min(cheapest), row.across.max(slanted).max(dearest))
        })
    }

    /// The least that each move costs in any row.
    pub fn cheapest(&self) -> RowCosts {
        // No move goes down from a globe's last row.
        let upper = &self.rows[..(self.rows.len() - 1).max(1)];
        let least = |rows: &[(RowCosts, Moves)], cost: fn(&RowCosts) -> Cost| {
            rows.iter().map(|(row, _)| cost(row)).fold(Cost::MAX, Cost::min)
        };
        RowCosts {
            across: least(&self.rows, |row| row.across),
            down: least(upper, |row| row.down),
            diagonal: least(upper, |row| row.diagonal),
        }
    }

    /// Whether a walk may move diagonally.
    pub fn has_diagonals(&self) -> bool {
        !self.steps || self.grid.connectivity == Connectivity::Eight
    }

    /// Whether every move costs 1, which is then also its length.
    pub fn counts_steps(&self) -> bool {
        self.steps
    }

    /// The cost of the dearest move.
    pub fn dearest(&self) -> Cost {
        self.dearest
    }

    /// How far costs stray from a line over 8 to 32 cells of a row, because rows differ. It is a
    /// small part of a move, and 0 on a plane or where so few rows span a globe that it would be more.
    pub fn curvature(&self) -> Cost {
        self.curvature
    }

    /// Whether a row is within about ten degrees of a pole.
    pub fn is_polar(&self, row: u32) -> bool {
        8 * self.row(row).across < self.dearest
    }

    /// The costs of every row, if they are all the same.
    #[inline]
    pub fn uniform(&self) -> Option<RowCosts> {
        (self.rows.len() == 1).then(|| self.rows[0].0)
    }

    #[inline]
    pub fn row(&self, row: u32) -> RowCosts {
        self.rows[self.index(row)].0
    }

    #[inline]
    fn index(&self, row: u32) -> usize {
        (row as usize).min(self.rows.len() - 1)
    }

    /// The cost of the move between two neighbours.
    #[inline]
    pub fn between(&self, from: Cell, to: Cell) -> Cost {
        let row = self.row(from.row.min(to.row));
        [row.across, row.down, row.diagonal][direction(from, to)]
    }

    /// A cost in the metric's unit, to within the rounding of its moves.
    pub fn length_of_cost(&self, cost: Cost) -> f64 {
        cost as f64 / self.per_unit
    }

    /// No more than the cost of any walk of this length, whatever the rounding of its moves.
    #[inline]
    pub fn cost_at_least(&self, length: f64) -> Cost {
        (length * self.per_unit * (1.0 - 1e-6)) as Cost - self.dearest
    }

    /// The length of a walk, from the true lengths of its moves.
    pub fn length_of_walk(&self, walk: &[Cell]) -> f64 {
        let moves =
            walk.windows(2).map(|pair| (pair[0].row.min(pair[1].row), direction(pair[0], pair[1])));
        let lengths = |row| {
            let Moves { across, down, diagonal } = self.rows[self.index(row)].1;
            [across, down, diagonal]
        };
        if self.uniform().is_none() {
            return moves.fold(0.0, |sum, (row, direction)| sum + lengths(row)[direction]);
        }
        // Counting first rounds three times in all, rather than at every move.
        let mut counts = [0.0; 3];
        moves.for_each(|(_, direction)| counts[direction] += 1.0);
        counts.iter().zip(lengths(0)).map(|(count, length)| count * length).sum()
    }
}

/// 0 for a move across, 1 for one up or down, and 2 for a diagonal.
#[inline]
fn direction(from: Cell, to: Cell) -> usize {
    usize::from(from.row != to.row) * (1 + usize::from(from.col != to.col))
}
