//! From cells to longitude and latitude.

use proj4rs::Proj;

use super::Georeference;
use super::proj::ProjString;
use crate::{Error, Result};

/// Converts a map's cells to longitude and latitude on WGS 84.
pub struct LonLat<'a> {
    georeference: &'a Georeference,
    from: Proj,
    to: Proj,
    /// Whether the coordinates already are what is wanted.
    is_wgs84: bool,
}

impl<'a> LonLat<'a> {
    pub(super) fn new(georeference: &'a Georeference) -> Result<Self> {
        let refuse =
            |cause: &str| Error::CannotConvert(format!("{cause} (--crs can supply it)").into());
        let crs = georeference.crs.as_ref().ok_or_else(|| refuse(&georeference.missing_crs()))?;
        let proj = crs.proj.as_ref().ok_or_else(|| refuse("its CRS has no known definition"))?;
        if !proj.has_known_datum() {
            return Err(refuse("its CRS does not say how its datum lies to WGS 84"));
        }
        let build = |proj: &ProjString| {
            proj.build().map_err(|cause| Error::CannotConvert(format!("{cause}, in {proj}").into()))
        };
        let from = build(proj)?;
        let is_wgs84 =
            from.is_latlong() && proj.get("datum") == Some("WGS84") && proj.get("pm").is_none();
        let to = build(&ProjString::new("+proj=longlat +datum=WGS84"))?;
        Ok(Self { georeference, from, to, is_wgs84 })
    }

    /// The longitude, from -180 to 180, and the latitude of a cell's centre, in degrees.
    /// A fractional row or column lies between centres.
    pub fn at(&self, row: f64, col: f64) -> Result<[f64; 2]> {
        let [x, y] = self.georeference.xy(row, col);
        let degrees = self.georeference.degrees_per_unit();
        let converted = match degrees.map(|degrees| [x * degrees, y * degrees]) {
            Some(angles) if self.is_wgs84 => Some(angles),
            Some(angles) => convert(&self.from, &self.to, angles.map(f64::to_radians)),
            None => convert(&self.from, &self.to, [x, y]),
        };
        match converted {
            Some([lon, lat]) if lon.is_finite() && lat.abs() <= 90.0 + 1e-5 => {
                let lon =
                    if lon.abs() <= 180.0 { lon } else { (lon + 180.0).rem_euclid(360.0) - 180.0 };
                Ok([lon, lat.clamp(-90.0, 90.0)])
            }
            _ => Err(Error::CannotConvert(
                format!("x {x}, y {y} is nowhere on Earth in its CRS").into(),
            )),
        }
    }
}

/// Converts a point to a geographic system, in degrees.
pub(super) fn convert(from: &Proj, to: &Proj, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
    let mut point = (x, y, 0.0);
    proj4rs::transform::transform(from, to, &mut point).ok()?;
    Some([point.0.to_degrees(), point.1.to_degrees()])
}
