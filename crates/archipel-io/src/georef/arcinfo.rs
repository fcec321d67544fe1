//! The keyword form of `.prj` that Arc/Info wrote, still found beside ESRI ASCII grids.

use super::crs::{Axes, Crs};
use super::proj::ProjString;
use super::registry;

/// Reads the lower-cased text. A projection that is not known here still gives its unit.
pub(super) fn parse(text: &str) -> Crs {
    let field = |name: &str| {
        let value = text.lines().find_map(|line| line.trim_start().strip_prefix(name));
        value.map_or("", str::trim)
    };
    let datum = match (field("datum"), field("spheroid")) {
        ("nad27" | "nas_c", _) => "+datum=NAD27",
        ("nad83" | "nar_c", _) => "+datum=NAD83",
        ("wgs84" | "wge", _) | (_, "wgs84") => "+datum=WGS84",
        (_, "grs1980" | "grs80") => "+ellps=GRS80",
        (_, "international1909") => "+ellps=intl",
        (_, "bessel") => "+ellps=bessel",
        _ => "+ellps=clrk66",
    };
    let datum = ProjString::new(datum);
    if field("projection") == "geographic" {
        let mut crs = Crs::from_proj(datum.with("proj", "longlat"));
        if field("units") == "ds" {
            crs.axes = Axes::Angles { degrees_per_unit: 1.0 / 3600.0 };
            crs.code = None;
        }
        return crs;
    }
    let metres_per_unit = match field("units") {
        "meters" | "" => Some(1.0),
        "feet" => registry::metres_by_name("us-ft"),
        per_metre => per_metre.parse().ok().map(f64::recip),
    };
    match (projection(text, field("projection"), field("zone"), field("yshift")), metres_per_unit) {
        (Some(proj), Some(metres)) => Crs::from_proj(proj.on(datum).in_unit(metres)),
        _ => Crs::new(Axes::Lengths { metres_per_unit }, None),
    }
}

fn projection(text: &str, name: &str, zone: &str, y_shift: &str) -> Option<ProjString> {
    let (name, keys): (_, &[&str]) = match name {
        "utm" => {
            let zone: i8 = zone.parse().ok()?;
            let is_south = zone < 0 || y_shift.parse::<f64>().is_ok_and(|shift| shift != 0.0);
            let south = if is_south { "+south" } else { "" };
            return Some(ProjString::new(&format!(
                "+proj=utm +zone={} {south}",
                zone.unsigned_abs()
            )));
        }
        "albers" => ("aea", &["lat_1", "lat_2", "lon_0", "lat_0", "x_0", "y_0"]),
        "lambert" => ("lcc", &["lat_1", "lat_2", "lon_0", "lat_0", "x_0", "y_0"]),
        "transverse" => ("tmerc", &["k", "lon_0", "lat_0", "x_0", "y_0"]),
        "mercator" => ("merc", &["lon_0", "lat_ts", "x_0", "y_0"]),
        _ => return None,
    };
    let mut values = text.split_once("parameters")?.1.lines().filter_map(parameter);
    let start = ProjString::default().with("proj", name);
    keys.iter().try_fold(start, |proj, key| Some(proj.with(key, values.next()?)))
}

/// A number, or degrees, minutes and seconds, before a `/*` comment.
fn parameter(line: &str) -> Option<f64> {
    let text = line.split("/*").next()?.trim();
    let parts: Vec<f64> = text.split_whitespace().map(str::parse).collect::<Result<_, _>>().ok()?;
    let size: f64 = parts.iter().zip([1.0, 60.0, 3600.0]).map(|(part, per)| part.abs() / per).sum();
    Some(size.copysign(*parts.first()?))
}
