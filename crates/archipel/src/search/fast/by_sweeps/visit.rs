//! One visit to a tile of the search over costs: its sources and sides go in, and better sides
//! come out.

use super::sweeps::{Changed, SIDE, START, Square, Sweeps};
use crate::{
    Cell, Grid,
    search::{CostMoves, Diagonals},
    simd::{mark, ones, vectorized},
};

/// The cells from one tile's corner to the next one's.
pub(crate) const STRIDE: u32 = SIDE as u32 - 1;
pub(super) const FAR: f64 = f64::INFINITY;
/// A front of up to so many cells is followed one by one, for up to so many in all. Beyond either,
/// sweeps are faster.
const NARROW: usize = 6;
const MOST_FOLLOWED: usize = 240;

/// Gives the sources in the tile with this corner the sums that they start at.
pub(crate) type Paint<'a> = &'a (dyn Fn(Cell, &mut Square<f64>) + Sync);

/// The tiles in a column and in a row. The last column of a wrapped map is followed by its first.
pub(super) fn tile_counts(grid: Grid) -> [u32; 2] {
    [grid.rows, grid.cols + u32::from(grid.wrap)]
        .map(|cells| cells.saturating_sub(1).div_ceil(STRIDE).max(1))
}

/// What a tile keeps from one visit to the next.
pub(super) struct Held {
    pub sums: Square<f64>,
    /// For each row, a bit for each cell that is no barrier. There is a closed row above and below.
    open: [u32; SIDE + 2],
}

impl Held {
    /// A bit for each neighbour that a move from a cell leads to: 4 bits to a row, from the top left.
    #[inline(always)]
    fn moves(&self, row: usize, col: usize, diagonals: Diagonals) -> u64 {
        let three = |down: usize| (u64::from(self.open[row + down]) << 1 >> col & 7) << (4 * down);
        let open = three(0) | three(1) | three(2);
        let (upright, level) = (open & 0x202, open & 0x050);
        let corners = diagonals.allow_each(upright << 1 | upright >> 1, level << 4 | level >> 4);
        upright | level | (open & corners & 0x505)
    }
}

#[derive(Default)]
pub(super) struct Visit {
    pub corner: Cell,
    /// The best known along the tile's top, left, bottom and right.
    pub sides: [[f64; SIDE]; 4],
    /// A bit for each of those that is new to the tile, and after the visit for each that it improved.
    pub news: [u32; 4],
    pub has_sources: bool,
    /// Whether `held` is only room, if there is any.
    pub is_fresh: bool,
    pub held: Option<Box<Held>>,
}

impl Visit {
    pub fn run(&mut self, moves: &CostMoves, sources: Paint, sweeps: &mut Sweeps) {
        let room = || Box::new(Held { sums: Square::of(FAR), open: [0; SIDE + 2] });
        let (corner, held) = (self.corner, &mut **self.held.get_or_insert_with(room));
        let right = (moves.grid.cols - corner.col).min(STRIDE) as usize;
        let along = |side: usize, at: usize| [(0, at), (at, 0), (SIDE - 1, at), (at, right)][side];
        vectorized!(simd => {
            let (mut changed, mut front) = (Changed::default(), Front::default());
            if self.is_fresh {
                moves.load(corner, sweeps);
                let (costs, mut open) = (sweeps.moves.costs[0].0.as_flattened(), [0; SIDE / 2]);
                mark(simd, costs, &mut open, |cost| cost < f32::INFINITY);
                for (rows, open) in held.open[1..].as_chunks_mut().0.iter_mut().zip(open) {
                    *rows = [open as u32, (open >> SIDE) as u32];
                }
                held.sums.0.as_flattened_mut().fill(FAR);
                if self.has_sources {
                    sources(corner, &mut held.sums);
                    for (sum, &cost) in held.sums.0.as_flattened_mut().iter_mut().zip(costs) {
                        *sum = if cost < f32::INFINITY { *sum + START } else { FAR };
                    }
                    (changed, front.end) = (Changed::ALL, NARROW + 1);
                }
            }
            for side in 0..4 {
                for at in ones(self.news[side].into()) {
                    let (sum, (row, col)) = (self.sides[side][at as usize], along(side, at as usize));
                    if sum < held.sums.0[row][col] {
                        held.sums.0[row][col] = sum;
                        changed.add(row, col);
                        front.push(row, col);
                    }
                }
            }
            if !(moves.is_quick() && front.follow(moves, corner, held, &mut changed)) {
                if !self.is_fresh {
                    moves.load(corner, sweeps);
                }
                changed = sweeps.settle(simd, &mut held.sums, changed);
            }
            for side in 0..4 {
                let (row, col) = along(side, 0);
                let (across, along_side) = match side % 2 {
                    0 => (changed.rows >> row, changed.cols),
                    _ => (changed.cols >> col, changed.rows),
                };
                self.news[side] = 0;
                for at in ones(if across & 1 == 1 { along_side.into() } else { 0 }) {
                    let (known, (row, col)) = (&mut self.sides[side][at as usize], along(side, at as usize));
                    self.news[side] |= u32::from(held.sums.0[row][col] < *known) << at;
                    *known = held.sums.0[row][col];
                }
            }
        });
    }
}

/// The cells whose moves are still to be made, by their places in the tile. The first in is the
/// first out.
struct Front {
    cells: [u16; 256],
    end: usize,
}

impl Default for Front {
    fn default() -> Self {
        Self { cells: [0; 256], end: 0 }
    }
}

impl Front {
    #[inline(always)]
    fn push(&mut self, row: usize, col: usize) {
        self.cells[self.end % 256] = (row * SIDE + col) as u16;
        self.end += 1;
    }

    /// Makes the moves one at a time, as suits a maze, and says whether that settled the tile.
    #[inline(always)]
    fn follow(
        &mut self,
        moves: &CostMoves,
        corner: Cell,
        held: &mut Held,
        changed: &mut Changed,
    ) -> bool {
        let cell = |row: usize, col: usize| {
            let col = corner.col + col as u32;
            Cell::new(corner.row + row as u32, if col == moves.grid.cols { 0 } else { col })
        };
        let mut next = 0;
        while next < self.end {
            if self.end - next > NARROW || self.end > MOST_FOLLOWED {
                return false;
            }
            let (row, col) = (
                usize::from(self.cells[next % 256]) / SIDE % SIDE,
                usize::from(self.cells[next % 256]) % SIDE,
            );
            let (from, sum) = (cell(row, col), held.sums.0[row][col] * moves.growth);
            for way in ones(held.moves(row, col, moves.diagonals)).map(|way| way as usize) {
                let (row, col) = (
                    (row + way / 4).wrapping_sub(1) % SIDE,
                    (col + way % 4).wrapping_sub(1) % SIDE,
                );
                let known = &mut held.sums.0[row][col];
                if sum < *known {
                    let arrival = sum + moves.weight(from, cell(row, col));
                    if arrival < *known {
                        *known = arrival;
                        changed.add(row, col);
                        self.push(row, col);
                    }
                }
            }
            next += 1;
        }
        true
    }
}
