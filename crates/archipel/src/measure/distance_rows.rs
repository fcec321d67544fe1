//! A raster of distances, however they are measured, to be taken a band of rows at a time.

use crate::{DistanceMap, Islands, Metric, Result};

/// The type of a raster's cells, each of which takes 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DistanceType {
    /// Steps, where every cell is reached.
    U32,
    /// Steps, and -1 where a cell is not reached.
    I32,
    /// Lengths or costs, and infinity where a cell is not reached.
    F32,
}

/// A distance for each cell of a map, and perhaps its nearest island.
pub trait DistanceRows: Send + Sync {
    /// The type of the distances.
    fn distance_type(&self) -> DistanceType;

    /// Whether some cells may be unreached, so that a file needs a value for nodata.
    fn may_be_unreached(&self) -> bool {
        false
    }

    /// The rows to ask for at a time, for each thread.
    fn band_rows(&self) -> u32;

    /// Writes the bits of the distances of whole rows, from `first_row` on, and their islands into
    /// `nearest` if those were prepared.
    fn fill(&self, first_row: u32, bits: &mut [u32], nearest: Option<&mut [u32]>) -> Result<()>;
}

/// Each cell's straight distance to land, as a [`DistanceMap`] gives it, and `with_nearest` its island.
pub fn straight_distances<'a>(
    islands: &'a Islands,
    metric: &Metric,
    with_nearest: bool,
) -> Result<Box<dyn DistanceRows + 'a>> {
    let prepare = if with_nearest { DistanceMap::with_nearest } else { DistanceMap::new };
    Ok(Box::new(prepare(islands, metric)?))
}

impl DistanceRows for DistanceMap<'_> {
    fn distance_type(&self) -> DistanceType {
        if self.is_in_steps() { DistanceType::U32 } else { DistanceType::F32 }
    }

    fn may_be_unreached(&self) -> bool {
        self.has_unreached()
    }

    fn band_rows(&self) -> u32 {
        self.band_rows()
    }

    fn fill(&self, first_row: u32, bits: &mut [u32], nearest: Option<&mut [u32]>) -> Result<()> {
        self.fill_bits(first_row, bits, nearest)
    }
}
