//! Reporting one line on the map: a bridge, a diameter or a path.

use std::io::Write;

use archipel::{Cell, ColumnValues, Result, Table};
use archipel_io::Map;
use archipel_io::write::{Features, Lines, failed};
use serde::{Serialize, Serializer};

use super::Pictures;
use super::format::{TableFile, TableFormat};
use super::table::earth_for_geojson;
use crate::options::RouteOptions;
use crate::task::Task;

/// An answer with its witness, in the form of `--json`.
#[derive(Serialize)]
pub struct Route<'a> {
    #[serde(serialize_with = "number")]
    pub length: f64,
    pub unit: &'a str,
    /// The island that a diameter lies on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub island: Option<u32>,
    /// The islands that a bridge joins.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub islands: Option<[u32; 2]>,
    #[serde(serialize_with = "pairs")]
    pub ends: [Cell; 2],
    #[serde(serialize_with = "pairs")]
    pub cells: &'a [Cell],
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

fn pairs<S: Serializer>(cells: &impl AsRef<[Cell]>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(cells.as_ref().iter().map(|cell| [cell.row, cell.col]))
}

impl Route<'_> {
    /// The line in a file: a walk passes through every cell, and a bridge is straight.
    fn line(&self) -> &[Cell] {
        if self.islands.is_some() { &self.ends } else { self.cells }
    }

    /// The line in a picture, where a bridge shows the cells that it fills.
    fn drawn(&self) -> Vec<Cell> {
        match self.islands {
            Some(_) => [&self.ends[..1], self.cells, &self.ends[1..]].concat(),
            None => self.cells.to_vec(),
        }
    }
}

/// A table with a row for the route, or with none.
fn table(route: Option<&Route>) -> Table {
    let mut table = Table::default();
    table.push("length", ColumnValues::Float(route.iter().map(|route| route.length).collect()));
    let mut push = |name, value: Option<u32>| {
        table.push(name, ColumnValues::Int(value.into_iter().map(i64::from).collect()))
    };
    if let Some(island) = route.and_then(|route| route.island) {
        push("island", Some(island));
    }
    if let Some([a, b]) = route.and_then(|route| route.islands) {
        push("island_a", Some(a));
        push("island_b", Some(b));
    }
    for (end, [row, col]) in
        [["from_row", "from_col"], ["to_row", "to_col"]].into_iter().enumerate()
    {
        push(row, route.map(|route| route.ends[end].row));
        push(col, route.map(|route| route.ends[end].col));
    }
    table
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
        match self.file {
            Some(TableFile { format: TableFormat::GeoJson, .. }) => {
                earth_for_geojson(map, "-o FILE.csv").map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Reports the route. With none, standard output gets `no_length`.
    pub fn finish(
        &self,
        task: &mut Task,
        map: &Map,
        route: Option<Route>,
        summary: &str,
        no_length: i8,
    ) -> Result<()> {
        let route = route.as_ref();
        if let Some(file) = &self.file {
            let mut out = task.create(&file.destination)?;
            let lines = Lines::Route(route.map_or(&[], Route::line));
            let features = Features {
                table: &map.with_coordinates(table(route)),
                lines,
                grid: map.islands().grid(),
            };
            match file.format {
                TableFormat::Csv => {
                    features.write_wkt_csv(&mut out, map.georeference(), &task.work)?
                }
                TableFormat::GeoJson => {
                    let unit = map.metric().unit();
                    features.write_geojson(
                        &mut out,
                        &earth_for_geojson(map, "-o FILE.csv")?,
                        unit,
                        &task.work,
                    )?;
                }
                TableFormat::Json => {
                    let json = serde_json::to_string(&route).map_err(failed)? + "\n";
                    out.write_all(json.as_bytes()).map_err(failed)?;
                }
            }
        }
        let drawn = route.filter(|_| self.pictures.wanted()).map(Route::drawn).unwrap_or_default();
        self.pictures.finish(
            task,
            map.scene().with_lines(Lines::Route(&drawn)),
            summary,
            self.json,
        )?;
        match route {
            _ if self.json => task.console.print_json(&route)?,
            Some(route) => task.console.print(route.length)?,
            None => task.console.print(no_length)?,
        }
        task.console.note(summary);
        Ok(())
    }
}
