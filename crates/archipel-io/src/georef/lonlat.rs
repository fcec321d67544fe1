//! From cells to longitude and latitude on WGS 84.

use archipel::{Opt, message};
use proj4rs::Proj;

use super::Georeference;
use super::proj::ProjString;
use super::projection::{Projection, convert};
use crate::{Error, Note, Result};

/// Converts a map's cells to longitude and latitude on WGS 84.
pub struct LonLat<'a> {
    georeference: &'a Georeference,
    projection: Projection,
    /// The map's datum and WGS 84, if they differ.
    shift: Option<[Proj; 2]>,
    has_known_datum: bool,
}

impl<'a> LonLat<'a> {
    pub(super) fn new(georeference: &'a Georeference) -> Result<Self> {
        let refuse =
            |cause| Error::CannotConvert(message![cause, " (", Opt::Crs, " can supply it)"]);
        let (proj, projection) = georeference.projection().map_err(refuse)?;
        if !proj.is_on_earth() {
            return Err(Error::CannotConvert("its CRS is not the Earth's".into()));
        }
        let build = |datum: ProjString| {
            let built = datum.with("proj", "longlat").build();
            built.map_err(|cause| refuse(format!("its datum is broken: {cause}")))
        };
        let shift = match proj.has_shift() {
            true => Some([build(proj.clone().datum())?, build(ProjString::new("+datum=WGS84"))?]),
            false => None,
        };
        Ok(Self { georeference, projection, shift, has_known_datum: proj.has_known_datum() })
    }

    /// What the user should be told about these longitudes and latitudes.
    pub fn note(&self) -> Option<Note> {
        let doubt = "nothing says how the map's datum lies to WGS 84, \
                     so longitudes and latitudes may be off by some hundreds of metres";
        (!self.has_known_datum).then(|| Note::Doubt(doubt.into()))
    }

    /// The longitude, from -180 to 180, and the latitude of a cell's centre, in degrees.
    /// A fractional row or column lies between centres.
    pub fn at(&self, row: f64, col: f64) -> Result<[f64; 2]> {
        self.on_earth(row, col).ok_or_else(|| {
            let [x, y] = self.georeference.xy(row, col);
            Error::CannotConvert(format!("x {x}, y {y} is nowhere on Earth in its CRS").into())
        })
    }

    pub(crate) fn georeference(&self) -> &Georeference {
        self.georeference
    }

    /// Whether the map's columns follow meridians.
    pub(crate) fn is_cylindrical(&self) -> bool {
        self.projection.is_cylindrical()
    }

    /// Like [`at`](Self::at), with `None` off the Earth.
    pub(crate) fn on_earth(&self, row: f64, col: f64) -> Option<[f64; 2]> {
        let in_range = |[lon, lat]: [f64; 2]| match lon.abs() <= 180.0 {
            true => [lon, lat],
            false => [(lon + 180.0).rem_euclid(360.0) - 180.0, lat],
        };
        let mut angles = in_range(self.georeference.angles(&self.projection, row, col)?);
        if let Some([from, to]) = &self.shift {
            angles = in_range(convert(from, to, angles.map(f64::to_radians))?.map(f64::to_degrees));
        }
        angles.iter().all(|angle| angle.is_finite()).then_some(angles)
    }
}
