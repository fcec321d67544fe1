//! Typed results as named columns. Every column's name is in this folder, once.

mod islands;
mod links;
mod network;
mod places;
mod volumes;

pub use islands::{add_diameters, island_table};
pub use links::links;
pub use places::Place;

use crate::{Message, Numbering, Result, Work};

/// Named columns of equal length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The columns, in the order in which they are reported.
    pub columns: Vec<Column>,
    /// What a reader should be told, such as why a column is empty.
    pub note: Option<Message>,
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

impl ColumnValues {
    /// What users call these islands.
    pub fn numbers(numbering: &Numbering, islands: impl Iterator<Item = u32>) -> Self {
        Self::Int(islands.map(|island| numbering.number(island) as i64).collect())
    }

    /// The classes of these islands.
    pub fn classes(numbering: &Numbering, islands: impl Iterator<Item = u32> + Clone) -> Self {
        let classes = islands.map(|island| numbering.class(island));
        if numbering.unsigned && classes.clone().any(|class| class > i64::MAX.into()) {
            Self::Uint(classes.map(|class| class as u64).collect())
        } else {
            Self::Int(classes.map(|class| class as i64).collect())
        }
    }
}

/// A column's heading, and what makes its values.
type Recipe<'a> = (&'static str, &'a (dyn Fn() -> ColumnValues + Sync));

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

    /// Adds several columns at the right, making them side by side.
    fn push_all(&mut self, work: &Work, recipes: &[Recipe]) -> Result<()> {
        let values = (self.rows() * recipes.len()) as u64;
        work.reserve(8 * values, "the table")?;
        let make = |&(name, values): &Recipe| Ok(Column { name, values: values() });
        self.columns.extend(work.map(recipes, 4 * values, make)?);
        Ok(())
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
