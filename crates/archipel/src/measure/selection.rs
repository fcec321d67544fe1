//! Leaving out land that is too small, or too near its edge.

use crate::{DistanceMap, Ground, Grouping, Islands, Metric, Result, shapes};

/// Room for rounding, so that an area or a distance equal to the limit passes.
const AREA_ROUNDING: f64 = 1e-9;
const DISTANCE_ROUNDING: f64 = 1e-6;

/// The islands whose area under `metric` is at least `least`, numbered from 1 in the same order.
///
/// ```
/// use archipel::{Islands, Metric, Rules, with_min_area};
///
/// let islands = Islands::from_cells(&[1u8, 0, 1, 1], 4, &Rules::default())?;
/// assert_eq!(with_min_area(&islands, &Metric::Steps, 2.0)?.labels()?, [0, 0, 1, 1]);
/// # Ok::<(), archipel::Error>(())
/// ```
pub fn with_min_area(islands: &Islands, metric: &Metric, least: f64) -> Result<Islands> {
    let shapes = shapes(islands, metric)?;
    islands.retain(&|island| has_area(shapes[island as usize - 1].area, least))
}

pub(crate) fn has_area(area: f64, least: f64) -> bool {
    area >= least * (1.0 - AREA_ROUNDING)
}

/// The islands of the land cells whose centres lie at least `radius`, in a straight line, from the
/// centre of every cell off land. The map's border does not count.
///
/// ```
/// use archipel::{Ground, Islands, Rules, with_clearance};
///
/// let islands = Islands::from_cells(&[1u8, 1, 1, 0, 1], 5, &Rules::default())?;
/// assert_eq!(with_clearance(&islands, &Ground::default(), 2.0)?.labels()?, [1, 1, 0, 0, 0]);
/// # Ok::<(), archipel::Error>(())
/// ```
pub fn with_clearance(islands: &Islands, ground: &Ground, radius: f64) -> Result<Islands> {
    let cols = islands.grid().cols as usize;
    let sea = islands.relabel(Grouping::Whole, crate::strip_height(cols) as u32, &|_, cells| {
        cells.iter_mut().for_each(|cell| *cell = u32::from(*cell == 0));
        Ok(())
    })?;
    if sea.count() == 0 {
        return Ok(islands.clone());
    }
    let metric = Metric::Euclidean(ground.clone());
    let to_sea = DistanceMap::new(&sea, &metric)?;
    let least = (radius * (1.0 - DISTANCE_ROUNDING)) as f32;
    let clear = islands.relabel(Grouping::ByClass, to_sea.band_rows(), &|rows, cells| {
        let mut distances = vec![0f32; cells.len()];
        to_sea.fill(rows.start, &mut distances, None)?;
        for (cell, distance) in cells.iter_mut().zip(distances) {
            *cell = if distance < least { 0 } else { *cell };
        }
        Ok(())
    })?;
    if islands.numbering().are_objects() { clear.into_objects() } else { Ok(clear) }
}
