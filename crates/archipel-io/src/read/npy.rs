//! NumPy's `.npy`, as `numpy.lib.format` describes it.

use std::io::Read;

use archipel::{Land, Work};

use super::array::fortran::{self, Lines};
use super::pixels::{Pixels, Sample, Symbols, View, raw};
use super::source::choice::Axes;
use super::source::input::Stream;
use super::source::{Opened, Shape, side, yaml};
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
    let Header { dtype, is_fortran, sizes, bytes: header_bytes } = Header::read(&mut stream)?;
    let (mut pixels, symbols) = pixels_of(&dtype, &settings.land)?;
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

struct Header {
    dtype: String,
    is_fortran: bool,
    sizes: Vec<usize>,
    /// How many come before the data.
    bytes: u64,
}

impl Header {
    fn read(stream: &mut Stream) -> Result<Self> {
        let damaged = |cause: &str| Error::damaged(FORMAT, cause);
        let (before, len) = match stream.head()[MAGIC.len()..] {
            [1, _, a, b, ..] => (10, u64::from(u16::from_le_bytes([a, b]))),
            [2 | 3, _, a, b, c, d, ..] => (12, u64::from(u32::from_le_bytes([a, b, c, d]))),
            _ => return Err(damaged("it has no header of a known version")),
        };
        let mut bytes = Vec::new();
        stream.take(before + len.min(MAX_HEADER_BYTES)).read_to_end(&mut bytes)?;
        if bytes.len() as u64 != before + len {
            return Err(damaged(&format!("its header is not the {len} bytes that it states")));
        }
        // With its tuples as lists, the Python dictionary is YAML.
        let text =
            String::from_utf8_lossy(&bytes[before as usize..]).replace('(', "[").replace(')', "]");
        let mut keys = yaml::mapping(&text).map_err(|_| damaged("its header is no dictionary"))?;
        let mut values = |key| keys.remove(key).unwrap_or_default();
        let (dtype, is_fortran) = match (&values("descr")[..], &values("fortran_order")[..]) {
            ([dtype], [order]) => (dtype.clone(), order == "True"),
            ([_, _, ..], [_]) => ("structured".into(), false),
            _ => return Err(damaged("its header lacks descr or fortran_order")),
        };
        // Python 2 wrote an L after long integers.
        let size = |size: &String| {
            let size = size.trim_end_matches('L').parse();
            side(
                size.map_err(|_| damaged("its shape is not a tuple of sizes"))?,
                "cells along an axis",
            )
        };
        let sizes = values("shape").iter().map(size).collect::<Result<_>>()?;
        Ok(Self { dtype, is_fortran, sizes, bytes: before + len })
    }
}
