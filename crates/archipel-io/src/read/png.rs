//! PNG pictures, with their values as stored.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;

use archipel::{Number, RowSource, Strip, Work, strip_height};
use png::{ColorType, DecodingError, Info};

use super::buffer::Pool;
use super::input::Stream;
use super::pixels::{Pixels, Transparent, View};
use super::sample::Sample;
use super::{Opened, side};
use crate::georef::sidecar;
use crate::{Error, Result, Settings};

pub(super) const MAGIC: &[u8] = b"\x89PNG";
const MAX_ROW_BYTES: usize = 32 << 20;
/// An interlaced picture can't be read by rows, so it is held whole.
const MAX_INTERLACED_BYTES: u64 = 2 << 30;
const STRIP_BYTES: usize = 1 << 20;

fn damaged(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) if error.kind() != io::ErrorKind::UnexpectedEof => {
            error.into()
        }
        error => Error::damaged("PNG", error),
    }
}

pub(super) fn open<'a>(stream: Stream<'a>, settings: &Settings, work: &Work) -> Result<Opened<'a>> {
    let georeference = sidecar::locate(stream.path(), None, None);
    let stated_nodata = sidecar::nodata(stream.path());
    let mut decoder = png::Decoder::new(Unseekable(BufReader::with_capacity(64 << 10, stream)));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let info = decoder.read_header_info().map_err(damaged)?;
    let (rows, cols) = (side(info.height.into(), "rows")?, side(info.width.into(), "columns")?);
    let (bits, bands) = (info.bit_depth as usize, info.color_type.samples());
    let mut pixels = Pixels {
        samples_per_pixel: bands,
        is_swapped: cfg!(target_endian = "little"),
        view: View::choose(settings.band, bands, bands >= 3)?,
        ..Pixels::plain(cols, Sample::unsigned(bits))
    };
    let row_bytes = pixels.row_bytes();
    if row_bytes > MAX_ROW_BYTES
        || (info.interlaced && row_bytes as u64 * rows as u64 > MAX_INTERLACED_BYTES)
    {
        return Err(Error::too_large(format!(
            "the PNG states {rows} rows of {row_bytes} bytes; a row may take {} MiB, \
             and an interlaced picture {} GiB",
            MAX_ROW_BYTES >> 20,
            MAX_INTERLACED_BYTES >> 30
        )));
    }

    let reader = decoder.read_info().map_err(damaged)?;
    let info = reader.info();
    let nodata =
        transparency(info, &mut pixels).or(stated_nodata.map(|value| pixels.nodata(value)));
    let palette = info.palette.as_deref().filter(|_| info.color_type == ColorType::Indexed);
    let colour = |&[red, green, blue]: &[u8; 3]| u32::from_be_bytes([0, red, green, blue]);
    let palette: Option<Vec<u32>> =
        palette.map(|bytes| bytes.as_chunks().0.iter().map(colour).collect());
    let land = pixels.land(&settings.land, (1 << bits) - 1, palette.as_deref())?;
    let notes = pixels.note_on(&settings.land).into_iter().collect();
    let source = PngRows {
        reader,
        pixels: Arc::new(pixels),
        pool: Pool::new(work),
        nodata,
        rows,
        next_row: 0,
    };
    Ok(Opened { georeference, notes, ..Opened::new(source, land) })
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
            pixels.transparent = Transparent::Colour(colour);
            return None;
        }
        _ => level(0)?,
    };
    Some(Number::Int(value.into()))
}

/// The picture is one compressed stream, so one thread inflates while the others label.
struct PngRows<'a> {
    reader: png::Reader<Unseekable<'a>>,
    pixels: Arc<Pixels>,
    pool: Pool,
    nodata: Option<Number>,
    rows: usize,
    next_row: usize,
}

impl<'a> PngRows<'a> {
    fn strip(&mut self) -> Result<Option<Strip<'a>>> {
        let (pixels, pool) = (self.pixels.clone(), self.pool.clone());
        let row_bytes = pixels.row_bytes();
        let is_interlaced = self.reader.info().interlaced;
        let height = match self.rows - self.next_row {
            0 => return self.reader.finish().map(|()| None).map_err(damaged),
            all if is_interlaced => all,
            left => left.min(strip_height(pixels.cols)).min(STRIP_BYTES.div_ceil(row_bytes)),
        };
        let mut buffer = pool.take(height * row_bytes)?;
        if is_interlaced {
            self.reader.next_frame(&mut buffer).map_err(damaged)?;
        } else {
            for row in buffer.chunks_exact_mut(row_bytes) {
                let found = self.reader.read_row(row).map_err(damaged)?;
                found.ok_or_else(|| Error::damaged("PNG", "it has fewer rows than it states"))?;
            }
        }
        self.next_row += height;
        Ok(Some(Box::new(move |sink| Ok(pixels.push_in_pieces(&mut buffer, &pool, sink)?))))
    }
}

impl<'a> RowSource<'a> for PngRows<'a> {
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

/// The decoder asks for a reader that can seek, but never seeks, so a pipe will do.
struct Unseekable<'a>(BufReader<Stream<'a>>);

impl Read for Unseekable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl BufRead for Unseekable<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, len: usize) {
        self.0.consume(len);
    }
}

impl Seek for Unseekable<'_> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
