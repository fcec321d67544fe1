//! The table with a row for each island.

use super::{
    ColumnValues::{self, Float, Int, IntOr, Uint},
    Table, seam,
    tally::{Tally, Weights, tallies},
};
use crate::{
    Cell, GapRule, Islands, Metric, Result, Work,
    gaps::{Gap, Gauge, Groups, Shores, nearest_of_each},
};

/// A row for each island: `island`, `class`, `cells`, `area`, `perimeter`, its bounds `min_row`,
/// `min_col`, `max_row` and `max_col`, `centroid_row` and `centroid_col`, and then the `nearest`
/// island, the `gap` to it and the gap's ends `from_row`, `from_col`, `to_row` and `to_col`.
///
/// Of an island's equal gaps, the one from its highest row wins, then the one whose ends are the
/// fewest columns apart, then the first in row-major order.
///
/// Time is about `r log r` in the `r` runs, and memory is linear in them.
///
/// ```
/// use archipel::{GapRule, Islands, Metric, Rules, island_table};
///
/// let cells: [u8; 12] = [
///     1, 1, 0, 0, 0, 1,
///     1, 0, 0, 1, 0, 1,
/// ];
/// let islands = Islands::from_cells(&cells, 6, &Rules::default())?;
/// let table = island_table(&islands, &Metric::Steps, GapRule::default())?;
/// assert_eq!(table.ints("cells").unwrap(), [3, 2, 1]);
/// assert_eq!(table.ints("nearest").unwrap(), [3, 3, 2]);
/// assert_eq!(table.floats("gap").unwrap(), [2.0, 1.0, 1.0]);
/// # Ok::<(), archipel::Error>(())
/// ```
pub fn island_table(islands: &Islands, metric: &Metric, rule: GapRule) -> Result<Table> {
    let (grid, groups) = (islands.grid(), Groups::of(islands, rule));
    let gauge = Gauge::new(metric, rule, grid)?;
    let gaps = nearest_of_each(&Shores::of(islands, grid.rows, &groups)?, &gauge, islands.count())?;
    let mut tallies = tallies(islands, &Weights::new(metric, 0..grid.rows), Cell::default())?;
    if grid.wrap {
        seam::unwrap_all(islands, &mut tallies)?;
    }
    let class = |island| islands.class(island);
    Facts {
        tallies: &tallies,
        gaps: &gaps,
        class: &class,
        gauge: &gauge,
        groups: &groups,
        metric,
        cols: grid.cols,
    }
    .table(islands.work())
}

/// What is known of each island.
pub(crate) struct Facts<'a> {
    pub tallies: &'a [Tally],
    pub gaps: &'a [Option<Gap>],
    pub class: &'a (dyn Fn(u32) -> i128 + Sync),
    pub gauge: &'a Gauge<'a>,
    pub groups: &'a Groups,
    pub metric: &'a Metric,
    pub cols: u32,
}

impl Facts<'_> {
    pub fn table(&self, work: &Work) -> Result<Table> {
        let quantum = Weights::new(self.metric, 0..0).quantum;
        let area = |tally: &Tally| float(tally.area) * quantum.area;
        let perimeter = |tally: &Tally| {
            float(tally.outline[0]) * quantum.top + float(tally.outline[1]) * quantum.side
        };
        let centroid_col = |tally: &Tally| {
            let once_round = u128::from(tally.cells) * u128::from(self.cols);
            float(tally.col_sum.checked_sub(once_round).unwrap_or(tally.col_sum))
                / tally.cells as f64
        };
        let columns: [(&'static str, &(dyn Fn() -> ColumnValues + Sync)); _] = [
            ("island", &|| Int((1..=self.tallies.len() as i64).collect())),
            ("class", &|| self.classes()),
            ("cells", &|| self.ints(|tally| tally.cells as i64)),
            ("area", &|| self.sizes(area)),
            ("perimeter", &|| self.sizes(perimeter)),
            ("min_row", &|| self.ints(|tally| tally.extent.top.into())),
            ("min_col", &|| self.ints(|tally| tally.extent.left.into())),
            ("max_row", &|| self.ints(|tally| tally.extent.bottom.into())),
            ("max_col", &|| self.ints(|tally| tally.extent.right.into())),
            ("centroid_row", &|| self.floats(|tally| float(tally.row_sum) / tally.cells as f64)),
            ("centroid_col", &|| self.floats(centroid_col)),
            ("nearest", &|| self.of_gaps(0, |gap| gap.owners[1])),
            ("gap", &|| {
                Float(
                    self.gaps
                        .iter()
                        .map(|gap| gap.map_or(f64::NAN, |gap| self.gauge.length(&gap)))
                        .collect(),
                )
            }),
            ("from_row", &|| self.of_gaps(-1, |gap| gap.from().row)),
            ("from_col", &|| self.of_gaps(-1, |gap| gap.from().col)),
            ("to_row", &|| self.of_gaps(-1, |gap| gap.to.row)),
            ("to_col", &|| self.of_gaps(-1, |gap| gap.to.col)),
        ];
        let cost = 60 * self.tallies.len() as u64;
        let columns =
            work.map(columns, cost, |(name, values)| Ok(super::Column { name, values: values() }))?;
        Ok(Table { columns, note: self.groups.lack_pairs().then_some(Groups::NO_PAIRS) })
    }

    fn ints(&self, value: impl Fn(&Tally) -> i64) -> ColumnValues {
        Int(self.tallies.iter().map(value).collect())
    }

    fn floats(&self, value: impl Fn(&Tally) -> f64) -> ColumnValues {
        Float(self.tallies.iter().map(value).collect())
    }

    /// Counts in steps, and measures otherwise.
    fn sizes(&self, value: impl Fn(&Tally) -> f64) -> ColumnValues {
        match self.metric {
            Metric::Steps => self.ints(|tally| value(tally) as i64),
            Metric::Euclidean(_) => self.floats(value),
        }
    }

    fn classes(&self) -> ColumnValues {
        let classes = (1..=self.tallies.len() as u32).map(self.class);
        let signed = classes.clone().map(i64::try_from).collect::<Result<_, _>>();
        signed.map_or_else(|_| Uint(classes.map(|class| class as u64).collect()), Int)
    }

    fn of_gaps(&self, missing: i64, value: impl Fn(&Gap) -> u32) -> ColumnValues {
        let values =
            self.gaps.iter().map(|gap| gap.as_ref().map_or(missing, |gap| value(gap).into()));
        IntOr { values: values.collect(), missing }
    }
}

/// `sum as f64`, by one instruction where the sum is small.
#[inline]
fn float(sum: u128) -> f64 {
    #[cold]
    #[inline(never)]
    fn large(sum: u128) -> f64 {
        sum as f64
    }
    i64::try_from(sum).map_or_else(|_| large(sum), |sum| sum as f64)
}
