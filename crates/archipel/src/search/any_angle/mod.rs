//! Shortest lines over land, heading in any direction.
//!
//! Such a line bends only at the shore's corners. [`Strips`] holds the land as the runs of each
//! column, which are convex on a plane and on a globe, since meridians are geodesics. A
//! [`Search`] takes the corners in order of distance, and from each follows a cone of sight lines
//! from run to run. A [`Geometry`] says where sight lines go and how long they are, and `trace`
//! turns the bends into points and cells.

mod geometry;
mod globe;
mod projected;
mod search;
mod strips;
mod trace;

pub(crate) use geometry::{Geometry, Plane, Point};
pub(crate) use globe::Geodesics;
pub(crate) use projected::Relayed;
pub(crate) use search::{Arrival, Search, Source, View};
pub(crate) use strips::Strips;
pub(crate) use trace::Leg;

use crate::{Grid, Metric, Result, Surface, Work};

/// The geometry of any surface.
pub(crate) enum AnyGeometry {
    Plane(Plane),
    Globe(Geodesics),
    Projected(Relayed),
}

/// Evaluates an expression with the geometry that an [`AnyGeometry`] holds.
macro_rules! with_geometry {
    ($any:expr, $geometry:ident => $body:expr) => {
        match $any {
            AnyGeometry::Plane($geometry) => $body,
            AnyGeometry::Globe($geometry) => $body,
            AnyGeometry::Projected($geometry) => $body,
        }
    };
}
pub(crate) use with_geometry;

impl AnyGeometry {
    /// The geometry of a metric, if its walks head in any direction.
    pub fn of(metric: &Metric, grid: Grid, work: &Work) -> Result<Option<Self>> {
        let Some(ground) = metric.ground().filter(|ground| ground.is_any_angle()) else {
            return Ok(None);
        };
        metric.check(grid)?;
        Ok(Some(match ground.surface() {
            Surface::Plane { width, height } => Self::Plane(Plane::new(*width, *height)),
            Surface::Globe(globe) => Self::Globe(Geodesics::new(globe, grid, work)?),
            Surface::Projected(projected) => Self::Projected(Relayed::new(projected, grid)),
        }))
    }
}
