//! A cost for each of a map's values.

use std::str::FromStr;

use crate::{Error, Legend, Listed, Opt, Result, message};

/// No finite cost is higher, so that a move's cost fits an `f32`.
pub(super) const DEAREST: f64 = 1e30;

/// The cost of each of a map's values.
///
/// A single value's entry comes before any range's, and of two ranges the first counts. `*` stands
/// for all other values. A cost of `inf` or `nan` is a barrier.
///
/// ```
/// let table: archipel::CostTable = "11:inf,21..24:20,*:1".parse()?;
/// assert_eq!([11.0, 22.0, 90.0].map(|value| table.cost(value)), [f64::INFINITY, 20.0, 1.0].map(Some));
/// # Ok::<(), archipel::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CostTable {
    /// Sorted by value.
    values: Vec<(f64, f64)>,
    ranges: Vec<([f64; 2], f64)>,
    colours: Vec<(u32, f64)>,
    symbols: Vec<(char, f64)>,
    others: Option<f64>,
}

impl CostTable {
    /// Gives a cost to `values`: a number, a range such as `21..24`, a colour, a symbol, or `*`.
    pub fn add(&mut self, values: &str, cost: f64) -> Result<(), String> {
        let cost = if cost.is_nan() { f64::INFINITY } else { cost + 0.0 };
        if let Some(fault) = fault(cost) {
            return Err(format!("the cost of {values} is {cost}, {fault}"));
        }
        let before = match (values.trim(), values.parse()) {
            ("*", _) => self.others.replace(cost),
            (_, Ok(Listed::Value(value))) => self.add_value(value.to_f64(), cost),
            (_, Ok(Listed::Range(low, high))) => {
                self.ranges.push(([low.to_f64(), high.to_f64()], cost));
                None
            }
            (_, Ok(Listed::Colour(colour))) => first_cost(&mut self.colours, (colour, cost)),
            (_, Ok(Listed::Symbol(symbol))) => first_cost(&mut self.symbols, (symbol, cost)),
            _ => {
                return Err(format!(
                    "expected a value, a range such as 21..24, a symbol, a colour such as #2e8b57, or *, not '{values}'"
                ));
            }
        };
        match before.filter(|&before| before != cost) {
            Some(before) => Err(format!("{values} has two costs, {before} and {cost}")),
            None => Ok(()),
        }
    }

    /// Its symbols, which have no effect until they are [given values](Self::give_symbols).
    pub fn symbols(&self) -> impl Iterator<Item = char> {
        self.symbols.iter().map(|entry| entry.0)
    }

    /// Says what value each of the [`symbols`](Self::symbols) has in a map.
    pub fn give_symbols(&mut self, values: &[Listed]) {
        for ((_, cost), value) in self.symbols.clone().into_iter().zip(values) {
            if let Listed::Value(value) = value {
                self.add_value(value.to_f64(), cost);
            }
        }
    }

    /// Returns the cost that the value had before.
    fn add_value(&mut self, value: f64, cost: f64) -> Option<f64> {
        match self.values.binary_search_by(|entry| entry.0.total_cmp(&(value + 0.0))) {
            Ok(at) => return Some(self.values[at].1),
            Err(at) => self.values.insert(at, (value + 0.0, cost)),
        }
        None
    }

    /// The cost of a value, if it has one.
    pub fn cost(&self, value: f64) -> Option<f64> {
        self.cost_in(value, &Legend::Numbers)
    }

    pub(super) fn cost_in(&self, value: f64, legend: &Legend) -> Option<f64> {
        // A map of `f32` holds 0.1 as something else.
        let is = |stated: f64| {
            stated == value || (stated.fract() != 0.0 && f64::from(stated as f32) == value)
        };
        let at = self.values.partition_point(|entry| entry.0 < value);
        let mut near = self.values[at.saturating_sub(1)..].iter().take(2).rev();
        let holds = |[low, high]: [f64; 2]| (low..=high).contains(&value) || is(low) || is(high);
        let shows = |colour: u32| {
            let levels = legend.colour(value).map(|levels| levels.map(|level| level.round() as u8));
            levels.is_some_and(|levels| levels == colour.to_be_bytes()[1..])
        };
        (near.find(|entry| is(entry.0)).map(|entry| entry.1))
            .or_else(|| self.colours.iter().find(|entry| shows(entry.0)).map(|entry| entry.1))
            .or_else(|| self.ranges.iter().find(|entry| holds(entry.0)).map(|entry| entry.1))
            .or(self.others)
    }

    /// Every cost that a cell can have, from the lowest to infinity.
    pub(super) fn distinct_costs(&self) -> Vec<f64> {
        let mut costs: Vec<f64> = (self.values.iter().map(|entry| entry.1))
            .chain(self.ranges.iter().map(|entry| entry.1))
            .chain(self.colours.iter().map(|entry| entry.1))
            .chain(self.others)
            .chain([f64::INFINITY])
            .collect();
        costs.sort_by(f64::total_cmp);
        costs.dedup();
        costs
    }
}

/// Adds an entry, and returns the first cost that its key was given.
fn first_cost<K: PartialEq + Copy>(entries: &mut Vec<(K, f64)>, entry: (K, f64)) -> Option<f64> {
    entries.push(entry);
    entries.iter().find(|other| other.0 == entry.0).map(|other| other.1)
}

/// Why a number is no cost.
pub(super) fn fault(cost: f64) -> Option<&'static str> {
    match cost {
        ..0.0 => Some("and a cost can't be negative"),
        _ if cost > DEAREST && cost.is_finite() => {
            Some("and a cost can't be above 1e30: a barrier is inf or nodata")
        }
        _ => None,
    }
}

impl FromStr for CostTable {
    type Err = Error;

    /// Parses entries of `values:cost`, separated by commas.
    fn from_str(text: &str) -> Result<Self> {
        let mut table = Self::default();
        for entry in text.split(',') {
            let parts = entry.rsplit_once(':');
            let parts = parts.and_then(|(values, cost)| Some((values, cost.trim().parse().ok()?)));
            parts
                .ok_or_else(|| {
                    format!("expected a value and its cost, as in 41:2.5, not '{entry}'")
                })
                .and_then(|(values, cost)| table.add(values.trim(), cost))
                .map_err(|cause| Error::wrong_call(message![Opt::Cost, ": ", cause]))?;
        }
        Ok(table)
    }
}
