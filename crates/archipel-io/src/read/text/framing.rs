//! Finds where each row of a text starts and ends, without parsing its cells.

use std::ops::Range;

use archipel::Message;
use memchr::{memchr, memchr2, memchr2_iter};

/// What went wrong, at which byte of the text in hand.
#[derive(Debug)]
pub(super) struct Fault {
    pub offset: usize,
    pub message: Message,
}

impl Fault {
    pub fn new(offset: usize, message: impl Into<Message>) -> Self {
        Self { offset, message: message.into() }
    }
}

/// Control characters count as space too, such as the end-of-file mark that DOS left.
pub(super) fn is_space(byte: u8) -> bool {
    byte <= b' '
}

pub(super) fn trim(text: &[u8]) -> &[u8] {
    let start = text.iter().position(|&byte| !is_space(byte)).unwrap_or(text.len());
    let end = text.iter().rposition(|&byte| !is_space(byte)).map_or(start, |last| last + 1);
    &text[start..end]
}

/// What marks off a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Framing {
    /// A line that is not blank.
    Lines,
    /// An innermost list, or each string of a list of strings.
    Lists(Lists),
    /// So many words, wherever the lines break.
    Words(usize),
    /// So many characters other than spaces, wherever the lines break.
    Characters(usize),
}

impl Framing {
    /// Lists if the text opens like one, otherwise lines.
    pub(super) fn of(head: &[u8]) -> Self {
        Lists::of(head).map_or(Self::Lines, Self::Lists)
    }

    /// Adds the whole rows of `text`, and returns how many bytes are done with.
    pub(super) fn split(
        &mut self,
        text: &[u8],
        is_last: bool,
        rows: &mut Vec<Range<usize>>,
    ) -> Result<usize, Fault> {
        let mut start = 0;
        match self {
            Self::Lists(lists) => return lists.split(text, is_last, rows),
            Self::Lines => {
                for end in memchr2_iter(b'\n', b'\r', text) {
                    if !is_blank(&text[start..end]) {
                        rows.push(start..end);
                    }
                    start = end + 1;
                }
            }
            Self::Words(count) => {
                while let Some(len) = len_of_words(&text[start..], *count) {
                    rows.push(start..start + len);
                    start += len;
                }
            }
            Self::Characters(count) => {
                while let Some(len) = len_of_characters(&text[start..], *count) {
                    rows.push(start..start + len);
                    start += len;
                }
            }
        }
        if is_last && !trim(&text[start..]).is_empty() {
            rows.push(start..text.len());
        }
        Ok(if is_last { text.len() } else { start })
    }
}

/// Tabs are not blank: they may part the empty cells of a row.
fn is_blank(line: &[u8]) -> bool {
    line.iter().all(|&byte| is_space(byte) && byte != b'\t')
}

/// Few enough bytes for their tally to fit in one, so that counting is done in vector lanes.
const TALLY_BYTES: usize = 128;

/// The length up to the end of the `count`th word, if a space shows that it has ended.
fn len_of_words(text: &[u8], mut count: usize) -> Option<usize> {
    let is_end = |(&byte, &next): (&u8, &u8)| !is_space(byte) & is_space(next);
    let mut start = 0;
    while let Some(part) = text.get(start..=start + TALLY_BYTES) {
        let ends = part.iter().zip(&part[1..]).map(|pair| u8::from(is_end(pair))).sum::<u8>();
        if usize::from(ends) >= count {
            break;
        }
        count -= usize::from(ends);
        start += TALLY_BYTES;
    }
    let pairs = text[start..].iter().zip(text.get(start + 1..)?);
    let (last, _) = pairs.enumerate().filter(|(_, pair)| is_end(*pair)).nth(count - 1)?;
    Some(start + last + 1)
}

fn len_of_characters(text: &[u8], mut count: usize) -> Option<usize> {
    let mut start = 0;
    for part in text.chunks_exact(TALLY_BYTES) {
        let found = usize::from(part.iter().map(|&byte| u8::from(!is_space(byte))).sum::<u8>());
        if found >= count {
            break;
        }
        count -= found;
        start += TALLY_BYTES;
    }
    let (last, _) =
        text[start..].iter().enumerate().filter(|(_, byte)| !is_space(**byte)).nth(count - 1)?;
    Some(start + last + 1)
}

/// The state of a walk through nested lists, as JSON, Python, NumPy and C write them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lists {
    open: u8,
    close: u8,
    /// Bytes still to pass over before the first list, such as `grid = `.
    prefix: usize,
    /// Whether one list holds all the rows, rather than each standing alone.
    is_enclosed: bool,
    has_string_rows: bool,
    place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Inside,
    After,
}

fn is_quote(byte: u8) -> bool {
    byte == b'"' || byte == b'\''
}

impl Lists {
    pub(super) fn has_string_rows(self) -> bool {
        self.has_string_rows
    }

    fn of(head: &[u8]) -> Option<Self> {
        // Brackets also occur as symbols of a map, but then not before a value.
        let opens_value = |text: &[u8]| {
            trim(text)
                .first()
                .is_some_and(|byte| byte.is_ascii_alphanumeric() || b"\"'-+".contains(byte))
        };
        for (open, close) in [(b'[', b']'), (b'{', b'}')] {
            let lists = |prefix, is_enclosed, has_string_rows| {
                Some(Self {
                    open,
                    close,
                    prefix,
                    is_enclosed,
                    has_string_rows,
                    place: Place::Inside,
                })
            };
            for start in memchr::memchr_iter(open, head).take(4) {
                let inside = trim(&head[start + 1..]);
                let is_assigned =
                    matches!(trim(&head[..start]).last(), None | Some(b'=' | b':' | b'('));
                match inside {
                    [first, rest @ ..] if *first == open => {
                        let next = trim(rest).first();
                        if opens_value(rest)
                            || (is_assigned && (next == Some(&open) || next == Some(&close)))
                        {
                            return lists(start + 1, true, false);
                        }
                    }
                    [quote, _, third, ..] if is_quote(*quote) && third != quote && is_assigned => {
                        let is_object = open == b'{' && inside.contains(&b':');
                        if !is_object {
                            return lists(start + 1, true, true);
                        }
                    }
                    _ if opens_value(inside) && trim(&head[..start]).is_empty() => {
                        return lists(start, false, false);
                    }
                    _ => {}
                }
            }
        }
        None
    }

    fn split(
        &mut self,
        text: &[u8],
        is_last: bool,
        rows: &mut Vec<Range<usize>>,
    ) -> Result<usize, Fault> {
        let mut done = std::mem::take(&mut self.prefix);
        let (open, close) = (char::from(self.open), char::from(self.close));
        while let Some(&byte) = text.get(done) {
            if self.place == Place::After {
                // What follows, such as `, dtype=int)`, is passed over, but a second map is not.
                return match memchr(self.open, &text[done..]) {
                    Some(at) => Err(Fault::new(
                        done + at,
                        "expected the end of the map, found another list",
                    )),
                    None => Ok(text.len()),
                };
            }
            let rest = &text[done + 1..];
            let len = match byte {
                _ if self.has_string_rows && is_quote(byte) => memchr(byte, rest),
                _ if byte == self.open && !self.has_string_rows => {
                    memchr2(self.open, self.close, rest)
                }
                _ if byte == self.close && self.is_enclosed => {
                    self.place = Place::After;
                    done += 1;
                    continue;
                }
                _ if byte == b',' || is_space(byte) => {
                    done += 1;
                    continue;
                }
                _ if self.has_string_rows => {
                    return Err(Fault::new(done, "expected a row in quotes"));
                }
                _ => return Err(Fault::new(done, format!("expected `{open}` to start a row"))),
            };
            let Some(len) = len else { break };
            let end = done + 1 + len;
            if text[end] == self.open {
                return Err(Fault::new(
                    end,
                    format!("expected a cell or `{close}`: a map has two dimensions"),
                ));
            }
            rows.push(done + 1..end);
            done = end + 1;
        }
        if is_last && (done < text.len() || (self.is_enclosed && self.place == Place::Inside)) {
            return Err(Fault::new(text.len(), format!("expected `{close}`, but the input ends")));
        }
        Ok(done)
    }
}
