//! From a georeference to the ground that lengths are measured on.

use std::sync::Arc;

use archipel::{
    Ellipsoid, Globe, Grid, Ground, Message, Opt, Parallel, Projected, Surface, Work, message,
};

use super::crs::Axes;
use super::projection::Projection;
use super::{Georeference, registry};
use crate::geometry::Orientation;
use crate::{Error, Note, Result};

/// The unit of lengths whose unit nobody named.
pub(crate) const UNNAMED_UNIT: &str = "map units";

/// The cosine up to which two axes count as square to each other. World files round that much.
const SQUARE_ENOUGH: f64 = 1e-6;

fn refuse(cause: impl Into<Message>) -> Error {
    let steps = Opt::Metric.with("steps");
    Error::unusable(message![cause, ", or measure with ", Opt::CellSize, " or ", steps])
}

/// How a projected map is measured.
enum Model {
    Plane,
    /// On the ellipsoid, with rows along parallels.
    Globe(Projection),
    /// On the ellipsoid, with a shape for each cell.
    Projected(Projection),
}

impl Georeference {
    /// A column's width in degrees, if all have the same and rows follow parallels.
    fn column_degrees(&self) -> Option<f64> {
        let (width, _) = self.is_upright().then(|| self.cell_size())?;
        if let Some(degrees) = self.degrees_per_unit() {
            return Some(width * degrees);
        }
        let (proj, projection) = self.projection().ok().filter(|(_, it)| it.is_cylindrical())?;
        let equator = proj.number("y_0").unwrap_or(0.0) / proj.metres_per_unit()?;
        // Many columns make up for the rounding of the false easting.
        let [west, east] = [0.0, 1024.0 * width].map(|x| projection.inverse([x, equator]));
        Some((east?[0] - west?[0]).abs() / 1024.0)
    }

    /// If the columns go once round the Earth, how many that takes: all of them, or all but a last
    /// one that repeats the first.
    pub(crate) fn columns_round_the_earth(&self, cols: u64) -> Option<u64> {
        let column = self.column_degrees()?;
        let spans_360 =
            |cols: &u64| (column * *cols as f64 - 360.0).abs() < (column / 2.0).min(0.5);
        [cols, cols.saturating_sub(1)].into_iter().find(spans_360)
    }

    /// Whether the east edge meets the west edge on the Earth.
    pub(crate) fn circles_the_globe(&self, cols: u64) -> bool {
        self.columns_round_the_earth(cols).is_some()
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
    pub(crate) fn orientation(&self, rows: u32) -> Orientation {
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
            return Err(refuse(message![
                cause,
                ", and its coordinates look like degrees, which are not a length: name the CRS (",
                Opt::Crs.with("EPSG:4326"),
                " for longitude/latitude)"
            ]));
        }
        if self.degrees_per_unit().is_some() && !self.is_upright() {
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
        let Some(crs) = &self.crs else { return Some(self.missing_crs()) };
        let is_unknown = crs.axes == Axes::Lengths { metres_per_unit: None } && !crs.is_local;
        is_unknown.then(|| "the map's CRS names no known unit".into())
    }

    /// What the user should know about lengths on this map.
    pub(crate) fn unit_note(&self, is_planar: bool) -> Option<Note> {
        if let Some(cause) = self.unknown_unit() {
            let has_none = self.crs.is_none() && self.crs_fault.is_none();
            let note = if has_none { Note::Default } else { Note::Doubt };
            let effect = ", so lengths are in the unit of its coordinates (";
            return Some(note(message![cause, effect, Opt::Crs, " can name it)"]));
        }
        let cause = self.projection().err().filter(|_| self.is_projected() && !is_planar)?;
        let effect = ", so lengths are those of its plane, and may not be true on the ground (";
        Some(Note::Doubt(message![cause, effect, Opt::Planar, " accepts that)"]))
    }

    /// The metres in the unit of the coordinates, if that is a known length.
    pub fn metres_per_unit(&self) -> Option<f64> {
        match self.crs.as_ref()?.axes {
            Axes::Lengths { metres_per_unit } => metres_per_unit,
            Axes::Angles { .. } => None,
        }
    }

    /// The equatorial radius and the flattening.
    fn ellipsoid(&self) -> Result<(f64, f64)> {
        let ellipsoid = self.crs.as_ref().and_then(|crs| crs.ellipsoid());
        ellipsoid.ok_or_else(|| refuse("the ellipsoid of the map's CRS is broken: mend it"))
    }

    fn model(&self, size @ [rows, _]: [u32; 2]) -> Result<Model> {
        let (Some(metres), Ok((proj, projection))) = (self.metres_per_unit(), self.projection())
        else {
            return Ok(Model::Plane);
        };
        let (radius, flattening) = self.ellipsoid()?;
        let ellipsoid = Ellipsoid::new(radius, flattening)?;
        let is_on_earth = |row| self.angles(&projection, row, 0.0).is_some();
        Ok(if !proj.is_mercator() && self.is_true_to_scale(&projection, &ellipsoid, metres, size) {
            Model::Plane
        } else if projection.is_cylindrical()
            && self.is_upright()
            && [0.0, f64::from(rows) - 1.0].into_iter().all(is_on_earth)
        {
            Model::Globe(projection)
        } else {
            Model::Projected(projection)
        })
    }

    /// The ground that the map is measured on, unless the user asks for its [plane](Self::plane).
    pub(crate) fn ground(&self, grid: Grid, work: &Work) -> Result<Ground> {
        self.check_measurable(grid.rows.into(), grid.cols.into())?;
        let [.., e, f] = self.transform;
        if let Some(degrees) = self.degrees_per_unit() {
            return self.globe(grid, &|row| (f + e * row) * degrees, work);
        }
        match self.model([grid.rows, grid.cols])? {
            Model::Plane => self.plane(),
            Model::Globe(projection) => {
                let latitude = |row: f64| Some(self.angles(&projection, row - 0.5, 0.0)?[1]);
                // Only the outer edge of the first or last row can lie beyond a pole.
                let pole = |row: f64| 90f64.copysign(if row < 0.5 { -e } else { e });
                self.globe(grid, &|row| latitude(row).unwrap_or(pole(row)), work)
            }
            Model::Projected(projection) => {
                let ground = self.projected(projection, [grid.rows, grid.cols], work)?;
                if grid.cells() > 0 && on_earth(&ground).is_none() {
                    return Err(Error::unusable(message![
                        "no cell of the map lies on the Earth in its CRS: mend that, or give ",
                        Opt::Planar
                    ]));
                }
                Ok(ground)
            }
        }
    }

    /// Where the cells are, if some of them lie on the Earth and some off it.
    pub(crate) fn partly_on_earth(
        &self,
        size: [u32; 2],
        work: &Work,
    ) -> Result<Option<Arc<Projected>>> {
        let Ok(Model::Projected(projection)) = self.model(size) else { return Ok(None) };
        let is_cut = |earth: &Arc<Projected>| {
            (0..size[0]).any(|row| earth.on_earth(row).first() != Some(&(0..size[1])))
        };
        Ok(on_earth(&self.projected(projection, size, work)?).filter(is_cut))
    }

    /// Refuses a system that has no plane to measure on.
    pub(crate) fn check_planar(&self) -> Result<()> {
        let cause = " keeps a projection's plane, and this map is in longitude and latitude";
        self.degrees_per_unit()
            .map_or(Ok(()), |_| Err(Error::wrong_call(message![Opt::Planar, cause])))
    }

    /// Whether the coordinates are those of a projection of the Earth.
    pub fn is_projected(&self) -> bool {
        self.metres_per_unit().is_some() && self.crs.as_ref().is_some_and(|crs| !crs.is_local)
    }

    /// The map's own plane, in the unit of its coordinates.
    pub(crate) fn plane(&self) -> Result<Ground> {
        let unit = self.metres_per_unit().map_or(UNNAMED_UNIT.into(), registry::unit_name);
        let (width, height) = self.cell_size();
        Ok(Ground::plane(width, height, unit)?)
    }

    fn globe(&self, grid: Grid, latitude: &dyn Fn(f64) -> f64, work: &Work) -> Result<Ground> {
        let (radius, flattening) = self.ellipsoid()?;
        let column = self.column_degrees().unwrap_or(f64::NAN);
        let bytes = 2 * u64::from(grid.rows) * size_of::<Parallel>() as u64;
        work.reserve(bytes, "placing the rows on the globe")?;
        Ok(Ground::globe(Globe::new(radius, flattening, grid.rows, column, latitude)?))
    }

    fn projected(&self, projection: Projection, size: [u32; 2], work: &Work) -> Result<Ground> {
        if let Some(made) = self.projected.get()
            && matches!(made.surface(), Surface::Projected(earth) if earth.size() == size)
        {
            return Ok(made.clone());
        }
        let ((radius, flattening), [rows, cols]) = (self.ellipsoid()?, size);
        let place = self.clone();
        let angles = move |row, col| place.angles(&projection, row, col);
        let earth = Projected::new(Ellipsoid::new(radius, flattening)?, rows, cols, angles, work)?;
        let ground = Ground::projected(earth);
        self.projected.get_or_init(|| ground.clone());
        Ok(ground)
    }
}

/// A projected ground's cells, if any of them is on the Earth.
fn on_earth(ground: &Ground) -> Option<Arc<Projected>> {
    let Surface::Projected(earth) = ground.surface() else { return None };
    (0..earth.size()[0]).any(|row| !earth.on_earth(row).is_empty()).then(|| Arc::clone(earth))
}
