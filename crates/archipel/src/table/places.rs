//! The columns that name a place on the map, and their coordinates.

use super::{ColumnValues, Table};
use crate::Cell;

/// The headings of one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// Its row.
    pub row: &'static str,
    /// Its column.
    pub col: &'static str,
    /// Its plane, in a volume.
    pub plane: &'static str,
    xy: [&'static str; 2],
}

macro_rules! place {
    ($name:literal) => {
        Place {
            row: concat!($name, "_row"),
            col: concat!($name, "_col"),
            plane: concat!($name, "_plane"),
            xy: [concat!($name, "_x"), concat!($name, "_y")],
        }
    };
}

impl Place {
    /// The first row and column that an island reaches, and the last.
    pub const BOUNDS: [Self; 2] = [place!("min"), place!("max")];
    /// An island's centroid.
    pub const CENTROID: Self = place!("centroid");
    /// The ends of a gap or a walk.
    pub const ENDS: [Self; 2] = [place!("from"), place!("to")];
    /// The ends of an island's diameter.
    pub const DIAMETER_ENDS: [Self; 2] = [place!("diameter_from"), place!("diameter_to")];
    /// An island's deepest cell.
    pub const DEPTH: Self = place!("depth");

    /// Those that get coordinates, in the order in which they do.
    const LOCATED: [Self; 6] = [
        Self::CENTROID,
        Self::ENDS[0],
        Self::ENDS[1],
        Self::DIAMETER_ENDS[0],
        Self::DIAMETER_ENDS[1],
        Self::DEPTH,
    ];
}

impl Table {
    /// Adds the row and the column of a cell for each row of the table, if it has one.
    pub fn push_cells(&mut self, place: Place, cells: impl Iterator<Item = Option<Cell>>) {
        let both =
            |cell: Option<Cell>| cell.map_or((-1, -1), |cell| (cell.row.into(), cell.col.into()));
        let (rows, cols): (Vec<i64>, Vec<i64>) = cells.map(both).unzip();
        self.push(place.row, ColumnValues::IntOr { values: rows, missing: -1 });
        self.push(place.col, ColumnValues::IntOr { values: cols, missing: -1 });
    }

    /// Adds `…_x` and `…_y` for each centroid and end, from its fractional row and column. They
    /// are NaN where there is no such cell.
    pub fn add_coordinates(&mut self, xy: impl Fn(f64, f64) -> [f64; 2]) {
        let cell = |(&row, &col): (&i64, &i64)| match row {
            ..0 => (f64::NAN, f64::NAN),
            _ => xy(row as f64, col as f64).into(),
        };
        for Place { row, col, xy: [x, y], .. } in Place::LOCATED {
            let (xs, ys) = if let (Some(rows), Some(cols)) = (self.ints(row), self.ints(col)) {
                rows.iter().zip(cols).map(cell).unzip()
            } else if let (Some(rows), Some(cols)) = (self.floats(row), self.floats(col)) {
                rows.iter().zip(cols).map(|(&row, &col)| xy(row, col).into()).unzip()
            } else {
                continue;
            };
            self.push(x, ColumnValues::Float(xs));
            self.push(y, ColumnValues::Float(ys));
        }
    }
}
