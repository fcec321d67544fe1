//! What may stand above a map's rows: titles, its size, and the names of its columns.

use super::fields::{Separator, Token};
use super::framing::trim;
use super::layout::{SAMPLE_FIELDS, Spacing};
use super::packed::characters;
use super::{Block, Blocks, is_hollow};
use crate::Result;
use crate::read::source::side;

/// The size that a header line states.
pub(super) struct Stated {
    pub rows: u64,
    pub cols: u64,
    pub line: u64,
}

#[derive(Default)]
pub(super) struct Preamble {
    /// The index of the line after its last.
    pub end: usize,
    /// The index of the first line after it that holds any cell.
    pub first_row: usize,
    pub stated: Option<Stated>,
    /// Whether each row starts with its name or number.
    pub has_index: bool,
    pub notes: Vec<String>,
}

impl Preamble {
    /// Reads the first of the held `lines`, of which the one at `typical` is taken to be a row.
    pub fn read(
        blocks: &mut Blocks,
        lines: &[usize],
        typical: usize,
        spacing: Spacing,
    ) -> Result<Self> {
        let mut preamble = Self { first_row: lines[0], ..Self::default() };
        let cols = spacing.count(blocks.held().row(lines[typical]));
        let (mut titles, mut has_names) = (Vec::new(), false);
        for (at, &index) in lines[..typical].iter().enumerate() {
            let block = blocks.held();
            let text = |at: usize| block.row(lines[at]);
            let line = block.line_at(block.rows[index].start);
            let below: Vec<&[u8]> = (at + 1..lines.len()).map(text).collect();
            let body = &below[typical - at - 1..];
            let is_above_a_row =
                || spacing.count(below[0]) == cols && !is_title(below[0], body, spacing, cols);
            let names = match spacing {
                Spacing::Separated(separator) if !has_names && is_above_a_row() => {
                    column_names(text(at), &below, separator)
                }
                _ => None,
            };
            if let Some(has_index) = names {
                let index = if has_index { ", and the first column as row names" } else { "" };
                preamble.notes.push(format!("line {line} was read as column names{index}"));
                (preamble.has_index, has_names) = (has_index, true);
            } else if is_title(text(at), body, spacing, cols) {
                titles.push(line);
            } else if preamble.stated.is_some()
                || has_names
                || !preamble.read_size(blocks, index, spacing, cols)?
            {
                break;
            }
            (preamble.end, preamble.first_row) = (index + 1, lines[at + 1]);
        }
        match titles[..] {
            [] => {}
            [line] => preamble.notes.push(format!("line {line} was read as a title")),
            [first, .., last] => {
                preamble.notes.push(format!("lines {first} to {last} were read as titles"))
            }
        }
        if let (Spacing::Separated(separator), false, None) =
            (spacing, preamble.has_index, &preamble.stated)
        {
            let rows = lines.iter().filter(|&&index| index >= preamble.first_row);
            let rows: Vec<&[u8]> = rows.map(|&index| blocks.held().row(index)).collect();
            if starts_with_index(&rows, separator, has_names) {
                preamble.has_index = true;
                preamble.notes.push("the first column was read as row names".into());
            } else if separator.delimiter().is_some() {
                let could_be_labels = |tokens: &[Token]| tokens.len() > 2 && counts_from(0, tokens);
                if !has_names && could_be_labels(&tokens(rows[0], separator)) {
                    preamble.notes.push("the first row was read as cells, not as names".into());
                }
                if could_be_labels(&first_column(&rows, separator)) {
                    preamble.notes.push("the first column was read as cells, not as names".into());
                }
            }
        }
        Ok(preamble)
    }

    /// Takes the line at `index` as the map's size, if it is that.
    fn read_size(
        &mut self,
        blocks: &mut Blocks,
        index: usize,
        spacing: Spacing,
        cols: usize,
    ) -> Result<bool> {
        let block = blocks.held();
        let text = block.row(index);
        let line = block.line_at(block.rows[index].start);
        let words = text.split(|byte| b" \t,;|\"".contains(byte)).filter(|word| !word.is_empty());
        let size = |word: &[u8]| {
            str::from_utf8(word).ok().filter(|word| !word.starts_with('0'))?.parse().ok()
        };
        let mut sizes = words.clone().take(4).map(size);
        let (rows, stated_cols, third) =
            match (sizes.next(), sizes.next(), words.clone().nth(2), sizes.nth(1)) {
                (Some(Some(size)), None, ..) => (size, size, None),
                (Some(Some(rows)), Some(Some(cols)), third, None) => (rows, cols, third),
                _ => return Ok(false),
            };
        let is_like_a_row = match spacing {
            Spacing::Packed { .. } => words.count() == 1 && spacing.count(text) == cols,
            Spacing::Separated(_) => spacing.count(text) == cols,
        };
        // Some judges, and most programs that draw, give the columns first.
        let is_reversed = rows == cols as u64 && stated_cols != rows;
        let (rows, stated_cols) =
            if is_reversed { (stated_cols, rows) } else { (rows, stated_cols) };
        if let Some(third) = third {
            // Some judges add a parameter of their own, such as how many walls may be broken.
            if is_like_a_row || stated_cols != cols as u64 || !third.iter().all(u8::is_ascii_digit)
            {
                return Ok(false);
            }
            let third = String::from_utf8_lossy(third);
            self.notes.push(format!(
                "line {line} was read as the map's size; its third number, {third}, was not used"
            ));
        } else if is_like_a_row {
            if stated_cols != cols as u64 {
                return Ok(false);
            }
            let wanted = usize::try_from(rows).unwrap_or(usize::MAX).saturating_add(index + 2);
            let block = blocks.peek(wanted)?;
            let rows_below = count_rows(block, index + 1, spacing);
            let is_mask =
                |at: usize| !block.row(at).iter().any(|byte| (b'2'..=b'9').contains(byte));
            let is_likely = !is_reversed || (index + 1..block.rows.len()).all(is_mask);
            if !is_likely {
                return Ok(false);
            }
            let is_size = rows_below == rows && blocks.has_ended();
            let reading = if is_size {
                "the map's size, not as a row"
            } else {
                "a row, not as the map's size"
            };
            self.notes.push(format!("line {line} was read as {reading}"));
            if !is_size {
                return Ok(false);
            }
        }
        if is_reversed {
            self.notes.push(format!("line {line} was read as {cols} columns and then {rows} rows"));
        }
        side(rows, "rows")?;
        self.stated = Some(Stated { rows, cols: stated_cols, line });
        Ok(true)
    }
}

fn count_rows(block: &Block, from: usize, spacing: Spacing) -> u64 {
    let delimiter = spacing.delimiter().unwrap_or(b' ');
    (from..block.rows.len()).filter(|&index| !is_hollow(block.row(index), delimiter)).count() as u64
}

fn tokens(line: &[u8], separator: Separator) -> Vec<Token> {
    separator.split(line).take(SAMPLE_FIELDS).map(|field| separator.token(field)).collect()
}

fn number(token: &Token) -> Option<f64> {
    match *token {
        Token::Int(value) => Some(value as f64),
        Token::Float(value) => Some(value),
        Token::Symbol('L' | 'l') => Some(1.0),
        Token::Symbol('W' | 'w') => Some(0.0),
        _ => None,
    }
}

fn counts_from(start: u8, tokens: &[Token]) -> bool {
    tokens.iter().zip(i64::from(start)..).all(|(token, count)| *token == Token::Int(count))
}

/// Whether `tokens` are words, or letters of which no two are alike.
fn are_names(tokens: &[Token]) -> bool {
    let is_name = |(at, token): (usize, &Token)| match token {
        Token::Symbol(symbol) => symbol.is_alphabetic() && !tokens[..at].contains(token),
        token => *token == Token::Word,
    };
    tokens.iter().enumerate().all(is_name) && tokens.iter().any(|token| number(token).is_none())
}

/// Whether `tokens` could label an axis: names, a count, or coordinates that keep one direction.
fn are_labels(tokens: &[Token]) -> bool {
    let numbers: Option<Vec<f64>> = tokens.iter().map(number).collect();
    let is_monotonic =
        numbers.is_some_and(|all| all.is_sorted_by(|a, b| a < b) || all.is_sorted_by(|a, b| a > b));
    are_names(tokens) || counts_from(0, tokens) || (tokens.len() > 2 && is_monotonic)
}

fn first_column(rows: &[&[u8]], separator: Separator) -> Vec<Token> {
    rows.iter()
        .filter_map(|row| separator.split(row).next())
        .map(|field| separator.token(field))
        .collect()
}

/// Whether 0, 1, 2… stands out from the cells beside it, as pandas' labels do.
fn is_bare_count(labels: &[Token], mut cells: impl Iterator<Item = Token> + Clone) -> bool {
    let is_mask = |token: Token| !matches!(token, Token::Int(..0 | 2..));
    labels.len() > 2
        && counts_from(0, labels)
        && (cells.clone().all(is_mask)
            || (labels.len() > 4 && !labels.iter().all(|&label| cells.next() == Some(label))))
}

/// If `line` names the columns of the rows below it: whether they start with names of their own.
fn column_names(line: &[u8], below: &[&[u8]], separator: Separator) -> Option<bool> {
    if matches!(
        separator.split(line).next().map(|field| separator.token(field)),
        Some(Token::Int(1..) | Token::Float(_))
    ) {
        return None;
    }
    let mut names = tokens(line, separator);
    let mut first = tokens(below[0], separator);
    let is_value = |token: &Token| number(token).is_some() || *token == Token::Empty;
    if !first.iter().skip(usize::from(first.len() > 1)).all(is_value) && are_names(&names) {
        // Among symbols, a line of letters is a row.
        names.retain(|name| *name == Token::Word);
    }
    while names.last() == Some(&Token::Empty)
        && first.last() == Some(&Token::Empty)
        && names.len() > 1
    {
        names.pop();
        first.pop();
    }
    let has_labelled_rows = || {
        let labels = first_column(below, separator);
        are_labels(&labels) || counts_from(1, &labels)
    };
    let (corner, rest) = names.split_first()?;
    let is_header = |names: &[Token]| {
        !names.is_empty() && (are_labels(names) || (names.len() > 1 && counts_from(1, names)))
    };
    let (count, cols) = (separator.split(line).count(), separator.split(below[0]).count());
    if count + 1 == cols {
        // R's write.table and a printed data frame leave the corner out.
        return (names.len() > 1
            && (are_names(&names) || counts_from(0, &names))
            && has_labelled_rows())
        .then_some(true);
    }
    let cells = below.iter().take(8).flat_map(|row| tokens(row, separator));
    match corner {
        _ if count != cols || names.len() != first.len() => None,
        Token::Empty => (is_header(rest) && has_labelled_rows()).then_some(true),
        _ if are_names(&names) => Some(false),
        Token::Word | Token::Symbol(_)
            if number(corner).is_none()
                && (number(&first[0]).is_some() || counts_from(0, rest)) =>
        {
            (is_header(rest) && has_labelled_rows()).then_some(true)
        }
        _ => (separator.delimiter().is_some() && is_bare_count(&names, cells)).then_some(false),
    }
}

/// Whether each row starts with its name or number, although no corner cell says so.
fn starts_with_index(rows: &[&[u8]], separator: Separator, has_names: bool) -> bool {
    let labels = first_column(rows, separator);
    let cells = rows
        .iter()
        .filter_map(|row| separator.split(row).nth(1))
        .map(|field| separator.token(field));
    let cells: Vec<Token> =
        if labels.len() > 1 && are_labels(&labels) { cells.collect() } else { return false };
    if cells.is_empty() {
        return false;
    }
    let others = rows.iter().take(8).flat_map(|row| tokens(row, separator).into_iter().skip(1));
    labels.iter().all(|label| *label == Token::Word)
        || (has_names
            && labels.len() > 2
            && counts_from(1, &labels)
            && others.clone().all(|token| !matches!(token, Token::Int(2..))))
        || (separator.delimiter().is_some() && cells != labels && is_bare_count(&labels, others))
}

/// Whether `line` is prose rather than a row like those of `body`, even a mistyped one.
fn is_title(line: &[u8], body: &[&[u8]], spacing: Spacing, cols: usize) -> bool {
    let line = trim(line);
    let is_plain =
        |line: &[u8]| line.iter().all(|byte| byte.is_ascii_digit() || b"LWlw \t,;".contains(byte));
    if is_plain(line) {
        return false;
    }
    let body = &body[..body.len().min(8)];
    let is_foreign =
        |symbol: char| !body.iter().any(|row| characters(row).any(|(_, other)| other == symbol));
    let symbols = || characters(line).map(|(_, symbol)| symbol).take(200);
    let is_of_values = body[0].iter().any(|byte| byte.is_ascii_digit() || b"LWlw".contains(byte));
    let is_comment = line.starts_with(b"# ") && symbols().any(char::is_alphabetic);
    if is_of_values
        && line.starts_with(b"#")
        && is_foreign('#')
        && (is_comment || spacing.count(line) != cols)
    {
        return true;
    }
    let letters = symbols().filter(|&symbol| symbol.is_alphabetic() && is_foreign(symbol)).count();
    match spacing {
        Spacing::Packed { .. } if spacing.count(line) != cols => letters >= 3,
        Spacing::Packed { .. } => {
            body.iter().all(|row| is_plain(row)) && letters >= 3 && 2 * letters >= symbols().count()
        }
        Spacing::Separated(separator) => {
            let mut tokens = tokens(line, separator);
            tokens.retain(|token| *token != Token::Empty);
            let words = tokens.iter().filter(|token| **token == Token::Word).count();
            let is_labelled = separator
                .split(body[0])
                .next()
                .is_some_and(|field| separator.token(field) == Token::Word);
            let starts_with_word = tokens.first().is_some_and(|token| number(token).is_none());
            words > usize::from(is_labelled && tokens.len() == cols)
                && (words == tokens.len()
                    || (starts_with_word
                        && letters >= 2
                        && (tokens.len() != cols || 2 * words >= tokens.len())))
        }
    }
}
