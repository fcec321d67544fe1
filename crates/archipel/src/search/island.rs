//! One island's runs, linked to those they touch, and the moves allowed on them.

use std::ops::Range;

use super::{Cost, MoveCosts, neighbour};
use crate::{Cell, Connectivity, Error, Grid, Result, Run, Work};

/// The most runs that one island may have.
const MAX_RUNS: usize = 1 << 30;
const RUNS_PER_CHECK: usize = 1 << 19;

/// A cell of a [`LinkedIsland`]. These order as their cells do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RunCell {
    pub run: u32,
    pub col: u32,
}

/// The columns `first..=last` of a run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunPart {
    pub run: u32,
    pub first: u32,
    pub last: u32,
}

impl RunPart {
    pub fn cells(self) -> impl Iterator<Item = RunCell> {
        (self.first..=self.last).map(move |col| RunCell { run: self.run, col })
    }
}

/// A run, with the indices of those that it touches, the seam of a wrapped map aside.
#[derive(Clone, Debug)]
pub(crate) struct LinkedRun {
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
pub(crate) struct LinkedIsland<'a> {
    pub costs: &'a MoveCosts,
    runs: Vec<LinkedRun>,
    /// The index of each row's first run, from the island's first row to the one after its last.
    row_starts: Vec<u32>,
    cells: u64,
    /// The pairs of runs that touch.
    links: usize,
}

impl<'a> LinkedIsland<'a> {
    pub fn new(costs: &'a MoveCosts) -> Self {
        Self { costs, runs: Vec::new(), row_starts: Vec::new(), cells: 0, links: 0 }
    }

    /// Takes an island's runs, in row-major order. Time and space O(runs).
    pub fn load(&mut self, runs: &[Run], work: &Work) -> Result<()> {
        if runs.len() > MAX_RUNS {
            let count = runs.len();
            return Err(Error::too_large(format!(
                "an island has {count} runs of land, and the limit for a diameter is {MAX_RUNS}"
            )));
        }
        if runs.len() > self.runs.capacity() {
            work.reserve(size_of::<(LinkedRun, u32)>() as u64 * runs.len() as u64, "linking runs")?;
        }
        self.cells = 0;
        self.runs.clear();
        self.runs.reserve_exact(runs.len());
        let top = runs[0].row;
        self.row_starts.clear();
        self.row_starts.resize((runs[runs.len() - 1].row - top) as usize + 2, 0);
        for (index, chunk) in runs.chunks(RUNS_PER_CHECK).enumerate() {
            if index > 0 {
                work.check()?;
            }
            self.cells += chunk.iter().map(|run| u64::from(run.end - run.start)).sum::<u64>();
            for (count, run) in (self.runs.len() as u32 + 1..).zip(chunk) {
                self.row_starts[(run.row - top) as usize + 1] = count;
            }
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

    /// Whether the island is the same in every column, all the way round a wrapped map.
    pub fn is_full_band(&self) -> bool {
        let Grid { cols, wrap, .. } = self.grid();
        wrap && self.costs.projected.is_none()
            && self.cells == self.runs.len() as u64 * u64::from(cols)
    }

    /// The number of holes in the island, the seam of a wrapped map aside.
    pub fn lake_count(&self) -> u64 {
        (self.links + 1).saturating_sub(self.runs.len()) as u64
    }

    #[inline]
    pub fn runs(&self) -> &[LinkedRun] {
        &self.runs
    }

    /// The whole island, in row-major order.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = RunPart> + Clone {
        let runs = self.runs.iter().enumerate();
        runs.map(|(index, run)| RunPart { run: index as u32, first: run.first, last: run.last })
    }

    pub fn first_cell(&self) -> RunCell {
        RunCell { run: 0, col: self.runs[0].first }
    }

    #[inline]
    pub fn cell(&self, cell: RunCell) -> Cell {
        Cell::new(self.runs[cell.run as usize].row, cell.col)
    }

    /// The binary logarithm of about the cost of crossing a run of the mean length. A search takes
    /// costs that close to each other in whatever order suits it.
    pub fn run_cost_bits(&self) -> u32 {
        self.costs.dearest.ilog2() + self.cells.ilog2() - self.runs.len().ilog2()
    }

    /// Calls `each(to, direction)` on the moves from a cell.
    #[inline(always)]
    pub fn moves(&self, from: RunCell, each: impl FnMut(RunCell, (i32, i32))) {
        let run = &self.runs[from.run as usize];
        let open = {
            #[inline(always)]
            |(down, right): (i32, i32)| {
                let col = from.col.wrapping_add_signed(right);
                match down {
                    _ if col >= self.grid().cols => {
                        self.find(neighbour(self.grid(), self.cell(from), (down, right))?)
                    }
                    0 => (run.first..=run.last).contains(&col).then_some(RunCell { col, ..from }),
                    -1 => self.find_among(run.above.start as usize..run.above.end as usize, col),
                    _ => self.find_among(run.below.start as usize..run.below.end as usize, col),
                }
            }
        };
        self.costs.diagonals.moves(open, each);
    }

    /// Calls `each(col, to, cost)` on the moves from a run over the seam of a wrapped map.
    #[inline]
    pub fn seam_moves(&self, run: u32, mut each: impl FnMut(u32, RunCell, Cost)) {
        let Grid { cols, wrap, .. } = self.grid();
        let LinkedRun { row, first, last, .. } = self.runs[run as usize];
        for (col, edge, over) in [(first, 0, -1), (last, cols - 1, 1)] {
            if wrap && col == edge {
                self.moves(RunCell { run, col }, |to, direction| {
                    if direction.1 == over {
                        each(col, to, self.costs.of(Cell::new(row, col), direction));
                    }
                });
            }
        }
    }

    /// The indices of a row's runs.
    #[inline]
    pub fn row(&self, row: u32) -> Range<usize> {
        match self.row_starts.get(row.wrapping_sub(self.runs[0].row) as usize..) {
            Some(&[start, end, ..]) => start as usize..end as usize,
            _ => 0..0,
        }
    }

    /// Where a cell is, if it is on the island. Time O(log runs).
    pub fn find(&self, cell: Cell) -> Option<RunCell> {
        self.find_among(self.row(cell.row), cell.col)
    }

    #[inline(always)]
    fn find_among(&self, among: Range<usize>, col: u32) -> Option<RunCell> {
        let run = among.start + self.runs[among.clone()].partition_point(|run| run.last < col);
        (run < among.end && self.runs[run].first <= col).then_some(RunCell { run: run as u32, col })
    }
}
