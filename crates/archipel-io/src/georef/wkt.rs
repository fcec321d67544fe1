//! Well-known text, in its first and second versions and in ESRI's dialect.

use proj4wkt::builder::Node;

use super::crs::{Axes, Crs};
use super::proj::ProjString;
use super::{epsg, geokeys};

/// WKT nests a handful of levels deep; its parser recurses, so far deeper text is not given to it.
const MAX_DEPTH: usize = 16;

pub(super) fn parse(text: &str) -> Result<Crs, String> {
    let unusable = || "the WKT describes no geographic or projected system".to_owned();
    let wkt = horizontal_part(text)
        .filter(|wkt| !wkt.contains("DERIVINGCONVERSION"))
        .ok_or_else(unusable)?;
    let node = proj4wkt::Builder::new().parse(wkt).map_err(|_| unusable())?;
    let (mut axes, datum, extension) = match &node {
        Node::GEOGCRS(system) => {
            let degrees = system.unit.as_ref().map_or(1.0, |unit| unit.factor.to_degrees());
            // Files round the degree's radians in various ways.
            let degrees_per_unit = if (degrees - 1.0).abs() < 1e-6 { 1.0 } else { degrees };
            (Axes::Angles { degrees_per_unit }, system.datum.name, None)
        }
        Node::PROJCRS(system) => {
            let metres_per_unit = Some(system.unit.as_ref().map_or(1.0, |unit| unit.factor));
            (Axes::Lengths { metres_per_unit }, system.geogcs.datum.name, system.proj4_extension)
        }
        _ => return Err(unusable()),
    };
    let datum = epsg::by_datum(datum);
    // GDAL adds a PROJ string where the rest would mislead, as it would for Web Mercator.
    let proj = extension.map(str::to_owned).or_else(|| proj4wkt::wkt_to_projstring(wkt).ok());
    let code = own_code(wkt);
    let own = code.and_then(epsg::by_code);
    let registered = own.as_ref().or(datum.as_ref());
    let proj = proj.map(|proj| with_datum_shift(ProjString::new(&proj), registered));
    let in_degrees = Axes::Angles { degrees_per_unit: 1.0 };
    let is_rotated_pole =
        extension.is_some() && proj.as_ref().is_some_and(ProjString::is_geographic);
    let same_system =
        datum.filter(|entry| axes == in_degrees && entry.degrees_per_unit == Some(1.0));
    let keys = match (code.or(same_system.map(|entry| entry.code)), &proj) {
        (Some(code), _) => geokeys::of_code(code, axes),
        (None, Some(proj)) if !geokeys::can_cite(wkt) => geokeys::of_proj(proj, axes),
        (None, _) => geokeys::of_wkt(wkt),
    };
    if is_rotated_pole {
        axes = in_degrees;
    }
    Ok(Crs { axes, proj, keys })
}

/// The first geographic or projected system, without any heights or bounds around it.
fn horizontal_part(text: &str) -> Option<&str> {
    const KEYWORDS: [&str; 7] =
        ["PROJCS", "PROJCRS", "PROJECTEDCRS", "GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS"];
    let text = &text[KEYWORDS.iter().filter_map(|keyword| text.find(keyword)).min()?..];
    let (mut depth, mut is_quoted) = (0usize, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'[' | b'(' if depth == MAX_DEPTH => return None,
            b'[' | b'(' => depth += 1,
            b']' | b')' if depth == 1 => return Some(&text[..=at]),
            b']' | b')' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

/// Most WKT names its datum but leaves out the shift to WGS 84, which the registry has.
fn with_datum_shift(proj: ProjString, registered: Option<&epsg::Entry>) -> ProjString {
    let Some(entry) = registered.filter(|_| !proj.has_known_datum()) else { return proj };
    proj.without(&["a", "b", "rf"]).on(ProjString::new(entry.proj).datum())
}

/// The EPSG code of the whole system, which WKT gives as the last item of its outermost list.
fn own_code(wkt: &str) -> Option<u16> {
    let compact: String = wkt.chars().filter(|c| !c.is_whitespace() && *c != '"').collect();
    let (before, code) = compact.strip_suffix("]]")?.rsplit_once("[EPSG,")?;
    let code = code.parse().ok().filter(|code| *code < geokeys::USER_DEFINED)?;
    (before.ends_with("AUTHORITY") || before.ends_with("ID")).then_some(code)
}
