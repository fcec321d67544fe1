//! A map that is already in memory.

use super::{RowSource, Rows, Strip, strip_height};
use crate::{Number, Result};

/// A row-major array as a [`RowSource`]. Nothing is copied.
#[derive(Clone, Debug)]
pub struct ArraySource<'a> {
    cells: Rows<'a>,
    rows: usize,
    cols: usize,
    nodata: Option<Number>,
    next_row: usize,
}

impl<'a> ArraySource<'a> {
    /// `cells` as rows of `cols` cells each.
    pub fn new(cells: impl Into<Rows<'a>>, cols: usize) -> Result<Self> {
        let cells = cells.into();
        Ok(Self { cells, rows: cells.count(cols)?, cols, nodata: None, next_row: 0 })
    }

    /// Marks cells of this value as unknown.
    pub fn with_nodata(self, nodata: Option<Number>) -> Self {
        Self { nodata, ..self }
    }
}

impl<'a> RowSource<'a> for ArraySource<'a> {
    fn cols(&self) -> usize {
        self.cols
    }

    fn rows(&self) -> Option<u64> {
        Some(self.rows as u64)
    }

    fn nodata(&self) -> Option<Number> {
        self.nodata
    }

    fn next_strip(&mut self) -> Result<Option<Strip<'a>>> {
        let range = self.next_row..self.rows.min(self.next_row + strip_height(self.cols));
        if range.is_empty() {
            return Ok(None);
        }
        self.next_row = range.end;
        let rows = self.cells.slice(range, self.cols);
        Ok(Some(Box::new(move |sink| sink.push(rows))))
    }
}
