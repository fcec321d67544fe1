//! The land as tiles of bits, in which one word shows where a straight walk next has to stop.
//!
//! A tile is made when a search first enters it, and is then shared by all searches.

use std::hint::select_unpredictable;
use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::turns::{Direction, Surroundings};
use crate::{
    Cell, Grid, Islands, Result, Work,
    search::{Diagonals, fast::Land},
};

const SIDE: usize = 64;

/// A tile's rows or columns with one more cell all round: line 0 and bit 0 lie outside it.
type Lines = [u128; SIDE + 2];
const ALL_LAND: u128 = (1 << (SIDE + 2)) - 1;

pub(crate) struct StopTiles {
    diagonals: Diagonals,
    across: usize,
    tiles: Vec<OnceLock<Arc<Tile>>>,
    /// The one copy of the tile that is all land.
    open: OnceLock<Arc<Tile>>,
    made: AtomicUsize,
}

impl StopTiles {
    pub fn new(grid: Grid, diagonals: Diagonals, work: &Work) -> Result<Self> {
        let across = (grid.cols as usize).div_ceil(SIDE);
        let count = across * (grid.rows as usize).div_ceil(SIDE);
        work.reserve((count * size_of::<OnceLock<Arc<Tile>>>()) as u64, "the tiles of a search")?;
        let tiles = vec![OnceLock::new(); count];
        Ok(Self { diagonals, across, tiles, open: OnceLock::new(), made: 0.into() })
    }

    /// The memory that the tiles made so far take.
    pub(super) fn bytes(&self) -> usize {
        self.made.load(Relaxed) * size_of::<Tile>()
    }

    #[inline(always)]
    pub(super) fn at(&self, land: &Islands, cell: Cell) -> &Tile {
        let (down, right) = (cell.row as usize / SIDE, cell.col as usize / SIDE);
        let make = || self.make(land, (down * SIDE) as u32, (right * SIDE) as u32);
        self.tiles[down * self.across + right].get_or_init(make)
    }

    fn make(&self, land: &Islands, top: u32, left: u32) -> Arc<Tile> {
        let width = (land.grid().cols - left).min(SIDE as u32);
        let rows: Lines =
            std::array::from_fn(|line| land.bits((top + line as u32).wrapping_sub(1), left, width));
        let make = || {
            self.made.fetch_add(1, Relaxed);
            Arc::new(Tile::new(rows, width as usize, self.diagonals))
        };
        let is_open = width as usize == SIDE && rows == [ALL_LAND; SIDE + 2];
        if is_open { self.open.get_or_init(make).clone() } else { make() }
    }
}

pub(super) struct Tile {
    /// The [`Lines`] of the rows' west and east halves.
    halves: [[u64; SIDE + 2]; 2],
    /// For east, south, west and north, the stops along each line.
    stops: [[Stops; SIDE]; 4],
}

/// Where a straight walk stops. Bit `i` is for the move out of the line's cell `i`.
#[derive(Clone, Copy)]
struct Stops {
    all: u64,
    /// The stops from which a walk may go on: at a corner, or in the next tile.
    onward: u64,
}

/// How far a straight walk gets.
pub(super) struct Jump {
    pub moves: u32,
    /// If not, the last move runs into the sea.
    pub goes_on: bool,
}

impl Tile {
    fn new(rows: Lines, width: usize, diagonals: Diagonals) -> Self {
        let cols = transposed(&rows);
        let reversed = |lines: &Lines| lines.map(|line| line.reverse_bits() >> (128 - (SIDE + 2)));
        let stops = [
            stops(&rows, width, diagonals),
            stops(&cols, SIDE, diagonals),
            stops(&reversed(&rows), SIDE, diagonals),
            stops(&reversed(&cols), SIDE, diagonals),
        ];
        Self { halves: [0, 32].map(|left| rows.map(|row| (row >> left) as u64)), stops }
    }

    #[inline(always)]
    pub fn around(&self, cell: Cell) -> Surroundings {
        let (row, col) = (cell.row as usize % SIDE, cell.col as usize % SIDE);
        let halves = &self.halves[col / 32];
        let three = |line: usize| (halves[line] >> (col % 32)) as usize & 7;
        three(row) | three(row + 1) << 3 | three(row + 2) << 6
    }

    /// Walks from `cell` along a direction that is not diagonal, to the next stop.
    #[inline(always)]
    pub fn jump(&self, cell: Cell, direction: Direction) -> Jump {
        let (row, col) = (cell.row as usize % SIDE, cell.col as usize % SIDE);
        let (vertical, backward) = (direction.index() & 2 != 0, direction.index() & 4 != 0);
        let (line, place) = select_unpredictable(vertical, (col, row), (row, col));
        let place = place ^ (usize::from(backward) * (SIDE - 1));
        let stops = self.stops[direction.index() / 2][line];
        let passed = (stops.all >> place).trailing_zeros();
        Jump { moves: passed + 1, goes_on: (stops.onward >> place).wrapping_shr(passed) & 1 == 1 }
    }
}

/// The stops toward the higher bits of lines `length` cells long.
fn stops(lines: &Lines, length: usize, diagonals: Diagonals) -> [Stops; SIDE] {
    let corners = |side: u128| match diagonals {
        // The cell entered has sea beside it, and land after that.
        Diagonals::Always => !side >> 2 & side >> 3,
        // The cell entered has land beside it, and the cell left has not.
        _ => side >> 2 & !side >> 1,
    } as u64;
    std::array::from_fn(|line| {
        let land = (lines[line + 1] >> 2) as u64;
        let onward = land & (corners(lines[line]) | corners(lines[line + 2]) | 1 << (length - 1));
        Stops { all: onward | !land, onward }
    })
}

fn transposed(rows: &Lines) -> Lines {
    // The inner square swaps ever smaller blocks across its diagonal.
    let mut square: [u64; SIDE] = std::array::from_fn(|row| (rows[row + 1] >> 1) as u64);
    for block in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << block) + 1);
        for row in (0..SIDE).filter(|row| row & block == 0) {
            let swapped = (square[row] >> block ^ square[row + block]) & low_halves;
            square[row] ^= swapped << block;
            square[row + block] ^= swapped;
        }
    }
    let bit = |row: usize, col: usize| (rows[row] >> col & 1) << row;
    std::array::from_fn(|col| match col {
        1..=SIDE => bit(0, col) | u128::from(square[col - 1]) << 1 | bit(SIDE + 1, col),
        _ => (0..SIDE + 2).fold(0, |line, row| line | bit(row, col)),
    })
}
