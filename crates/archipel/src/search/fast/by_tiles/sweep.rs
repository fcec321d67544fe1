//! Lowering the costs of a tile until no move lowers another, a row at a time.

use fearless_simd::{i64x8, mask64x8, prelude::*};

use super::tile::{Costs, SIDE, Sheet, Tile};
use crate::{
    Cell,
    search::{
        ACROSS, CellCosts, Cost, DOWN, DOWN_LEFT, DOWN_RIGHT, MoveCosts, RowCosts, UNREACHED,
    },
    simd::vectorized,
};

const LANES: usize = 8;

/// The moves from a row of a tile, along it and to the row below.
trait RowMoves {
    fn at(&self, kind: usize, col: usize) -> Cost;

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, kind: usize, first: usize) -> i64x8<S> {
        let mut costs = [0; LANES];
        for (lane, cost) in costs.iter_mut().enumerate() {
            *cost = self.at(kind, first + lane);
        }
        i64x8::load_array(simd, costs)
    }
}

impl RowMoves for RowCosts {
    #[inline(always)]
    fn at(&self, kind: usize, _col: usize) -> Cost {
        self[kind]
    }
}

impl RowMoves for CellCosts {
    #[inline(always)]
    fn at(&self, kind: usize, col: usize) -> Cost {
        self[kind][col].into()
    }
}

/// Passes on the costs of the `fallen` rows, in sweeps up and down from `row`. Returns the number of
/// rows swept, which is the tile's rows for each time that the walks turn between up and down.
pub(super) fn sweep(
    tile: &Tile,
    sheet: &mut Sheet,
    fallen: u64,
    row: usize,
    costs: &MoveCosts,
) -> usize {
    let Cell { row: top, col: left } = tile.corner;
    match &costs.projected {
        None => vectorized!(simd => sweep_with(simd, tile, sheet, (fallen, row), costs, [0; 4],
            #[inline(always)]
            |row, moves| *moves = costs.row(top + row as u32))),
        Some(cells) => {
            vectorized!(simd => sweep_with(simd, tile, sheet, (fallen, row), costs, [[0; SIDE]; 4],
            #[inline(always)]
            |row, moves| cells.row(Cell::new(top + row as u32, left), moves)))
        }
    }
}

#[inline(always)]
fn sweep_with<S: Simd, M: RowMoves + Copy>(
    simd: S,
    Tile { land, .. }: &Tile,
    Sheet(sheet): &mut Sheet,
    (mut fallen, mut row): (u64, usize),
    costs: &MoveCosts,
    blank: M,
    read_moves: impl Fn(usize, &mut M),
) -> usize {
    // The moves of an even row and an odd one, and which rows those are.
    let (mut moves, mut held) = ([blank; 2], [SIDE; 2]);
    let (mut downward, mut swept) = (row >= SIDE / 2, 0);
    while fallen != 0 {
        let ahead = fallen & if downward { u64::MAX << row } else { u64::MAX >> (SIDE - 1 - row) };
        if ahead == 0 {
            downward = !downward;
            continue;
        }
        row = if downward { ahead.trailing_zeros() } else { ahead.ilog2() } as usize;
        fallen &= !(1 << row);
        swept += 1;
        for row in row.max(1) - 1..row + 1 {
            if std::mem::replace(&mut held[row % 2], row) != row {
                read_moves(row, &mut moves[row % 2]);
            }
        }
        spread(simd, &mut sheet[row], land[row], &moves[row % 2]);
        let (above, rest) = sheet.split_at_mut(row);
        let Some((here, below)) = rest.split_first_mut() else { break };
        let corners = |next: usize| {
            [land[next] << 1, land[next] >> 1]
                .map(|side| costs.diagonals.allow_each(land[row], side))
        };
        if let Some(target) = below.first_mut().filter(|_| land[row + 1] != 0) {
            let (moves, next) = (&moves[row % 2], row + 1);
            let kinds = [DOWN_RIGHT, DOWN_LEFT];
            let fell = pass_on(simd, here, target, land[next], corners(next), moves, kinds);
            fallen |= u64::from(fell) << next;
        }
        if let Some(target) = above.last_mut().filter(|_| land[row - 1] != 0) {
            let (moves, next) = (&moves[(row - 1) % 2], row - 1);
            let kinds = [DOWN_LEFT, DOWN_RIGHT];
            let fell = pass_on(simd, here, target, land[next], corners(next), moves, kinds);
            fallen |= u64::from(fell) << next;
        }
    }
    swept
}

/// The costs from column `first` on, or unreached ones beyond the tile.
#[inline(always)]
fn load<S: Simd>(simd: S, costs: &Costs, first: usize) -> i64x8<S> {
    match costs.get(first..first + LANES) {
        Some(costs) => i64x8::from_slice(simd, costs),
        None => i64x8::splat(simd, UNREACHED),
    }
}

/// Makes the moves along a row.
#[inline(always)]
fn spread<S: Simd>(simd: S, costs: &mut Costs, land: u64, moves: &impl RowMoves) {
    // A bit for each move that lowers a cost, at its western cell.
    let (mut eastward, mut westward) = (i64x8::splat(simd, 0), i64x8::splat(simd, 0));
    let lowest_bits = i64x8::load_array(simd, [1, 2, 4, 8, 16, 32, 64, 128]);
    for chunk in 0..SIDE / LANES {
        let first = chunk * LANES;
        let (here, across) = (load(simd, costs, first), moves.lanes(simd, ACROSS, first));
        let rise = here.slide::<1>(load(simd, costs, first + LANES)) - here;
        let bits = lowest_bits << first as u32;
        eastward = rise.simd_gt(across).select(eastward | bits, eastward);
        westward = rise.simd_lt(-across).select(westward | bits, westward);
    }
    let joined = land & land >> 1;
    let mut eastward = eastward.reduce_sum() as u64 & joined;
    let mut westward = westward.reduce_sum() as u64 & joined;
    while eastward != 0 {
        let mut col = eastward.trailing_zeros() as usize;
        let (end, mut cost) = (col + (joined >> col).trailing_ones() as usize, costs[col]);
        eastward &= eastward - 1;
        while col < end.min(SIDE - 1) && cost + moves.at(ACROSS, col) < costs[col + 1] {
            cost += moves.at(ACROSS, col);
            col += 1;
            costs[col] = cost;
        }
        eastward &= u64::MAX << col;
    }
    while westward != 0 {
        let mut col = (westward.ilog2() as usize + 1) % SIDE;
        let (end, mut cost) = (col - (joined << (SIDE - col)).leading_ones() as usize, costs[col]);
        westward ^= 1 << (col - 1);
        while col > end && cost + moves.at(ACROSS, col - 1) < costs[col - 1] {
            col -= 1;
            cost += moves.at(ACROSS, col);
            costs[col] = cost;
        }
        westward &= !(u64::MAX << col);
    }
}

/// Makes the moves from `source` to the `land` of the next row, and says whether a cost fell. The
/// eastward and westward diagonals are of these `kinds`, and may end where `corners` have a bit.
#[inline(always)]
fn pass_on<S: Simd>(
    simd: S,
    source: &Costs,
    target: &mut Costs,
    land: u64,
    corners: [u64; 2],
    moves: &impl RowMoves,
    kinds: [usize; 2],
) -> bool {
    let (mut before, mut any) = (i64x8::splat(simd, UNREACHED), mask64x8::splat(simd, false));
    for chunk in 0..SIDE / LANES {
        let first = chunk * LANES;
        let (here, old) = (load(simd, source, first), load(simd, target, first));
        let leaving = here + moves.lanes(simd, kinds[0], first);
        let from_west = std::mem::replace(&mut before, leaving).slide::<{ LANES - 1 }>(leaving);
        let from_east =
            here.slide::<1>(load(simd, source, first + LANES)) + moves.lanes(simd, kinds[1], first);
        let mut new = here + moves.lanes(simd, DOWN, first);
        new = mask64x8::from_bitmask(simd, corners[0] >> first).select(new.min(from_west), new);
        new = mask64x8::from_bitmask(simd, corners[1] >> first).select(new.min(from_east), new);
        let fell = new.simd_lt(old) & mask64x8::from_bitmask(simd, land >> first);
        fell.select(new, old).store_slice(&mut target[first..first + LANES]);
        any |= fell;
    }
    any.any_true()
}
