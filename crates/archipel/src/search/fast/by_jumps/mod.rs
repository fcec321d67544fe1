//! The shortest walk between two cells of a plane: A* over jump points. It crosses open
//! ground without visiting its cells.
//!
//! Time and space follow the cells that the search marks: the corners of the shore and the tiles'
//! edges that lie near enough to the way.

mod stops;
mod turns;

pub(crate) use stops::StopTiles;
use stops::{Jump, Tile};
use turns::{Direction, Turns};

use crate::{
    Cell, Islands, Result, Work,
    search::{Allowance, MoveCosts, PAGE, Pages, Queue, forward},
    simd::{ones, vectorized},
    work::Pace,
};

/// A cell's mark is the cost of reaching it, above the direction that it was reached in.
const DIRECTION_BITS: u32 = 3;
const UNMARKED: u64 = u64::MAX;
/// The longest moves by which a leading walk may fall behind the best before it waits its turn.
const STRAY: u64 = 6;

/// One thread's memory, for one search after another.
#[derive(Default)]
pub(crate) struct JumpSearch {
    pages: Pages,
    marks: Vec<u64>,
    /// Cells and their marks, by the least that a walk through them can cost.
    queue: Queue<(Cell, u64)>,
    allowance: Allowance,
}

/// One search.
struct Query<'a> {
    memory: &'a mut JumpSearch,
    land: &'a Islands,
    tiles: &'a StopTiles,
    turns: &'a Turns,
    costs: &'a MoveCosts,
    /// The cost of each kind of move.
    moves: [u64; 4],
    /// The pages along a row of them. Each is a square of 8 × 8 cells.
    across: usize,
    goal: Cell,
}

impl JumpSearch {
    /// The shortest walk between two cells of land, if there is one.
    pub fn walk(
        &mut self,
        (land, tiles): (&Islands, &StopTiles),
        costs: &MoveCosts,
        [start, goal]: [Cell; 2],
        work: &Work,
    ) -> Result<Option<Vec<Cell>>> {
        let across = costs.grid.cols.div_ceil(8) as usize;
        self.pages.reset(across * costs.grid.rows.div_ceil(8) as usize * PAGE, work)?;
        self.marks.clear();
        self.marks.resize(PAGE, UNMARKED);
        self.queue.clear();
        let (turns, moves) = (Turns::of(costs.diagonals), costs.row(0).map(|cost| cost as u64));
        let mut query = Query { memory: self, land, tiles, turns, costs, moves, across, goal };
        query.offer(start, 0, Direction::EAST);
        vectorized!(_ => query.run(work))?.then(|| forward(query.walk_back(), work)).transpose()
    }
}

impl Query<'_> {
    /// The cells of the walk that was found, from the goal on.
    fn walk_back(&self) -> impl Iterator<Item = Cell> {
        let (mut cost, mut direction) = (self.mark(self.goal) >> DIRECTION_BITS, Direction::EAST);
        std::iter::successors(Some(self.goal), move |&cell| {
            // The cells that a jump passed over have no mark, or that of a dearer walk.
            let mark = self.mark(cell);
            if mark >> DIRECTION_BITS == cost {
                direction = Direction::from_bits(mark);
            }
            cost = cost.checked_sub(self.moves[direction.kind()])?;
            Some(direction.turned(4).advance(cell, 1, self.costs.grid))
        })
    }

    /// Whether the goal is reached.
    #[inline(always)]
    fn run(&mut self, work: &Work) -> Result<bool> {
        let mut pace = Pace::default();
        while let Some((key, (cell, mark))) = self.memory.queue.pop() {
            if cell == self.goal {
                return Ok(true);
            } else if self.mark(cell) != mark {
                continue;
            }
            let JumpSearch { marks, queue, allowance, .. } = self.memory;
            // Only the marks and the queue double.
            allowance
                .cover(size_of_val(&marks[..]) + queue.bytes() + self.tiles.bytes() / 4, work)?;
            pace.step(16, work)?;
            let (tile, cost) = (self.tiles.at(self.land, cell), mark >> DIRECTION_BITS);
            let after = &self.turns.after[Direction::from_bits(mark).index()];
            let choices = if cost > 0 { after } else { &self.turns.any };
            let directions = choices[tile.around(cell)];
            self.jump(tile, cell, cost, directions);
            for direction in ones((directions & self.turns.leading()).into()) {
                self.lead(cell, cost, Direction::from_bits(direction.into()), key);
            }
        }
        Ok(false)
    }

    /// Follows a leading direction, jumping to either side from each cell, while it stays about as
    /// promising as `key`.
    #[inline(always)]
    fn lead(&mut self, mut cell: Cell, mut cost: u64, direction: Direction, key: u64) {
        let stray = key + STRAY * self.costs.dearest as u64;
        loop {
            cost += self.moves[direction.kind()];
            cell = direction.advance(cell, 1, self.costs.grid);
            if !self.improves(cell, cost, direction) {
                return;
            }
            let tile = self.tiles.at(self.land, cell);
            let directions = self.turns.after[direction.index()][tile.around(cell)];
            let leads = directions & self.turns.leading();
            let forks = leads & !(1 << direction.index()) != 0;
            if forks || cell == self.goal || self.key(cell, cost) > stray {
                return self.enqueue(cell, cost, direction);
            }
            self.jump(tile, cell, cost, directions);
            if leads == 0 {
                return;
            }
        }
    }

    /// Jumps along each of `directions` that does not lead.
    #[inline(always)]
    fn jump(&mut self, tile: &Tile, cell: Cell, cost: u64, directions: u8) {
        for direction in ones((directions & !self.turns.leading()).into()) {
            let direction = Direction::from_bits(direction.into());
            let mut jump = tile.jump(cell, direction);
            if (cell.row == self.goal.row) | (cell.col == self.goal.col) {
                let ahead = cell.row.abs_diff(self.goal.row) + cell.col.abs_diff(self.goal.col);
                if ahead < jump.moves
                    && direction.advance(cell, ahead, self.costs.grid) == self.goal
                {
                    jump = Jump { moves: ahead, goes_on: true };
                }
            }
            if jump.goes_on {
                let cost = cost + u64::from(jump.moves) * self.moves[direction.kind()];
                self.offer(direction.advance(cell, jump.moves, self.costs.grid), cost, direction);
            }
        }
    }

    #[inline(always)]
    fn offer(&mut self, cell: Cell, cost: u64, direction: Direction) {
        if self.improves(cell, cost, direction) {
            self.enqueue(cell, cost, direction);
        }
    }

    /// Marks `cell` if this is the cheapest way to it so far.
    #[inline(always)]
    fn improves(&mut self, cell: Cell, cost: u64, direction: Direction) -> bool {
        let (node, JumpSearch { pages, marks, .. }) = (self.node(cell), &mut *self.memory);
        let slot = pages.own_slot(node, |len| marks.resize(len, UNMARKED));
        let old = &mut marks[slot];
        let improves = cost < *old >> DIRECTION_BITS;
        if improves {
            *old = mark(cost, direction);
        }
        improves
    }

    #[inline(always)]
    fn enqueue(&mut self, cell: Cell, cost: u64, direction: Direction) {
        self.memory.queue.push(self.key(cell, cost), (cell, mark(cost, direction)));
    }

    #[inline(always)]
    fn key(&self, cell: Cell, cost: u64) -> u64 {
        cost + self.costs.least_by_moves(cell, self.goal) as u64
    }

    #[inline(always)]
    fn node(&self, cell: Cell) -> usize {
        let (row, col) = (cell.row as usize, cell.col as usize);
        (row / 8 * self.across + col / 8) * PAGE + row % 8 * 8 + col % 8
    }

    #[inline(always)]
    fn mark(&self, cell: Cell) -> u64 {
        self.memory.marks[self.memory.pages.slot(self.node(cell))]
    }
}

#[inline(always)]
fn mark(cost: u64, direction: Direction) -> u64 {
    cost << DIRECTION_BITS | direction.index() as u64
}
