//! NumPy's `.npy`, as `numpy.lib.format` describes it.

use std::io::Read;

use archipel::Work;

use super::column_major::ColumnMajorRows;
use super::input::Stream;
use super::pixels::{Pixels, View};
use super::raw::{RawRows, check_size};
use super::sample::Sample;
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
        return Ok(Opened::new(ColumnMajorRows::new(store, pixels, rows, nodata, work), land));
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
