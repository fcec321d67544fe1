//! Uncompressed rows that follow a header, as in `.npy` and binary PNM.

use std::io::{ErrorKind, Read};
use std::sync::Arc;

use archipel::{Strip, Work, strip_height};

use super::Pixels;
use crate::read::source::buffer::Pool;
use crate::read::source::input::{Store, Stream};
use crate::read::source::{Shape, Source};
use crate::{Error, Result};

/// A strip of a pipe is read whole, so it is kept to about this size.
const PIPE_STRIP_BYTES: usize = 4 << 20;
/// How much of what follows the last row is looked at.
const TAIL_BYTES: u64 = 64;

/// Planes that each start at their `position` in a file. Each strip reads its own part.
pub(crate) fn stored<'a>(
    store: Store,
    shape: Shape,
    position: impl Fn(usize) -> u64 + Send + Sync + 'a,
    pixels: Pixels,
    work: &Work,
) -> Source<'a> {
    let (pool, row_bytes, piece_rows) = (Pool::new(work), pixels.row_bytes(), pixels.piece_rows());
    Source::parallel(shape, strip_height(shape.cols), move |part, sink| {
        let mut buffer = pool.take(piece_rows.min(part.rows.len()) * row_bytes)?;
        for plane in part.planes {
            for first in part.rows.clone().step_by(piece_rows) {
                let piece = &mut buffer[..piece_rows.min(part.rows.end - first) * row_bytes];
                store.read_at(position(plane) + first as u64 * row_bytes as u64, piece)?;
                pixels.push(piece, None, &pool, sink)?;
            }
        }
        Ok(())
    })
}

/// The rows that a pipe goes on with. `check_tail` is shown what follows them.
pub(crate) fn piped<'a>(
    format: &'static str,
    mut stream: Stream<'a>,
    shape: Shape,
    check_tail: fn(&[u8]) -> Result<()>,
    pixels: Pixels,
    work: &Work,
) -> Source<'a> {
    let (pool, row_bytes, pixels) = (Pool::new(work), pixels.row_bytes(), Arc::new(pixels));
    let mut rows_left = if row_bytes == 0 { 0 } else { shape.all_rows() };
    Source::of_shape(shape, move || {
        if rows_left == 0 {
            return check_tail(&tail(&mut stream)?).map(|()| None);
        }
        let height = strip_height(shape.cols).min(PIPE_STRIP_BYTES.div_ceil(row_bytes));
        let height = rows_left.min(height as u64);
        let mut buffer = pool.take(height as usize * row_bytes)?;
        stream.read_exact(&mut buffer).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => too_short(format, shape.all_rows(), row_bytes as u64),
            _ => Error::Io(error),
        })?;
        rows_left -= height;
        let (pixels, pool) = (pixels.clone(), pool.clone());
        let strip: Strip =
            Box::new(move |sink| Ok(pixels.push_in_pieces(&mut buffer, &pool, sink)?));
        Ok(Some(strip))
    })
}

/// The start of what is left to read.
pub(crate) fn tail(rest: impl Read) -> Result<Vec<u8>> {
    let mut tail = Vec::new();
    rest.take(TAIL_BYTES).read_to_end(&mut tail)?;
    Ok(tail)
}

/// Where rows that begin at `start` end, if `store` holds them.
pub(crate) fn end_of_rows(
    format: &'static str,
    store: &Store,
    start: u64,
    rows: u64,
    row_bytes: u64,
) -> Result<u64> {
    let len = rows.saturating_mul(row_bytes);
    if store.holds(start, len) { Ok(start + len) } else { Err(too_short(format, rows, row_bytes)) }
}

fn too_short(format: &'static str, rows: u64, row_bytes: u64) -> Error {
    Error::damaged(
        format,
        format!("it ends before the {rows} rows of {row_bytes} bytes that its header states"),
    )
}

pub(crate) fn check_blank(format: &'static str, tail: &[u8]) -> Result<()> {
    if tail.trim_ascii().is_empty() {
        return Ok(());
    }
    Err(Error::damaged(format, "it goes on after the rows that its header states"))
}
