//! From a system's coordinates to longitude and latitude on its own datum.

use std::f64::consts::{FRAC_PI_2, PI};

use proj4rs::Proj;
use proj4rs::errors::Error;

use super::proj::ProjString;
use super::world;

/// Projections in which `x` is linear in longitude, and `y` depends on latitude alone.
const CYLINDRICAL: [&str; 6] = ["cea", "eqc", "gall", "merc", "mill", "webmerc"];

/// Projections whose inverse knows the Earth's outline, and whose way back is too rough to test it.
const SELF_CHECKING: [&str; 4] = ["moll", "robin", "wag4", "wag5"];

/// A point is off the Earth if the way there and back misses it by this share of the radius.
const MOST_MISS: f64 = 1e-4;

/// Angles may pass their range by so many radians of rounding.
const ROUNDING: f64 = 1e-11;

/// The inverse of a projection.
pub(super) struct Projection {
    method: Method,
    /// The system as `proj4rs` has it; where it lacks the method, only the parameters.
    system: Proj,
    is_cylindrical: bool,
}

enum Method {
    /// The coordinates are degrees already.
    Degrees,
    /// They are degrees about another pole, whose place is given as PROJ's `o_lon_p` and `o_lat_p`.
    RotatedPole([f64; 2]),
    Library {
        angles: Box<Proj>,
        goes_back: bool,
    },
    World(world::Inverse),
}

impl Projection {
    pub fn new(proj: &ProjString) -> Result<Self, Error> {
        let name = proj.get("proj").unwrap_or_default();
        let alone = proj.clone().without(&["nadgrids", "towgs84"]).with("over", true);
        let parameters = || alone.clone().with("proj", "eqc").build();
        let (method, system) = if let Some(inverse) = world::inverse(proj) {
            (Method::World(inverse), parameters()?)
        } else if proj.is_rotated_pole() {
            let pole = ["o_lon_p", "o_lat_p"].map(|key| proj.number(key).unwrap_or(0.0));
            (Method::RotatedPole(pole.map(f64::to_radians)), parameters()?)
        } else if proj.is_geographic() {
            (Method::Degrees, alone.build()?)
        } else {
            // With no datum on one side, the angles stay on the system's own.
            let angles = ProjString::new("+proj=longlat").with("pm", proj.get("pm").unwrap_or("0"));
            let goes_back = !SELF_CHECKING.contains(&name) && !CYLINDRICAL.contains(&name);
            (Method::Library { angles: angles.build()?.into(), goes_back }, alone.build()?)
        };
        let is_cylindrical = matches!(method, Method::Degrees) || CYLINDRICAL.contains(&name);
        Ok(Self { method, system, is_cylindrical })
    }

    /// Whether `x` is linear in longitude, and `y` depends on latitude alone.
    pub fn is_cylindrical(&self) -> bool {
        self.is_cylindrical
    }

    /// The longitude from Greenwich and the latitude, in degrees, unless the point is off the Earth.
    /// Coordinates that are angles are given in degrees. On a cylinder, longitudes go on past 180°.
    pub fn inverse(&self, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
        let system = &self.system;
        let (centre, radius) = (system.longitude_of_origin(), system.ellipse_parameters().0);
        let [lon, lat] = match &self.method {
            Method::Degrees => {
                let lon = x + system.from_greenwich().to_degrees();
                return (y.abs() <= 90.0 + 1e-5).then_some([lon, y.clamp(-90.0, 90.0)]);
            }
            Method::RotatedPole([pole_lon, pole_lat]) => {
                let (east, toward) = (x.to_radians() - pole_lon).sin_cos();
                let ((up, out), (sine, cosine)) = (y.to_radians().sin_cos(), pole_lat.sin_cos());
                let [a, b] = [out * east, sine * out * toward - cosine * up];
                [centre + a.atan2(b), (sine * up + cosine * out * toward).atan2(a.hypot(b))]
            }
            Method::Library { angles, goes_back } => {
                let found = convert(system, angles, [x, y])?;
                if *goes_back {
                    let back = convert(angles, system, found)?;
                    let miss = (back[0] - x).hypot(back[1] - y) * system.to_meter();
                    (miss <= MOST_MISS * radius).then_some(())?;
                }
                found
            }
            Method::World(inverse) => {
                let offsets = [(x, system.false_easting()), (y, system.false_northing())];
                let [lon, lat] =
                    inverse(offsets.map(|(at, origin)| (at * system.to_meter() - origin) / radius));
                [centre + lon, lat]
            }
        };
        let reach = if self.is_cylindrical { f64::MAX } else { PI + ROUNDING };
        ((lon - centre).abs() <= reach && lat.abs() <= FRAC_PI_2 + ROUNDING).then(|| {
            [(lon + system.from_greenwich()).to_degrees(), lat.to_degrees().clamp(-90.0, 90.0)]
        })
    }
}

/// Converts a point between systems. Angles are in radians.
pub(super) fn convert(from: &Proj, to: &Proj, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
    let mut point = (x, y, 0.0);
    proj4rs::transform::transform(from, to, &mut point).ok()?;
    Some([point.0, point.1])
}
