//! PNG pictures, with their values as stored.

use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use archipel::{Land, Listed, Number, Strip, Work, strip_height};
use png::{ColorType, Info};
use positioned_io::SizeCursor;

use super::animated_png::{self, Film, damaged};
use super::pixels::{Pixels, Sample, Transparent, View, picture};
use super::source::buffer::{Buffer, Pool};
use super::source::choice::{Axis, Pages};
use super::source::gdal::Metadata;
use super::source::input::{Store, Stream};
use super::source::{Opened, Shape, Source, clear_ground, side};
use crate::{Error, Result, Settings};

pub(super) const MAGIC: &[u8] = b"\x89PNG";
const MAX_ROW_BYTES: usize = 32 << 20;
/// An interlaced or animated picture can't be read by rows, so it is held whole.
const MAX_WHOLE_BYTES: u64 = 2 << 30;
const STRIP_BYTES: usize = 1 << 20;

type Reader = png::Reader<BufReader<SizeCursor<Store>>>;

pub(super) fn open<'a>(stream: Stream<'a>, settings: &Settings, work: &Work) -> Result<Opened<'a>> {
    let (path, settings, work) =
        (stream.path().map(ToOwned::to_owned), settings.clone(), work.clone());
    let store = stream.into_store(0)?;
    clear_ground::with_fallback(move || open_stored(&store, path.as_deref(), &settings, &work))
}

/// Also returns whether any of the picture may be transparent.
fn open_stored<'a>(
    store: &Store,
    path: Option<&Path>,
    settings: &Settings,
    work: &Work,
) -> Result<(Opened<'a>, bool)> {
    let mut decoder = png::Decoder::new(BufReader::with_capacity(64 << 10, store.reader(0)));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let info = decoder.read_header_info().map_err(damaged)?;
    let (rows, cols) = (side(info.height.into(), "rows")?, side(info.width.into(), "columns")?);
    let (bits, bands) = (info.bit_depth as usize, info.color_type.samples());
    let mut pixels = Pixels {
        samples_per_pixel: bands,
        is_swapped: cfg!(target_endian = "little"),
        view: View::choose(settings.band, bands, if bands < 3 { 1 } else { 3 })?,
        ..Pixels::plain(cols, Sample::unsigned(bits))
    };
    check_size(rows, &pixels, info.interlaced)?;

    let reader = decoder.read_info().map_err(damaged)?;
    let (info, metadata) = (reader.info(), Metadata::of(path, ""));
    let page_count = animated_png::pages(info);
    let pages = Pages::choose(&[(Axis::Times, page_count)], settings, true)?;
    let stated = pixels.use_nodata(&metadata, None);
    let nodata = transparency(info, &mut pixels).or(stated);
    let has_transparency = info.trns.is_some() || bands.is_multiple_of(2);
    let palette = info.palette.as_deref().filter(|_| info.color_type == ColorType::Indexed);
    let colour = |&[red, green, blue]: &[u8; 3]| u32::from_be_bytes([0, red, green, blue]);
    let palette: Option<Vec<u32>> =
        palette.map(|bytes| bytes.as_chunks().0.iter().map(colour).collect());
    let land = match (settings.land.listed(), &palette, &info.trns) {
        (None, Some(palette), Some(alphas)) => opaque_half(palette, alphas),
        _ => settings.land.clone(),
    };
    let (legend, band) = (pixels.legend((1 << bits) - 1, palette), pixels.band());

    let (shape, pool) = (Shape { planes: pages.planes, rows, cols }, Pool::new(work));
    let mut source = if page_count > 1 {
        let film_pixels = Pixels { sample: Sample::Unsigned(pixels.sample.bytes()), ..pixels };
        check_size(rows, &film_pixels, true)?;
        let mut film = Film::new(reader, Sample::unsigned(bits), pool.clone())?;
        let (mut wanted, mut drawn) = (pages.all(), 0);
        source_of(shape, film_pixels, pool, move || {
            let Some(page) = wanted.next() else { return Ok(None) };
            (std::mem::replace(&mut drawn, page + 1)..page)
                .try_for_each(|_| film.next().map(drop))?;
            film.next().map(Some)
        })
    } else {
        let strips = still(reader, rows, &pixels, pool.clone());
        source_of(shape, pixels, pool, strips)
    };
    (source.nodata, source.legend) = (nodata, legend);
    let opened = picture::opened(source, band, &metadata, &land)?;
    Ok((Opened { georeference: metadata.locate(None, None), ..opened }, has_transparency))
}

fn check_size(rows: usize, pixels: &Pixels, is_held_whole: bool) -> Result<()> {
    let row_bytes = pixels.row_bytes();
    if row_bytes > MAX_ROW_BYTES
        || (is_held_whole && row_bytes as u64 * rows as u64 > MAX_WHOLE_BYTES)
    {
        return Err(Error::too_large(format!(
            "the PNG states {rows} rows of {row_bytes} bytes; a row may take {} MiB, \
             and an interlaced or animated picture {} GiB",
            MAX_ROW_BYTES >> 20,
            MAX_WHOLE_BYTES >> 30
        )));
    }
    Ok(())
}

/// Returns the value that is transparent, or tells `pixels` how to find what is.
fn transparency(info: &Info, pixels: &mut Pixels) -> Option<Number> {
    let last = pixels.samples_per_pixel - 1;
    if matches!(info.color_type, ColorType::GrayscaleAlpha | ColorType::Rgba) {
        pixels.use_alpha(last);
        return None;
    }
    let chunk = info.trns.as_deref()?;
    let level = |at: usize| {
        let bytes = chunk.chunks_exact(pixels.sample.bytes()).nth(at)?;
        Some(bytes.iter().fold(0, |level, &byte| level << 8 | u64::from(byte)))
    };
    let value = match info.color_type {
        ColorType::Indexed => {
            // As in GDAL, an index is nodata if it is the only one that is wholly transparent.
            let mut clear = (0..).zip(chunk).filter(|(_, alpha)| **alpha == 0);
            clear.next().filter(|_| clear.next().is_none())?.0
        }
        ColorType::Rgb => {
            let colour = [level(0)?, level(1)?, level(2)?];
            if matches!(pixels.view, View::Colour) {
                return Some(pixels.colour_value(colour));
            }
            pixels.transparent = Transparent::Samples(colour.into());
            return None;
        }
        _ => level(0)?,
    };
    Some(Number::Int(value.into()))
}

/// If a palette is black at several opacities, as when shapes on a clear ground were given one,
/// its indices are no classes, and the land is those that are at least half opaque.
fn opaque_half(palette: &[u32], alphas: &[u8]) -> Land {
    let alpha = |index: usize| alphas.get(index).copied().unwrap_or(u8::MAX);
    let is_black = (0..palette.len()).all(|index| palette[index] == 0 || alpha(index) == 0);
    if palette.len() <= 2 || !is_black || !alphas.contains(&0) {
        return Land::default();
    }
    let most = (0..palette.len()).map(alpha).max().unwrap_or(0);
    let opaque = (0..palette.len()).filter(|&index| alpha(index) > most / 2);
    opaque.map(|index| Listed::Value(Number::Int(index as i128))).collect()
}

/// The picture is one compressed stream, so one thread inflates while the others label.
fn still(
    mut reader: Reader,
    mut rows_left: usize,
    pixels: &Pixels,
    pool: Pool,
) -> impl FnMut() -> Result<Option<Buffer>> + use<> {
    let (row_bytes, is_interlaced) = (pixels.row_bytes(), reader.info().interlaced);
    let height = strip_height(pixels.cols).min(STRIP_BYTES.div_ceil(row_bytes));
    move || {
        let height = match rows_left {
            0 => return reader.finish().map(|()| None).map_err(damaged),
            all if is_interlaced => all,
            left => left.min(height),
        };
        let mut buffer = pool.take(height * row_bytes)?;
        if is_interlaced {
            reader.next_frame(&mut buffer).map_err(damaged)?;
        } else {
            for row in buffer.chunks_exact_mut(row_bytes) {
                let found = reader.read_row(row).map_err(damaged)?;
                found.ok_or_else(|| Error::damaged("PNG", "it has fewer rows than it states"))?;
            }
        }
        rows_left -= height;
        Ok(Some(buffer))
    }
}

fn source_of<'a>(
    shape: Shape,
    pixels: Pixels,
    pool: Pool,
    mut decode: impl FnMut() -> Result<Option<Buffer>> + Send + 'a,
) -> Source<'a> {
    let pixels = Arc::new(pixels);
    Source::of_shape(shape, move || {
        let (pixels, pool) = (pixels.clone(), pool.clone());
        Ok(decode()?.map(|mut rows| -> Strip<'a> {
            Box::new(move |sink| Ok(pixels.push_in_pieces(&mut rows, &pool, sink)?))
        }))
    })
}
