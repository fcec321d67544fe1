//! A row for each island.

use archipel::Opt;

use super::{Listing, Request};
use crate::{Job, Length, Map, Result};

/// The table of islands: each one's size, place and nearest island.
#[derive(Clone, Debug, Default)]
pub struct Islands {
    /// Whether to add each island's diameter.
    pub diameter: bool,
    /// Whether to give each island's outline.
    pub outlines: bool,
    /// Whether to add each island's depth.
    pub depth: bool,
    /// To add each island's area that is deeper than this.
    pub core: Option<Length>,
}

impl Request for Islands {
    type Answer<'a> = Listing;

    fn job(&self) -> Result<Job> {
        self.core.map(|core| core.checked(Opt::Core)).transpose()?;
        Ok(Job::new("islands", Job::GAPS).on_volumes())
    }

    fn run(&self, map: &Map) -> Result<Listing> {
        if let Some(volume) = map.volume() {
            return self.run_on(volume, map);
        }
        let (islands, metric) = (map.islands(), map.metric());
        let (mut table, routes) = match map.land_and_costs()? {
            Some(costs) => super::costs::island_table(&costs, map)
                .map(|(table, routes)| (table, Some(routes)))?,
            None => (archipel::island_table(islands, metric, map.gap_rule())?, None),
        };
        if self.diameter {
            archipel::add_diameters(&mut table, islands, metric)?;
        }
        if self.depth || self.core.is_some() {
            let edge = self.core.map(|core| core.under(metric, Opt::Core)).transpose()?;
            let interiors = archipel::interiors(islands, metric, edge.unwrap_or(f64::INFINITY))?;
            if self.depth {
                table.add_depths(&interiors.iter().map(|of| of.depth).collect::<Vec<_>>());
            }
            if edge.is_some() {
                table.add_cores(&interiors, metric);
            }
        }
        let outlines = self.outlines.then(|| archipel::Outlines::new(islands)).transpose()?;
        Ok(Listing { routes, outlines, ..map.with_coordinates(table).into() })
    }
}
