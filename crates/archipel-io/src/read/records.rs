//! Tables as spreadsheets and scripts save them, a record at a time.

use csv_core::{ReadRecordResult, ReaderBuilder};

use super::source::input::Input;
use super::text::{Blocks, Separator, delimiters};
use crate::Result;

/// So many lines show what the delimiter is.
const SAMPLE_LINES: usize = 64;

/// One line of a table, or several if a field in quotes holds line breaks.
pub(crate) struct Record<'a> {
    /// Trimmed and without their quotes. The last is not empty.
    fields: Vec<&'a [u8]>,
    separator: Separator,
}

impl Record<'_> {
    /// The number of fields, up to the last that is not empty.
    pub fn len(&self) -> usize {
        self.fields.len()
    }

    /// The field at `index`, which is empty past the last.
    pub fn text(&self, index: usize) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(self.fields.get(index).copied().unwrap_or_default())
    }

    /// The field as a column's name: its letters and digits, in lower case.
    pub fn name(&self, index: usize) -> String {
        self.text(index).to_lowercase().chars().filter(|symbol| symbol.is_alphanumeric()).collect()
    }

    /// The field as a map's cell is read: perhaps with a decimal comma, and NaN for `NA` or nothing.
    pub fn number(&self, index: usize) -> Option<f64> {
        let field = self.fields.get(index).copied().unwrap_or_default();
        fast_float2::parse(field).ok().or_else(|| self.separator.number(field))
    }
}

/// Calls `each` with every record that is not empty, titles and header included. What it returns as
/// an error is reported with the record's line.
pub(crate) fn records(
    input: Input<'_>,
    each: impl FnMut(&Record) -> Result<(), String>,
) -> Result<()> {
    records_of(Blocks::new(input.open()?)?, each)
}

pub(super) fn records_of(
    mut blocks: Blocks,
    mut each: impl FnMut(&Record) -> Result<(), String>,
) -> Result<()> {
    let head = blocks.peek(SAMPLE_LINES)?;
    let lines: Vec<&[u8]> = (0..head.rows.len().min(SAMPLE_LINES)).map(|at| head.row(at)).collect();
    let separator = separator_of(&lines);
    let mut parser = ReaderBuilder::new().delimiter(separator.delimiter().unwrap_or(b' ')).build();
    let (mut bytes, mut ends) = (vec![0; 256], vec![0; 16]);
    let (mut len, mut count, mut unclosed) = (0, 0, None);
    while let Some(mut block) = blocks.take()? {
        if !block.text.ends_with(b"\n") && !block.text.ends_with(b"\r") {
            block.text.push(b'\n');
        }
        let (mut start, mut at) = (0, 0);
        let first_byte =
            |from: usize| block.text.len() - block.text[from..].trim_ascii_start().len();
        while at < block.text.len() {
            let (result, read, written, ended) =
                parser.read_record(&block.text[at..], &mut bytes[len..], &mut ends[count..]);
            (at, len, count) = (at + read, len + written, count + ended);
            match result {
                ReadRecordResult::OutputFull => bytes.resize(2 * bytes.len(), 0),
                ReadRecordResult::OutputEndsFull => ends.resize(2 * ends.len(), 0),
                ReadRecordResult::InputEmpty | ReadRecordResult::End => {}
                ReadRecordResult::Record => {
                    let bounds = [&0].into_iter().chain(&ends).zip(&ends[..count]);
                    let fields = bounds.map(|(&start, &end)| &bytes[start..end]);
                    let record = Record::new(fields, separator);
                    if record.len() > 0 && !record.fields[0].starts_with(b"sep=") {
                        each(&record).map_err(|message| block.error(first_byte(start), message))?;
                    }
                    (start, len, count, unclosed) = (at, 0, 0, None);
                }
            }
        }
        if len > 0 && unclosed.is_none() {
            unclosed = Some(block.error(first_byte(start), "a quote in this line is never closed"));
        }
    }
    unclosed.map_or(Ok(()), Err)
}

/// The delimiter of most lines, unless the last is numbers between spaces.
pub(super) fn separator_of(lines: &[&[u8]]) -> Separator {
    let is_comment = |line: &&[u8]| line.starts_with(b"#");
    let lines: Vec<&[u8]> = lines.iter().copied().filter(|line| !is_comment(line)).collect();
    let is_spaced_numbers = lines.last().is_some_and(|last| {
        Separator::Spaces.split(last).count() > 1
            && Separator::Spaces.split(last).all(|field| Separator::Spaces.number(field).is_some())
    });
    match delimiters(&lines).first() {
        Some(&byte) if byte == b'\t' || !is_spaced_numbers => Separator::Delimiter(byte),
        _ => Separator::Spaces,
    }
}

impl<'a> Record<'a> {
    pub(super) fn new(fields: impl Iterator<Item = &'a [u8]>, separator: Separator) -> Self {
        let fields = fields.map(<[u8]>::trim_ascii);
        let is_kept = |field: &&[u8]| separator.delimiter().is_some() || !field.is_empty();
        let mut fields: Vec<&[u8]> = fields.filter(is_kept).collect();
        fields.truncate(
            fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1),
        );
        Self { fields, separator }
    }
}
