//! What the options and a map's georeference settle between them, before any cell is read.

use archipel::{ColumnValues, GapRule, Grid, Ground, Metric, Rules, Table, Work};

use crate::draw::Posture;
use crate::{CellSize, Error, Georeference, MetricName, Note, Result, Settings, read};

/// The table columns that name a place, each with the names of its coordinates.
const PLACES: [[&str; 4]; 5] = [
    ["centroid_row", "centroid_col", "centroid_x", "centroid_y"],
    ["from_row", "from_col", "from_x", "from_y"],
    ["to_row", "to_col", "to_x", "to_y"],
    ["diameter_from_row", "diameter_from_col", "diameter_from_x", "diameter_from_y"],
    ["diameter_to_row", "diameter_to_col", "diameter_to_x", "diameter_to_y"],
];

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
        let Some(georeference) = &self.georeference else { return table };
        for [row, col, x, y] in PLACES {
            let xy = |row: f64, col: f64| georeference.xy(row, col).into();
            let cell = |(&row, &col): (&i64, &i64)| match row {
                ..0 => (f64::NAN, f64::NAN),
                _ => xy(row as f64, col as f64),
            };
            let (xs, ys) = if let (Some(rows), Some(cols)) = (table.ints(row), table.ints(col)) {
                rows.iter().zip(cols).map(cell).unzip()
            } else if let (Some(rows), Some(cols)) = (table.floats(row), table.floats(col)) {
                rows.iter().zip(cols).map(|(&row, &col)| xy(row, col)).unzip()
            } else {
                continue;
            };
            table.push(x, ColumnValues::Float(xs));
            table.push(y, ColumnValues::Float(ys));
        }
        table
    }
}
