//! The search over costs, a tile at a time. It uses vector instructions and threads, which
//! [`Search`](crate::search::Search) does not. The `costs` benchmark sets it against heap searches.
//!
//! Neighbouring tiles share their last row or column, so every move lies within a tile. A tile is
//! visited whenever a shared cell has improved, the cheapest first. Whatever the order of the
//! visits, the sums settle on the same values.

mod sweeps;
mod visit;

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

pub(crate) use sweeps::{SIDE, START, Square, Sweeps, growth};
pub(crate) use visit::STRIDE;
use visit::{FAR, Held, Paint, Visit, tile_counts};

use crate::{Cell, Result, Run, Work, search::CostMoves, simd::ones, work::Pace};

/// More threads than this would wait for the queue.
const MOST_THREADS: usize = 8;
/// How long a thread sleeps when there is no tile for it.
const NAP: Duration = Duration::from_micros(30);
/// The visits between two looks at the watcher, and the new tiles between two at the free memory.
const CHECK_EVERY: u32 = 256;
const RESERVE_EVERY: usize = 1 << 14;

/// What to search for.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub sources: Paint<'a>,
    /// The sums are right where they, with the estimate, are at most this. Others may be too high.
    pub limit: f64,
    /// A cell whose sum becomes the limit.
    pub goal: Option<Cell>,
    /// No more than what is still to come from any cell of the tile with this corner.
    pub estimate: &'a (dyn Fn(Cell) -> f64 + Sync),
    /// Whether this is the only search, which uses the threads and reports tiles as progress.
    pub alone: bool,
}

impl<'a> Query<'a> {
    pub fn within(sources: Paint<'a>, limit: f64, alone: bool) -> Self {
        Self { sources, limit, goal: None, estimate: &|_| 0.0, alone }
    }
}

struct Tile {
    /// Its row and column among the tiles.
    place: [u32; 2],
    /// The best known along its top and its left, which its neighbours there share.
    shared: [[f64; SIDE]; 2],
    /// A bit for each cell of its four sides that has improved since its last visit began.
    news: [u32; 4],
    /// The least sum that it was ever given.
    least: f64,
    /// The least key of what it was given since its last visit began.
    key: f64,
    estimate: f64,
    has_sources: bool,
    visited: bool,
    busy: bool,
    held: Option<Box<Held>>,
}

/// The cheapest sums from some sources. Memory, and the time to start again, follow the tiles reached.
pub(crate) struct CostTiles {
    pub moves: Arc<CostMoves>,
    /// The tiles in a column and in a row.
    pub counts: [u32; 2],
    /// Each tile's index in `tiles` plus 1, or 0.
    slots: Vec<u32>,
    tiles: Vec<Tile>,
    /// Keys and indices. Threads and estimates make keys fall, so a radix heap would not do.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    /// The tiles that hold their sums, oldest first, and how many may. The others' sums are found
    /// again from their sides.
    holding: VecDeque<u32>,
    most_held: usize,
    spare: Vec<Box<Held>>,
    spare_sweeps: Vec<Box<Sweeps>>,
    limit: f64,
    busy: usize,
}

impl CostTiles {
    /// A search that keeps up to `bytes` of sums, and 0.6 bytes for each cell that it reaches.
    pub fn new(moves: &Arc<CostMoves>, bytes: u64) -> Self {
        let counts = tile_counts(moves.grid);
        Self {
            moves: moves.clone(),
            counts,
            slots: vec![0; counts[0] as usize * counts[1] as usize],
            tiles: Vec::new(),
            queue: BinaryHeap::new(),
            holding: VecDeque::new(),
            most_held: (bytes / size_of::<Held>() as u64) as usize,
            spare: Vec::new(),
            spare_sweeps: Vec::new(),
            limit: FAR,
            busy: 0,
        }
    }

    /// Searches anew. `seeds` cover the query's sources, each with the least sum that they start at.
    pub fn run(
        &mut self,
        seeds: impl Iterator<Item = (Run, f64)>,
        query: Query,
        work: &Work,
    ) -> Result<()> {
        while let Some(tile) = self.tiles.pop() {
            let number = self.number(tile.place);
            self.slots[number] = 0;
            self.spare.extend(tile.held);
        }
        self.queue.clear();
        self.holding.clear();
        (self.limit, self.busy) = (query.limit, 0);
        if query.alone {
            work.begin("searching the map", Some(self.slots.len() as u64));
        }
        let mut pace = Pace::default();
        for (run, start) in seeds {
            pace.step(1, work)?;
            let [row, first] = self.place_of(Cell::new(run.row, run.start));
            for col in first..=self.place_of(Cell::new(run.row, run.end - 1))[1] {
                let index = self.index([row, col], &query, work)?;
                self.tiles[index].has_sources = true;
                self.wake(index, start);
            }
        }
        let (moves, cells) = (self.moves.clone(), self.moves.grid.cells());
        let threads = if query.alone { work.threads().min(MOST_THREADS) } else { 1 };
        let shared = Mutex::new(self);
        work.map(0..threads, 4 * cells, |_| {
            let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
            let spare = lock().spare_sweeps.pop();
            let mut sweeps = spare.unwrap_or_else(|| moves.sweeps());
            let result = Self::take_part(&shared, &moves, &mut sweeps, &query, work);
            let mut search = lock();
            search.spare_sweeps.push(sweeps);
            result.inspect_err(|_| search.limit = -1.0)
        })?;
        Ok(())
    }

    /// Visits tiles until none is left.
    fn take_part(
        shared: &Mutex<&mut Self>,
        moves: &CostMoves,
        sweeps: &mut Sweeps,
        query: &Query,
        work: &Work,
    ) -> Result<()> {
        let (mut visit, mut next, mut turns, mut new_tiles) = (Visit::default(), None, 0, 0);
        loop {
            let mut search = shared.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(index) = next {
                search.finish(index, &mut visit, query, work)?;
            }
            next = search.begin(&mut visit, &mut new_tiles);
            let is_over = next.is_none() && (search.busy == 0 || search.limit < 0.0);
            drop(search);
            turns += 1;
            if is_over || turns % CHECK_EVERY == 0 {
                work.check()?;
                if query.alone {
                    work.advance(std::mem::take(&mut new_tiles));
                }
            }
            match next {
                Some(_) => visit.run(moves, query.sources, sweeps),
                None if is_over => return Ok(()),
                None => std::thread::sleep(NAP),
            }
        }
    }

    /// Takes the next tile from the queue, if there is one, and prepares its visit.
    fn begin(&mut self, visit: &mut Visit, new_tiles: &mut u64) -> Option<usize> {
        let index = loop {
            let Reverse((key, index)) = self.queue.pop()?;
            let tile = &self.tiles[index as usize];
            if !tile.busy && tile.key.to_bits() == key && tile.key <= self.limit {
                break index as usize;
            }
        };
        self.prepare(&self.tiles[index], visit);
        let tile = &mut self.tiles[index];
        *new_tiles += u64::from(!tile.visited);
        (tile.key, tile.news, tile.busy, tile.visited) = (FAR, [0; 4], true, true);
        visit.held = tile.held.take();
        if visit.is_fresh {
            self.holding.push_back(index as u32);
            let oldest = self.holding[0] as usize;
            if self.holding.len() > self.most_held && !self.tiles[oldest].busy {
                self.holding.pop_front();
                self.spare.extend(self.tiles[oldest].held.take());
            }
            visit.held = self.spare.pop();
        }
        self.busy += 1;
        Some(index)
    }

    /// Tells a visit what is known along a tile's sides.
    fn prepare(&self, tile: &Tile, visit: &mut Visit) {
        for (side, known) in visit.sides.iter_mut().enumerate() {
            let beyond = || self.tile(self.neighbour(tile.place, side)?);
            let keeper = if side < 2 { Some(tile) } else { beyond() };
            *known = *keeper.map_or(&[FAR; SIDE], |keeper| &keeper.shared[side % 2]);
        }
        visit.corner = Cell::new(tile.place[0] * STRIDE, tile.place[1] * STRIDE);
        (visit.has_sources, visit.is_fresh) = (tile.has_sources, tile.held.is_none());
        visit.news = if visit.is_fresh && tile.visited { [u32::MAX; 4] } else { tile.news };
    }

    /// Gives the improved sides of a visited tile to its neighbours.
    fn finish(
        &mut self,
        index: usize,
        visit: &mut Visit,
        query: &Query,
        work: &Work,
    ) -> Result<()> {
        self.busy -= 1;
        let tile = &mut self.tiles[index];
        (tile.held, tile.busy) = (visit.held.take(), false);
        let place = tile.place;
        if tile.key < FAR {
            self.queue.push(Reverse((tile.key.to_bits(), index as u32)));
        }
        if let Some(goal) = query.goal.filter(|&goal| self.place_of(goal) == place) {
            self.limit = self.limit.min(self.sum(goal));
        }
        for (side, found) in
            visit.sides.iter().enumerate().filter(|(side, _)| visit.news[*side] != 0)
        {
            let Some(other) = self.neighbour(place, side) else { continue };
            let other = self.index(other, query, work)?;
            let known = &mut self.tiles[if side < 2 { index } else { other }].shared[side % 2];
            let (mut news, mut least) = (0, FAR);
            for at in ones(visit.news[side].into()).map(|at| at as usize) {
                if found[at] < known[at] {
                    (known[at], news) = (found[at], news | 1 << at);
                    least = if found[at] < least { found[at] } else { least };
                }
            }
            self.tiles[other].news[side ^ 2] |= news;
            self.wake(other, least);
        }
        Ok(())
    }

    fn wake(&mut self, index: usize, sum: f64) {
        let tile = &mut self.tiles[index];
        let key = sum + tile.estimate;
        tile.least = tile.least.min(sum);
        if key < tile.key && key <= self.limit {
            tile.key = key;
            self.queue.push(Reverse((key.to_bits(), index as u32)));
        }
    }

    /// A tile's index, which is made if it is new.
    fn index(&mut self, place: [u32; 2], query: &Query, work: &Work) -> Result<usize> {
        let number = self.number(place);
        if self.slots[number] == 0 {
            if self.tiles.len().is_multiple_of(RESERVE_EVERY) {
                let coming = RESERVE_EVERY.min(self.slots.len() - self.tiles.len());
                let bytes = self.tiles.len().max(coming) * size_of::<Tile>()
                    + coming.min(self.most_held) * size_of::<Held>();
                work.reserve(bytes as u64, "the search over the map")?;
            }
            self.tiles.push(Tile {
                place,
                shared: [[FAR; SIDE]; 2],
                news: [0; 4],
                least: FAR,
                key: FAR,
                estimate: (query.estimate)(Cell::new(place[0] * STRIDE, place[1] * STRIDE)),
                has_sources: false,
                visited: false,
                busy: false,
                held: None,
            });
            self.slots[number] = self.tiles.len() as u32;
        }
        Ok(self.slots[number] as usize - 1)
    }

    /// The tile beyond the top, left, bottom or right.
    fn neighbour(&self, [row, col]: [u32; 2], side: usize) -> Option<[u32; 2]> {
        let ([rows, cols], wrap) = (self.counts, self.moves.grid.wrap);
        match side {
            0 => Some([row.checked_sub(1)?, col]),
            1 => Some([row, col.checked_sub(1).or(wrap.then_some(cols - 1))?]),
            2 => (row + 1 < rows).then_some([row + 1, col]),
            _ => (col + 1 < cols || wrap).then_some([row, (col + 1) % cols]),
        }
    }

    fn number(&self, [row, col]: [u32; 2]) -> usize {
        row as usize * self.counts[1] as usize + col as usize
    }

    fn tile(&self, place: [u32; 2]) -> Option<&Tile> {
        self.tiles.get((self.slots[self.number(place)] as usize).wrapping_sub(1))
    }

    /// The tile that a cell's sum is read from.
    pub fn place_of(&self, cell: Cell) -> [u32; 2] {
        [(cell.row / STRIDE).min(self.counts[0] - 1), (cell.col / STRIDE).min(self.counts[1] - 1)]
    }

    /// A cell's sum, in a search that holds them all.
    pub fn sum(&self, cell: Cell) -> f64 {
        let place = self.place_of(cell);
        let [row, col] = [cell.row - place[0] * STRIDE, cell.col - place[1] * STRIDE];
        self.held_at(cell).map_or(FAR, |sums| sums.0[row as usize][col as usize])
    }

    /// The sums of a cell's tile, if it holds them.
    pub fn held_at(&self, cell: Cell) -> Option<&Square<f64>> {
        Some(&self.tile(self.place_of(cell))?.held.as_ref()?.sums)
    }

    /// The least sum in the tile with this corner.
    pub fn least(&self, corner: Cell) -> f64 {
        self.tile(self.place_of(corner)).map_or(FAR, |tile| tile.least)
    }

    /// The corner and the sums of each tile that holds them.
    pub fn held(&self) -> impl Iterator<Item = (Cell, &Square<f64>)> {
        self.tiles.iter().filter_map(|Tile { place, held, .. }| {
            Some((Cell::new(place[0] * STRIDE, place[1] * STRIDE), &held.as_ref()?.sums))
        })
    }

    /// Shows the corner and the sums of each tile reached in a row of tiles. `sources` are the
    /// last search's.
    pub fn each_in_row(
        &self,
        row: u32,
        sources: Paint,
        sweeps: &mut Sweeps,
        mut each: impl FnMut(Cell, &Square<f64>, &mut Sweeps),
    ) {
        let mut visit = Visit::default();
        for col in 0..self.counts[1] {
            let Some(tile) = self.tile([row, col]).filter(|tile| tile.visited) else { continue };
            if tile.held.is_none() {
                self.prepare(tile, &mut visit);
                visit.run(&self.moves, sources, sweeps);
            }
            if let Some(held) = tile.held.as_ref().or(visit.held.as_ref()) {
                each(Cell::new(row * STRIDE, col * STRIDE), &held.sums, sweeps);
            }
        }
    }
}
