//! The CRS that a GeoTIFF's keys state.

use geotiff_core::geokeys::GeoKeyDirectory;

use super::*;
use crate::georef::crs::{Axes, Crs};
use crate::georef::proj::ProjString;
use crate::georef::{epsg, wkt};

/// The system that the keys state, if they state one.
pub(crate) fn read(keys: GeoKeyDirectory) -> Option<Crs> {
    let registered = keys.get_short(PROJECTED_CRS).filter(|code| (1..USER_DEFINED).contains(code));
    let cited = keys.get_ascii(PROJECTED_CITATION).and_then(|text| text.split_once(CITED_WKT));
    if registered.is_none()
        && let Some(crs) = cited.and_then(|(_, wkt)| wkt::parse(wkt).ok())
    {
        return Some(Crs { keys, ..crs });
    }
    // Older files know Web Mercator by its name alone, and some put a geographic code here.
    let names = [CITATION, PROJECTED_CITATION]
        .map(|id| keys.get_ascii(id).unwrap_or("").replace(['_', '-'], " "));
    let is_web =
        names.iter().any(|name| name.contains("Pseudo Mercator") || name.contains("Web Mercator"));
    let registered = registered.or(is_web.then_some(epsg::WEB_MERCATOR));
    let entry = registered.and_then(epsg::by_code);
    if let Some(epsg::Entry { proj, degrees_per_unit: Some(degrees_per_unit), .. }) = entry {
        return Some(Crs {
            axes: Axes::Angles { degrees_per_unit },
            proj: Some(ProjString::new(proj)),
            keys,
        });
    }
    let model = keys.get_short(MODEL_TYPE);
    let has = |id| keys.get(id).is_some();
    let is_projected = model == Some(PROJECTED) || registered.is_some() || has(METHOD);
    if model == Some(GEOGRAPHIC) || (!is_projected && has(GEODETIC_CRS)) {
        let axes = Axes::Angles { degrees_per_unit: degrees_per_unit(&keys) };
        return Some(Crs { axes, proj: geographic(&keys), keys });
    }
    let stated_unit = keys.get_short(LINEAR_UNITS).and_then(epsg::metres_by_code);
    let stated_unit = stated_unit.or(number(&keys, &[LINEAR_UNIT_SIZE]));
    if !is_projected {
        // GDAL writes "metre" for a system that it could not identify, so a unit alone is no CRS.
        return None;
    }
    let proj = match entry {
        Some(entry) => Some(ProjString::new(entry.proj)),
        None => projection(&keys, stated_unit.unwrap_or(1.0))
            .and_then(|projection| Some(projection.on(geographic(&keys)?))),
    };
    // A stated unit overrides the registered system's own.
    let proj = proj.map(|proj| stated_unit.map_or(proj.clone(), |metres| proj.in_unit(metres)));
    let metres_per_unit = stated_unit.or_else(|| proj.as_ref()?.metres_per_unit());
    Some(Crs { axes: Axes::Lengths { metres_per_unit }, proj, keys })
}

fn number(keys: &GeoKeyDirectory, ids: &[u16]) -> Option<f64> {
    ids.iter().find_map(|id| keys.get_double(*id)?.first().copied())
}

fn degrees_per_unit(keys: &GeoKeyDirectory) -> f64 {
    let stated = keys.get_short(ANGULAR_UNITS).and_then(epsg::degrees_by_code);
    stated
        .or_else(|| number(keys, &[ANGULAR_UNIT_SIZE]).map(f64::to_degrees))
        .or_else(|| epsg::by_code(keys.get_short(GEODETIC_CRS)?)?.degrees_per_unit)
        .unwrap_or(1.0)
}

fn geographic(keys: &GeoKeyDirectory) -> Option<ProjString> {
    // The registry numbers a datum 2000 above its geographic system, and an ellipsoid 3000 above.
    let system_of = |id, offset| {
        let code = keys.get_short(id)?.checked_sub(offset)?;
        let entry = epsg::by_code(code).filter(|_| offset == 0 || (4000..5000).contains(&code))?;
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
    match number(keys, &[PRIME_MERIDIAN_LONGITUDE]) {
        Some(longitude) if longitude != 0.0 && proj.get("pm").is_none() => {
            Some(proj.with("pm", longitude * degrees_per_unit(keys)))
        }
        _ => Some(proj),
    }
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
            proj = proj.with(name, value);
        }
    }
    for (name, ids) in [("x_0", EASTING), ("y_0", NORTHING)] {
        proj = proj.with(name, number(keys, ids).unwrap_or(0.0) * metres_per_unit);
    }
    Some(proj)
}
