//! A coordinate reference system, from the texts that people and `.prj` files give.

use geotiff_core::geokeys::GeoKeyDirectory;

use super::proj::ProjString;
use super::projection::Projection;
use super::{arcinfo, geokeys, registry, to_wkt, wkt};

/// What a map's `x` and `y` are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Axes {
    Angles { degrees_per_unit: f64 },
    Lengths { metres_per_unit: Option<f64> },
}

#[derive(Clone, Debug)]
pub(crate) struct Crs {
    pub(super) axes: Axes,
    /// `None` when no more than the axes is understood.
    pub(super) proj: Option<ProjString>,
    /// Whether it is a plane of its own, such as a building site's, with no place on the Earth.
    pub(super) is_local: bool,
    // The forms in which the system was stated, which outputs pass on.
    pub(super) code: Option<u32>,
    pub(super) wkt: Option<String>,
    pub(super) keys: Option<GeoKeyDirectory>,
}

impl Crs {
    pub(super) fn new(axes: Axes, proj: Option<ProjString>) -> Self {
        Self { axes, proj, is_local: false, code: None, wkt: None, keys: None }
    }

    /// Reads an EPSG or ESRI code, a PROJ string, WKT or an Arc/Info `.prj`. The error is the cause.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let lower = text.to_ascii_lowercase();
        if text.contains('[') && !lower.starts_with("projection") {
            wkt::parse(text)
        } else if lower.starts_with("projection") {
            Ok(arcinfo::parse(&lower))
        } else if lower.contains("proj=") {
            let proj = ProjString::new(text);
            Projection::new(&proj)
                .map_err(|why| format!("the PROJ string can't be used: {why}"))?;
            Ok(Self::from_proj(proj))
        } else if lower.ends_with("crs84") || lower.replace(' ', "") == "wgs84" {
            Self::from_code(registry::WGS84)
        } else {
            let is_code = lower.contains("epsg") || lower.contains("esri") || !lower.contains(':');
            // A height system may follow, as in `EPSG:28992+5709`.
            let last = lower.rsplit([':', '/', ' ']).next().and_then(|last| last.split('+').next());
            match last.and_then(|code| code.parse().ok()) {
                Some(code) if is_code => Self::from_code(code),
                _ => {
                    Err("expected a code such as EPSG:4326 or ESRI:54009, a PROJ string or WKT"
                        .into())
                }
            }
        }
    }

    pub(super) fn from_code(code: u32) -> Result<Self, String> {
        let entry = registry::by_code(code)
            .ok_or_else(|| format!("the code {code} is not known; give its PROJ string or WKT"))?;
        let proj = ProjString::new(entry.proj);
        let axes = match entry.degrees_per_unit {
            Some(degrees_per_unit) => Axes::Angles { degrees_per_unit },
            None => Axes::Lengths { metres_per_unit: proj.metres_per_unit() },
        };
        let proj = proj.get("proj").is_some().then_some(proj);
        Ok(Self { code: Some(entry.code), ..Self::new(axes, proj) })
    }

    pub(super) fn from_proj(proj: ProjString) -> Self {
        let axes = if proj.is_geographic() {
            Axes::Angles { degrees_per_unit: 1.0 }
        } else {
            Axes::Lengths { metres_per_unit: proj.metres_per_unit() }
        };
        let is_wgs84 = proj.is_geographic()
            && !proj.is_rotated_pole()
            && proj.get("datum") == Some("WGS84")
            && proj.prime_meridian() == 0.0;
        Self { code: is_wgs84.then_some(registry::WGS84), ..Self::new(axes, Some(proj)) }
    }

    /// A system that says only that it has this name, and this unit of length.
    pub(super) fn named(name: &str, metres: f64) -> Self {
        // GDAL without its database turns every system into a local one, and keeps the name.
        // Looking takes some milliseconds, so a name of one plain word is not looked up.
        let code =
            name.contains(|c: char| !c.is_alphabetic()).then(|| registry::code_by_name(name));
        let registered = code.flatten().and_then(|code| Self::from_code(code).ok());
        registered.unwrap_or_else(|| Self::local(name, Some(metres)))
    }

    pub(super) fn local(name: &str, metres_per_unit: Option<f64>) -> Self {
        let wkt = Some(to_wkt::local(name, metres_per_unit));
        let keys = Some(geokeys::of_local(name, metres_per_unit));
        Self { is_local: true, wkt, keys, ..Self::new(Axes::Lengths { metres_per_unit }, None) }
    }

    /// The ellipsoid's equatorial radius in metres and its flattening; WGS 84's if none is stated.
    pub(super) fn ellipsoid(&self) -> Option<(f64, f64)> {
        self.proj.clone().unwrap_or_default().ellipsoid()
    }

    /// The registry that the system is in, and its code there.
    pub fn authority(&self) -> Option<(&'static str, u32)> {
        self.code.map(|code| (registry::authority(code), code))
    }

    /// The system as WKT, if enough of it is known.
    pub fn to_wkt(&self) -> Option<String> {
        let of_proj = || Some(to_wkt::of_proj(self.proj.as_ref()?, self.axes));
        self.wkt.clone().or_else(|| registry::wkt(self.code?)).or_else(of_proj)
    }

    /// The system as a GeoTIFF states it.
    pub(super) fn to_keys(&self) -> GeoKeyDirectory {
        let of_code = || geokeys::of_code(self.code?, self.axes);
        let of_wkt = || geokeys::of_wkt(&self.to_wkt()?);
        let of_proj = || geokeys::of_wkt(&to_wkt::of_proj(self.proj.as_ref()?, self.axes));
        let keys = self.keys.clone().or_else(of_code).or_else(of_wkt).or_else(of_proj);
        keys.unwrap_or_else(|| geokeys::of_unit(self.axes))
    }
}
