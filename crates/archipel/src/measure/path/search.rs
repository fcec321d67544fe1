//! The shortest walk between two cells of a plane: A* over jump points.
//!
//! Time and space follow the cells that the search marks: the corners of the shore and the tiles'
//! edges that lie near enough to the way.

use super::costs::Cheapest;
use super::heading::{Heading, Turns};
use super::marks::Marks;
use super::queue::{Entry, Queue};
use super::tiles::{Jump, Tile, Tiles};
use crate::{
    Cell, Grid, Result, Work,
    simd::{ones, vectorized},
};

/// A cell's mark is the cost of reaching it, above the heading that it was reached by.
const HEADING_BITS: u32 = 3;

/// Entries between two looks for a cancellation, and at the memory.
const CHECK_EVERY: u64 = 1 << 12;
const RESERVE_EVERY: u64 = 1 << 20;

/// One thread's search, which can be run for many pairs of cells.
pub(super) struct Search<'a> {
    grid: Grid,
    tiles: &'a Tiles<'a>,
    turns: &'a Turns,
    costs: &'a Cheapest,
    marks: Marks,
    queue: Queue,
    start: Cell,
    goal: Cell,
}

impl<'a> Search<'a> {
    pub fn new(grid: Grid, tiles: &'a Tiles<'a>, turns: &'a Turns, costs: &'a Cheapest) -> Self {
        let (marks, queue) = (Marks::new(grid), Queue::new(costs.scale));
        Self {
            grid,
            tiles,
            turns,
            costs,
            marks,
            queue,
            start: Cell::default(),
            goal: Cell::default(),
        }
    }

    /// Searches between two land cells, and gives the walk if there is one.
    pub fn run(&mut self, start: Cell, goal: Cell, work: &Work) -> Result<Option<Vec<Cell>>> {
        (self.start, self.goal) = (start, goal);
        self.marks.clear();
        self.queue.restart(self.costs.at_least(start, goal));
        self.improves(start, 0, Heading::EAST);
        self.enqueue(start, 0, Heading::EAST);
        Ok(vectorized!(_ => self.empty_queue(work))?.then(|| self.walk()))
    }

    /// The cells of the walk that was found.
    fn walk(&self) -> Vec<Cell> {
        let (mut cell, mut heading) = (self.goal, Heading::EAST);
        let mut cost = self.marks.get(cell) >> HEADING_BITS;
        let mut cells = vec![cell];
        while cell != self.start {
            // The cells that a jump passed over have no mark, or that of a dearer walk.
            let mark = self.marks.get(cell);
            if mark >> HEADING_BITS == cost {
                heading = Heading::from_bits(mark);
            }
            cell = heading.turned(4).advance(cell, 1, self.grid);
            cost -= self.costs.of(heading);
            cells.push(cell);
        }
        cells.reverse();
        cells
    }

    #[inline(always)]
    fn empty_queue(&mut self, work: &Work) -> Result<bool> {
        let mut count = 0;
        while let Some(Entry { key, mark, cell }) = self.queue.pop() {
            if cell == self.goal {
                return Ok(true);
            }
            count += 1;
            if count % CHECK_EVERY == 0 {
                work.check()?;
                if count % RESERVE_EVERY == 0 {
                    self.marks.reserve(work)?;
                }
            }
            if self.marks.get(cell) != mark {
                continue;
            }
            let (tile, cost) = (self.tiles.at(cell), mark >> HEADING_BITS);
            let after = &self.turns.after[Heading::from_bits(mark).index()];
            let choices = if cost > 0 { after } else { &self.turns.any };
            let headings = choices[tile.around(cell)];
            self.jump(tile, cell, cost, headings);
            for heading in ones((headings & self.turns.leading()).into()) {
                self.lead(cell, cost, Heading::from_bits(heading.into()), key);
            }
        }
        Ok(false)
    }

    /// Follows a leading heading, jumping to either side from each cell, while it stays about as
    /// promising as `key`.
    #[inline(always)]
    fn lead(&mut self, mut cell: Cell, mut cost: u64, heading: Heading, key: u64) {
        let stray = key + (STRAY << self.costs.scale);
        loop {
            cost += self.costs.of(heading);
            cell = heading.advance(cell, 1, self.grid);
            if !self.improves(cell, cost, heading) {
                return;
            }
            let tile = self.tiles.at(cell);
            let headings = self.turns.after[heading.index()][tile.around(cell)];
            let leads = headings & self.turns.leading();
            let forks = leads & !(1 << heading.index()) != 0;
            if forks || cell == self.goal || cost + self.costs.at_least(cell, self.goal) > stray {
                return self.enqueue(cell, cost, heading);
            }
            self.jump(tile, cell, cost, headings);
            if leads == 0 {
                return;
            }
        }
    }

    /// Jumps along each of `headings` that does not lead.
    #[inline(always)]
    fn jump(&mut self, tile: &Tile, cell: Cell, cost: u64, headings: u8) {
        for heading in ones((headings & !self.turns.leading()).into()) {
            let heading = Heading::from_bits(heading.into());
            let mut jump = tile.jump(cell, heading);
            if (cell.row == self.goal.row) | (cell.col == self.goal.col) {
                let ahead = cell.row.abs_diff(self.goal.row) + cell.col.abs_diff(self.goal.col);
                if ahead < jump.moves && heading.advance(cell, ahead, self.grid) == self.goal {
                    jump = Jump { moves: ahead, goes_on: true };
                }
            }
            if jump.goes_on {
                let cost = cost + u64::from(jump.moves) * self.costs.of(heading);
                self.offer(heading.advance(cell, jump.moves, self.grid), cost, heading);
            }
        }
    }

    #[inline(always)]
    fn offer(&mut self, cell: Cell, cost: u64, heading: Heading) {
        if self.improves(cell, cost, heading) {
            self.enqueue(cell, cost, heading);
        }
    }

    /// Marks `cell` if this is the cheapest way to it so far.
    #[inline(always)]
    fn improves(&mut self, cell: Cell, cost: u64, heading: Heading) -> bool {
        let old = self.marks.get_mut(cell);
        let improves = cost < *old >> HEADING_BITS;
        if improves {
            *old = mark(cost, heading);
        }
        improves
    }

    #[inline(always)]
    fn enqueue(&mut self, cell: Cell, cost: u64, heading: Heading) {
        let key = cost + self.costs.at_least(cell, self.goal);
        self.queue.push(Entry { key, mark: mark(cost, heading), cell });
    }
}

/// The longest moves by which a leading walk may fall behind the best before it waits its turn.
const STRAY: u64 = 6;

#[inline(always)]
fn mark(cost: u64, heading: Heading) -> u64 {
    cost << HEADING_BITS | heading.index() as u64
}
