//! Cuts a text into blocks of whole rows that know their place in it.

use std::io::Read;
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter, memmem, memrchr};

use super::framing::{Fault, Framing};
use crate::read::source::input::Stream;
use crate::{Error, Result};

const BLOCK_BYTES: usize = 256 << 10;
/// The most text that is held to find one row, or to look at the first few.
const MAX_HELD_BYTES: usize = 256 << 20;

/// A place in the text, counted from 1.
#[derive(Clone, Copy)]
struct Position {
    line: u64,
    column: u64,
    /// The byte that ends a line: a carriage return on old Macs, otherwise a line feed.
    line_end: u8,
}

impl Position {
    fn after(self, text: &[u8]) -> Self {
        let characters =
            |text: &[u8]| text.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u64;
        match memrchr(self.line_end, text) {
            None => Self { column: self.column + characters(text), ..self },
            Some(last) => Self {
                line: self.line + memchr_iter(self.line_end, text).count() as u64,
                column: 1 + characters(&text[last + 1..]),
                ..self
            },
        }
    }
}

/// Some text, and the rows in it.
pub(crate) struct Block {
    pub text: Vec<u8>,
    pub rows: Vec<Range<usize>>,
    start: Position,
}

impl Block {
    pub fn row(&self, index: usize) -> &[u8] {
        &self.text[self.rows[index].clone()]
    }

    pub(super) fn line_at(&self, offset: usize) -> u64 {
        self.start.after(&self.text[..offset]).line
    }

    pub fn error(&self, offset: usize, message: impl Into<archipel::Message>) -> Error {
        let Position { line, column, .. } = self.start.after(&self.text[..offset]);
        Error::Text { line, column, message: message.into() }
    }

    pub(super) fn blame(&self, fault: Fault) -> Error {
        self.error(fault.offset, fault.message)
    }
}

/// Replaces the no-break spaces from `start` on, which text copied from a web page has, by spaces.
fn plain_spaces(text: &mut Vec<u8>, start: usize) {
    const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
    let Some(first) = memmem::find(&text[start..], NO_BREAK_SPACE) else { return };
    let rest = text.split_off(start + first);
    let mut copied = 0;
    for at in memmem::find_iter(&rest, NO_BREAK_SPACE) {
        text.extend_from_slice(&rest[copied..at]);
        text.push(b' ');
        copied = at + NO_BREAK_SPACE.len();
    }
    text.extend_from_slice(&rest[copied..]);
}

/// A text being read.
pub(crate) struct Blocks<'a> {
    reader: Box<dyn Read + Send + 'a>,
    /// What has been read and not yet handed out.
    held: Block,
    has_ended: bool,
    pub framing: Framing,
}

impl<'a> Blocks<'a> {
    /// Starts on UTF-8, or on UTF-16 that begins with its mark.
    pub fn new(stream: Stream<'a>) -> Result<Self> {
        Self::after(b"", stream)
    }

    /// Starts in a text of which `header` has been read.
    pub fn after(header: &[u8], stream: Stream<'a>) -> Result<Self> {
        let reader =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream);
        let start = Position { line: 1, column: 1, line_end: b'\n' }.after(header);
        let mut blocks = Self {
            reader: Box::new(reader),
            held: Block { text: Vec::new(), rows: Vec::new(), start },
            has_ended: false,
            framing: Framing::Lines,
        };
        blocks.read_more()?;
        if memchr(b'\n', &blocks.held.text).is_none() && memchr(b'\r', &blocks.held.text).is_some()
        {
            blocks.held.start.line_end = b'\r';
        }
        Ok(blocks)
    }

    pub fn held(&self) -> &Block {
        &self.held
    }

    /// Whether all the rest of the text is held.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Fills a block, or doubles a full one, so that a long row is still found in linear time.
    fn read_more(&mut self) -> Result<()> {
        let text = &mut self.held.text;
        if text.len() >= MAX_HELD_BYTES {
            let limit = MAX_HELD_BYTES >> 20;
            return Err(self
                .held
                .error(0, format!("expected a row to end within {limit} MiB of text")));
        }
        let wanted = text.len().max(BLOCK_BYTES);
        let last_seen = text.len().saturating_sub(1);
        text.reserve_exact(wanted);
        self.has_ended = self.reader.by_ref().take(wanted as u64).read_to_end(text)? < wanted;
        plain_spaces(text, last_seen);
        Ok(())
    }

    /// Finds the held rows, reading on until `is_enough`. Returns how far the framing got.
    fn frame(&mut self, is_enough: impl Fn(&Block) -> bool) -> Result<(Framing, usize)> {
        loop {
            let mut framing = self.framing;
            self.held.rows.clear();
            let done = framing.split(&self.held.text, self.has_ended, &mut self.held.rows);
            let done = done.map_err(|fault| self.held.blame(fault))?;
            let is_roomy = self.held.text.len() >= MAX_HELD_BYTES / 4 && self.held.rows.len() > 1;
            if self.has_ended || is_roomy || is_enough(&self.held) {
                return Ok((framing, done));
            }
            self.read_more()?;
        }
    }

    /// Looks at the next rows without taking them: at least `rows`, if there are that many.
    pub fn peek(&mut self, rows: usize) -> Result<&Block> {
        self.frame(|block| block.rows.len() >= rows)?;
        Ok(&self.held)
    }

    /// Drops the first `len` held bytes.
    pub fn skip(&mut self, len: usize) {
        self.held.start = self.held.start.after(&self.held.text[..len]);
        self.held.text.drain(..len);
        self.held.rows.clear();
    }

    /// Takes the next rows, or `None` at the end of the text.
    pub fn take(&mut self) -> Result<Option<Block>> {
        if !self.has_ended && self.held.text.len() < BLOCK_BYTES / 2 {
            self.read_more()?;
        }
        let done;
        (self.framing, done) = self.frame(|block| !block.rows.is_empty())?;
        let rest = Block {
            text: self.held.text.split_off(done),
            rows: Vec::new(),
            start: self.held.start.after(&self.held.text),
        };
        let block = std::mem::replace(&mut self.held, rest);
        Ok(Some(block).filter(|block| !block.rows.is_empty()))
    }
}
