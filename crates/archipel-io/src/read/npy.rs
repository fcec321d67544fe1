//! NumPy's `.npy`, as `numpy.lib.format` describes it.

use std::io::Read;
use std::sync::Arc;

use archipel::{Number, RowSource, Strip, Work};
use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::buffer::Pool;
use super::input::{Store, Stream};
use super::pixels::{PIECE_BYTES, Pixels, Sample, View, by_width};
use super::raw::{RawRows, check_size};
use super::symbols::Symbols;
use super::{Opened, only_band, side};
use crate::{Error, Result, Settings};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
const FORMAT: &str = ".npy";
/// A plain array's header is about a hundred bytes.
const MAX_HEADER_BYTES: u64 = 1 << 20;

pub(super) fn open<'a>(
    mut stream: Stream<'a>,
    settings: &Settings,
    work: &Work,
) -> Result<Opened<'a>> {
    only_band(settings.band)?;
    let (header, header_bytes) = read_header(&mut stream)?;
    let (rows, cols) = shape(field(&header, "shape")?)?;
    let descr = field(&header, "descr")?;
    let mut pixels = Pixels::plain(cols, Sample::Bool);
    let (mut land, mut nodata) = (settings.land.clone(), None);
    let dtype = descr.strip_prefix(['\'', '"']).and_then(|rest| rest.split(['\'', '"']).next());
    let dtype = dtype.unwrap_or("structured");
    pixels.is_swapped = dtype.starts_with(if cfg!(target_endian = "little") { '>' } else { '<' });
    pixels.sample = match dtype.trim_start_matches(['<', '>', '|', '=']).as_bytes() {
        b"b1" => Sample::Bool,
        [b'u', size @ (b'1' | b'2' | b'4' | b'8')] => Sample::Unsigned(usize::from(size - b'0')),
        [b'i', size @ (b'1' | b'2' | b'4' | b'8')] => Sample::Signed(usize::from(size - b'0')),
        [b'f', size @ (b'2' | b'4' | b'8')] => Sample::Float(usize::from(size - b'0')),
        [kind @ (b'S' | b'U'), b'1'] => {
            let symbols = Symbols::packed(&land);
            (land, nodata) = (symbols.land(&land), symbols.nodata());
            pixels.view = View::Character(symbols);
            Sample::Unsigned(if *kind == b'U' { 4 } else { 1 })
        }
        _ => {
            return Err(Error::unusable(format!(
                "the array's dtype is {dtype:.20}; a map holds booleans, integers, \
                 floats of up to 64 bits or single characters"
            )));
        }
    };
    if field(&header, "fortran_order")?.starts_with("True") && rows > 1 && cols > 1 {
        let store = stream.into_store(header_bytes)?;
        check_size(FORMAT, &store, rows, pixels.row_bytes())?;
        let array = Arc::new(ColumnMajor { store, pixels, rows, pool: Pool::new(work) });
        return Ok(Opened::new(ColumnMajorRows { array, nodata, next_row: 0 }, land));
    }
    let mut source = RawRows::new(FORMAT, stream, header_bytes, rows, pixels, work)?;
    source.nodata = nodata;
    Ok(Opened::new(source, land))
}

/// The header's dictionary, and the number of bytes before the data.
fn read_header(stream: &mut Stream) -> Result<(String, u64)> {
    let (before, len) = match stream.head()[MAGIC.len()..] {
        [1, _, a, b, ..] => (10, u64::from(u16::from_le_bytes([a, b]))),
        [2 | 3, _, a, b, c, d, ..] => (12, u64::from(u32::from_le_bytes([a, b, c, d]))),
        _ => return Err(Error::damaged(FORMAT, "it has no header of a known version")),
    };
    let mut bytes = Vec::new();
    stream.take(before + len.min(MAX_HEADER_BYTES)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 != before + len {
        return Err(Error::damaged(
            FORMAT,
            format!("its header is not the {len} bytes that it states"),
        ));
    }
    Ok((String::from_utf8_lossy(&bytes[before as usize..]).into_owned(), before + len))
}

/// The header from the value of `key` on.
fn field<'a>(header: &'a str, key: &str) -> Result<&'a str> {
    let value = header.rsplit_once(key).and_then(|(_, rest)| rest.split_once(':'));
    Ok(value
        .ok_or_else(|| Error::damaged(FORMAT, format!("its header has no {key}")))?
        .1
        .trim_start())
}

/// The rows and columns. Further axes of length 1 are dropped.
fn shape(text: &str) -> Result<(usize, usize)> {
    let unreadable = || Error::damaged(FORMAT, "its shape is not a tuple of sizes");
    let (list, _) =
        text.strip_prefix('(').and_then(|rest| rest.split_once(')')).ok_or_else(unreadable)?;
    // Python 2 wrote an L after long integers.
    let sizes = list
        .split(',')
        .map(|size| size.trim().trim_end_matches('L'))
        .filter(|size| !size.is_empty());
    let mut sizes: Vec<u64> =
        sizes.map(str::parse).collect::<Result<_, _>>().map_err(|_| unreadable())?;
    let mut spare_axes = sizes.len().saturating_sub(2);
    sizes.retain(|&size| {
        let is_dropped = size == 1 && spare_axes > 0;
        spare_axes -= usize::from(is_dropped);
        !is_dropped
    });
    match sizes[..] {
        [rows, cols] => Ok((side(rows, "rows")?, side(cols, "columns")?)),
        _ => Err(Error::unusable(format!(
            "a map is a 2-D array, and this one's shape is ({list:.80})"
        ))),
    }
}

/// An array in Fortran order.
struct ColumnMajor {
    store: Store,
    pixels: Pixels,
    rows: usize,
    pool: Pool,
}

impl ColumnMajor {
    /// A strip needs a read for each column, so it is as tall as this many bytes allow.
    const STRIP_BYTES: usize = 32 << 20;
    /// Reading this much from one place costs about as much as the system call.
    const SHORT_READ_BYTES: usize = 2048;

    fn strip_height(&self) -> usize {
        let worthwhile = Self::SHORT_READ_BYTES / self.pixels.sample.bytes();
        let worthwhile = worthwhile.max(archipel::strip_height(self.pixels.cols));
        (Self::STRIP_BYTES / self.pixels.row_bytes()).clamp(1, worthwhile)
    }

    /// Reads `height` rows from `first`, in row-major order.
    fn read(&self, first: usize, height: usize, rows: &mut [u8]) -> Result<()> {
        let (cols, width) = (self.pixels.cols, self.pixels.sample.bytes());
        // Short columns are read whole, many at a time.
        let is_short = (self.rows - height) * width <= Self::SHORT_READ_BYTES;
        let (held, skipped) = if is_short { (self.rows, first) } else { (height, 0) };
        let group = (PIECE_BYTES / (held * width)).max(64).min(cols);
        let mut columns = self.pool.take(group * held * width)?;
        for start in (0..cols).step_by(group) {
            let columns = &mut columns[..group.min(cols - start) * held * width];
            let read_bytes = if is_short { columns.len() } else { held * width };
            for (col, part) in (start..).zip(columns.chunks_mut(read_bytes)) {
                let cell = col as u64 * self.rows as u64 + (first - skipped) as u64;
                self.store.read_at(cell * width as u64, part)?;
            }
            by_width!(width, transpose(columns, held, skipped, rows, cols, start));
        }
        Ok(())
    }
}

/// Copies columns of `held` cells, less the first `skipped`, into `rows` from column `start` on.
fn transpose<T: Pod>(
    columns: &[u8],
    held: usize,
    skipped: usize,
    rows: &mut [u8],
    cols: usize,
    start: usize,
) {
    const LANES: usize = 8;
    let (columns, rows): (&[T], &mut [T]) = (cast_slice(columns), cast_slice_mut(rows));
    let height = rows.len() / cols;
    // Square tiles keep both sides in cache even when their strides are powers of two.
    for top in (0..height).step_by(64) {
        let rows = &mut rows[top * cols..(top + 64).min(height) * cols];
        for (at, few) in (start..).step_by(LANES).zip(columns.chunks(LANES * held)) {
            for (index, row) in (skipped + top..).zip(rows.chunks_exact_mut(cols)) {
                if few.len() == LANES * held {
                    let cells: [T; LANES] = std::array::from_fn(|lane| few[lane * held + index]);
                    row[at..at + LANES].copy_from_slice(&cells);
                } else {
                    row[at..]
                        .iter_mut()
                        .zip(few.chunks(held))
                        .for_each(|(cell, column)| *cell = column[index]);
                }
            }
        }
    }
}

struct ColumnMajorRows {
    array: Arc<ColumnMajor>,
    nodata: Option<Number>,
    next_row: usize,
}

impl<'a> RowSource<'a> for ColumnMajorRows {
    fn cols(&self) -> usize {
        self.array.pixels.cols
    }

    fn rows(&self) -> Option<u64> {
        Some(self.array.rows as u64)
    }

    fn nodata(&self) -> Option<Number> {
        self.nodata
    }

    fn next_strip(&mut self) -> archipel::Result<Option<Strip<'a>>> {
        let (array, first) = (self.array.clone(), self.next_row);
        let height = array.strip_height().min(array.rows - first);
        self.next_row += height;
        Ok((height > 0).then(|| -> Strip<'a> {
            Box::new(move |sink| {
                let ColumnMajor { pixels, pool, .. } = &*array;
                let mut rows = pool.take(height * pixels.row_bytes())?;
                array.read(first, height, &mut rows)?;
                Ok(pixels.push_in_pieces(&mut rows, pool, sink)?)
            })
        }))
    }
}
