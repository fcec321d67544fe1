//! What each move over land costs, as a whole number.

use super::{Cost, DIRECTIONS, Diagonals, ProjectedCosts};
use crate::{Cell, Grid, Metric, Moves, Result, Run, Surface, grid::chord_squared};

/// No walk costs more than 2 to this power, so a few can be added.
const WALK_BITS: i32 = 60;

/// The kinds of move. Each belongs to the cell in its northern row and its western column.
pub(crate) const ACROSS: usize = 0;
pub(crate) const DOWN: usize = 1;
pub(crate) const DOWN_RIGHT: usize = 2;
pub(crate) const DOWN_LEFT: usize = 3;

/// The cost of each kind of move.
pub(crate) type RowCosts = [Cost; 4];

/// A metric's moves on a grid: their lengths times a power of two, as large as the grid allows.
pub(crate) struct MoveCosts {
    pub grid: Grid,
    pub diagonals: Diagonals,
    /// Each cell's own moves, under a projection. `rows` then holds a typical move.
    pub projected: Option<ProjectedCosts>,
    /// The cost of the dearest move of any row.
    pub dearest: Cost,
    surface: Option<Surface>,
    /// One entry for each row of a globe, or one for all rows.
    rows: Vec<(RowCosts, [f64; 4])>,
    /// The least that it costs in any row to get one cell across, down, or both.
    cheapest: [Cost; 3],
    per_unit: f64,
}

impl MoveCosts {
    pub fn new(grid: Grid, metric: &Metric) -> Result<Self> {
        metric.check(grid)?;
        let even = |straight, diagonal| vec![Moves { across: straight, down: straight, diagonal }];
        let (mut lengths, mut per_unit) = (even(1.0, grid.connectivity.steps(1, 1).into()), 1.0);
        let (mut surface, mut projected) = (None, None);
        if let Metric::Euclidean(ground) = metric {
            surface = Some(ground.surface().clone());
            if let Surface::Projected(cells) = ground.surface() {
                let cells = projected.insert(ProjectedCosts::new(grid, cells.clone()));
                (lengths, per_unit) = (even(cells.typical, cells.typical), cells.per_unit);
            } else {
                let by_row = matches!(surface, Some(Surface::Globe(_))) && grid.cells() > 0;
                let rows = 0..if by_row { grid.rows } else { 1 };
                lengths = rows.map(|row| ground.moves(row)).collect();
                let longest = lengths.iter().map(|moves| moves.diagonal.max(moves.across));
                let all_cells = longest.fold(1e-20, f64::max) * grid.cells().max(1) as f64;
                per_unit = 2f64.powi(WALK_BITS - all_cells.log2().ceil() as i32);
            }
        }
        let steps = surface.is_none();
        let with_costs = |Moves { across, down, diagonal }| {
            let lengths = [across, down, diagonal, diagonal];
            let [across, down, diagonal, _] =
                lengths.map(|length| ((length * per_unit).round() as Cost).max(1));
            // A true diagonal stays the cheaper way, however thin the cells: jumps rely on that.
            let diagonal = diagonal.min(across + down - Cost::from(!steps));
            ([across, down, diagonal, diagonal], lengths)
        };
        let rows: Vec<_> = lengths.into_iter().map(with_costs).collect();
        let diagonals = Diagonals::on_land(grid.connectivity, steps);
        let dearest = if steps { 1 } else { rows.iter().flat_map(|row| row.0).fold(1, Cost::max) };
        // No move goes down from a globe's last row.
        let [across, down, diagonal] = [ACROSS, DOWN, DOWN_RIGHT].map(|kind| {
            let count = (rows.len() - usize::from(kind != ACROSS)).max(1);
            rows[..count].iter().map(|row| row.0[kind]).fold(Cost::MAX, Cost::min)
        });
        let cheapest = [across.min(diagonal), down.min(diagonal), diagonal.min(across + down)];
        Ok(Self { grid, diagonals, projected, dearest, surface, rows, cheapest, per_unit })
    }

    /// Whether every move costs 1, which is then also its length.
    pub fn counts_steps(&self) -> bool {
        self.surface.is_none()
    }

    /// The costs of every cell's moves, if they are all the same.
    #[inline]
    pub fn uniform(&self) -> Option<RowCosts> {
        (self.rows.len() == 1 && self.projected.is_none()).then(|| self.rows[0].0)
    }

    #[inline(always)]
    pub fn row(&self, row: u32) -> RowCosts {
        self.rows[(row as usize).min(self.rows.len() - 1)].0
    }

    /// The cost of the move from `cell` in a direction, or any cost if that leaves the map.
    #[inline(always)]
    pub fn of(&self, cell: Cell, (down, right): (i32, i32)) -> Cost {
        let kind = [ACROSS, DOWN, DOWN_RIGHT, DOWN_LEFT]
            [usize::from(down != 0) * (1 + usize::from(right != 0) + usize::from(right == -down))];
        let row = cell.row.saturating_sub(u32::from(down < 0));
        let Some(projected) = &self.projected else { return self.row(row)[kind] };
        let col = cell.col.checked_sub(u32::from(right < 0)).unwrap_or(self.grid.cols - 1);
        projected.of(Cell::new(row, col), kind).into()
    }

    /// The cost of the move from `cell` in each of the [`DIRECTIONS`].
    #[inline(always)]
    pub fn around(&self, cell: Cell) -> [Cost; 8] {
        if self.projected.is_some() {
            return DIRECTIONS.map(|direction| self.of(cell, direction));
        }
        let [_, up, up_left, up_right] = self.row(cell.row.saturating_sub(1));
        let [across, down, down_right, down_left] = self.row(cell.row);
        [up, across, across, down, up_left, up_right, down_left, down_right]
    }

    /// Bounds on the costs of the cheapest and the dearest move among some runs.
    pub fn extremes(&self, runs: &[Run]) -> (Cost, Cost) {
        let widen = |(low, high): (Cost, Cost), cost: Cost| (low.min(cost), high.max(cost));
        let none = (Cost::MAX, 0);
        match (&self.projected, runs) {
            _ if self.counts_steps() => (1, 1),
            (Some(projected), _) => projected.extremes(runs).fold(none, widen),
            (None, [first, .., last]) if self.rows.len() > 1 => {
                (first.row..=last.row).flat_map(|row| self.row(row)).fold(none, widen)
            }
            _ => self.row(runs[0].row).into_iter().fold(none, widen),
        }
    }

    /// How far costs stray from a line over 8 to 32 cells of a row, because cells differ. It is a
    /// small part of a move, and 0 on a plane or where so few rows span a globe that it would be more.
    pub fn curvature(&self) -> Cost {
        let changes = self.rows.windows(2).map(|pair| pair[0].0[ACROSS] - pair[1].0[ACROSS]);
        let (change, most) = (changes.map(Cost::abs).max().unwrap_or(0), self.dearest / 32);
        match self.projected {
            Some(_) => most,
            None if change > most / 8 => 0,
            // A line through n cells misses by about change · n² / 8.
            None => most.min(128 * change),
        }
    }

    /// No more than the cost of any walk between two cells, unless the map is projected.
    #[inline(always)]
    pub fn least_by_moves(&self, from: Cell, to: Cell) -> Cost {
        let (down, across) = (from.row.abs_diff(to.row), self.cols_apart(from, to));
        let diagonal = down.min(across);
        Cost::from(across - diagonal) * self.cheapest[ACROSS]
            + Cost::from(down - diagonal) * self.cheapest[DOWN]
            + Cost::from(diagonal) * self.cheapest[DOWN_RIGHT]
    }

    /// No more than the cost of any walk to `goal`, as a function of where it starts.
    pub fn estimate(&self, goal: Cell) -> impl Fn(Cell) -> Cost {
        let position = |cell: Cell| match &self.surface {
            Some(Surface::Projected(projected)) => projected.position(centre(cell)),
            _ => None,
        };
        // Less what rounding and interpolating the moves may take off.
        let of_arc = |squared: f64| (squared.sqrt() * self.per_unit * 0.999) as Cost - self.dearest;
        let there = position(goal);
        move |cell| match &self.surface {
            Some(Surface::Projected(projected)) => position(cell).zip(there).map_or(0, |(a, b)| {
                of_arc(projected.ellipsoid().least_arc_squared(chord_squared(a, b))).max(0)
            }),
            Some(Surface::Globe(globe)) => {
                let cols = self.cols_apart(cell, goal).into();
                of_arc(globe.lower_bound_squared([cell.row; 2], [goal.row; 2], cols, false))
                    .max(self.least_by_moves(cell, goal))
            }
            _ => self.least_by_moves(cell, goal),
        }
    }

    #[inline(always)]
    fn cols_apart(&self, a: Cell, b: Cell) -> u32 {
        let direct = a.col.abs_diff(b.col);
        if self.grid.wrap { direct.min(self.grid.cols - direct) } else { direct }
    }

    /// A cost in the metric's unit, to within the rounding of its moves.
    pub fn length_of_cost(&self, cost: Cost) -> f64 {
        cost as f64 / self.per_unit
    }

    /// The length of a walk, from the true lengths of its moves.
    pub fn length_of_walk(&self, walk: &[Cell]) -> f64 {
        let moves = walk.windows(2).map(|pair| (pair[0], pair[1]));
        let kind =
            |a: Cell, b: Cell| usize::from(a.row != b.row) * (DOWN + usize::from(a.col != b.col));
        if let Some(Surface::Projected(projected)) = &self.surface {
            return moves.fold(0.0, |sum, (a, b)| sum + projected.distance(centre(a), centre(b)));
        } else if self.rows.len() > 1 {
            let length = |a: Cell, b: Cell| self.rows[a.row.min(b.row) as usize].1[kind(a, b)];
            return moves.fold(0.0, |sum, (a, b)| sum + length(a, b));
        }
        // Counting first rounds three times in all, rather than at every move.
        let mut counts = [0.0; 3];
        moves.for_each(|(a, b)| counts[kind(a, b)] += 1.0);
        counts.iter().zip(self.rows[0].1).map(|(count, length)| count * length).sum()
    }
}

fn centre(cell: Cell) -> [f64; 2] {
    [cell.row.into(), cell.col.into()]
}
