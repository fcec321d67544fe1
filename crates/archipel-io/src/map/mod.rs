//! An opened map: its islands, its place on Earth and the metric that the options resolve to.

pub(crate) mod costs;
pub(crate) mod extent;
mod frame;
pub(crate) mod volume;

pub use costs::COST_UNIT;
pub use frame::{Frame, Layout};
pub use volume::Indices;

use std::sync::{Arc, OnceLock};

use archipel::{
    Cell, Costs, GapRule, Ground, Grouping, Islands, Metric, Opt, PathFinder, RowSource, Table,
    Work,
};

use archipel::Volume;

use crate::draw::Scene;
use crate::geometry::Orientation;
use crate::georef::{OnEarth, neighbours_over_rim};
use crate::map::extent::Extent;
use crate::read::{self, Input, Opened};
use crate::{CostSpec, Error, Georeference, Note, Result, Settings, Unit};

/// A map that has been read, ready for any [`Request`](crate::Request) that its
/// [`Job`](crate::Job) allows for. A clone shares what was read.
#[derive(Clone)]
pub struct Map {
    islands: Islands,
    volume: Option<Volume>,
    metric: Metric,
    frame: Arc<Frame>,
    costs: Option<Costs>,
    /// What path queries have prepared so far.
    finder: Arc<OnceLock<PathFinder<Arc<Islands>>>>,
    /// Whether the map did not look like a label image before some of its land was left out.
    has_classes: bool,
    /// Whether it had any land then.
    had_land: bool,
}

impl Map {
    /// Reads a map in any known format, told from its content.
    pub fn open(input: Input<'_>, settings: &Settings, work: &Work) -> Result<Self> {
        settings.check()?;
        Self::from_opened(read::open(input, &settings.listing_symbols(), work)?, settings, work)
    }

    fn from_opened(opened: Opened, settings: &Settings, work: &Work) -> Result<Self> {
        let Opened { mut source, land, georeference, cell_size, notes, fallback } = opened;
        let resolved = Settings { band: None, page: None, ..settings.with_listed_as(land) };
        let layout = Layout { georeference, cell_size };
        let mut map = Self::from_source(source.as_mut(), layout, &resolved, work)?;
        if let Some(fallback) = fallback.filter(|_| !map.had_land)
            && let Some(opened) = fallback()?
        {
            return Self::from_opened(opened, settings, work);
        }
        Arc::make_mut(&mut map.frame).notes.splice(..0, notes);
        Ok(map)
    }

    /// Reads a map from its rows, such as an array's.
    pub fn from_source<'a>(
        source: &mut dyn RowSource<'a>,
        layout: impl Into<Layout>,
        settings: &Settings,
        work: &Work,
    ) -> Result<Self> {
        settings.check()?;
        if let Some(planes) = source.planes() {
            return Self::find_volume(source, planes, layout.into(), settings, work);
        }
        let settings = &settings.with_cost_read(source.cols() as u64, work)?;
        let mut frame = Frame::new(layout.into(), settings, source.rows(), source.cols() as u64)?;
        let find =
            if settings.job.needs_nodata { Islands::find_with_nodata } else { Islands::find };
        let (rows, cols) = (source.rows().unwrap_or(0), source.cols() as u64);
        let rules = &settings.spare_the_land(frame.rules().clone());
        let label = |source: &mut dyn RowSource<'a>| {
            Ok(match frame.partly_on_earth(rows, cols, work)? {
                Some(earth) => {
                    // No walk passes over the rim, so its pieces are joined only where they are counted.
                    let joins =
                        settings.wrap != Some(false) && settings.job.grouping == Grouping::ByClass;
                    let rim = joins.then(|| neighbours_over_rim(&earth, settings.connectivity));
                    (find(&mut OnEarth::new(source, earth), rules, work)?, rim)
                }
                None => (find(source, rules, work)?, None),
            })
        };
        let (costs, (mut islands, rim)) =
            CostSpec::beside(settings.cost.as_ref(), source, work, label)?;
        frame.notes.extend(islands.why_no_land().cloned().map(Note::Doubt));
        let had_land = islands.count() > 0;
        let has_classes = settings.selects() && !islands.numbering().looks_like_labels();
        if settings.objects {
            islands = islands.into_objects()?;
        }
        let metric = frame.metric(islands.grid(), work)?;
        Self {
            islands,
            volume: None,
            metric,
            frame: Arc::new(frame),
            costs,
            finder: Arc::default(),
            has_classes,
            had_land,
        }
        .with_cost_raster()?
        .select(rim.as_deref())
    }

    fn find_volume(
        source: &mut dyn RowSource<'_>,
        planes: u64,
        layout: Layout,
        settings: &Settings,
        work: &Work,
    ) -> Result<Self> {
        let mut frame = volume::frame(layout, settings)?;
        let found = Volume::find(source, planes, frame.rules(), work)?;
        frame.notes.extend(found.islands().why_no_land().cloned().map(Note::Doubt));
        let had_land = found.islands().count() > 0;
        let has_classes = settings.selects() && !found.islands().numbering().looks_like_labels();
        let (volume, metric) = volume::measured(&volume::select(found, &frame)?, &frame)?;
        let (islands, frame) = (volume.islands().clone(), Arc::new(frame));
        Ok(Self {
            islands,
            volume: Some(volume),
            metric,
            frame,
            costs: None,
            finder: Arc::default(),
            has_classes,
            had_land,
        })
    }

    /// Leaves out the land that lacks the clearance, and then the islands that lack the area.
    /// Pieces that meet at a pair of cells of the `rim` are one island.
    fn select(mut self, rim: Option<&[[Cell; 2]]>) -> Result<Self> {
        let joined = |islands: Islands| match rim {
            Some(pairs) => islands.joined_at(pairs.iter().copied()),
            None => Ok(islands),
        };
        let Settings { clearance, min_area, .. } = *self.frame.settings();
        if let Some(radius) = clearance {
            let metric = self.metric_for(radius.unit)?;
            let radius = radius.under(&metric, Opt::Clearance)?;
            let ground = match metric {
                Metric::Euclidean(ground) => ground,
                Metric::Steps => Ground::default(),
            };
            self.islands = archipel::with_clearance(&self.islands, &ground, radius)?;
        }
        self.islands = joined(self.islands)?;
        if let Some(area) = min_area {
            let metric = self.metric_for(area.unit)?;
            let area = area.under(&metric, Opt::MinArea)?;
            self.islands = joined(archipel::with_min_area(&self.islands, &metric, area)?)?;
        }
        Ok(self)
    }

    /// The metric in which to compare the land with a quantity in this unit.
    fn metric_for(&self, unit: Unit) -> Result<Metric> {
        Ok(match (unit, &self.metric) {
            (Unit::Cells, _) => Metric::Steps,
            (Unit::Metres(_), Metric::Steps) => {
                Metric::Euclidean(self.frame.ground(self.islands.grid(), self.work())?)
            }
            (_, metric) => metric.clone(),
        })
    }

    /// The same map, to be measured with other threads or another watcher.
    pub fn with_work(&self, work: Work) -> Self {
        let volume = self.volume.as_ref().map(|volume| volume.with_work(work.clone()));
        Self { islands: self.islands.with_work(work), volume, ..self.clone() }
    }

    /// The same islands, measured as `settings` say. Those that decide the islands have no effect.
    pub fn measured_as(&self, settings: &Settings) -> Result<Self> {
        if let Some(volume) = &self.volume {
            let frame = Arc::new(volume::frame(self.frame.layout().clone(), settings)?);
            let (volume, metric) = volume::measured(volume, &frame)?;
            return Ok(Self { volume: Some(volume), metric, frame, ..self.clone() });
        }
        let settings = &settings.with_cost_read(self.islands.grid().cols.into(), self.work())?;
        settings.check_added_cost(self.frame.settings())?;
        let grid = self.islands.grid();
        let layout = self.frame.layout().clone();
        let frame = Frame::new(layout, settings, Some(grid.rows.into()), grid.cols.into())?;
        Self {
            metric: frame.metric(grid, self.work())?,
            frame: Arc::new(frame),
            finder: Arc::default(),
            ..self.clone()
        }
        .with_cost_raster()
    }

    /// Takes the costs from their own raster, if they have one.
    fn with_cost_raster(self) -> Result<Self> {
        let raster = self.frame.settings().cost.as_ref().map(|cost| cost.raster_on(self.extent()));
        Ok(Self { costs: raster.transpose()?.flatten().or(self.costs), ..self })
    }

    pub(crate) fn extent(&self) -> Extent<'_> {
        let grid = self.islands.grid();
        Extent { shape: [grid.rows, grid.cols].map(u64::from), place: self.georeference() }
    }

    /// Each cell's cost, if the settings give it one.
    pub fn costs(&self) -> Option<&Costs> {
        self.costs.as_ref()
    }

    /// The map as a volume, if it is one.
    pub fn volume(&self) -> Option<&Volume> {
        self.volume.as_ref()
    }

    /// The rows and columns, and in a volume the planes before those.
    pub fn shape(&self) -> Vec<u32> {
        let grid = self.islands.grid();
        self.volume().map_or(vec![grid.rows, grid.cols], |volume| volume.shape().into())
    }

    /// A result's cell, as users name it.
    pub fn indices(&self, cell: Cell) -> Indices {
        Indices::new(cell, self.volume())
    }

    /// The ends of the line in each row of one of its tables.
    pub fn line_ends(&self, table: &Table) -> Vec<Option<[Cell; 2]>> {
        let mut lines = crate::geometry::line_ends(table);
        let rows = self.volume().map_or(0, |volume| volume.shape()[1]);
        for (end, place) in archipel::Place::ENDS.into_iter().enumerate() {
            for (line, &plane) in lines.iter_mut().zip(table.ints(place.plane).unwrap_or(&[])) {
                line.iter_mut().for_each(|line| line[end].row += plane as u32 * rows);
            }
        }
        lines
    }

    /// The map's islands. In a volume, their rows are those of every plane in turn.
    pub fn islands(&self) -> &Islands {
        &self.islands
    }

    /// The finder of paths over land, which this map's clones share.
    pub(crate) fn path_finder(&self) -> Result<&PathFinder<Arc<Islands>>> {
        if let Some(finder) = self.finder.get() {
            return Ok(finder);
        }
        let land = Arc::new(self.islands.with_work(self.work().unwatched()));
        let finder = PathFinder::new(land, &self.metric, self.work())?;
        Ok(self.finder.get_or_init(|| finder))
    }

    /// The threads and the watcher that its measures use.
    pub fn work(&self) -> &Work {
        self.islands.work()
    }

    /// The options, as resolved for this map.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// How lengths are measured on this map. For a job that takes none it is steps.
    pub fn metric(&self) -> &Metric {
        &self.metric
    }

    /// How a picture shows the map.
    pub fn orientation(&self) -> Orientation {
        self.frame.orientation(self.islands.grid())
    }

    /// The map, ready to have an answer drawn on it.
    pub fn scene(&self) -> Scene<'_> {
        self.volume()
            .map_or_else(|| Scene::new(&self.islands), Scene::of_volume)
            .with_orientation(self.orientation())
            .with_land(&self.frame.settings().land)
            .measured(&self.metric, self.gap_rule().between)
    }

    /// What counts as a gap.
    pub fn gap_rule(&self) -> GapRule {
        let rule = self.frame.gap_rule();
        GapRule { same_class: rule.same_class || self.has_classes, ..rule }
    }

    /// Where the map lies, if it says.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.frame.georeference()
    }

    /// What the user should be told about how the map was read.
    pub fn notes(&self) -> &[Note] {
        self.frame.notes()
    }

    /// See [`Frame::with_coordinates`]. In a volume, each end gains its plane instead.
    pub fn with_coordinates(&self, mut table: Table) -> Table {
        self.volume.iter().for_each(|volume| table.add_planes(volume));
        self.frame.with_coordinates(table)
    }

    /// The cell at a point in the map's own coordinates. Without a georeference those run right
    /// and down from the top left corner, in the unit of the cell size.
    pub fn cell(&self, [x, y]: [f64; 2]) -> Result<Cell> {
        if self.volume.is_some() {
            return Err(volume::refusal("a point in map coordinates"));
        }
        let (grid, size) = (self.islands.grid(), self.frame.cell_size());
        let [width, height] = size.map_or([1.0; 2], |size| [size.width, size.height]);
        let plain = [width, 0.0, 0.0, 0.0, height, 0.0];
        let [a, b, c, d, e, f] = self.georeference().map_or(plain, Georeference::transform);
        let (east, north, determinant) = (x - c, y - f, a * e - b * d);
        let index = |position: f64, count: u32| {
            // A point on a cell's first side is in it, whatever the rounding, as is one on the map's last.
            let position = position / determinant + 1e-9;
            (0.0..=f64::from(count) + 2e-9).contains(&position).then_some(())?;
            Some((position as u32).min(count.checked_sub(1)?))
        };
        let row = index(a * north - d * east, grid.rows);
        let cell = row.zip(index(e * east - b * north, grid.cols));
        cell.map(|(row, col)| Cell::new(row, col)).ok_or_else(|| {
            let (rows, cols) = (f64::from(grid.rows), f64::from(grid.cols));
            let (far_x, far_y) = (a * cols + b * rows + c, d * cols + e * rows + f);
            Error::wrong_call(format!(
                "the point {x},{y} is off the map, whose corners are at {c},{f} and {far_x},{far_y}"
            ))
        })
    }
}
