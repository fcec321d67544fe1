//! Uncompressed rows that follow a header, as in `.npy` and binary PNM.

use std::io::{ErrorKind, Read};
use std::sync::Arc;

use archipel::{Number, RowSource, Strip, Work, strip_height};

use super::buffer::Pool;
use super::input::{Store, Stream};
use super::pixels::Pixels;
use crate::{Error, Result};

/// A strip of a pipe is read whole, so it is kept to about this size.
const PIPE_STRIP_BYTES: usize = 4 << 20;
/// How much of what follows the last row is looked at.
const TAIL_BYTES: u64 = 64;

enum Origin<'a> {
    /// Each strip reads its own part, on its own thread.
    File(Arc<Store>),
    Pipe(Stream<'a>),
}

pub(super) struct RawRows<'a> {
    format: &'static str,
    origin: Origin<'a>,
    pixels: Arc<Pixels>,
    pool: Pool,
    rows: usize,
    next_row: usize,
    pub nodata: Option<Number>,
}

impl<'a> RawRows<'a> {
    /// The rows of `stream`, from which a header of `header_bytes` has been read.
    pub fn new(
        format: &'static str,
        stream: Stream<'a>,
        header_bytes: u64,
        rows: usize,
        pixels: Pixels,
        work: &Work,
    ) -> Result<Self> {
        let origin = if stream.is_file() {
            let store = stream.into_store(header_bytes)?;
            check_size(format, &store, rows, pixels.row_bytes())?;
            Origin::File(Arc::new(store))
        } else {
            Origin::Pipe(stream)
        };
        let (pixels, pool) = (Arc::new(pixels), Pool::new(work));
        Ok(Self { format, origin, pixels, pool, rows, next_row: 0, nodata: None })
    }

    fn strip(&mut self) -> Result<Option<Strip<'a>>> {
        let (pixels, pool) = (self.pixels.clone(), self.pool.clone());
        let row_bytes = pixels.row_bytes();
        let (first, piece_rows) = (self.next_row, pixels.piece_rows());
        let rows_left = if row_bytes == 0 { 0 } else { self.rows - first };
        let height = strip_height(pixels.cols).min(rows_left);
        match &mut self.origin {
            Origin::File(_) if height == 0 => Ok(None),
            Origin::File(store) => {
                let store = store.clone();
                self.next_row += height;
                Ok(Some(Box::new(move |sink| {
                    let mut buffer = pool.take(piece_rows.min(height) * row_bytes)?;
                    for done in (0..height).step_by(piece_rows) {
                        let piece = &mut buffer[..piece_rows.min(height - done) * row_bytes];
                        let position = (first + done) as u64 * row_bytes as u64;
                        store.read_at(position, piece).map_err(Error::Io)?;
                        pixels.push(piece, None, &pool, sink)?;
                    }
                    Ok(())
                })))
            }
            Origin::Pipe(stream) if height == 0 => {
                let mut tail = Vec::new();
                stream.take(TAIL_BYTES).read_to_end(&mut tail)?;
                check_tail(self.format, &tail).map(|()| None)
            }
            Origin::Pipe(stream) => {
                let height = height.min(PIPE_STRIP_BYTES.div_ceil(row_bytes));
                let mut buffer = pool.take(height * row_bytes)?;
                stream.read_exact(&mut buffer).map_err(|error| match error.kind() {
                    ErrorKind::UnexpectedEof => too_short(self.format, self.rows, row_bytes),
                    _ => Error::Io(error),
                })?;
                self.next_row += height;
                Ok(Some(Box::new(move |sink| {
                    Ok(pixels.push_in_pieces(&mut buffer, &pool, sink)?)
                })))
            }
        }
    }
}

impl<'a> RowSource<'a> for RawRows<'a> {
    fn cols(&self) -> usize {
        self.pixels.cols
    }

    fn rows(&self) -> Option<u64> {
        Some(self.rows as u64)
    }

    fn nodata(&self) -> Option<Number> {
        self.nodata
    }

    fn next_strip(&mut self) -> archipel::Result<Option<Strip<'a>>> {
        Ok(self.strip()?)
    }
}

/// Checks that `store` holds the stated rows, and no more.
pub(super) fn check_size(
    format: &'static str,
    store: &Store,
    rows: usize,
    row_bytes: usize,
) -> Result<()> {
    let needed = (rows as u64).saturating_mul(row_bytes as u64);
    let extra =
        store.len().checked_sub(needed).ok_or_else(|| too_short(format, rows, row_bytes))?;
    let mut tail = vec![0; extra.min(TAIL_BYTES) as usize];
    store.read_at(needed, &mut tail)?;
    check_tail(format, &tail)
}

fn too_short(format: &'static str, rows: usize, row_bytes: usize) -> Error {
    Error::damaged(
        format,
        format!("it ends before the {rows} rows of {row_bytes} bytes that its header states"),
    )
}

fn check_tail(format: &'static str, tail: &[u8]) -> Result<()> {
    if tail.trim_ascii().is_empty() {
        return Ok(());
    }
    Err(Error::damaged(format, "it goes on after the rows that its header states"))
}
