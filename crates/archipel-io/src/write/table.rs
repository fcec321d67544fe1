//! Tables as CSV, as JSON, aligned for reading, and as Conefor's files.
//!
//! Every value is a number and every heading a fixed word, so nothing needs quoting or escaping.

use std::io::Write;

use archipel::{Column, ColumnValues, Error, Result, Table, Work};

use super::text::{push_joined, push_value, write_rows};

/// Between aligned columns.
const GUTTER: &str = "  ";

/// Writes CSV with a heading line. A missing value is an empty field.
pub fn write_csv(out: &mut (dyn Write + Send), table: &Table, work: &Work) -> Result<()> {
    write_rows(out, [&(headings(table) + "\n"), ""], table.rows(), work, &|text, row| {
        push_fields(text, &table.columns, row, b',');
        text.push(b'\n');
        Ok(())
    })
}

/// Writes a JSON list with an object for each row, one to a line. A missing value is `null`.
pub fn write_json(out: &mut (dyn Write + Send), table: &Table, work: &Work) -> Result<()> {
    let members = Members::new(table);
    write_rows(out, ["[", "\n]\n"], table.rows(), work, &|text, row| {
        text.extend_from_slice(if row == 0 { b"\n{" } else { b",\n{" });
        members.push(text, row);
        text.push(b'}');
        Ok(())
    })
}

/// Writes right-aligned columns for a person to read, with fractions rounded.
///
/// Columns that do not fit in `width` characters follow in further blocks, each led by the island
/// numbers.
pub fn write_aligned(
    out: &mut (dyn Write + Send),
    table: &Table,
    width: usize,
    work: &Work,
) -> Result<()> {
    let layouts: Vec<_> =
        table.columns.iter().map(|column| Layout::of(column, table.rows())).collect();
    let keys = layouts.iter().take_while(|layout| layout.column.name.starts_with("island")).count();
    let (keys, others) = layouts.split_at(keys);
    let mut block: Vec<_> = keys.iter().collect();
    for layout in others {
        let taken: usize = block.iter().map(|layout| layout.width + GUTTER.len()).sum();
        if block.len() > keys.len() && taken + layout.width > width {
            write_block(out, &block, "\n", table.rows(), work)?;
            block.truncate(keys.len());
        }
        block.push(layout);
    }
    write_block(out, &block, "", table.rows(), work)
}

fn write_block(
    out: &mut (dyn Write + Send),
    layouts: &[&Layout],
    after: &str,
    rows: usize,
    work: &Work,
) -> Result<()> {
    let headings: Vec<_> =
        layouts.iter().map(|layout| format!("{:>1$}", layout.column.name, layout.width)).collect();
    write_rows(out, [&(headings.join(GUTTER) + "\n"), after], rows, work, &|text, row| {
        push_joined(text, layouts, GUTTER.as_bytes(), |text, layout| {
            let start = text.len();
            layout.push(text, row);
            let padding = layout.width - (text.len() - start);
            text.splice(start..start, std::iter::repeat_n(b' ', padding));
        });
        text.push(b'\n');
        Ok(())
    })
}

/// Writes Conefor's node file, `id<TAB>area`, from the table of islands.
pub fn write_conefor_nodes(
    out: &mut (dyn Write + Send),
    islands: &Table,
    work: &Work,
) -> Result<()> {
    write_tabbed(out, islands, &["island", "area"], work)
}

/// Writes Conefor's distance file, `id1<TAB>id2<TAB>gap`, from a table of links.
pub fn write_conefor_distances(
    out: &mut (dyn Write + Send),
    links: &Table,
    work: &Work,
) -> Result<()> {
    write_tabbed(out, links, &["island_a", "island_b", "gap"], work)
}

fn write_tabbed(
    out: &mut (dyn Write + Send),
    table: &Table,
    names: &[&str],
    work: &Work,
) -> Result<()> {
    let find = |name: &&str| {
        let column = table.columns.iter().find(|column| column.name == *name);
        column.ok_or_else(|| Error::wrong_call(format!("the table has no column {name}")))
    };
    let columns = names.iter().map(find).collect::<Result<Vec<_>>>()?;
    write_rows(out, ["", ""], table.rows(), work, &|text, row| {
        push_fields(text, columns.iter().copied(), row, b'\t');
        text.push(b'\n');
        Ok(())
    })
}

pub(super) fn headings(table: &Table) -> String {
    table.columns.iter().map(|column| column.name).collect::<Vec<_>>().join(",")
}

pub(super) fn push_fields<'a>(
    text: &mut Vec<u8>,
    columns: impl IntoIterator<Item = &'a Column>,
    row: usize,
    separator: u8,
) {
    push_joined(text, columns, &[separator], |text, column| {
        push_value(text, &column.values, row, b"")
    });
}

/// The members of a row's JSON object.
pub(super) struct Members<'a>(Vec<(String, &'a ColumnValues)>);

impl<'a> Members<'a> {
    pub fn new(table: &'a Table) -> Self {
        Self(
            table
                .columns
                .iter()
                .map(|column| (format!("\"{}\":", column.name), &column.values))
                .collect(),
        )
    }

    pub fn push(&self, text: &mut Vec<u8>, row: usize) {
        push_joined(text, &self.0, b",", |text, (key, values)| {
            text.extend_from_slice(key.as_bytes());
            push_value(text, values, row, b"null");
        });
    }
}

/// How one column is aligned.
struct Layout<'a> {
    column: &'a Column,
    width: usize,
    /// Digits after the point, for a column with fractions.
    decimals: Option<usize>,
}

impl<'a> Layout<'a> {
    fn of(column: &'a Column, rows: usize) -> Self {
        let decimals = match &column.values {
            ColumnValues::Float(values) if values.iter().any(|value| value.fract().abs() > 0.0) => {
                let largest =
                    values.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
                // Degrees need more digits than cells or metres do.
                let digits = if column.name.ends_with(['x', 'y']) { 7.0 } else { 4.0 };
                Some((digits - largest.log10().floor()).max(2.0) as usize)
            }
            _ => None,
        };
        let mut layout = Self { column, width: column.name.len(), decimals };
        let mut text = Vec::new();
        for row in 0..rows {
            text.clear();
            layout.push(&mut text, row);
            layout.width = layout.width.max(text.len());
        }
        layout
    }

    fn push(&self, text: &mut Vec<u8>, row: usize) {
        match (&self.column.values, self.decimals) {
            (ColumnValues::Float(values), Some(decimals)) if values[row].is_finite() => {
                text.extend_from_slice(format!("{:.decimals$}", values[row]).as_bytes());
            }
            (values, _) => push_value(text, values, row, b""),
        }
    }
}
