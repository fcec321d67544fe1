//! A coordinate reference system, from the texts that people and `.prj` files give.

use geotiff_core::geokeys::GeoKeyDirectory;

use super::proj::ProjString;
use super::{arcinfo, epsg, geokeys, wkt};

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
    /// The system as a GeoTIFF states it.
    pub(super) keys: GeoKeyDirectory,
}

impl Crs {
    /// Reads an EPSG code, a PROJ string, WKT or an Arc/Info `.prj`. The error is the cause.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let lower = text.to_ascii_lowercase();
        if text.contains('[') && !lower.starts_with("projection") {
            wkt::parse(text)
        } else if lower.starts_with("projection") {
            Ok(arcinfo::parse(&lower))
        } else if lower.contains("proj=") {
            Self::from_user_proj(ProjString::new(text))
        } else if lower.ends_with("crs84") || lower.replace(' ', "") == "wgs84" {
            Self::from_code(epsg::WGS84)
        } else {
            let is_code = lower.contains("epsg") || !lower.contains(':');
            let code = lower.rsplit([':', '/', ' ']).next().and_then(|code| code.parse().ok());
            match code {
                Some(code) if is_code => Self::from_code(code),
                _ => Err("expected an EPSG code such as EPSG:4326, a PROJ string or WKT".into()),
            }
        }
    }

    fn from_code(code: u16) -> Result<Self, String> {
        let entry = epsg::by_code(code)
            .ok_or_else(|| format!("EPSG:{code} is not known; give its PROJ string or WKT"))?;
        let proj = ProjString::new(entry.proj);
        let axes = match entry.degrees_per_unit {
            Some(degrees_per_unit) => Axes::Angles { degrees_per_unit },
            None => Axes::Lengths { metres_per_unit: proj.metres_per_unit() },
        };
        let proj = proj.get("proj").is_some().then_some(proj);
        Ok(Self { axes, proj, keys: geokeys::of_code(code, axes) })
    }

    fn from_user_proj(proj: ProjString) -> Result<Self, String> {
        proj.build().map_err(|cause| format!("the PROJ string can't be used: {cause}"))?;
        Ok(Self::from_proj(proj))
    }

    pub(super) fn from_proj(proj: ProjString) -> Self {
        let axes = if proj.is_geographic() {
            Axes::Angles { degrees_per_unit: 1.0 }
        } else {
            Axes::Lengths { metres_per_unit: proj.metres_per_unit() }
        };
        let keys = if proj.is_geographic() && proj.get("datum") == Some("WGS84") {
            geokeys::of_code(epsg::WGS84, axes)
        } else {
            geokeys::of_proj(&proj, axes)
        };
        Self { axes, proj: Some(proj), keys }
    }

    /// The ellipsoid's equatorial radius in metres and its flattening; WGS 84's if none is stated.
    pub(super) fn ellipsoid(&self) -> Option<(f64, f64)> {
        self.proj.clone().unwrap_or_default().ellipsoid()
    }
}
