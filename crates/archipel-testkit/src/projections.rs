//! Maps in projections of a sphere, whose true positions are known in closed form.

use std::f64::consts::{FRAC_PI_2, PI, SQRT_2};

use archipel::{Cell, Ellipsoid, Ground, Projected, Work};
use geographiclib_rs::{Geodesic, InverseGeodesic};

use crate::Map;

/// The radius of the sphere that is projected, in metres. Its longitudes and latitudes are then
/// taken as those of WGS 84.
pub const RADIUS: f64 = 6_371_007.181;

/// A kind of projection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Projection {
    /// Sheared toward its outline, and pointed at the poles.
    Sinusoidal,
    /// An ellipse.
    Mollweide,
    /// Lambert's azimuthal equal-area about the north pole: a disc.
    Polar,
    /// Sinusoidal in two lobes, which part at the equator.
    Interrupted,
}

/// A map in a [`Projection`].
#[derive(Clone, Copy, Debug)]
pub struct ProjectedMap {
    /// Its projection.
    pub projection: Projection,
    /// Its rows and columns.
    pub size: [u32; 2],
    /// Its left, top, right and bottom edges, in radii.
    pub bounds: [f64; 4],
}

impl Projection {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Sinusoidal, Self::Mollweide, Self::Polar, Self::Interrupted];

    /// A map of the whole Earth.
    pub fn world(self, rows: u32, cols: u32) -> ProjectedMap {
        let (x, y) = match self {
            Self::Sinusoidal | Self::Interrupted => (PI, FRAC_PI_2),
            Self::Mollweide => (2.0 * SQRT_2, SQRT_2),
            Self::Polar => (2.0, 2.0),
        };
        ProjectedMap { projection: self, size: [rows, cols], bounds: [-x, y, x, -y] }
    }

    /// A map of square cells of so many metres, centred on `[x, y]` in radii. In sinusoidal,
    /// `[1.8, 0.62]` is Korea.
    pub fn region(self, rows: u32, cols: u32, [x, y]: [f64; 2], cell: f64) -> ProjectedMap {
        let [down, across] = [rows, cols].map(|cells| f64::from(cells) * cell / RADIUS / 2.0);
        let bounds = [x - across, y + down, x + across, y - down];
        ProjectedMap { projection: self, size: [rows, cols], bounds }
    }

    fn invert(self, x: f64, y: f64) -> Option<[f64; 2]> {
        let (longitude, latitude) = match self {
            Self::Sinusoidal => (x / y.cos(), y),
            Self::Mollweide => {
                let angle = (y / SQRT_2).asin();
                let latitude = ((2.0 * angle + (2.0 * angle).sin()) / PI).asin();
                (PI * x / (2.0 * SQRT_2 * angle.cos()), latitude)
            }
            Self::Polar => (x.atan2(-y), FRAC_PI_2 - 2.0 * (x.hypot(y) / 2.0).asin()),
            Self::Interrupted => {
                let middle = FRAC_PI_2.copysign(x);
                let offset = (x - middle) / y.cos();
                (if offset.abs() <= FRAC_PI_2 { middle + offset } else { f64::NAN }, y)
            }
        };
        (longitude.abs() <= PI && latitude.abs() <= FRAC_PI_2)
            .then(|| [longitude.to_degrees(), latitude.to_degrees()])
    }
}

impl ProjectedMap {
    /// The longitude and latitude of a fractional row and column, unless that is off the Earth.
    pub fn lon_lat(&self, [row, col]: [f64; 2]) -> Option<[f64; 2]> {
        let [left, top, right, bottom] = self.bounds;
        let x = left + (right - left) * (col + 0.5) / f64::from(self.size[1]);
        self.projection.invert(x, top + (bottom - top) * (row + 0.5) / f64::from(self.size[0]))
    }

    /// The true geodesic between two points, or infinity if either is off the Earth.
    pub fn distance(&self, a: [f64; 2], b: [f64; 2]) -> f64 {
        let ends = self.lon_lat(a).zip(self.lon_lat(b));
        ends.map_or(f64::INFINITY, |(a, b)| Geodesic::wgs84().inverse(a[1], a[0], b[1], b[0]))
    }

    /// A map of this size, less its land that is off the Earth.
    pub fn clip(&self, map: &Map) -> Map {
        let is_on_earth = |row: u32, col: u32| self.lon_lat([row.into(), col.into()]).is_some();
        let value = |row, col| map.at(Cell::new(row, col)) * u8::from(is_on_earth(row, col));
        Map::from_fn(self.size[0], self.size[1], value).with(map.grid.connectivity, false)
    }

    /// The map on the ellipsoid.
    pub fn projected(self) -> Projected {
        let wgs84 = Ellipsoid::new(6_378_137.0, 1.0 / 298.257_223_563).unwrap();
        let lon_lat = move |row, col| self.lon_lat([row, col]);
        Projected::new(wgs84, self.size[0], self.size[1], lon_lat, &Work::default()).unwrap()
    }

    /// The map's ground.
    pub fn ground(self) -> Ground {
        Ground::projected(self.projected())
    }
}
