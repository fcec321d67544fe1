//! The EPSG registry's coordinate systems and units.

use memchr::memmem;

/// A line for each system: its code, its PROJ string and, if geographic, its datum and unit.
static TABLE: &str = include_str!(concat!(env!("OUT_DIR"), "/epsg.tsv"));

pub(super) const WGS84: u16 = 4326;
pub(super) const WEB_MERCATOR: u16 = 3857;

/// A registered coordinate system.
pub(super) struct Entry {
    pub code: u16,
    pub proj: &'static str,
    /// `None` unless the system is geographic.
    pub degrees_per_unit: Option<f64>,
    datum: &'static str,
}

impl Entry {
    fn parse(line: &'static str) -> Option<Self> {
        let mut fields = line.split('\t');
        let code = fields.next()?.parse().ok()?;
        let proj = fields.next()?;
        let datum = fields.next().unwrap_or("");
        let in_grads = fields.next() == Some("grad");
        let degrees_per_unit =
            proj.contains("=longlat").then_some(if in_grads { 0.9 } else { 1.0 });
        Some(Self { code, proj, degrees_per_unit, datum })
    }
}

pub(super) fn by_code(code: u16) -> Option<Entry> {
    let start = memmem::find(TABLE.as_bytes(), format!("\n{code}\t").as_bytes())?;
    Entry::parse(TABLE[start + 1..].lines().next()?)
}

/// The geographic system on the datum of this name, as GDAL, ESRI or WKT 2 spells it.
pub(super) fn by_datum(name: &str) -> Option<Entry> {
    let wanted = datum_key(name);
    if wanted.starts_with("worldgeodeticsystem1984") || wanted == "wgs84" {
        return by_code(WGS84);
    }
    TABLE
        .lines()
        .filter(|line| line.contains("=longlat"))
        .filter_map(Entry::parse)
        .find(|entry| !entry.datum.is_empty() && datum_key(entry.datum) == wanted)
}

fn datum_key(name: &str) -> String {
    let name = name.strip_prefix("D_").unwrap_or(name);
    let letters: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
    letters.to_ascii_lowercase().replace("datum", "")
}

/// Units of length: the EPSG code, PROJ's name, and metres.
const LENGTHS: [(u16, &str, f64); 13] = [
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
];

pub(super) fn metres_by_code(code: u16) -> Option<f64> {
    LENGTHS.iter().find(|unit| unit.0 == code).map(|unit| unit.2)
}

pub(super) fn metres_by_name(name: &str) -> Option<f64> {
    LENGTHS.iter().find(|unit| unit.1 == name).map(|unit| unit.2)
}

/// The name of the unit that is this many metres long.
pub(super) fn unit_name(metres: f64) -> String {
    let known = LENGTHS.iter().find(|unit| (unit.2 / metres - 1.0).abs() < 1e-7);
    known.map_or_else(|| format!("units of {metres} m"), |unit| unit.1.to_owned())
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
