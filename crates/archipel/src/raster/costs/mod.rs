//! The cost of crossing each cell: a second raster beside the land.

mod read;
mod table;

use std::sync::Arc;

pub use table::CostTable;

use super::{ArraySource, RowSource, Values};
use crate::{Cell, Result, Work};

/// Each cell's cost for a unit of length. A barrier's is infinite.
///
/// A map of bytes, or one read through a table of up to 255 costs, takes a byte for each cell, and
/// any other takes four. A clone shares them.
///
/// ```
/// use archipel::{ArraySource, Cell, Costs, Work};
///
/// let cover: &[u8] = &[41, 11, 82];
/// let table = "11:inf,41:1,*:5".parse()?;
/// let costs = Costs::read(&mut ArraySource::new(cover, 3)?, Some(&table), &Work::default())?;
/// assert_eq!(costs.at(Cell::new(0, 2)), 5.0);
/// # Ok::<(), archipel::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Costs {
    cols: usize,
    blocks: Arc<[Block]>,
    /// Each row's block, and its place there.
    rows: Arc<[(u32, u32)]>,
    range: CostRange,
}

/// Consecutive rows.
#[derive(Debug)]
enum Block {
    Plain(Vec<f32>),
    Coded(Vec<u8>, Arc<Palette>),
}

/// The cost that each code stands for.
#[derive(Debug)]
struct Palette {
    exact: [f64; 256],
    rounded: [f32; 256],
}

impl Palette {
    fn new(cost: impl FnMut(usize) -> f64) -> Arc<Self> {
        let exact = std::array::from_fn(cost);
        Arc::new(Self { exact, rounded: exact.map(|cost| cost as f32) })
    }
}

/// The least and the greatest of some costs that are not barriers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CostRange {
    pub least: f32,
    pub greatest: f32,
}

impl CostRange {
    const EMPTY: Self = Self { least: f32::INFINITY, greatest: 0.0 };

    #[inline(always)]
    fn of(costs: impl Iterator<Item = f32>) -> Self {
        // The bits of floats that are not negative rise with them, and compare faster.
        let barrier = f32::INFINITY.to_bits();
        let (least, greatest) =
            costs.map(f32::to_bits).fold((barrier, 0), |(least, most), bits| {
                (bits.min(least), if bits == barrier { 0 } else { bits }.max(most))
            });
        Self { least: f32::from_bits(least), greatest: f32::from_bits(greatest) }
    }

    fn union(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), greatest: self.greatest.max(other.greatest) }
    }
}

impl Costs {
    /// Reads `source` to its end. Its values are looked up in the table, or without one are the
    /// costs. Nodata, NaN and infinity are barriers. A negative cost is an error, and so are values
    /// that the table leaves out.
    pub fn read<'a>(
        source: &mut dyn RowSource<'a>,
        table: Option<&CostTable>,
        work: &Work,
    ) -> Result<Self> {
        work.begin("reading costs", source.rows());
        Ok(Self::read_during(source, table, work, |source| read::drain(source, work))?.0)
    }

    /// The costs in a row-major slice with `cols` cells to a row.
    pub fn from_cells<'a, T>(cells: &'a [T], cols: usize) -> Result<Self>
    where
        &'a [T]: Into<Values<'a>>,
    {
        Self::read(&mut ArraySource::new(cells.into(), cols)?, None, &Work::default())
    }

    /// Costs of 1 where `open` sets the bytes of a row to 1, and barriers elsewhere.
    pub(crate) fn of_open_cells(
        [rows, cols]: [u32; 2],
        work: &Work,
        open: impl Fn(u32, &mut [u8]) + Sync,
    ) -> Result<Self> {
        let (cells, cols) = (u64::from(rows) * u64::from(cols), cols as usize);
        work.reserve(cells, "the cells that can be walked on")?;
        let palette = Palette::new(|code| if code == 1 { 1.0 } else { f64::INFINITY });
        let height = super::strip_height(cols);
        let blocks = work.map((0..rows).step_by(height), cells, |first| {
            let mut codes = vec![0; height.min((rows - first) as usize) * cols];
            codes.chunks_mut(cols.max(1)).zip(first..).for_each(|(codes, row)| open(row, codes));
            Ok(Block::Coded(codes, palette.clone()))
        })?;
        Ok(Self::new(cols, blocks, CostRange { least: 1.0, greatest: 1.0 }))
    }

    fn new(cols: usize, blocks: Vec<Block>, range: CostRange) -> Self {
        let rows = (0..).zip(&blocks).flat_map(|(index, block)| {
            (0..(block.cells() / cols.max(1)) as u32).map(move |row| (index, row))
        });
        Self { cols, rows: rows.collect(), blocks: blocks.into(), range }
    }

    /// The numbers of rows and columns.
    pub fn shape(&self) -> [u64; 2] {
        [self.rows.len() as u64, self.cols as u64]
    }

    pub(crate) fn range(&self) -> CostRange {
        self.range
    }

    #[inline(always)]
    fn find(&self, cell: Cell) -> (&Block, usize) {
        let (block, row) = self.rows[cell.row as usize];
        (&self.blocks[block as usize], row as usize * self.cols + cell.col as usize)
    }

    /// A cell's cost. Panics if the cell is off the map.
    #[inline(always)]
    pub fn at(&self, cell: Cell) -> f64 {
        match self.find(cell) {
            (Block::Plain(costs), at) => costs[at].into(),
            (Block::Coded(codes, palette), at) => palette.exact[usize::from(codes[at])],
        }
    }

    /// Writes the costs of `first` and the cells after it in its row.
    #[inline(always)]
    pub(crate) fn copy(&self, first: Cell, out: &mut [f32]) {
        match self.find(first) {
            (Block::Plain(costs), at) => out.copy_from_slice(&costs[at..][..out.len()]),
            (Block::Coded(codes, palette), at) => {
                let codes = &codes[at..][..out.len()];
                for (cost, &code) in out.iter_mut().zip(codes) {
                    *cost = palette.rounded[usize::from(code)];
                }
            }
        }
    }
}

impl Block {
    fn cells(&self) -> usize {
        match self {
            Self::Plain(costs) => costs.len(),
            Self::Coded(codes, _) => codes.len(),
        }
    }
}
