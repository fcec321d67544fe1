//! The true size of a map's cells, on a plane or on an ellipsoid.

use std::sync::Arc;

use super::{Globe, Projected};
use crate::{Error, Result};

/// The size of a map's cells, in a named unit.
#[derive(Clone, Debug)]
pub struct Ground {
    surface: Surface,
    unit: String,
    any_angle: bool,
}

/// What a map lies on.
#[derive(Clone, Debug)]
pub enum Surface {
    /// A plane, with equal rectangular cells.
    Plane {
        /// A cell's extent along its row.
        width: f64,
        /// A cell's extent along its column.
        height: f64,
    },
    /// An ellipsoid, with rows along parallels and columns along meridians.
    Globe(Arc<Globe>),
    /// An ellipsoid, under any other projection: every cell has a shape of its own.
    Projected(Arc<Projected>),
}

/// The lengths of the moves from a cell's centre to its neighbours'. They depend only on the row,
/// and are the same in the mirrored and opposite directions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moves {
    /// Along the row.
    pub across: f64,
    /// To the row below.
    pub down: f64,
    /// To the row below, and one column along.
    pub diagonal: f64,
}

/// The size of the cells of one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellShape {
    /// A cell's area.
    pub area: f64,
    /// The length of the side that it shares with the row above.
    pub top: f64,
    /// The length of the side that it shares with the row below.
    pub bottom: f64,
    /// The length of each other side.
    pub side: f64,
}

impl Ground {
    fn new(surface: Surface, unit: impl Into<String>) -> Self {
        Self { surface, unit: unit.into(), any_angle: false }
    }

    /// A plane of cells `width` by `height`, which must be from 1e-20 to 1e20.
    pub fn plane(width: f64, height: f64, unit: impl Into<String>) -> Result<Self> {
        match [width, height].into_iter().find(|size| !(1e-20..=1e20).contains(size)) {
            Some(size) => Err(Error::wrong_call(format!(
                "a cell size must be above zero (from 1e-20 to 1e20), not {size:?}"
            ))),
            None => Ok(Self::new(Surface::Plane { width, height }, unit)),
        }
    }

    /// An ellipsoid, measured in metres.
    pub fn globe(globe: Globe) -> Self {
        Self::new(Surface::Globe(Arc::new(globe)), "m")
    }

    /// A projected map of an ellipsoid, measured in metres.
    pub fn projected(projected: Projected) -> Self {
        Self::new(Surface::Projected(Arc::new(projected)), "m")
    }

    /// The same ground, on which walks head in any direction rather than make eight moves. Gaps,
    /// areas and straight distances stay as they are.
    pub fn at_any_angle(self) -> Self {
        Self { any_angle: true, ..self }
    }

    /// Whether walks head in any direction.
    pub fn is_any_angle(&self) -> bool {
        self.any_angle
    }

    /// What the map lies on.
    #[inline]
    pub fn surface(&self) -> &Surface {
        &self.surface
    }

    /// The name of the unit of length.
    pub fn unit(&self) -> &str {
        &self.unit
    }

    /// The distance between the centres of two cells in these rows, so many columns apart. Rows do
    /// not settle that on a [`Projected`] surface, where this, the moves and the shapes are NaN.
    pub fn distance(&self, row_a: u32, row_b: u32, cols_apart: u32) -> f64 {
        match &self.surface {
            Surface::Plane { width, height } => {
                let (across, down) =
                    (width * f64::from(cols_apart), height * f64::from(row_a.abs_diff(row_b)));
                (across * across + down * down).sqrt()
            }
            Surface::Globe(globe) => globe.between_centres(row_a, row_b, cols_apart.into()),
            Surface::Projected(_) => f64::NAN,
        }
    }

    /// The moves from a cell of `row`. On a globe's last row, the downward ones stay in the row.
    pub fn moves(&self, row: u32) -> Moves {
        let below = match &self.surface {
            Surface::Plane { .. } | Surface::Projected(_) => row + 1,
            Surface::Globe(globe) => (row + 1).min(globe.rows() - 1),
        };
        Moves {
            across: self.distance(row, row, 1),
            down: self.distance(row, below, 0),
            diagonal: self.distance(row, below, 1),
        }
    }

    /// The size of the cells of `row`.
    pub fn cell_shape(&self, row: u32) -> CellShape {
        match self.surface {
            Surface::Plane { width, height } => {
                CellShape { area: width * height, top: width, bottom: width, side: height }
            }
            Surface::Globe(ref globe) => globe.cell_shape(row),
            Surface::Projected(_) => {
                CellShape { area: f64::NAN, top: f64::NAN, bottom: f64::NAN, side: f64::NAN }
            }
        }
    }
}

impl Default for Ground {
    /// Square cells of size 1, in the unit "cells".
    fn default() -> Self {
        Self::new(Surface::Plane { width: 1.0, height: 1.0 }, "cells")
    }
}
