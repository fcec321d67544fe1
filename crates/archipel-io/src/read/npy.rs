//! NumPy's `.npy`, as `numpy.lib.format` describes it.

use std::io::Read;

use archipel::{Land, Work};

use super::array::fortran::{self, Lines};
use super::pixels::{Pixels, Sample, Symbols, View, raw};
use super::source::choice::Axes;
use super::source::input::Stream;
use super::source::{Opened, Shape, side};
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
    let (header, header_bytes) = read_header(&mut stream)?;
    let sizes = sizes(field(&header, "shape")?)?;
    let descr = field(&header, "descr")?;
    let dtype = descr.strip_prefix(['\'', '"']).and_then(|rest| rest.split(['\'', '"']).next());
    let (mut pixels, symbols) = pixels_of(dtype.unwrap_or("structured"), &settings.land)?;
    let is_fortran = field(&header, "fortran_order")?.starts_with("True");

    let Axes { kept, fixed } = Axes::choose(&sizes, settings)?;
    let (planes, &[down, across]) = kept.split_last_chunk().expect("a map has two axes");
    let shape = Shape {
        planes: planes.first().map(|&axis| sizes[axis]),
        rows: sizes[down],
        cols: sizes[across],
    };
    let size = pixels.sample.bytes();
    let bytes_in =
        |sizes: &[usize]| sizes.iter().fold(size, |bytes, &len| bytes.saturating_mul(len));
    let stride =
        |axis: usize| bytes_in(if is_fortran { &sizes[..axis] } else { &sizes[axis + 1..] });
    pixels.cols = shape.cols;
    let is_in_order =
        !is_fortran || bytes_in(&sizes) == 0 || sizes.iter().filter(|&&len| len > 1).count() < 2;
    let mut source = if !stream.is_file() && is_in_order && fixed.is_empty() {
        raw::piped(FORMAT, stream, shape, |tail| raw::check_blank(FORMAT, tail), pixels, work)
    } else {
        let store = stream.into_store(header_bytes)?;
        let end =
            raw::end_of_rows(FORMAT, &store, 0, sizes[0] as u64, bytes_in(&sizes[1..]) as u64)?;
        raw::check_blank(FORMAT, &raw::tail(store.reader(end))?)?;
        let start: usize = fixed.iter().map(|&(axis, index)| index * stride(axis)).sum();
        if is_in_order {
            // What lies between the cells of a row is the other samples of a pixel.
            let pixel = if is_fortran { size } else { stride(across).max(size) };
            let (band, plane_bytes) =
                (start % pixel, planes.first().map_or(0, |&axis| stride(axis)));
            pixels.samples_per_pixel = pixel / size;
            if pixel > size {
                pixels.view = View::Band(band / size);
            }
            raw::stored(
                store,
                shape,
                move |plane| (start - band + plane * plane_bytes) as u64,
                pixels,
                work,
            )
        } else {
            let lines = Lines {
                store,
                start: start as u64,
                step: stride(kept[0]),
                spacing: stride(kept[1]),
            };
            fortran::source(lines, shape, pixels, work)
        }
    };
    source.nodata = symbols.as_ref().and_then(Symbols::nodata);
    Ok(Opened::new(
        source,
        symbols.map_or(settings.land.clone(), |symbols| symbols.land(&settings.land)),
    ))
}

/// How to read a dtype, and what its characters stand for if it is of those.
fn pixels_of(dtype: &str, land: &Land) -> Result<(Pixels, Option<Symbols>)> {
    let (sample, symbols) = match *dtype.trim_start_matches(['<', '>', '|', '=']).as_bytes() {
        [b'S', b'1'] => (Some(Sample::Unsigned(1)), Some(Symbols::packed(land))),
        [b'U', b'1'] => (Some(Sample::Unsigned(4)), Some(Symbols::packed(land))),
        [b'O', ..] => {
            return Err(Error::unusable(
                "the .npy holds pickled Python objects: load it with `numpy.load(FILE, allow_pickle=True)`, \
                 and save the array of numbers among them with `numpy.save`",
            ));
        }
        [kind, size @ b'1'..=b'8'] => (Sample::of_numpy(kind, usize::from(size - b'0')), None),
        _ => (None, None),
    };
    let sample = sample.ok_or_else(|| {
        Error::unusable(format!(
            "the array's dtype is {dtype:.20}; a map holds booleans, integers, \
             floats of up to 64 bits or single characters"
        ))
    })?;
    let is_swapped = dtype.starts_with(if cfg!(target_endian = "little") { '>' } else { '<' });
    let view = symbols.clone().map_or(View::Band(0), View::Character);
    Ok((Pixels { is_swapped, view, ..Pixels::plain(0, sample) }, symbols))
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

fn sizes(text: &str) -> Result<Vec<usize>> {
    let unreadable = || Error::damaged(FORMAT, "its shape is not a tuple of sizes");
    let (list, _) =
        text.strip_prefix('(').and_then(|rest| rest.split_once(')')).ok_or_else(unreadable)?;
    // Python 2 wrote an L after long integers.
    let sizes = list
        .split(',')
        .map(|size| size.trim().trim_end_matches('L'))
        .filter(|size| !size.is_empty());
    sizes.map(|size| side(size.parse().map_err(|_| unreadable())?, "cells along an axis")).collect()
}
