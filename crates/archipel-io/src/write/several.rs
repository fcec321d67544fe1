//! The tables of several maps as one, whose first column names each row's file.

use std::io::Write;

use archipel::{Column, ColumnValues, Result, Table, Work};

use super::failed;
use super::table::{Members, headings, push_fields};
use super::text::write_rows;

/// Tables with the same columns, each under the name of its file.
pub struct Several(Vec<(String, Table)>);

impl Several {
    /// Gives each table the columns of all. One that it lacks, such as coordinates, is empty.
    pub fn new(mut tables: Vec<(String, Table)>) -> Self {
        let mut names = Vec::new();
        for column in tables.iter().flat_map(|(_, table)| &table.columns) {
            names.extend((!names.contains(&column.name)).then_some(column.name));
        }
        for (_, table) in &mut tables {
            let (rows, mut own) = (table.rows(), std::mem::take(&mut table.columns));
            for &name in &names {
                table.columns.push(match own.iter().position(|column| column.name == name) {
                    Some(index) => own.swap_remove(index),
                    None => Column { name, values: ColumnValues::Float(vec![f64::NAN; rows]) },
                });
            }
        }
        Self(tables)
    }

    /// The number of rows in all.
    pub fn rows(&self) -> usize {
        self.0.iter().map(|(_, table)| table.rows()).sum()
    }

    /// Writes CSV with a heading line.
    pub fn write_csv(&self, out: &mut (dyn Write + Send), work: &Work) -> Result<()> {
        for (index, (name, table)) in self.0.iter().enumerate() {
            let head = if index == 0 {
                format!("{},{}\n", Table::FILE, headings(table))
            } else {
                String::new()
            };
            let field = csv_field(name) + ",";
            write_rows(out, [&head, ""], table.rows(), work, &|text, row| {
                text.extend_from_slice(field.as_bytes());
                push_fields(text, &table.columns, row, b',');
                text.push(b'\n');
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Writes a JSON list with an object for each row, one to a line.
    pub fn write_json(&self, out: &mut (dyn Write + Send), work: &Work) -> Result<()> {
        out.write_all(b"[").map_err(failed)?;
        for (index, (name, table)) in
            self.0.iter().filter(|(_, table)| table.rows() > 0).enumerate()
        {
            let members = Members::new(table);
            let start = format!(",\n{{\"{}\":{},", Table::FILE, serde_json::Value::from(&**name));
            write_rows(out, ["", ""], table.rows(), work, &|text, row| {
                text.extend_from_slice(&start.as_bytes()[usize::from(index + row == 0)..]);
                members.push(text, row);
                text.push(b'}');
                Ok(())
            })?;
        }
        out.write_all(b"\n]\n").map_err(failed)
    }
}

/// A path as a field. One that a spreadsheet would take for a formula starts with `./`, and so
/// still names the same file.
fn csv_field(path: &str) -> String {
    let is_formula = path.starts_with(['=', '+', '-', '@', '\t', '\r', '\n', ' ']);
    let path = if is_formula { format!("./{path}") } else { path.to_owned() };
    if path.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{}\"", path.replace('"', "\"\""))
    } else {
        path
    }
}
