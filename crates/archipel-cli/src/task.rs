//! What every command does around its measure: plan the outputs, open the map, commit the files.

use std::io::{self, IsTerminal};
use std::path::Path;

use archipel::{Connectivity, Grouping, Metric, Result, Surface, Work};
use archipel_io::write::{Destination, OutputFile, Outputs};
use archipel_io::{Georeference, Input, Map, Request, Settings};

use crate::console::Console;
use crate::options::Common;
use crate::{allocator, interrupt};

pub struct Task<'a> {
    pub console: Console,
    pub work: Work,
    pub outputs: Outputs,
    /// Whether a picture is wanted.
    pub draws: bool,
    /// The map's file, or `None` for standard input.
    path: Option<&'a Path>,
    typed: bool,
}

impl<'a> Task<'a> {
    pub fn new(common: &'a Common) -> Result<Self> {
        let path = common.map_path();
        let typed = path.is_none() && io::stdin().is_terminal();
        let console = Console::new(common.quiet, typed);
        let work = Work::new(common.threads)?.watched_by(console.clone());
        let mut outputs = Outputs::default();
        outputs.protect(path);
        if let Some(archipel_io::CostSpec::File(costs)) = &common.cost {
            outputs.protect(Some(costs.as_path()));
        }
        Ok(Self { console, work, outputs, draws: false, path, typed })
    }

    /// Reads the map for `request`, and passes on what the reader has to say about it.
    pub fn open(&self, request: &impl Request, settings: Settings) -> Result<Map> {
        let mut job = request.job()?;
        if self.draws {
            // A picture tells nodata from sea, and colours the islands.
            job.needs_nodata = true;
            job.grouping =
                if job.grouping == Grouping::Whole { Grouping::ByClass } else { job.grouping };
        }
        let settings = &Settings { job, ..settings };
        settings.check()?;
        if self.typed {
            self.console.note("Type or paste the map, then press Ctrl-D.");
        }
        let map = Map::open(self.path.map_or(Input::Stdin, Input::path), settings, &self.work)?;
        map.notes().iter().for_each(|note| self.console.note(format_args!("note: {note}")));
        Ok(map)
    }

    /// Sums up the answer, with the connectivity and what a map of the Earth was measured on.
    pub fn summarize(&self, map: &Map, summary: &str) {
        let is_projected = map.georeference().is_some_and(Georeference::is_projected)
            && map.frame().cell_size().is_none();
        let surface = match map.metric() {
            Metric::Steps => "",
            Metric::Euclidean(ground) => match ground.surface() {
                Surface::Plane { .. } if is_projected => " Measured on the map's plane.",
                Surface::Plane { .. } => "",
                _ => " Measured on the ellipsoid.",
            },
        };
        let neighbours = match (map.islands().grid().connectivity, map.volume()) {
            (Connectivity::Four, None) => 4,
            (Connectivity::Eight, None) => 8,
            (Connectivity::Four, Some(_)) => 6,
            (Connectivity::Eight, Some(_)) => 26,
        };
        self.console.note(format_args!("{summary} Connectivity {neighbours}.{surface}"));
    }

    /// Starts a planned file. Until the commit, Ctrl-C removes it before ending the process.
    pub fn create(&mut self, destination: &Destination) -> Result<OutputFile> {
        interrupt::defer();
        let file = self.outputs.create(destination)?;
        allocator::exit_on_failure(self.outputs.unfinished());
        Ok(file)
    }

    /// Puts all files in place. Commands do this before they print, so that a closed pipe costs no file.
    pub fn commit(&mut self) -> Result<()> {
        self.work.check()?;
        self.outputs.commit()?;
        self.console.end_progress();
        interrupt::resume();
        Ok(())
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        self.console.end_progress();
    }
}
