//! The table with a row for each linked pair of islands.

use super::{ColumnValues, Table};
use crate::{
    Error, GapRule, Islands, Metric, Opt, Result,
    gaps::{Gap, Gauge, Groups, Shores, keep_least, pair, spanning, within},
    message,
};

/// Which pairs of islands to list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Links {
    /// Every pair whose gap is at most this.
    Within(f64),
    /// The cheapest set of pairs that joins all the islands of each class: a minimum spanning tree.
    Spanning,
}

impl Links {
    /// Refuses a distance that is negative or not a number.
    pub fn checked(self) -> Result<Self> {
        match self {
            Self::Within(distance) if distance.is_nan() || distance < 0.0 => {
                Err(Error::wrong_call(message![
                    Opt::Within,
                    format!(" must be a distance of 0 or more, not {distance}")
                ]))
            }
            _ => Ok(self),
        }
    }
}

/// A row for each pair, sorted: `island_a`, the higher-numbered `island_b`, their `gap`, and its
/// ends `from_row` and `from_col` on the first and `to_row` and `to_col` on the second.
///
/// Several islands, no two of one class, are an error unless the rule has `any_class`.
///
/// [`Links::Within`] takes time in step with the pairs of runs in reach of each other, at most.
/// [`Links::Spanning`] takes at most `log2(islands)` searches like that of
/// [`island_table`](crate::island_table).
///
/// ```
/// use archipel::{GapRule, Islands, Links, Metric, Rules, links};
///
/// let islands = Islands::from_cells(&[1u8, 0, 1, 0, 0, 1], 6, &Rules::default())?;
/// let gaps = |which| links(&islands, &Metric::Steps, GapRule::default(), which);
/// assert_eq!(gaps(Links::Within(4.0))?.floats("gap").unwrap(), [1.0, 4.0, 2.0]);
/// assert_eq!(gaps(Links::Spanning)?.floats("gap").unwrap(), [1.0, 2.0]);
/// # Ok::<(), archipel::Error>(())
/// ```
pub fn links(islands: &Islands, metric: &Metric, rule: GapRule, which: Links) -> Result<Table> {
    let (which, grid) = (which.checked()?, islands.grid());
    let groups = Groups::of(islands, rule).paired()?;
    let gauge = Gauge::new(metric, rule, grid)?;
    let shores = Shores::of(islands, grid.rows, &groups)?;
    let gaps = match which {
        Links::Within(distance) => {
            within(shores, &gauge, islands.count(), gauge.cost_within(distance))?
        }
        Links::Spanning => spanning(shores, &gauge, islands)?,
    };
    Ok(link_table(gaps, &gauge))
}

/// Keeps each pair's least gap, and sorts the pairs.
pub(crate) fn link_table(mut gaps: Vec<Gap>, gauge: &Gauge) -> Table {
    keep_least(&mut gaps, pair);
    gaps.iter_mut().for_each(|gap| *gap = gap.ascending());
    let ints = |value: fn(&Gap) -> u32| {
        ColumnValues::Int(gaps.iter().map(|gap| value(gap).into()).collect())
    };
    let mut table = Table::default();
    table.push("island_a", ints(|gap| gap.owners[0]));
    table.push("island_b", ints(|gap| gap.owners[1]));
    table.push("gap", ColumnValues::Float(gaps.iter().map(|gap| gauge.length(gap)).collect()));
    table.push("from_row", ints(|gap| gap.from().row));
    table.push("from_col", ints(|gap| gap.from().col));
    table.push("to_row", ints(|gap| gap.to.row));
    table.push("to_col", ints(|gap| gap.to.col));
    table
}
