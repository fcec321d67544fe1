//! Keeping the runs of nodata beside those of the land.

use super::scanner::Scanner;
use crate::{Number, Result, RowSink, Rows};

/// Passes rows on to the scanner of the land, and which of their cells are nodata to another.
pub(super) struct WithNodata<'a, 'b> {
    pub land: &'a mut Scanner<'b>,
    pub unknown: &'a mut Scanner<'b>,
    pub nodata: Option<Number>,
    pub cols: usize,
}

impl RowSink for WithNodata<'_, '_> {
    fn push(&mut self, rows: Rows<'_>) -> Result<()> {
        self.land.push(rows)?;
        let (mut floats, mut flags) = (Vec::new(), Vec::new());
        for row in 0..rows.count(self.cols)? {
            rows.slice(row..row + 1, self.cols).to_f64(self.cols, self.nodata, &mut floats);
            flags.clear();
            flags.extend(floats.iter().map(|value| value.is_nan()));
            self.unknown.push((&flags[..]).into())?;
        }
        Ok(())
    }
}
