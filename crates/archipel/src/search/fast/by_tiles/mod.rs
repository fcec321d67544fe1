//! The search over tiles of 64 × 64 cells, for open land where moves differ from place to place, as
//! on a globe, or where lakes are many.
//!
//! A tile is filled at once from its sides, with vector instructions, and again whenever a cost on
//! a side falls. Time follows the cells. Most tiles keep only their sides.

mod sweep;
mod tile;

use std::cell::RefCell;

use tile::{EAST, NORTH, Place, SIDE, SOUTH, Sheet, Tile, WEST};

use super::Land;
use crate::{
    Cell, Result, Work,
    search::{Allowance, BLOCK, Cost, MoveCosts, Queue, UNREACHED, forward, neighbour, walk_back},
    simd::ones,
};

/// On the way to a goal, tiles whose estimates differ by less than 2 to this power of the longest
/// moves are taken nearest first, so that few have to be filled again.
const WINDOW_BITS: u32 = 6;
/// A tile whose fill sweeps more rows keeps its costs: to fill it anew is slower than the memory.
const QUICK_FILL: usize = 3 * SIDE;

/// The sheets not in use, and how many there are in all.
#[derive(Default)]
struct Sheets {
    spare: Vec<Box<Sheet>>,
    /// The tiles that were given one to be read.
    read: Vec<usize>,
    count: usize,
}

/// The costs from one source. Searching again reuses the memory.
#[derive(Default)]
pub(crate) struct TileSearch {
    /// For each square of the map, the index of its tile plus 1, or 0 for none.
    directory: Vec<u32>,
    across: usize,
    tiles: Vec<Tile>,
    queue: Queue<usize>,
    source: Cell,
    sheets: RefCell<Sheets>,
    allowance: Allowance,
}

impl TileSearch {
    /// Must be called before other land is searched.
    pub fn forget_land(&mut self) {
        while let Some(mut tile) = self.tiles.pop() {
            let square = self.square(tile.corner);
            self.directory[square] = 0;
            self.sheets.get_mut().spare.extend(tile.sheet.take());
        }
    }

    /// Finds every cost from `source`, or with a `goal` those of the shortest walks to it.
    pub fn run(
        &mut self,
        land: &impl Land,
        costs: &MoveCosts,
        (source, goal): (Cell, Option<Cell>),
        work: &Work,
    ) -> Result<()> {
        if self.directory.is_empty() {
            self.across = costs.grid.cols.div_ceil(BLOCK) as usize;
            let squares = self.across * costs.grid.rows.div_ceil(BLOCK) as usize;
            work.reserve(4 * squares as u64, "the tiles of a search")?;
            self.directory = vec![0; squares];
        }
        for tile in &mut self.tiles {
            (tile.sides, tile.waiting) = ([[UNREACHED; SIDE]; 4], None);
            self.sheets.get_mut().spare.extend(tile.sheet.take());
        }
        self.queue.clear();
        self.sheets.get_mut().read.clear();
        self.source = source;
        let first = self.tile_at(land, costs, source);
        self.tiles[first].waiting = Some([0, 0]);
        self.queue.push(0, first);

        let (estimate, mut best) = (goal.map(|goal| costs.estimate(goal)), UNREACHED);
        while let Some((_, index)) = self.queue.pop() {
            if self.tiles[index].waiting.take().is_none_or(|[_, whole]| whole > best) {
                continue;
            }
            let moves = costs.projected.as_ref().map_or(0, |cells| cells.bytes());
            let sheets = self.sheets.get_mut().count * size_of::<Sheet>();
            self.allowance.cover(size_of_val(&self.tiles[..]) + (sheets + moves) / 4, work)?;
            work.check()?;
            let kept = self.tiles[index].sheet.take();
            let (tile, was_kept) = (&self.tiles[index], kept.is_some());
            let (sheet, swept) = self.fill(tile, kept, costs);
            match goal.map(|goal| place_in(tile, goal)) {
                Some(Some((row, col))) => best = sheet.0[row][col],
                Some(None) => {}
                None => self.tiles[index].dearest = tile.dearest_in(&sheet),
            }
            for side in [NORTH, SOUTH, WEST, EAST] {
                self.pass_over(land, costs, (index, side), &sheet, estimate.as_ref());
            }
            if was_kept || swept > QUICK_FILL {
                self.tiles[index].sheet = sheet.into();
            } else {
                self.sheets.get_mut().spare.push(sheet);
            }
        }
        Ok(())
    }

    /// Frees the sheets that were filled to be read, once the reading is in a `row` below them.
    #[inline(always)]
    pub fn free_above(&mut self, row: u32, work: &Work) -> Result<()> {
        let Sheets { spare, read, count } = self.sheets.get_mut();
        if read.last().is_some_and(|&index| self.tiles[index].corner.row + BLOCK <= row) {
            spare.extend(read.drain(..).filter_map(|index| self.tiles[index].sheet.take()));
        }
        // Only the list of tiles doubles.
        self.allowance.cover(size_of_val(&self.tiles[..]) + *count * size_of::<Sheet>() / 4, work)
    }

    /// A tile's costs, from those that it `kept` or anew, and the number of rows swept.
    fn fill(
        &self,
        tile: &Tile,
        kept: Option<Box<Sheet>>,
        costs: &MoveCosts,
    ) -> (Box<Sheet>, usize) {
        let (stale, Sheets { spare, count, .. }) = (kept.is_none(), &mut *self.sheets.borrow_mut());
        let mut sheet = kept.or_else(|| spare.pop()).unwrap_or_else(|| {
            *count += 1;
            Box::new(Sheet([[UNREACHED; SIDE]; SIDE]))
        });
        let swept = tile.fill(&mut sheet, stale, place_in(tile, self.source), costs);
        (sheet, swept)
    }

    /// Hands the costs that fell along a side of a tile to the tile beyond.
    #[inline(always)]
    fn pass_over(
        &mut self,
        land: &impl Land,
        costs: &MoveCosts,
        (index, side): (usize, usize),
        sheet: &Sheet,
        estimate: Option<&impl Fn(Cell) -> Cost>,
    ) {
        let (tile, grid) = (&mut self.tiles[index], costs.grid);
        let (mut least, mut whole) = (UNREACHED, UNREACHED);
        for along in ones(tile.side_land[side]).map(|along| along as usize) {
            let (row, col) = tile.place(side, along);
            let cost = sheet.0[row][col];
            if cost < tile.sides[side][along] {
                tile.sides[side][along] = cost;
                let rest =
                    estimate.map_or(0, |estimate| estimate(tile.cell((row, col), grid.cols)));
                (least, whole) = (least.min(cost), whole.min(cost + rest));
            }
        }
        let beyond = match side {
            _ if least == UNREACHED => None,
            NORTH => neighbour(grid, tile.corner, (-1, 0)),
            WEST => neighbour(grid, tile.corner, (0, -1)),
            _ => Some(tile.cell(tile.place(side, 0), grid.cols)),
        };
        let Some(beyond) = beyond.map(|cell| self.tile_at(land, costs, cell)) else { return };
        self.tiles[beyond].sides[side ^ 1] = self.tiles[index].sides[side];
        let old = self.tiles[beyond].waiting.unwrap_or([UNREACHED; 2]);
        let new = [least.min(old[0]), whole.min(old[1])];
        if new != old {
            self.tiles[beyond].waiting = Some(new);
            let [moves, window] = new.map(|cost| cost as u64 >> costs.dearest.ilog2());
            let key = (window >> WINDOW_BITS) << 32 | moves.min(u32::MAX.into());
            self.queue.push(if estimate.is_some() { key } else { new[0] as u64 }, beyond);
        }
    }

    #[inline(always)]
    fn square(&self, cell: Cell) -> usize {
        (cell.row / BLOCK) as usize * self.across + (cell.col / BLOCK) as usize
    }

    /// The index of the tile that holds a cell, other than on its south or east side.
    fn tile_at(&mut self, land: &impl Land, costs: &MoveCosts, cell: Cell) -> usize {
        let square = self.square(cell);
        if self.directory[square] == 0 {
            let corner = Cell::new(cell.row / BLOCK * BLOCK, cell.col / BLOCK * BLOCK);
            let east = BLOCK.min(costs.grid.cols - corner.col);
            let row = |row| (land.bits(corner.row + row as u32, corner.col, east) >> 1) as u64;
            self.tiles.push(Tile::new(corner, east as usize, std::array::from_fn(row)));
            self.directory[square] = self.tiles.len() as u32;
        }
        self.directory[square] as usize - 1
    }

    /// The costs from a cell to the end of its tile's row, or none if the search found no land there.
    #[inline(always)]
    pub fn costs_from(&self, costs: &MoveCosts, cell: Cell) -> &[Cost] {
        let index = (self.directory[self.square(cell)] as usize).wrapping_sub(1);
        let (row, col) = ((cell.row % BLOCK) as usize, (cell.col % BLOCK) as usize);
        let Some(tile) = self.tiles.get(index).filter(|tile| tile.land[row] != 0) else {
            return &[];
        };
        let sheet = tile.sheet.get_or_init(|| {
            self.sheets.borrow_mut().read.push(index);
            self.fill(tile, None, costs).0
        });
        &sheet.0[row][col..BLOCK as usize]
    }

    #[inline(always)]
    pub fn cost(&self, costs: &MoveCosts, cell: Cell) -> Cost {
        self.costs_from(costs, cell).first().copied().unwrap_or(UNREACHED)
    }

    /// The greatest cost in the tile of a cell of land, after a search without a goal.
    #[inline(always)]
    pub fn dearest_near(&self, cell: Cell) -> Cost {
        self.tiles[self.directory[self.square(cell)] as usize - 1].dearest
    }

    /// The first of the dearest cells, after a search without a goal.
    pub fn farthest(&self, costs: &MoveCosts) -> Option<Cell> {
        let most = self.tiles.iter().map(|tile| tile.dearest).max()?;
        let first_in = |tile: &Tile| {
            (tile.corner.row..costs.grid.rows.min(tile.corner.row + BLOCK)).find_map(|row| {
                let line = self.costs_from(costs, Cell::new(row, tile.corner.col));
                let col = tile.corner.col + line.iter().position(|&cost| cost == most)? as u32;
                (col < costs.grid.cols).then_some(Cell::new(row, col))
            })
        };
        self.tiles.iter().filter(|tile| tile.dearest == most).filter_map(first_in).min()
    }

    /// The shortest walk between two cells of land, if there is one.
    pub fn walk(
        &mut self,
        land: &impl Land,
        costs: &MoveCosts,
        [start, goal]: [Cell; 2],
        work: &Work,
    ) -> Result<Option<Vec<Cell>>> {
        self.forget_land();
        self.run(land, costs, (start, Some(goal)), work)?;
        let with_cost = |cell| (cell, self.cost(costs, cell));
        let is_land = |&(cell, cost): &(Cell, Cost)| {
            cost < UNREACHED || land.bits(cell.row, cell.col, 1) & 2 != 0
        };
        let moves = |(from, _), each: &mut dyn FnMut(_, _)| {
            let open =
                |direction| neighbour(costs.grid, from, direction).map(with_cost).filter(is_land);
            costs.diagonals.moves(open, |to, direction| each(to, costs.of(from, direction)));
        };
        let end = Some(with_cost(goal)).filter(|end| end.1 < UNREACHED);
        let walk = end.map(|end| walk_back(end, |(_, cost)| cost, moves, |_| 0));
        walk.map(|walk| forward(walk.map(|(cell, _)| cell), work)).transpose()
    }
}

/// Where a cell is in a tile, other than on its south or east side.
fn place_in(tile: &Tile, cell: Cell) -> Option<Place> {
    let (down, right) =
        (cell.row.checked_sub(tile.corner.row)?, cell.col.checked_sub(tile.corner.col)?);
    (down.max(right) < BLOCK).then_some((down as usize, right as usize))
}
