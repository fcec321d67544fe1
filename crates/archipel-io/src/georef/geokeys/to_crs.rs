//! The CRS that a GeoTIFF's keys state.

use geotiff_core::geokeys::GeoKeyDirectory;

use super::*;
use crate::georef::crs::{Axes, Crs};
use crate::georef::proj::ProjString;
use crate::georef::{registry, wkt};

/// The system that the keys state, if they state one.
pub(crate) fn read(keys: GeoKeyDirectory) -> Option<Crs> {
    let crs = stated(&keys)?;
    // Keys that hold only the name of a registered system give way to its code.
    let is_whole = keys.get(MODEL_TYPE).is_some() || crs.code.is_none();
    Some(Crs { keys: is_whole.then_some(keys), ..crs })
}

fn stated(keys: &GeoKeyDirectory) -> Option<Crs> {
    let code =
        |id| keys.get_short(id).filter(|code| ![0, USER_DEFINED].contains(code)).map(u32::from);
    let cited = keys.get_ascii(PROJECTED_CITATION).and_then(|text| text.split_once(CITED_WKT));
    if code(PROJECTED_CRS).and_then(registry::by_code).is_none()
        && let Some(crs) = cited.and_then(|(_, wkt)| wkt::parse(wkt).ok())
    {
        return Some(crs);
    }
    // Older files know Web Mercator by its name alone, and some put a geographic code here.
    let names = [CITATION, PROJECTED_CITATION]
        .map(|id| keys.get_ascii(id).unwrap_or("").replace(['_', '-'], " "));
    let is_web =
        names.iter().any(|name| name.contains("Pseudo Mercator") || name.contains("Web Mercator"));
    let projected_code = code(PROJECTED_CRS).or(is_web.then_some(registry::WEB_MERCATOR));
    let registered = projected_code.and_then(|code| Crs::from_code(code).ok());
    if let Some(Crs { axes: Axes::Angles { .. }, .. }) = registered {
        return registered;
    }
    let model = keys.get_short(MODEL_TYPE);
    let has = |id| keys.get(id).is_some();
    let is_projected = model == Some(PROJECTED) || projected_code.is_some() || has(METHOD);
    if model == Some(GEOGRAPHIC) || (!is_projected && has(GEODETIC_CRS)) {
        let axes = Axes::Angles { degrees_per_unit: degrees_per_unit(keys) };
        return Some(Crs { code: code(GEODETIC_CRS), ..Crs::new(axes, geographic(keys)) });
    }
    let stated_unit = keys.get_short(LINEAR_UNITS).and_then(registry::metres_by_code);
    let stated_unit = stated_unit.or(number(keys, &[LINEAR_UNIT_SIZE]));
    if !is_projected {
        // GDAL writes "metre" for a system that it could not identify, so a unit alone is no CRS.
        let name = keys.get_ascii(CITATION).filter(|name| !name.eq_ignore_ascii_case("unknown"));
        return match (keys.get_short(LINEAR_UNITS)?, stated_unit) {
            (USER_DEFINED, None) => Some(Crs::local(name?, None)),
            // This is how GDAL writes a unit that it does not know.
            (USER_DEFINED, Some(1.0)) => None,
            (_, metres) => Some(Crs::named(name?, metres?)),
        };
    }
    let (proj, own_unit) = match registered {
        Some(Crs { proj, axes: Axes::Lengths { metres_per_unit }, .. }) => (proj, metres_per_unit),
        _ => {
            let proj = projection(keys, stated_unit.unwrap_or(1.0));
            let proj = proj.and_then(|projection| Some(projection.on(geographic(keys)?)));
            (proj.clone(), proj.map(|_| 1.0))
        }
    };
    // A stated unit overrides the registered system's own, and makes it another system.
    let is_other = stated_unit.zip(own_unit).is_some_and(|(a, b)| (a / b - 1.0).abs() > 1e-9);
    let proj = proj.map(|proj| stated_unit.map_or(proj.clone(), |metres| proj.in_unit(metres)));
    let axes = Axes::Lengths { metres_per_unit: stated_unit.or(own_unit) };
    Some(Crs { code: projected_code.filter(|_| !is_other), ..Crs::new(axes, proj) })
}

fn number(keys: &GeoKeyDirectory, ids: &[u16]) -> Option<f64> {
    ids.iter().find_map(|id| keys.get_double(*id)?.first().copied())
}

fn degrees_per_unit(keys: &GeoKeyDirectory) -> f64 {
    let stated = keys.get_short(ANGULAR_UNITS).and_then(registry::degrees_by_code);
    stated
        .or_else(|| number(keys, &[ANGULAR_UNIT_SIZE]).map(f64::to_degrees))
        .or_else(|| registry::by_code(keys.get_short(GEODETIC_CRS)?.into())?.degrees_per_unit)
        .unwrap_or(1.0)
}

fn geographic(keys: &GeoKeyDirectory) -> Option<ProjString> {
    // The registry numbers a datum 2000 above its geographic system, and an ellipsoid 3000 above.
    let system_of = |id, offset| {
        let code = keys.get_short(id)?.checked_sub(offset)?;
        let entry = registry::by_code(code.into())
            .filter(|_| offset == 0 || (4000..5000).contains(&code))?;
        entry.degrees_per_unit.map(|_| ProjString::new(entry.proj))
    };
    let own_ellipsoid = || {
        let radius = number(keys, &[SEMI_MAJOR_AXIS])?;
        let proj = ProjString::new("+proj=longlat").with("a", radius);
        Some(match number(keys, &[INVERSE_FLATTENING]).filter(|inverse| *inverse != 0.0) {
            Some(inverse) => proj.with("rf", inverse),
            None => proj.with("b", number(keys, &[SEMI_MINOR_AXIS]).unwrap_or(radius)),
        })
    };
    let mut proj = system_of(GEODETIC_CRS, 0)
        .or_else(|| system_of(GEODETIC_DATUM, 2000))
        .or_else(own_ellipsoid)
        .or_else(|| system_of(ELLIPSOID, 3000))?;
    if let Some(shift) = keys.get_double(TO_WGS84) {
        let terms: Vec<String> = shift.iter().map(f64::to_string).collect();
        proj = proj.with("towgs84", terms.join(","));
    }
    let stated = number(keys, &[PRIME_MERIDIAN_LONGITUDE]).map(|at| at * degrees_per_unit(keys));
    let registered = keys.get_short(PRIME_MERIDIAN).and_then(registry::meridian_by_code);
    // GDAL garbles the longitude if it is in grads, and cites the name.
    let cited = keys.get_ascii(GEODETIC_CITATION).and_then(|text| text.split_once("Primem = "));
    let named = cited.and_then(|(_, rest)| registry::meridian_by_name(rest.split('|').next()?));
    Some(match (registered.or(named), stated) {
        (Some(name), _) => proj.with("pm", name),
        (None, Some(degrees)) if proj.get("pm").is_none() => proj.with("pm", degrees),
        _ => proj,
    })
}

fn projection(keys: &GeoKeyDirectory, metres_per_unit: f64) -> Option<ProjString> {
    match keys.get_short(PROJECTION) {
        Some(code @ 16001..=16060) => {
            return Some(ProjString::new("+proj=utm").with("zone", code % 100));
        }
        Some(code @ 16101..=16160) => {
            return Some(ProjString::new("+proj=utm +south").with("zone", code % 100));
        }
        _ => {}
    }
    type Parameters = &'static [(&'static str, &'static [u16])];
    const ORIGIN: Parameters = &[("lon_0", LONGITUDE), ("lat_0", LATITUDE), ("k", SCALE)];
    const CONIC: Parameters = &[
        ("lon_0", LONGITUDE),
        ("lat_0", LATITUDE),
        ("lat_1", FIRST_PARALLEL),
        ("lat_2", SECOND_PARALLEL),
    ];
    const TANGENT_CONIC: Parameters =
        &[("lon_0", LONGITUDE), ("lat_0", LATITUDE), ("lat_1", LATITUDE), ("k", SCALE)];
    const CYLINDRICAL: Parameters =
        &[("lon_0", LONGITUDE), ("lat_0", LATITUDE), ("lat_ts", FIRST_PARALLEL), ("k", SCALE)];
    const POLAR: Parameters = &[("lon_0", LONGITUDE), ("lat_ts", LATITUDE), ("k", SCALE)];
    const OBLIQUE: Parameters = &[
        ("lonc", LONGITUDE),
        ("lat_0", LATITUDE),
        ("alpha", AZIMUTH),
        ("gamma", GRID_ANGLE),
        ("k", SCALE),
    ];
    let (start, parameters) = match keys.get_short(METHOD)? {
        1 => ("proj=tmerc", ORIGIN),
        3 => ("proj=omerc no_uoff", OBLIQUE),
        7 => ("proj=merc", CYLINDRICAL),
        8 => ("proj=lcc", CONIC),
        9 => ("proj=lcc", TANGENT_CONIC),
        10 => ("proj=laea", ORIGIN),
        11 => ("proj=aea", CONIC),
        12 => ("proj=aeqd", ORIGIN),
        13 => ("proj=eqdc", CONIC),
        14 => ("proj=stere", ORIGIN),
        15 if number(keys, LATITUDE)? < 0.0 => ("proj=stere lat_0=-90", POLAR),
        15 => ("proj=stere lat_0=90", POLAR),
        16 => ("proj=sterea", ORIGIN),
        17 => ("proj=eqc", CYLINDRICAL),
        18 => ("proj=cass", ORIGIN),
        19 => ("proj=gnom", ORIGIN),
        20 => ("proj=mill R_A", ORIGIN),
        21 => ("proj=ortho", ORIGIN),
        22 => ("proj=poly", ORIGIN),
        23 => ("proj=robin", ORIGIN),
        24 => ("proj=sinu", ORIGIN),
        26 => ("proj=nzmg", ORIGIN),
        27 => ("proj=tmerc axis=wsu", ORIGIN),
        28 => ("proj=cea", CYLINDRICAL),
        9815 => ("proj=omerc", OBLIQUE),
        _ => return None,
    };
    let mut proj = ProjString::new(start);
    for (name, ids) in parameters {
        if let Some(value) = number(keys, ids) {
            let is_place = name.starts_with("lat") || name.starts_with("lon");
            proj = proj.with(name, if is_place { value * degrees_per_unit(keys) } else { value });
        }
    }
    for (name, ids) in [("x_0", EASTING), ("y_0", NORTHING)] {
        proj = proj.with(name, number(keys, ids).unwrap_or(0.0) * metres_per_unit);
    }
    Some(proj)
}
