//! Some land as a graph for the general search.
//!
//! Cells lie in bricks of 4 × 4 × 4, a bit each, and only bricks that hold land are kept. So a
//! search takes memory in step with the land, however large the box round it.

use foldhash::HashMap;

use crate::search::{Cost, Graph, Search};
use crate::{Cell, Connectivity, Result, Run, Volume, simd::ones};

/// The cells of a brick. A node is a brick's number times this, plus a cell's place in it.
const CELLS: usize = 64;
/// Moves and the bricks round a brick are numbered by their offsets, from (-1, -1, -1) to (1, 1, 1).
const OFFSETS: usize = 27;
const STAY: usize = OFFSETS / 2;
const FACES: [usize; 6] = [4, 10, 12, 14, 16, 22];

/// The planes, rows and columns of an offset, each plus 1.
const fn digits(offset: usize) -> [usize; 3] {
    [offset / 9, offset / 3 % 3, offset % 3]
}

/// For each place in a brick and each move: the brick that it ends in, and the place there.
static TARGETS: [[[u8; 2]; OFFSETS]; CELLS] = {
    let (mut table, mut index) = ([[[0; 2]; OFFSETS]; CELLS], 0);
    while index < CELLS * OFFSETS {
        let (place, [planes, rows, cols]) = (index / OFFSETS, digits(index % OFFSETS));
        let (plane, row, col) =
            (place / 16 + planes + 3, place / 4 % 4 + rows + 3, place % 4 + cols + 3);
        let brick = plane / 4 * 9 + row / 4 * 3 + col / 4;
        table[place][index % OFFSETS] =
            [brick as u8, (plane % 4 * 16 + row % 4 * 4 + col % 4) as u8];
        index += 1;
    }
    table
};

/// A volume's moves, at whole-number costs, so that equal walks tie exactly.
#[derive(Clone, Copy)]
pub(super) struct Moves {
    /// By the axes that a move runs along: 4 for planes, 2 for rows and 1 for columns.
    by_axes: [Cost; 8],
    costs: [Cost; OFFSETS],
    /// For each move, a bit for each neighbour that must be land.
    needs: [u32; OFFSETS],
    only_faces: bool,
    /// The cost of a length of 1.
    pub scale: f64,
}

impl Moves {
    pub fn new(volume: &Volume) -> Self {
        let (norm, grid) = (volume.norm(), volume.islands.grid());
        let by_faces = grid.connectivity == Connectivity::Four;
        // No walk costs more than 2^60.
        let longest_walk = norm.length([1; 3]) / norm.unit * grid.cells().max(1 << 16) as f64;
        let scale = volume.spacing.map_or(1.0, |_| (60.0 - longest_walk.log2()).floor().exp2());
        let scale = scale / norm.unit;
        let cost = |axes: usize| norm.length([4, 2, 1].map(|bit| (axes & bit != 0).into())) * scale;
        let by_axes =
            std::array::from_fn(|axes| cost(axes).round().max(axes.min(1) as f64) as Cost);
        let axes =
            |offset| digits(offset).iter().fold(0, |axes, &at| 2 * axes + usize::from(at != 1));
        let spans = |offset, other| {
            let (ends, others) = (digits(offset), digits(other));
            other == offset
                || (by_faces && (0..3).all(|axis| [1, ends[axis]].contains(&others[axis])))
        };
        let needs =
            |offset| (0..OFFSETS).map(|other| u32::from(spans(offset, other)) << other).sum();
        Self {
            by_axes,
            costs: std::array::from_fn(|offset| by_axes[axes(offset)]),
            needs: std::array::from_fn(needs),
            only_faces: by_faces && volume.spacing.is_none(),
            scale,
        }
    }

    /// The cost of a walk over open land: along all three axes, then two, then one.
    #[inline(always)]
    pub fn least(&self, [planes, rows, cols]: [u32; 3]) -> Cost {
        let mut axes = [(planes, 4), (rows, 2), (cols, 1)];
        axes.sort_unstable();
        let [(all, _), (two, second), (one, first)] = axes;
        Cost::from(all) * self.by_axes[7]
            + Cost::from(two - all) * self.by_axes[first | second]
            + Cost::from(one - two) * self.by_axes[first]
    }

    pub fn dearest(&self) -> Cost {
        if self.only_faces { 1 } else { self.by_axes[7] }
    }
}

/// Loading other land reuses the memory.
pub(super) struct Bricks<'a> {
    pub volume: &'a Volume,
    pub moves: Moves,
    /// The number of the brick at each place in the volume, counted in bricks. Brick 0 is sea.
    numbers: HashMap<[u32; 3], u32>,
    places: Vec<[u32; 3]>,
    land: Vec<u64>,
    around: Vec<[u32; OFFSETS]>,
}

impl<'a> Bricks<'a> {
    pub fn new(volume: &'a Volume) -> Self {
        let (numbers, places, land, around) = Default::default();
        Self { volume, moves: Moves::new(volume), numbers, places, land, around }
    }

    pub fn load(&mut self, runs: impl IntoIterator<Item = Run>) -> Result<()> {
        let work = self.volume.islands.work();
        self.numbers = HashMap::default();
        self.places.splice(.., [[0; 3]]);
        self.land.splice(.., [0]);
        for Run { row, start, end } in runs {
            let [plane, row, _] = self.volume.voxel(Cell::new(row, start));
            for col in start / 4..end.div_ceil(4) {
                let (place, next) = ([plane / 4, row / 4, col], self.land.len());
                let brick = *self.numbers.entry(place).or_insert(next as u32) as usize;
                if brick == next {
                    if next.is_multiple_of(1 << 16) {
                        work.check()?;
                        work.reserve(200 * next as u64, "listing the land to walk on")?;
                    }
                    self.places.push(place);
                    self.land.push(0);
                }
                let cols = (1 << (end - 4 * col).min(4)) - (1 << start.saturating_sub(4 * col));
                self.land[brick] |= cols << (plane % 4 * 16 + row % 4 * 4);
            }
        }
        self.around.clear();
        self.around.resize(self.places.len(), [0; OFFSETS]);
        for (brick, place) in self.places.iter().enumerate().skip(1) {
            if brick.is_multiple_of(1 << 16) {
                work.check()?;
            }
            for offset in STAY..OFFSETS {
                let by = digits(offset);
                let other = [0, 1, 2].map(|axis| (place[axis] + by[axis] as u32).wrapping_sub(1));
                if let Some(&other) = self.numbers.get(&other) {
                    self.around[brick][offset] = other;
                    self.around[other as usize][OFFSETS - 1 - offset] = brick as u32;
                }
            }
        }
        Ok(())
    }

    /// The node of a cell, if it is on the loaded land.
    #[inline]
    pub fn node(&self, cell: Cell) -> Option<usize> {
        let [plane, row, col] = self.volume.voxel(cell);
        let brick = *self.numbers.get(&[plane / 4, row / 4, col / 4])? as usize;
        let place = (plane % 4 * 16 + row % 4 * 4 + col % 4) as usize;
        (self.land[brick] >> place & 1 == 1).then_some(brick * CELLS + place)
    }

    #[inline(always)]
    pub fn voxel(&self, node: usize) -> [u32; 3] {
        let ([plane, row, col], place) = (self.places[node / CELLS], (node % CELLS) as u32);
        [4 * plane + place / 16, 4 * row + place / 4 % 4, 4 * col + place % 4]
    }

    /// The cells of a shortest walk from `end` back to the source of `search`.
    pub fn walk_back(&self, search: &Search<Cost>, end: usize) -> Vec<Cell> {
        search.walk_back(self, end).map(|node| self.volume.cell_at(self.voxel(node))).collect()
    }

    /// Every node on land.
    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        let of_brick = |(brick, &land)| ones(land).map(move |place| brick * CELLS + place as usize);
        self.land.iter().enumerate().flat_map(of_brick)
    }
}

impl Graph for Bricks<'_> {
    type Cost = Cost;

    fn node_count(&self) -> usize {
        self.land.len() * CELLS
    }

    #[inline(always)]
    fn moves(&self, from: usize, mut each: impl FnMut(usize, Cost)) {
        let (around, targets) = (&self.around[from / CELLS], &TARGETS[from % CELLS]);
        let target = |offset: usize| {
            let [brick, place] = targets[offset].map(usize::from);
            (around[brick] as usize, place)
        };
        let is_land = |(brick, place): (usize, usize)| (self.land[brick] >> place & 1) as u32;
        let mut open = 0;
        if self.moves.only_faces {
            FACES.iter().for_each(|&offset| open |= is_land(target(offset)) << offset);
        } else {
            let land =
                (0..OFFSETS).fold(0, |land, offset| land | is_land(target(offset)) << offset);
            for (offset, &needs) in self.moves.needs.iter().enumerate() {
                open |= u32::from(land & needs == needs) << offset;
            }
        }
        for offset in ones(u64::from(open & !(1 << STAY))) {
            let (brick, place) = target(offset as usize);
            each(brick * CELLS + place, self.moves.costs[offset as usize]);
        }
    }

    #[inline(always)]
    fn cheapest_move(&self) -> Cost {
        self.moves.by_axes[1].min(self.moves.by_axes[2]).min(self.moves.by_axes[4])
    }
}
