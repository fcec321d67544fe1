//! Works out, from the first lines of a text, how its rows are written.

use archipel::{Land, Listed, Number};

use super::fields::{Fields, Separator, Token, delimiters};
use super::framing::{Framing, trim};
use super::packed::{Packed, characters};
use super::preamble::Preamble;
use super::{Block, Blocks, Style, is_hollow};
use crate::read::pixels::Symbols;
use crate::{Error, Result};

/// How many lines are looked at. The map must begin within them.
const SAMPLE_LINES: usize = 96;
/// How many fields of a line tell what kind of line it is.
pub(super) const SAMPLE_FIELDS: usize = 48;

pub(super) struct Layout {
    pub style: Style,
    pub symbols: Symbols,
    /// The symbols of the first rows that have no value of their own.
    pub unlisted: Vec<char>,
    pub cols: usize,
    pub stated_rows: Option<u64>,
    pub rows_to_skip: usize,
    pub padding: Option<u8>,
    pub notes: Vec<String>,
}

/// How a row is parted into cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Spacing {
    Packed { has_space_cells: bool },
    Separated(Separator),
}

impl Spacing {
    pub fn delimiter(self) -> Option<u8> {
        if let Self::Separated(separator) = self { separator.delimiter() } else { None }
    }

    pub fn count(self, line: &[u8]) -> usize {
        match self {
            Self::Packed { has_space_cells } => {
                characters(Packed::cells_of(line, has_space_cells).1).count()
            }
            Self::Separated(separator) => separator.split(line).count(),
        }
    }

    /// The spacing of `body`, the lines of `sample` that are taken to be rows.
    fn of(body: &[&[u8]], sample: &[&[u8]], land: &Land) -> Self {
        let listed = land.listed().unwrap_or_default();
        if listed.contains(&Listed::Symbol(' ')) {
            return Self::Packed { has_space_cells: true };
        }
        let line = body[0];
        let splits_into_cells = |separator: Separator, line: &[u8]| {
            let tokens = separator.split(line).filter(|field| !field.is_empty()).take(8);
            let lead: i32 = tokens
                .map(|field| if separator.token(field) == Token::Word { -1 } else { 1 })
                .sum();
            lead >= 0
        };
        let few = &body[..body.len().min(4)];
        // In a drawing, some neighbouring symbols run together.
        let is_drawing = |separator: Separator| {
            let is_run = |field: &[u8]| separator.token(field) == Token::Word;
            let has_number = |line: &&[u8]| line.iter().any(u8::is_ascii_digit);
            !few.iter().any(has_number)
                && body.iter().any(|line| {
                    separator.split(line).skip(1).any(is_run) || !splits_into_cells(separator, line)
                })
        };
        for delimiter in delimiters(few) {
            let separator = Separator::Delimiter(delimiter);
            if line.contains(&delimiter)
                && splits_into_cells(separator, line)
                && !is_drawing(separator)
            {
                return Self::Separated(separator);
            }
        }
        let is_spaced = |line: &&[u8]| memchr::memchr2(b' ', b'\t', trim(line)).is_some();
        if is_spaced(&line) && !is_drawing(Separator::Spaces) {
            return Self::Separated(Separator::Spaces);
        }
        let is_plain =
            |line: &&[u8]| trim(line).iter().all(|byte| b"0123456789LWlw".contains(byte));
        if is_plain(&line) {
            return Self::Packed { has_space_cells: false };
        }
        // A single column of such values as `0.5` and `nan`.
        let is_value =
            |line: &&[u8]| matches!(Token::of(line, false), Token::Int(_) | Token::Float(_));
        let has_symbol = listed.iter().any(|entry| matches!(entry, Listed::Symbol(_)));
        if !has_symbol && body.iter().all(is_value) && !is_dotted(body, sample, listed) {
            return Self::Separated(Separator::Spaces);
        }
        // Spaces at a line's ends are cells if they are what makes the lines equally long.
        let margins = |line: &[u8]| (line.trim_ascii_start().len(), line.trim_ascii_end().len());
        let is_padded = body.iter().all(|other| other.len() == line.len())
            && body.iter().any(|other| margins(other) != margins(line));
        Self::Packed { has_space_cells: is_padded || body.iter().any(is_spaced) }
    }
}

/// Whether such lines as `11.11` are digits among dots: they are equally long and have no 0, and the
/// land asked for is single digits, none of which `sample` holds if it is read as numbers.
fn is_dotted(body: &[&[u8]], sample: &[&[u8]], land: &[Listed]) -> bool {
    let is_row = |line: &[u8]| {
        line.len() == trim(body[0]).len() && line.iter().all(|byte| b".123456789".contains(byte))
    };
    let is_absent_digit = |entry: &Listed| match *entry {
        Listed::Value(Number::Int(digit @ 1..=9)) => {
            let spellings = [Token::Int(digit as i64), Token::Float(digit as f64)];
            !sample.iter().any(|line| spellings.contains(&Token::of(line, false)))
        }
        _ => false,
    };
    !land.is_empty()
        && body.iter().all(|line| is_row(trim(line)))
        && land.iter().all(is_absent_digit)
}

/// The indices of the first lines that hold more than delimiters.
fn filled_lines(block: &Block) -> Vec<usize> {
    let is_filled =
        |index: &usize| ![b',', b';'].iter().any(|&byte| is_hollow(block.row(*index), byte));
    (0..block.rows.len()).filter(is_filled).take(SAMPLE_LINES).collect()
}

/// Which of `lines` is surely a row: one well below any words and headers, yet above a footer.
fn typical_row(block: &Block, lines: &[usize]) -> usize {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() && !b"LWlw".contains(byte);
    let has_word = |index: &usize| {
        block.row(*index).windows(3).take(SAMPLE_FIELDS).any(|three| three.iter().all(is_letter))
    };
    let first = lines.iter().position(|index| !has_word(index)).unwrap_or(0);
    first + (lines.len() - first) * 2 / 3
}

pub(super) fn discover(blocks: &mut Blocks, land: &Land) -> Result<Layout> {
    let mut wanted = SAMPLE_LINES / 4;
    let lines = loop {
        let block = blocks.peek(wanted)?;
        let lines = filled_lines(block);
        if lines.len() >= SAMPLE_LINES / 4 || block.rows.len() < wanted {
            break lines;
        }
        wanted = 2 * block.rows.len();
    };
    if lines.is_empty() {
        return Err(Error::unusable("the input is empty: expected a map"));
    }
    let block = blocks.held();
    let sample: Vec<&[u8]> = lines.iter().map(|&index| block.row(index)).collect();
    let (above, body) = sample.split_at(typical_row(block, &lines));
    let packed_symbols = Symbols::packed(land);
    let (spacing, preamble) = match blocks.framing {
        Framing::Lists(lists) if !lists.has_string_rows() => {
            (Spacing::Separated(Separator::Loose), Preamble::default())
        }
        Framing::Lists(_) => (Spacing::of(body, &sample, land), Preamble::default()),
        _ => {
            // A drawing may show what it is in one line only, such as its top wall.
            let is_wall = |row: &&[u8]| {
                !row.iter().any(u8::is_ascii_alphanumeric) && row.len() == body[0].len()
            };
            let rows: Vec<_> =
                body.iter().copied().chain(above.iter().copied().filter(is_wall)).collect();
            let spacing = Spacing::of(&rows, &sample, land);
            let typical = above.len();
            (spacing, Preamble::read(blocks, &lines, typical, spacing)?)
        }
    };
    let Preamble { mut first_row, stated, has_index, mut notes, .. } = preamble;
    let block = blocks.held();
    let mut cols = spacing.count(block.row(first_row)).saturating_sub(usize::from(has_index));

    let mut padding = None;
    if let Some(delimiter) = spacing.delimiter() {
        match Margin::of(block, first_row, delimiter) {
            Some(margin) => {
                padding = Some(delimiter);
                if margin.trailing == 1 || blocks.has_ended() {
                    cols = cols.saturating_sub(margin.trailing);
                }
                if first_row > preamble.end {
                    notes.push("empty rows above the map were left out".into());
                }
            }
            // Where cells may be empty, so may whole rows.
            None => {
                let is_row = |index: &usize| {
                    spacing.count(block.row(*index)) == cols + usize::from(has_index)
                };
                first_row -= (preamble.end..first_row).rev().take_while(is_row).count();
            }
        }
    }
    if let Some(stated) = &stated
        && stated.cols != cols as u64
    {
        let (line, width) = (stated.line, stated.cols);
        let message = format!(
            "expected {width} cells in this row, found {cols}; line {line} is not written like the \
             rows below it, so it was read as the map's size"
        );
        return Err(block.error(block.rows[first_row].start, message));
    }
    if cols == 0 {
        return Err(block.error(block.rows[first_row].start, "expected a row of cells"));
    }

    let (style, symbols) = match spacing {
        Spacing::Packed { has_space_cells } => {
            let packed = Packed::new(packed_symbols.clone(), has_space_cells);
            (Style::Packed(Box::new(packed)), packed_symbols)
        }
        Spacing::Separated(separator) => {
            let symbols = Symbols::among_numbers(land);
            let has_decimal_comma = separator.has_decimal_comma();
            let fields = Fields {
                separator,
                has_decimal_comma,
                has_index,
                symbols: Some(symbols.clone()),
                null: None,
            };
            (Style::Separated(fields), symbols)
        }
    };
    let rows = lines.iter().filter(|&&index| index >= first_row).map(|&index| block.row(index));
    let unlisted = unlisted_symbols(rows, spacing, &symbols);
    let stated_rows = stated.map(|stated| stated.rows);
    Ok(Layout {
        style,
        symbols,
        unlisted,
        cols,
        stated_rows,
        rows_to_skip: first_row,
        padding,
        notes,
    })
}

fn unlisted_symbols<'a>(
    rows: impl Iterator<Item = &'a [u8]>,
    spacing: Spacing,
    symbols: &Symbols,
) -> Vec<char> {
    const SAMPLE_BYTES: usize = 256;
    let mut seen = Vec::new();
    for row in
        rows.filter(|_| symbols.nodata().is_some()).map(|row| &row[..row.len().min(SAMPLE_BYTES)])
    {
        let mut add = |symbol: char| {
            if symbols.is_unlisted(symbol)
                && symbol != char::REPLACEMENT_CHARACTER
                && !seen.contains(&symbol)
            {
                seen.push(symbol);
            }
        };
        match spacing {
            Spacing::Packed { has_space_cells } => {
                characters(Packed::cells_of(row, has_space_cells).1)
                    .for_each(|(_, symbol)| add(symbol));
            }
            Spacing::Separated(separator) => separator.split(row).for_each(|field| {
                if let Token::Symbol(symbol) = separator.token(field) {
                    add(symbol);
                }
            }),
        }
    }
    seen
}

/// The empty cells that every row of a table starts and ends with.
#[derive(Clone, Copy, PartialEq)]
struct Margin {
    leading: usize,
    trailing: usize,
}

impl Margin {
    /// `None` if the held rows have any other empty cell.
    fn of(block: &Block, first_row: usize, delimiter: u8) -> Option<Self> {
        let pair = [delimiter; 2];
        let empty_cell = memchr::memmem::Finder::new(&pair);
        let rows = (first_row..block.rows.len()).map(|index| block.row(index));
        let mut margins = rows.filter(|row| !is_hollow(row, delimiter)).map(|row| {
            let row = if delimiter == b'\t' { row } else { trim(row) };
            let leading = row.iter().take_while(|&&byte| byte == delimiter).count();
            let trailing = row.iter().rev().take_while(|&&byte| byte == delimiter).count();
            empty_cell
                .find(&row[leading..row.len() - trailing])
                .is_none()
                .then_some(Self { leading, trailing })
        });
        let first = margins.next()??;
        margins.all(|margin| margin == Some(first)).then_some(first)
    }
}
