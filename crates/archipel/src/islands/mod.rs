//! A map's islands, held as labelled runs.

mod band;
mod forest;
mod label;
mod members;
mod paint;
mod row;

pub(crate) use band::{Band, Classes};
pub(crate) use forest::Forest;
pub use label::{Grouping, Rules};
pub use members::{Members, Run};
pub use row::{Row, Span};

use crate::{Cell, Grid, Work};

/// The islands of a map, numbered from 1 in row-major order of their first cells.
///
/// It holds the runs of land in each row, never the raster, and every measure starts from it.
///
/// ```
/// use archipel::{Cell, Islands, Rules};
///
/// let cells: [u8; 8] = [
///     7, 7, 0, 7,
///     0, 2, 2, 7,
/// ];
/// let islands = Islands::from_cells(&cells, 4, &Rules::default())?;
/// assert_eq!(islands.labels()?, [
///     1, 1, 0, 2,
///     0, 3, 3, 2,
/// ]);
/// assert_eq!(islands.island_at(Cell::new(1, 1)), Some(3));
/// assert_eq!(islands.class(3), 2);
/// # Ok::<(), archipel::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Islands {
    grid: Grid,
    bands: Vec<Band>,
    band_of_row: Vec<u32>,
    first_rows: Vec<u32>,
    count: u32,
    run_count: u64,
    classes: Classes,
    unsigned_classes: bool,
    work: Work,
}

impl Islands {
    pub(crate) fn new(
        grid: Grid,
        bands: Vec<Band>,
        count: u32,
        classes: Classes,
        work: Work,
    ) -> Self {
        let (mut band_of_row, mut first_rows) =
            (Vec::with_capacity(grid.rows as usize), Vec::new());
        for (index, band) in bands.iter().enumerate() {
            first_rows.push(band_of_row.len() as u32);
            band_of_row.resize(band_of_row.len() + band.rows(), index as u32);
        }
        let run_count = bands.iter().map(|band| band.spans.len() as u64).sum();
        let unsigned_classes = bands.iter().any(|band| band.unsigned_classes);
        Self {
            grid,
            bands,
            band_of_row,
            first_rows,
            count,
            run_count,
            classes,
            unsigned_classes,
            work,
        }
    }

    /// The map's size, connectivity and wrap.
    #[inline]
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The number of islands.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The number of runs in all rows.
    pub(crate) fn run_count(&self) -> u64 {
        self.run_count
    }

    /// The threads and watcher that measures of these islands use.
    pub fn work(&self) -> &Work {
        &self.work
    }

    /// The runs of a row. Panics if the row is off the map.
    #[inline(always)]
    pub fn row(&self, row: u32) -> Row<'_> {
        let band = self.band_of_row[row as usize] as usize;
        self.bands[band].row((row - self.first_rows[band]) as usize)
    }

    /// The island that `cell` is on; `None` off land or off the map.
    pub fn island_at(&self, cell: Cell) -> Option<u32> {
        let row = self.grid.contains(cell).then(|| self.row(cell.row))?;
        row.run_at(cell.col).map(|run| row.islands[run])
    }

    /// The value of an island's cells, or 1 if land was listed. `island` is from 1 to
    /// [`count`](Self::count).
    pub fn class(&self, island: u32) -> i128 {
        let key = self.classes.of(island as usize - 1);
        if self.unsigned_classes { (key as u64).into() } else { key.into() }
    }

    /// Calls island `n` `numbers[n - 1]`, after which only painting makes sense.
    pub(crate) fn renumber(&mut self, numbers: &[u32]) {
        for band in &mut self.bands {
            band.labels.iter_mut().for_each(|label| *label = numbers[*label as usize - 1]);
        }
    }

    /// A key for each island's class, unless all are of one.
    pub(crate) fn class_keys(&self) -> Option<&[i64]> {
        match &self.classes {
            Classes::All(_) => None,
            Classes::Each(keys) => Some(keys),
        }
    }
}
