//! The eight headings, and which of them a shortest walk needs to try next.

use crate::{Cell, Connectivity, Grid, Metric};

/// One of the eight moves, counted clockwise from east. The odd ones are diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Heading(u8);

/// Which of a row's [`Moves`](crate::Moves) a heading makes.
#[derive(Clone, Copy)]
pub(super) enum Axis {
    Across,
    Down,
    Diagonal,
}

const OFFSETS: &[(i32, i32); 8] =
    &[(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

impl Heading {
    pub const EAST: Self = Self(0);

    /// The heading in the lowest three bits.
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

    #[inline(always)]
    pub const fn axis(self) -> Axis {
        const AXES: &[Axis; 4] = &[Axis::Across, Axis::Diagonal, Axis::Down, Axis::Diagonal];
        AXES[self.index() % 4]
    }

    #[inline(always)]
    pub const fn is_diagonal(self) -> bool {
        self.0 & 1 == 1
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

/// Which diagonal moves a walk may make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Diagonals {
    None,
    /// Those with land on both sides.
    Clear,
    All,
}

/// The land in the 3 × 3 cells around a cell, in row-major order from the lowest bit.
pub(super) type Surroundings = usize;

/// For each [`Surroundings`], a set of headings as a bit for each index.
pub(super) type Choices = [u8; 512];

/// The headings to try from a cell.
///
/// Of all the equally short walks across open ground, it is enough to follow the one that makes
/// its *leading* moves first: the diagonal ones, or the vertical ones where there are none. Such a
/// walk turns in any other way only at a corner of the shore.
pub(super) struct Turns {
    pub diagonals: Diagonals,
    /// Every move that is allowed.
    pub any: Choices,
    /// The moves worth making after each heading.
    pub after: [Choices; 8],
}

impl Turns {
    pub fn of(connectivity: Connectivity, metric: &Metric) -> &'static Self {
        static TURNS: [Turns; 3] =
            [Turns::new(Diagonals::None), Turns::new(Diagonals::Clear), Turns::new(Diagonals::All)];
        match (connectivity, metric) {
            (Connectivity::Four, Metric::Steps) => &TURNS[0],
            (Connectivity::Four, Metric::Euclidean(_)) => &TURNS[1],
            (Connectivity::Eight, _) => &TURNS[2],
        }
    }

    /// The leading headings, as a set.
    #[inline(always)]
    pub fn leading(&self) -> u8 {
        if self.diagonals == Diagonals::None { 0b0100_0100 } else { 0b1010_1010 }
    }

    const fn new(diagonals: Diagonals) -> Self {
        let mut turns = Self { diagonals, any: [0; 512], after: [[0; 512]; 8] };
        let mut i = 0;
        while i < 512 * 8 {
            let (around, heading) = (i / 8, Heading::from_bits(i as u64));
            turns.any[around] |= (allows(diagonals, around, heading) as u8) << heading.index();
            if i % 8 == 7 {
                let mut arrival = 0;
                while arrival < 8 {
                    let wanted = wanted(diagonals, around, Heading(arrival));
                    turns.after[arrival as usize][around] = wanted & turns.any[around];
                    arrival += 1;
                }
            }
            i += 1;
        }
        turns
    }
}

const fn is_land(around: Surroundings, heading: Heading) -> bool {
    let (down, right) = heading.offset();
    around >> (4 + 3 * down + right) & 1 == 1
}

const fn allows(diagonals: Diagonals, around: Surroundings, heading: Heading) -> bool {
    let clear = is_land(around, heading.turned(-1)) && is_land(around, heading.turned(1));
    is_land(around, heading)
        && match diagonals {
            _ if !heading.is_diagonal() => true,
            Diagonals::None => false,
            Diagonals::Clear => clear,
            Diagonals::All => true,
        }
}

/// The headings that no walk of leading moves first reaches as cheaply without this cell.
const fn wanted(diagonals: Diagonals, around: Surroundings, arrival: Heading) -> u8 {
    let mut wanted = 1 << arrival.index();
    let mut side = -1;
    while side <= 1 {
        let (slightly, squarely) = (arrival.turned(side), arrival.turned(2 * side));
        let (slight, square) = (1 << slightly.index(), 1 << squarely.index());
        let open_behind = is_land(around, arrival.turned(3 * side));
        wanted |= match (diagonals, arrival.axis()) {
            (Diagonals::None, Axis::Down) => square,
            (Diagonals::All, Axis::Diagonal) if !open_behind => slight | square,
            (_, Axis::Diagonal) => slight,
            (Diagonals::All, _) if !is_land(around, squarely) => slight,
            (Diagonals::None | Diagonals::Clear, _) if !open_behind => slight | square,
            _ => 0,
        };
        side += 2;
    }
    wanted
}
