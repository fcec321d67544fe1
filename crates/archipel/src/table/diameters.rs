//! The columns for each island's diameter.

use super::{
    ColumnValues::{Float, Int},
    Table,
};
use crate::{Islands, Metric, Result, diameters};

/// Adds each island's exact `diameter` to its [`island_table`](crate::island_table), and the ends:
/// `diameter_from_row`, `diameter_from_col`, `diameter_to_row` and `diameter_to_col`.
pub fn add_diameters(table: &mut Table, islands: &Islands, metric: &Metric) -> Result<()> {
    let each = diameters(islands, metric)?;
    table.push("diameter", Float(each.iter().map(|diameter| diameter.length).collect()));
    let names =
        [["diameter_from_row", "diameter_from_col"], ["diameter_to_row", "diameter_to_col"]];
    for (end, [row, col]) in names.into_iter().enumerate() {
        table.push(row, Int(each.iter().map(|diameter| diameter.ends[end].row.into()).collect()));
        table.push(col, Int(each.iter().map(|diameter| diameter.ends[end].col.into()).collect()));
    }
    Ok(())
}
