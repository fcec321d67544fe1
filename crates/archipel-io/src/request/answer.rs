//! The answers that several requests share: one line on the map, or a table with a line for each row.

use archipel::{Cell, Numbering, Outlines, Table};

use crate::geometry::Lines;

/// A bridge, a diameter or a path, with its witness.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Which of them it is.
    pub kind: LineKind,
    /// In `unit`.
    pub length: f64,
    /// The name of the unit.
    pub unit: String,
    /// Its first and last cell.
    pub ends: [Cell; 2],
    /// Its cells in order: those between a bridge's ends, and all of a walk's.
    pub cells: Vec<Cell>,
    /// For a bridge by cost, its cells with its ends. Otherwise empty.
    pub route: Vec<Cell>,
    /// The ends and bends of a walk at any angle, as fractional `[row, col]`; else empty.
    pub points: Vec<[f64; 2]>,
}

/// What a [`Line`] is, with the numbers of its islands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// The gap between these two islands.
    Bridge([u64; 2]),
    /// The longest shortest walk, on this island.
    Diameter(u64),
    /// The shortest walk between two given cells.
    Path,
}

impl Line {
    /// A bridge between islands of this numbering.
    pub fn of_bridge(bridge: archipel::Bridge, numbering: &Numbering, unit: &str) -> Self {
        let archipel::Bridge { length, islands, ends, cells } = bridge;
        let kind = LineKind::Bridge(islands.map(|island| numbering.number(island)));
        Self { kind, length, unit: unit.into(), ends, cells, route: Vec::new(), points: Vec::new() }
    }

    /// Its shape in a file: a walk passes through every cell, and a bridge is straight unless it is
    /// by cost.
    pub fn geometry(&self) -> Lines<'_> {
        match self.kind {
            LineKind::Bridge(_) if !self.route.is_empty() => Lines::Route(&self.route),
            LineKind::Bridge(_) => Lines::Route(&self.ends),
            _ => self.through(&self.cells),
        }
    }

    /// The line through its points if it has them, or else through `cells`.
    pub fn through<'a>(&'a self, cells: &'a [Cell]) -> Lines<'a> {
        match self.points[..] {
            [] => Lines::Route(cells),
            _ => Lines::Points(std::slice::from_ref(&self.points)),
        }
    }

    /// Its cells with its ends, as a picture shows them.
    pub fn drawn(&self) -> Vec<Cell> {
        match self.kind {
            LineKind::Bridge(_) => [&self.ends[..1], &self.cells, &self.ends[1..]].concat(),
            _ => self.cells.clone(),
        }
    }

    /// A table with a row for the line, or with none.
    pub fn table(line: Option<&Self>) -> Table {
        Table::of_line(line.map(|line| {
            let islands = match &line.kind {
                LineKind::Bridge(pair) => &pair[..],
                LineKind::Diameter(island) => std::slice::from_ref(island),
                LineKind::Path => &[],
            };
            (line.length, islands, line.ends)
        }))
    }
}

/// A table of islands or of links.
#[derive(Clone, Debug)]
pub struct Listing {
    /// Its rows, with coordinates if the map has them.
    pub table: Table,
    /// The cells along each row's gap, unless gaps run straight from end to end.
    pub routes: Option<Vec<Vec<Cell>>>,
    /// Each row's outline, if the rows are islands and that was asked for.
    pub outlines: Option<Outlines>,
}

impl From<Table> for Listing {
    fn from(table: Table) -> Self {
        Self { table, routes: None, outlines: None }
    }
}
