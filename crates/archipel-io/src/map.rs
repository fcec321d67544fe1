//! An opened map: its islands, its place on Earth and the metric that the options resolve to.

use archipel::{ColumnValues, GapRule, Ground, Islands, Metric, RowSource, Rules, Table, Work};

use crate::read::{self, Input, Opened};
use crate::{Error, Georeference, MetricName, Result, Settings};

/// The table columns that name a place, each with the names of its coordinates.
const PLACES: [[&str; 4]; 5] = [
    ["centroid_row", "centroid_col", "centroid_x", "centroid_y"],
    ["from_row", "from_col", "from_x", "from_y"],
    ["to_row", "to_col", "to_x", "to_y"],
    ["diameter_from_row", "diameter_from_col", "diameter_from_x", "diameter_from_y"],
    ["diameter_to_row", "diameter_to_col", "diameter_to_x", "diameter_to_y"],
];

/// A map that has been read, ready to be measured.
pub struct Map {
    islands: Islands,
    metric: Metric,
    gap_rule: GapRule,
    georeference: Option<Georeference>,
    notes: Vec<String>,
}

impl Map {
    /// Reads a map in any known format, told from its content.
    pub fn open(input: Input<'_>, settings: &Settings, work: &Work) -> Result<Self> {
        settings.check()?;
        let Opened { mut source, land, georeference, notes } = read::open(input, settings, work)?;
        let settings = Settings { land, band: None, ..settings.clone() };
        let mut map = Self::from_source(source.as_mut(), georeference, &settings, work)?;
        map.notes.splice(..0, notes);
        Ok(map)
    }

    /// Reads a map from its rows, such as an array's.
    pub fn from_source(
        source: &mut dyn RowSource<'_>,
        georeference: Option<Georeference>,
        settings: &Settings,
        work: &Work,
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
        let measured_by =
            georeference.as_ref().filter(|_| is_euclidean && settings.cell_size.is_none());
        let cols = source.cols() as u64;
        if let (Some(georeference), Some(rows)) = (measured_by, source.rows()) {
            georeference.check_measurable(rows, cols)?;
        }

        let mut notes = Vec::new();
        let circles = georeference.as_ref().is_some_and(|place| place.circles_the_globe(cols));
        if circles && settings.wrap.is_none() {
            notes.push(
                "the map spans 360°, so its east edge meets its west (--no-wrap parts them)".into(),
            );
        }
        let rules = Rules {
            connectivity: settings.connectivity,
            wrap: settings.wrap.unwrap_or(circles),
            land: settings.land.clone(),
            grouping: settings.grouping(),
        };
        let islands = Islands::find(source, &rules, work)?;

        let metric = match (measured_by, settings.cell_size) {
            _ if !is_euclidean => Metric::Steps,
            (Some(georeference), _) => {
                notes.extend(georeference.unit_note());
                Metric::Euclidean(georeference.ground(islands.grid(), work)?)
            }
            (None, Some(size)) => Metric::Euclidean(size.ground()?),
            (None, None) => Metric::Euclidean(Ground::default()),
        };
        Ok(Self { islands, metric, gap_rule: settings.gap_rule(), georeference, notes })
    }

    /// The map's islands.
    pub fn islands(&self) -> &Islands {
        &self.islands
    }

    /// The islands alone.
    pub fn into_islands(self) -> Islands {
        self.islands
    }

    /// How lengths are measured on this map. For [`Job::Label`](crate::Job::Label) it is steps.
    pub fn metric(&self) -> &Metric {
        &self.metric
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
    pub fn notes(&self) -> &[String] {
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
