//! The table with a row for each island.

use super::{
    ColumnValues::{self, Float, Int, IntOr},
    Place, Table,
};
use crate::{
    Cell, GapRule, Interior, IslandDiameter, Islands, Link, Metric, Numbering, Result, Shape, Work,
    diameters, nearest_islands, shapes,
};

/// The [`shapes`] and the [`nearest_islands`], as a table with a row for each island.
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
    let (numbering, nearest) = (islands.numbering(), nearest_islands(islands, metric, rule)?);
    let mut table = Table::of_shapes(numbering, &shapes(islands, metric)?, metric, islands.work())?;
    table.add_nearest(numbering, &nearest, islands.work())?;
    table.note = nearest.iter().all(Option::is_none).then(|| rule.refusal(numbering)).flatten();
    Ok(table)
}

/// Adds each island's exact `diameter`, and its ends, to its [`island_table`].
pub fn add_diameters(table: &mut Table, islands: &Islands, metric: &Metric) -> Result<()> {
    table.add_diameters(&diameters(islands, metric)?);
    Ok(())
}

impl Table {
    /// The heading of the file that a row is from, where there are several maps.
    pub const FILE: &str = "file";
    /// The heading of an island's number.
    pub const ISLAND: &str = "island";
    /// The heading of its class.
    pub const CLASS: &str = "class";
    /// The heading of its area.
    pub const AREA: &str = "area";

    /// A row for each island, with `island`, `class` and, for objects, `pieces`.
    pub fn of_islands(numbering: &Numbering) -> Self {
        let (mut table, all) = (Self::default(), 1..numbering.count() + 1);
        table.push(Self::ISLAND, ColumnValues::numbers(numbering, all.clone()));
        table.push(Self::CLASS, ColumnValues::classes(numbering, all));
        if let Some(pieces) = numbering.pieces() {
            table.push("pieces", Int(pieces.iter().map(|&count| count.into()).collect()));
        }
        table
    }

    /// The same, and then `cells`, `area`, `perimeter`, the bounds and the centroid.
    pub fn of_shapes(
        numbering: &Numbering,
        shapes: &[Shape],
        metric: &Metric,
        work: &Work,
    ) -> Result<Self> {
        fn each<T>(shapes: &[Shape], value: impl Fn(&Shape) -> T) -> Vec<T> {
            shapes.iter().map(value).collect()
        }
        // Counts in steps, and measures otherwise.
        let sizes = |size: fn(&Shape) -> f64| match metric {
            Metric::Steps => Int(each(shapes, |shape| size(shape) as i64)),
            _ => Float(each(shapes, size)),
        };
        let ([min, max], centroid) = (Place::BOUNDS, Place::CENTROID);
        let mut table = Self::of_islands(numbering);
        table.push_all(
            work,
            &[
                ("cells", &|| Int(each(shapes, |shape| shape.cells as i64))),
                (Self::AREA, &|| sizes(|shape| shape.area)),
                ("perimeter", &|| sizes(|shape| shape.perimeter)),
                (min.row, &|| Int(each(shapes, |shape| shape.min.row.into()))),
                (min.col, &|| Int(each(shapes, |shape| shape.min.col.into()))),
                (max.row, &|| Int(each(shapes, |shape| shape.max.row.into()))),
                (max.col, &|| Int(each(shapes, |shape| shape.max.col.into()))),
                (centroid.row, &|| Float(each(shapes, |shape| shape.centroid[0]))),
                (centroid.col, &|| Float(each(shapes, |shape| shape.centroid[1]))),
            ],
        )?;
        Ok(table)
    }

    /// Adds each island's `nearest`, the `gap` to it and the gap's ends.
    pub fn add_nearest(
        &mut self,
        numbering: &Numbering,
        links: &[Option<Link>],
        work: &Work,
    ) -> Result<()> {
        fn ints(
            links: &[Option<Link>],
            missing: i64,
            value: impl Fn(&Link) -> i64,
        ) -> ColumnValues {
            let values = links.iter().map(|link| link.as_ref().map_or(missing, &value)).collect();
            IntOr { values, missing }
        }
        let [from, to] = Place::ENDS;
        self.push_all(
            work,
            &[
                ("nearest", &|| ints(links, 0, |link| numbering.number(link.islands[1]) as i64)),
                (Self::GAP, &|| {
                    Float(links.iter().map(|link| link.map_or(f64::NAN, |link| link.gap)).collect())
                }),
                (from.row, &|| ints(links, -1, |link| link.ends[0].row.into())),
                (from.col, &|| ints(links, -1, |link| link.ends[0].col.into())),
                (to.row, &|| ints(links, -1, |link| link.ends[1].row.into())),
                (to.col, &|| ints(links, -1, |link| link.ends[1].col.into())),
            ],
        )
    }

    /// Adds each island's `depth` and the cell that has it.
    pub fn add_depths(&mut self, each: &[Option<(f64, Cell)>]) {
        self.push(
            "depth",
            Float(each.iter().map(|depth| depth.map_or(f64::NAN, |at| at.0)).collect()),
        );
        self.push_cells(Place::DEPTH, each.iter().map(|depth| depth.map(|at| at.1)));
    }

    /// Adds each island's `core`, which in steps is a count of cells.
    pub fn add_cores(&mut self, each: &[Interior], metric: &Metric) {
        let cores = each.iter().map(|interior| interior.core);
        let cores = match metric {
            Metric::Steps => Int(cores.map(|cells| cells as i64).collect()),
            _ => Float(cores.collect()),
        };
        self.push("core", cores);
    }

    /// Adds each island's `diameter` and its ends.
    pub fn add_diameters(&mut self, each: &[IslandDiameter]) {
        self.push("diameter", Float(each.iter().map(|diameter| diameter.length).collect()));
        for (end, place) in Place::DIAMETER_ENDS.into_iter().enumerate() {
            self.push_cells(place, each.iter().map(|diameter| Some(diameter.ends[end])));
        }
    }
}
