//! From a column of a table to colours.

use archipel::{ColumnValues, Error, Opt, Result, Table, message};

use super::colour::{self, MISSING, Rgb};

/// Columns whose numbers name something, and so have no order.
const NAMING: [&str; 4] = [Table::ISLAND, Table::CLASS, Table::COMPONENT, "nearest"];
/// A scale is logarithmic if the middle value would lie in this first share of it.
const CROWDED: f64 = 0.05;
/// The most powers of ten that a logarithmic scale spans.
const DECADES: i32 = 4;

/// A value for each island or line of a picture, and the scale that colours them.
#[derive(Clone, Debug)]
pub struct Scale {
    pub(super) name: String,
    values: Vec<f64>,
    /// The different values, in order, if they are names.
    pub(super) names: Option<Vec<f64>>,
    ends: [f64; 2],
    is_logarithmic: bool,
}

impl Scale {
    /// The scale from the least of some values to the greatest. NaN stands for none.
    pub fn new(name: impl Into<String>, values: Vec<f64>) -> Self {
        let mut sorted: Vec<_> = values.iter().copied().filter(|value| value.is_finite()).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let at = |index: usize| sorted.get(index).copied().unwrap_or(0.0);
        let (low, middle, high) = (at(0), at(sorted.len() / 2), at(sorted.len().wrapping_sub(1)));
        let is_logarithmic =
            low >= 0.0 && middle - low < CROWDED * (high - low) && high > 10.0 * low;
        let low = if is_logarithmic { low.max(high / 10f64.powi(DECADES)) } else { low };
        Self { name: name.into(), values, names: None, ends: [low, high], is_logarithmic }
    }

    /// The same values on an even scale between two others.
    pub fn between(self, low: f64, high: f64) -> Self {
        Self { ends: [low, high], is_logarithmic: false, ..self }
    }

    /// The scale of a table's column. Any other `name` is a wrong call that lists them.
    pub fn of_column(table: &Table, name: &str) -> Result<Self> {
        let numbers = |column: &ColumnValues| -> Option<Vec<f64>> {
            Some(match column {
                ColumnValues::Int(values) => values.iter().map(|&value| value as f64).collect(),
                ColumnValues::Uint(values) => values.iter().map(|&value| value as f64).collect(),
                ColumnValues::IntOr { values, missing } => values
                    .iter()
                    .map(|&v| if v == *missing { f64::NAN } else { v as f64 })
                    .collect(),
                _ => table.floats(name)?.to_vec(),
            })
        };
        let Some(values) = table.column(name).and_then(numbers) else {
            let names: Vec<_> = table.columns.iter().map(|column| column.name).collect();
            let choices =
                format!(" names no column of numbers; the columns are {}", names.join(", "));
            return Err(Error::wrong_call(message![Opt::ColourBy.with(name), choices]));
        };
        let names = NAMING.contains(&name).then(|| {
            let mut names: Vec<_> = values.iter().copied().filter(|name| !name.is_nan()).collect();
            names.sort_unstable_by(f64::total_cmp);
            names.dedup();
            names
        });
        Ok(Self { names, ..Self::new(name, values) })
    }

    /// Where a row's value lies, from 0 to 1, if it has one.
    pub(super) fn share(&self, row: usize) -> Option<f32> {
        let value = self.values.get(row).filter(|value| !value.is_nan())?;
        let place = |value: f64| if self.is_logarithmic { value.ln() } else { value };
        let ([low, high], value) = (self.ends.map(place), place(*value));
        Some(if high > low { ((value - low) / (high - low)).clamp(0.0, 1.0) as f32 } else { 1.0 })
    }

    /// The value at a share of the scale.
    pub(super) fn value(&self, share: f64) -> f64 {
        let [low, high] = self.ends;
        if self.is_logarithmic {
            low * (high / low).powf(share)
        } else {
            low + (high - low) * share
        }
    }

    /// The colour of the island in this row.
    pub(super) fn colour(&self, row: usize) -> Rgb {
        match (self.share(row), &self.names) {
            (None, _) => MISSING,
            (Some(share), None) => colour::amount(share),
            (_, Some(names)) => {
                colour::name(names.partition_point(|&name| name < self.values[row]))
            }
        }
    }

    pub(super) fn has_missing(&self) -> bool {
        self.values.iter().any(|value| value.is_nan())
    }
}
