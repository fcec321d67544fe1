//! Distances on any surface of an ellipsoid, by a search in three dimensions among shore cells.
//!
//! A tile of cells takes from a tree the shore cells that lie near enough to matter. It drops each
//! that another beats all over the tile, and so again for ever smaller squares, until a vector of
//! cells is left with a few to try. Time is about linear in the cells and in the shore.

use std::{array::from_fn, f32::consts::FRAC_PI_2, fmt, ops::Range, sync::Arc};

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::{
    band::Band,
    sites::{Block, SEA, Sites, Spread},
};
use crate::{
    Ball, Cell, CellPositions, Islands, Position, Result,
    gaps::{Groups, IslandRun, Placing, RunTree, Shore, lowest, runs_of},
    simd::vectorized,
};

/// The side of a tile. It holds 4 by 4 squares, of 4 by 4 blocks, of 4 by 4 cells.
const TILE: usize = 64;

/// Up to this chord, in radii, chords rank and measure geodesics within 0.1 %. Beyond it, the
/// ellipsoid is stretched to a sphere, which is right to half its flattening at any distance.
const FAR: f64 = 0.7;

pub(super) struct ShoreSearch {
    islands: Islands,
    positions: Arc<dyn CellPositions>,
    shore: Shore,
    /// Whether the distances are from land to any cell of another owner, rather than to land.
    inside: bool,
}

/// What a thread holds for its tile, in metres along the `axes` from the `origin`.
struct Tile {
    origin: Position,
    axes: [Position; 3],
    blocks: Vec<Block>,
    leaves: Vec<u32>,
    /// All the sites that were near enough, and those left for the tile and for a square.
    sites: [Sites; 3],
}

impl ShoreSearch {
    pub fn new(islands: &Islands, positions: Arc<dyn CellPositions>, inside: bool) -> Result<Self> {
        let (rows, groups) = (islands.grid().rows, Groups::single(2, false));
        let placing = Some(Placing { positions: &*positions, outlines: None });
        let counts = (0..rows).map(|row| (row, islands.row(row).spans.len() + usize::from(inside)));
        let tree = RunTree::new(counts, &groups, placing, islands.work(), |some, runs| {
            for row in some.start..some.end.min(rows) {
                if !inside {
                    runs.extend(runs_of(islands, row));
                    continue;
                }
                let mut land = runs_of(islands, row).peekable();
                for &Range { mut start, end } in positions.on_earth(row) {
                    while start < end {
                        let right =
                            land.peek().map_or(end, |run| run.left.min(end)).saturating_sub(1);
                        let sea = IslandRun { row, left: start, right, owner: SEA };
                        let run = land.next_if(|run| run.left <= start).unwrap_or(sea);
                        runs.push(run);
                        start = start.max(run.right + 1);
                    }
                }
            }
        })?;
        let shore = tree.into_shore();
        Ok(Self { islands: islands.clone(), positions, shore, inside })
    }

    pub fn has_unreached(&self) -> bool {
        let grid = self.islands.grid();
        let is_whole =
            |row| matches!(self.positions.on_earth(row), [cols] if *cols == (0..grid.cols));
        !self.inside && !(0..grid.rows).all(is_whole)
    }

    pub fn fill(&self, band: &mut Band) -> Result<()> {
        let cols = self.islands.grid().cols;
        // The islands' numbers stand in for the distances until those are known.
        for (row, (labels, _)) in band.rows.clone().zip(band.rows_mut()) {
            labels.fill(0);
            for (span, island) in self.islands.row(row).iter() {
                labels[span.start as usize..span.end as usize].fill(island);
            }
        }
        let mut tile = Tile {
            origin: [0.0; 3],
            axes: [[0.0; 3]; 3],
            blocks: vec![Block::default(); TILE * TILE / 16],
            leaves: Vec::new(),
            sites: Default::default(),
        };
        for top in band.rows.clone().step_by(TILE) {
            for left in (0..cols).step_by(TILE) {
                self.islands.work().check()?;
                let rows = top..band.rows.end.min(top + TILE as u32);
                let within = [rows, left..cols.min(left + TILE as u32)];
                vectorized!(simd => self.fill_tile(simd, band, within, &mut tile))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn fill_tile<S: Simd>(
        &self,
        simd: S,
        band: &mut Band,
        [rows, cols]: [Range<u32>; 2],
        tile: &mut Tile,
    ) -> Result<()> {
        let (width, first_row) = (self.islands.grid().cols as usize, band.rows.start);
        let cells_of = |row: u32| {
            let first = (row - first_row) as usize * width + cols.start as usize;
            first..first + cols.len()
        };
        let is_measured = |label: u32| (label != 0) == self.inside;
        let mut any_measured = false;
        for row in rows.clone() {
            let labels = &band.distances[cells_of(row)];
            any_measured |= labels.iter().fold(false, |any, &label| any | is_measured(label));
            if let Some(islands) = band.islands.get_mut(cells_of(row)) {
                islands.copy_from_slice(labels);
            }
        }
        if !any_measured || !self.place(tile, [&rows, &cols]) {
            for cell in rows.flat_map(cells_of) {
                let distance = if is_measured(band.distances[cell]) { f32::INFINITY } else { 0.0 };
                band.distances[cell] = distance.to_bits();
            }
            return Ok(());
        }
        for (index, row) in (rows.start..).take(TILE).enumerate() {
            let (mut labels, mut axes) = ([0; TILE], [[f64::NAN; TILE]; 3]);
            if row < rows.end {
                labels[..cols.len()].copy_from_slice(&band.distances[cells_of(row)]);
                let axes = axes.each_mut().map(|axis| &mut axis[..cols.len()]);
                self.positions.along_row(Cell::new(row, cols.start), axes);
            }
            let (mut local, mut lengths) = ([[0.0; TILE]; 3], [0.0; TILE]);
            for col in 0..TILE {
                let at = tile.local([axes[0][col], axes[1][col], axes[2][col]]);
                let is_measured = is_measured(labels[col]);
                local[0][col] = if is_measured { at[0] } else { f32::NAN };
                (local[1][col], local[2][col]) = (at[1], at[2]);
                lengths[col] = if is_measured { f32::INFINITY } else { 0.0 };
            }
            for col in (0..TILE).step_by(4) {
                let (block, lanes) = (&mut tile.blocks[block_of(index, col)], 4 * (index % 4));
                #[expect(clippy::needless_range_loop, reason = "one index serves several arrays")]
                for axis in 0..3 {
                    block.axes[axis][lanes..][..4].copy_from_slice(&local[axis][col..][..4]);
                }
                block.owners[lanes..][..4].copy_from_slice(&labels[col..][..4]);
                block.nearest[lanes..][..4].copy_from_slice(&labels[col..][..4]);
                block.lengths[lanes..][..4].copy_from_slice(&lengths[col..][..4]);
            }
        }
        self.measure(simd, tile)?;
        for (index, row) in rows.enumerate() {
            let (mut lengths, mut owners) = ([0.0; TILE], [0; TILE]);
            for col in (0..TILE).step_by(4) {
                let (block, lanes) = (&tile.blocks[block_of(index, col)], 4 * (index % 4));
                lengths[col..][..4].copy_from_slice(&block.lengths[lanes..][..4]);
                owners[col..][..4].copy_from_slice(&block.nearest[lanes..][..4]);
            }
            band.distances[cells_of(row)].copy_from_slice(&lengths.map(f32::to_bits)[..cols.len()]);
            if let Some(islands) = band.islands.get_mut(cells_of(row)) {
                islands.copy_from_slice(&owners[..cols.len()]);
            }
        }
        Ok(())
    }

    /// Puts the tile's origin near its middle, with the first axis along the row and the last one
    /// upward. Tells whether any of it is on the Earth.
    fn place(&self, tile: &mut Tile, [rows, cols]: [&Range<u32>; 2]) -> bool {
        let middle = Cell::new(rows.start.midpoint(rows.end), cols.start.midpoint(cols.end));
        let nearest_in = |row| {
            self.positions.on_earth(row).iter().filter_map(move |range| {
                let (start, end) = (range.start.max(cols.start), range.end.min(cols.end));
                (start < end).then(|| Cell::new(row, middle.col.clamp(start, end - 1)))
            })
        };
        let apart = |cell: &Cell| cell.row.abs_diff(middle.row) + cell.col.abs_diff(middle.col);
        let Some(cell) = rows.clone().flat_map(nearest_in).min_by_key(apart) else { return false };
        let mut two = [[f64::NAN; 2]; 3];
        self.positions.along_row(cell, two.each_mut().map(|axis| &mut axis[..]));
        tile.origin = two.map(|axis| axis[0]);
        let up = unit(tile.origin).unwrap_or([0.0, 0.0, 1.0]);
        let directions = [two.map(|axis| axis[1] - axis[0]), [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
        let across =
            directions.into_iter().find_map(|along| unit(cross(up, along))).unwrap_or_default();
        tile.axes = [cross(across, up), across, up];
        true
    }

    /// Gives each cell of the tile that has a position its length and its nearest owner.
    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, tile: &mut Tile) -> Result<()> {
        let Some(spread) = Spread::of(simd, &tile.blocks) else { return Ok(()) };
        let (equatorial, polar) = self.positions.ellipsoid().radii();
        let (far, radius) = ((FAR * equatorial) as f32, spread.farthest());
        let stretch = (equatorial / polar - 1.0) as f32;
        let [nearest, enough] = self.gather(simd, tile, |enough| {
            (enough + 2.0 * radius) * if enough + radius > far { 1.0 + stretch } else { 1.0 + 1e-5 }
        })?;
        let per_radius = 1.0 / equatorial as f32;
        if nearest - radius <= far {
            self.search(
                simd,
                tile,
                -1.0,
                #[inline(always)]
                |squares| {
                    // The series of 2 asin(chord / 2).
                    let bend = squares * (per_radius * per_radius);
                    squares.sqrt()
                        * (((bend * (5.0 / 7168.0) + 3.0 / 640.0) * bend + 1.0 / 24.0) * bend + 1.0)
                },
            );
        }
        if enough + radius > far {
            let north = tile.axes.map(|axis| axis[2] as f32);
            tile.sites[0].stretch(simd, north, stretch);
            for block in &mut tile.blocks {
                block.stretch(simd, north, stretch);
            }
            self.search(
                simd,
                tile,
                far,
                #[inline(always)]
                |squares| {
                    // Abramowitz and Stegun's 4.4.45 for the arcsine.
                    let sine = (squares.sqrt() * (0.5 * per_radius)).min(1.0);
                    let series = ((sine * -0.018_729_3 + 0.074_261) * sine - 0.212_114_4) * sine
                        + 1.570_728_8;
                    (-(-sine + 1.0).sqrt() * series + FRAC_PI_2) * (equatorial + polar) as f32
                },
            );
        }
        Ok(())
    }

    /// Lists the sites within `reach` of the origin, given how far from it there is a site for a
    /// cell of any owner. Returns how far the nearest site is, and that.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        tile: &mut Tile,
        reach: impl Fn(f32) -> f32,
    ) -> Result<[f32; 2]> {
        let (nothing, origin) = (f32x16::splat(simd, f32::INFINITY), Ball::point(tile.origin));
        let (mut nearest, mut owner, mut enough) = (f32::INFINITY, SEA, f32::INFINITY);
        tile.leaves.clear();
        self.shore.tree.around(
            simd,
            tile.origin,
            #[inline(always)]
            |leaf| {
                tile.leaves.push(leaf);
                let lanes = self.shore.lanes(leaf);
                let chords = lanes.mask(simd).select(lanes.balls.chords_to(simd, origin), nothing);
                if chords.simd_lt(enough).any_true() {
                    let lane = lowest(chords);
                    if chords[lane as usize] < nearest {
                        let new_owner = if self.inside { lanes.owner(lane) } else { SEA };
                        enough = if new_owner == owner { enough } else { nearest };
                        (nearest, owner) = (chords[lane as usize], new_owner);
                    }
                    let others = u32x16::from_slice(simd, lanes.owners)
                        .simd_eq(owner)
                        .select(nothing, chords);
                    enough = enough.min(if owner == SEA { nearest } else { others.reduce_min() });
                }
                reach(enough)
            },
        );
        let (count, axes) =
            (16 * tile.leaves.len(), tile.axes.map(|axis| axis.map(|part| part as f32)));
        for sites in &mut tile.sites {
            sites.clear(count, self.islands.work())?;
        }
        for &leaf in &tile.leaves {
            let lanes = self.shore.lanes(leaf);
            let [x, y, z] = &lanes.balls.centres;
            let [x, y, z] = [
                f32x16::from_slice(simd, x),
                f32x16::from_slice(simd, y),
                f32x16::from_slice(simd, z),
            ];
            let (shift, mut local) = (tile.local(lanes.balls.origin), [x; 3]);
            for axis in 0..3 {
                local[axis] =
                    x * axes[axis][0] + y * axes[axis][1] + z * axes[axis][2] + shift[axis];
            }
            tile.sites[0].extend(local, lanes.owners, lanes.used.count_ones() as usize);
        }
        tile.sites[0].finish();
        Ok([nearest, enough])
    }

    /// Measures the cells whose lengths so far are `above` this, by `arc` from squared chords.
    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        tile: &mut Tile,
        above: f32,
        arc: impl Fn(f32x16<S>) -> f32x16<S>,
    ) {
        let [all, of_tile, of_square] = &mut tile.sites;
        let of_tile = all.narrowed(simd, &tile.blocks, self.inside, of_tile);
        for square in tile.blocks.chunks_exact_mut(16) {
            let sites = of_tile.narrowed(simd, square, self.inside, of_square);
            for block in square {
                sites.measure(simd, block, self.inside, above, &arc);
            }
        }
    }
}

impl Tile {
    #[inline(always)]
    fn local(&self, [x, y, z]: Position) -> [f32; 3] {
        let [x, y, z] = [x - self.origin[0], y - self.origin[1], z - self.origin[2]];
        let along = |[a, b, c]: Position| (a * x + b * y + c * z) as f32;
        [along(self.axes[0]), along(self.axes[1]), along(self.axes[2])]
    }
}

/// The block that holds a cell of a tile. The blocks of each square lie together.
#[inline(always)]
fn block_of(row: usize, col: usize) -> usize {
    (row / 16 * 4 + col / 16) * 16 + row / 4 % 4 * 4 + col / 4 % 4
}

fn cross(a: Position, b: Position) -> Position {
    from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

fn unit(vector: Position) -> Option<Position> {
    let length = crate::chord_squared(vector, [0.0; 3]).sqrt();
    (length > 1e-6).then(|| vector.map(|part| part / length))
}

impl fmt::Debug for ShoreSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ShoreSearch").field("inside", &self.inside).finish_non_exhaustive()
    }
}
