//! The smallest gap.

use super::{Line, Request};
use crate::{Job, Map, Result};

/// The smallest gap between two islands, if there is one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bridge;

impl Request for Bridge {
    type Answer<'a> = Option<Line>;

    fn job(&self) -> Result<Job> {
        Ok(Job::new("bridge", Job::GAPS).on_volumes())
    }

    fn run(&self, map: &Map) -> Result<Option<Line>> {
        if let Some(costs) = map.land_and_costs()? {
            return Ok(costs.bridge(map.gap_rule())?.map(|routed| Line::of_routed(routed, map)));
        }
        let (islands, metric) = (map.islands(), map.metric());
        let found = match map.volume() {
            Some(volume) => volume.bridge(map.gap_rule())?,
            None => archipel::bridge(islands, metric, map.gap_rule())?,
        };
        Ok(found.map(|bridge| Line::of_bridge(bridge, islands.numbering(), metric.unit())))
    }
}
