//! `archipel islands`.

use archipel::{Error, Result};
use archipel_io::{Length, Request, request};
use clap::{Args, ValueEnum};

use super::several::MoreMaps;
use crate::options::{Common, GapOptions, TableOptions};
use crate::report::{TableReport, counted};
use crate::task::Task;

const EXAMPLES: &str = "\
Examples:
  archipel islands cover.tif --connectivity 8 -o patches.gpkg
  archipel islands objects.tif --objects --diameter --cell-size 0.65um";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Islands {
    /// Add each island's diameter and its ends
    #[arg(long)]
    diameter: bool,

    /// Add each island's depth, the greatest distance from one of its cells to its outside
    #[arg(long)]
    depth: bool,

    /// Add each island's core, the area more than D from its outside: in the map's unit, or as in 100m
    #[arg(long, value_name = "D", allow_hyphen_values = true)]
    core: Option<Length>,

    #[command(flatten)]
    output: TableOptions,

    /// An island's shape in .gpkg, .geojson and --wkt [default: outline]
    #[arg(long, value_name = "SHAPE", help_heading = "Output")]
    geometry: Option<Geometry>,

    #[command(flatten)]
    gaps: GapOptions,

    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    maps: MoreMaps,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Geometry {
    /// Along the sides of its cells, holes included
    Outline,
    /// The line to its nearest island
    Gap,
}

impl Islands {
    pub fn run(&self) -> Result<()> {
        let mut task = Task::new(&self.common)?;
        let report = TableReport::plan(&mut task, &self.output)?;
        if self.geometry.is_some() && !report.has_geometry() {
            return Err(Error::wrong_call(
                "--geometry needs -o FILE.gpkg, -o FILE.geojson or --wkt",
            ));
        }
        let outlines = report.has_geometry() && self.geometry != Some(Geometry::Gap);
        let request = request::Islands {
            diameter: self.diameter,
            depth: self.depth,
            core: self.core,
            outlines,
        };
        if self.maps.are_given() {
            return self.maps.run(
                &mut task,
                &self.common,
                &report,
                &request,
                self.gaps.settings(&self.common),
            );
        }
        let map = task.open(&request, self.gaps.settings(&self.common))?;
        report.check(&map)?;

        let listing = request.run(&map)?;
        let units = match map.metric().unit() {
            "steps" if map.volume().is_some() => {
                "Gaps are in steps, volumes in cells and surfaces in cell faces".into()
            }
            unit if map.volume().is_some() => format!(
                "Lengths are in {unit}, surfaces in square {unit} and volumes in cubic {unit}"
            ),
            "steps" => "Gaps are in steps, areas in cells and perimeters in cell sides".into(),
            unit => format!("Lengths are in {unit}, and areas in square {unit}"),
        };
        let units = match (map.costs(), map.metric().unit()) {
            (None, _) => units,
            (Some(_), "steps") => units.replacen("Gaps are", "Gaps are costs, lengths", 1),
            (Some(_), _) => format!("Gaps are costs. {units}"),
        };
        let summary = format!("{}. {units}.", counted(listing.table.rows() as u64, "island"));
        report.finish(&mut task, &map, &listing, &summary)
    }
}
