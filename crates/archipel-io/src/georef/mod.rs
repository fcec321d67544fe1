//! Where a map lies, and what its lengths are measured in.

mod arcinfo;
mod crs;
pub(crate) mod geokeys;
mod ground;
mod lonlat;
mod off_earth;
mod proj;
mod projection;
mod registry;
mod rim;
mod scale;
pub(crate) mod sidecar;
mod to_wkt;
mod wkt;
mod world;

use std::sync::OnceLock;

use archipel::{Ground, Opt, message};
use geotiff_core::transform::GeoTransform;

pub(crate) use crs::Crs;
pub(crate) use geokeys::GeoKeys;
pub(crate) use ground::UNNAMED_UNIT;
pub use lonlat::LonLat;
pub(crate) use off_earth::OnEarth;
pub(crate) use rim::neighbours_over_rim;

use crate::{Error, Result};
use proj::ProjString;
use projection::Projection;

/// The link from a map's cells to coordinates, and the system that those are in.
///
/// ```
/// use archipel_io::Georeference;
///
/// let utm = Georeference::new([30.0, 0.0, 499_985.0, 0.0, -30.0, 15.0], Some("EPSG:32633"));
/// assert_eq!(utm.xy(0.0, 0.0), [500_000.0, 0.0]);
/// let [longitude, latitude] = utm.lon_lat()?.at(0.0, 0.0)?;
/// assert!((longitude - 15.0).abs() < 1e-9 && latitude.abs() < 1e-9);
/// # Ok::<(), archipel_io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Georeference {
    transform: [f64; 6],
    crs: Option<Crs>,
    /// Why a CRS that the map states could not be used.
    crs_fault: Option<String>,
    /// The ground under a distorted projection, which is costly enough to be made only once.
    projected: OnceLock<Ground>,
}

impl Georeference {
    /// From an affine transform `[a, b, c, d, e, f]` in rasterio's order, which puts the outer
    /// corner of a cell at `x = a·col + b·row + c`, `y = d·col + e·row + f`, and from a CRS as an
    /// EPSG or ESRI code, a PROJ string or WKT. A CRS that can't be understood counts as missing.
    pub fn new(transform: [f64; 6], crs: Option<&str>) -> Self {
        let crs = crs.filter(|text| !text.trim().is_empty()).map(Crs::parse).transpose();
        let crs_fault = crs.as_ref().err().cloned();
        Self { transform, crs_fault, crs: crs.ok().flatten(), projected: OnceLock::new() }
    }

    fn in_crs(transform: [f64; 6], crs: Crs) -> Self {
        Self { crs: Some(crs), ..Self::new(transform, None) }
    }

    /// A grid with cells of this size, on a plane of its own.
    pub(crate) fn of_cell_size([width, height]: [f64; 2], metres_per_unit: Option<f64>) -> Self {
        Self::in_crs([width, 0.0, 0.0, 0.0, -height, 0.0], Crs::local("grid", metres_per_unit))
    }

    /// The CRS as a code such as `EPSG:4326` if it has one, or else as WKT.
    pub fn crs_text(&self) -> Option<String> {
        let crs = self.crs()?;
        crs.authority().map(|(name, code)| format!("{name}:{code}")).or_else(|| crs.to_wkt())
    }

    /// The affine transform, in the order that [`Self::new`] takes.
    pub fn transform(&self) -> [f64; 6] {
        self.transform
    }

    /// The coordinates of a cell's centre. A fractional row or column lies between centres.
    pub fn xy(&self, row: f64, col: f64) -> [f64; 2] {
        let [a, b, c, d, e, f] = self.transform;
        let (row, col) = (row + 0.5, col + 0.5);
        [a * col + b * row + c, d * col + e * row + f]
    }

    /// A converter from cells to WGS 84, or [`Error::CannotConvert`] with the cause.
    pub fn lon_lat(&self) -> Result<LonLat<'_>> {
        LonLat::new(self)
    }

    pub(crate) fn crs(&self) -> Option<&Crs> {
        self.crs.as_ref()
    }

    /// The transform, as a GeoTIFF writer takes it.
    pub(crate) fn geo_transform(&self) -> GeoTransform {
        let [pixel_width, skew_x, origin_x, skew_y, pixel_height, origin_y] = self.transform;
        GeoTransform { origin_x, pixel_width, skew_x, origin_y, skew_y, pixel_height }
    }

    /// What states the CRS, if there is one, in a GeoTIFF with [`Self::geo_transform`].
    pub(crate) fn geo_keys(&self) -> Result<Option<GeoKeys>> {
        self.crs.as_ref().map(|crs| geokeys::tag_values(crs.to_keys())).transpose()
    }

    /// Takes the user's CRS, unless the map has one of its own that puts it somewhere else.
    pub(crate) fn with_missing_crs(self, crs: Crs) -> Result<Self> {
        /// About a kilometre, which is more than datums differ by.
        const SAME_PLACE_DEGREES: f64 = 0.01;
        let given = Self::in_crs(self.transform, crs);
        let place = |of: &Self| of.lon_lat().and_then(|converter| converter.at(0.0, 0.0));
        let is_in_angles = |of: &Self| of.degrees_per_unit().is_some();
        let agrees = match (place(&self), place(&given)) {
            _ if self.crs.as_ref().is_some_and(|crs| crs.is_local) => return Ok(given),
            _ if self.unknown_unit().is_none() && is_in_angles(&self) != is_in_angles(&given) => {
                false
            }
            (Err(_), _) => return Ok(given),
            (Ok([lon, lat]), Ok(other)) => {
                (lon - other[0]).hypot(lat - other[1]) < SAME_PLACE_DEGREES
            }
            (Ok(_), Err(_)) => false,
        };
        agrees.then_some(self).ok_or_else(|| {
            Error::unusable(message![
                "the map has a CRS of its own, and ",
                Opt::Crs,
                " differs from it; that supplies a missing one, and does not reproject"
            ])
        })
    }

    /// The map's system and its inverse, or why it has none.
    fn projection(&self) -> Result<(&ProjString, Projection), String> {
        let crs = self.crs.as_ref().ok_or_else(|| self.missing_crs())?;
        let proj = crs.proj.as_ref().ok_or(match crs.is_local {
            true => "the map's CRS is a local one, with no place on the Earth",
            false => "the map's projection is not known",
        })?;
        let unusable = |cause| format!("the map's projection can't be used ({cause}, in {proj})");
        Ok((proj, Projection::new(proj).map_err(unusable)?))
    }

    /// The longitude and latitude of a fractional row and column, on the map's own datum.
    fn angles(&self, projection: &Projection, row: f64, col: f64) -> Option<[f64; 2]> {
        let scale = self.degrees_per_unit().unwrap_or(1.0);
        projection.inverse(self.xy(row, col).map(|coordinate| coordinate * scale))
    }

    fn degrees_per_unit(&self) -> Option<f64> {
        match self.crs.as_ref()?.axes {
            crs::Axes::Angles { degrees_per_unit } => Some(degrees_per_unit),
            crs::Axes::Lengths { .. } => None,
        }
    }

    /// What to say of a CRS that is absent.
    fn missing_crs(&self) -> String {
        match &self.crs_fault {
            Some(cause) => format!("the map's CRS can't be read ({cause})"),
            None => "the map has no CRS".into(),
        }
    }
}
