//! `archipel bridge`.

use archipel::Result;
use clap::Args;

use crate::options::{Common, GapOptions, RouteOptions};
use crate::report::{Route, RouteReport, counted, length_in};
use crate::task::Task;

const EXAMPLES: &str = "\
Examples:
  echo '1 1 0 0 1' | archipel bridge --show
  archipel bridge cover.tif --land 41,42,43 -o bridge.geojson";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Bridge {
    #[command(flatten)]
    output: RouteOptions,

    #[command(flatten)]
    gaps: GapOptions,

    #[command(flatten)]
    common: Common,
}

impl Bridge {
    pub fn run(&self) -> Result<()> {
        let mut task = Task::new(&self.common)?;
        let report = RouteReport::plan(&mut task, &self.output)?;
        let map = task.open(&self.gaps.settings(&self.common))?;
        report.check(&map)?;

        let Some(bridge) = archipel::bridge(map.islands(), map.metric(), map.gap_rule())? else {
            let summary = format!(
                "No bridge: the map has {}.",
                counted(map.islands().count().into(), "island")
            );
            return report.finish(&mut task, &map, None, &summary, 0);
        };
        let (length, unit, [a, b], ends) =
            (bridge.length, map.metric().unit(), bridge.islands, bridge.ends);
        let summary = format!(
            "Bridge: {}, from island {a} at {} to island {b} at {}.",
            length_in(length, unit),
            ends[0],
            ends[1]
        );
        let route =
            Route { length, unit, island: None, islands: Some([a, b]), ends, cells: &bridge.cells };
        report.finish(&mut task, &map, Some(route), &summary, 0)
    }
}
