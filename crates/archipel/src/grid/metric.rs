//! How lengths and areas are measured.

use crate::{Error, Grid, Ground, Projected, Result, Surface};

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

    /// The size of the cells, unless lengths are steps.
    pub fn ground(&self) -> Option<&Ground> {
        match self {
            Self::Steps => None,
            Self::Euclidean(ground) => Some(ground),
        }
    }

    /// The projected surface that lengths are measured on, if they are.
    pub fn projected(&self) -> Option<&Projected> {
        match self.ground()?.surface() {
            Surface::Projected(projected) => Some(projected),
            _ => None,
        }
    }

    /// Fails if the metric does not fit the map.
    pub(crate) fn check(&self, grid: Grid) -> Result<()> {
        let Self::Euclidean(ground) = self else { return Ok(()) };
        if let Some(projected) = self.projected()
            && let [rows, cols] = projected.size()
            && [rows, cols] != [grid.rows, grid.cols]
        {
            return Err(Error::wrong_call(format!(
                "the projection has {rows} rows and {cols} columns, and the map {} and {}",
                grid.rows, grid.cols
            )));
        }
        let Surface::Globe(globe) = ground.surface() else { return Ok(()) };
        let (made_for, rows) = (globe.rows(), grid.rows);
        if made_for != rows && grid.cells() > 0 {
            return Err(Error::wrong_call(format!(
                "the globe has {made_for} rows, and the map {rows}"
            )));
        }
        // A map with cell centres on both 180° meridians repeats one column, which does no harm.
        let span = f64::from(grid.cols) * globe.column_degrees();
        if span > 360.0 + 1.5 * globe.column_degrees() {
            return Err(Error::unusable(format!(
                "the map spans {span}° of longitude, so it covers some ground twice"
            )));
        }
        Ok(())
    }
}
