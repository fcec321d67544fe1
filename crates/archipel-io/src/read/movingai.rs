//! The `.map` files of the MovingAI path-finding benchmarks.

use archipel::Land;

use super::pixels::Symbols;
use super::source::{Opened, side};
use super::text::{Blocks, Packed, Style, TextRows};
use crate::Result;

pub(super) fn starts(head: &[u8]) -> bool {
    let mut words = head.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.next() == Some(b"type") && matches!(words.nth(1), Some(b"height" | b"width"))
}

/// Ground and swamp can be walked on; the border, trees and water can't.
fn terrain(symbol: char) -> Option<u8> {
    match symbol {
        '.' | 'G' | 'S' => Some(1),
        '@' | 'O' | 'T' | 'W' => Some(0),
        _ => None,
    }
}

pub(super) fn open<'a>(mut blocks: Blocks<'a>, land: &Land) -> Result<Opened<'a>> {
    const HEADER_LINES: usize = 4;
    let block = blocks.peek(HEADER_LINES)?;
    let lines = &block.rows[..block.rows.len().min(HEADER_LINES)];
    let end = lines.last().map_or(0, |line| line.end);
    let after = |key: &str| {
        let mut lines = lines.iter().map(|line| block.text[line.clone()].trim_ascii());
        lines.find_map(|line| line.strip_prefix(key.as_bytes()))
    };
    let size = |key, what| {
        let size = after(key).and_then(|rest| str::from_utf8(rest).ok()?.trim().parse().ok());
        let missing =
            || block.error(end, format!("expected `{key} N` in the header, with N above 0"));
        side(size.filter(|size| *size > 0).ok_or_else(missing)?, what)
    };
    let (rows, cols) = (size("height", "rows")?, size("width", "columns")?);
    after("map").ok_or_else(|| block.error(end, "expected `map` to end the header"))?;
    blocks.skip(end);

    let symbols = Symbols::packed(land).with_agreed(terrain);
    let (land, nodata) = (symbols.land(land), symbols.nodata());
    let style = Style::Packed(Box::new(Packed::new(symbols, false)));
    let mut source = TextRows::new(blocks, style, cols, Some(rows as u64)).into_source();
    source.nodata = nodata;
    Ok(Opened::new(source, land))
}
