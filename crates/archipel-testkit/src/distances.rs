//! Distances to land, by trying every land cell.

use archipel::{Cell, Metric, Surface};
use geographiclib_rs::{Geodesic, InverseGeodesic};

use crate::Map;

/// The distance between two cells' centres, whatever lies between.
pub fn between(map: &Map, metric: &Metric, a: Cell, b: Cell) -> f64 {
    let (down, direct) = (a.row.abs_diff(b.row), a.col.abs_diff(b.col));
    let across = if map.grid.wrap { direct.min(map.grid.cols - direct) } else { direct };
    let Metric::Euclidean(ground) = metric else {
        return map.grid.connectivity.steps(down, across).into();
    };
    match ground.surface() {
        Surface::Plane { width, height } => {
            ((width * f64::from(across)).powi(2) + (height * f64::from(down)).powi(2)).sqrt()
        }
        Surface::Projected(projected) => {
            projected.distance([a.row.into(), a.col.into()], [b.row.into(), b.col.into()])
        }
        Surface::Globe(globe) => {
            let (equatorial, polar) = globe.radii();
            let (from, to) = (globe.centre(a.row).latitude, globe.centre(b.row).latitude);
            let degrees = f64::from(across) * globe.column_degrees();
            Geodesic::new(equatorial, 1.0 - polar / equatorial).inverse(from, 0.0, to, degrees)
        }
    }
}

/// The distance from `cell` to each island, in their order. `labels` are from [`Map::labels`].
pub fn to_islands(map: &Map, metric: &Metric, labels: &(Vec<u32>, u32), cell: Cell) -> Vec<f64> {
    let mut distances = vec![f64::INFINITY; labels.1 as usize];
    for land in map.land() {
        let least = &mut distances[labels.0[map.index(land)] as usize - 1];
        *least = least.min(between(map, metric, cell, land));
    }
    distances
}
