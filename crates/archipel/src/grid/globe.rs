//! Lengths and areas on an ellipsoid.

use super::{CellShape, Ellipsoid, Parallel};
use crate::{Error, Grid, Result};

impl Parallel {
    /// The square of the straight line, through the ellipsoid, to a point on `other` whose
    /// longitude differs by an angle of this [`haversine`](Globe::haversine).
    #[inline]
    pub(crate) fn chord_squared(&self, other: &Self, haversine: f64) -> f64 {
        let (outward, upward) = (self.radius - other.radius, self.height - other.height);
        outward * outward + upward * upward + 4.0 * (self.radius * other.radius) * haversine
    }
}

/// A grid on an ellipsoid whose rows follow parallels and whose columns are evenly spaced in
/// longitude: a longitude/latitude or a Mercator map.
#[derive(Clone, Debug)]
pub struct Globe {
    ellipsoid: Ellipsoid,
    column_degrees: f64,
    least_row_length: f64,
    /// The rows' edges and centres in turn, from the first row's outer edge.
    parallels: Vec<Parallel>,
}

impl Globe {
    /// The most rows that a map on a globe may have: one every 0.6 m from pole to pole.
    pub const MAX_ROWS: u32 = 1 << 25;

    /// A grid of `rows` rows and of columns `column_degrees` wide, on the ellipsoid with this
    /// equatorial radius in metres and this flattening.
    ///
    /// `latitude` gives the degrees at a position counted in rows: 0 is the first row's outer edge
    /// and 0.5 its centre. It may rise or fall. Edges past a pole are cut there.
    pub fn new(
        equatorial_radius: f64,
        flattening: f64,
        rows: u32,
        column_degrees: f64,
        latitude: impl Fn(f64) -> f64,
    ) -> Result<Self> {
        let refuse = |cause: String| Err(Error::unusable(cause));
        let ellipsoid = Ellipsoid::new(equatorial_radius, flattening)?;
        if !(1e-12..=360.0).contains(&column_degrees.abs()) {
            return refuse(format!("a column can't be {column_degrees}° wide"));
        }
        if rows > Self::MAX_ROWS {
            return Err(Error::too_large(format!(
                "a map on the globe may have {} rows, and this has {rows}",
                Self::MAX_ROWS
            )));
        }
        for centre in [0.5, f64::from(rows.max(1)) - 0.5].map(&latitude) {
            if centre.is_nan() || centre.abs() > 90.0 + 1e-5 {
                return refuse(format!("a row lies at latitude {centre}°, beyond the pole"));
            }
        }
        let mut globe = Self {
            ellipsoid,
            column_degrees: column_degrees.abs(),
            least_row_length: 0.0,
            parallels: Vec::new(),
        };
        globe.parallels = (0..=2 * rows)
            .map(|half| globe.ellipsoid.parallel(latitude(f64::from(half) / 2.0)))
            .collect();
        let inner = globe.parallels.get(1..2 * rows as usize).unwrap_or_default();
        let chords = inner.windows(3).map(|row| row[0].chord_squared(&row[2], 0.0));
        globe.least_row_length = chords.reduce(f64::min).unwrap_or(0.0).sqrt();
        Ok(globe)
    }

    /// The number of rows.
    pub fn rows(&self) -> u32 {
        (self.parallels.len() / 2) as u32
    }

    /// A column's width in degrees of longitude.
    pub fn column_degrees(&self) -> f64 {
        self.column_degrees
    }

    /// The ellipsoid's radii at the equator and at the poles, in metres.
    pub fn radii(&self) -> (f64, f64) {
        self.ellipsoid.radii()
    }

    /// The ellipsoid that the grid lies on.
    #[inline]
    pub fn ellipsoid(&self) -> &Ellipsoid {
        &self.ellipsoid
    }

    /// Whether a grid wraps, and its last column lies on the meridian of its first.
    pub(crate) fn repeats_a_column(&self, grid: Grid) -> bool {
        grid.wrap && (f64::from(grid.cols) - 1.0 - 360.0 / self.column_degrees).abs() < 0.5
    }

    /// The parallel through the centres of `row`.
    #[inline]
    pub fn centre(&self, row: u32) -> &Parallel {
        &self.parallels[2 * row as usize + 1]
    }

    /// The parallel between `row` and the row before it.
    #[inline]
    pub fn edge(&self, row: u32) -> &Parallel {
        &self.parallels[2 * row as usize]
    }

    /// The squared sine of half the longitude that so many columns span.
    #[inline]
    pub(crate) fn haversine(&self, cols_apart: f64) -> f64 {
        (0.5 * (cols_apart * self.column_degrees).to_radians()).sin().powi(2)
    }

    /// The geodesic, in metres, between cell centres in two rows, so many columns apart.
    pub(crate) fn between_centres(&self, row_a: u32, row_b: u32, cols_apart: f64) -> f64 {
        self.geodesic(self.centre(row_a.min(row_b)), self.centre(row_a.max(row_b)), cols_apart)
    }

    /// The shortest geodesic between the outlines of two cells with so many columns between them.
    pub(crate) fn between_outlines(&self, row_a: u32, row_b: u32, cols_between: f64) -> f64 {
        let (upper, lower) = (row_a.min(row_b), row_a.max(row_b));
        if cols_between <= 0.0 {
            return self.geodesic(self.edge((upper + 1).min(lower)), self.edge(lower), 0.0);
        }
        // Meridians converge, so the shortest line between two sides ends at a corner of one.
        let cosine = 1.0 - 2.0 * self.haversine(cols_between);
        let squash = 1.0 - self.ellipsoid.eccentricity_squared();
        let mut least = f64::INFINITY;
        for (row, other) in [(upper, lower), (lower, upper)] {
            let side = [self.edge(other), self.edge(other + 1)];
            for corner in [self.edge(row), self.edge(row + 1)] {
                let foot = (corner.height / squash).atan2(corner.radius * cosine).to_degrees();
                let on_side = (foot - side[0].latitude) * (foot - side[1].latitude) < 0.0;
                let foot = on_side.then(|| self.ellipsoid.parallel(foot));
                for end in foot.iter().chain(side.into_iter().filter(|_| row == upper)) {
                    least = least.min(self.geodesic(corner, end, cols_between));
                }
            }
        }
        least
    }

    /// The indices of the outermost parallels of a range of rows: of its centres, or its `outlines`.
    #[inline(always)]
    fn limits([top, bottom]: [u32; 2], outlines: bool) -> (usize, usize) {
        let margin = usize::from(outlines);
        (2 * top as usize + 1 - margin, 2 * bottom as usize + 1 + margin)
    }

    /// The least distance from the axis in a range of rows, ends included.
    #[inline(always)]
    pub(crate) fn narrowest(&self, rows: [u32; 2], outlines: bool) -> f64 {
        let (top, bottom) = Self::limits(rows, outlines);
        let (top, bottom) = (self.parallels[top].radius, self.parallels[bottom].radius);
        if top < bottom { top } else { bottom }
    }

    /// The least distance between successive rows' centres, or their inner edges.
    pub(crate) fn least_row_length(&self) -> f64 {
        self.least_row_length
    }

    /// At most the squared geodesic between any cells in two ranges of rows, ends included, that
    /// are so many columns apart or more: between their centres, or their `outlines`.
    #[inline]
    pub(crate) fn lower_bound_squared(
        &self,
        a: [u32; 2],
        b: [u32; 2],
        cols_apart: f64,
        outlines: bool,
    ) -> f64 {
        let radii = self.narrowest(a, outlines) * self.narrowest(b, outlines);
        let (a, b) = (Self::limits(a, outlines), Self::limits(b, outlines));
        // The facing parallels, or one parallel twice where the ranges overlap.
        let lower = a.0.max(b.0);
        let along_meridian =
            self.parallels[a.1.min(b.1).min(lower)].chord_squared(&self.parallels[lower], 0.0);
        // The sine's series, cut where it falls short.
        let half = cols_apart * (0.5 * self.column_degrees.to_radians());
        let square = half * half;
        let sine =
            half * (1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * (1.0 / 5040.0))));
        self.least_arc_squared(along_meridian + 4.0 * radii * (sine * sine))
    }

    /// At most the squared geodesic over a chord.
    #[inline(always)]
    pub(crate) fn least_arc_squared(&self, chord_squared: f64) -> f64 {
        self.ellipsoid.least_arc_squared(chord_squared)
    }

    pub(super) fn cell_shape(&self, row: u32) -> CellShape {
        let (top, bottom) = (self.edge(row), self.edge(row + 1));
        let radians = self.column_degrees.to_radians();
        CellShape {
            area: radians * self.ellipsoid.zone_area(top.latitude, bottom.latitude),
            top: radians * top.radius,
            bottom: radians * bottom.radius,
            side: self.geodesic(top, bottom, 0.0),
        }
    }

    fn geodesic(&self, a: &Parallel, b: &Parallel, cols_apart: f64) -> f64 {
        // From a pole all longitudes are equally far, and must tie exactly.
        let cols_apart = if a.radius * b.radius == 0.0 { 0.0 } else { cols_apart };
        let short = self.ellipsoid.short_arc(a.chord_squared(b, self.haversine(cols_apart)));
        short.unwrap_or_else(|| {
            self.ellipsoid.long_arc(a.latitude, b.latitude, cols_apart * self.column_degrees)
        })
    }
}

#[cfg(test)]
mod tests {
    use geographiclib_rs::{Geodesic, InverseGeodesic};

    use super::*;

    fn earth(rows: u32) -> Globe {
        let step = 180.0 / f64::from(rows);
        Globe::new(6_378_137.0, 1.0 / 298.257_223_563, rows, step, |row| 90.0 - row * step).unwrap()
    }

    #[test]
    fn the_cells_add_up_to_the_area_of_wgs84() {
        for rows in [1, 7, 21_600] {
            let globe = earth(rows);
            let area: f64 =
                (0..rows).map(|row| globe.cell_shape(row).area * f64::from(2 * rows)).sum();
            assert!((area / 5.100_656_217_240_886e14 - 1.0).abs() < 1e-11, "{area}");
        }
    }

    #[test]
    fn short_lines_agree_with_the_full_geodesic() {
        let globe = earth(21_600);
        for row in (0..21_500).step_by(430) {
            for (down, across) in
                [(0, 1), (1, 0), (33, 0), (0, 33), (20, 25), (3, 900), (0, 21_600)]
            {
                let (from, to) = (globe.centre(row).latitude, globe.centre(row + down).latitude);
                let full: f64 = Geodesic::wgs84().inverse(from, 0.0, to, f64::from(across) / 120.0);
                let fast = globe.between_centres(row, row + down, across.into());
                assert!((fast / full - 1.0).abs() < 1e-7, "{row} {down} {across}");
            }
        }
    }

    #[test]
    fn outlines_are_as_near_as_their_nearest_sampled_points() {
        let globe = earth(18);
        let side =
            |row| (0..=40).map(move |i| 90.0 - 10.0 * (f64::from(row) + f64::from(i) / 40.0));
        for (a, b, cols) in
            [(2, 2, 1), (3, 2, 3), (5, 2, 6), (8, 9, 2), (1, 12, 15), (14, 15, 4), (4, 7, 0)]
        {
            let line = |from, to| Geodesic::wgs84().inverse(from, 0.0, to, f64::from(cols) * 10.0);
            let sampled = side(a)
                .flat_map(|from| side(b).map(move |to| line(from, to)))
                .fold(f64::MAX, f64::min);
            let ratio = globe.between_outlines(a, b, cols.into()) / sampled;
            assert!((0.9999..1.000_000_1).contains(&ratio), "{a} {b} {cols}: {ratio}");
        }
    }
}
