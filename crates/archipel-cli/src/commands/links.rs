//! `archipel links`.

use std::path::PathBuf;

use archipel::{Error, Result, Table};
use archipel_io::{Length, Request, request, write};
use clap::{ArgGroup, Args};

use super::several::MoreMaps;
use crate::options::{Common, GapOptions, TableOptions};
use crate::report::{RasterFile, TableReport, counted, length_in, write_distances};
use crate::task::Task;

const EXAMPLES: &str = "\
Examples:
  archipel links level.txt --land . --spanning --show
  archipel links cover.tif --land 41,42,43 --within 500 --between edges --conefor forest
  archipel links cover.tif --land 41 --cost costs.csv --spanning --corridors ways.tif --slack 500";

#[derive(Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("which").required(true))]
pub struct Links {
    /// Every pair of islands whose gap is at most D: in the map's unit, or as in 500m or 1.5km
    #[arg(long, value_name = "D", allow_hyphen_values = true, group = "which")]
    within: Option<Length>,

    /// The cheapest set of links that joins all islands of each class
    #[arg(long, group = "which")]
    spanning: bool,

    #[command(flatten)]
    output: TableOptions,

    /// With --cost, also write how much more than a link's gap it costs to pass each cell: .tif or .npy
    #[arg(long, value_name = "FILE", requires_all = ["slack", "cost"], help_heading = "Output")]
    corridors: Option<PathBuf>,

    /// Leave out of the corridors the cells that cost more than S extra
    #[arg(
        long,
        value_name = "S",
        allow_hyphen_values = true,
        requires = "corridors",
        help_heading = "Output"
    )]
    slack: Option<Length>,

    /// Also write Conefor's nodes.txt and distances.txt into this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    conefor: Option<PathBuf>,

    #[command(flatten)]
    gaps: GapOptions,

    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    maps: MoreMaps,
}

impl Links {
    pub fn run(&self) -> Result<()> {
        let request = self.within.map_or(request::Links::Spanning, request::Links::Within);
        let mut task = Task::new(&self.common)?;
        let report = TableReport::plan(&mut task, &self.output)?;
        if self.maps.are_given() {
            if self.conefor.is_some() || self.corridors.is_some() {
                return Err(Error::wrong_call("--conefor and --corridors are of one map"));
            }
            return self.maps.run(
                &mut task,
                &self.common,
                &report,
                &request,
                self.gaps.settings(&self.common),
            );
        }
        let mut plan = |folder| {
            Ok::<_, Error>([
                task.outputs.plan_in(folder, "nodes.txt")?,
                task.outputs.plan_in(folder, "distances.txt")?,
            ])
        };
        let conefor = self.conefor.as_deref().map(&mut plan).transpose()?;
        let corridors = self.corridors.as_deref().map(|path| RasterFile::plan(&mut task, path));
        let corridors = corridors.transpose()?.zip(self.slack);
        self.slack.map(|slack| request::Corridors { links: request, slack }.job()).transpose()?;
        let map = task.open(&request, self.gaps.settings(&self.common))?;
        report.check(&map)?;

        let (listing, depths) = match corridors {
            Some((file, slack)) => {
                let (listing, rows) = request::Corridors { links: request, slack }.run(&map)?;
                (listing, write_distances(&mut task, &map, &*rows, file, None)?)
            }
            None => (request.run(&map)?, None),
        };
        let links = &listing.table;
        if let Some([nodes, distances]) = conefor {
            let shapes = archipel::shapes(map.islands(), map.metric())?;
            let islands =
                Table::of_shapes(map.islands().numbering(), &shapes, map.metric(), map.work())?;
            write::write_conefor_nodes(&mut task.create(&nodes)?, &islands, &task.work)?;
            write::write_conefor_distances(&mut task.create(&distances)?, links, &task.work)?;
        }
        let summary = format!(
            "{} among {}, {} in all.",
            counted(links.rows() as u64, "link"),
            counted(map.islands().count().into(), "island"),
            length_in(
                links.floats(Table::GAP).unwrap_or_default().iter().fold(0.0, |sum, gap| sum + gap),
                map.gap_unit()
            ),
        );
        report.over(depths).finish(&mut task, &map, &listing, &summary)
    }
}
