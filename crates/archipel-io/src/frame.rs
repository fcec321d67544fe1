//! What the options and a map's georeference settle between them, before any cell is read.

use archipel::{GapRule, Grid, Ground, Metric, Rules, Table, Work};

use crate::draw::Posture;
use crate::{CellSize, Error, Georeference, MetricName, Note, Result, Settings, read};

/// What makes an island on one map, and how it is measured.
#[derive(Clone, Debug)]
pub struct Frame {
    rules: Rules,
    gap_rule: GapRule,
    is_euclidean: bool,
    cell_size: Option<CellSize>,
    georeference: Option<Georeference>,
    pub(crate) notes: Vec<Note>,
}

impl Frame {
    /// Resolves the options for a map of `cols` columns and, if that is known yet, `rows` rows.
    pub fn new(
        georeference: Option<Georeference>,
        settings: &Settings,
        rows: Option<u64>,
        cols: u64,
    ) -> Result<Self> {
        settings.check()?;
        read::only_band(settings.band)?;
        let georeference = match (georeference, settings.given_crs()?) {
            (Some(georeference), Some(crs)) => Some(georeference.with_missing_crs(crs)?),
            (None, Some(_)) => {
                return Err(Error::unusable(
                    "--crs names the system of a map's coordinates, and this map has none; \
                     --cell-size gives its cells a size",
                ));
            }
            (georeference, None) => georeference,
        };
        let by_map = if georeference.is_some() { MetricName::Euclidean } else { MetricName::Steps };
        let is_euclidean = settings.chosen_metric()?.unwrap_or(by_map) == MetricName::Euclidean;
        let circles = georeference.as_ref().is_some_and(|place| place.circles_the_globe(cols));
        let rules = Rules {
            connectivity: settings.connectivity,
            wrap: settings.wrap.unwrap_or(circles),
            land: settings.land.clone(),
            grouping: settings.grouping(),
        };
        let (gap_rule, cell_size, mut notes) =
            (settings.gap_rule(), settings.cell_size, Vec::new());
        if circles && settings.wrap.is_none() {
            notes.push(Note::Default(
                "the map spans 360°, so its east edge meets its west (--no-wrap parts them)".into(),
            ));
        }
        let mut frame = Self { rules, gap_rule, is_euclidean, cell_size, georeference, notes };
        if let (Some(georeference), Some(rows)) = (frame.measured_by(), rows) {
            georeference.check_measurable(rows, cols)?;
        }
        frame.notes.extend(frame.measured_by().and_then(Georeference::unit_note));
        Ok(frame)
    }

    fn measured_by(&self) -> Option<&Georeference> {
        self.georeference.as_ref().filter(|_| self.is_euclidean && self.cell_size.is_none())
    }

    /// What makes an island.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// How lengths are measured, once the map's size is known.
    pub fn metric(&self, grid: Grid, work: &Work) -> Result<Metric> {
        Ok(match (self.measured_by(), self.cell_size) {
            _ if !self.is_euclidean => Metric::Steps,
            (Some(georeference), _) => Metric::Euclidean(georeference.ground(grid, work)?),
            (None, Some(size)) => Metric::Euclidean(size.ground()?),
            (None, None) => Metric::Euclidean(Ground::default()),
        })
    }

    /// How a picture shows the map, whatever the metric.
    pub(crate) fn posture(&self, grid: Grid) -> Posture {
        let placed = self.georeference.as_ref().map(|place| place.posture(grid.rows));
        let placed = placed.unwrap_or_default();
        let aspect = self.cell_size.map_or(placed.aspect, |size| size.width / size.height);
        Posture { aspect, ..placed }
    }

    /// What counts as a gap.
    pub fn gap_rule(&self) -> GapRule {
        self.gap_rule
    }

    /// Where the map lies, if it says.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.georeference.as_ref()
    }

    /// What the user should be told about how the map was read.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// On a georeferenced map, adds `…_x` and `…_y` for each pair of `…_row` and `…_col` that is
    /// a centroid or an end. They are NaN where there is no such cell.
    pub fn with_coordinates(&self, mut table: Table) -> Table {
        if let Some(georeference) = &self.georeference {
            table.add_coordinates(|row, col| georeference.xy(row, col));
        }
        table
    }
}
