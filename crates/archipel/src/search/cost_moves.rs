//! The moves over a map of costs: each costs its length times the mean of its two cells' costs.

use super::{
    Diagonals,
    fast::{SIDE, Sweeps, growth},
    neighbour,
};
use crate::{Cell, CellMoves, Costs, Grid, Ground, Metric, Moves, Projected, Result, Surface};

/// No move is shorter, since 0 times a barrier is not a number. Cells meet at a pole.
const SHORTEST: f32 = 1e-25;

/// The moves between the cells of a map.
pub(crate) struct CostMoves {
    pub grid: Grid,
    costs: Costs,
    pub diagonals: Diagonals,
    lengths: Lengths,
    /// Whether the last column lies on the first, so that moves over the seam go nowhere east.
    repeats: bool,
    /// No more than each kind of move costs anywhere.
    cheapest: Moves,
    /// What a sum is multiplied by at each move.
    pub growth: f64,
}

enum Lengths {
    /// Those from each row, or one entry for all.
    ByRow(Vec<Moves>),
    ByCell(std::sync::Arc<Projected>),
}

impl CostMoves {
    pub fn new(grid: Grid, costs: Costs, metric: &Metric, diagonals: Diagonals) -> Result<Self> {
        metric.check(grid)?;
        let lengths = match metric.ground().map(|ground| (ground, ground.surface())) {
            None => Lengths::ByRow(vec![Moves { across: 1.0, down: 1.0, diagonal: 1.0 }]),
            Some((_, Surface::Projected(projected))) => Lengths::ByCell(projected.clone()),
            Some((ground, Surface::Globe(_))) if grid.cells() > 0 => {
                Lengths::ByRow((0..grid.rows).map(|row| ground.moves(row)).collect())
            }
            Some((ground, _)) => Lengths::ByRow(vec![ground.moves(0)]),
        };
        let surface = metric.ground().map(Ground::surface);
        let repeats =
            matches!(surface, Some(Surface::Globe(globe)) if globe.repeats_a_column(grid));
        let rows = if let Lengths::ByRow(rows) = &lengths { &rows[..] } else { &[] };
        // No move goes down from a globe's last row.
        let upper = &rows[..rows.len().saturating_sub(1).max(1).min(rows.len())];
        let (least, greatest) = (f64::from(costs.range().least), f64::from(costs.range().greatest));
        let cheapest_of = |rows: &[Moves], length: fn(&Moves) -> f64| {
            rows.iter().map(length).reduce(f64::min).unwrap_or(0.0) * least.min(greatest)
        };
        let (across, down) =
            (cheapest_of(rows, |row| row.across), cheapest_of(upper, |row| row.down));
        let diagonal = match diagonals {
            Diagonals::Never => across + down,
            _ => cheapest_of(upper, |row| row.diagonal).min(across + down),
        };
        let longest = rows.iter().map(|row| row.diagonal.max(row.across)).fold(0.0, f64::max);
        let lightest = if repeats { 0.0 } else { f64::from(across.min(down) as f32 / 2.0) };
        let growth = growth(greatest * longest * grid.cells() as f64 / lightest);
        Ok(Self {
            grid,
            costs,
            diagonals,
            lengths,
            repeats,
            cheapest: Moves { across, down, diagonal },
            growth,
        })
    }

    /// No more than the cost of moving so many rows and columns.
    pub fn at_least(&self, rows: u32, cols: u32) -> f64 {
        let (Moves { across, down, diagonal }, both) = (self.cheapest, rows.min(cols));
        let straight = f64::from(rows - both) * down + f64::from(cols - both) * across;
        (f64::from(both) * diagonal + straight) * (1.0 - 1e-6)
    }

    /// Whether single moves are quick to weigh, and weigh exactly what they do in a sweep.
    pub fn is_quick(&self) -> bool {
        matches!(self.lengths, Lengths::ByRow(_))
    }

    /// Whether a cell is no barrier.
    #[inline(always)]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.costs.at(cell) < f64::INFINITY
            && !matches!(&self.lengths, Lengths::ByCell(ground) if !ground.is_on_earth(cell))
    }

    /// Calls `each` on the cells that a move from an open cell leads to.
    #[inline(always)]
    pub fn each_move(&self, from: Cell, mut each: impl FnMut(Cell)) {
        let open = |way| neighbour(self.grid, from, way).filter(|&to| self.is_open(to));
        self.diagonals.moves(open, |to, _| each(to));
    }

    /// Whether a move joins two open neighbours.
    #[inline(always)]
    pub fn may_pass(&self, [one, other]: [Cell; 2]) -> bool {
        let beside = |row, col| self.is_open(Cell::new(row, col));
        one.row == other.row
            || one.col == other.col
            || self.diagonals.allow(beside(one.row, other.col), beside(other.row, one.col))
    }

    /// The length of the move between two neighbours.
    #[inline(always)]
    pub fn length(&self, one: Cell, other: Cell) -> f64 {
        let (upper, lower) = (one.min(other), one.max(other));
        match &self.lengths {
            Lengths::ByRow(rows) => {
                let Moves { across, down, diagonal } =
                    rows[(upper.row as usize).min(rows.len() - 1)];
                let is_upright =
                    one.col == other.col || (self.repeats && one.col.abs_diff(other.col) > 1);
                if one.row == other.row {
                    if is_upright && self.repeats { 0.0 } else { across }
                } else if is_upright {
                    down
                } else {
                    diagonal
                }
            }
            Lengths::ByCell(ground) => {
                let (right, mut moves) =
                    (self.grid.col_offset(upper.col, lower.col), [CellMoves::default()]);
                let is_over_seam = upper.row == lower.row && right < 0;
                ground.moves(if is_over_seam { lower } else { upper }, &mut moves);
                let [CellMoves { right: across, down_left, down, down_right }] = moves;
                let downward = [down_left, down, down_right][(right.signum() + 1) as usize];
                if upper.row == lower.row { across } else { downward }
            }
        }
    }

    /// The cost of the move between two neighbours, rounded as the search rounds it.
    #[inline(always)]
    pub fn weight(&self, one: Cell, other: Cell) -> f64 {
        let costs = self.costs.at(one) as f32 + self.costs.at(other) as f32;
        (costs * half(self.length(one, other))).into()
    }

    /// The cost and the length of a walk.
    pub fn measure(&self, walk: &[Cell]) -> (f64, f64) {
        walk.windows(2).fold((0.0, 0.0), |(cost, total), pair| {
            let length = self.length(pair[0], pair[1]);
            (
                cost + length * (self.costs.at(pair[0]) + self.costs.at(pair[1])) / 2.0,
                total + length,
            )
        })
    }

    /// Room for one thread to work on tiles.
    pub fn sweeps(&self) -> Box<Sweeps> {
        Sweeps::new(self.diagonals, self.growth)
    }

    /// Sets the moves of the tile with this corner. Beyond the map it has barriers.
    #[inline(always)]
    pub fn load(&self, corner: Cell, sweeps: &mut Sweeps) {
        let width = ((self.grid.cols - corner.col) as usize).min(SIDE);
        for (costs, row) in sweeps.moves.costs[0].0.iter_mut().zip(corner.row..) {
            let first = Cell::new(row, corner.col);
            if width == SIDE && row < self.grid.rows {
                self.costs.copy(first, costs);
                continue;
            }
            costs.fill(f32::INFINITY);
            if row < self.grid.rows {
                self.costs.copy(first, &mut costs[..width]);
                self.costs
                    .copy(Cell::new(row, 0), &mut costs[width..][..usize::from(self.grid.wrap)]);
            }
        }
        match &self.lengths {
            Lengths::ByCell(ground) => self.load_lengths_by_cell(ground, corner, sweeps),
            Lengths::ByRow(rows) => {
                let top = if rows.len() == 1 { 0 } else { corner.row };
                let has_seam = self.repeats && width < SIDE;
                if sweeps.top_row != Some(top) || has_seam {
                    sweeps.top_row = (!has_seam).then_some(top);
                    sweeps.moves.even = rows.len() == 1 && !has_seam;
                    for row in 0..SIDE {
                        let Moves { across, down, diagonal } =
                            rows[(top as usize + row).min(rows.len() - 1)];
                        let halves = [across, down, diagonal, diagonal].map(half);
                        (0..SIDE).for_each(|col| sweeps.moves.set_lengths(row, col, halves));
                        if has_seam {
                            sweeps.moves.set_lengths(
                                row,
                                width - 1,
                                [0.0, down, down, down].map(half),
                            );
                        }
                    }
                }
            }
        }
    }

    fn load_lengths_by_cell(&self, ground: &Projected, corner: Cell, sweeps: &mut Sweeps) {
        let width = ((self.grid.cols - corner.col) as usize).min(SIDE);
        let mut moves = [CellMoves::default(); SIDE + 1];
        for (at, row) in (corner.row..self.grid.rows).take(SIDE).enumerate() {
            ground.moves(Cell::new(row, corner.col), &mut moves[..width]);
            if width < SIDE {
                ground.moves(Cell::new(row, 0), &mut moves[width..][..1]);
            }
            for (col, pair) in moves.windows(2).enumerate() {
                let CellMoves { right, down, down_right, .. } = pair[0];
                sweeps.moves.set_lengths(
                    at,
                    col,
                    [right, down, down_right, pair[1].down_left].map(half),
                );
                let cell = || Cell::new(row, (corner.col + col as u32) % self.grid.cols);
                if right == f64::INFINITY && !ground.is_on_earth(cell()) {
                    sweeps.moves.costs[0].0[at][col] = f32::INFINITY;
                }
            }
        }
    }
}

/// Half a length, above 0 and finite: what is off the Earth is closed by its cost.
#[inline(always)]
fn half(length: f64) -> f32 {
    (length as f32 / 2.0).clamp(SHORTEST, f32::MAX)
}
