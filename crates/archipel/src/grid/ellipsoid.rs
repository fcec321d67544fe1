//! Points on an ellipsoid, and the geodesics between them.

use geographiclib_rs::{Geodesic, InverseGeodesic};

use crate::{Error, Result};

/// Up to this angle in radians (32 km on Earth), a chord bent by the mean radius is within one part
/// in 10^7 of the geodesic, and some fifty times faster to compute.
const SHORT_ARC: f64 = 0.005;

/// Metres from the ellipsoid's centre: toward longitude 0, toward 90° east, and toward the north.
pub type Position = [f64; 3];

/// The square of the straight line between two positions.
#[inline(always)]
pub(crate) fn chord_squared(a: Position, b: Position) -> f64 {
    let [x, y, z] = [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
    x * x + y * y + z * z
}

/// A circle of latitude.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parallel {
    /// Geodetic latitude, in degrees.
    pub latitude: f64,
    /// Metres from the axis.
    pub radius: f64,
    /// Metres above the equator's plane.
    pub height: f64,
}

/// The shape of the Earth, or of another body.
#[derive(Clone, Debug)]
pub struct Ellipsoid {
    geodesic: Geodesic,
    /// The square of the least curvature, which is at the poles.
    least_curvature_squared: f64,
}

impl Ellipsoid {
    /// The ellipsoid with this equatorial radius in metres and this flattening.
    pub fn new(equatorial_radius: f64, flattening: f64) -> Result<Self> {
        if !(1.0..1e12).contains(&equatorial_radius) || !(0.0..=0.02).contains(&flattening) {
            return Err(Error::unusable(format!(
                "can't measure on an ellipsoid of radius {equatorial_radius} m and flattening {flattening}"
            )));
        }
        Ok(Self {
            geodesic: Geodesic::new(equatorial_radius, flattening),
            least_curvature_squared: ((1.0 - flattening) / equatorial_radius).powi(2),
        })
    }

    /// The radii at the equator and at the poles, in metres.
    #[inline]
    pub fn radii(&self) -> (f64, f64) {
        (self.geodesic.a, self.geodesic.a * (1.0 - self.geodesic.f))
    }

    /// The position of a longitude and a latitude, in degrees.
    pub fn position(&self, [longitude, latitude]: [f64; 2]) -> Position {
        let (parallel, (sine, cosine)) =
            (self.parallel(latitude), longitude.to_radians().sin_cos());
        [parallel.radius * cosine, parallel.radius * sine, parallel.height]
    }

    /// The longitude and latitude of a position, in degrees.
    pub fn lon_lat(&self, [x, y, z]: Position) -> [f64; 2] {
        let radius = (x * x + y * y).sqrt() * (1.0 - self.eccentricity_squared());
        [y.atan2(x).to_degrees(), z.atan2(radius).to_degrees()]
    }

    /// The geodesic between two positions, in metres. It takes a few nanoseconds up to 32 km on
    /// Earth, and a microsecond beyond.
    #[inline]
    pub fn distance(&self, a: Position, b: Position) -> f64 {
        self.short_arc(chord_squared(a, b)).unwrap_or_else(|| {
            // In one order, so that there and back are the same to the last digit.
            let [a, b] = if a < b { [a, b] } else { [b, a] }.map(|end| self.lon_lat(end));
            self.long_arc(a[1], b[1], b[0] - a[0])
        })
    }

    /// The geodesic over a chord, if that is short.
    #[inline(always)]
    pub(crate) fn short_arc(&self, chord_squared: f64) -> Option<f64> {
        let angle_squared = chord_squared / self.geodesic.a.powi(2);
        (angle_squared <= SHORT_ARC * SHORT_ARC)
            .then(|| chord_squared.sqrt() * (1.0 + angle_squared / 24.0))
    }

    /// The geodesic between two latitudes, so many degrees of longitude apart.
    pub(crate) fn long_arc(&self, from: f64, to: f64, degrees_apart: f64) -> f64 {
        self.geodesic.inverse(from, 0.0, to, degrees_apart)
    }

    /// At most the squared geodesic over a chord.
    #[inline(always)]
    pub(crate) fn least_arc_squared(&self, chord_squared: f64) -> f64 {
        // No geodesic bends less than a circle of the greatest radius of curvature, at the poles.
        let bend = chord_squared * self.least_curvature_squared;
        chord_squared
            * (1.0 - 1e-9 + bend * (1.0 / 12.0 + bend * (1.0 / 90.0 + bend * (1.0 / 560.0))))
    }

    /// The area between two latitudes, for each radian of longitude. The differences are taken
    /// before rounding can cancel them, so that thin rows at the poles keep their digits.
    pub(crate) fn zone_area(&self, from: f64, to: f64) -> f64 {
        let e2 = self.eccentricity_squared();
        let (a, b) = (from.to_radians().sin(), to.to_radians().sin());
        let rise =
            2.0 * (0.5 * (from + to)).to_radians().cos() * (0.5 * (to - from)).to_radians().sin();
        let rational = rise * (1.0 + e2 * a * b) / ((1.0 - e2 * a * a) * (1.0 - e2 * b * b));
        let ratio = rise / (1.0 - e2 * a * b);
        let inverse = if e2 > 0.0 { (e2.sqrt() * ratio).atanh() / e2.sqrt() } else { ratio };
        (0.5 * self.radii().1.powi(2) * (rational + inverse)).abs()
    }

    /// The parallel at a latitude, which is cut at the poles.
    pub(crate) fn parallel(&self, latitude: f64) -> Parallel {
        let latitude =
            if latitude.abs() > 90.0 - 1e-12 { 90f64.copysign(latitude) } else { latitude };
        let (sine, cosine) = latitude.to_radians().sin_cos();
        let e2 = self.eccentricity_squared();
        let normal = self.geodesic.a / (1.0 - e2 * sine * sine).sqrt();
        let radius = if latitude.abs() == 90.0 { 0.0 } else { normal * cosine };
        Parallel { latitude, radius, height: normal * (1.0 - e2) * sine }
    }

    pub(crate) fn eccentricity_squared(&self) -> f64 {
        self.geodesic.f * (2.0 - self.geodesic.f)
    }
}
