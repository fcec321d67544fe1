//! One search from many islands, and the region of cells that each reaches first.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use foldhash::HashMap;

use super::{
    CostMap,
    sources::{paint_land, runs_of},
};
use crate::{
    Cell, Error, Grid, Result,
    search::{
        DIRECTIONS,
        fast::{CostTiles, Query, SIDE, START, Square},
        neighbour,
    },
    simd::{ones, vectorized},
};

/// The low bits of a mark, which say where a cell is reached from.
const PARENT_BITS: u32 = 4;
/// The bytes of sums that are held on any map. A larger one gets one for each cell.
const HELD: u64 = 48 << 20;

/// Each cell's nearest island, and the way there.
pub(super) struct Regions {
    grid: Grid,
    /// For each cell its island, or 0, and below that 1 plus the direction of its parent, or 0.
    marks: Vec<AtomicU32>,
}

/// The cheapest route between two islands that stays in their two regions.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub cost: f64,
    /// The lower number first.
    pub islands: [u32; 2],
    /// The move in which it passes from one region to the other.
    pub cells: [Cell; 2],
}

impl Meeting {
    /// Orders meetings by cost, and equal ones by their place.
    pub fn rank(&self) -> (u64, [Cell; 2]) {
        (self.cost.to_bits(), self.cells)
    }
}

impl CostMap {
    /// Searches from all the chosen islands at once, and finds where their regions meet.
    ///
    /// Every island's cheapest route to another is among the meetings, and so is a cheapest set of
    /// routes that joins them all (Mehlhorn, 1988).
    pub(super) fn meetings(
        &self,
        is_chosen: impl Fn(u32) -> bool + Sync,
    ) -> Result<(Regions, Vec<Meeting>)> {
        let (islands, work, cells) = (&self.islands, self.work(), self.moves.grid.cells());
        let start = |island| is_chosen(island).then_some(0.0);
        let sources = &|corner, sums: &mut _| paint_land(islands, corner, sums, start);
        let seeds = runs_of(islands).filter_map(|(run, island)| Some((run, start(island)?)));
        let mut search = CostTiles::new(&self.moves, HELD.max(cells));
        let query = Query::within(sources, f64::INFINITY, true);
        search.run(seeds, query, work)?;
        let regions = Regions::new(self, &search, query)?;

        work.begin("joining regions", Some(search.counts[0].into()));
        let sweeps = || self.moves.sweeps();
        let found = work.map_with(0..search.counts[0], 2 * cells, sweeps, |sweeps, row| {
            let mut best = HashMap::default();
            search.each_in_row(row, sources, sweeps, |corner, sums, _| {
                regions.meet(self, corner, sums, &mut best);
            });
            work.advance(1);
            work.reserve(
                3 * (best.len() * size_of::<Meeting>()) as u64,
                "the routes between islands",
            )?;
            Ok(best.into_values().collect::<Vec<_>>())
        })?;
        drop(search);
        Ok((regions, found.into_iter().flatten().collect()))
    }
}

impl Regions {
    /// The regions of a finished search from islands.
    pub fn new(map: &CostMap, search: &CostTiles, query: Query) -> Result<Self> {
        let (grid, work) = (map.moves.grid, map.work());
        if map.islands.count() >> (u32::BITS - PARENT_BITS) != 0 {
            return Err(Error::too_large(
                "the map has too many islands: with costs the limit is 268 million",
            ));
        }
        work.reserve(4 * grid.cells(), "each cell's nearest island")?;
        let regions = Self { grid, marks: bytemuck::zeroed_vec(grid.cells() as usize) };
        work.begin("tracing routes", Some(u64::from(search.counts[0]) + u64::from(grid.rows)));
        let (sweeps, cost) = (|| map.moves.sweeps(), 3 * grid.cells());
        work.map_with(work.far_apart(0..search.counts[0]), cost, sweeps, |sweeps, row| {
            search.each_in_row(row, query.sources, sweeps, |corner, sums, sweeps| {
                let mut islands = Square::of(0.0);
                paint_land(&map.islands, corner, &mut islands, |island| Some(island.into()));
                let marks = vectorized!(simd => {
                    map.moves.load(corner, sweeps);
                    let mut marks = sweeps.parents(simd, sums);
                    let known = sums.0.as_flattened().iter().zip(islands.0.as_flattened());
                    for (mark, (&sum, &island)) in marks.0.as_flattened_mut().iter_mut().zip(known) {
                        let parent = if sum <= query.limit { *mark } else { 0 };
                        *mark = if sum == START { (island as u32) << PARENT_BITS } else { parent };
                    }
                    marks
                });
                regions.note(corner, &marks);
            });
            work.advance(1);
            Ok(())
        })?;
        let height = crate::strip_height(grid.cols as usize);
        work.map(work.far_apart((0..grid.rows).step_by(height)), cost, |first| {
            for row in (first..grid.rows).take(height) {
                work.check()?;
                (0..grid.cols).for_each(|col| regions.inherit(Cell::new(row, col)));
                work.advance(1);
            }
            Ok(())
        })?;
        Ok(regions)
    }

    #[inline(always)]
    fn mark(&self, cell: Cell) -> &AtomicU32 {
        &self.marks[cell.row as usize * self.grid.cols as usize + cell.col as usize]
    }

    /// The marks of one of a tile's rows: those up to the map's edge, and the one over the seam.
    fn row_of_tile(&self, corner: Cell, row: usize) -> impl Iterator<Item = &AtomicU32> {
        let cols = self.grid.cols as usize;
        let marks = self.marks.chunks(cols).nth(corner.row as usize + row).unwrap_or_default();
        let over_seam = marks.first().filter(|_| self.grid.wrap);
        marks.iter().skip(corner.col as usize).chain(over_seam).take(SIDE)
    }

    /// Stores a tile's marks. A shared cell may have a parent in each tile, and the highest counts.
    fn note(&self, corner: Cell, marks: &Square<u32>) {
        let right = (self.grid.cols - corner.col).min(SIDE as u32 - 1) as usize;
        for (row, marks) in marks.0.iter().enumerate() {
            self.row_of_tile(corner, row).zip(marks).enumerate().for_each(
                |(col, (slot, &mark))| {
                    if row % (SIDE - 1) != 0 && col != 0 && col != right {
                        slot.store(mark, Relaxed);
                    } else if mark != 0 {
                        slot.fetch_max(mark, Relaxed);
                    }
                },
            );
        }
    }

    #[inline(always)]
    fn parent(&self, cell: Cell, mark: u32) -> Option<Cell> {
        let direction = (mark % (1 << PARENT_BITS)).checked_sub(1)?;
        neighbour(self.grid, cell, DIRECTIONS[direction as usize % 8])
    }

    /// Gives a cell, and its parents that lack one, the island that they lead to.
    #[inline(always)]
    fn inherit(&self, cell: Cell) {
        let (mut known, mut moves) = (cell, 0);
        let island = loop {
            let mark = self.mark(known).load(Relaxed);
            match self.parent(known, mark).filter(|_| mark >> PARENT_BITS == 0) {
                Some(parent) => (known, moves) = (parent, moves + 1),
                None => break mark >> PARENT_BITS,
            }
        };
        for cell in self.way_back(cell).take(moves) {
            let mark = self.mark(cell);
            mark.store(mark.load(Relaxed) | island << PARENT_BITS, Relaxed);
        }
    }

    /// The cells from one back to its island.
    #[inline(always)]
    pub fn way_back(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(cell), |&cell| self.parent(cell, self.mark(cell).load(Relaxed)))
    }

    /// Writes the islands of whole rows.
    pub fn fill(&self, first_row: u32, islands: &mut [u32]) {
        let marks = &self.marks[first_row as usize * self.grid.cols as usize..];
        for (island, mark) in islands.iter_mut().zip(marks) {
            *island = mark.load(Relaxed) >> PARENT_BITS;
        }
    }

    /// Keeps the best of a tile's moves between each two regions.
    fn meet(
        &self,
        map: &CostMap,
        corner: Cell,
        sums: &Square<f64>,
        best: &mut HashMap<[u32; 2], Meeting>,
    ) {
        // One more row and column, of no island.
        let mut islands = [[0; SIDE + 1]; SIDE + 1];
        for (row, islands) in islands[..SIDE].iter_mut().enumerate() {
            let marks = self.row_of_tile(corner, row).zip(islands);
            marks.for_each(|(mark, island)| *island = mark.load(Relaxed) >> PARENT_BITS);
        }
        let cell = |[row, col]: [usize; 2]| {
            Cell::new(corner.row + row as u32, (corner.col + col as u32) % self.grid.cols)
        };
        // The four moves in a square of cells, as rows and columns from its top left.
        for ends in [[[0, 0], [0, 1]], [[0, 0], [1, 0]], [[0, 0], [1, 1]], [[0, 1], [1, 0]]] {
            for row in 0..SIDE {
                let [one, other] = ends.map(|[down, right]| &islands[row + down][right..][..SIDE]);
                let differs =
                    |col: usize| (one[col] != other[col]) & (one[col].min(other[col]) != 0);
                for col in
                    ones((0..SIDE).fold(0, |bits, col| bits | u64::from(differs(col)) << col))
                {
                    let mut ends = ends.map(|[down, right]| [row + down, col as usize + right]);
                    ends.sort_by_key(|&[row, col]| islands[row][col]);
                    let (pair, cells) = (ends.map(|[row, col]| islands[row][col]), ends.map(cell));
                    let both = sums.0[ends[0][0]][ends[0][1]] + sums.0[ends[1][0]][ends[1][1]];
                    let known = best.get(&pair).map(Meeting::rank);
                    if known.is_some_and(|known| known.0 < both.to_bits())
                        || !map.moves.may_pass(cells)
                    {
                        continue;
                    }
                    let cost = both + map.moves.weight(cells[0], cells[1]);
                    let meeting = Meeting { cost, islands: pair, cells };
                    if known.is_none_or(|known| meeting.rank() < known) {
                        best.insert(pair, meeting);
                    }
                }
            }
        }
    }
}
