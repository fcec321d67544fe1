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
    /// Bounds on its cheapest and its dearest move.
    extremes: [Cost; 2],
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
        let lengths = middles.flat_map(|cell| costs.sample(cell, 1.0));
        let longest = lengths.filter(|&length| length > 0.0).reduce(f64::max);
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
        corners.flat_map(|[row, col]| self.block(Cell::new(row * BLOCK, col * BLOCK)).extremes)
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
            let rows = corner.row..self.grid.rows.min(corner.row + BLOCK);
            block.table.extend(rows.map(|row| self.table_row(Cell::new(row, corner.col))));
        }
        let width = BLOCK.min(self.grid.cols - corner.col);
        let (mut low, mut high) = (u32::MAX, 0);
        for &parabola in block.parabolas.as_flattened() {
            let (ends, bulge) = (
                [0, width].map(|col| on_parabola(parabola, col)),
                parabola[2].unsigned_abs().saturating_mul(1024),
            );
            low = low.min(ends[0].min(ends[1]).saturating_sub(bulge));
            high = high.max(ends[0].max(ends[1]).saturating_add(bulge));
        }
        for costs in block.table.as_flattened() {
            (low, high) = costs[..width as usize]
                .iter()
                .fold((low, high), |(low, high), &cost| (low.min(cost), high.max(cost)));
        }
        block.extremes = [low, high].map(Cost::from);
        let bytes = size_of_val(&block.parabolas[..]) + size_of_val(&block.table[..]);
        self.bytes.fetch_add(bytes, Relaxed);
        Box::new(block)
    }

    /// A block's parabolas, through 3 × 3 of its cells, if they fit four others.
    fn fit(&self, corner: Cell) -> Option<Vec<[[i32; 3]; 4]>> {
        let last = |first: u32, count: u32| (count - first).clamp(3, BLOCK) - 1;
        let (bottom, right) = (last(corner.row, self.grid.rows), last(corner.col, self.grid.cols));
        if self.grid.wrap && corner.col + BLOCK >= self.grid.cols {
            return None;
        }
        let sample =
            |row, col| self.sample(Cell::new(corner.row + row, corner.col + col), self.per_unit);
        let nodes = |last: u32| [0, last / 2, last];
        let samples = nodes(bottom).map(|row| nodes(right).map(|col| sample(row, col)));
        // Each factor of a row's parabola is itself a parabola over the rows.
        let factors: [[_; 3]; 4] = from_fn(|kind| {
            let rows = samples.map(|row| parabola(nodes(right), row.map(|costs| costs[kind])));
            from_fn(|power| parabola(nodes(bottom), rows.map(|factors| factors[power])))
        });
        let fit_row = |row: u32| {
            let (y, mut parabolas) = (f64::from(row), [[0; 3]; 4]);
            for (whole, [a, b, c]) in parabolas.iter_mut().zip(&factors) {
                let at = |[a, b, c]: &[f64; 3]| a + y * (b + y * c);
                // The slope makes up for the rounding of the square's factor.
                let lost = at(c) - f64::from(at(c) as i32);
                *whole = [at(a) as i32, (at(b) + lost * f64::from(right)) as i32, at(c) as i32];
            }
            parabolas
        };
        let parabolas: Vec<_> = (0..=bottom).map(fit_row).collect();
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

    /// A multiple of the length of each kind of move from a cell, as if the map had no edge.
    fn sample(&self, cell: Cell, factor: f64) -> [f64; 4] {
        let position = |down, right| {
            self.projected.position([cell.row + down, cell.col + right].map(f64::from))
        };
        let (here, east, south, both) =
            (position(0, 0), position(0, 1), position(1, 0), position(1, 1));
        [here.zip(east), here.zip(south), here.zip(both), east.zip(south)].map(|ends| {
            ends.map_or(f64::NAN, |(a, b)| factor * self.projected.ellipsoid().distance(a, b))
        })
    }

    /// The exact costs of the row of a block that starts at `first`.
    fn table_row(&self, first: Cell) -> CellCosts {
        let mut moves = [CellMoves::default(); BLOCK as usize + 1];
        let (before_seam, after_seam) =
            moves.split_at_mut((self.grid.cols - first.col).min(BLOCK + 1) as usize);
        self.projected.moves(first, before_seam);
        self.projected.moves(Cell::new(first.row, 0), after_seam.get_mut(..1).unwrap_or_default());
        let mut costs = [[0; _]; 4];
        for (col, pair) in moves.windows(2).enumerate() {
            let lengths = [pair[0].right, pair[0].down, pair[0].down_right, pair[1].down_left];
            for (costs, length) in costs.iter_mut().zip(lengths) {
                costs[col] = ((length * self.per_unit + 0.5) as u32).max(1);
            }
        }
        costs
    }
}

/// The factors of 1, x and x² of the parabola with three values at 0 and two other nodes.
fn parabola(nodes: [u32; 3], [first, second, third]: [f64; 3]) -> [f64; 3] {
    let [_, middle, last] = nodes.map(f64::from);
    let slope = (second - first) / middle;
    let bend = ((third - second) / (last - middle) - slope) / last;
    [first, slope - bend * middle, bend]
}
