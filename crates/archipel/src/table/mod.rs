//! Results with a row for each island or link.

mod diameters;
mod islands;
mod links;
mod seam;
mod tally;

pub use diameters::add_diameters;
pub use islands::island_table;
pub use links::{Links, links};
pub(crate) use {
    islands::Facts,
    links::link_table,
    seam::Cover,
    tally::{Tally, Weights, tallies},
};

/// Named columns of equal length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The columns, in the order in which they are reported.
    pub columns: Vec<Column>,
    /// What a reader should be told, such as why a column is empty.
    pub note: Option<&'static str>,
}

/// One column of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// Its heading.
    pub name: &'static str,
    /// Its value in each row.
    pub values: ColumnValues,
}

/// The values of a [`Column`].
#[derive(Clone, Debug, PartialEq)]
pub enum ColumnValues {
    /// Integers.
    Int(Vec<i64>),
    /// Integers, where the value `missing` stands for none: 0 for an island, -1 for a row or column.
    IntOr {
        /// The integers.
        values: Vec<i64>,
        /// The value that stands for none.
        missing: i64,
    },
    /// Classes of a 64-bit unsigned map that do not all fit `i64`.
    Uint(Vec<u64>),
    /// Measures, where NaN stands for none.
    Float(Vec<f64>),
}

impl Table {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| match &column.values {
            ColumnValues::Int(values) | ColumnValues::IntOr { values, .. } => values.len(),
            ColumnValues::Uint(values) => values.len(),
            ColumnValues::Float(values) => values.len(),
        })
    }

    /// Adds a column at the right.
    pub fn push(&mut self, name: &'static str, values: ColumnValues) {
        self.columns.push(Column { name, values });
    }

    /// The column with this heading.
    pub fn column(&self, name: &str) -> Option<&ColumnValues> {
        self.columns.iter().find(|column| column.name == name).map(|column| &column.values)
    }

    /// The column with this heading, if it holds signed integers.
    pub fn ints(&self, name: &str) -> Option<&[i64]> {
        match self.column(name)? {
            ColumnValues::Int(values) | ColumnValues::IntOr { values, .. } => Some(values),
            _ => None,
        }
    }

    /// The column with this heading, if it holds measures.
    pub fn floats(&self, name: &str) -> Option<&[f64]> {
        match self.column(name)? {
            ColumnValues::Float(values) => Some(values),
            _ => None,
        }
    }
}
