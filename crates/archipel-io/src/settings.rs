//! The options as the user gave them, and the rules that tie them together.

use std::str::FromStr;

use archipel::{Between, Connectivity, GapRule, Ground, Grouping, Land};

use crate::georef::Crs;
use crate::{Error, Result};

/// Every option that bears on reading and measuring a map. `None` means not given.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// What the map is opened for.
    pub job: Job,
    /// Which cells are neighbours.
    pub connectivity: Connectivity,
    /// Which cells are land.
    pub land: Land,
    /// How length is measured. The default depends on the map and the other options.
    pub metric: Option<MetricName>,
    /// The size of a cell, in place of any that the map states.
    pub cell_size: Option<CellSize>,
    /// The CRS of a map that lacks one: an EPSG code, a PROJ string or WKT.
    pub crs: Option<String>,
    /// Where a euclidean gap ends.
    pub between: Between,
    /// Whether islands of different classes have gaps between them too.
    pub any_class: bool,
    /// Whether the east edge meets the west edge. By default it does on a map of 360° of longitude.
    pub wrap: Option<bool>,
    /// Which band to read, counted from 1.
    pub band: Option<usize>,
    /// Which page to read of a file with several, counted from 1.
    pub page: Option<usize>,
    /// Whether pages or a third axis are the planes of a volume, whatever else they seem to be.
    pub volume: bool,
    /// Whether to measure on a projection's own plane, however it distorts the ground.
    pub planar: bool,
}

/// What a map is opened for, as far as that changes how it is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Job {
    /// Lengths of numbered islands: bridges, diameters, tables and nearest islands.
    #[default]
    Measure,
    /// Island numbers alone. No length is taken, so none is refused.
    Label,
    /// Distances to land, without island numbers: all land is island 1.
    Distance,
    /// Walks, for which all land is one class.
    Path {
        /// Whether cells off land may be crossed (`--cross` above 0), which needs steps.
        crosses: bool,
        /// Whether the queries are a MovingAI scenario, whose lengths are euclidean.
        scenario: bool,
    },
}

/// A metric, by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MetricName {
    /// Moves between neighbours.
    Steps,
    /// True lengths.
    Euclidean,
}

impl MetricName {
    /// The word that names each.
    pub const NAMES: [(&str, Self); 2] = [("steps", Self::Steps), ("euclidean", Self::Euclidean)];
}

impl FromStr for MetricName {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = Self::NAMES.iter().find(|(word, _)| *word == name);
        named.map(|&(_, metric)| metric).ok_or_else(|| {
            Error::wrong_call(format!("the metric is steps or euclidean, not '{name}'"))
        })
    }
}

/// The size of a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellSize {
    /// Along a row.
    pub width: f64,
    /// Along a column.
    pub height: f64,
}

impl CellSize {
    pub(crate) fn ground(self) -> Result<Ground> {
        Ok(Ground::plane(self.width, self.height, crate::georef::UNNAMED_UNIT)?)
    }
}

impl FromStr for CellSize {
    type Err = Error;

    /// Parses `W` or `W,H`.
    fn from_str(text: &str) -> Result<Self> {
        let (width, height) = text.split_once(',').unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width), Ok(height)) => Ok(Self { width, height }),
            _ => Err(Error::wrong_call(format!(
                "a cell size is W or W,H, as in 30 or 10,40, not '{text}'"
            ))),
        }
    }
}

impl Settings {
    /// Finds the wrong calls that show without the map. Opening a map does this first.
    pub fn check(&self) -> Result<()> {
        if self.band == Some(0) {
            return Err(Error::wrong_call("--band counts from 1"));
        }
        self.cell_size.map(CellSize::ground).transpose()?;
        self.given_crs()?;
        self.chosen_metric().map(drop)
    }

    /// What counts as a gap.
    pub fn gap_rule(&self) -> GapRule {
        GapRule { between: self.between, any_class: self.any_class, same_class: false }
    }

    pub(crate) fn given_crs(&self) -> Result<Option<Crs>> {
        let crs = self.crs.as_deref().map(Crs::parse).transpose();
        crs.map_err(|cause| Error::wrong_call(format!("--crs: {cause}")))
    }

    pub(crate) fn grouping(&self) -> Grouping {
        match self.job {
            Job::Measure | Job::Label => Grouping::ByClass,
            Job::Distance => Grouping::Whole,
            Job::Path { .. } => Grouping::AllLand,
        }
    }

    /// The metric that the options call for, or `None` if it is left to the map.
    pub(crate) fn chosen_metric(&self) -> Result<Option<MetricName>> {
        let first = |options: &[(bool, &'static str)]| {
            options.iter().find(|(is_given, _)| *is_given).map(|(_, option)| *option)
        };
        let for_steps = first(&[
            (self.metric == Some(MetricName::Steps), "--metric steps"),
            (matches!(self.job, Job::Path { crosses: true, .. }), "--cross"),
        ]);
        let for_euclidean = first(&[
            (self.metric == Some(MetricName::Euclidean), "--metric euclidean"),
            (self.cell_size.is_some(), "--cell-size"),
            (self.between == Between::Edges, "--between edges"),
        ]);
        match (for_steps, for_euclidean, self.job) {
            (Some(steps), Some(euclidean), _) => Err(Error::wrong_call(format!(
                "{steps} counts steps and {euclidean} asks for true lengths: give only one of them"
            ))),
            (Some(_), ..) | (.., Job::Label) => Ok(Some(MetricName::Steps)),
            (_, Some(_), _) | (.., Job::Path { scenario: true, .. }) => {
                Ok(Some(MetricName::Euclidean))
            }
            _ => Ok(None),
        }
    }
}
