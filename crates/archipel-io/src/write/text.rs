//! Numbers and rows as text, for every table format.

use std::io::Write;

use archipel::{ColumnValues, Result, Work};

use super::failed;
use super::in_order::in_order;

const ROWS_PER_PIECE: usize = 1024;
/// Rough nanoseconds to write out a row.
const ROW_COST: u64 = 300;
/// Up to here, an `f64` holds every whole number.
const EXACT_WHOLES: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// Appends the fewest digits that read back as the finite `value`. A whole number gets no point.
pub(super) fn push_float(text: &mut Vec<u8>, value: f64) {
    let whole = value as i64;
    if whole as f64 == value && value.abs() < EXACT_WHOLES {
        text.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes());
    } else {
        text.extend_from_slice(zmij::Buffer::new().format_finite(value).as_bytes());
    }
}

/// Appends a column's value in `row`, or `none` if it has no value there.
pub(super) fn push_value(text: &mut Vec<u8>, column: &ColumnValues, row: usize, none: &[u8]) {
    let mut digits = itoa::Buffer::new();
    match column {
        ColumnValues::IntOr { values, missing } if values[row] == *missing => {
            text.extend_from_slice(none)
        }
        ColumnValues::Int(values) | ColumnValues::IntOr { values, .. } => {
            text.extend_from_slice(digits.format(values[row]).as_bytes());
        }
        ColumnValues::Uint(values) => text.extend_from_slice(digits.format(values[row]).as_bytes()),
        ColumnValues::Float(values) if values[row].is_finite() => push_float(text, values[row]),
        ColumnValues::Float(_) => text.extend_from_slice(none),
    }
}

/// Appends each item with `push`, and `separator` between them.
pub(super) fn push_joined<T>(
    text: &mut Vec<u8>,
    items: impl IntoIterator<Item = T>,
    separator: &[u8],
    mut push: impl FnMut(&mut Vec<u8>, T),
) {
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            text.extend_from_slice(separator);
        }
        push(text, item);
    }
}

/// Appends one row's text.
pub(super) type PushRow<'a> = dyn Fn(&mut Vec<u8>, usize) -> Result<()> + Sync + 'a;

/// Writes `head`, the rows as formatted on all threads, and `tail`.
pub(super) fn write_rows(
    out: &mut (dyn Write + Send),
    [head, tail]: [&str; 2],
    rows: usize,
    work: &Work,
    push_row: &PushRow,
) -> Result<()> {
    out.write_all(head.as_bytes()).map_err(failed)?;
    let format = |piece: usize| {
        let rows = piece * ROWS_PER_PIECE..rows.min((piece + 1) * ROWS_PER_PIECE);
        let mut text = Vec::with_capacity(rows.len() * 120);
        work.advance(rows.len() as u64);
        rows.into_iter().try_for_each(|row| push_row(&mut text, row))?;
        Ok(text)
    };
    work.begin("writing", Some(rows as u64));
    let write = |text: Vec<u8>| out.write_all(&text).map_err(failed);
    in_order(work, rows.div_ceil(ROWS_PER_PIECE), rows as u64 * ROW_COST, format, write)?;
    out.write_all(tail.as_bytes()).and_then(|()| out.flush()).map_err(failed)
}
