//! A coordinate reference system, from the texts that people and `.prj` files give.

use geotiff_core::geokeys::GeoKeyDirectory;
use proj4wkt::builder::Node;

use super::proj::ProjString;
use super::{arcinfo, epsg, geokeys};

/// WKT nests a handful of levels deep; its parser recurses, so far deeper text is not given to it.
const MAX_WKT_BRACKETS: usize = 400;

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
            Self::from_wkt(text)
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

    pub(super) fn from_wkt(wkt: &str) -> Result<Self, String> {
        let unusable = || "the WKT describes no geographic or projected system".to_owned();
        if wkt.matches(['[', '(']).count() > MAX_WKT_BRACKETS {
            return Err(unusable());
        }
        let node = proj4wkt::Builder::new().parse(wkt).map_err(|_| unusable())?;
        let (mut axes, datum) = match &node {
            Node::GEOGCRS(system) => {
                let degrees = system.unit.as_ref().map_or(1.0, |unit| unit.factor.to_degrees());
                // Files round the degree's radians in various ways.
                let degrees_per_unit = if (degrees - 1.0).abs() < 1e-6 { 1.0 } else { degrees };
                (Axes::Angles { degrees_per_unit }, system.datum.name)
            }
            Node::PROJCRS(system) => {
                let metres = system.unit.as_ref().map_or(1.0, |unit| unit.factor);
                (Axes::Lengths { metres_per_unit: Some(metres) }, system.geogcs.datum.name)
            }
            Node::COMPOUNDCRS(_) => {
                let proj = proj4wkt::wkt_to_projstring(wkt).map_err(|_| unusable())?;
                (Self::from_proj(ProjString::new(&proj)).axes, "")
            }
            _ => return Err(unusable()),
        };
        let datum = epsg::by_datum(datum);
        let is_rotated = wkt.contains("DERIVINGCONVERSION") || wkt.contains("o_proj=longlat");
        if is_rotated {
            axes = Axes::Angles { degrees_per_unit: 1.0 };
        }
        let proj = proj4wkt::wkt_to_projstring(wkt).ok().map(|proj| {
            let proj = with_datum_shift(ProjString::new(&proj), datum.as_ref());
            if is_rotated { proj.with("proj", "ob_tran").with("o_proj", "longlat") } else { proj }
        });

        let is_plain = |entry: &epsg::Entry| {
            !is_rotated
                && axes == Axes::Angles { degrees_per_unit: 1.0 }
                && entry.degrees_per_unit == Some(1.0)
        };
        let keys = match (own_code(wkt).or(datum.filter(is_plain).map(|entry| entry.code)), &proj) {
            (Some(code), _) => geokeys::of_code(code, axes),
            (None, Some(proj)) if !geokeys::can_cite(wkt) => geokeys::of_proj(proj, axes),
            (None, _) => geokeys::of_wkt(wkt),
        };
        Ok(Self { axes, proj, keys })
    }

    /// The ellipsoid's equatorial radius in metres and its flattening; WGS 84's if none is stated.
    pub(super) fn ellipsoid(&self) -> Option<(f64, f64)> {
        self.proj.clone().unwrap_or_default().ellipsoid()
    }
}

/// Most WKT names its datum but leaves out the shift to WGS 84, which the registry has.
fn with_datum_shift(proj: ProjString, datum: Option<&epsg::Entry>) -> ProjString {
    let Some(datum) = datum.filter(|_| !proj.has_known_datum()) else { return proj };
    let registered = ProjString::new(datum.proj).without(&["pm"]);
    proj.without(&["a", "b", "rf"]).on(registered)
}

/// The EPSG code of the whole system, which WKT gives as the last item of its outermost list.
fn own_code(wkt: &str) -> Option<u16> {
    let compact: String = wkt.chars().filter(|c| !c.is_whitespace() && *c != '"').collect();
    if compact.starts_with("COMP") {
        return None;
    }
    let (before, code) = compact.strip_suffix("]]")?.rsplit_once("[EPSG,")?;
    let code = code.parse().ok().filter(|code| *code < geokeys::USER_DEFINED)?;
    (before.ends_with("AUTHORITY") || before.ends_with("ID")).then_some(code)
}
