//! The tables of a network.

use super::{
    ColumnValues::{self, Float, Int, IntOr, Uint},
    Table,
};
use crate::{Importance, Indices, Metric, Numbering, Shape};

impl Table {
    /// The heading of an island's component.
    pub const COMPONENT: &str = "component";
    /// The heading of what PC loses without an island.
    pub const DPC: &str = "dpc";
    /// The heading of what PC gains by a bridge.
    pub const GAIN: &str = "gain";
    /// The heading of the chance of crossing a gap.
    pub const PROBABILITY: &str = "probability";

    /// A row for each island: `island`, `class`, `area`, `component`, `dpc` and its parts, and `diic`.
    pub fn of_importance(
        numbering: &Numbering,
        shapes: &[Shape],
        metric: &Metric,
        rows: &[Importance],
    ) -> Self {
        let (mut table, all) = (Self::default(), 1..numbering.count() + 1);
        let floats = |value: fn(&Importance) -> f64| Float(rows.iter().map(value).collect());
        let areas = shapes.iter().map(|shape| shape.area);
        table.push(Self::ISLAND, ColumnValues::numbers(numbering, all.clone()));
        table.push(Self::CLASS, ColumnValues::classes(numbering, all));
        table.push(
            Self::AREA,
            match metric {
                Metric::Steps => Int(areas.map(|area| area as i64).collect()),
                _ => Float(areas.collect()),
            },
        );
        let components = rows.iter().map(|row| row.component);
        table.push(Self::COMPONENT, ColumnValues::numbers(numbering, components));
        table.push(Self::DPC, floats(|row| row.dpc));
        table.push("dpc_intra", floats(|row| row.intra));
        table.push("dpc_flux", floats(|row| row.flux));
        table.push("dpc_connector", floats(|row| row.connector));
        table.push("diic", floats(|row| row.diic));
        table
    }

    /// A row for each network: `class`, `islands`, `links`, `components`, `pc`, `eca` and `iic`.
    pub fn of_indices(rows: &[Indices]) -> Self {
        let ints = |value: fn(&Indices) -> i64| Int(rows.iter().map(value).collect());
        let floats = |value: fn(&Indices) -> f64| Float(rows.iter().map(value).collect());
        let classes = rows.iter().map(|row| row.class.unwrap_or(0));
        let mut table = Self::default();
        table.push(
            Self::CLASS,
            if classes.clone().any(|class| class > i64::MAX.into()) {
                Uint(classes.map(|class| class as u64).collect())
            } else {
                IntOr { values: classes.map(|class| class as i64).collect(), missing: 0 }
            },
        );
        table.push("islands", ints(|row| row.islands.into()));
        table.push("links", ints(|row| row.links as i64));
        table.push("components", ints(|row| row.components.into()));
        table.push("pc", floats(|row| row.pc));
        table.push("eca", floats(|row| row.eca));
        table.push("iic", floats(|row| row.iic));
        table
    }
}
