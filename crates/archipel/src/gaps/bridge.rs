//! The shortest bridge on a map.

use super::{Gap, Gauge, Groups, Shores, nearest::shortest};
use crate::{Cell, Connectivity, GapRule, Grid, Islands, Metric, Result};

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
/// fewest columns apart, then the first in row-major order. Several islands, no two of one class,
/// are an error unless the rule has `any_class`.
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
    let gauge = Gauge::new(metric, rule, grid)?;
    let shortest_above = |rows| shortest(&Shores::of(islands, rows, &groups)?, &gauge);
    let bridge_over = |gap: Gap| {
        reserve_line(islands, [gap.from(), gap.to])?;
        Ok(Bridge::new(gap, &gauge, grid))
    };

    // On a busy map the first few rows hold a gap that nothing can beat.
    let floor = gauge.floor(0..grid.rows, groups.abutting);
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

/// Fails unless the cells of a straight line between these two fit in memory.
pub(crate) fn reserve_line(islands: &Islands, [from, to]: [Cell; 2]) -> Result<()> {
    let cols = islands.grid().col_offset(from.col, to.col).unsigned_abs();
    let cells = u64::from(from.row.abs_diff(to.row)) + cols;
    islands.work().reserve(cells * size_of::<Cell>() as u64, "listing the cells on the way")
}

impl Bridge {
    pub(crate) fn new(gap: Gap, gauge: &Gauge, grid: Grid) -> Self {
        let gap = gap.ascending();
        let ends = [gap.from(), gap.to];
        Self {
            length: gauge.length(&gap),
            islands: gap.owners,
            ends,
            cells: line_between(grid, ends[0], ends[1]),
        }
    }
}

/// The fewest cells that join two others under the grid's connectivity, along the straight line
/// between them, in order and without the two.
pub(crate) fn line_between(grid: Grid, from: Cell, to: Cell) -> Vec<Cell> {
    let (down, right) =
        (i64::from(to.row) - i64::from(from.row), grid.col_offset(from.col, to.col));
    let (rows, cols) = (down.unsigned_abs(), right.unsigned_abs());
    let moves = u64::from(grid.connectivity.steps(rows as u32, cols as u32));
    let after = |made: u64| {
        let share = |total: u64| (made * total + moves / 2) / moves;
        let rows_moved = share(rows);
        let cols_moved =
            if grid.connectivity == Connectivity::Four { made - rows_moved } else { share(cols) };
        let col = i64::from(from.col) + right.signum() * cols_moved as i64;
        let row = i64::from(from.row) + down.signum() * rows_moved as i64;
        Cell::new(row as u32, col.rem_euclid(grid.cols.into()) as u32)
    };
    (1..moves).map(after).collect()
}
