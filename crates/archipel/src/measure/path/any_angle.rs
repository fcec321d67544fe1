//! Shortest lines between two cells, at any angle.

use super::Path;
use crate::{
    Cell, Grid, Islands, Result, Work,
    search::any_angle::{AnyGeometry, Leg, Search, Strips, with_geometry},
};

/// A map's land, prepared for any number of paths at any angle.
pub(super) struct SightLines {
    grid: Grid,
    geometry: AnyGeometry,
    strips: Strips,
}

impl SightLines {
    /// Prepares the land of every class, in time and space that follow its perimeter.
    pub fn new(land: &Islands, geometry: AnyGeometry, work: &Work) -> Result<Self> {
        let strips = with_geometry!(&geometry, geometry => Strips::of_land(land, geometry, work))?;
        Ok(Self { grid: land.grid(), geometry, strips })
    }

    /// The shortest line between two cells, whose cells and points are listed if it is `traced`.
    pub fn path(
        &self,
        search: &mut Search,
        ends: [Cell; 2],
        traced: bool,
        work: &Work,
    ) -> Result<Option<Path>> {
        with_geometry!(&self.geometry, geometry => {
            Ok(search.between((&self.strips, geometry), ends, work)?.map(|(length, legs)| {
                let legs = if traced { &legs[..] } else { &[] };
                let points = Leg::points(legs, &self.strips, geometry, self.grid);
                Path { length, cells: Leg::cells(legs, &self.strips, geometry), points }
            }))
        })
    }
}
