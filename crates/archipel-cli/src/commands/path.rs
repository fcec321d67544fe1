//! `archipel path`.

use std::path::PathBuf;

use archipel::{Cell, Error, Result};
use archipel_io::{Input, Job, Queries};
use clap::Args;

use crate::options::{Common, RouteOptions};
use crate::report::{Length, Route, RouteReport, counted, length_in};
use crate::task::Task;

const NO_WALK: i8 = -1;

const EXAMPLES: &str = "\
Examples:
  archipel path maze.txt --land . --from 1,1 --to 19,39 --show
  archipel path walls.txt --land 0 --cross 1
  archipel path arena.map --queries arena.map.scen";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Path {
    /// The start, counted from 0 [default: the top left cell]
    #[arg(long, value_name = "ROW,COL", value_parser = cell, allow_hyphen_values = true)]
    from: Option<Cell>,

    /// The goal [default: the bottom right cell]
    #[arg(long, value_name = "ROW,COL", value_parser = cell, allow_hyphen_values = true)]
    to: Option<Cell>,

    /// Pass through at most K cells that are not land; in steps only
    #[arg(long, value_name = "K", default_value_t = 0, allow_negative_numbers = true)]
    cross: u64,

    /// Print a length for each line of a CSV (from_row,from_col,to_row,to_col) or a MovingAI .scen
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "output", "show", "draw"])]
    queries: Option<PathBuf>,

    #[command(flatten)]
    report: RouteOptions,

    #[command(flatten)]
    common: Common,
}

fn cell(text: &str) -> Result<Cell, &'static str> {
    let numbers = text.trim_matches(['(', ')', '[', ']']).split_once(',');
    match numbers.map(|(row, col)| (row.trim().parse(), col.trim().parse())) {
        Some((Ok(row), Ok(col))) => Ok(Cell { row, col }),
        _ => Err("a cell is a row and a column on the map, both counted from 0, as in 3,14"),
    }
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
        let map = task
            .open(&self.common.settings(Job::Path { crosses: self.cross > 0, scenario: false }))?;
        report.check(&map)?;

        let islands = map.islands();
        let [first, last] = islands.grid().corners();
        let ends @ [from, to] = [self.from.unwrap_or(first), self.to.unwrap_or(last)];
        let Some(walk) = archipel::path(islands, map.metric(), from, to, self.cross)? else {
            let why = match ends.iter().find(|&&end| islands.island_at(end).is_none()) {
                _ if self.cross > 0 => {
                    format!(" through at most {} off land", counted(self.cross, "cell"))
                }
                Some(end) => format!(": {end} is not land"),
                None => ": they are on different islands".into(),
            };
            return report.finish(
                task,
                &map,
                None,
                &format!("No walk from {from} to {to}{why}."),
                NO_WALK,
            );
        };
        let (length, unit) = (walk.length, map.metric().unit());
        let summary = format!("Path: {}, from {from} to {to}.", length_in(length, unit));
        let route = Route { length, unit, island: None, islands: None, ends, cells: &walk.cells };
        report.finish(task, &map, Some(route), &summary, NO_WALK)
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
        let job = Job::Path { crosses: self.cross > 0, scenario: queries.is_scenario };
        let map = task.open(&self.common.settings(job))?;
        queries.check_size(map.islands().grid())?;

        let lengths =
            archipel::path_lengths(map.islands(), map.metric(), &queries.pairs, self.cross)?;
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
            map.metric().unit()
        ));
        Ok(())
    }
}
