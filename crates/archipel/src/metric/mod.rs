//! How lengths and areas are measured.

mod gap_rule;
mod globe;
mod ground;

pub use gap_rule::{Between, GapRule};
pub use globe::{Globe, Parallel};
pub use ground::{CellShape, Ground, Moves, Surface};

use crate::{Error, Grid, Result};

/// How length is measured.
#[derive(Clone, Debug, Default)]
pub enum Metric {
    /// A move to a neighbour costs 1, and a gap is the number of cells that would fill it.
    #[default]
    Steps,
    /// True lengths over the ground.
    Euclidean(Ground),
}

impl Metric {
    /// The name of the unit of length.
    pub fn unit(&self) -> &str {
        match self {
            Self::Steps => "steps",
            Self::Euclidean(ground) => ground.unit(),
        }
    }

    /// Fails if the metric does not fit the map.
    pub(crate) fn check(&self, grid: Grid) -> Result<()> {
        let Self::Euclidean(ground) = self else { return Ok(()) };
        let Surface::Globe(globe) = ground.surface() else { return Ok(()) };
        let (made_for, rows) = (globe.rows(), grid.rows);
        if made_for != rows && grid.cells() > 0 {
            return Err(Error::WrongCall(format!(
                "the globe has {made_for} rows, and the map {rows}"
            )));
        }
        // A map with cell centres on both 180° meridians repeats one column, which does no harm.
        let span = f64::from(grid.cols) * globe.column_degrees();
        if span > 360.0 + 1.5 * globe.column_degrees() {
            return Err(Error::Unusable(format!(
                "the map spans {span}° of longitude, so it covers some ground twice"
            )));
        }
        Ok(())
    }
}
