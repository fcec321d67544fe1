//! PROJ strings, the form to which every description of a CRS is brought.

use std::fmt;

use proj4rs::Proj;

use super::registry;

const WGS84_RADIUS: f64 = 6_378_137.0;
const WGS84_FLATTENING: f64 = 1.0 / 298.257_223_563;
const DATUM_KEYS: [&str; 8] = ["a", "b", "rf", "f", "R", "ellps", "datum", "towgs84"];

/// The `+key=value` terms of a PROJ string.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct ProjString(Vec<String>);

fn key_of(term: &str) -> &str {
    term.split_once('=').map_or(term, |(key, _)| key)
}

impl ProjString {
    pub fn new(text: &str) -> Self {
        Self(text.split_whitespace().map(|term| term.trim_start_matches('+').to_owned()).collect())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find_map(|term| term.strip_prefix(key)?.strip_prefix('='))
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.parse().ok()
    }

    pub fn without(mut self, keys: &[&str]) -> Self {
        self.0.retain(|term| !keys.contains(&key_of(term)));
        self
    }

    pub fn with(self, key: &str, value: impl fmt::Display) -> Self {
        let mut terms = self.without(&[key]);
        terms.0.push(format!("{key}={value}"));
        terms
    }

    /// Adds the ellipsoid, datum and prime meridian of a geographic system.
    pub fn on(mut self, geographic: Self) -> Self {
        self.0.extend(geographic.without(&["proj", "no_defs"]).0);
        self
    }

    /// The ellipsoid and its shift to WGS 84 alone.
    pub fn datum(mut self) -> Self {
        self.0.retain(|term| DATUM_KEYS.contains(&key_of(term)));
        self
    }

    pub fn without_datum(self) -> Self {
        self.without(&DATUM_KEYS)
    }

    /// Whether both have the same origin and unit, as far as that can be told.
    pub fn has_origin_of(&self, other: &Self) -> bool {
        let origin = |proj: &Self| {
            let it = proj.build().ok()?;
            let [lon, lat] =
                [it.longitude_of_origin(), it.latitude_of_origin()].map(f64::to_degrees);
            Some([
                1e3 * lon,
                1e3 * lat,
                it.false_easting(),
                it.false_northing(),
                1e6 * it.to_meter(),
            ])
        };
        let origins = origin(self).zip(origin(other));
        origins.is_none_or(|(a, b)| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 0.01))
    }

    pub fn in_unit(self, metres: f64) -> Self {
        self.without(&["units"]).with("to_meter", metres)
    }

    /// Whether coordinates are angles, which they also are about a rotated pole.
    pub fn is_geographic(&self) -> bool {
        let name = self.get("o_proj").or(self.get("proj"));
        matches!(name, Some("longlat" | "latlong" | "lonlat" | "latlon"))
    }

    pub fn is_rotated_pole(&self) -> bool {
        self.get("o_proj").is_some() && self.is_geographic()
    }

    pub fn is_mercator(&self) -> bool {
        matches!(self.get("proj"), Some("merc" | "webmerc"))
    }

    pub fn metres_per_unit(&self) -> Option<f64> {
        match (self.get("units"), self.get("to_meter")) {
            (Some(name), _) => registry::metres_by_name(name),
            (None, Some(metres)) => metres.parse().ok(),
            (None, None) => Some(1.0),
        }
    }

    /// The equatorial radius in metres, and the flattening.
    pub fn ellipsoid(&self) -> Option<(f64, f64)> {
        let geographic = self.clone().datum().with("proj", "longlat");
        let (a, b) = geographic.build().ok()?.ellipse_parameters();
        // Web Mercator projects WGS 84's latitudes as if they were a sphere's.
        if self.is_mercator() && a == WGS84_RADIUS && b == a {
            return Some((WGS84_RADIUS, WGS84_FLATTENING));
        }
        Some((a, (a - b) / a))
    }

    /// The prime meridian, in degrees from Greenwich.
    pub fn prime_meridian(&self) -> f64 {
        let build = |name| Self::new("+proj=longlat").with("pm", name).build().ok();
        self.get("pm").and_then(build).map_or(0.0, |system| system.from_greenwich().to_degrees())
    }

    /// Whether the ellipsoid is the Earth's, and not another body's.
    pub fn is_on_earth(&self) -> bool {
        self.ellipsoid().is_some_and(|(radius, _)| (radius / WGS84_RADIUS - 1.0).abs() < 0.01)
    }

    /// Whether a shift to WGS 84 is stated that moves anything.
    pub fn has_shift(&self) -> bool {
        let shift = match self.get("towgs84") {
            Some(terms) => terms.split(',').any(|term| term.parse() != Ok(0.0)),
            None => !matches!(self.get("datum"), None | Some("WGS84" | "NAD83")),
        };
        shift && self.get("nadgrids") != Some("@null")
    }

    /// Whether the way to WGS 84 is stated, or none is needed (a sphere, or GRS 80).
    pub fn has_known_datum(&self) -> bool {
        ["towgs84", "datum"].iter().any(|key| self.get(key).is_some())
            || self.ellipsoid().is_some_and(|(a, f)| a == WGS84_RADIUS || f == 0.0)
    }

    pub fn build(&self) -> Result<Proj, proj4rs::errors::Error> {
        if self.get("datum") == Some("NAD27") {
            // The exact shift needs grid files. This is its mean over the USA (EPSG:1173).
            let shift = self.get("towgs84").unwrap_or("-8,160,176");
            let plain = self.clone().without(&["datum"]).with("ellps", "clrk66");
            return plain.with("towgs84", shift).build();
        }
        Proj::from_proj_string(&self.to_string())
    }
}

impl fmt::Display for ProjString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "+{}", self.0.join(" +"))
    }
}
