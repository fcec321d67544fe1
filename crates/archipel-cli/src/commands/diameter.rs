//! `archipel diameter`.

use archipel::Result;
use archipel_io::Job;
use clap::Args;

use crate::options::{Common, RouteOptions};
use crate::report::{Route, RouteReport, length_in};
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
        let map = task.open(&self.common.settings(Job::Measure))?;
        report.check(&map)?;

        let Some(walk) = archipel::diameter(map.islands(), map.metric())? else {
            return report.finish(&mut task, &map, None, "No diameter: the map has no land.", 0);
        };
        let (length, unit, island, ends) =
            (walk.length, map.metric().unit(), walk.island, walk.ends);
        let summary = format!(
            "Diameter: {}, on island {island} from {} to {}.",
            length_in(length, unit),
            ends[0],
            ends[1]
        );
        let route =
            Route { length, unit, island: Some(island), islands: None, ends, cells: &walk.cells };
        report.finish(&mut task, &map, Some(route), &summary, 0)
    }
}
