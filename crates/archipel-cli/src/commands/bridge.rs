//! `archipel bridge`.

use archipel::Result;
use archipel_io::{Request, request};
use clap::Args;

use crate::options::{Common, GapOptions, RouteOptions};
use crate::report::{RouteReport, counted};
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
        let map = task.open(&request::Bridge, self.gaps.settings(&self.common))?;
        report.check(&map)?;
        let bridge = request::Bridge.run(&map)?.ok_or_else(|| {
            let count = map.islands().count();
            let apart = if count > 1 { ", and no gap between any two" } else { "" };
            format!("No bridge: the map has {}{apart}.", counted(count.into(), "island"))
        });
        report.finish(&mut task, &map, bridge, 0)
    }
}
