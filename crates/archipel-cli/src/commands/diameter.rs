//! `archipel diameter`.

use archipel::Result;
use archipel_io::{Request, request};
use clap::Args;

use crate::options::{Common, RouteOptions};
use crate::report::RouteReport;
use crate::task::Task;

const EXAMPLES: &str = "\
Examples:
  printf 'LLL\\nLWL\\n' | archipel diameter --show
  archipel diameter level.txt --land . --json --draw farthest.png";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Diameter {
    #[command(flatten)]
    output: RouteOptions,

    #[command(flatten)]
    common: Common,
}

impl Diameter {
    pub fn run(&self) -> Result<()> {
        let mut task = Task::new(&self.common)?;
        let report = RouteReport::plan(&mut task, &self.output)?;
        let map = task.open(&request::Diameter, self.common.settings())?;
        report.check(&map)?;
        let walk = request::Diameter.run(&map)?.ok_or("No diameter: the map has no land.".into());
        report.finish(&mut task, &map, walk, 0)
    }
}
