//! From the stored pixels of any binary format to the core's values.

use archipel::{Land, Listed, Number, RowSink, Rows, Values};
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};

use super::buffer::Pool;
use super::sample::{Sample, by_width, swap_bytes, unpack};
use super::symbols::Symbols;
use crate::{Error, Result};

/// Which samples of a pixel make its value.
#[derive(Clone)]
pub(super) enum View {
    Band(usize),
    /// The first three, as `0xRRGGBB`, or as `0xRRRRGGGGBBBB` if they are wider than a byte.
    Colour,
    /// The only one, which is a character's code.
    Character(Symbols),
}

impl View {
    /// The band that the user named, or else the colour of a true-colour picture.
    pub fn choose(band: Option<usize>, bands: usize, is_true_colour: bool) -> Result<Self> {
        if is_true_colour && band.is_none() {
            Ok(Self::Colour)
        } else {
            band_index(band, bands).map(Self::Band)
        }
    }
}

pub(super) fn band_index(band: Option<usize>, bands: usize) -> Result<usize> {
    match band {
        None if bands == 1 => Ok(0),
        None => Err(Error::unusable(format!("the file has {bands} bands: choose one with --band"))),
        Some(band) if (1..=bands).contains(&band) => Ok(band - 1),
        Some(band) => {
            Err(Error::unusable(format!("--band {band} was asked for, and the map has {bands}")))
        }
    }
}

/// What makes a pixel transparent, and so nodata.
#[derive(Clone, Copy)]
pub(super) enum Transparent {
    Never,
    /// This sample being 0.
    Alpha(usize),
    /// The first three samples being these.
    Colour([u64; 3]),
}

/// How rows of pixels are stored, and what is wanted of them.
#[derive(Clone)]
pub(super) struct Pixels {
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

    /// Lets the sample at `alpha` mask the others, unless it is itself the band being read.
    pub fn use_alpha(&mut self, alpha: usize) {
        if !matches!(self.view, View::Band(band) if band == alpha) {
            self.transparent = Transparent::Alpha(alpha);
        }
    }

    /// The value of a cell whose samples are all `stated`.
    pub fn nodata(&self, stated: Number) -> Number {
        let level = stated.to_f64();
        match (&self.view, self.sample) {
            (View::Colour, _) if f64::from(level as u16) == level => {
                self.colour_value([level as u64; 3])
            }
            (_, Sample::Float(2)) => Number::Float(half::f16::from_f64(level).to_f64()),
            _ => stated,
        }
    }

    /// The value of a colour, under [`View::Colour`].
    pub fn colour_value(&self, [red, green, blue]: [u64; 3]) -> Number {
        let shift = 8 * self.sample.bytes();
        Number::Int(((i128::from(red) << shift | i128::from(green)) << shift) | i128::from(blue))
    }

    /// `land`, with each colour replaced by the values that show it. `white` is a sample's
    /// greatest value, and `palette` has each index's `0xRRGGBB`.
    pub fn land(&self, land: &Land, white: u64, palette: Option<&[u32]>) -> Result<Land> {
        let Some(entries) = land.listed() else { return Ok(Land::default()) };
        let mut values = Vec::new();
        for &entry in entries {
            let Listed::Colour(colour) = entry else {
                values.push(entry);
                continue;
            };
            let levels =
                [16, 8, 0].map(|shift| (u64::from(colour >> shift & 0xff) * white + 127) / 255);
            let before = values.len();
            let value = |value: u64| Listed::Value(Number::Int(value.into()));
            match (palette, &self.view) {
                (Some(palette), _) => {
                    values.extend(
                        (0..)
                            .zip(palette)
                            .filter(|(_, is)| **is == colour)
                            .map(|(at, _)| value(at)),
                    );
                }
                (None, View::Colour) => values.push(Listed::Value(self.colour_value(levels))),
                (None, _) if white > 0 && levels == [levels[0]; 3] => values.push(value(levels[0])),
                (None, _) => {}
            }
            if values.len() == before {
                let holder =
                    if palette.is_some() { "the picture's palette" } else { "a grey band" };
                return Err(Error::unusable(format!(
                    "--land names #{colour:06x}, which {holder} lacks"
                )));
            }
        }
        Ok(values.into_iter().collect())
    }

    /// A warning for `--land 255` on a white mask that was saved in colour.
    pub fn note_on(&self, land: &Land) -> Option<String> {
        let is_level = |entry: &Listed| matches!(entry, Listed::Value(Number::Int(1..=255)));
        (matches!(self.view, View::Colour) && land.listed()?.iter().any(is_level)).then(|| {
            "the picture is in colour, where values up to 255 are blues: \
             name a colour, as in --land '#ffffff', or a --band"
                .into()
        })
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
        let (mut sample, stride) = (self.sample, self.samples_per_pixel);
        let (width, cells) = (sample.bytes(), stored.len() / self.row_bytes() * self.cols);
        if self.is_inverted {
            stored.iter_mut().for_each(|byte| *byte = !*byte);
        }
        if sample == Sample::Packed(1) && stride == 1 {
            return Ok(sink.push(Rows { values: Values::Bits(stored), valid })?);
        }
        let (mut unpacked, mut mask, mut picked, mut widened);
        let mut bytes: &[u8] = if let Sample::Packed(bits) = sample {
            unpacked = pool.take(cells * stride * width)?;
            let rows = unpacked.chunks_exact_mut(self.cols * stride * width);
            for (from, to) in stored.chunks_exact(self.row_bytes()).zip(rows) {
                unpack(from, bits, to);
            }
            &unpacked
        } else {
            if self.is_swapped {
                swap_bytes(stored, width);
            }
            stored
        };

        let mut valid = valid;
        if !matches!(self.transparent, Transparent::Never) {
            mask = pool.take(cells)?;
            by_width!(width, mark_opaque(bytes, stride, self.transparent, &mut mask));
            for (opaque, &valid) in mask.iter_mut().zip(valid.unwrap_or_default()) {
                *opaque &= u8::from(valid != 0);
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

fn mark_opaque<T: Pod + Into<u64>>(bytes: &[u8], stride: usize, by: Transparent, to: &mut [u8]) {
    let pixels = cast_slice::<_, T>(bytes).chunks_exact(stride).zip(to);
    match by {
        Transparent::Never => {}
        Transparent::Alpha(at) => {
            pixels.for_each(|(pixel, to)| *to = u8::from(pixel[at].into() != 0))
        }
        Transparent::Colour(colour) => {
            pixels.for_each(|(pixel, to)| {
                *to = u8::from([0, 1, 2].map(|at| pixel[at].into()) != colour)
            });
        }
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
