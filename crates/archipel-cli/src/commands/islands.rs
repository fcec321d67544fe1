//! `archipel islands`.

use archipel::Result;
use archipel_io::{Request, request};
use clap::Args;

use crate::options::{Common, GapOptions, TableOptions};
use crate::report::{TableReport, counted};
use crate::task::Task;

const EXAMPLES: &str = "\
Examples:
  archipel islands cover.tif --connectivity 8 -o patches.csv
  archipel islands objects.tif --objects --diameter --cell-size 0.65um";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Islands {
    /// Add each island's diameter and its ends
    #[arg(long)]
    diameter: bool,

    #[command(flatten)]
    output: TableOptions,

    #[command(flatten)]
    gaps: GapOptions,

    #[command(flatten)]
    common: Common,
}

impl Islands {
    pub fn run(&self) -> Result<()> {
        let mut task = Task::new(&self.common)?;
        let report = TableReport::plan(&mut task, &self.output)?;
        let request = request::Islands { diameter: self.diameter };
        let map = task.open(&request, self.gaps.settings(&self.common))?;
        report.check(&map)?;

        let listing = request.run(&map)?;
        let units = match map.metric().unit() {
            "steps" => "Gaps are in steps, areas in cells and perimeters in cell sides".into(),
            unit => format!("Lengths are in {unit}, and areas in square {unit}"),
        };
        let summary = format!("{}. {units}.", counted(listing.table.rows() as u64, "island"));
        report.finish(&mut task, &map, &listing, &summary)
    }
}
