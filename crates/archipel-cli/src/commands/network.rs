//! `archipel network`.

use archipel::{Error, Outlines, Result, Table};
use archipel_io::request::{self, NetworkRows};
use archipel_io::{Length, Request};
use clap::Args;

use crate::options::{Common, GapOptions, TableOptions};
use crate::report::{TableReport, counted, length_in};
use crate::task::Task;

const EXAMPLES: &str = "\
Examples:
  archipel network cover.tif --land 41,42,43 --min-area 5ha --dispersal 500m -o study.gpkg --draw study.png
  archipel network cover.tif --land 41,42,43 --dispersal 500m --summary
  archipel network cover.tif --land 41,42,43 --dispersal 500m --bridges 1km";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Network {
    /// The gap that is crossed with the given probability: in the map's unit, or as in 500m
    #[arg(long, value_name = "D", allow_hyphen_values = true)]
    dispersal: Length,

    /// The probability of crossing a gap of D [default: 0.5]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    probability: Option<f64>,

    /// List each network's PC, ECA and IIC instead of each island's importance
    #[arg(long, conflicts_with_all = ["bridges", "show", "draw", "wkt"])]
    summary: bool,

    /// List the gaps of at most W instead, by how much PC would gain if each were bridged
    #[arg(long, value_name = "W", allow_hyphen_values = true)]
    bridges: Option<Length>,

    #[command(flatten)]
    output: TableOptions,

    #[command(flatten)]
    gaps: GapOptions,

    #[command(flatten)]
    common: Common,
}

impl Network {
    pub fn run(&self) -> Result<()> {
        let plain = if self.summary { NetworkRows::Summary } else { NetworkRows::Islands };
        let rows = self.bridges.map_or(plain, NetworkRows::Bridges);
        let request =
            request::Network { dispersal: self.dispersal, probability: self.probability, rows };
        let mut task = Task::new(&self.common)?;
        let report = TableReport::plan(&mut task, &self.output)?;
        if self.summary && report.has_geometry() {
            return Err(Error::wrong_call("--summary has no shapes: write it as .csv or .json"));
        }
        let map = task.open(&request, self.gaps.settings(&self.common))?;
        report.check(&map)?;

        let mut listing = request.run(&map)?;
        let (count, numbering) = (listing.table.rows() as u64, map.islands().numbering());
        let islands = counted(numbering.count().into(), "island");
        let summary = match rows {
            NetworkRows::Summary => {
                let areas = match map.metric().unit() {
                    "steps" => "cells".into(),
                    unit => format!("square {unit}"),
                };
                format!("{} of {islands}. ECA is in {areas}.", counted(count, "network"))
            }
            NetworkRows::Bridges(_) => {
                let best = listing.table.floats(Table::GAIN).and_then(<[_]>::first);
                let best =
                    best.map(|gain| format!(" The best raises PC by {}.", length_in(*gain, "%")));
                format!("{} among {islands}.{}", counted(count, "bridge"), best.unwrap_or_default())
            }
            _ => {
                let dpc = (1..).zip(listing.table.floats(Table::DPC).unwrap_or_default());
                let most = dpc.min_by(|a, b| b.1.total_cmp(a.1)).map(|(island, &dpc)| {
                    let (number, lost) = (numbering.number(island), length_in(dpc, "%"));
                    format!(" Island {number} matters most: without it, PC falls by {lost}.")
                });
                format!("{islands}.{}", most.unwrap_or_default())
            }
        };
        if rows != NetworkRows::Islands {
            return report.finish_layers(&mut task, &map, &[("links", &listing)], &summary);
        }
        listing.outlines =
            report.has_geometry().then(|| Outlines::new(map.islands())).transpose()?;
        let links = request::Network { rows: NetworkRows::Links, ..request };
        let links = report.shows_layers().then(|| links.run(&map)).transpose()?;
        let mut layers = vec![("islands", &listing)];
        layers.extend(links.as_ref().map(|links| ("links", links)));
        report.finish_layers(&mut task, &map, &layers, &summary)
    }
}
