//! Well-known text, in its first and second versions and in ESRI's dialect.

use proj4wkt::builder::Node;

use super::crs::{Axes, Crs};
use super::proj::ProjString;
use super::{registry, world};

/// WKT nests a handful of levels deep; its parser recurses, so far deeper text is not given to it.
const MAX_DEPTH: usize = 16;

pub(super) fn parse(text: &str) -> Result<Crs, String> {
    let unusable = || "the WKT describes no geographic, projected or local system".to_owned();
    let Some(wkt) = horizontal_part(text) else { return parse_local(text).ok_or_else(unusable) };
    if wkt.contains("DERIVINGCONVERSION") {
        let proj = rotated_pole(wkt).ok_or_else(unusable)?;
        return Ok(Crs { wkt: Some(wkt.into()), ..Crs::from_proj(proj) });
    }
    let node = proj4wkt::Builder::new().parse(wkt).map_err(|_| unusable())?;
    let (mut axes, datum, proj) = match &node {
        Node::GEOGCRS(system) => {
            let degrees = system.unit.as_ref().map_or(1.0, |unit| unit.factor.to_degrees());
            // Files round the degree's radians in various ways.
            let degrees_per_unit = if (degrees - 1.0).abs() < 1e-6 { 1.0 } else { degrees };
            (Axes::Angles { degrees_per_unit }, &system.datum, to_proj(wkt))
        }
        Node::PROJCRS(system) => {
            let metres_per_unit = Some(system.unit.as_ref().map_or(1.0, |unit| unit.factor));
            // GDAL adds a PROJ string where the rest would mislead, as it would for Web Mercator.
            let proj = system.proj4_extension.map(ProjString::new).or_else(|| to_proj(wkt));
            let proj = proj.or_else(|| world_projection(wkt, system.projection.method.name));
            (Axes::Lengths { metres_per_unit }, &system.geogcs.datum, proj)
        }
        _ => return Err(unusable()),
    };
    let code = own_code(wkt);
    let own = code.and_then(registry::by_code);
    let geographic = own.is_none().then(|| registry::by_datum(datum.name)).flatten();
    let registered = own.as_ref().or(geographic.as_ref()).filter(|_| datum.to_wgs84.is_empty());
    let proj = proj.map(|proj| with_datum_shift(proj, registered));
    // WKT 1 can't say all that the registry does, such as which way Krovak's axes run. Its own
    // words count where they were edited, and the code left standing.
    let proj = match (proj, code.and_then(|code| Crs::from_code(code).ok()?.proj)) {
        (Some(proj), Some(registered)) if !proj.has_origin_of(&registered) => Some(proj),
        (Some(proj), Some(registered)) if proj.has_shift() => {
            Some(registered.without_datum().on(proj.datum()))
        }
        (proj, registered) => registered.or(proj),
    };
    let same_system = geographic.filter(|entry| {
        let meridian = ProjString::new(entry.proj).prime_meridian();
        entry.degrees_per_unit.map(|degrees_per_unit| Axes::Angles { degrees_per_unit })
            == Some(axes)
            && proj.as_ref().is_some_and(|proj| (proj.prime_meridian() - meridian).abs() < 1e-7)
    });
    if proj.as_ref().is_some_and(ProjString::is_rotated_pole) {
        axes = Axes::Angles { degrees_per_unit: 1.0 };
    }
    let code = code.or(same_system.map(|entry| entry.code));
    Ok(Crs { code, wkt: Some(wkt.into()), ..Crs::new(axes, proj) })
}

fn to_proj(wkt: &str) -> Option<ProjString> {
    let proj = ProjString::new(&proj4wkt::wkt_to_projstring(wkt).ok()?);
    // GDAL and ESRI put Miller's projection on the sphere of equal area.
    Some(if proj.get("proj") == Some("mill") { proj.with("R_A", true) } else { proj })
}

/// The text that follows the first quoted `name`, in any case, and its comma.
fn after<'a>(wkt: &'a str, name: &str) -> Option<&'a str> {
    let name = format!("{name}\"").to_ascii_lowercase();
    Some(wkt[wkt.to_ascii_lowercase().find(&name)? + name.len()..].split_once(',')?.1)
}

fn first_number(text: &str) -> Option<f64> {
    text.split([',', ']']).next()?.trim().parse().ok()
}

/// A projection that `proj4wkt` lacks, read as the plate carrée, which has the same parameters.
fn world_projection(wkt: &str, method: &str) -> Option<ProjString> {
    let name = match after(wkt, "Option").and_then(first_number) {
        // ESRI numbers the ways to interrupt Goode's projection.
        Some(1.0) if method == "Goode_Homolosine" => "igh",
        Some(2.0) if method == "Goode_Homolosine" => "igh_o",
        _ if method == "New_Zealand_Map_Grid" => "nzmg",
        _ => world::NAMES.iter().find(|(known, _)| registry::letters(method).eq(known.chars()))?.1,
    };
    let stand_in = wkt.replace(&format!("\"{method}\""), "\"Equirectangular\"");
    Some(to_proj(&stand_in)?.with("proj", name))
}

/// Longitude and latitude about another pole, in PROJ's terms or the CF conventions'.
fn rotated_pole(wkt: &str) -> Option<ProjString> {
    let number = |name: &str| after(wkt, name).and_then(first_number);
    let cf = |name| number(&format!("{name} (netCDF CF convention)"));
    let lat = number("o_lat_p").or(cf("Grid north pole latitude"))?;
    let lon = number("o_lon_p").or(cf("North pole grid longitude")).unwrap_or(0.0);
    let meridian = number("lon_0").or(cf("Grid north pole longitude").map(|lon| lon + 180.0));
    let base = horizontal_part(&wkt[wkt.find("BASEGEO")?..])?;
    let proj = ProjString::new("+proj=ob_tran +o_proj=longlat").on(to_proj(base)?);
    Some(proj.with("o_lat_p", lat).with("o_lon_p", lon).with("lon_0", meridian.unwrap_or(0.0)))
}

/// A plane with no place on the Earth, if it names its unit.
fn parse_local(wkt: &str) -> Option<Crs> {
    let start = ["LOCAL_CS", "ENGCRS", "ENGINEERINGCRS"].iter().find_map(|word| wkt.find(word))?;
    let name = wkt[start..].split('"').nth(1)?;
    let unit = wkt[start..].split_once("UNIT")?.1.split('"').nth(1)?;
    let metres = after(wkt.split_once("UNIT")?.1, unit).and_then(first_number)?;
    let is_length = metres > 0.0 && !["unknown", "degree"].contains(&&*unit.to_ascii_lowercase());
    is_length.then(|| Crs::named(name, metres))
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
fn with_datum_shift(proj: ProjString, registered: Option<&registry::Entry>) -> ProjString {
    let datum = registered.map(|entry| ProjString::new(entry.proj).datum());
    match datum.filter(|datum| datum.has_shift() && !proj.has_shift()) {
        Some(datum) if proj.get("nadgrids").is_none() && proj.get("R").is_none() => {
            proj.without_datum().on(datum)
        }
        _ => proj,
    }
}

/// The code of the whole system, which WKT gives as the last item of its outermost list.
fn own_code(wkt: &str) -> Option<u32> {
    let compact: String = wkt.chars().filter(|c| !c.is_whitespace() && *c != '"').collect();
    let (before, last) = compact.strip_suffix("]]")?.rsplit_once('[')?;
    let (authority, code) = last.split_once(',')?;
    let code = code.parse().ok().filter(|&code| registry::authority(code) == authority)?;
    (before.ends_with("AUTHORITY") || before.ends_with("ID")).then_some(code)
}
