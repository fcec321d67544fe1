//! A row for each island.

use super::{Listing, Request};
use crate::{Job, Map, Result};

/// The table of islands: each one's size, place and nearest island.
#[derive(Clone, Debug, Default)]
pub struct Islands {
    /// Whether to add each island's diameter.
    pub diameter: bool,
    /// Whether to give each island's outline.
    pub outlines: bool,
}

impl Request for Islands {
    type Answer<'a> = Listing;

    fn job(&self) -> Result<Job> {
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
        let outlines = self.outlines.then(|| archipel::Outlines::new(islands)).transpose()?;
        Ok(Listing { routes, outlines, ..map.with_coordinates(table).into() })
    }
}
