//! The shortest walk between two cells of a globe: A* over whole patches of cells.
//!
//! Every row has its own moves, so no cell can be jumped over. Instead a patch is filled at once
//! from its sides, with vector instructions, and again whenever a cost on a side falls.
//!
//! Time follows the cells that lie near enough to the way. Space follows those of the patches with
//! a shore, and only the sides of the others.

mod patch;

use std::{cmp::Reverse, collections::BinaryHeap};

use foldhash::HashMap;
use patch::{Costs, EAST, NORTH, Patch, Place, SIDE, SOUTH, STRIDE, WEST};

use super::{costs::Cheapest, heading::Heading};
use crate::{
    Cell, Globe, Islands, Result, Work,
    search::{Cost, MoveCosts, UNREACHED},
};

/// Patches whose promise differs by less than 2 to this power of the longest moves are taken
/// nearest first, so that few have to be filled again.
const WINDOW_BITS: u32 = 6;
const BYTES_PER_RESERVE: usize = 1 << 26;

/// Why a patch waits: the least cost that fell on its sides, and the least that a whole walk
/// through such a cell can cost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    cost: Cost,
    promise: Cost,
}

impl Offer {
    const NONE: Self = Self { cost: UNREACHED, promise: UNREACHED };

    fn with(self, other: Self) -> Self {
        Self { cost: self.cost.min(other.cost), promise: self.promise.min(other.promise) }
    }
}

/// One thread's search, which can be run for many pairs of cells. Patches go by their corners.
pub(super) struct GlobeSearch<'a> {
    islands: &'a Islands,
    globe: &'a Globe,
    moves: &'a MoveCosts,
    cheapest: &'a Cheapest,
    haversines: Vec<f64>,
    patches: HashMap<Cell, (Box<Patch>, Offer)>,
    /// By window of promise, and then by cost.
    queue: BinaryHeap<Reverse<(Cost, Offer, Cell)>>,
    sheet: Box<[Costs; SIDE]>,
    unreserved: usize,
    start: Cell,
    goal: Cell,
}

impl<'a> GlobeSearch<'a> {
    pub fn new(
        islands: &'a Islands,
        globe: &'a Globe,
        moves: &'a MoveCosts,
        cheapest: &'a Cheapest,
    ) -> Self {
        Self {
            islands,
            globe,
            moves,
            cheapest,
            haversines: (0..moves.grid.cols).map(|apart| globe.haversine(apart.into())).collect(),
            patches: HashMap::default(),
            queue: BinaryHeap::new(),
            sheet: Box::new([[UNREACHED; SIDE]; SIDE]),
            unreserved: 0,
            start: Cell::default(),
            goal: Cell::default(),
        }
    }

    /// Searches between two land cells, and gives the walk if there is one.
    pub fn run(&mut self, start: Cell, goal: Cell, work: &Work) -> Result<Option<Vec<Cell>>> {
        (self.start, self.goal) = (start, goal);
        self.patches.clear();
        self.queue.clear();
        self.offer(locate(start).0, Offer { cost: 0, promise: 0 });
        let (last_corner, (row, col)) = locate(goal);
        let mut best = UNREACHED;
        while let Some(Reverse((_, offer, corner))) = self.queue.pop() {
            let awaited = &mut self.patch(corner).1;
            if offer != *awaited || offer.promise >= best {
                continue;
            }
            *awaited = Offer::NONE;
            work.check()?;
            if self.unreserved >= BYTES_PER_RESERVE {
                self.unreserved = 0;
                work.reserve(2 * BYTES_PER_RESERVE as u64, "the rest of the search for a path")?;
            }
            self.fill(corner);
            if corner == last_corner {
                best = self.patches[&corner].0.costs(&self.sheet)[row][col];
            }
            for side in [NORTH, SOUTH, WEST, EAST] {
                self.pass_over(corner, side);
            }
        }
        (best < UNREACHED).then(|| self.walk(best, work)).transpose()
    }

    fn patch(&mut self, corner: Cell) -> &mut (Box<Patch>, Offer) {
        self.patches.entry(corner).or_insert_with(|| {
            let patch = Box::new(Patch::new(self.islands, corner));
            self.unreserved += patch.bytes();
            (patch, Offer::NONE)
        })
    }

    fn offer(&mut self, corner: Cell, offer: Offer) {
        let awaited = &mut self.patch(corner).1;
        let offer = offer.with(*awaited);
        if offer != std::mem::replace(awaited, offer) {
            let window = offer.promise.checked_shr(self.cheapest.scale + WINDOW_BITS).unwrap_or(0);
            self.queue.push(Reverse((window, offer, corner)));
        }
    }

    fn fill(&mut self, corner: Cell) {
        let (first_corner, place) = locate(self.start);
        let (patch, _) = self.patches.get_mut(&corner).expect("made when it was offered");
        patch.fill((corner == first_corner).then_some(place), self.moves, &mut self.sheet);
    }

    /// Hands the costs that fell along a side of the patch just filled to the patch beyond.
    fn pass_over(&mut self, corner: Cell, side: usize) {
        let Some(beyond) = self.beyond(corner, side) else { return };
        let (patch, _) = &self.patches[&corner];
        let (costs, mut line, mut offer) =
            (patch.costs(&self.sheet), patch.sides[side], Offer::NONE);
        for (place, known) in patch.along(side).zip(&mut line) {
            let cost = costs[place.0][place.1];
            if cost < *known {
                *known = cost;
                let promise = cost + self.at_least(patch.cell(place, self.moves.grid.cols));
                offer = offer.with(Offer { cost, promise });
            }
        }
        if offer != Offer::NONE {
            self.patch(corner).0.sides[side] = line;
            self.patch(beyond).0.sides[side ^ 1] = line;
            self.offer(beyond, offer);
        }
    }

    /// The corner of the patch that shares a side, if there is one.
    fn beyond(&self, Cell { row, col }: Cell, side: usize) -> Option<Cell> {
        let grid = self.moves.grid;
        let last_col = (grid.cols - 1) / STRIDE * STRIDE;
        match side {
            NORTH => Some(Cell::new(row.checked_sub(STRIDE)?, col)),
            SOUTH => (row + STRIDE < grid.rows).then_some(Cell::new(row + STRIDE, col)),
            WEST if col == 0 => grid.wrap.then_some(Cell::new(row, last_col)),
            WEST => Some(Cell::new(row, col - STRIDE)),
            _ if col == last_col => grid.wrap.then_some(Cell::new(row, 0)),
            _ => Some(Cell::new(row, col + STRIDE)),
        }
    }

    /// No more than the cost of any walk from `cell` to the goal.
    #[inline]
    fn at_least(&self, cell: Cell) -> Cost {
        let haversine = self.haversines[self.cheapest.cols_apart(cell, self.goal) as usize];
        let (here, there) = (self.globe.centre(cell.row), self.globe.centre(self.goal.row));
        let arc = self.globe.least_arc_squared(here.chord_squared(there, haversine)).sqrt();
        self.moves.cost_at_least(arc).max(self.cheapest.at_least(cell, self.goal) as Cost)
    }

    /// The walk to the goal, which costs `left`, traced back through one patch after another.
    fn walk(&mut self, mut left: Cost, work: &Work) -> Result<Vec<Cell>> {
        let mut cells = vec![self.goal];
        while left > 0 {
            work.check()?;
            let reached = cells.len();
            let mut holders = self.holders(cells[reached - 1]).into_iter();
            while cells.len() == reached {
                let (corner, place) = holders.next().expect("a cost comes from some patch");
                self.fill(corner);
                left = self.trace(corner, place, left, &mut cells);
            }
        }
        cells.reverse();
        Ok(cells)
    }

    /// The patches so far that hold a cell, which are up to four, and its place in each.
    fn holders(&self, cell: Cell) -> Vec<(Cell, Place)> {
        let (corner, (row, col)) = locate(cell);
        let north = self.beyond(corner, NORTH).filter(|_| row == 0).map(|north| (north, SIDE - 1));
        let mut holders = Vec::new();
        for (corner, row) in [(corner, row)].into_iter().chain(north) {
            if self.patches.contains_key(&corner) {
                holders.push((corner, (row, col)));
            }
            if let Some(west) = self.beyond(corner, WEST).filter(|_| col == 0) {
                holders.extend(self.patches.get(&west).map(|(patch, _)| (west, (row, patch.east))));
            }
        }
        holders
    }

    /// Follows the walk back as far as it stays in the patch just filled. Returns the cost left.
    fn trace(&self, corner: Cell, mut place: Place, mut left: Cost, cells: &mut Vec<Cell>) -> Cost {
        let ((patch, _), grid) = (&self.patches[&corner], self.moves.grid);
        let costs = patch.costs(&self.sheet);
        let earlier = |place: Place, left: Cost| {
            (0..8).find_map(|heading| {
                let to =
                    patch.step(place, Heading::from_bits(heading).offset(), grid.connectivity)?;
                // Unwrapped columns tell a move apart even where it returns to its own column.
                let [a, b] = [place, to].map(|place| patch.cell(place, u32::MAX));
                (costs[to.0][to.1] + self.moves.between(a, b) == left).then_some(to)
            })
        };
        while let Some(to) = earlier(place, left) {
            (place, left) = (to, costs[to.0][to.1]);
            cells.push(patch.cell(place, grid.cols));
        }
        left
    }
}

/// The corner of the patch that holds a cell, other than on its south or east side, and its place.
fn locate(Cell { row, col }: Cell) -> (Cell, Place) {
    let (down, right) = (row % STRIDE, col % STRIDE);
    (Cell::new(row - down, col - right), (down as usize, right as usize))
}
