//! Shortest walks between given cells.

use archipel::{Cell, Grouping, Opt};

use super::{Line, LineKind, Request};
use crate::{Error, Job, Lengths, Map, Result};

/// Where a walk starts or stops.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// At this cell.
    Cell(Cell),
    /// At this plane, row and column of a volume.
    Voxel([u32; 3]),
    /// At the cell with this `[x, y]`, in the map's own coordinates.
    Point([f64; 2]),
}

impl End {
    /// Its cell on `map`.
    pub fn cell(self, map: &Map) -> Result<Cell> {
        match (self, map.volume()) {
            (Self::Point(point), _) => map.cell(point),
            (_, Some(volume)) => self.cell_of(volume),
            (Self::Cell(cell), None) => Ok(cell),
            (Self::Voxel(_), None) => {
                Err(Error::wrong_call("this map has one plane, so a cell is a row and a column"))
            }
        }
    }
}

/// The shortest walk between two cells, if there is one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Path {
    /// By default the top left cell.
    pub from: Option<End>,
    /// By default the bottom right cell.
    pub to: Option<End>,
    /// How many cells off land the walk may pass through.
    pub cross: u64,
    /// Whether its length counts its cells, one more than its steps.
    pub counts_cells: bool,
}

impl Path {
    /// The start and the goal on `map`.
    pub fn ends(&self, map: &Map) -> Result<[Cell; 2]> {
        let [first, last] = map.islands().grid().corners();
        let cell = |end: Option<End>, corner| end.map_or(Ok(corner), |end| end.cell(map));
        Ok([cell(self.from, first)?, cell(self.to, last)?])
    }

    /// If there is no walk because an end is on a barrier or off land, says so, and for the latter
    /// names the nearest land cell.
    pub fn end_off_land(&self, map: &Map) -> Option<String> {
        if let Some(costs) = map.cost_map().ok()? {
            let closed = self.ends(map).ok()?.into_iter().find(|&end| !costs.is_open(end));
            return closed.map(|end| format!("{end} is on a barrier"));
        }
        let (islands, ends) = (map.islands(), self.ends(map).ok().filter(|_| self.cross == 0)?);
        let off_land = ends.into_iter().filter(|&end| islands.island_at(end).is_none());
        let lacking = if map.frame().settings().selects() { ", or is left out of it" } else { "" };
        let words = off_land.map(|end| match islands.nearest_land(end, map.orientation().aspect) {
            _ if map.volume().is_some() => format!("{} is not land{lacking}", map.indices(end)),
            Some(land) => format!("{end} is not land{lacking}, and the nearest land is at {land}"),
            None => format!("{end} is not land{lacking}, and nor is any other cell"),
        });
        words.reduce(|first, second| if first == second { first } else { first + "; " + &second })
    }
}

impl Request for Path {
    type Answer<'a> = Option<Line>;

    fn job(&self) -> Result<Job> {
        Ok(job(self.cross, self.counts_cells, Lengths::AsAsked).on_volumes())
    }

    fn run(&self, map: &Map) -> Result<Option<Line>> {
        if let Some(volume) = map.volume() {
            return self.run_on(volume, map);
        }
        let (ends @ [from, to], metric) = (self.ends(map)?, map.metric());
        if let Some(costs) = map.cost_map()? {
            return Ok(costs.path(from, to)?.map(|route| Line::of_route(route, LineKind::Path)));
        }
        Ok(map.path_finder()?.path(from, to, self.cross, map.work())?.map(|walk| Line {
            kind: LineKind::Path,
            length: walk.length + f64::from(self.counts_cells),
            unit: if self.counts_cells { "cells" } else { metric.unit() }.into(),
            ends,
            cells: walk.cells,
            route: Vec::new(),
            points: walk.points,
        }))
    }
}

/// The length of the [`Path`] for each start and goal, or infinity where there is none.
#[derive(Clone, Copy, Debug, Default)]
pub struct PathLengths<'q> {
    /// Each start and its goal.
    pub queries: &'q [(Cell, Cell)],
    /// How many cells off land each walk may pass through.
    pub cross: u64,
    /// Whether each length counts the walk's cells, one more than its steps.
    pub counts_cells: bool,
    /// Whether the queries are a MovingAI scenario, whose lengths are euclidean.
    pub is_scenario: bool,
}

impl Request for PathLengths<'_> {
    type Answer<'a> = Vec<f64>;

    fn job(&self) -> Result<Job> {
        let lengths = if self.is_scenario { Lengths::Scenario } else { Lengths::AsAsked };
        Ok(Job { name: "a list of path queries", ..job(self.cross, self.counts_cells, lengths) })
    }

    fn run(&self, map: &Map) -> Result<Vec<f64>> {
        if let Some(costs) = map.cost_map()? {
            return Ok(costs.path_costs(self.queries)?);
        }
        let lengths = map.path_finder()?.lengths(self.queries, self.cross, map.work())?;
        Ok(lengths.into_iter().map(|length| length + f64::from(self.counts_cells)).collect())
    }
}

fn job(cross: u64, counts_cells: bool, otherwise: Lengths) -> Job {
    let for_steps = (cross > 0).then_some(Opt::Cross).or(counts_cells.then_some(Opt::Count));
    let lengths = for_steps.map_or(otherwise, Lengths::Steps);
    Job { grouping: Grouping::AllLand, lengths, from_cells: true, ..Job::new("path", &[Opt::Cost]) }
}
