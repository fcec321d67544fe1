//! Netpbm's PBM, PGM and PPM, binary and plain.

use std::io::{BufReader, Read};

use archipel::{Opt, Work, message};

use super::pixels::{Pixels, Sample, View, picture, raw};
use super::source::choice::{self, Axis, Pages};
use super::source::gdal::Metadata;
use super::source::input::{Store, Stream};
use super::source::{Opened, Shape, side};
use super::text::{self, Blocks, Framing, Style, TextRows};
use crate::{Error, Result, Settings};

const FORMAT: &str = "PNM";
/// Comments make a header long, but not this long.
const MAX_HEADER_BYTES: u64 = 64 << 10;

pub(super) fn starts(head: &[u8]) -> bool {
    let [b'P', b'1'..=b'6', rest @ ..] = head else { return false };
    let next = rest.trim_ascii_start();
    next.starts_with(b"#")
        || (next.len() < rest.len() && next.first().is_none_or(u8::is_ascii_digit))
}

/// Reads a header a byte at a time, so as to stop exactly where the rows start.
struct Scanner<R> {
    stream: R,
    bytes: Vec<u8>,
}

impl<R: Read> Scanner<R> {
    fn byte(&mut self) -> Result<u8> {
        let mut byte = [0];
        if self.bytes.len() as u64 >= MAX_HEADER_BYTES || self.stream.read(&mut byte)? == 0 {
            return Err(Error::damaged(FORMAT, "its header does not end"));
        }
        self.bytes.push(byte[0]);
        Ok(byte[0])
    }

    /// The next byte, where a comment counts as the line end that closes it.
    fn outside_comment(&mut self) -> Result<u8> {
        let mut byte = self.byte()?;
        if byte == b'#' {
            while !matches!(byte, b'\n' | b'\r') {
                byte = self.byte()?;
            }
        }
        Ok(byte)
    }

    /// Reads a number, and the one space after it.
    fn number(&mut self, what: &str) -> Result<u64> {
        let mut number = None;
        loop {
            match (self.outside_comment()?, number) {
                (digit @ b'0'..=b'9', _) => {
                    let tens = number.unwrap_or(0u64).saturating_mul(10);
                    number = Some(tens.saturating_add(u64::from(digit - b'0')));
                }
                (space, None) if space.is_ascii_whitespace() => {}
                (space, Some(number @ 1..)) if space.is_ascii_whitespace() => return Ok(number),
                _ => {
                    return Err(Error::damaged(
                        FORMAT,
                        format!("its {what} is not a number above 0"),
                    ));
                }
            }
        }
    }
}

/// What the header of an image states.
#[derive(Clone, Copy, PartialEq)]
struct Header {
    kind: u8,
    rows: usize,
    cols: usize,
    white: u64,
}

impl Header {
    /// Also returns the bytes that were read.
    fn read(stream: impl Read) -> Result<(Self, Vec<u8>)> {
        let mut scanner = Scanner { stream, bytes: Vec::new() };
        let [_, kind] = [scanner.byte()?, scanner.byte()?];
        let cols = side(scanner.number("width")?, "columns")?;
        let rows = side(scanner.number("height")?, "rows")?;
        let white =
            if matches!(kind, b'1' | b'4') { 1 } else { scanner.number("greatest value")? };
        if white > 65535 {
            return Err(Error::damaged(FORMAT, "its greatest value is above 65535"));
        }
        Ok((Self { kind, rows, cols, white }, scanner.bytes))
    }

    fn pixels(self) -> Pixels {
        let is_bitmap = matches!(self.kind, b'1' | b'4');
        let sample = if is_bitmap {
            Sample::Packed(1)
        } else {
            Sample::Unsigned(1 + usize::from(self.white > 255))
        };
        Pixels {
            samples_per_pixel: if matches!(self.kind, b'3' | b'6') { 3 } else { 1 },
            is_swapped: cfg!(target_endian = "little"),
            // The format stores black as 1, and masks are drawn in white.
            is_inverted: is_bitmap,
            ..Pixels::plain(self.cols, sample)
        }
    }

    /// How the pixels are stored, and what is wanted of them.
    fn view(self, band: Option<usize>) -> Result<Pixels> {
        let pixels = self.pixels();
        Ok(Pixels {
            view: View::choose(band, pixels.samples_per_pixel, pixels.samples_per_pixel)?,
            ..pixels
        })
    }
}

/// The binary images that follow one another in a file, each with the position of its rows.
fn images(store: &Store, work: &Work) -> Result<Vec<(Header, u64)>> {
    let (mut images, mut position) = (Vec::new(), 0);
    loop {
        work.check()?;
        let (header, bytes) = Header::read(BufReader::with_capacity(256, store.reader(position)))?;
        let start = position + bytes.len() as u64;
        images.push((header, start));
        let end = raw::end_of_rows(
            FORMAT,
            store,
            start,
            header.rows as u64,
            header.pixels().row_bytes() as u64,
        )?;
        let tail = raw::tail(store.reader(end))?;
        let next = tail.trim_ascii_start();
        if !starts(next) || next[1] < b'4' {
            return raw::check_blank(FORMAT, &tail).map(|()| images);
        }
        position = end + (tail.len() - next.len()) as u64;
    }
}

fn check_end_of_pipe(tail: &[u8]) -> Result<()> {
    if starts(tail.trim_ascii_start()) {
        let advice =
            message!["choose one with ", Opt::Page, ", or read them as planes with ", Opt::Volume];
        return Err(Error::unusable(message!["the input holds several images: ", advice]));
    }
    raw::check_blank(FORMAT, tail)
}

pub(super) fn open<'a>(
    mut stream: Stream<'a>,
    settings: &Settings,
    work: &Work,
) -> Result<Opened<'a>> {
    let metadata = Metadata::of(stream.path(), "");
    let is_binary = stream.head()[1] >= b'4';
    let prepare = |header: Header| {
        let mut pixels = header.view(settings.band)?;
        let nodata = pixels.use_nodata(&metadata, None);
        Ok::<_, Error>((pixels.legend(header.white, None), nodata, pixels.band(), pixels))
    };
    let (legend, nodata, band, pixels);
    let mut source =
        if is_binary && (stream.is_file() || settings.page.is_some() || settings.volume) {
            let store = stream.into_store(0)?;
            let images = images(&store, work)?;
            let pages = Pages::choose(&[(Axis::Images, images.len())], settings, true)?;
            let header = images[pages.page(0)].0;
            if let Some(odd) = pages.all().find(|&page| images[page].0 != header) {
                return Err(choice::unlike_pages(odd));
            }
            (legend, nodata, band, pixels) = prepare(header)?;
            let shape = Shape { planes: pages.planes, rows: header.rows, cols: header.cols };
            raw::stored(store, shape, move |plane| images[pages.page(plane)].1, pixels, work)
        } else {
            Pages::choose(&[], settings, true)?;
            let (header @ Header { kind, rows, cols, .. }, bytes) = Header::read(&mut stream)?;
            (legend, nodata, band, pixels) = prepare(header)?;
            if is_binary {
                raw::piped(
                    FORMAT,
                    stream,
                    Shape { planes: None, rows, cols },
                    check_end_of_pipe,
                    pixels,
                    work,
                )
            } else {
                let (mut blocks, style) = (
                    Blocks::after(&bytes, stream)?,
                    match kind {
                        b'1' => Style::Bits,
                        b'2' => Style::Separated(text::Fields::numbers()),
                        _ => Style::Triples(Box::new(pixels)),
                    },
                );
                let count = cols * header.pixels().samples_per_pixel;
                blocks.framing =
                    if kind == b'1' { Framing::Characters(count) } else { Framing::Words(count) };
                TextRows::new(blocks, style, cols, Some(rows as u64)).into_source()
            }
        };
    (source.nodata, source.legend) = (nodata, legend);
    let opened = picture::opened(source, band, &metadata, &settings.land)?;
    Ok(Opened { georeference: metadata.locate(None, None), ..opened })
}
