//! Whether a second raster lies on the map's grid.

use std::fmt;

use archipel::{Opt, message};

use crate::{Error, Georeference, Result};

/// How far apart, in cells, the corners of two grids may be. Files round their coordinates.
const SLACK: f64 = 0.05;

/// A raster's rows and columns, and where it lies if it says.
#[derive(Clone, Copy)]
pub(crate) struct Extent<'a> {
    pub shape: [u64; 2],
    pub place: Option<&'a Georeference>,
}

impl Extent<'_> {
    /// Fails unless the raster that `option` gives has this map's shape, and its place if both
    /// have one.
    pub fn check_same(self, other: Extent, option: Opt) -> Result<()> {
        let is_empty = |extent: Extent| extent.shape.contains(&0);
        let places = self.place.zip(other.place);
        if (is_empty(self) && is_empty(other))
            || (self.shape == other.shape
                && places.is_none_or(|(own, other)| self.lies_alike(own, other)))
        {
            return Ok(());
        }
        Err(Error::unusable(message![
            option,
            format!(
                " is on another grid than the map, so resample it first: it has {other}, and the map has {self}"
            ),
        ]))
    }

    fn lies_alike(self, own: &Georeference, other: &Georeference) -> bool {
        let [rows, cols] = self.shape.map(|count| count as f64 - 0.5);
        let apart =
            |[x, y]: [f64; 2], [other_x, other_y]: [f64; 2]| (x - other_x).hypot(y - other_y);
        let cell =
            [[1.0, 0.0], [0.0, 1.0]].map(|[row, col]| apart(own.xy(0.0, 0.0), own.xy(row, col)));
        let is_shared = |[row, col]: [f64; 2]| {
            apart(own.xy(row, col), other.xy(row, col)) <= SLACK * cell[0].min(cell[1])
        };
        // The same coordinates in another system are another place. Datums differ by less than this.
        let middles = self.middle(own).zip(self.middle(other));
        [[-0.5, -0.5], [-0.5, cols], [rows, -0.5]].into_iter().all(is_shared)
            && middles.is_none_or(|(own, other)| apart(own, other) < 0.01)
    }

    /// The longitude and latitude of the middle, if they are known.
    fn middle(self, place: &Georeference) -> Option<[f64; 2]> {
        let [row, col] = self.shape.map(|count| count as f64 / 2.0 - 0.5);
        place.lon_lat().ok()?.at(row, col).ok()
    }
}

impl fmt::Display for Extent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} rows and {} columns", self.shape[0], self.shape[1])?;
        let Some(place) = self.place else { return Ok(()) };
        let [a, b, x, d, e, y] = place.transform();
        write!(f, " of {} by {} from {x},{y}", a.hypot(d), b.hypot(e))?;
        match self.middle(place) {
            Some([east, north]) => write!(f, " (around longitude {east:.2}, latitude {north:.2})"),
            None => Ok(()),
        }
    }
}
