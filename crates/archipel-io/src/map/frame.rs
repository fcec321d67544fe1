//! What the options and a map's header settle between them, before any cell is read.

use std::sync::Arc;

use archipel::{
    GapRule, Grid, Ground, Metric, Opt, Projected, Rules, Surface, Table, Work, message,
};

use crate::geometry::Orientation;
use crate::options::quantity::metres;
use crate::{CellSize, Error, Georeference, MetricName, Note, Quantity, Result, Settings, Unit};

/// What a map states about itself.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Where it lies.
    pub georeference: Option<Georeference>,
    /// The size of its cells, if it is calibrated as microscopy is.
    pub cell_size: Option<CellSize>,
}

impl From<Option<Georeference>> for Layout {
    fn from(georeference: Option<Georeference>) -> Self {
        Self { georeference, ..Self::default() }
    }
}

/// The options, resolved for one map: what makes an island, and how it is measured.
#[derive(Clone, Debug)]
pub struct Frame {
    settings: Settings,
    layout: Layout,
    rules: Rules,
    metric: MetricName,
    pub(crate) notes: Vec<Note>,
}

impl Frame {
    /// Resolves the options for a map of `cols` columns and, if that is known yet, `rows` rows.
    pub fn new(layout: Layout, settings: &Settings, rows: Option<u64>, cols: u64) -> Result<Self> {
        settings.check_axes(false)?;
        Self::resolve(layout, settings, rows, cols)
    }

    /// What maps and volumes have in common.
    pub(crate) fn resolve(
        mut layout: Layout,
        settings: &Settings,
        rows: Option<u64>,
        cols: u64,
    ) -> Result<Self> {
        settings.check()?;
        crate::read::check_nothing_to_choose(settings)?;
        layout.georeference = match (layout.georeference, settings.given_crs()?) {
            (Some(georeference), Some(crs)) => Some(georeference.with_missing_crs(crs)?),
            (None, Some(_)) => {
                return Err(Error::unusable(message![
                    Opt::Crs,
                    " names the system of a map's coordinates, and this map has none; ",
                    Opt::CellSize,
                    " gives its cells a size",
                ]));
            }
            (georeference, None) => georeference,
        };
        match &layout.georeference {
            Some(georeference) if settings.planar => georeference.check_planar()?,
            None if settings.planar => {
                let cause = " keeps a projection's plane, and this map has no coordinates";
                return Err(Error::wrong_call(message![Opt::Planar, cause]));
            }
            _ => {}
        }
        let has_size = layout.georeference.is_some() || layout.cell_size.is_some();
        let by_map = if has_size { MetricName::AnyAngle } else { MetricName::Steps };
        let metric = settings.chosen_metric()?.unwrap_or(by_map);
        let circles =
            layout.georeference.as_ref().is_some_and(|place| place.circles_the_globe(cols));
        let rules = Rules {
            connectivity: settings.connectivity,
            wrap: settings.wrap.unwrap_or(circles),
            land: settings.land.clone(),
            grouping: settings.grouping(),
        };
        let mut notes = Vec::new();
        if circles && settings.wrap.is_none() {
            notes.push(Note::Default(message![
                "the map spans 360°, so its east edge meets its west (",
                Opt::NoWrap,
                " parts them)"
            ]));
        }
        let mut frame = Self { settings: settings.clone(), layout, rules, metric, notes };
        let measured_by = frame.sized_by().filter(|_| metric != MetricName::Steps);
        if let (Some(georeference), Some(rows)) = (measured_by, rows) {
            georeference.check_measurable(rows, cols)?;
        }
        let note = measured_by.and_then(|place| place.unit_note(settings.planar));
        frame.notes.extend(note);
        Ok(frame)
    }

    /// The georeference, if the cells have their size from it.
    fn sized_by(&self) -> Option<&Georeference> {
        self.georeference().filter(|_| self.settings.cell_size.is_none())
    }

    /// The size of a cell, if it is given or calibrated rather than georeferenced.
    pub fn cell_size(&self) -> Option<&CellSize> {
        let calibrated = self.layout.cell_size.as_ref().filter(|_| self.georeference().is_none());
        self.settings.cell_size.as_ref().or(calibrated)
    }

    /// The options as they were given.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What the map states about itself.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// What makes an island.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// How lengths are measured, once the map's size is known.
    pub fn metric(&self, grid: Grid, work: &Work) -> Result<Metric> {
        Ok(match self.metric {
            MetricName::Steps => Metric::Steps,
            MetricName::Euclidean => Metric::Euclidean(self.ground(grid, work)?),
            MetricName::AnyAngle => Metric::Euclidean(self.ground(grid, work)?.at_any_angle()),
        })
    }

    /// The true size of the cells, whatever the metric.
    pub(crate) fn ground(&self, grid: Grid, work: &Work) -> Result<Ground> {
        match (self.sized_by(), self.cell_size()) {
            (Some(georeference), _) if self.settings.planar => {
                georeference.check_measurable(grid.rows.into(), grid.cols.into())?;
                georeference.plane()
            }
            (Some(georeference), _) => georeference.ground(grid, work),
            (None, Some(size)) => size.ground(),
            (None, None) => Ok(Ground::default()),
        }
    }

    /// Where the cells are, if some of them lie off the Earth and so are nodata.
    pub fn partly_on_earth(
        &self,
        rows: u64,
        cols: u64,
        work: &Work,
    ) -> Result<Option<Arc<Projected>>> {
        let Some(place) = self.georeference().filter(|_| !self.settings.planar) else {
            return Ok(None);
        };
        let grid = Grid::new(rows, cols, self.rules.connectivity, self.rules.wrap)?;
        place.partly_on_earth([grid.rows, grid.cols], work)
    }

    /// What a raster of the map states: its georeference, or else its cell size.
    pub(crate) fn raster_place(&self) -> Option<Georeference> {
        let sized = self.cell_size().map(|size| {
            Georeference::of_cell_size(
                [size.width, size.height],
                size.unit.as_deref().and_then(metres),
            )
        });
        self.georeference().cloned().or(sized)
    }

    /// How a picture shows the map, whatever the metric.
    pub(crate) fn orientation(&self, grid: Grid) -> Orientation {
        let placed =
            self.georeference().map(|place| place.orientation(grid.rows)).unwrap_or_default();
        let aspect = self.cell_size().map_or(placed.aspect, |size| size.width / size.height);
        Orientation { aspect, ..placed }
    }

    /// What counts as a gap.
    pub fn gap_rule(&self) -> GapRule {
        self.settings.gap_rule()
    }

    /// Where the map lies, if it says.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.layout.georeference.as_ref()
    }

    /// What the user should be told about how the map was read.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// On a georeferenced map, adds `…_x` and `…_y` for each pair of `…_row` and `…_col` that is
    /// a centroid or an end. They are NaN where there is no such cell.
    pub fn with_coordinates(&self, mut table: Table) -> Table {
        if let Some(georeference) = self.georeference() {
            table.add_coordinates(|row, col| georeference.xy(row, col));
        }
        table
    }
}

impl<const POWER: i32> Quantity<POWER> {
    /// Its size in the unit of `metric`, or a wrong call that names `option`.
    pub fn under(self, metric: &Metric, option: Opt) -> Result<f64> {
        let cell = match metric {
            Metric::Euclidean(ground) => match *ground.surface() {
                Surface::Plane { width, height } if (width / height - 1.0).abs() < 1e-9 => {
                    Some(width)
                }
                _ => None,
            },
            Metric::Steps => None,
        };
        let in_cells =
            cell.filter(|_| self.unit == Unit::Cells).map(|side| self.value * side.powi(POWER));
        self.checked(option)?.convert(metric.unit()).or(in_cells).ok_or_else(|| {
            Error::wrong_call(match self.unit {
                Unit::Cells => {
                    message![option, " can't be in cells, as this map's are not all one square"]
                }
                _ => message![
                    option,
                    format!(
                        " has a unit that this map's, {}, can't be converted to: ",
                        metric.unit()
                    ),
                    "give a bare number, or the size of a cell as in ",
                    Opt::CellSize.with("30m"),
                ],
            })
        })
    }
}
