//! From the stored pixels of any binary format to the core's values.

pub mod picture;
pub mod raw;
mod sample;
mod symbols;

use archipel::{RowSink, Rows, Values};
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};

pub(super) use sample::{Sample, by_width, swap_bytes, unpack};
pub(super) use symbols::Symbols;

use super::source::buffer::Pool;
use crate::{Error, Result};

/// Which samples of a pixel make its value.
#[derive(Clone)]
pub(crate) enum View {
    Band(usize),
    /// The first three, as `0xRRGGBB`, or as `0xRRRRGGGGBBBB` if they are wider than a byte.
    Colour,
    /// The only one, which is a character's code.
    Character(Symbols),
}

/// What makes a pixel transparent, and so nodata.
#[derive(Clone)]
pub(crate) enum Transparent {
    Never,
    /// This sample being 0.
    Alpha(usize),
    /// The samples having these bits.
    Samples(Vec<u64>),
}

/// How rows of pixels are stored, and what is wanted of them.
#[derive(Clone)]
pub(crate) struct Pixels {
    pub cols: usize,
    pub sample: Sample,
    pub samples_per_pixel: usize,
    /// Whether samples are in the byte order that is not this machine's.
    pub is_swapped: bool,
    /// Whether every bit is stored as its opposite.
    pub is_inverted: bool,
    pub view: View,
    pub transparent: Transparent,
}

/// How many stored bytes are converted at a time, so that each step finds them in cache.
pub(super) const PIECE_BYTES: usize = 128 << 10;

impl Pixels {
    /// One plain sample to a pixel.
    pub fn plain(cols: usize, sample: Sample) -> Self {
        Self {
            cols,
            sample,
            samples_per_pixel: 1,
            is_swapped: false,
            is_inverted: false,
            view: View::Band(0),
            transparent: Transparent::Never,
        }
    }

    pub fn row_bytes(&self) -> usize {
        (self.cols * self.samples_per_pixel * self.sample.bits()).div_ceil(8)
    }

    pub fn piece_rows(&self) -> usize {
        (PIECE_BYTES / self.row_bytes().max(1)).max(1)
    }

    /// [`Self::push`] for more rows than stay in cache.
    pub fn push_in_pieces(
        &self,
        stored: &mut [u8],
        pool: &Pool,
        sink: &mut dyn RowSink,
    ) -> Result<()> {
        let mut pieces = stored.chunks_mut(self.piece_rows() * self.row_bytes());
        pieces.try_for_each(|piece| self.push(piece, None, pool, sink))
    }

    /// Converts whole rows, which must be aligned for their samples, and hands them on.
    /// `valid` has a byte for each cell, 0 where it is masked out.
    pub fn push(
        &self,
        stored: &mut [u8],
        valid: Option<&[u8]>,
        pool: &Pool,
        sink: &mut dyn RowSink,
    ) -> Result<()> {
        if self.is_inverted {
            stored.iter_mut().for_each(|byte| *byte = !*byte);
        }
        if self.is_swapped && !matches!(self.sample, Sample::Packed(_)) {
            swap_bytes(stored, self.sample.bytes());
        }
        self.push_native(stored, valid, pool, sink)
    }

    /// [`Self::push`] for rows that are neither swapped nor inverted any more.
    pub fn push_native(
        &self,
        stored: &[u8],
        valid: Option<&[u8]>,
        pool: &Pool,
        sink: &mut dyn RowSink,
    ) -> Result<()> {
        let (mut sample, stride) = (self.sample, self.samples_per_pixel);
        let (width, cells) = (sample.bytes(), stored.len() / self.row_bytes() * self.cols);
        if sample == Sample::Packed(1) && stride == 1 {
            return Ok(sink.push(Rows { values: Values::Bits(stored), valid })?);
        }
        let (unpacked, mut mask, mut picked, mut widened);
        let mut bytes = stored;
        if let Sample::Packed(_) = sample {
            unpacked = unpack(bytes, sample, self.cols * stride, pool)?;
            bytes = &unpacked;
        }

        let mut valid = valid;
        if !matches!(self.transparent, Transparent::Never) {
            mask = pool.take(cells)?;
            by_width!(width, mark_opaque(bytes, stride, &self.transparent, &mut mask));
            for (opaque, &valid) in mask.iter_mut().zip(valid.unwrap_or_default()) {
                *opaque = if valid == 0 { 0 } else { *opaque };
            }
            valid = Some(&mask);
        }
        match &self.view {
            View::Band(_) if stride == 1 => {}
            View::Band(band) => {
                picked = pool.take(cells * width)?;
                by_width!(width, pick_band(bytes, stride, *band, &mut picked));
                bytes = &picked;
            }
            View::Colour => {
                sample = Sample::Unsigned(4 * width);
                picked = pool.take(cells * 4 * width)?;
                match (width, stride) {
                    (1, 3) => join_colours::<u8, u32>(bytes, 3, &mut picked),
                    (1, 4) => join_colours::<u8, u32>(bytes, 4, &mut picked),
                    (1, _) => join_colours::<u8, u32>(bytes, stride, &mut picked),
                    _ => join_colours::<u16, u64>(bytes, stride, &mut picked),
                }
                bytes = &picked;
            }
            View::Character(symbols) => {
                sample = Sample::Unsigned(1);
                picked = pool.take(cells)?;
                by_width!(width, read_characters(bytes, symbols, &mut picked))?;
                bytes = &picked;
            }
        }
        if sample == Sample::Float(2) {
            widened = pool.take(cells * 4)?;
            let halves: &[half::f16] = cast_slice::<_, u16>(bytes).reinterpret_cast();
            halves.convert_to_f32_slice(cast_slice_mut(&mut widened));
            bytes = &widened;
        }
        Ok(sink.push(Rows { values: sample.values(bytes), valid })?)
    }
}

fn pick_band<T: Pod>(bytes: &[u8], stride: usize, band: usize, to: &mut [u8]) {
    for (pixel, value) in cast_slice::<_, T>(bytes).chunks_exact(stride).zip(cast_slice_mut(to)) {
        *value = pixel[band];
    }
}

/// Gives each pixel's opacity as a byte, which is 0 only if it is wholly transparent.
fn mark_opaque<T: Pod + Into<u64>>(bytes: &[u8], stride: usize, by: &Transparent, to: &mut [u8]) {
    let pixels = cast_slice::<_, T>(bytes).chunks_exact(stride).zip(to);
    let byte = |alpha: u64| {
        (alpha >> (8 * size_of::<T>() - 8)) as u8 | u8::from(size_of::<T>() > 1 && alpha != 0)
    };
    match by {
        Transparent::Never => {}
        Transparent::Alpha(at) => pixels.for_each(|(pixel, to)| *to = byte(pixel[*at].into())),
        Transparent::Samples(clear) => pixels.for_each(|(pixel, to)| {
            *to = u8::from(pixel.iter().zip(clear).any(|(&sample, &clear)| sample.into() != clear));
        }),
    }
}

/// Inlined so that the usual strides are constants.
#[inline(always)]
fn join_colours<T: Pod, C>(bytes: &[u8], stride: usize, to: &mut [u8])
where
    C: Pod + From<T> + std::ops::Shl<usize, Output = C> + std::ops::BitOr<Output = C>,
{
    let bits = 8 * size_of::<T>();
    for (pixel, colour) in cast_slice::<_, T>(bytes).chunks_exact(stride).zip(cast_slice_mut(to)) {
        *colour = C::from(pixel[0]) << (2 * bits) | C::from(pixel[1]) << bits | C::from(pixel[2]);
    }
}

fn read_characters<T: Pod + Into<u64>>(
    bytes: &[u8],
    symbols: &Symbols,
    to: &mut [u8],
) -> Result<()> {
    let character =
        |&code: &T| char::from_u32(code.into() as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
    let characters = cast_slice(bytes).iter().map(character);
    for (symbol, to) in characters.clone().zip(to) {
        let complain = || Error::unusable(Symbols::complaint(symbol, characters.clone()));
        *to = symbols.value(symbol).ok_or_else(complain)? as u8;
    }
    Ok(())
}
