//! The coordinate systems and units that EPSG and ESRI have numbered. `data/README.md` has the source.

use memchr::memmem;

/// A line for each system: its code, its PROJ string and, if it is geographic, the degrees in its
/// unit and its datum's names. As one text, it costs the command nothing at its start.
static SYSTEMS: &str = include_str!("../../data/systems.tsv");

/// A line for each system: its code and its WKT. It takes some milliseconds to unpack.
static PACKED_WKT: &[u8] = include_bytes!("../../data/wkt.tsv.zst");

pub(super) const WGS84: u32 = 4326;
pub(super) const WEB_MERCATOR: u32 = 3857;
const GOOGLE_MERCATOR: u32 = 900_913;
/// ESRI's codes lie above EPSG's.
const LAST_EPSG_CODE: u32 = 32_766;

/// A registered coordinate system.
pub(super) struct Entry {
    pub code: u32,
    pub proj: &'static str,
    /// `None` unless the system is geographic.
    pub degrees_per_unit: Option<f64>,
}

impl Entry {
    fn parse(line: &'static str) -> Option<Self> {
        let mut fields = line.split('\t');
        let (code, proj) = (fields.next()?.parse().ok()?, fields.next()?);
        Some(Self {
            code,
            proj,
            degrees_per_unit: fields.next().and_then(|unit| unit.parse().ok()),
        })
    }
}

pub(super) fn authority(code: u32) -> &'static str {
    if code <= LAST_EPSG_CODE { "EPSG" } else { "ESRI" }
}

fn line_of(table: &str, code: u32) -> Option<&str> {
    let start = memmem::find(table.as_bytes(), format!("\n{code}\t").as_bytes())?;
    table[start + 1..].lines().next()
}

pub(super) fn by_code(code: u32) -> Option<Entry> {
    Entry::parse(line_of(SYSTEMS, if code == GOOGLE_MERCATOR { WEB_MERCATOR } else { code })?)
}

/// The geographic system on the datum of this name, as GDAL, ESRI or WKT 2 spells it.
pub(super) fn by_datum(name: &str) -> Option<Entry> {
    fn key(name: &str) -> impl Iterator<Item = char> {
        letters(name.strip_prefix("D_").unwrap_or(name))
    }
    let wanted: String = key(name).collect();
    if ["wgs84", "wgs1984", "worldgeodeticsystem1984"]
        .contains(&wanted.trim_end_matches("ensemble"))
    {
        return by_code(WGS84);
    }
    let is_named =
        |line: &&'static str| line.split('\t').skip(3).any(|name| key(name).eq(wanted.chars()));
    Entry::parse(SYSTEMS.lines().find(is_named)?)
}

/// A name's letters and digits in lower case, which all of its spellings share.
pub(super) fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase())
}

fn all_wkt() -> Option<String> {
    String::from_utf8(zstd::decode_all(PACKED_WKT).ok()?).ok()
}

pub(super) fn wkt(code: u32) -> Option<String> {
    Some(line_of(&all_wkt()?, code)?.split_once('\t')?.1.to_owned())
}

/// The code of the system that has exactly this name.
pub(super) fn code_by_name(name: &str) -> Option<u32> {
    let table = all_wkt()?;
    let line = table.lines().find(|line| line.split('"').nth(1) == Some(name))?;
    line.split_once('\t')?.0.parse().ok()
}

const NO_CODE: u16 = u16::MAX;

/// Units of length: the EPSG code, PROJ's name, and metres.
const LENGTHS: [(u16, &str, f64); 15] = [
    (9001, "m", 1.0),
    (9002, "ft", 0.3048),
    (9003, "us-ft", 1200.0 / 3937.0),
    (9014, "fath", 1.8288),
    (9030, "kmi", 1852.0),
    (9033, "us-ch", 79200.0 / 3937.0),
    (9035, "us-mi", 6_336_000.0 / 3937.0),
    (9036, "km", 1000.0),
    (9093, "mi", 1609.344),
    (9096, "yd", 0.9144),
    (9098, "link", 0.201_168),
    (1025, "mm", 0.001),
    (1033, "cm", 0.01),
    (NO_CODE, "µm", 1e-6),
    (NO_CODE, "nm", 1e-9),
];

pub(super) fn metres_by_code(code: u16) -> Option<f64> {
    LENGTHS.iter().find(|unit| unit.0 == code).map(|unit| unit.2)
}

pub(super) fn metres_by_name(name: &str) -> Option<f64> {
    LENGTHS.iter().find(|unit| unit.1 == name).map(|unit| unit.2)
}

fn unit_of(metres: f64) -> Option<(u16, &'static str, f64)> {
    LENGTHS.into_iter().find(|unit| (unit.2 / metres - 1.0).abs() < 1e-7)
}

/// The name of the unit that is this many metres long.
pub(super) fn unit_name(metres: f64) -> String {
    unit_of(metres).map_or_else(|| format!("units of {metres} m"), |unit| unit.1.to_owned())
}

pub(super) fn unit_code(metres: f64) -> Option<u16> {
    unit_of(metres).map(|unit| unit.0).filter(|&code| code != NO_CODE)
}

pub(super) fn degrees_by_code(code: u16) -> Option<f64> {
    match code {
        9101 => Some(1f64.to_degrees()),
        9102 | 9122 => Some(1.0),
        9103 => Some(1.0 / 60.0),
        9104 => Some(1.0 / 3600.0),
        9105 | 9106 => Some(0.9),
        _ => None,
    }
}

/// PROJ's names for the prime meridians whose codes run from 8901.
const MERIDIANS: &str =
    "greenwich lisbon paris bogota madrid rome bern jakarta ferro brussels stockholm athens oslo";

pub(super) fn meridian_by_code(code: u16) -> Option<&'static str> {
    MERIDIANS.split(' ').nth(code.checked_sub(8901)?.into())
}

/// PROJ's name for a meridian other than Greenwich, which writers also cite by default.
pub(super) fn meridian_by_name(name: &str) -> Option<&'static str> {
    MERIDIANS.split(' ').skip(1).find(|known| known.eq_ignore_ascii_case(name))
}
