//! The shortest bridge on a map.

use crate::{
    Cell, GapRule, Grid, Islands, Metric, Result, Work,
    gaps::{Gap, GapMetric, Groups, RunTree, shortest},
    grid::line_between,
};

/// The smallest gap on a map, with its witness.
#[derive(Clone, Debug, PartialEq)]
pub struct Bridge {
    /// The gap, in the metric's unit.
    pub length: f64,
    /// The two islands, the lower number first.
    pub islands: [u32; 2],
    /// The end on each.
    pub ends: [Cell; 2],
    /// The cells that join the ends, in order and without them.
    pub cells: Vec<Cell>,
}

/// The smallest gap between two islands, or `None` if there are fewer than two.
///
/// Of equal gaps, the one that reaches highest on the map wins, then the one whose ends are the
/// fewest columns apart, then the first in row-major order. A map that looks like a label image
/// is [refused](GapRule::refusal).
///
/// Time is about `r log r` in the `r` runs, however wide the gap, and memory is linear in them.
///
/// ```
/// use archipel::{Cell, GapRule, Islands, Metric, Rules, bridge};
///
/// let cells: [u8; 10] = [
///     1, 0, 0, 0, 1,
///     1, 1, 0, 0, 1,
/// ];
/// let islands = Islands::from_cells(&cells, 5, &Rules::default())?;
/// let bridge = bridge(&islands, &Metric::Steps, GapRule::default())?.unwrap();
/// assert_eq!(bridge.length, 2.0);
/// assert_eq!(bridge.cells, [Cell::new(1, 2), Cell::new(1, 3)]);
/// # Ok::<(), archipel::Error>(())
/// ```
pub fn bridge(islands: &Islands, metric: &Metric, rule: GapRule) -> Result<Option<Bridge>> {
    let grid = islands.grid();
    let groups = Groups::of(islands, rule).paired()?;
    let gap_metric = GapMetric::new(metric, rule, grid)?;
    let shortest_above =
        |rows| shortest(&RunTree::of(islands, rows, &groups, gap_metric.placing())?, &gap_metric);
    let bridge_over = |gap| Bridge::new(gap, &gap_metric, grid, islands.work());

    // On a busy map the first few rows hold a gap that nothing can beat.
    let floor = gap_metric.floor(0..grid.rows, groups.abutting);
    let (mut runs, mut next_try) = (0, 64);
    for row in 0..grid.rows {
        runs += islands.row(row).spans.len() as u64;
        if 8 * runs > islands.run_count() {
            break;
        }
        if runs >= next_try && row >= 2 {
            next_try = 8 * runs;
            let unbeatable = |gap: &Gap| gap.cost() <= floor && gap.from().row + 2 <= row;
            if let Some(gap) = shortest_above(row + 1)?.filter(unbeatable) {
                return bridge_over(gap).map(Some);
            }
        }
    }
    shortest_above(grid.rows)?.map(bridge_over).transpose()
}

impl Bridge {
    pub(crate) fn new(gap: Gap, gap_metric: &GapMetric, grid: Grid, work: &Work) -> Result<Self> {
        let gap = gap.ascending();
        let ends = [gap.from(), gap.to];
        Ok(Self {
            length: gap_metric.length(&gap),
            islands: gap.owners,
            ends,
            cells: line_between(grid, ends, work)?,
        })
    }
}
