//! Well-known text, in its first version, for a system that was stated in another form.

use super::crs::Axes;
use super::proj::ProjString;
use super::registry;

/// PROJ's keys for a projection's parameters, and their names in WKT.
type Parameters = &'static [(&'static str, &'static str)];

const MERIDIAN: (&str, &str) = ("lon_0", "central_meridian");
const ORIGIN: (&str, &str) = ("lat_0", "latitude_of_origin");
const CENTRE: [(&str, &str); 2] =
    [("lon_0", "longitude_of_center"), ("lat_0", "latitude_of_center")];
const PARALLELS: [(&str, &str); 2] =
    [("lat_1", "standard_parallel_1"), ("lat_2", "standard_parallel_2")];
const TRUE_PARALLEL: (&str, &str) = ("lat_ts", "standard_parallel_1");

/// The projections that files most often state without a code, as GDAL names them.
const METHODS: [(&str, &str, Parameters); 9] = [
    ("aea", "Albers_Conic_Equal_Area", &[CENTRE[0], CENTRE[1], PARALLELS[0], PARALLELS[1]]),
    ("cea", "Cylindrical_Equal_Area", &[MERIDIAN, TRUE_PARALLEL]),
    ("eqc", "Equirectangular", &[MERIDIAN, ORIGIN, TRUE_PARALLEL]),
    ("laea", "Lambert_Azimuthal_Equal_Area", &CENTRE),
    ("lcc", "Lambert_Conformal_Conic_2SP", &[MERIDIAN, ORIGIN, PARALLELS[0], PARALLELS[1]]),
    ("moll", "Mollweide", &[MERIDIAN]),
    ("robin", "Robinson", &[CENTRE[0]]),
    ("sinu", "Sinusoidal", &[CENTRE[0]]),
    ("tmerc", "Transverse_Mercator", &[MERIDIAN, ORIGIN, ("k", "scale_factor")]),
];

/// A plane with no place on the Earth.
pub(super) fn local(name: &str, metres: Option<f64>) -> String {
    format!(r#"LOCAL_CS["{}",{}]"#, name.replace('"', "\"\""), unit(metres))
}

fn unit(metres: Option<f64>) -> String {
    let name = metres.map_or("unknown".into(), registry::unit_name);
    format!(r#"UNIT["{}",{}]"#, if name == "m" { "metre" } else { &name }, metres.unwrap_or(1.0))
}

/// A projection that is not among the `METHODS` is cited as its PROJ string, in the way of GDAL.
pub(super) fn of_proj(proj: &ProjString, axes: Axes) -> String {
    let metres = match axes {
        Axes::Angles { degrees_per_unit } if !proj.is_rotated_pole() => {
            return geographic(proj, degrees_per_unit);
        }
        Axes::Angles { .. } => 1.0,
        Axes::Lengths { metres_per_unit } => metres_per_unit.unwrap_or(1.0),
    };
    let (base, unit) = (geographic(proj, 1.0), unit(Some(metres)));
    match projection(proj, metres) {
        Some(projection) => format!(r#"PROJCS["unknown",{base},{projection},{unit}]"#),
        None => format!(
            r#"PROJCS["unknown",{base},PROJECTION["custom_proj4"],{unit},EXTENSION["PROJ4","{proj}"]]"#
        ),
    }
}

fn geographic(proj: &ProjString, degrees: f64) -> String {
    let (radius, flattening) = proj.ellipsoid().unwrap_or_default();
    let inverse = if flattening == 0.0 { 0.0 } else { (1e9 / flattening).round() / 1e9 };
    let shift = proj.get("towgs84").map_or(String::new(), |shift| format!(",TOWGS84[{shift}]"));
    let datum = proj.get("datum").map_or("unknown", |name| match name {
        "NAD27" => "North_American_Datum_1927",
        "NAD83" => "North_American_Datum_1983",
        "WGS84" => "WGS_1984",
        name => name,
    });
    let (meridian, radians) = (proj.prime_meridian() / degrees, degrees.to_radians());
    let name = if meridian == 0.0 { "Greenwich" } else { "unknown" };
    let unit = if degrees == 1.0 { "degree" } else { "unknown" };
    format!(
        r#"GEOGCS["unknown",DATUM["{datum}",SPHEROID["unknown",{radius},{inverse}]{shift}],PRIMEM["{name}",{meridian}],UNIT["{unit}",{radians}]]"#
    )
}

/// The method and its parameters, if they say all that the PROJ string does.
fn projection(proj: &ProjString, metres: f64) -> Option<String> {
    let (_, method, parameters) =
        METHODS.iter().find(|method| proj.get("proj") == Some(method.0))?;
    let plain = ["proj", "x_0", "y_0", "pm", "units", "to_meter", "no_defs", "type"];
    let keys: Vec<_> = parameters.iter().map(|named| named.0).chain(plain).collect();
    (proj.clone().without_datum().without(&keys) == ProjString::default()).then_some(())?;
    let value = |key: &str| match (proj.get(key), key) {
        (Some(text), _) => text.parse::<f64>().ok(),
        (None, "lat_1" | "lat_2") => None,
        (None, _) => Some(if key == "k" { 1.0 } else { 0.0 }),
    };
    let mut text = format!(r#"PROJECTION["{method}"]"#);
    for &(key, name) in
        parameters.iter().chain(&[("x_0", "false_easting"), ("y_0", "false_northing")])
    {
        let value = value(key)? / if name.starts_with("false") { metres } else { 1.0 };
        text += &format!(r#",PARAMETER["{name}",{value}]"#);
    }
    Some(text)
}
