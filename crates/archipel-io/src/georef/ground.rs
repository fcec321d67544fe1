//! From a georeference to the ground that lengths are measured on.

use archipel::{Globe, Grid, Ground, Parallel, Work};

use super::crs::Axes;
use super::lonlat::convert;
use super::proj::ProjString;
use super::{Georeference, epsg};
use crate::geometry::Orientation;
use crate::{Error, Note, Result};

/// The unit of lengths whose unit nobody named.
pub(crate) const UNNAMED_UNIT: &str = "map units";

/// The cosine up to which two axes count as square to each other. World files round that much.
const SQUARE_ENOUGH: f64 = 1e-6;

fn refuse(cause: impl AsRef<str>) -> Error {
    let cause = cause.as_ref();
    Error::unusable(format!("{cause}, or measure with --cell-size or --metric steps"))
}

impl Georeference {
    /// Whether the columns span 360° of longitude, to within half a column.
    pub(crate) fn circles_the_globe(&self, cols: u64) -> bool {
        let Some(degrees) = self.degrees_per_unit() else { return false };
        let column = (self.transform[0] * degrees).abs();
        self.is_upright() && (column * cols as f64 - 360.0).abs() < (column / 2.0).min(0.5)
    }

    fn is_upright(&self) -> bool {
        let [a, b, _, d, e, _] = self.transform;
        b.abs() <= 1e-10 * a.abs() && d.abs() <= 1e-10 * e.abs()
    }

    fn cell_size(&self) -> (f64, f64) {
        let [a, b, _, d, e, _] = self.transform;
        (a.hypot(d), b.hypot(e))
    }

    /// How a picture shows the map. Cells in degrees get the shape of the middle row's.
    pub(crate) fn posture(&self, rows: u32) -> Orientation {
        let [a, _, _, _, e, f] = self.transform;
        let latitude = self.degrees_per_unit().map(|unit| (f + e * f64::from(rows) / 2.0) * unit);
        let (width, height) = self.cell_size();
        let aspect = width / height * latitude.map_or(1.0, |degrees| degrees.to_radians().cos());
        let is_square = !aspect.is_normal() || aspect < 0.0 || (aspect - 1.0).abs() < 0.01;
        Orientation {
            aspect: if is_square { 1.0 } else { aspect },
            // Coordinates with no CRS may be a picture's own, whose y runs down the page.
            is_south_up: self.crs.is_some() && self.is_upright() && e > 0.0,
            is_east_left: self.crs.is_some() && self.is_upright() && a < 0.0,
        }
    }

    fn mercator(&self) -> Option<&ProjString> {
        self.crs.as_ref()?.proj.as_ref().filter(|proj| proj.is_mercator())
    }

    /// Whether the coordinates could be degrees.
    fn fits_degrees(&self, rows: u64, cols: u64) -> bool {
        let (width, height) = self.cell_size();
        let (last_row, last_col) = (rows.max(1) as f64 - 1.0, cols.max(1) as f64 - 1.0);
        let corners = [(0.0, 0.0), (0.0, last_col), (last_row, 0.0), (last_row, last_col)];
        let fits = corners.into_iter().all(|(row, col)| {
            let [x, y] = self.xy(row, col);
            (-180.001..=360.001).contains(&x) && y.abs() <= 90.001
        });
        let is_whole_earth = width * cols as f64 == 360.0 && height * rows as f64 >= 180.0;
        fits && (width.min(height) < 1.0 || is_whole_earth)
    }

    /// Refuses a grid on which lengths would be wrong. It takes no time, so it precedes reading.
    pub(crate) fn check_measurable(&self, rows: u64, cols: u64) -> Result<()> {
        let [a, b, _, d, e, _] = self.transform;
        let (width, height) = self.cell_size();
        let is_sane = |size: f64| (1e-20..=1e20).contains(&size);
        if !is_sane(width)
            || !is_sane(height)
            || !self.transform.iter().all(|term| term.is_finite())
        {
            return Err(refuse(format!(
                "the map's georeference is broken (cells of {width:?} by {height:?}): mend it"
            )));
        }
        let cosine = (a * b + d * e) / (width * height);
        if cosine.abs() > SQUARE_ENOUGH {
            let angle = cosine.clamp(-1.0, 1.0).acos().to_degrees();
            return Err(refuse(format!(
                "the grid is sheared (its rows and columns meet at {angle:.4}°): warp it to a square grid"
            )));
        }
        if let Some(cause) = self.unknown_unit()
            && self.fits_degrees(rows, cols)
        {
            return Err(refuse(format!(
                "{cause}, and its coordinates look like degrees, which are not a length: \
                 name the CRS (--crs EPSG:4326 for longitude/latitude)"
            )));
        }
        if (self.degrees_per_unit().is_some() || self.mercator().is_some()) && !self.is_upright() {
            return Err(refuse(if a == 0.0 && e == 0.0 {
                "the map's rows follow meridians: transpose it to (latitude, longitude)"
            } else {
                "the grid is rotated on the globe, so its rows follow no parallels: warp it to north-up"
            }));
        }
        Ok(())
    }

    /// Why the unit of the coordinates is not known, if it is not.
    pub(super) fn unknown_unit(&self) -> Option<String> {
        match self.crs.as_ref().map(|crs| crs.axes) {
            None => Some(self.missing_crs()),
            Some(Axes::Lengths { metres_per_unit: None }) => {
                Some("the map's CRS names no known unit".into())
            }
            Some(_) => None,
        }
    }

    pub(crate) fn unit_note(&self) -> Option<Note> {
        let cause = self.unknown_unit()?;
        let has_none = self.crs.is_none() && self.crs_fault.is_none();
        let note = if has_none { Note::Default } else { Note::Doubt };
        Some(note(
            format!("{cause}, so lengths are in the unit of its coordinates (--crs can name it)")
                .into(),
        ))
    }

    pub(crate) fn ground(&self, grid: Grid, work: &Work) -> Result<Ground> {
        self.check_measurable(grid.rows.into(), grid.cols.into())?;
        let [a, _, _, _, e, f] = self.transform;
        if let Some(degrees) = self.degrees_per_unit() {
            return self.globe(grid, a * degrees, &|row| (f + e * row) * degrees, work);
        }
        if let Some(mercator) = self.mercator() {
            // With no datum on either side, the latitudes stay on the map's own ellipsoid.
            let build = |proj: ProjString| {
                proj.build()
                    .map_err(|cause| refuse(format!("the map's CRS is broken ({cause}): mend it")))
            };
            let from = build(mercator.clone().without(&["pm", "lon_0", "x_0"]))?;
            let to = build(ProjString::new("+proj=longlat +ellps=WGS84"))?;
            let angles = |x, y| convert(&from, &to, [x, y]).unwrap_or([f64::NAN; 2]);
            // Longitude is linear in x. A small part of a column can't reach round the globe.
            let column_degrees = 4.0 * angles(a / 4.0, f)[0];
            return self.globe(grid, column_degrees, &|row| angles(0.0, f + e * row)[1], work);
        }
        let unit = match self.crs.as_ref().map(|crs| crs.axes) {
            Some(Axes::Lengths { metres_per_unit: Some(metres) }) => epsg::unit_name(metres),
            _ => UNNAMED_UNIT.into(),
        };
        let (width, height) = self.cell_size();
        Ok(Ground::plane(width, height, unit)?)
    }

    fn globe(
        &self,
        grid: Grid,
        column_degrees: f64,
        latitude: &dyn Fn(f64) -> f64,
        work: &Work,
    ) -> Result<Ground> {
        let ellipsoid = self.crs.as_ref().and_then(|crs| crs.ellipsoid());
        let (radius, flattening) =
            ellipsoid.ok_or_else(|| refuse("the ellipsoid of the map's CRS is broken: mend it"))?;
        let bytes = 2 * u64::from(grid.rows) * size_of::<Parallel>() as u64;
        work.reserve(bytes, "placing the rows on the globe")?;
        Ok(Ground::globe(Globe::new(radius, flattening, grid.rows, column_degrees, latitude)?))
    }
}
