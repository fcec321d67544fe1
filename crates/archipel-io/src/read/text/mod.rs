//! Maps written as text.
//!
//! One thread at a time cuts the text into blocks of whole rows; workers parse the blocks.
//! Time is linear in the text, and memory is a block for each thread.

mod blocks;
mod fields;
mod framing;
mod layout;
mod packed;
mod preamble;

use std::sync::Arc;

use archipel::{Land, Legend, RowSink, Strip, Values};

pub(super) use blocks::{Block, Blocks};
use fields::Numbers;
pub(super) use fields::{Fields, Separator, delimiters};
pub(super) use framing::Framing;
use framing::{Fault, is_space};
pub(super) use packed::Packed;

use super::pixels::{Pixels, View};
use super::source::{Opened, Source};
use crate::{Note, Result};

/// Opens a text that follows no format's rules: a grid as people type it or tools print it.
pub(super) fn open<'a>(mut blocks: Blocks<'a>, land: &Land) -> Result<Opened<'a>> {
    blocks.framing = Framing::of(&blocks.held().text);
    let layout = layout::discover(&mut blocks, land)?;
    let mut rows = TextRows::new(blocks, layout.style, layout.cols, layout.stated_rows);
    (rows.rows_to_skip, rows.padding) = (layout.rows_to_skip, layout.padding);
    let mut source = rows.into_source();
    (source.nodata, source.legend) = (layout.symbols.nodata(), Legend::Symbols(layout.unlisted));
    let notes = layout.notes.into_iter().map(|note| Note::Doubt(note.into())).collect();
    Ok(Opened { notes, ..Opened::new(source, layout.symbols.land(land)) })
}

/// How the cells of a row are written.
pub(super) enum Style {
    Packed(Box<Packed>),
    Separated(Fields),
    /// A plain PBM's digits, with or without spaces. White, written 0, is 1.
    Bits,
    /// A plain PPM's three numbers to a cell.
    Triples(Box<Pixels>),
}

fn wrong_count(offset: usize, cols: usize, found: usize) -> Fault {
    let cells = if cols == 1 { "cell" } else { "cells" };
    Fault::new(offset, format!("expected {cols} {cells} in this row, found {found}"))
}

/// Whether a line holds nothing but delimiters and empty quotes.
fn is_hollow(line: &[u8], delimiter: u8) -> bool {
    line.iter().all(|&byte| byte == delimiter || byte == b'"' || is_space(byte))
}

pub(super) struct TextRows<'a> {
    blocks: Blocks<'a>,
    style: Arc<Style>,
    cols: usize,
    stated_rows: Option<u64>,
    rows_read: u64,
    /// Titles and headers that have yet to be passed.
    rows_to_skip: usize,
    /// The delimiter, if lines of it alone are a spreadsheet's padding rather than rows of nodata.
    padding: Option<u8>,
    /// The error to give if another row follows such a line.
    gap: Option<crate::Error>,
}

impl<'a> TextRows<'a> {
    pub fn new(blocks: Blocks<'a>, style: Style, cols: usize, stated_rows: Option<u64>) -> Self {
        Self {
            blocks,
            style: Arc::new(style),
            cols,
            stated_rows,
            rows_read: 0,
            rows_to_skip: 0,
            padding: None,
            gap: None,
        }
    }

    pub fn into_source(mut self) -> Source<'a> {
        // A text that is held whole has a known size, which spares a small map the threads.
        let held = self.blocks.held().rows.len().saturating_sub(self.rows_to_skip) as u64;
        let rows = self.stated_rows.or(self.blocks.has_ended().then_some(held));
        Source::sequential(self.cols, rows, move || {
            let (style, cols) = (self.style.clone(), self.cols);
            let strip =
                |block| -> Strip<'a> { Box::new(move |sink| Ok(style.parse(&block, cols, sink)?)) };
            Ok(self.next_block()?.map(strip))
        })
    }

    fn next_block(&mut self) -> Result<Option<Block>> {
        let Some(mut block) = self.blocks.take()? else {
            return match self.stated_rows {
                Some(stated) if stated != self.rows_read => {
                    let found = self.rows_read;
                    let message =
                        format!("expected {stated} rows, as the header states, found {found}");
                    Err(self.blocks.held().error(0, message))
                }
                _ => Ok(None),
            };
        };
        let skipped = self.rows_to_skip.min(block.rows.len());
        block.rows.drain(..skipped);
        self.rows_to_skip -= skipped;
        if let Some(delimiter) = self.padding {
            self.drop_padding(&mut block, delimiter)?;
        }
        if let Some(stated) = self.stated_rows
            && let Some(extra) = block.rows.get((stated - self.rows_read) as usize)
        {
            let spaces =
                block.text[extra.clone()].iter().take_while(|&&byte| is_space(byte)).count();
            let message =
                format!("expected the map to end with row {stated}, as the header states");
            return Err(block.error(extra.start + spaces, message));
        }
        self.rows_read += block.rows.len() as u64;
        Ok(Some(block))
    }

    /// Padding after the map is dropped. Within it, nothing tells whether it is a row.
    fn drop_padding(&mut self, block: &mut Block, delimiter: u8) -> Result<()> {
        let mut kept = 0;
        for (index, row) in block.rows.iter().enumerate() {
            if !is_hollow(&block.text[row.clone()], delimiter) {
                self.gap.take().map_or(Ok(()), Err)?;
                kept = index + 1;
            } else if self.gap.is_none() {
                let message = "expected cells, found an empty row among full ones: \
                               delete it, or fill it with 0 or NaN if it is part of the map";
                self.gap = Some(block.error(row.start, message));
            }
        }
        block.rows.truncate(kept);
        Ok(())
    }
}

impl Style {
    fn parse(&self, block: &Block, cols: usize, sink: &mut dyn RowSink) -> Result<()> {
        let (mut bytes, mut numbers, mut colours) = (Vec::new(), Numbers::default(), Vec::new());
        let context = &block.text[block.rows.first().map_or(0, |row| row.start)..];
        for range in &block.rows {
            let row = &block.text[range.clone()];
            bytes.clear();
            let values = match self {
                Self::Packed(packed) => {
                    packed.parse(row, cols, context, &mut bytes).map(|()| Values::U8(&bytes))
                }
                Self::Separated(fields) => fields.parse(row, cols, &mut numbers),
                Self::Bits => parse_bits(row, cols, &mut bytes).map(|()| Values::U8(&bytes)),
                Self::Triples(pixels) => Fields::numbers()
                    .parse(row, 3 * cols, &mut numbers)
                    .and_then(|samples| join_triples(samples, pixels, &mut colours))
                    .map(|()| Values::I64(&colours)),
            };
            let values = values.map_err(|fault| {
                block.error(range.start + fault.offset.min(row.len()), fault.message)
            })?;
            sink.push(values.into())?;
        }
        Ok(())
    }
}

fn parse_bits(row: &[u8], cols: usize, values: &mut Vec<u8>) -> Result<(), Fault> {
    values.extend(row.iter().filter(|&&byte| !is_space(byte)).map(|&byte| b'1'.wrapping_sub(byte)));
    if values.iter().fold(0, |most, &value| most.max(value)) > 1 {
        let other = row.iter().position(|&byte| !is_space(byte) && !matches!(byte, b'0' | b'1'));
        return Err(Fault::new(other.unwrap_or(0), "expected 0 or 1"));
    }
    if values.len() == cols { Ok(()) } else { Err(wrong_count(row.len(), cols, values.len())) }
}

fn join_triples(samples: Values, pixels: &Pixels, values: &mut Vec<i64>) -> Result<(), Fault> {
    let bits = pixels.sample.bits();
    let value = |pixel: [i64; 3]| match pixels.view {
        View::Band(band) => pixel[band],
        _ => (pixel[0] << bits | pixel[1]) << bits | pixel[2],
    };
    values.clear();
    match samples {
        Values::U8(samples) => {
            values.extend(samples.as_chunks().0.iter().map(|pixel| value(pixel.map(i64::from))))
        }
        Values::I64(samples) if samples.iter().all(|sample| sample >> bits == 0) => {
            values.extend(samples.as_chunks().0.iter().copied().map(value));
        }
        _ => {
            return Err(Fault::new(
                0,
                "expected whole numbers up to the header's greatest value in this row",
            ));
        }
    }
    Ok(())
}
