//! The eight directions, and which of them a shortest walk needs to try next.

use crate::{
    Cell, Grid,
    search::{ACROSS, DOWN, DOWN_RIGHT, Diagonals},
};

/// One of the eight moves, counted clockwise from east. The odd ones are diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Direction(u8);

const OFFSETS: &[(i32, i32); 8] =
    &[(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

impl Direction {
    pub const EAST: Self = Self(0);

    /// The direction in the lowest three bits.
    #[inline(always)]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits as u8 & 7)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize & 7
    }

    /// Turned clockwise by so many eighths of a circle.
    #[inline(always)]
    pub const fn turned(self, eighths: i8) -> Self {
        Self(self.0.wrapping_add_signed(eighths) & 7)
    }

    /// Rows down and columns right.
    #[inline(always)]
    pub const fn offset(self) -> (i32, i32) {
        OFFSETS[self.index()]
    }

    /// Its kind of move, on a plane.
    #[inline(always)]
    pub const fn kind(self) -> usize {
        const KINDS: &[usize; 4] = &[ACROSS, DOWN_RIGHT, DOWN, DOWN_RIGHT];
        KINDS[self.index() % 4]
    }

    /// The cell `count` moves on. Only the last move may cross the seam of a wrapped map.
    #[inline(always)]
    pub fn advance(self, cell: Cell, count: u32, grid: Grid) -> Cell {
        let (down, right) = self.offset();
        let row = cell.row.wrapping_add_signed(down * count as i32);
        let col = cell.col.wrapping_add_signed(right * count as i32);
        match col < grid.cols {
            true => Cell::new(row, col),
            false => Cell::new(row, if right > 0 { 0 } else { grid.cols - 1 }),
        }
    }
}

/// The land in the 3 × 3 cells around a cell, in row-major order from the lowest bit.
pub(super) type Surroundings = usize;

/// For each [`Surroundings`], a set of directions as a bit for each index.
pub(super) type Choices = [u8; 512];

/// The directions to try from a cell.
///
/// Of all the equally short walks across open ground, it is enough to follow the one that makes
/// its *leading* moves first: the diagonal ones, or the vertical ones where there are none. Such a
/// walk turns in any other way only at a corner of the shore.
pub(super) struct Turns {
    pub diagonals: Diagonals,
    /// Every move that is allowed.
    pub any: Choices,
    /// The moves worth making after each direction.
    pub after: [Choices; 8],
}

impl Turns {
    pub fn of(diagonals: Diagonals) -> &'static Self {
        static TURNS: [Turns; 3] = [
            Turns::new(Diagonals::Never),
            Turns::new(Diagonals::BothOpen),
            Turns::new(Diagonals::Always),
        ];
        TURNS.iter().find(|turns| turns.diagonals == diagonals).expect("a rule for land")
    }

    /// The leading directions, as a set.
    #[inline(always)]
    pub fn leading(&self) -> u8 {
        if self.diagonals == Diagonals::Never { 0b0100_0100 } else { 0b1010_1010 }
    }

    const fn new(diagonals: Diagonals) -> Self {
        let mut turns = Self { diagonals, any: [0; 512], after: [[0; 512]; 8] };
        let mut i = 0;
        while i < 512 * 8 {
            let (around, direction) = (i / 8, Direction::from_bits(i as u64));
            turns.any[around] |= (allows(diagonals, around, direction) as u8) << direction.index();
            if i % 8 == 7 {
                let mut arrival = 0;
                while arrival < 8 {
                    let wanted = wanted(diagonals, around, Direction(arrival));
                    turns.after[arrival as usize][around] = wanted & turns.any[around];
                    arrival += 1;
                }
            }
            i += 1;
        }
        turns
    }
}

const fn is_land(around: Surroundings, direction: Direction) -> bool {
    let (down, right) = direction.offset();
    around >> (4 + 3 * down + right) & 1 == 1
}

const fn allows(diagonals: Diagonals, around: Surroundings, direction: Direction) -> bool {
    let sides = (is_land(around, direction.turned(-1)), is_land(around, direction.turned(1)));
    is_land(around, direction)
        && (direction.kind() != DOWN_RIGHT || diagonals.allow(sides.0, sides.1))
}

/// The directions that no walk of leading moves first reaches as cheaply without this cell.
const fn wanted(diagonals: Diagonals, around: Surroundings, arrival: Direction) -> u8 {
    let mut wanted = 1 << arrival.index();
    let mut side = -1;
    while side <= 1 {
        let (slightly, squarely) = (arrival.turned(side), arrival.turned(2 * side));
        let (slight, square) = (1 << slightly.index(), 1 << squarely.index());
        let open_behind = is_land(around, arrival.turned(3 * side));
        wanted |= match (diagonals, arrival.kind()) {
            (Diagonals::Never, DOWN) => square,
            (Diagonals::Always, DOWN_RIGHT) if !open_behind => slight | square,
            (_, DOWN_RIGHT) => slight,
            (Diagonals::Always, _) if !is_land(around, squarely) => slight,
            (Diagonals::Never | Diagonals::BothOpen, _) if !open_behind => slight | square,
            _ => 0,
        };
        side += 2;
    }
    wanted
}
