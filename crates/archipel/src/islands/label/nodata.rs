//! Keeping the runs of nodata beside those of the land.

use super::{scanner::Scanner, value::Value};
use crate::{Number, Result, RowSink, Rows, Values};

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
        let (cols, nodata, mut flags) = (self.cols, self.nodata, vec![false; self.cols]);
        for row in 0..rows.count(cols)? {
            let Rows { values, valid } = rows.slice(row..row + 1, cols);
            let two_valued = |flags: &mut [bool], is_one: &dyn Fn(usize) -> bool| match nodata
                .and_then(u8::exactly)
            {
                Some(nodata) => {
                    (0..cols).for_each(|col| flags[col] = u8::from(is_one(col)) == nodata)
                }
                None => flags.fill(false),
            };
            match values {
                Values::Bits(bytes) => {
                    two_valued(&mut flags, &|col| bytes[col / 8] << (col % 8) >= 128)
                }
                Values::Bool(bytes) => two_valued(&mut flags, &|col| bytes[col] != 0),
                Values::U8(values) => mark(values, nodata, &mut flags),
                Values::I8(values) => mark(values, nodata, &mut flags),
                Values::U16(values) => mark(values, nodata, &mut flags),
                Values::I16(values) => mark(values, nodata, &mut flags),
                Values::U32(values) => mark(values, nodata, &mut flags),
                Values::I32(values) => mark(values, nodata, &mut flags),
                Values::U64(values) => mark(values, nodata, &mut flags),
                Values::I64(values) => mark(values, nodata, &mut flags),
                Values::F32(values) => mark(values, nodata, &mut flags),
                Values::F64(values) => mark(values, nodata, &mut flags),
            }
            for (flag, &valid) in flags.iter_mut().zip(valid.unwrap_or_default()) {
                *flag |= valid == 0;
            }
            self.unknown.push((&flags[..]).into())?;
        }
        Ok(())
    }
}

fn mark<T: Value>(values: &[T], nodata: Option<Number>, flags: &mut [bool]) {
    let nodata = nodata.and_then(T::exactly);
    let (has_nodata, nodata) = (nodata.is_some(), nodata.unwrap_or_default());
    for (flag, &value) in flags.iter_mut().zip(values) {
        *flag = value.is_nan() | (has_nodata & (value == nodata));
    }
}
