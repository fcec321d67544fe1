//! `archipel path`.

use std::path::PathBuf;

use archipel::{Error, Result};
use archipel_io::request::{self, End};
use archipel_io::{Input, Queries, Request};
use clap::{Args, ValueEnum};

use crate::options::{Common, RouteOptions, cell, point};
use crate::report::{Length, RouteReport, counted};
use crate::task::Task;

const NO_WALK: i8 = -1;

const EXAMPLES: &str = "\
Examples:
  archipel path maze.txt --land . --from 1,1 --to 19,39 --show
  archipel path walls.txt --land 0 --cross 1
  archipel path slope.tif --cost values --from 0,0 --to 99,99 -o route.geojson
  archipel path arena.map --queries arena.map.scen";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Path {
    /// The start, counted from 0; in a volume PLANE,ROW,COL [default: the top left cell]
    #[arg(long, value_name = "ROW,COL", value_parser = cell, allow_hyphen_values = true)]
    from: Option<End>,

    /// The goal [default: the bottom right cell]
    #[arg(long, value_name = "ROW,COL", value_parser = cell, allow_hyphen_values = true)]
    to: Option<End>,

    /// The start, in the map's own coordinates
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true, conflicts_with = "from")]
    from_xy: Option<End>,

    /// The goal, in the map's own coordinates
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true, conflicts_with = "to")]
    to_xy: Option<End>,

    /// Print the cells on the walk rather than its length, as some judges do; in steps only
    #[arg(long, value_name = "cells", hide_possible_values = true)]
    count: Option<Count>,

    /// Pass through at most K cells that are not land; in steps only
    #[arg(long, value_name = "K", default_value_t = 0, allow_negative_numbers = true)]
    cross: u64,

    /// Print a length for each line of a CSV (from_row,from_col,to_row,to_col) or a MovingAI .scen
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "from_xy", "to_xy", "output", "show", "draw"])]
    queries: Option<PathBuf>,

    #[command(flatten)]
    report: RouteOptions,

    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Count {
    Moves,
    Cells,
}

impl Path {
    pub fn run(&self) -> Result<()> {
        let mut task = Task::new(&self.common)?;
        match &self.queries {
            Some(queries) => self.many(&task, queries),
            None => self.one(&mut task),
        }
    }

    fn one(&self, task: &mut Task) -> Result<()> {
        let report = RouteReport::plan(task, &self.report)?;
        let request = request::Path {
            from: self.from.or(self.from_xy),
            to: self.to.or(self.to_xy),
            cross: self.cross,
            counts_cells: self.count == Some(Count::Cells),
        };
        let map = task.open(&request, self.common.settings())?;
        report.check(&map)?;

        let [from, to] = request.ends(&map)?.map(|end| map.indices(end));
        let walk = request.run(&map)?.ok_or_else(|| {
            let why = match request.end_off_land(&map) {
                Some(why) => format!(": {why}"),
                None if map.costs().is_some() => ": barriers part them".into(),
                None if self.cross > 0 => {
                    format!(" through at most {} off land", counted(self.cross, "cell"))
                }
                None => ": they are on different islands".into(),
            };
            format!("No walk from {from} to {to}{why}.")
        });
        report.finish(task, &map, walk, NO_WALK)
    }

    fn many(&self, task: &Task, file: &std::path::Path) -> Result<()> {
        let input = match (file == "-", self.common.map_path()) {
            (true, None) => {
                return Err(Error::wrong_call(
                    "the map and --queries cannot both be standard input",
                ));
            }
            (true, Some(_)) => Input::Stdin,
            (false, _) => Input::path(file),
        };
        let queries =
            Queries::read(input).map_err(|error| Error::unusable(format!("--queries: {error}")))?;
        let request = request::PathLengths {
            queries: &queries.pairs,
            cross: self.cross,
            counts_cells: self.count == Some(Count::Cells),
            is_scenario: queries.is_scenario,
        };
        let map = task.open(&request, self.common.settings())?;
        queries.check_size(map.islands().grid())?;

        let lengths = request.run(&map)?;
        let found = lengths.iter().map(|&length| length.is_finite().then_some(length));
        if self.report.json {
            task.console.print_json(&found.map(|length| length.map(Length)).collect::<Vec<_>>())?;
        } else if !lengths.is_empty() {
            let lines: Vec<_> =
                found.map(|length| length.unwrap_or(NO_WALK.into()).to_string()).collect();
            task.console.print(lines.join("\n"))?;
        }
        task.console.note(format_args!(
            "{}, in {}.",
            counted(lengths.len() as u64, "length"),
            if request.counts_cells { "cells" } else { map.gap_unit() }
        ));
        Ok(())
    }
}
