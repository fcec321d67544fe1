//! Gathering the runs of all the tiles in one place, for what is not measured tile by tile.

use serde::{Deserialize, Serialize};

use crate::{Islands, Result, RowSource, Rows, Strip, Work};

/// Cells to paint at a time, few enough to stay in cache.
const PIECE: usize = 1 << 15;

/// A box of a map or a volume: its first plane, row and column, and how many of each it has.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// Its first cell.
    pub origin: [u32; 3],
    /// Its size.
    pub shape: [u32; 3],
}

impl Block {
    /// Its rows in turn, as rows of a stack of planes that are `height` rows each.
    fn rows(self, height: u32) -> impl Iterator<Item = u32> {
        let ([plane, row, _], [planes, rows, _]) = (self.origin, self.shape);
        (plane..plane + planes)
            .flat_map(move |plane| plane * height + row..plane * height + row + rows)
    }
}

/// Runs with a value each: a tile's land with its classes, or its share of the labels.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ValuedRuns {
    /// The row, the first column and the column after the last, and the value. Nodata has 0.
    runs: Vec<([u32; 3], u64)>,
}

impl ValuedRuns {
    /// The land and the nodata of the tile at `block`, in a stack of planes that are `height` rows each.
    pub fn of_tile(tile: &Islands, block: Block, height: u32) -> Result<Self> {
        let (mut runs, left, nodata) = (Vec::new(), block.origin[2], tile.nodata());
        tile.work().reserve(48 * tile.run_count(), "a tile's runs")?;
        for (own, row) in (0..tile.grid().rows).zip(block.rows(height)) {
            let place = |span: crate::Span| [row, left + span.start, left + span.end];
            runs.extend(
                tile.row(own).iter().map(|(span, island)| (place(span), tile.class(island) as u64)),
            );
            runs.extend(
                nodata
                    .iter()
                    .flat_map(|nodata| nodata.row(own).spans)
                    .map(|&span| (place(span), 0)),
            );
        }
        Ok(Self { runs })
    }

    /// The part of the whole's `labels` that lies in `block`, counted from its own corner.
    pub fn of_labels(labels: &Islands, block: Block, height: u32) -> Self {
        let (mut runs, left, right) =
            (Vec::new(), block.origin[2], block.origin[2] + block.shape[2]);
        for (own, row) in (0..).zip(block.rows(height)) {
            let row = labels.row(row);
            let first = row.spans.partition_point(|span| span.end <= left);
            for (span, &label) in row.spans[first..]
                .iter()
                .zip(&row.islands[first..])
                .take_while(|(span, _)| span.start < right)
            {
                runs.push((
                    [own, span.start.max(left) - left, span.end.min(right) - left],
                    label.into(),
                ));
            }
        }
        Self { runs }
    }

    /// Fills rows of `cols` cells with what [`of_labels`](Self::of_labels) gave.
    pub fn paint(&self, cols: usize, labels: &mut [u32]) {
        labels.fill(0);
        paint(&self.runs, 0, cols, labels, |label| label as u32);
    }
}

fn paint<T: Copy>(
    runs: &[([u32; 3], u64)],
    first_row: u32,
    cols: usize,
    cells: &mut [T],
    value: impl Fn(u64) -> T,
) {
    for &([row, start, end], class) in runs {
        cells[(row - first_row) as usize * cols..][start as usize..end as usize].fill(value(class));
    }
}

/// All the tiles' runs, as the rows of one map or volume whose values are the classes.
pub struct Gathered {
    runs: Vec<([u32; 3], u64)>,
    rows: u32,
    cols: usize,
    planes: Option<u32>,
}

impl Gathered {
    /// `rows` counts those of all the `planes`.
    pub fn new(
        tiles: Vec<ValuedRuns>,
        rows: u32,
        cols: usize,
        planes: Option<u32>,
        work: &Work,
    ) -> Result<Self> {
        let count: usize = tiles.iter().map(|tile| tile.runs.len()).sum();
        work.reserve(36 * count as u64, "gathering the tiles' runs")?;
        let mut runs = Vec::with_capacity(count);
        tiles.into_iter().for_each(|tile| runs.extend(tile.runs));
        runs.sort_by_key(|([row, ..], _)| *row);
        Ok(Self { runs, rows, cols, planes })
    }

    /// Its rows, from the top.
    pub fn source(&self) -> impl RowSource<'_> {
        Source { all: self, next_row: 0 }
    }
}

struct Source<'a> {
    all: &'a Gathered,
    next_row: u32,
}

impl<'a> RowSource<'a> for Source<'a> {
    fn cols(&self) -> usize {
        self.all.cols
    }

    fn rows(&self) -> Option<u64> {
        Some(self.all.rows.into())
    }

    fn planes(&self) -> Option<u64> {
        self.all.planes.map(u64::from)
    }

    fn next_strip(&mut self) -> Result<Option<Strip<'a>>> {
        let Gathered { runs, rows, cols, planes } = self.all;
        if self.next_row == *rows {
            return Ok(None);
        }
        // A strip stays within its plane.
        let (first, height) = (self.next_row, rows / planes.unwrap_or(1));
        let end = (first / height + 1)
            .saturating_mul(height)
            .min(first + crate::strip_height(*cols) as u32);
        self.next_row = end;
        Ok(Some(Box::new(move |sink| {
            let (mut classes, mut valid, step) = (Vec::new(), Vec::new(), PIECE.div_ceil(*cols));
            for top in (first..end).step_by(step) {
                let bottom = end.min(top + step as u32);
                let [from, to] =
                    [top, bottom].map(|row| runs.partition_point(|run| run.0[0] < row));
                let (runs, cells) = (&runs[from..to], (bottom - top) as usize * cols);
                classes.clear();
                classes.resize(cells, 0u64);
                paint(runs, top, *cols, &mut classes, |class| class);
                let has_nodata = runs.iter().any(|run| run.1 == 0);
                if has_nodata {
                    valid.clear();
                    valid.resize(cells, 1);
                    paint(runs, top, *cols, &mut valid, |class| u8::from(class != 0));
                }
                sink.push(Rows {
                    values: (&classes[..]).into(),
                    valid: has_nodata.then_some(&valid),
                })?;
            }
            Ok(())
        })))
    }
}
