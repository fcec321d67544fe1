//! Whether a projection's plane is true enough to measure on.

use archipel::Ellipsoid;

use super::Georeference;
use super::projection::Projection;

/// How far from 1 the scale may be, anywhere and in any direction.
const MOST_ERROR: f64 = 0.02;

/// The samples along each side of the map. Scale changes over hundreds of kilometres.
const SAMPLES: u32 = 9;

/// The step over which scale is measured, as a share of the radius: about 60 m.
const STEP: f64 = 1e-5;

impl Georeference {
    /// Whether the whole map is on the Earth and within 2 % of true scale.
    pub(super) fn is_true_to_scale(
        &self,
        projection: &Projection,
        ellipsoid: &Ellipsoid,
        metres_per_unit: f64,
        [rows, cols]: [u32; 2],
    ) -> bool {
        let along = |count: u32| {
            let last = f64::from(count.saturating_sub(1));
            (0..SAMPLES).map(move |sample| last * f64::from(sample) / f64::from(SAMPLES - 1))
        };
        let metres = STEP * ellipsoid.radii().0;
        let step = metres / metres_per_unit;
        let is_true_at = |[x, y]: [f64; 2]| {
            let position = |point| Some(ellipsoid.position(projection.inverse(point)?));
            let here = position([x, y])?;
            let slope = |to| position(to).map(|to| [0, 1, 2].map(|i| (to[i] - here[i]) / metres));
            let scales = extreme_scales(slope([x + step, y])?, slope([x, y + step])?);
            Some(scales.iter().all(|scale| (scale - 1.0).abs() <= MOST_ERROR))
        };
        along(rows).all(|row| along(cols).all(|col| is_true_at(self.xy(row, col)) == Some(true)))
    }
}

/// The semi-axes of Tissot's indicatrix, from the ground that a metre along each axis covers.
fn extreme_scales(x: [f64; 3], y: [f64; 3]) -> [f64; 2] {
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let mean = dot(x, x).midpoint(dot(y, y));
    let spread = (dot(x, x) - mean).hypot(dot(x, y));
    [mean + spread, mean - spread].map(|squared| squared.sqrt().recip())
}
