//! Rows with a character to a cell.

use super::framing::{Fault, is_space};
use super::wrong_count;
use crate::read::pixels::Symbols;

/// In the table, a byte that has no value on its own.
const NO_VALUE: u8 = 128;

pub(crate) struct Packed {
    symbols: Symbols,
    /// Each byte's value.
    table: [u8; 256],
    /// Whether each digit is its own value.
    has_plain_digits: bool,
    /// Whether a space is a cell, as in a drawn maze.
    has_space_cells: bool,
}

impl Packed {
    pub fn new(symbols: Symbols, has_space_cells: bool) -> Self {
        let mut table = [NO_VALUE; 256];
        for byte in if has_space_cells { b' ' } else { b'!' }..=b'~' {
            table[usize::from(byte)] =
                symbols.value(byte.into()).map_or(NO_VALUE, |value| value as u8);
        }
        let has_plain_digits = table[usize::from(b'9')] == 9;
        Self { symbols, table, has_plain_digits, has_space_cells }
    }

    /// The cells of a row: where they start, and their text.
    pub(super) fn cells_of(row: &[u8], has_space_cells: bool) -> (usize, &[u8]) {
        if has_space_cells {
            return (0, row);
        }
        let start = row.iter().take_while(|&&byte| is_space(byte)).count();
        match super::framing::trim(row) {
            [b'"', inside @ .., b'"'] => (start + 1, inside),
            cells => (start, cells),
        }
    }

    /// Adds the values of `row`'s cells to `values`. `context` is searched for other symbols to
    /// name in an error.
    pub(super) fn parse(
        &self,
        row: &[u8],
        cols: usize,
        context: &[u8],
        values: &mut Vec<u8>,
    ) -> Result<(), Fault> {
        let (start, cells) = Self::cells_of(row, self.has_space_cells);
        let before = values.len();
        if cells.len() == cols {
            // Neither loop has a branch, and the first runs in vector lanes.
            if self.has_plain_digits && cells[0].is_ascii_digit() {
                values.extend(cells.iter().map(|byte| byte.wrapping_sub(b'0')));
                if values[before..].iter().fold(0, |most, &value| most.max(value)) <= 9 {
                    return Ok(());
                }
                values.truncate(before);
            }
            values.extend(cells.iter().map(|&byte| self.table[usize::from(byte)]));
            if memchr::memchr(NO_VALUE, &values[before..]).is_none() {
                return Ok(());
            }
            values.truncate(before);
        }
        let mut past_last = start + cells.len();
        for (offset, symbol) in characters(cells) {
            if values.len() - before == cols {
                past_last = start + offset;
            }
            if symbol <= ' ' && !self.has_space_cells {
                let message = "expected a row without separators, like those above, found a space";
                return Err(Fault::new(start + offset, message));
            }
            let is_text = symbol != char::REPLACEMENT_CHARACTER;
            let value = self.symbols.value(symbol).filter(|_| is_text).ok_or_else(|| {
                let seen = characters(context).map(|(_, symbol)| symbol);
                Fault::new(start + offset, Symbols::complaint(symbol, seen))
            })?;
            values.push(value as u8);
        }
        match values.len() - before {
            found if found == cols => Ok(()),
            found => Err(wrong_count(past_last, cols, found)),
        }
    }
}

/// The characters of `text` with their offsets, less the marks that only choose an emoji's look.
pub(super) fn characters(text: &[u8]) -> impl Iterator<Item = (usize, char)> {
    let mut next = 0;
    let characters = text.utf8_chunks().flat_map(move |chunk| {
        let (start, valid) = (next, chunk.valid());
        next += valid.len() + chunk.invalid().len();
        let invalid = chunk.invalid().first().map(|_| (valid.len(), char::REPLACEMENT_CHARACTER));
        valid.char_indices().chain(invalid).map(move |(offset, symbol)| (start + offset, symbol))
    });
    characters.filter(|(_, symbol)| !matches!(symbol, '\u{fe0e}' | '\u{fe0f}'))
}
