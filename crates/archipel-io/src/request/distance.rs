//! A distance for each cell.

use archipel::{DistanceMap, DistanceRows, DistanceType, Grouping, Opt, message};

use super::Request;
use crate::{Error, Job, Length, Map, Result};

/// Each cell's distance to the nearest land.
#[derive(Clone, Debug, Default)]
pub struct Distance {
    /// Whether to give the number of that land's island too.
    pub nearest: bool,
    /// Cells beyond this are unreached.
    pub within: Option<Length>,
    /// Whether to give each land cell's distance to the outside of its island instead.
    pub inside: bool,
}

impl Request for Distance {
    type Answer<'a> = Box<dyn DistanceRows + 'a>;

    fn job(&self) -> Result<Job> {
        self.within.map(|within| within.checked(Opt::Within)).transpose()?;
        Ok(match self.nearest {
            true if self.inside => {
                return Err(Error::wrong_call(message![Opt::Inside, " has no nearest islands"]));
            }
            false if self.inside => Job::new("distance inside islands", &[]).on_volumes(),
            true => Job::new("nearest", &[Opt::Cost]).on_volumes(),
            false => {
                Job { grouping: Grouping::Whole, ..Job::new("distance", &[Opt::Cost]).on_volumes() }
            }
        })
    }

    fn run<'a>(&self, map: &'a Map) -> Result<Self::Answer<'a>> {
        let within = self.within.map(|within| map.gap_size(within, Opt::Within)).transpose()?;
        let straight = || match map.volume() {
            Some(volume) if self.inside => volume.distances_inside(),
            Some(volume) => volume.distances(),
            None if self.inside => {
                Ok(Box::new(DistanceMap::inside(map.islands(), map.metric())?) as _)
            }
            None => archipel::straight_distances(map.islands(), map.metric(), self.nearest),
        };
        let rows = match (map.land_and_costs()?, within) {
            (Some(costs), _) => costs.distances(within.unwrap_or(f64::INFINITY), self.nearest)?,
            (None, Some(within)) => archipel::within_distance(straight()?, within)?,
            (None, None) => straight()?,
        };
        let values = self.nearest.then(|| map.islands().numbering().raster_values()).transpose()?;
        Ok(match values.flatten() {
            Some(values) => Box::new(OfObjects { rows, values }),
            None => rows,
        })
    }
}

/// Distances whose nearest islands are objects, which are known by their values.
struct OfObjects<'a> {
    rows: Box<dyn DistanceRows + 'a>,
    values: Vec<u32>,
}

impl DistanceRows for OfObjects<'_> {
    fn distance_type(&self) -> DistanceType {
        self.rows.distance_type()
    }

    fn may_be_unreached(&self) -> bool {
        self.rows.may_be_unreached()
    }

    fn band_rows(&self) -> u32 {
        self.rows.band_rows()
    }

    fn fill(
        &self,
        first_row: u32,
        bits: &mut [u32],
        mut nearest: Option<&mut [u32]>,
    ) -> archipel::Result<()> {
        self.rows.fill(first_row, bits, nearest.as_deref_mut())?;
        for island in nearest.into_iter().flatten().filter(|island| **island > 0) {
            *island = self.values[*island as usize - 1];
        }
        Ok(())
    }
}
