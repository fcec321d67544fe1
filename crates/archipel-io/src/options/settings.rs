//! The options as the user gave them, and the rules that tie them together.

use std::str::FromStr;

use archipel::{Between, Connectivity, GapRule, Ground, Grouping, Land, Message, Opt, message};

use crate::georef::Crs;
use crate::options::quantity::{metres, split_unit};
use crate::{Area, CostSpec, Error, Job, Length, Lengths, Quantity, Result};

/// Every option that bears on reading and measuring a map. `None` means not given.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// What the map is opened for.
    pub job: Job,
    /// Which cells are neighbours.
    pub connectivity: Connectivity,
    /// The number of those, if it was [given](Self::with_neighbours) for a map or for a volume.
    pub neighbours: Option<u8>,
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
    /// Whether gaps stay within each class, even on a map that looks like a label image.
    pub same_class: bool,
    /// Whether each value is one island, in however many pieces, and is its number.
    pub objects: bool,
    /// What gives each cell a cost for each unit of length.
    pub cost: Option<CostSpec>,
    /// Smaller islands are not land.
    pub min_area: Option<Area>,
    /// Smaller islands of a volume are not land.
    pub min_volume: Option<Quantity<3>>,
    /// Cells nearer than this to one off land are not land.
    pub clearance: Option<Length>,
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

/// A metric, by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MetricName {
    /// Moves between neighbours.
    Steps,
    /// True lengths, with walks of eight moves.
    Euclidean,
    /// True lengths, with walks that may head in any direction.
    AnyAngle,
}

impl MetricName {
    /// The word that names each.
    pub const NAMES: [(&str, Self); 3] =
        [("steps", Self::Steps), ("euclidean", Self::Euclidean), ("any-angle", Self::AnyAngle)];

    fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

impl FromStr for MetricName {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = Self::NAMES.iter().find(|(word, _)| *word == name);
        named.map(|&(_, metric)| metric).ok_or_else(|| {
            Error::wrong_call(format!("the metric is steps, euclidean or any-angle, not '{name}'"))
        })
    }
}

/// The size of a cell.
#[derive(Clone, Debug, PartialEq)]
pub struct CellSize {
    /// Along a row.
    pub width: f64,
    /// Along a column.
    pub height: f64,
    /// From one plane of a volume to the next.
    pub depth: Option<f64>,
    /// The name of the unit, if it is known.
    pub unit: Option<String>,
}

impl CellSize {
    /// A size in no named unit.
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, depth: None, unit: None }
    }

    pub(crate) fn is_cube(&self) -> bool {
        self.width == self.height && self.depth == Some(self.width)
    }

    pub(crate) fn ground(&self) -> Result<Ground> {
        let unit = self.unit.as_deref().unwrap_or(crate::georef::UNNAMED_UNIT);
        self.depth.map(|depth| Ground::plane(depth, depth, unit)).transpose()?;
        Ok(Ground::plane(self.width, self.height, unit)?)
    }
}

impl FromStr for CellSize {
    type Err = Error;

    /// Parses `W`, `W,H` or `W,H,D`, perhaps with a unit after the last or after each.
    fn from_str(text: &str) -> Result<Self> {
        let wrong = || {
            Error::wrong_call(format!(
                "a cell size is W, W,H or W,H,D, as in 30 or 10,40 or 0.5,0.5,2um, not '{text}'"
            ))
        };
        let sides: Vec<_> =
            text.split(',').map(split_unit).collect::<Option<_>>().ok_or_else(wrong)?;
        let unit = sides[sides.len() - 1].1;
        let is_known = unit.is_empty() || metres(unit).is_some();
        if sides.len() > 3 || !is_known || sides.iter().any(|side| !["", unit].contains(&side.1)) {
            return Err(wrong());
        }
        let unit = if metres(unit) == Some(1e-6) { "µm" } else { unit };
        Ok(Self {
            width: sides[0].0,
            height: sides.get(1).unwrap_or(&sides[0]).0,
            depth: (sides.len() != 2).then_some(sides[sides.len() - 1].0),
            unit: (!unit.is_empty()).then(|| unit.to_owned()),
        })
    }
}

impl Settings {
    /// Sets the connectivity, if a cell's number of neighbours is given: 4 or 8, or 6 or 26.
    pub fn with_neighbours(mut self, count: Option<u8>) -> Self {
        if let Some(count) = count {
            self.connectivity = if count < 8 { Connectivity::Four } else { Connectivity::Eight };
            self.neighbours = Some(count);
        }
        self
    }

    /// Finds the wrong calls that show without the map. Opening a map does this first.
    pub fn check(&self) -> Result<()> {
        for (option, number) in [(Opt::Band, self.band), (Opt::Page, self.page)] {
            if number == Some(0) {
                return Err(Error::wrong_call(message![option, " counts from 1"]));
            }
        }
        self.check_costs()?;
        if let Some(count) = self.neighbours.filter(|count| ![4, 8, 6, 26].contains(count)) {
            let cause = format!(" must be 4 or 8, or in a volume 6 or 26, not {count}");
            return Err(Error::wrong_call(message![Opt::Connectivity, cause]));
        }
        self.check_scope()?;
        for ((one, has_one), (other, has_other), why) in [
            ((Opt::AnyClass, self.any_class), (Opt::SameClass, self.same_class), "are opposites"),
            (
                (Opt::Objects, self.objects),
                (Opt::SameClass, self.same_class),
                "leave no gaps, as each object is a class",
            ),
            (
                (Opt::Objects, self.objects),
                (Opt::Land, self.land.listed().is_some()),
                "disagree, as listed land is all one class",
            ),
            ((Opt::Page, self.page.is_some()), (Opt::Volume, self.volume), "are opposites"),
        ] {
            if has_one && has_other {
                return Err(Error::wrong_call(message![
                    one,
                    " and ",
                    other,
                    " ",
                    why,
                    ": give only one of them"
                ]));
            }
        }
        self.cell_size.as_ref().map(CellSize::ground).transpose()?;
        self.min_area.map(|area| area.checked(Opt::MinArea)).transpose()?;
        self.min_volume.map(|volume| volume.checked(Opt::MinVolume)).transpose()?;
        self.clearance.map(|radius| radius.checked(Opt::Clearance)).transpose()?;
        self.given_crs()?;
        self.chosen_metric().map(drop)
    }

    /// Refuses an option that only some measures take, if the job's is not among them.
    fn check_scope(&self) -> Result<()> {
        let given = [
            (Opt::Between, self.between != Between::default()),
            (Opt::AnyClass, self.any_class),
            (Opt::SameClass, self.same_class),
            (Opt::Cost, self.cost.is_some()),
        ];
        let Job { name, takes, .. } = self.job;
        match given.into_iter().find(|(option, is_given)| *is_given && !takes.contains(option)) {
            Some((option, _)) => {
                Err(Error::wrong_call(message![option, " does not apply to ", name]))
            }
            None => Ok(()),
        }
    }

    /// What counts as a gap.
    pub fn gap_rule(&self) -> GapRule {
        let Self { between, any_class, same_class, .. } = *self;
        GapRule { between, any_class: any_class || self.objects, same_class }
    }

    pub(crate) fn given_crs(&self) -> Result<Option<Crs>> {
        let crs = self.crs.as_deref().map(Crs::parse).transpose();
        crs.map_err(|cause| Error::wrong_call(message![Opt::Crs, ": ", cause]))
    }

    /// Whether some of the land is to be left out once the islands are found.
    pub(crate) fn selects(&self) -> bool {
        self.min_area.is_some() || self.min_volume.is_some() || self.clearance.is_some()
    }

    pub(crate) fn grouping(&self) -> Grouping {
        let sizes_count = self.min_area.is_some() || self.min_volume.is_some();
        if self.objects || sizes_count { Grouping::ByClass } else { self.job.grouping }
    }

    /// The metric that the options call for, or `None` if it is left to the map.
    pub(crate) fn chosen_metric(&self) -> Result<Option<MetricName>> {
        let named = |metric: MetricName| Opt::Metric.with(metric.name());
        let for_steps: Option<Message> = match (self.metric, self.job.lengths) {
            (Some(MetricName::Steps), _) => Some(named(MetricName::Steps)),
            (_, Lengths::Steps(option)) => Some(option.into()),
            _ => None,
        };
        if self.metric == Some(MetricName::AnyAngle) && self.cost.is_some() {
            let cause = " weighs moves between cells, so it does not go with ";
            return Err(Error::wrong_call(message![Opt::Cost, cause, named(MetricName::AnyAngle)]));
        }
        let has_moves = self.cost.is_some() || self.job.lengths == Lengths::Scenario;
        let by_default = if has_moves { MetricName::Euclidean } else { MetricName::AnyAngle };
        let true_metric = self.metric.filter(|&metric| metric != MetricName::Steps);
        let for_lengths = (true_metric.map(named))
            .or_else(|| self.cell_size.is_some().then(|| Opt::CellSize.into()))
            .or_else(|| self.planar.then(|| Opt::Planar.into()))
            .or_else(|| (self.between == Between::Edges).then(|| Opt::Between.with("edges")));
        match (for_steps, for_lengths, self.job.lengths) {
            (Some(steps), Some(lengths), _) => Err(Error::wrong_call(message![
                steps,
                " counts steps and ",
                lengths,
                " asks for true lengths: give only one of them"
            ])),
            (Some(_), ..) => Ok(Some(MetricName::Steps)),
            (.., Lengths::None) if !self.selects() => Ok(Some(MetricName::Steps)),
            (_, lengths, _) if lengths.is_some() || has_moves => {
                Ok(Some(true_metric.unwrap_or(by_default)))
            }
            _ => Ok(None),
        }
    }
}
