//! Rows whose cells are parted by spaces or by a delimiter.

use archipel::Values;

use super::framing::{Fault, is_space};
use super::packed::characters;
use super::wrong_count;
use crate::read::pixels::Symbols;

/// What parts the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Separator {
    Spaces,
    /// Spaces, commas or both, as inside a list.
    Loose,
    /// Exactly one of this byte. Nothing between two of them is a cell of nodata.
    Delimiter(u8),
}

/// The delimiters that stand inside `lines` and outside quotes, the likeliest first.
pub(crate) fn delimiters(lines: &[&[u8]]) -> Vec<u8> {
    // A comma comes after those that let it be a decimal mark.
    let mut found = [b';', b'\t', b',', b'|'].map(|delimiter| {
        let mut is_quoted = false;
        let has_it = |line: &&&[u8]| {
            super::framing::trim(line).iter().fold(false, |has_it, &byte| {
                is_quoted ^= byte == b'"';
                has_it | (byte == delimiter && !is_quoted)
            })
        };
        (delimiter, lines.iter().filter(has_it).count())
    });
    // One that few lines have belongs to a title or a name.
    let most = found.iter().map(|&(_, lines)| lines).max().unwrap_or(0);
    found.sort_by_key(|&(_, lines)| 2 * lines <= most);
    found.into_iter().filter(|&(_, lines)| lines > 0).map(|(delimiter, _)| delimiter).collect()
}

impl Separator {
    pub fn delimiter(self) -> Option<u8> {
        if let Self::Delimiter(byte) = self { Some(byte) } else { None }
    }

    pub(super) fn has_decimal_comma(self) -> bool {
        matches!(self, Self::Delimiter(b';' | b'\t' | b'|'))
    }

    pub(super) fn token(self, field: &[u8]) -> Token {
        Token::of(field, self.has_decimal_comma())
    }

    /// The number in a field, which is NaN for nodata.
    pub fn number(self, field: &[u8]) -> Option<f64> {
        match self.token(field) {
            Token::Int(value) => Some(value as f64),
            Token::Float(value) => Some(value),
            Token::Empty => Some(f64::NAN),
            Token::Symbol(_) | Token::Word => None,
        }
    }

    #[inline(always)]
    fn ends_field(self, byte: u8) -> bool {
        match self {
            Self::Spaces => is_space(byte),
            Self::Loose => is_space(byte) || byte == b',',
            Self::Delimiter(delimiter) => byte == delimiter,
        }
    }

    /// The start of the field at or after `at`, or `None` if the row has no more.
    #[inline(always)]
    fn field_start(self, row: &[u8], mut at: usize) -> Option<usize> {
        if let Self::Delimiter(delimiter) = self {
            while row.get(at).is_some_and(|&byte| is_space(byte) && byte != delimiter) {
                at += 1;
            }
            return (at <= row.len()).then_some(at);
        }
        while self.ends_field(*row.get(at)?) {
            at += 1;
        }
        Some(at)
    }

    #[inline(always)]
    fn field_end(self, row: &[u8], start: usize) -> usize {
        row[start..]
            .iter()
            .position(|&byte| self.ends_field(byte))
            .map_or(row.len(), |len| start + len)
    }

    /// The fields of `row`, without their quotes.
    pub fn split(self, row: &[u8]) -> impl Iterator<Item = &[u8]> {
        let mut at = 0;
        std::iter::from_fn(move || {
            let start = self.field_start(row, at)?;
            at = self.field_end(row, start) + 1;
            Some(unquote(&row[start..at - 1]))
        })
    }
}

fn unquote(field: &[u8]) -> &[u8] {
    let mut field = super::framing::trim(field);
    while let [b'"', rest @ ..] | [rest @ .., b'"'] | [b'\'', rest @ .., b'\''] = field {
        field = rest;
    }
    field.trim_ascii()
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    Int(i64),
    /// NaN for every spelling of nodata.
    Float(f64),
    Empty,
    Symbol(char),
    Word,
}

impl Token {
    pub fn of(field: &[u8], has_decimal_comma: bool) -> Self {
        const NODATA: [&str; 7] = ["na", "null", "none", "n/a", "#n/a", "<na>", "--"];
        let Ok(text) = str::from_utf8(field) else { return Self::Word };
        let text = text.trim();
        if let Ok(value) = text.parse() {
            return Self::Int(value);
        }
        let mut symbols = characters(text.as_bytes());
        match (symbols.next(), symbols.next()) {
            (None, _) => Self::Empty,
            (Some((_, symbol)), None) => Self::Symbol(symbol),
            _ if text.eq_ignore_ascii_case("true") => Self::Int(1),
            _ if text.eq_ignore_ascii_case("false") => Self::Int(0),
            _ if NODATA.iter().any(|word| text.eq_ignore_ascii_case(word)) => Self::Float(f64::NAN),
            _ if has_decimal_comma && text.contains(',') => {
                text.replacen(',', ".", 1).parse().map_or(Self::Word, Self::Float)
            }
            // Typeset text has its own minus sign.
            _ => text.replace('\u{2212}', "-").parse().map_or(Self::Word, Self::Float),
        }
    }
}

/// How the fields of a row are written.
#[derive(Clone)]
pub(crate) struct Fields {
    pub separator: Separator,
    pub has_decimal_comma: bool,
    /// Whether each row starts with its name or number.
    pub has_index: bool,
    /// `None` where only numbers may stand.
    pub symbols: Option<Symbols>,
    /// A word that the header gives for nodata.
    pub null: Option<String>,
}

/// One row's values, in the narrowest form that was cheap to get.
#[derive(Default)]
pub(super) struct Numbers {
    digits: Vec<u8>,
    ints: Vec<i64>,
    floats: Vec<f64>,
}

impl Numbers {
    #[inline(always)]
    fn push_int(&mut self, value: i64) {
        if self.floats.is_empty() { self.ints.push(value) } else { self.floats.push(value as f64) }
    }

    #[inline(always)]
    fn push_float(&mut self, value: f64) {
        if self.floats.is_empty() {
            self.floats.extend(self.ints.drain(..).map(|value| value as f64));
        }
        self.floats.push(value);
    }
}

impl Fields {
    /// Numbers parted by spaces.
    pub fn numbers() -> Self {
        Self {
            separator: Separator::Spaces,
            has_decimal_comma: false,
            has_index: false,
            symbols: None,
            null: None,
        }
    }

    pub(super) fn parse<'n>(
        &self,
        row: &[u8],
        cols: usize,
        numbers: &'n mut Numbers,
    ) -> Result<Values<'n>, Fault> {
        let mut start = 0;
        if self.has_index {
            let first = self.separator.field_start(row, 0).unwrap_or(0);
            start = self.separator.field_end(row, first) + 1;
        }
        if self.single_digits(row.get(start..).unwrap_or_default(), cols, &mut numbers.digits) {
            return Ok(Values::U8(&numbers.digits));
        }
        numbers.ints.clear();
        numbers.floats.clear();
        // Each arm gets its own copy of the loop, with the separator's tests folded.
        match self.separator {
            Separator::Spaces => self.parse_any(Separator::Spaces, row, start, cols, numbers),
            Separator::Loose => self.parse_any(Separator::Loose, row, start, cols, numbers),
            delimiter @ Separator::Delimiter(_) => {
                self.parse_any(delimiter, row, start, cols, numbers)
            }
        }?;
        if numbers.floats.is_empty() {
            return Ok(Values::I64(&numbers.ints));
        }
        Ok(Values::F64(&numbers.floats))
    }

    /// The usual mask: one digit to a cell, evenly spaced. It is read in vector lanes.
    fn single_digits(&self, row: &[u8], cols: usize, digits: &mut Vec<u8>) -> bool {
        #[inline(always)]
        fn spaced<const STEP: usize>(row: &[u8], digits: &mut Vec<u8>) -> bool {
            let (cells, last) = row.as_chunks::<STEP>();
            digits.extend(cells.iter().map(|cell| cell[0].wrapping_sub(b'0')));
            digits.push(last[0].wrapping_sub(b'0'));
            let is_even = cells.iter().fold(true, |all, cell| {
                all & (1..STEP).fold(true, |all, at| all & (cell[at] == row[at]))
            });
            is_even && digits.iter().fold(0, |most, &digit| most.max(digit)) <= 9
        }
        let row =
            if self.separator == Separator::Delimiter(b'\t') { row } else { row.trim_ascii() };
        digits.clear();
        match *row {
            [_, gap, ..] if !self.separator.ends_field(gap) => false,
            [_, _, b' ', ..] if row.len() == 3 * cols - 2 => spaced::<3>(row, digits),
            _ => row.len() == 2 * cols - 1 && spaced::<2>(row, digits),
        }
    }

    #[inline(always)]
    fn parse_any(
        &self,
        separator: Separator,
        row: &[u8],
        mut at: usize,
        cols: usize,
        numbers: &mut Numbers,
    ) -> Result<(), Fault> {
        let ends_at = |end: usize| row.get(end).is_none_or(|&byte| separator.ends_field(byte));
        for found in 0..cols {
            let start = separator
                .field_start(row, at)
                .ok_or_else(|| wrong_count(row.len(), cols, found))?;
            let is_negative = row.get(start) == Some(&b'-');
            let first_digit = start + usize::from(is_negative);
            let (mut end, mut size) = (first_digit, 0i64);
            while let Some(digit @ 0..=9) = row.get(end).map(|byte| byte.wrapping_sub(b'0')) {
                size = size.wrapping_mul(10).wrapping_add(digit.into());
                end += 1;
            }
            // Up to 18 digits can't overflow.
            let digits = end - first_digit;
            let is_whole = (1..=18).contains(&digits);
            if is_whole && row.get(end) == Some(&b'.') {
                end += 1 + row[end + 1..].iter().take_while(|&&byte| byte == b'0').count();
                // This is how numpy.savetxt writes a digit.
                end += if row[end..].starts_with(b"e+00") { 4 } else { 0 };
            }
            if is_whole && ends_at(end) {
                numbers.push_int(if is_negative { -size } else { size });
            } else if let Ok((value, len)) = fast_float2::parse_partial(&row[start..])
                && digits <= 18
                && ends_at(start + len)
            {
                end = start + len;
                numbers.push_float(value);
            } else {
                end = separator.field_end(row, start);
                self.parse_rare(row, start, end, numbers)?;
            }
            at = end + 1;
        }
        // A delimiter may also close a row, and spreadsheets pad rows with them.
        let rest = row.get(at..).unwrap_or_default();
        match separator.split(rest).enumerate().filter(|(_, field)| !field.is_empty()).last() {
            Some((last, _)) => Err(wrong_count(at, cols, cols + last + 1)),
            None => Ok(()),
        }
    }

    #[inline(never)]
    fn parse_rare(
        &self,
        row: &[u8],
        start: usize,
        end: usize,
        numbers: &mut Numbers,
    ) -> Result<(), Fault> {
        let field = unquote(&row[start..end]);
        let token = match *field {
            [] => Token::Empty,
            _ if self.null.as_ref().is_some_and(|null| null.as_bytes() == field) => Token::Empty,
            [digit @ b'0'..=b'9'] => Token::Int((digit - b'0').into()),
            [byte @ ..=b'~'] => Token::Symbol(byte.into()),
            _ => Token::of(field, self.has_decimal_comma),
        };
        match (token, &self.symbols) {
            (Token::Int(value), _) => numbers.push_int(value),
            (Token::Float(value), _) => numbers.push_float(value),
            (Token::Empty, _) => numbers.push_float(f64::NAN),
            (Token::Symbol(symbol), Some(symbols)) => {
                numbers.push_int(symbols.value(symbol).ok_or_else(|| {
                    let seen = self.separator.split(row).filter_map(|field| {
                        match Token::of(field, false) {
                            Token::Symbol(symbol) => Some(symbol),
                            _ => None,
                        }
                    });
                    Fault::new(start, Symbols::complaint(symbol, seen))
                })?);
            }
            _ => {
                let found: String = characters(field).take(30).map(|(_, symbol)| symbol).collect();
                return Err(Fault::new(start, format!("expected a number, found {found:?}")));
            }
        }
        Ok(())
    }
}
