//! The inverses of the world projections that `proj4rs` lacks, on a sphere of radius 1.
//!
//! The formulas are those of Snyder's *Map Projections: A Working Manual* and *An Album of Map
//! Projections*, and of Šavrič, Jenny and Patterson (2011) for Natural Earth.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, PI, SQRT_2};

use super::proj::ProjString;

/// From a point to radians east of the central meridian and north of the equator. Off the Earth,
/// they are NaN or out of range.
pub(super) type Inverse = Box<dyn Fn([f64; 2]) -> [f64; 2] + Send + Sync>;

/// The names that WKT gives these projections, in small letters alone, and PROJ's names.
pub(super) const NAMES: [(&str, &str); 11] = [
    ("aitoff", "aitoff"),
    ("eckertiv", "eck4"),
    ("eckertvi", "eck6"),
    ("gallstereographic", "gall"),
    ("goodehomolosine", "goode"),
    ("hammeraitoff", "hammer"),
    ("interruptedgoodehomolosine", "igh"),
    ("interruptedgoodehomolosineocean", "igh_o"),
    ("kavrayskiyvii", "kav7"),
    ("naturalearth", "natearth"),
    ("winkeltripel", "wintri"),
];

/// A hemisphere's lobes from west to east, in degrees: each one's central meridian and east edge.
type Lobes = &'static [(f64, f64)];

const WHOLE: [Lobes; 2] = [&[(0.0, 180.0)]; 2];
const LANDS: [Lobes; 2] = [
    &[(-100.0, -40.0), (30.0, 180.0)],
    &[(-160.0, -100.0), (-60.0, -20.0), (20.0, 80.0), (140.0, 180.0)],
];
const OCEANS: [Lobes; 2] = [
    &[(-140.0, -90.0), (-10.0, 60.0), (130.0, 180.0)],
    &[(-110.0, -60.0), (20.0, 90.0), (150.0, 180.0)],
];

pub(super) fn inverse(proj: &ProjString) -> Option<Inverse> {
    Some(match proj.get("proj")? {
        "aitoff" => Box::new(|point| solve(aitoff, point)),
        "eck4" => Box::new(eckert_4),
        "eck6" => Box::new(eckert_6),
        "gall" => Box::new(|[x, y]| [x * SQRT_2, 2.0 * (y / (1.0 + FRAC_1_SQRT_2)).atan()]),
        "goode" => Box::new(|point| homolosine(WHOLE, point)),
        "hammer" => Box::new(hammer),
        "igh" => Box::new(|point| homolosine(LANDS, point)),
        "igh_o" => Box::new(|point| homolosine(OCEANS, point)),
        "kav7" => Box::new(|[x, y]| [x / (1.5 * (1.0 / 3.0 - (y / PI).powi(2)).sqrt()), y]),
        "natearth" => Box::new(|point| solve(natural_earth, point)),
        "wintri" => {
            let parallel = proj.number("lat_1").or(proj.number("lat_ts"));
            let cosine = parallel.map_or(FRAC_2_PI, |degrees| degrees.to_radians().cos());
            let forward = move |angles @ [lon, lat]: [f64; 2]| {
                let [x, y] = aitoff(angles);
                [x.midpoint(lon * cosine), y.midpoint(lat)]
            };
            Box::new(move |point| solve(forward, point))
        }
        _ => return None,
    })
}

/// Goode's: sinusoidal near the equator, and Mollweide's beyond the parallel where their scales meet.
fn homolosine(hemispheres: [Lobes; 2], [x, y]: [f64; 2]) -> [f64; 2] {
    const MEETING: f64 = (40.0 + 44.0 / 60.0 + 11.8 / 3600.0) * PI / 180.0;
    const MOLLWEIDE_OFFSET: f64 = 0.052_803_527_454_2;
    let (scale, lat) = if y.abs() <= MEETING {
        (y.cos(), y)
    } else {
        let angle = ((y + MOLLWEIDE_OFFSET.copysign(y)) / SQRT_2).asin();
        (SQRT_2 * FRAC_2_PI * angle.cos(), ((2.0 * angle + (2.0 * angle).sin()) / PI).asin())
    };
    let mut west = -PI;
    for &(centre, east) in hemispheres[usize::from(y < 0.0)] {
        let (centre, east) = (centre.to_radians(), east.to_radians());
        let lon = centre + (x - centre) / scale;
        if (west..=east).contains(&lon) {
            return [lon, lat];
        }
        west = east;
    }
    [f64::NAN; 2]
}

fn eckert_4([x, y]: [f64; 2]) -> [f64; 2] {
    let width = 2.0 / (PI * (4.0 + PI)).sqrt();
    let angle = (y / (PI * width)).asin();
    let (sine, cosine) = angle.sin_cos();
    [x / (width * (1.0 + cosine)), ((angle + sine * (cosine + 2.0)) / (2.0 + FRAC_PI_2)).asin()]
}

fn eckert_6([x, y]: [f64; 2]) -> [f64; 2] {
    let root = (2.0 + PI).sqrt();
    let angle = y * root / 2.0;
    [x * root / (1.0 + angle.cos()), ((angle + angle.sin()) / (1.0 + FRAC_PI_2)).asin()]
}

fn hammer([x, y]: [f64; 2]) -> [f64; 2] {
    let z = (1.0 - x * x / 16.0 - y * y / 4.0).sqrt();
    [2.0 * (z * x).atan2(2.0 * (2.0 * z * z - 1.0)), (z * y).asin()]
}

fn aitoff([lon, lat]: [f64; 2]) -> [f64; 2] {
    let [east, north] = [lat.cos() * (lon / 2.0).sin(), lat.sin()];
    let sine = east.hypot(north);
    let stretch = if sine > 0.0 { sine.atan2(lat.cos() * (lon / 2.0).cos()) / sine } else { 1.0 };
    [2.0 * east * stretch, north * stretch]
}

fn natural_earth([lon, lat]: [f64; 2]) -> [f64; 2] {
    let series = |terms: &[f64]| terms.iter().rev().fold(0.0, |sum, term| sum * lat * lat + term);
    [
        lon * series(&[0.8707, -0.131_979, -0.013_791, 0.0, 0.0, 0.003_971, -0.001_529]),
        lat * series(&[1.007_226, 0.015_085, 0.0, -0.044_475, 0.028_874, -0.005_916]),
    ]
}

/// Inverts `forward` by Newton's method, staying on the Earth.
fn solve(forward: impl Fn([f64; 2]) -> [f64; 2], [x, y]: [f64; 2]) -> [f64; 2] {
    const STEP: f64 = 1e-7;
    const MOST_LATITUDE: f64 = FRAC_PI_2 - STEP;
    let [mut lon, mut lat] = [x, y];
    for _ in 0..30 {
        [lon, lat] = [lon.clamp(-PI, PI), lat.clamp(-MOST_LATITUDE, MOST_LATITUDE)];
        let [here, east, north] = [[lon, lat], [lon + STEP, lat], [lon, lat + STEP]].map(&forward);
        let [dx, dy] = [x - here[0], y - here[1]];
        if dx.hypot(dy) < 1e-13 {
            return [lon, lat];
        }
        let [[a, c], [b, d]] = [east, north].map(|to| [to[0] - here[0], to[1] - here[1]]);
        let scale = STEP / (a * d - b * c);
        [lon, lat] = [lon + (d * dx - b * dy) * scale, lat + (a * dy - c * dx) * scale];
    }
    [f64::NAN; 2]
}
