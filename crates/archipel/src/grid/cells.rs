//! Cells, and how they neighbour each other.

use std::fmt;

use crate::{Error, Result};

/// The most rows, or columns, that a map may have.
pub const MAX_SIDE: u32 = i32::MAX as u32;

/// A position, from 0 at the top left. Cells order by row, then by column.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
)]
pub struct Cell {
    /// Counted downward.
    pub row: u32,
    /// Counted rightward.
    pub col: u32,
}

impl Cell {
    /// The cell in `row` and `col`.
    pub const fn new(row: u32, col: u32) -> Self {
        Self { row, col }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.row, self.col)
    }
}

/// Which cells count as neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Connectivity {
    /// Those that share a side.
    #[default]
    Four,
    /// Those that share a side or a corner.
    Eight,
}

impl Connectivity {
    /// The fewest moves between cells this many rows and columns apart, over open ground.
    #[inline]
    pub fn steps(self, rows_apart: u32, cols_apart: u32) -> u32 {
        match self {
            Self::Four => rows_apart + cols_apart,
            Self::Eight => rows_apart.max(cols_apart),
        }
    }
}

impl TryFrom<i64> for Connectivity {
    type Error = Error;

    fn try_from(neighbours: i64) -> Result<Self> {
        match neighbours {
            4 => Ok(Self::Four),
            8 => Ok(Self::Eight),
            other => Err(Error::wrong_call(format!("connectivity must be 4 or 8, not {other}"))),
        }
    }
}

/// A map's size, and how its cells connect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// The number of rows, at most [`MAX_SIDE`].
    pub rows: u32,
    /// The number of columns, at most [`MAX_SIDE`].
    pub cols: u32,
    /// Which cells are neighbours.
    pub connectivity: Connectivity,
    /// Whether the east edge meets the west edge.
    pub wrap: bool,
}

impl Grid {
    /// A grid of this size, if it is within [`MAX_SIDE`].
    pub fn new(rows: u64, cols: u64, connectivity: Connectivity, wrap: bool) -> Result<Self> {
        Ok(Self { rows: side(rows, "rows")?, cols: side(cols, "columns")?, connectivity, wrap })
    }

    /// The number of cells.
    pub fn cells(&self) -> u64 {
        u64::from(self.rows) * u64::from(self.cols)
    }

    /// The top left and bottom right cells, which are a path's ends unless others are given.
    pub fn corners(&self) -> [Cell; 2] {
        [Cell::new(0, 0), Cell::new(self.rows.saturating_sub(1), self.cols.saturating_sub(1))]
    }

    /// Whether `cell` is on the map.
    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols
    }

    /// The shortest move from column `from` to column `to`, eastward positive. It crosses the
    /// seam of a wrapped map only if that is strictly shorter.
    #[inline]
    pub fn col_offset(&self, from: u32, to: u32) -> i64 {
        let (direct, cols) = (i64::from(to) - i64::from(from), i64::from(self.cols));
        if self.wrap && 2 * direct.abs() > cols { direct - direct.signum() * cols } else { direct }
    }
}

/// Checks a count of rows or columns against [`MAX_SIDE`].
pub(crate) fn side(length: u64, of: &str) -> Result<u32> {
    u32::try_from(length).ok().filter(|&length| length <= MAX_SIDE).ok_or_else(|| {
        Error::too_large(format!("the map has {length} {of}, and the limit is {MAX_SIDE}"))
    })
}
