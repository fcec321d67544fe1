//! The longest shortest walk.

use super::{Line, LineKind, Request};
use crate::{Job, Map, Result};

/// The longest shortest walk on any island, if there is land.
#[derive(Clone, Copy, Debug, Default)]
pub struct Diameter;

impl Request for Diameter {
    type Answer<'a> = Option<Line>;

    fn job(&self) -> Result<Job> {
        Ok(Job::new("diameter", &[]).on_volumes())
    }

    fn run(&self, map: &Map) -> Result<Option<Line>> {
        let (islands, metric) = (map.islands(), map.metric());
        let found = match map.volume() {
            Some(volume) => volume.diameter()?,
            None => archipel::diameter(islands, metric)?,
        };
        Ok(found.map(|walk| Line {
            kind: LineKind::Diameter(islands.numbering().number(walk.island)),
            length: walk.length,
            unit: metric.unit().into(),
            ends: walk.ends,
            cells: walk.cells,
            route: Vec::new(),
            points: walk.points,
        }))
    }
}
