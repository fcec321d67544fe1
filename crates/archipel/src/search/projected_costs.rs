//! The costs of moves under a projection, where every cell has its own.
//!
//! They are worked out for a block of cells when a search first enters it. Where they change
//! smoothly, a parabola along each row gives them, and elsewhere a table.

use std::{
    array::from_fn,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use super::{Cost, DOWN};
use crate::{Cell, CellMoves, Grid, Projected, Run};

/// The side of a block.
pub(crate) const BLOCK: u32 = 63;
/// The cost of a typical move. It keeps 7 digits, and no move costs more than 64 of them.
const TYPICAL_COST: f64 = (1 << 26) as f64;
/// The share of a move's length by which a parabola may miss it.
const TOLERANCE: f64 = 2e-4;

/// The cost of each kind of move, for the cells of a row of a block and the one after them.
pub(crate) type CellCosts = [[u32; BLOCK as usize + 1]; 4];

pub(crate) struct ProjectedCosts {
    /// The length of a typical move, and the cost of a metre.
    pub typical: f64,
    pub per_unit: f64,
    grid: Grid,
    projected: Arc<Projected>,
    blocks: Vec<OnceLock<Box<Block>>>,
    bytes: AtomicUsize,
}

/// One of its two lists is empty, and the other has an entry for each row.
#[derive(Default)]
struct Block {
    /// For each kind of move, the factors of 1, the column and its square.
    parabolas: Vec<[[i32; 3]; 4]>,
    table: Vec<CellCosts>,
    extremes: OnceLock<[Cost; 2]>,
}

impl Block {
    #[inline(always)]
    fn of(&self, row: u32, col: u32, kind: usize) -> u32 {
        match self.parabolas.get(row as usize) {
            Some(parabolas) => on_parabola(parabolas[kind], col),
            None => self.table[row as usize][kind][col as usize],
        }
    }
}

#[inline(always)]
fn on_parabola([a, b, c]: [i32; 3], col: u32) -> u32 {
    a.wrapping_add(b.wrapping_add(c.wrapping_mul(col as i32)).wrapping_mul(col as i32)) as u32
}

impl ProjectedCosts {
    pub fn new(grid: Grid, projected: Arc<Projected>) -> Self {
        let count = grid.rows.div_ceil(BLOCK) as usize * grid.cols.div_ceil(BLOCK) as usize;
        let (blocks, bytes) = ((0..count).map(|_| OnceLock::new()).collect(), 0.into());
        let mut costs = Self { typical: 1.0, per_unit: 1.0, grid, projected, blocks, bytes };
        let rows = (0..grid.rows).step_by(grid.rows as usize / 8 + 1);
        let middles = rows.filter_map(|row| {
            let cols = costs.projected.on_earth(row).first()?;
            Some(Cell::new(row, (cols.start + cols.end - 1) / 2))
        });
        let lengths = middles.flat_map(|cell| costs.lengths::<2>(cell)[0]);
        let longest = lengths.filter(|&length| length.is_finite() && length > 0.0).reduce(f64::max);
        costs.typical = longest.unwrap_or(costs.projected.ellipsoid().radii().0);
        costs.per_unit = TYPICAL_COST / costs.typical;
        costs
    }

    /// The memory that the blocks made so far take.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    #[inline(always)]
    pub fn of(&self, cell: Cell, kind: usize) -> u32 {
        self.block(cell).of(cell.row % BLOCK, cell.col % BLOCK, kind)
    }

    /// The moves of the row of a block that starts at `first`, and the move down after its end.
    #[inline(always)]
    pub fn row(&self, first: Cell, costs: &mut CellCosts) {
        let (block, row) = (self.block(first), (first.row % BLOCK) as usize);
        if let Some(parabolas) = block.parabolas.get(row) {
            for (costs, &parabola) in costs.iter_mut().zip(parabolas) {
                for (col, cost) in costs.iter_mut().enumerate() {
                    *cost = on_parabola(parabola, col as u32);
                }
            }
        } else {
            *costs = block.table[row];
        }
        let width = BLOCK.min(self.grid.cols - first.col);
        let after = if first.col + width < self.grid.cols { first.col + width } else { 0 };
        costs[DOWN][width as usize] = self.of(Cell::new(first.row, after), DOWN);
    }

    /// The costs of the cheapest and the dearest move of each block that moves among `runs` lie in.
    pub fn extremes(&self, runs: &[Run]) -> impl Iterator<Item = Cost> {
        let corners = runs.iter().flat_map(|run| {
            let cols = run.start / BLOCK..run.end.div_ceil(BLOCK);
            let rows = run.row.saturating_sub(1) / BLOCK..=run.row / BLOCK;
            rows.flat_map(move |row| cols.clone().map(move |col| [row, col]))
        });
        corners.flat_map(|[row, col]| {
            let block = self.block(Cell::new(row * BLOCK, col * BLOCK));
            *block.extremes.get_or_init(|| {
                let (mut costs, mut extremes) = ([[0; _]; 4], [u32::MAX, 0]);
                let width = BLOCK.min(self.grid.cols - col * BLOCK) as usize;
                for row in row * BLOCK..self.grid.rows.min((row + 1) * BLOCK) {
                    self.row(Cell::new(row, col * BLOCK), &mut costs);
                    for &cost in costs.iter().flat_map(|costs| &costs[..width]) {
                        extremes = [extremes[0].min(cost), extremes[1].max(cost)];
                    }
                }
                extremes.map(Cost::from)
            })
        })
    }

    #[inline(always)]
    fn block(&self, cell: Cell) -> &Block {
        let (row, col) = (cell.row / BLOCK, cell.col / BLOCK);
        let index = row as usize * self.grid.cols.div_ceil(BLOCK) as usize + col as usize;
        self.blocks[index].get_or_init(|| self.make_block(Cell::new(row * BLOCK, col * BLOCK)))
    }

    fn make_block(&self, corner: Cell) -> Box<Block> {
        let mut block =
            Block { parabolas: self.fit(corner).unwrap_or_default(), ..Block::default() };
        if block.parabolas.is_empty() {
            let cost = |length: f64| ((length * self.per_unit + 0.5) as u32).max(1);
            block.table.extend((corner.row..self.grid.rows.min(corner.row + BLOCK)).map(|row| {
                let lengths = self.lengths::<{ BLOCK as usize + 1 }>(Cell::new(row, corner.col));
                from_fn(|kind| from_fn(|col| cost(lengths[col][kind])))
            }));
        }
        let bytes = size_of_val(&block.parabolas[..]) + size_of_val(&block.table[..]);
        self.bytes.fetch_add(bytes, Relaxed);
        Box::new(block)
    }

    /// A block's parabolas, through 3 × 3 of its cells, if they fit four others.
    fn fit(&self, corner: Cell) -> Option<Vec<[[i32; 3]; 4]>> {
        // The map's last row and column lack some moves.
        let last =
            |first: u32, count: u32| Some((count - first).checked_sub(4)?.min(BLOCK - 3) + 2);
        let (bottom, right) =
            (last(corner.row, self.grid.rows)?, last(corner.col, self.grid.cols)?);
        if self.grid.wrap && corner.col + BLOCK >= self.grid.cols {
            return None;
        }
        let sample = |row, col| {
            let lengths = self.lengths::<2>(Cell::new(corner.row + row, corner.col + col))[0];
            lengths.map(|length| length * self.per_unit)
        };
        let nodes = |last: u32| [0, last / 2, last];
        let samples = nodes(bottom).map(|row| nodes(right).map(|col| sample(row, col)));
        let columns: [[_; 3]; 4] = from_fn(|kind| {
            from_fn(|col| parabola(nodes(bottom), samples.map(|row| row[col][kind])))
        });
        let fit_row = |row: u32| {
            columns.map(|columns| {
                let y = f64::from(row);
                let [a, b, c] =
                    parabola(nodes(right), columns.map(|[a, b, c]| a + y * (b + y * c)));
                // The slope makes up for the rounding of the square's factor.
                [a, b + c.fract() * f64::from(right), c].map(|factor| factor as i32)
            })
        };
        let parabolas: Vec<_> = (0..BLOCK).map(fit_row).collect();
        let fits = |row: u32, col: u32| {
            sample(row, col).into_iter().zip(parabolas[row as usize]).all(|(cost, parabola)| {
                (f64::from(on_parabola(parabola, col)) / cost - 1.0).abs() <= TOLERANCE
            })
        };
        let between = |last: u32| [last / 5, last - last / 5];
        let is_close = between(bottom)
            .iter()
            .all(|&row| between(right).map(|col| fits(row, col)) == [true; 2]);
        is_close.then_some(parabolas)
    }

    /// The length of each kind of move, for `N - 1` cells from `first` on.
    fn lengths<const N: usize>(&self, first: Cell) -> [[f64; 4]; N] {
        let (mut moves, count) = ([CellMoves::default(); N], (self.grid.cols - first.col) as usize);
        let (before_seam, after_seam) = moves.split_at_mut(count.min(N));
        self.projected.moves(first, before_seam);
        self.projected.moves(Cell::new(first.row, 0), after_seam.get_mut(..1).unwrap_or_default());
        from_fn(|col| {
            let CellMoves { right, down, down_right, .. } = moves[col];
            [right, down, down_right, moves[(col + 1) % N].down_left]
        })
    }
}

/// The factors of 1, x and x² of the parabola with three values at 0 and two other nodes.
fn parabola(nodes: [u32; 3], [first, second, third]: [f64; 3]) -> [f64; 3] {
    let [_, middle, last] = nodes.map(f64::from);
    let slope = (second - first) / middle;
    let bend = ((third - second) / (last - middle) - slope) / last;
    [first, slope - bend * middle, bend]
}
