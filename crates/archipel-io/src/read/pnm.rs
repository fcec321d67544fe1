//! Netpbm's PBM, PGM and PPM, binary and plain.

use std::io::Read;

use archipel::Work;

use super::input::Stream;
use super::pixels::{Pixels, View};
use super::raw::RawRows;
use super::sample::Sample;
use super::text::{self, Blocks, Framing, Style, TextRows};
use super::{Opened, side};
use crate::georef::sidecar;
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
struct Header<'s, 'a> {
    stream: &'s mut Stream<'a>,
    bytes: Vec<u8>,
}

impl Header<'_, '_> {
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

pub(super) fn open<'a>(
    mut stream: Stream<'a>,
    settings: &Settings,
    work: &Work,
) -> Result<Opened<'a>> {
    let mut header = Header { stream: &mut stream, bytes: Vec::new() };
    let [_, kind] = [header.byte()?, header.byte()?];
    let (is_bitmap, is_colour) = (matches!(kind, b'1' | b'4'), matches!(kind, b'3' | b'6'));
    let cols = side(header.number("width")?, "columns")?;
    let rows = side(header.number("height")?, "rows")?;
    let white = if is_bitmap { 1 } else { header.number("greatest value")? };
    let header = header.bytes;
    let sample = match white {
        _ if is_bitmap => Sample::Packed(1),
        ..=255 => Sample::Unsigned(1),
        256..=65535 => Sample::Unsigned(2),
        _ => return Err(Error::damaged(FORMAT, "its greatest value is above 65535")),
    };
    let samples_per_pixel = if is_colour { 3 } else { 1 };
    let pixels = Pixels {
        samples_per_pixel,
        is_swapped: cfg!(target_endian = "little"),
        // The format stores black as 1, and masks are drawn in white.
        is_inverted: is_bitmap,
        view: View::choose(settings.band, samples_per_pixel, is_colour)?,
        ..Pixels::plain(cols, sample)
    };
    let land = pixels.land(&settings.land, white, None)?;
    let notes = pixels.note_on(&settings.land).into_iter().collect();
    let georeference = sidecar::locate(stream.path(), None, None);
    let opened = if kind >= b'4' {
        Opened::new(RawRows::new(FORMAT, stream, header.len() as u64, rows, pixels, work)?, land)
    } else {
        let mut blocks = Blocks::after(&header, stream)?;
        let style = match pixels.view {
            _ if is_bitmap => Style::Bits,
            _ if is_colour => Style::Triples(Box::new(pixels)),
            _ => Style::Separated(text::Fields::numbers()),
        };
        let count = cols * samples_per_pixel;
        blocks.framing = if is_bitmap { Framing::Characters(count) } else { Framing::Words(count) };
        Opened::new(TextRows::new(blocks, style, cols, Some(rows as u64)), land)
    };
    Ok(Opened { georeference, notes, ..opened })
}
