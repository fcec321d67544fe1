//! One island's runs, linked to those they touch, and the moves allowed on them.

use std::ops::Range;

use super::{Cost, MoveCosts};
use crate::{Cell, Connectivity, Error, Grid, Result, Run, Work};

/// The most runs that one island may have.
const MAX_RUNS: usize = 1 << 30;
const RUNS_PER_CHECK: usize = 1 << 19;

/// Rows down and columns right. The first four are not diagonal.
const DIRECTIONS: [(i32, i32); 8] =
    [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];

/// A cell of a [`Terrain`]. Spots order as their cells do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spot {
    pub run: u32,
    pub col: u32,
}

/// The columns `first..=last` of a run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch {
    pub run: u32,
    pub first: u32,
    pub last: u32,
}

impl Stretch {
    pub fn spots(self) -> impl Iterator<Item = Spot> {
        (self.first..=self.last).map(move |col| Spot { run: self.run, col })
    }
}

/// A run, with the indices of those that it touches, the seam of a wrapped map aside.
#[derive(Clone, Debug)]
pub(super) struct LinkedRun {
    pub row: u32,
    pub first: u32,
    pub last: u32,
    above: Range<u32>,
    below: Range<u32>,
}

impl LinkedRun {
    /// The runs that it touches in the row above, and in the row below.
    #[inline]
    pub fn touching(&self) -> [Range<u32>; 2] {
        [self.above.clone(), self.below.clone()]
    }

    /// The first and last column that two runs have in common.
    #[inline]
    pub fn shared_with(&self, other: &Self) -> (u32, u32) {
        (self.first.max(other.first), self.last.min(other.last))
    }
}

/// An island, ready to be searched. Loading another reuses the memory.
pub(crate) struct Terrain<'a> {
    pub costs: &'a MoveCosts,
    runs: Vec<LinkedRun>,
    cells: u64,
    /// The pairs of runs that touch.
    links: usize,
}

impl<'a> Terrain<'a> {
    pub fn new(costs: &'a MoveCosts) -> Self {
        Self { costs, runs: Vec::new(), cells: 0, links: 0 }
    }

    /// Takes an island's runs, in row-major order. Time and space O(runs).
    pub fn load(&mut self, runs: &[Run], work: &Work) -> Result<()> {
        if runs.len() > MAX_RUNS {
            let count = runs.len();
            return Err(Error::too_large(format!(
                "an island has {count} runs of land, and the limit for a diameter is {MAX_RUNS}"
            )));
        }
        work.reserve((runs.len() * size_of::<LinkedRun>()) as u64, "linking an island's runs")?;
        self.cells = 0;
        self.runs.clear();
        self.runs.reserve(runs.len());
        for (index, chunk) in runs.chunks(RUNS_PER_CHECK).enumerate() {
            if index > 0 {
                work.check()?;
            }
            self.cells += chunk.iter().map(|run| u64::from(run.end - run.start)).sum::<u64>();
            self.runs.extend(chunk.iter().map(|run| LinkedRun {
                row: run.row,
                first: run.start,
                last: run.end - 1,
                above: 0..0,
                below: 0..0,
            }));
        }

        // A merge of the runs with themselves one row down, which meets every touching pair.
        let reach = u64::from(self.grid().connectivity == Connectivity::Eight);
        let place = |row: u32, col: u32| u64::from(row) << 32 | u64::from(col);
        let link = |range: &mut Range<u32>, run: usize| {
            let run = run as u32;
            *range = if range.end == 0 { run } else { range.start }..run + 1;
        };
        let (mut upper, mut lower) = (0, 1);
        self.links = 0;
        while let Some(low) = runs.get(lower) {
            if (upper + lower).is_multiple_of(RUNS_PER_CHECK) {
                work.check()?;
            }
            let up = runs[upper];
            let (up_end, low_end) = (place(up.row + 1, up.end), place(low.row, low.end));
            if place(up.row + 1, up.start) < low_end + reach
                && place(low.row, low.start) < up_end + reach
            {
                link(&mut self.runs[upper].below, lower);
                link(&mut self.runs[lower].above, upper);
                self.links += 1;
            }
            upper += usize::from(up_end <= low_end);
            lower += usize::from(up_end > low_end);
        }
        Ok(())
    }

    #[inline]
    pub fn grid(&self) -> Grid {
        self.costs.grid
    }

    pub fn cell_count(&self) -> u64 {
        self.cells
    }

    /// Whether the island fills its rows all the way round a wrapped map.
    pub fn is_full_band(&self) -> bool {
        let Grid { cols, wrap, .. } = self.grid();
        wrap && self.cells == self.runs.len() as u64 * u64::from(cols)
    }

    /// The number of holes in the island, the seam of a wrapped map aside.
    pub(super) fn lake_count(&self) -> u64 {
        (self.links + 1).saturating_sub(self.runs.len()) as u64
    }

    #[inline]
    pub(super) fn runs(&self) -> &[LinkedRun] {
        &self.runs
    }

    /// The whole island, in row-major order.
    pub fn stretches(&self) -> impl ExactSizeIterator<Item = Stretch> {
        let runs = self.runs.iter().enumerate();
        runs.map(|(index, run)| Stretch { run: index as u32, first: run.first, last: run.last })
    }

    pub fn first_spot(&self) -> Spot {
        Spot { run: 0, col: self.runs[0].first }
    }

    #[inline]
    pub fn cell(&self, spot: Spot) -> Cell {
        Cell::new(self.runs[spot.run as usize].row, spot.col)
    }

    /// The binary logarithm of about the cost of crossing a run of the mean length. A search takes
    /// costs that close to each other in whatever order suits it.
    pub(super) fn run_cost_bits(&self) -> u32 {
        self.costs.dearest().ilog2() + self.cells.ilog2() - self.runs.len().ilog2()
    }

    /// The directions in which a walk may move.
    #[inline]
    pub(super) fn directions(&self) -> &'static [(i32, i32)] {
        &DIRECTIONS[..if self.costs.has_diagonals() { 8 } else { 4 }]
    }

    /// Where a move leads and what it costs, if it is allowed. Under connectivity 4 a diagonal
    /// needs both cells beside it.
    #[inline(always)]
    pub(super) fn step(&self, from: Spot, (down, right): (i32, i32)) -> Option<(Spot, Cost)> {
        if down != 0 && right != 0 && self.grid().connectivity == Connectivity::Four {
            self.neighbour(from, 0, right)?;
            self.neighbour(from, down, 0)?;
        }
        let to = self.neighbour(from, down, right)?;
        Some((to, self.costs.between(self.cell(from), self.cell(to))))
    }

    /// Calls `each(col, to, cost)` on the moves from a run over the seam of a wrapped map.
    #[inline]
    pub(super) fn seam_moves(&self, run: u32, mut each: impl FnMut(u32, Spot, Cost)) {
        let Grid { cols, wrap, .. } = self.grid();
        let LinkedRun { first, last, .. } = self.runs[run as usize];
        if !wrap || (first > 0 && last < cols - 1) {
            return;
        }
        for &(down, right) in self.directions() {
            let col = match right {
                -1 if first == 0 => first,
                1 if last == cols - 1 => last,
                _ => continue,
            };
            if let Some((to, cost)) = self.step(Spot { run, col }, (down, right)) {
                each(col, to, cost);
            }
        }
    }

    #[inline(always)]
    fn neighbour(&self, from: Spot, down: i32, right: i32) -> Option<Spot> {
        let (run, col) = (&self.runs[from.run as usize], from.col.wrapping_add_signed(right));
        if col >= self.grid().cols {
            return self.over_seam(run.row.checked_add_signed(down)?, right);
        }
        let among = match down {
            0 => return (run.first..=run.last).contains(&col).then_some(Spot { col, ..from }),
            -1 => &run.above,
            _ => &run.below,
        };
        let found = self.reaching(among.clone(), col);
        (found < among.end && self.runs[found as usize].first <= col)
            .then_some(Spot { run: found, col })
    }

    /// The first of some runs of one row that does not end before `col`.
    #[inline]
    pub(super) fn reaching(&self, among: Range<u32>, col: u32) -> u32 {
        let runs = &self.runs[among.start as usize..among.end as usize];
        among.start + runs.partition_point(|run| run.last < col) as u32
    }

    fn over_seam(&self, row: u32, right: i32) -> Option<Spot> {
        let Grid { cols, wrap, .. } = self.grid();
        self.spot(Cell::new(row, wrap.then_some(if right > 0 { 0 } else { cols - 1 })?))
    }

    /// Where a cell is, if it is on the island. Time O(log runs).
    pub(super) fn spot(&self, Cell { row, col }: Cell) -> Option<Spot> {
        let index = self.runs.partition_point(|run| (run.row, run.last) < (row, col));
        let run = self.runs.get(index)?;
        (run.row == row && run.first <= col).then_some(Spot { run: index as u32, col })
    }
}
