//! The cells along a straight line.

use crate::{Cell, Connectivity, Grid, Result, Work};

/// The fewest cells that join two others under the grid's connectivity, along the straight line
/// between them, in order and without the two.
pub(crate) fn line_between(grid: Grid, [from, to]: [Cell; 2], work: &Work) -> Result<Vec<Cell>> {
    let (down, right) =
        (i64::from(to.row) - i64::from(from.row), grid.col_offset(from.col, to.col));
    let (rows, cols) = (down.unsigned_abs(), right.unsigned_abs());
    let moves = u64::from(grid.connectivity.steps(rows as u32, cols as u32));
    work.reserve(moves * size_of::<Cell>() as u64, "listing the cells on the way")?;
    let after = |made: u64| {
        let share = |total: u64| (made * total + moves / 2) / moves;
        let rows_moved = share(rows);
        let cols_moved =
            if grid.connectivity == Connectivity::Four { made - rows_moved } else { share(cols) };
        let col = i64::from(from.col) + right.signum() * cols_moved as i64;
        let row = i64::from(from.row) + down.signum() * rows_moved as i64;
        Cell::new(row as u32, col.rem_euclid(grid.cols.into()) as u32)
    };
    Ok((1..moves).map(after).collect())
}
