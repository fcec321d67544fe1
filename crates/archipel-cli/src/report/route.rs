//! Reporting one line on the map: a bridge, a diameter or a path.

use std::io::Write;

use archipel::{Cell, Error, Result};
use archipel_io::Map;
use archipel_io::geometry::Lines;
use archipel_io::request::{Line, LineKind};
use archipel_io::write::{Features, failed};
use serde::{Serialize, Serializer};

use super::format::{TableFile, TableFormat};
use super::{Pictures, length_in};
use crate::options::RouteOptions;
use crate::task::Task;

/// A line in the form of `--json`.
#[derive(Serialize)]
struct Json<'a> {
    length: Length,
    unit: &'a str,
    /// The island that a diameter lies on.
    #[serde(skip_serializing_if = "Option::is_none")]
    island: Option<u64>,
    /// The islands that a bridge joins.
    #[serde(skip_serializing_if = "Option::is_none")]
    islands: Option<[u64; 2]>,
    ends: Cells<'a>,
    cells: Cells<'a>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    points: &'a [[f64; 2]],
}

impl<'a> Json<'a> {
    fn of(line: &'a Line, map: &'a Map) -> Self {
        let (island, islands) = match line.kind {
            LineKind::Bridge(pair) => (None, Some(pair)),
            LineKind::Diameter(island) => (Some(island), None),
            LineKind::Path => (None, None),
        };
        let Line { length, unit, ends, cells, points, .. } = line;
        let [ends, cells] = [&ends[..], cells].map(|cells| Cells(cells, map));
        Self { length: Length(*length), unit, island, islands, ends, cells, points }
    }
}

/// A length on its own in JSON.
#[derive(Serialize)]
pub struct Length(#[serde(serialize_with = "number")] pub f64);

/// A whole number has no point, so that steps are integers.
fn number<S: Serializer>(&length: &f64, to: S) -> Result<S::Ok, S::Error> {
    if length as i64 as f64 == length {
        to.serialize_i64(length as i64)
    } else {
        to.serialize_f64(length)
    }
}

/// Cells of a map, each as a list of its indices.
struct Cells<'a>(&'a [Cell], &'a Map);

impl Serialize for Cells<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.1.volume() {
            Some(volume) => to.collect_seq(self.0.iter().map(|&cell| volume.voxel(cell))),
            None => to.collect_seq(self.0.iter().map(|cell| [cell.row, cell.col])),
        }
    }
}

fn summary(line: &Line, map: &Map) -> String {
    let (length, [from, to]) =
        (length_in(line.length, &line.unit), line.ends.map(|end| map.indices(end)));
    match line.kind {
        LineKind::Bridge([a, b]) => {
            format!("Bridge: {length}, from island {a} at {from} to island {b} at {to}.")
        }
        LineKind::Diameter(island) => {
            format!("Diameter: {length}, on island {island} from {from} to {to}.")
        }
        LineKind::Path => format!("Path: {length}, from {from} to {to}."),
    }
}

/// Where a route is to go.
pub struct RouteReport {
    json: bool,
    file: Option<TableFile>,
    pictures: Pictures,
}

impl RouteReport {
    pub fn plan(task: &mut Task, options: &RouteOptions) -> Result<Self> {
        let file = options.output.as_deref().map(|path| TableFile::plan(task, path)).transpose()?;
        Ok(Self { json: options.json, file, pictures: Pictures::plan(task, &options.pictures)? })
    }

    /// Fails before the long work if the file's format does not suit the map.
    pub fn check(&self, map: &Map) -> Result<()> {
        if map.volume().is_some() && self.file.iter().any(|file| file.format != TableFormat::Json) {
            let cause =
                "WKT, GeoJSON and GeoPackage do not work on a volume: write the line to a .json";
            return Err(Error::wrong_call(cause));
        }
        self.file.iter().try_for_each(|file| file.check(map, "-o FILE.csv"))
    }

    /// Reports the line, or why there is none, and then standard output gets `no_length`.
    pub fn finish(
        &self,
        task: &mut Task,
        map: &Map,
        line: Result<Line, String>,
        no_length: i8,
    ) -> Result<()> {
        let summary = &line.as_ref().map_or_else(String::clone, |line| summary(line, map));
        let route = line.as_ref().ok();
        let json = route.map(|line| Json::of(line, map));
        match &self.file {
            Some(TableFile { format: TableFormat::Json, destination }) => {
                let json = serde_json::to_string(&json).map_err(failed)? + "\n";
                task.create(destination)?.write_all(json.as_bytes()).map_err(failed)?;
            }
            Some(file) => {
                let features = Features {
                    table: &map.with_coordinates(Line::table(route)),
                    geometry: route.map_or(Lines::Route(&[]), Line::geometry).into(),
                    grid: map.islands().grid(),
                };
                file.write_layers(task, map, &[(map.frame().settings().job.name, features)])?;
            }
            None => {}
        }
        let drawn = route.filter(|_| self.pictures.wanted()).map(Line::drawn).unwrap_or_default();
        self.pictures.finish(
            task,
            map.scene().with_lines(route.map_or(Lines::Route(&[]), |line| line.through(&drawn))),
            summary,
            self.json,
        )?;
        match route {
            _ if self.json => task.console.print_json(&json)?,
            Some(route) => task.console.print(route.length)?,
            None => task.console.print(no_length)?,
        }
        task.summarize(map, summary);
        Ok(())
    }
}
