//! The standard streams: answers on one, notes and progress on the other.

use std::fmt::Display;
use std::io::{self, IsTerminal, Stdout, Write};
use std::sync::Arc;

use archipel::{Result, Watcher};
use archipel_io::write::failed;
use serde::Serialize;

use crate::interrupt;
use crate::progress::Progress;

#[derive(Clone)]
pub struct Console {
    quiet: bool,
    progress: Option<Arc<Progress>>,
}

impl Console {
    /// `typing` is whether a person is about to type the map, which a bar would disturb.
    pub fn new(quiet: bool, typing: bool) -> Self {
        let watched = !quiet && !typing && io::stderr().is_terminal();
        Self { quiet, progress: watched.then(|| Arc::new(Progress::new())) }
    }

    /// A line for standard error, unless `--quiet`.
    pub fn note(&self, note: impl Display) {
        if self.quiet {
            return;
        }
        let print = || drop(io::stderr().write_all(format!("{note}\n").as_bytes()));
        match &self.progress {
            Some(progress) => progress.suspend(print),
            None => print(),
        }
    }

    /// An error that does not end the command. It shows under `--quiet` too.
    pub fn error(&self, error: impl Display) {
        Self { quiet: false, ..self.clone() }.note(format_args!("error: {error}"));
    }

    /// Standard output. From here on there is no progress bar to get in its way.
    pub fn stdout(&self) -> Stdout {
        self.end_progress();
        io::stdout()
    }

    pub fn print(&self, line: impl Display) -> Result<()> {
        writeln!(self.stdout(), "{line}").map_err(failed)
    }

    pub fn print_json(&self, value: &impl Serialize) -> Result<()> {
        self.print(serde_json::to_string(value).map_err(failed)?)
    }

    pub fn end_progress(&self) {
        self.progress.iter().for_each(|progress| progress.finish());
    }
}

impl Watcher for Console {
    fn begin(&self, stage: &'static str, total: Option<u64>) {
        self.progress.iter().for_each(|progress| progress.begin(stage, total));
    }

    fn advance(&self, units: u64) {
        self.progress.iter().for_each(|progress| progress.advance(units));
    }

    fn interrupted(&self) -> bool {
        self.progress.iter().for_each(|progress| progress.tick());
        interrupt::is_pending()
    }
}
