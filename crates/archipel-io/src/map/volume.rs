//! The options as they apply to a volume, and cells as users name them.

use std::fmt;

use archipel::{Cell, Ground, Message, Metric, Opt, Volume, message};

use crate::{CellSize, Error, Frame, Job, Layout, Map, MetricName, Result, Settings, Unit};

/// The wrong call of asking for `what` on a volume.
pub(crate) fn refusal(what: impl Into<Message>) -> Error {
    Error::wrong_call(message![what.into(), " does not work on a volume"])
}

/// Refuses the first of these options that is given.
pub(crate) fn refuse(options: &[(Opt, bool)]) -> Result<()> {
    options.iter().find(|(_, is_given)| *is_given).map_or(Ok(()), |given| Err(refusal(given.0)))
}

impl Job {
    /// Fails unless it works on a volume.
    pub fn check_volume(&self) -> Result<()> {
        if self.on_volumes { Ok(()) } else { Err(refusal(self.name)) }
    }
}

impl Settings {
    /// Refuses the options that are only for volumes, unless the map `is_volume`, and the reverse.
    pub fn check_axes(&self, is_volume: bool) -> Result<()> {
        let size = self.cell_size.as_ref();
        let wrong = |option: Opt, advice: Message| {
            let kind = if is_volume { "a volume" } else { "a map of one plane" };
            Err(Error::wrong_call(message!["this is ", kind, ", so ", option, " ", advice]))
        };
        if self.neighbours.is_some_and(|count| [6, 26].contains(&count) != is_volume) {
            let counts = if is_volume { "must be 6 or 26" } else { "must be 4 or 8" };
            return wrong(Opt::Connectivity, counts.into());
        }
        if !is_volume {
            let is_flat = |size: &CellSize| size.depth.is_none() || size.is_cube();
            return match (self.min_volume, size.is_none_or(is_flat)) {
                (Some(_), _) => wrong(Opt::MinVolume, message!["must give way to ", Opt::MinArea]),
                (_, false) => wrong(Opt::CellSize, "takes no depth".into()),
                _ => Ok(()),
            };
        }
        if self.min_area.is_some() {
            return wrong(Opt::MinArea, message!["must give way to ", Opt::MinVolume]);
        }
        if size.is_some_and(|size| size.depth.is_none()) {
            return wrong(Opt::CellSize, "needs a width, a height and a depth".into());
        }
        self.job.check_volume()?;
        if self.metric == Some(MetricName::AnyAngle) {
            return Err(refusal(Opt::Metric.with("any-angle")));
        }
        refuse(&[
            (Opt::Cost, self.cost.is_some()),
            (Opt::Wrap, self.wrap == Some(true)),
            (Opt::Clearance, self.clearance.is_some()),
            (Opt::Crs, self.crs.is_some()),
            (Opt::Planar, self.planar),
        ])
    }
}

/// Resolves the options for a volume. Its coordinates, if it has any, give it no depth.
pub(crate) fn frame(mut layout: Layout, settings: &Settings) -> Result<Frame> {
    settings.check_axes(true)?;
    let is_placed = layout.georeference.take().is_some();
    let lacks_depth = layout.cell_size.as_ref().map_or(is_placed, |size| size.depth.is_none());
    let is_in_steps = settings.chosen_metric()? == Some(MetricName::Steps);
    if lacks_depth && settings.cell_size.is_none() && !is_in_steps {
        return Err(Error::unusable(message![
            "the volume does not say how far apart its planes are: give ",
            Opt::CellSize,
            " a width, a height and a depth, or give ",
            Opt::Metric.with("steps"),
        ]));
    }
    Frame::resolve(layout, settings, None, 0)
}

/// Makes objects of the islands and leaves out the small ones, if the options ask for that.
pub(crate) fn select(mut volume: Volume, frame: &Frame) -> Result<Volume> {
    let settings = frame.settings();
    if settings.objects {
        volume = volume.into_objects()?;
    }
    if let Some(least) = settings.min_volume {
        let (sized, metric) = match least.unit {
            Unit::OfMap => measured(&volume, frame)?,
            Unit::Cells => (volume, Metric::Steps),
            Unit::Metres(_) => with_cell_size(&volume, frame.cell_size())?,
        };
        volume = sized.with_min_volume(least.under(&metric, Opt::MinVolume)?)?;
    }
    Ok(volume)
}

/// The volume in the frame's metric, and that metric within a plane, which names the unit.
pub(crate) fn measured(volume: &Volume, frame: &Frame) -> Result<(Volume, Metric)> {
    match frame.metric(volume.islands().grid(), volume.islands().work())? {
        Metric::Steps => Ok((volume.in_steps(), Metric::Steps)),
        _ => with_cell_size(volume, frame.cell_size()),
    }
}

fn with_cell_size(volume: &Volume, size: Option<&CellSize>) -> Result<(Volume, Metric)> {
    let sides =
        size.map_or([1.0; 3], |size| [size.depth.unwrap_or(f64::NAN), size.height, size.width]);
    let ground = size.map_or(Ok(Ground::default()), CellSize::ground)?;
    Ok((volume.with_spacing(sides)?, Metric::Euclidean(ground)))
}

/// Fails if the map or the raster that `option` gives is a volume, and the other has another shape.
pub(crate) fn check_same_shape(map: &Map, raster: &Map, option: Opt) -> Result<()> {
    let [own, other] = [map, raster].map(Map::shape);
    if own == other || own.len().max(other.len()) < 3 {
        return Ok(());
    }
    Err(Error::unusable(message![option, format!(" has the shape {other:?}, and the map {own:?}")]))
}

/// A cell as users name it: by its row and column, and in a volume by its plane before those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Indices {
    all: [u32; 3],
    first: usize,
}

impl Indices {
    /// Those of a result's cell, in `volume` if there is one.
    #[inline]
    pub fn new(cell: Cell, volume: Option<&Volume>) -> Self {
        let all = volume.map_or([0, cell.row, cell.col], |volume| volume.voxel(cell));
        Self { all, first: usize::from(volume.is_none()) }
    }

    /// The two or three numbers.
    #[inline]
    pub fn as_slice(&self) -> &[u32] {
        &self.all[self.first..]
    }
}

impl fmt::Display for Indices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers: Vec<_> = self.as_slice().iter().map(u32::to_string).collect();
        write!(f, "({})", numbers.join(", "))
    }
}
