//! A row for each linked pair of islands.

use archipel::{Link, Metric, Opt, Table};

use super::{Listing, Request};
use crate::{Job, Length, Map, Result};

/// The table of links.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Links {
    /// Every pair whose gap is at most this.
    Within(Length),
    /// The cheapest set of pairs that joins all the islands of each class.
    Spanning,
}

impl Links {
    /// The same choice, with its distance in the metric's unit.
    pub fn under(self, metric: &Metric) -> Result<archipel::Links> {
        Ok(match self {
            Self::Within(distance) => archipel::Links::Within(distance.under(metric, Opt::Within)?),
            Self::Spanning => archipel::Links::Spanning,
        })
    }

    /// The same choice on `map`, where with costs its distance is a cost.
    pub fn on(self, map: &Map) -> Result<archipel::Links> {
        match self {
            Self::Within(size) => map.gap_size(size, Opt::Within).map(archipel::Links::Within),
            Self::Spanning => Ok(archipel::Links::Spanning),
        }
    }

    /// The links as typed rows.
    pub fn find(self, map: &Map) -> Result<Vec<Link>> {
        let which = self.on(map)?;
        if let Some(costs) = map.land_and_costs()? {
            let routes = costs.links(map.gap_rule(), which, false)?;
            return Ok(routes.iter().map(|routed| routed.link).collect());
        }
        Ok(match map.volume() {
            Some(volume) => volume.links(map.gap_rule(), which)?,
            None => archipel::find_links(map.islands(), map.metric(), map.gap_rule(), which)?,
        })
    }
}

impl Request for Links {
    type Answer<'a> = Listing;

    fn job(&self) -> Result<Job> {
        if let Self::Within(distance) = self {
            distance.checked(Opt::Within)?;
        }
        Ok(Job::new("links", Job::GAPS).on_volumes())
    }

    fn run(&self, map: &Map) -> Result<Listing> {
        if let Some(costs) = map.land_and_costs()? {
            return Listing::of_routes(costs.links(map.gap_rule(), self.on(map)?, true)?, map);
        }
        let table = Table::of_links(map.islands().numbering(), &self.find(map)?, map.work())?;
        Ok(map.with_coordinates(table).into())
    }
}
