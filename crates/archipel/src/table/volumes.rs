//! The columns that a volume's tables have in place of a map's, or beside them.

use super::{
    Column,
    ColumnValues::{Float, Int, IntOr},
    Place, Table,
};
use crate::{Result, Solid, Volume};

impl Table {
    /// A row for each island of a volume: the columns of [`of_islands`](Self::of_islands), and then
    /// `cells`, `volume`, `surface`, the bounds and the centroid.
    pub fn of_solids(volume: &Volume, solids: &[Solid]) -> Result<Self> {
        volume.islands().work().reserve(8 * 15 * solids.len() as u64, "the table")?;
        let ints = |value: &dyn Fn(&Solid) -> i64| Int(solids.iter().map(value).collect());
        let floats = |value: &dyn Fn(&Solid) -> f64| Float(solids.iter().map(value).collect());
        // Counts in steps, and measures otherwise.
        let sizes = |size: fn(&Solid) -> f64| match volume.spacing() {
            None => ints(&|solid| size(solid) as i64),
            Some(_) => floats(&size),
        };
        let mut table = Self::of_islands(volume.islands().numbering());
        table.push("cells", ints(&|solid| solid.cells as i64));
        table.push("volume", sizes(|solid| solid.volume));
        table.push("surface", sizes(|solid| solid.surface));
        let names = |Place { plane, row, col, .. }| [plane, row, col].into_iter().enumerate();
        for (end, place) in Place::BOUNDS.into_iter().enumerate() {
            for (axis, name) in names(place) {
                table.push(name, ints(&|solid| [solid.min, solid.max][end][axis].into()));
            }
        }
        for (axis, name) in names(Place::CENTROID) {
            table.push(name, floats(&|solid| solid.centroid[axis]));
        }
        Ok(table)
    }

    /// Parts the row of each end and deepest cell, which counts on through the planes of `volume`,
    /// into a plane and a row.
    pub fn add_planes(&mut self, volume: &Volume) {
        let height = i64::from(volume.shape()[1]);
        for place in [Place::ENDS, Place::DIAMETER_ENDS].concat().into_iter().chain([Place::DEPTH])
        {
            if let Some(at) = self.columns.iter().position(|column| column.name == place.row)
                && let Int(rows) | IntOr { values: rows, .. } = &mut self.columns[at].values
            {
                let planes = rows.iter().map(|row| row.div_euclid(height)).collect();
                rows.iter_mut().filter(|row| **row > 0).for_each(|row| *row %= height);
                let values = IntOr { values: planes, missing: -1 };
                self.columns.insert(at, Column { name: place.plane, values });
            }
        }
    }
}
