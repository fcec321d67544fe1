//! Settles the costs within one tile, by sweeping it a row at a time with vector instructions.
//!
//! A sweep makes the three moves from each cell of a row to the next row. Sweeps go down and up,
//! and then do the same on the transposed tile, until nothing changes. Moves are weighed in `f32`
//! and summed in `f64`. Such sums are mostly exact, so equal walks tie and cause no more sweeps.

use fearless_simd::{f32x16, f64x8, prelude::*};

use crate::{
    search::{DIRECTIONS, Diagonals},
    simd::ones,
};

/// The cells along a tile's side. A `u32` has a bit for each.
pub(crate) const SIDE: usize = 32;

/// A number for each cell of a tile.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Square<T>(pub [[T; SIDE]; SIDE]);

impl<T: Copy> Square<T> {
    #[inline(always)]
    pub fn of(value: T) -> Self {
        Self([[value; SIDE]; SIDE])
    }
}

/// A bit for each row, and one for each column, in which some cell has changed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Changed {
    pub rows: u32,
    pub cols: u32,
}

impl Changed {
    pub const ALL: Self = Self { rows: u32::MAX, cols: u32::MAX };

    #[inline(always)]
    pub fn add(&mut self, row: usize, col: usize) {
        self.rows |= 1 << row;
        self.cols |= 1 << col;
    }
}

/// Makes a move that is free, or too cheap to change a sum, raise it all the same. Every cell then
/// has a cheaper neighbour to trace back to, and a route over free ground takes the fewest moves.
const GROWTH: f64 = 1.0 + 2.0 * f64::EPSILON;
/// What a source starts at, so that [`GROWTH`] has something to act on. It is 0 as an `f32`, and
/// is lost in any sum with one.
pub(crate) const START: f64 = 1e-100;

/// The moves within a tile, as it lies (index 0) and transposed (index 1).
pub(crate) struct TileMoves {
    pub costs: [Square<f32>; 2],
    /// Half the lengths of the moves down, down and right, and down and left, each at the top left
    /// cell of those that it spans.
    half_lengths: [[Square<f32>; 3]; 2],
    weights: [Weights; 2],
    /// Whether the first row of the lengths stands for all.
    pub even: bool,
    diagonals: Diagonals,
    growth: f64,
}

/// What the moves cost, laid out as their lengths are, and a bit for each row that has been weighed.
struct Weights {
    kinds: [Square<f32>; 3],
    known: u32,
}

/// One thread's room to work on a tile.
pub(crate) struct Sweeps {
    pub moves: TileMoves,
    /// Where lengths depend only on the row, the top row of the tiles whose lengths are in place.
    pub top_row: Option<u32>,
    transposed: Square<f64>,
}

impl Sweeps {
    /// `growth` is what [`growth`] gave.
    pub fn new(diagonals: Diagonals, growth: f64) -> Box<Self> {
        let square = |()| Square::of(1.0);
        let (costs, half_lengths) = ([(); 2].map(square), [(); 2].map(|()| [(); 3].map(square)));
        let weights = [(); 2].map(|()| Weights { kinds: [(); 3].map(square), known: 0 });
        let moves = TileMoves { costs, half_lengths, weights, even: false, diagonals, growth };
        Box::new(Self { moves, top_row: None, transposed: Square::of(0.0) })
    }

    /// Passes on the changes in `sums` until no move improves any cell. Returns them with its own.
    /// Only the costs as they lie need to be set.
    #[inline(always)]
    pub fn settle<S: Simd>(
        &mut self,
        simd: S,
        sums: &mut Square<f64>,
        changed: Changed,
    ) -> Changed {
        self.moves.start(simd);
        // The lines that have changed since each was last swept onward, and back.
        let mut pending = [[changed.rows; 2], [changed.cols; 2]];
        // Start along the way that the changes came in.
        let mut turn = usize::from(changed.cols.count_ones() < changed.rows.count_ones());
        let (mut stale, mut all) = (Changed::ALL, [changed.rows, changed.cols]);
        if turn == 1 {
            transpose(simd, sums, &mut self.transposed, std::mem::take(&mut stale));
        }
        while pending != [[0; 2]; 2] {
            let (here, there) = match turn {
                0 => (&mut *sums, &mut self.transposed),
                _ => (&mut self.transposed, &mut *sums),
            };
            let mut rows = self.moves.rows(simd, turn);
            let down = rows.sweep::<true>(here, pending[turn][0]);
            let up = rows.sweep::<false>(here, pending[turn][1] | down.rows);
            pending[turn] = [up.rows, 0];
            all[turn] |= down.rows | up.rows;
            turn ^= 1;
            all[turn] |= down.cols | up.cols;
            pending[turn] = pending[turn].map(|lines| lines | down.cols | up.cols);
            stale.rows |= down.rows | up.rows;
            stale.cols |= down.cols | up.cols;
            transpose(simd, here, there, std::mem::take(&mut stale));
        }
        Changed { rows: all[0], cols: all[1] }
    }

    /// For each cell of settled `sums`, 1 plus the index in [`DIRECTIONS`] of a neighbour that
    /// gives it its sum, or 0 if none in the tile does.
    #[inline(always)]
    pub fn parents<S: Simd>(&mut self, simd: S, sums: &Square<f64>) -> Square<u32> {
        self.moves.start(simd);
        transpose(simd, sums, &mut self.transposed, Changed::ALL);
        let code = |way| DIRECTIONS.iter().position(|&other| other == way).map_or(0, |at| at + 1);
        let codes = |ways: [(i32, i32); 3]| ways.map(|way| code(way) as f64);
        let (mut marks, mut columns) = (Square::of(0.0), self.moves.rows(simd, 1));
        columns.mark::<true>(&self.transposed, &mut marks, codes([(0, -1), (-1, -1), (1, -1)]));
        columns.mark::<false>(&self.transposed, &mut marks, codes([(0, 1), (-1, 1), (1, 1)]));
        transpose(simd, &marks, &mut self.transposed, Changed::ALL);
        let (marks, mut rows) = (&mut self.transposed, self.moves.rows(simd, 0));
        rows.mark::<true>(sums, marks, codes([(-1, 0), (-1, -1), (-1, 1)]));
        rows.mark::<false>(sums, marks, codes([(1, 0), (1, -1), (1, 1)]));
        let mut parents = Square::of(0);
        for (parent, mark) in parents.0.as_flattened_mut().iter_mut().zip(marks.0.as_flattened()) {
            // The lowest bits of this sum are the whole number added.
            *parent = (mark + 1.0 / f64::EPSILON).to_bits() as u32;
        }
        parents
    }
}

impl TileMoves {
    /// Starts on the tile whose costs have been set.
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S) {
        let [costs, transposed_costs] = &mut self.costs;
        transpose_costs(simd, costs, transposed_costs, Changed::ALL);
        self.weights.iter_mut().for_each(|weights| weights.known = 0);
    }

    /// Sets half the lengths of the moves right and down from a cell, and of the falling and the
    /// rising diagonal between those two moves.
    #[inline(always)]
    pub fn set_lengths(
        &mut self,
        row: usize,
        col: usize,
        [right, down, falling, rising]: [f32; 4],
    ) {
        let [lying, transposed] = &mut self.half_lengths;
        for kind in 0..3 {
            lying[kind].0[row][col] = [down, falling, rising][kind];
            transposed[kind].0[col][row] = [right, falling, rising][kind];
        }
    }

    #[inline(always)]
    fn rows<S: Simd>(&mut self, simd: S, turn: usize) -> Rows<'_, S> {
        Rows {
            simd,
            costs: &self.costs[turn],
            weights: &mut self.weights[turn],
            half_lengths: &self.half_lengths[turn],
            row_mask: if self.even { 0 } else { SIDE - 1 },
            diagonals: self.diagonals,
            growth: self.growth,
        }
    }
}

/// What to multiply a sum by at each move, if no sum is more than `range` times the cheapest move.
pub(crate) fn growth(range: f64) -> f64 {
    if range < 0.25 / f64::EPSILON { 1.0 } else { GROWTH }
}

/// The moves between the rows of a tile.
struct Rows<'a, S> {
    simd: S,
    costs: &'a Square<f32>,
    weights: &'a mut Weights,
    half_lengths: &'a [Square<f32>; 3],
    row_mask: usize,
    diagonals: Diagonals,
    growth: f64,
}

impl<S: Simd> Rows<'_, S> {
    /// Makes the moves down, or up, from the `pending` rows and from those that this changes.
    #[inline(always)]
    fn sweep<const DOWN: bool>(&mut self, sums: &mut Square<f64>, pending: u32) -> Changed {
        let (simd, mut changed) = (self.simd, Changed::default());
        // Bit 0 is the row that the sweep starts from.
        let mut pending = (if DOWN { pending } else { pending.reverse_bits() }) & u32::MAX >> 1;
        while pending != 0 {
            let mut step = pending.trailing_zeros() as usize;
            let mut from = load(simd, &sums.0[if DOWN { step } else { SIDE - 1 - step }]);
            while step < SIDE - 1 {
                let to = if DOWN { step + 1 } else { SIDE - 2 - step };
                let [straight, from_left, from_right] = self.arrivals::<DOWN>(from, to);
                let (old, mut improved) = (load(simd, &sums.0[to]), 0);
                for part in 0..4 {
                    let slanted = from_left[part].min(from_right[part]);
                    from[part] = straight[part].min(old[part]).min(slanted);
                    from[part].store_slice(&mut sums.0[to][8 * part..][..8]);
                    improved |= (from[part].simd_lt(old[part]).to_bitmask() as u32) << (8 * part);
                }
                changed.rows |= u32::from(improved != 0) << to;
                changed.cols |= improved;
                step += 1;
                if improved == 0 && pending >> step & 1 == 0 {
                    break;
                }
            }
            pending &= u32::MAX << step;
        }
        changed
    }

    /// Where a move down, or up, gives a cell its sum, notes the code of that kind of move.
    #[inline(always)]
    fn mark<const DOWN: bool>(
        &mut self,
        sums: &Square<f64>,
        marks: &mut Square<f64>,
        codes: [f64; 3],
    ) {
        let simd = self.simd;
        for upper in 0..SIDE - 1 {
            let (from, to) = if DOWN { (upper, upper + 1) } else { (upper + 1, upper) };
            let arrivals = self.arrivals::<DOWN>(load(simd, &sums.0[from]), to);
            let (sums, old) = (load(simd, &sums.0[to]), load(simd, &marks.0[to]));
            for part in 0..4 {
                let (mut mark, reached) = (old[part], sums[part].simd_lt(f64::INFINITY));
                for kind in (0..3).rev() {
                    let gives = arrivals[kind][part].simd_eq(sums[part]) & reached;
                    mark = gives.select(f64x8::splat(simd, codes[kind]), mark);
                }
                mark.store_slice(&mut marks.0[to][8 * part..][..8]);
            }
        }
    }

    /// The sums that arrive in row `to` from the row before it: straight, from the left and from
    /// the right.
    #[inline(always)]
    fn arrivals<const DOWN: bool>(&mut self, from: [f64x8<S>; 4], to: usize) -> [[f64x8<S>; 4]; 3] {
        let far = f64x8::splat(self.simd, f64::INFINITY);
        let [straight, falling, rising] = self.weights(if DOWN { to - 1 } else { to });
        let (rightward, leftward) = if DOWN { (falling, rising) } else { (rising, falling) };
        let (mut grown, mut moved_right, mut arrivals) = ([far; 5], [far; 5], [[far; 4]; 3]);
        for part in 0..4 {
            grown[part] = from[part] * self.growth;
            moved_right[part + 1] = grown[part] + rightward[part];
        }
        for part in 0..4 {
            arrivals[0][part] = grown[part] + straight[part];
            arrivals[1][part] = moved_right[part].slide::<7>(moved_right[part + 1]);
            arrivals[2][part] = grown[part].slide::<1>(grown[part + 1]) + leftward[part];
        }
        arrivals
    }

    /// The costs of the moves between a row and the next, in the order of the lengths.
    #[inline(always)]
    fn weights(&mut self, row: usize) -> [[f64x8<S>; 4]; 3] {
        if self.weights.known >> row & 1 == 0 {
            self.weigh(row);
        }
        let mut weights = [[f64x8::splat(self.simd, 0.0); 4]; 3];
        #[expect(clippy::needless_range_loop, reason = "one index serves several arrays")]
        for kind in 0..3 {
            for part in 0..4 {
                let mut wide = [0.0; 8];
                for lane in 0..8 {
                    wide[lane] = self.weights.kinds[kind].0[row][8 * part + lane].into();
                }
                weights[kind][part] = f64x8::from_slice(self.simd, &wide);
            }
        }
        weights
    }

    #[inline(always)]
    fn weigh(&mut self, row: usize) {
        let (simd, barrier) = (self.simd, f32x16::splat(self.simd, f32::INFINITY));
        let (upper, lower) =
            (halves(simd, &self.costs.0[row]), halves(simd, &self.costs.0[row + 1]));
        let upper_right = [upper[0].slide::<1>(upper[1]), upper[1].slide::<1>(barrier)];
        let lower_right = [lower[0].slide::<1>(lower[1]), lower[1].slide::<1>(barrier)];
        for half in 0..2 {
            let falling = [upper[half], lower_right[half]];
            let rising = [upper_right[half], lower[half]];
            let sums = [
                upper[half] + lower[half],
                self.diagonal(falling, rising),
                self.diagonal(rising, falling),
            ];
            #[expect(clippy::needless_range_loop, reason = "one index serves several arrays")]
            for kind in 0..3 {
                let lengths = halves(simd, &self.half_lengths[kind].0[row & self.row_mask]);
                let weights = &mut self.weights.kinds[kind].0[row][16 * half..][..16];
                (sums[kind] * lengths[half]).store_slice(weights);
            }
        }
        self.weights.known |= 1 << row;
    }

    /// The sum of the costs at a diagonal's ends, if it may pass between the cells beside it.
    #[inline(always)]
    fn diagonal(&self, ends: [f32x16<S>; 2], [one, other]: [f32x16<S>; 2]) -> f32x16<S> {
        let barrier = f32x16::splat(self.simd, f32::INFINITY);
        let deciding = match self.diagonals {
            Diagonals::Never => barrier,
            Diagonals::BothOpen => one.max(other),
            Diagonals::OneOpen => one.min(other),
            Diagonals::Always => ends[0],
        };
        deciding.simd_lt(barrier).select(ends[0] + ends[1], barrier)
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &[f64; SIDE]) -> [f64x8<S>; 4] {
    let mut parts = [f64x8::splat(simd, 0.0); 4];
    for (part, values) in parts.iter_mut().zip(row.as_chunks::<8>().0) {
        *part = f64x8::from_slice(simd, values);
    }
    parts
}

#[inline(always)]
fn halves<S: Simd>(simd: S, row: &[f32; SIDE]) -> [f32x16<S>; 2] {
    [f32x16::from_slice(simd, &row[..16]), f32x16::from_slice(simd, &row[16..])]
}

macro_rules! transposer {
    ($name:ident, $number:ty, $vector:ident, $lanes:literal) => {
        /// Transposes those blocks of a tile in which the rows and columns of `only` cross.
        #[inline(always)]
        fn $name<S: Simd>(
            simd: S,
            from: &Square<$number>,
            to: &mut Square<$number>,
            only: Changed,
        ) {
            let blocks = |lines: u32| {
                let has = |block: usize| (lines >> (block * $lanes)) % (1 << $lanes) != 0;
                (0..SIDE / $lanes).fold(0, |blocks, block| blocks | u64::from(has(block)) << block)
            };
            for top in ones(blocks(only.rows)) {
                for left in ones(blocks(only.cols)) {
                    let (top, left) = (top as usize * $lanes % SIDE, left as usize * $lanes % SIDE);
                    let mut rows = [$vector::splat(simd, 0.0); $lanes];
                    for row in 0..$lanes {
                        rows[row] = $vector::from_slice(simd, &from.0[top + row][left..][..$lanes]);
                    }
                    for _ in 0..($lanes as u32).ilog2() {
                        let before = rows;
                        for row in 0..$lanes / 2 {
                            (rows[2 * row], rows[2 * row + 1]) =
                                before[row].interleave(before[row + $lanes / 2]);
                        }
                    }
                    for row in 0..$lanes {
                        rows[row].store_slice(&mut to.0[left + row][top..][..$lanes]);
                    }
                }
            }
        }
    };
}
transposer!(transpose, f64, f64x8, 8);
transposer!(transpose_costs, f32, f32x16, 16);
