//! A square of the map, and the costs within it of the walks that come in over its sides.
//!
//! Neighbouring patches share the line of cells between them, so every move lies within a patch.

use crate::{
    Cell, Connectivity, Islands,
    measure::path::tiles::land_bits,
    search::{Cost, MoveCosts, UNREACHED, pass_on, spread},
    simd::vectorized,
};

pub(super) const SIDE: usize = 64;
/// The cells from one patch's corner to the next one's.
pub(super) const STRIDE: u32 = SIDE as u32 - 1;

/// The costs along a row or a side. The sea's stay `UNREACHED`.
pub(super) type Costs = [Cost; SIDE];
/// A row and a column of a patch.
pub(super) type Place = (usize, usize);

/// The sides, each of which is `side ^ 1` to the patch beyond it.
pub(super) const NORTH: usize = 0;
pub(super) const SOUTH: usize = 1;
pub(super) const WEST: usize = 2;
pub(super) const EAST: usize = 3;

pub(super) struct Patch {
    corner: Cell,
    /// The rows on the map, and the column of the east side.
    height: usize,
    pub east: usize,
    land: [u64; SIDE],
    pub sides: [Costs; 4],
    /// Every cell's cost, kept only if there is a shore. Open land is quick to fill again.
    inner: Option<Vec<Costs>>,
}

impl Patch {
    pub fn new(islands: &Islands, corner: Cell) -> Self {
        let grid = islands.grid();
        let (top, left) = (corner.row as usize, corner.col as usize);
        let (height, east) =
            (SIDE.min(grid.rows as usize - top), STRIDE.min(grid.cols - corner.col) as usize);
        let land: [u64; SIDE] =
            std::array::from_fn(|row| (land_bits(islands, top + row, left, east) >> 1) as u64);
        let is_open =
            runs(land[0]).count() == 1 && land[..height].iter().all(|&row| row == land[0]);
        let inner = (!is_open).then(|| vec![[UNREACHED; SIDE]; height]);
        Self { corner, height, east, land, sides: [[UNREACHED; SIDE]; 4], inner }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.inner.as_deref().map_or(0, size_of_val)
    }

    /// The cell at a place, on a map of so many columns.
    #[inline]
    pub fn cell(&self, (row, col): Place, cols: u32) -> Cell {
        let col = self.corner.col + col as u32;
        Cell::new(self.corner.row + row as u32, if col == cols { 0 } else { col })
    }

    /// The places along a side. There are none on a south side beyond the map.
    #[inline]
    pub fn along(&self, side: usize) -> impl Iterator<Item = Place> + use<> {
        let (count, east) = match side {
            SOUTH if self.height < SIDE => (0, self.east),
            NORTH | SOUTH => (self.east + 1, self.east),
            _ => (self.height, self.east),
        };
        (0..count).map(move |i| [(0, i), (SIDE - 1, i), (i, 0), (i, east)][side])
    }

    /// The place that a move from `from` leads to, if the move is allowed and within the patch.
    pub fn step(
        &self,
        from: Place,
        (down, right): (i32, i32),
        rule: Connectivity,
    ) -> Option<Place> {
        let to =
            (from.0.checked_add_signed(down as isize)?, from.1.checked_add_signed(right as isize)?);
        let is_land =
            |row: usize, col: usize| row.max(col) < SIDE && self.land[row] >> col & 1 == 1;
        let clear = rule == Connectivity::Eight || is_land(from.0, to.1) && is_land(to.0, from.1);
        (clear && is_land(to.0, to.1)).then_some(to)
    }

    /// Finds into `sheet` the cost of each cell from the sides, and from `start` if that is here.
    ///
    /// Time O(cells) for each time that the walks turn between up and down.
    pub fn fill(&mut self, start: Option<Place>, moves: &MoveCosts, sheet: &mut [Costs; SIDE]) {
        let mut inner = self.inner.take();
        let sheet = &mut sheet[..self.height];
        if inner.is_none() {
            sheet.as_flattened_mut().fill(UNREACHED);
        }
        let costs = inner.as_deref_mut().unwrap_or(sheet);
        let (mut fallen, mut cheapest) = ([0; SIDE], (UNREACHED, 0));
        let mut lower = |(row, col): Place, cost: Cost| {
            if cost < costs[row][col] {
                costs[row][col] = cost;
                fallen[row] |= 1 << col;
                cheapest = cheapest.min((cost, row));
            }
        };
        start.into_iter().for_each(|start| lower(start, 0));
        for (side, entering) in self.sides.iter().enumerate() {
            self.along(side).zip(entering).for_each(|(place, &cost)| lower(place, cost));
        }
        vectorized!(_ => self.sweep(costs, fallen, cheapest.1, moves));
        self.inner = inner;
    }

    /// The costs that the last [`fill`](Self::fill) found, if it was given this `sheet`.
    #[inline]
    pub fn costs<'a>(&'a self, sheet: &'a [Costs; SIDE]) -> &'a [Costs] {
        self.inner.as_deref().unwrap_or(sheet)
    }

    /// Passes on the costs of the runs with a `fallen` cell, in sweeps down and up from `row`.
    #[inline(always)]
    fn sweep(
        &self,
        costs: &mut [Costs],
        mut fallen: [u64; SIDE],
        mut row: usize,
        moves: &MoveCosts,
    ) {
        let cuts_corners = moves.grid.connectivity == Connectivity::Eight;
        let moves_from = |row: usize| moves.row(self.corner.row + row as u32);
        let mut rows = (0..SIDE).fold(0u64, |rows, row| rows | u64::from(fallen[row] != 0) << row);
        let mut downward = row >= SIDE / 2;
        while rows != 0 {
            let ahead =
                rows & if downward { u64::MAX << row } else { u64::MAX >> (SIDE - 1 - row) };
            if ahead == 0 {
                downward = !downward;
                continue;
            }
            row = if downward { ahead.trailing_zeros() } else { ahead.ilog2() } as usize;
            rows &= !(1 << row);
            while fallen[row] != 0 {
                let run = run_at(self.land[row], fallen[row].trailing_zeros());
                fallen[row] &= !run;
                spread(&mut costs[row][columns(run)], moves_from(row).across);
                let reach = if cuts_corners { run | run << 1 | run >> 1 } else { run };
                for next in [row.wrapping_sub(1), row + 1] {
                    let Ok([source, target]) = costs.get_disjoint_mut([row, next]) else {
                        continue;
                    };
                    for shared in runs(reach & self.land[next]) {
                        let cols = columns(shared);
                        let (source, offset) = if cuts_corners {
                            (&source[..], cols.start)
                        } else {
                            (&source[cols.clone()], 0)
                        };
                        let moves = moves_from(row.min(next));
                        let fell = pass_on(source, offset, &mut target[cols], moves) != UNREACHED;
                        fallen[next] |= if fell { shared } else { 0 };
                        rows |= u64::from(fell) << next;
                    }
                }
            }
        }
    }
}

/// The run of set bits that holds bit `col`.
#[inline(always)]
fn run_at(bits: u64, col: u32) -> u64 {
    let first = u64::BITS - (!bits & ((1 << col) - 1)).leading_zeros();
    bits & !bits.wrapping_add(1 << first)
}

/// Each run of set bits, lowest first.
#[inline(always)]
fn runs(mut bits: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let run = bits & !bits.wrapping_add(bits & bits.wrapping_neg());
            bits ^= run;
            (run != 0).then_some(run)
        },
    )
}

#[inline(always)]
fn columns(run: u64) -> std::ops::Range<usize> {
    run.trailing_zeros() as usize..(u64::BITS - run.leading_zeros()) as usize
}
