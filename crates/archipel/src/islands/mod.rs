//! A map's islands, held as labelled runs.

mod band;
mod forest;
mod joined;
mod label;
mod members;
mod numbering;
mod objects;
mod paint;
mod rim;
mod row;
mod select;

use std::sync::Arc;

pub(crate) use band::{Band, Classes};
pub(crate) use forest::Forest;
pub use label::{Grouping, Rules};
pub use members::{Members, Run};
pub use numbering::Numbering;
use objects::Pieces;
pub(crate) use objects::number_objects;
pub(crate) use rim::{Neighbour, rim_of};
pub use row::{Row, Span};

use crate::{Cell, Grid, Message, Work};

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
///
/// A clone shares the runs, and so costs next to nothing.
#[derive(Clone, Debug)]
pub struct Islands {
    grid: Grid,
    runs: Arc<Bands>,
    numbering: Arc<Numbering>,
    /// If the islands are objects, their connected pieces.
    pieces: Option<Arc<Pieces>>,
    nodata: Option<Arc<Islands>>,
    no_land: Option<Message>,
    work: Work,
}

/// The runs of all the rows.
#[derive(Clone, Debug)]
struct Bands {
    bands: Vec<Band>,
    band_of_row: Vec<u32>,
    first_rows: Vec<u32>,
    count: u64,
}

impl Bands {
    fn new(bands: Vec<Band>) -> Self {
        let rows = bands.iter().map(Band::rows).sum();
        let (mut band_of_row, mut first_rows) = (Vec::with_capacity(rows), Vec::new());
        for (index, band) in bands.iter().enumerate() {
            first_rows.push(band_of_row.len() as u32);
            band_of_row.resize(band_of_row.len() + band.rows(), index as u32);
        }
        let count = bands.iter().map(|band| band.spans.len() as u64).sum();
        Self { bands, band_of_row, first_rows, count }
    }
}

impl Islands {
    pub(crate) fn new(
        grid: Grid,
        bands: Vec<Band>,
        count: u32,
        classes: Classes,
        work: Work,
    ) -> Self {
        let unsigned = bands.iter().any(|band| band.unsigned_classes);
        let numbering = Arc::new(Numbering { count, classes, unsigned, pieces: None });
        Self {
            grid,
            runs: Arc::new(Bands::new(bands)),
            numbering,
            pieces: None,
            nodata: None,
            no_land: None,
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
        self.numbering.count
    }

    /// The number of runs in all rows.
    pub(crate) fn run_count(&self) -> u64 {
        self.runs.count
    }

    /// The threads and watcher that measures of these islands use.
    pub fn work(&self) -> &Work {
        &self.work
    }

    /// The same islands, to be measured with other threads or another watcher.
    pub fn with_work(&self, work: Work) -> Self {
        Self { work, ..self.clone() }
    }

    /// Each island's class, and the number that users know it by.
    pub fn numbering(&self) -> &Numbering {
        &self.numbering
    }

    /// The cells that are nodata, as the land of a map of their own, if they were
    /// [asked for](Self::find_with_nodata).
    pub fn nodata(&self) -> Option<Self> {
        self.nodata.as_ref().map(|nodata| nodata.with_work(self.work.clone()))
    }

    /// If the listed land matched no cell, a remark that lists the values that the map does hold.
    pub fn why_no_land(&self) -> Option<&Message> {
        self.no_land.as_ref()
    }

    /// The runs of a row. Panics if the row is off the map.
    #[inline(always)]
    pub fn row(&self, row: u32) -> Row<'_> {
        let Bands { bands, band_of_row, first_rows, .. } = &*self.runs;
        let band = band_of_row[row as usize] as usize;
        bands[band].row((row - first_rows[band]) as usize)
    }

    /// The island that `cell` is on; `None` off land or off the map.
    pub fn island_at(&self, cell: Cell) -> Option<u32> {
        let row = self.grid.contains(cell).then(|| self.row(cell.row))?;
        row.run_at(cell.col).map(|run| row.islands[run])
    }

    /// The land cell nearest to `cell`, in a straight line over cells `aspect` times as wide as high.
    pub fn nearest_land(&self, cell: Cell, aspect: f64) -> Option<Cell> {
        let mut best: Option<(f64, Cell)> = None;
        for apart in 0..self.grid.rows {
            let rows = [cell.row.checked_sub(apart), Some(cell.row + apart)];
            if best.is_some_and(|(least, _)| least <= apart.into()) {
                break;
            }
            for row in rows.into_iter().flatten().filter(|&row| row < self.grid.rows) {
                for span in self.row(row).spans {
                    for col in [cell.col.clamp(span.start, span.end - 1), span.start, span.end - 1]
                    {
                        let across = self.grid.col_offset(cell.col, col) as f64 * aspect;
                        let distance = across.hypot(apart.into());
                        if best.is_none_or(|(least, _)| distance < least) {
                            best = Some((distance, Cell::new(row, col)));
                        }
                    }
                }
            }
        }
        best.map(|(_, cell)| cell)
    }

    /// The value of an island's cells, or 1 if land was listed. `island` is from 1 to
    /// [`count`](Self::count).
    pub fn class(&self, island: u32) -> i128 {
        self.numbering.class(island)
    }

    /// Calls island `n` `numbers[n - 1]`, leaving the numbering as it is.
    pub(crate) fn renumber(&mut self, numbers: &[u32]) {
        for band in &mut Arc::make_mut(&mut self.runs).bands {
            band.labels.iter_mut().for_each(|label| *label = numbers[*label as usize - 1]);
        }
    }
}
