//! An opened map: its islands, its place on Earth and the metric that the options resolve to.

use archipel::{GapRule, Islands, Metric, RowSource, Table, Work};

use crate::draw::{Posture, Scene};
use crate::read::{self, Input, Opened};
use crate::{Frame, Georeference, Note, Result, Settings};

/// A map that has been read, ready to be measured.
pub struct Map {
    islands: Islands,
    metric: Metric,
    frame: Frame,
}

impl Map {
    /// Reads a map in any known format, told from its content.
    pub fn open(input: Input<'_>, settings: &Settings, work: &Work) -> Result<Self> {
        settings.check()?;
        let Opened { mut source, land, georeference, notes } = read::open(input, settings, work)?;
        let settings = Settings { land, band: None, ..settings.clone() };
        let mut map = Self::from_source(source.as_mut(), georeference, &settings, work)?;
        map.frame.notes.splice(..0, notes.into_iter().map(|note| Note::Doubt(note.into())));
        Ok(map)
    }

    /// Reads a map from its rows, such as an array's.
    pub fn from_source(
        source: &mut dyn RowSource<'_>,
        georeference: Option<Georeference>,
        settings: &Settings,
        work: &Work,
    ) -> Result<Self> {
        let frame = Frame::new(georeference, settings, source.rows(), source.cols() as u64)?;
        let islands = Islands::find(source, frame.rules(), work)?;
        Ok(Self { metric: frame.metric(islands.grid(), work)?, islands, frame })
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

    /// How a picture shows the map.
    pub fn posture(&self) -> Posture {
        self.frame.posture(self.islands.grid())
    }

    /// The map, ready to have an answer drawn on it.
    pub fn scene(&self) -> Scene<'_> {
        Scene::new(&self.islands).with_posture(self.posture())
    }

    /// What counts as a gap.
    pub fn gap_rule(&self) -> GapRule {
        self.frame.gap_rule()
    }

    /// Where the map lies, if it says.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.frame.georeference()
    }

    /// What the user should be told about how the map was read.
    pub fn notes(&self) -> &[Note] {
        self.frame.notes()
    }

    /// See [`Frame::with_coordinates`].
    pub fn with_coordinates(&self, table: Table) -> Table {
        self.frame.with_coordinates(table)
    }
}
