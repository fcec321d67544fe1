//! One visit to a tile of the search over costs: its sources and sides go in, and better sides
//! come out.

use super::sweeps::{Changed, SIDE, START, Square, Sweeps};
use crate::{Cell, Grid, search::CostMoves, simd::vectorized};

/// The cells from one tile's corner to the next one's.
pub(crate) const STRIDE: u32 = SIDE as u32 - 1;
pub(super) const FAR: f64 = f64::INFINITY;

/// Gives the sources in the tile with this corner the sums that they start at.
pub(crate) type Paint<'a> = &'a (dyn Fn(Cell, &mut Square<f64>) + Sync);

/// The cells along a tile's top, left, bottom and right.
pub(super) type Sides = [[f64; SIDE]; 4];

/// The tiles in a column and in a row. The last column of a wrapped map is followed by its first.
pub(super) fn tile_counts(grid: Grid) -> [u32; 2] {
    [grid.rows, grid.cols + u32::from(grid.wrap)]
        .map(|cells| cells.saturating_sub(1).div_ceil(STRIDE).max(1))
}

pub(super) struct Visit {
    pub corner: Cell,
    /// Before the visit, the best known. After it, what it improved, and elsewhere infinity.
    pub sides: Sides,
    pub has_sources: bool,
    /// Whether `sums` is only room, if there is any.
    pub is_fresh: bool,
    pub sums: Option<Box<Square<f64>>>,
}

impl Visit {
    pub fn run(&mut self, moves: &CostMoves, sources: Paint, sweeps: &mut Sweeps) {
        let sums = &mut **self.sums.get_or_insert_with(|| Box::new(Square::of(FAR)));
        let right = (moves.grid.cols - self.corner.col).min(STRIDE) as usize;
        let along = |side: usize, at: usize| [(0, at), (at, 0), (SIDE - 1, at), (at, right)][side];
        vectorized!(simd => {
            moves.load(self.corner, sweeps);
            let mut changed = Changed::default();
            if self.is_fresh {
                sums.0.as_flattened_mut().fill(FAR);
            }
            if self.is_fresh && self.has_sources {
                sources(self.corner, sums);
                let costs = sweeps.moves.costs[0].0.as_flattened();
                for (sum, &cost) in sums.0.as_flattened_mut().iter_mut().zip(costs) {
                    *sum = if cost < f32::INFINITY { *sum + START } else { FAR };
                }
                changed = Changed::ALL;
            }
            for side in 0..4 {
                for at in 0..SIDE {
                    let (row, col) = along(side, at);
                    if self.sides[side][at] < sums.0[row][col] {
                        sums.0[row][col] = self.sides[side][at];
                        changed.rows |= 1 << row;
                        changed.cols |= 1 << col;
                    }
                }
            }
            sweeps.settle(simd, sums, changed);
            for side in 0..4 {
                for at in 0..SIDE {
                    let (row, col) = along(side, at);
                    let (sum, known) = (sums.0[row][col], &mut self.sides[side][at]);
                    *known = if sum < *known { sum } else { FAR };
                }
            }
        });
    }
}
