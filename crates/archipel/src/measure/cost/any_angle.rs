//! Every cell's shortest line from the nearest of some sources.

use std::ops::Range;

use super::Sources;
use crate::{
    Cell, DistanceRows, DistanceType, Islands, Result,
    search::{
        any_angle::{AnyGeometry, Geometry, Search, Source, Strips, View, with_geometry},
        refill,
    },
    simd::vectorized,
};

/// A view of more cells than this is painted with vector instructions.
const FEW_CELLS: usize = 16;

/// Columns are turned into rows in blocks that fit the fastest cache.
const BLOCK_COLS: usize = 16;
const BLOCK_ROWS: usize = 256;

/// The length of the shortest walk at any angle from the nearest source to each cell.
pub(super) struct AnyAngleField {
    cols: usize,
    strips_per_column: u32,
    strips: Strips,
    /// The cells of each run in turn, and where each run's begin.
    lengths: Vec<f32>,
    starts: Vec<usize>,
    /// The least length that stands for an unreached cell.
    beyond: f32,
}

impl AnyAngleField {
    /// Walks over land of any class from `sources`, as far as `within`. Sources off land reach
    /// nothing. It takes 4 bytes for each cell of land.
    pub fn new(
        islands: &Islands,
        geometry: &AnyGeometry,
        sources: &Sources,
        within: f64,
    ) -> Result<Self> {
        let count: u64 = sources.runs().map(|run| u64::from(run.end - run.start)).sum();
        islands
            .work()
            .reserve(count * (size_of::<Cell>() + size_of::<Source>()) as u64, "the sources")?;
        let mut cells = Vec::with_capacity(count as usize);
        for run in sources.runs() {
            cells.extend((run.start..run.end).map(|col| Cell::new(run.row, col)));
        }
        let beyond = (within as f32).next_up();
        with_geometry!(geometry, geometry => Self::search(islands, geometry, &cells, beyond))
    }

    fn search(
        islands: &Islands,
        geometry: &impl Geometry,
        cells: &[Cell],
        beyond: f32,
    ) -> Result<Self> {
        let work = islands.work();
        let strips = Strips::of_land(islands, geometry, work)?;
        work.begin("walking from the sources", None);
        let (mut starts, mut lengths) = (Vec::new(), Vec::new());
        refill(&mut starts, strips.runs.len() + 1, 0, work)?;
        for (run, land) in strips.runs.iter().enumerate() {
            let cells = strips.column(run as u32, geometry).map_or(0, |_| land.bottom - land.top);
            starts[run + 1] = starts[run] + cells as usize;
        }
        refill(&mut lengths, starts[strips.runs.len()], beyond, work)?;
        let mut sources = Vec::with_capacity(cells.len());
        // In a scattered order, each source finds most of the map nearer to earlier ones.
        let bits = cells.len().next_power_of_two().ilog2();
        let scattered =
            (0..1usize << bits).rev().map(|index| index.reverse_bits().rotate_left(bits));
        for &cell in scattered.filter_map(|index| cells.get(index)) {
            let Some(run) = strips.run_at(cell, geometry) else { continue };
            lengths[starts[run as usize] + (cell.row - strips.runs[run as usize].top) as usize] =
                0.0;
            sources.push(Source::Cell(cell));
        }
        let see = |view: &mut View| {
            let (run, top) = (view.run as usize, strips.runs[view.run as usize].top);
            paint(view, top, &mut lengths[starts[run]..starts[run + 1]], geometry);
            f64::from(beyond)
        };
        Search::default().run((&strips, geometry), &sources, |_, _| 0.0, see, work)?;
        let (cols, strips_per_column) =
            (islands.grid().cols as usize, geometry.strips_per_column());
        Ok(Self { cols, strips_per_column, strips, lengths, starts, beyond })
    }

    /// Writes whole rows, from `first_row` on. Unreached cells are infinite.
    fn write(&self, first_row: u32, values: &mut [f32]) {
        let mut block = [[0.0; BLOCK_ROWS]; BLOCK_COLS];
        let bands = values.chunks_mut((BLOCK_ROWS * self.cols).max(1));
        for (band, top) in bands.zip((first_row..).step_by(BLOCK_ROWS)) {
            let rows = top..top + (band.len() / self.cols) as u32;
            for left in (0..self.cols).step_by(BLOCK_COLS) {
                let width = BLOCK_COLS.min(self.cols - left);
                for (col, column) in (left as u32..).zip(&mut block[..width]) {
                    self.copy_column(col, rows.clone(), &mut column[..rows.len()]);
                }
                for (row, line) in band.chunks_exact_mut(self.cols).enumerate() {
                    let cells = line[left..left + width].iter_mut().zip(&block);
                    cells.for_each(|(value, column)| *value = column[row]);
                }
            }
        }
    }

    fn copy_column(&self, col: u32, rows: Range<u32>, column: &mut [f32]) {
        column.fill(f32::INFINITY);
        let strip = self.strips.of_strip(col * self.strips_per_column + self.strips_per_column / 2);
        let above = self.strips.runs[strip.clone()].partition_point(|run| run.bottom <= rows.start);
        for run in strip.skip(above).take_while(|&run| self.strips.runs[run].top < rows.end) {
            let land = &self.strips.runs[run];
            let top = land.top.max(rows.start);
            let lengths = &self.lengths[self.starts[run]..self.starts[run + 1]];
            let cells = column[(top - rows.start) as usize..].iter_mut();
            for (value, &length) in cells.zip(&lengths[(top - land.top) as usize..]) {
                *value = if length < self.beyond { length } else { f32::INFINITY };
            }
        }
    }
}

impl DistanceRows for AnyAngleField {
    fn distance_type(&self) -> DistanceType {
        DistanceType::F32
    }

    fn may_be_unreached(&self) -> bool {
        true
    }

    fn band_rows(&self) -> u32 {
        BLOCK_ROWS as u32
    }

    fn fill(&self, first_row: u32, bits: &mut [u32], _: Option<&mut [u32]>) -> Result<()> {
        self.write(first_row, bytemuck::cast_slice_mut(bits));
        Ok(())
    }
}

/// Lowers the `lengths` of a run that starts at `top` to those by way of a view, and narrows the
/// view where they are lower already.
#[inline(always)]
fn paint(view: &mut View, top: u32, lengths: &mut [f32], geometry: &impl Geometry) {
    if lengths.is_empty() {
        return;
    }
    let seen = view.rows(top..top + lengths.len() as u32, geometry);
    // A cell that is this far ahead is also ahead anywhere within a row of its centre.
    let is_beaten = |row: u32| {
        let known = f64::from(lengths[(row - top) as usize]) * (1.0 + 1e-6);
        let lead = view.arrival(row, geometry).length - known;
        lead > 0.0 && lead > 2.0 * view.row_length(row, geometry)
    };
    let Some(first) = seen.clone().find(|&row| !is_beaten(row)) else {
        return if !seen.is_empty() {
            view.close()
        };
    };
    let end = (first + 1..seen.end).rfind(|&row| !is_beaten(row)).unwrap_or(first) + 1;
    let cells = &mut lengths[(first - top) as usize..(end - top) as usize];
    match cells.len() > FEW_CELLS {
        true => vectorized!(_ => lower(view, first, cells, geometry)),
        false => lower(view, first, cells, geometry),
    }
    if first > seen.start {
        view.narrow(0, first - 1, geometry);
    }
    if end < seen.end {
        view.narrow(1, end, geometry);
    }
}

#[inline(always)]
fn lower(view: &View, first: u32, lengths: &mut [f32], geometry: &impl Geometry) {
    for (offset, known) in lengths.iter_mut().enumerate() {
        let length = view.arrival(first + offset as u32, geometry).length as f32;
        *known = if length < *known { length } else { *known };
    }
}
