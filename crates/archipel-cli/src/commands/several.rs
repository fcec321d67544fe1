//! `islands` and `links` on several maps, which give one table.

use std::path::{Path, PathBuf};

use archipel::{Error, Message, Result, Table};
use archipel_io::request::Listing;
use archipel_io::write::Several;
use archipel_io::{Input, Map, Request, Settings};
use clap::Args;

use crate::options::Common;
use crate::report::{TableReport, counted};
use crate::task::Task;

#[derive(Args)]
pub struct MoreMaps {
    /// Further maps: the table then starts with a column that names each row's file
    #[arg(value_name = "MAP", help_heading = None::<&str>)]
    more: Vec<PathBuf>,
}

/// What one map gave.
struct Measured {
    table: Table,
    unit: String,
    notes: Vec<Message>,
}

impl MoreMaps {
    pub fn are_given(&self) -> bool {
        !self.more.is_empty()
    }

    /// Measures the maps side by side. One that fails is named, and the rest are still reported.
    pub fn run(
        &self,
        task: &mut Task,
        common: &Common,
        report: &TableReport,
        request: &(impl for<'a> Request<Answer<'a> = Listing> + Sync),
        settings: Settings,
    ) -> Result<()> {
        let first = common.map_path().filter(|_| self.more.iter().all(|path| path != "-"));
        let first =
            first.ok_or(Error::wrong_call("standard input can't be one of several maps"))?;
        let paths: Vec<&Path> =
            [first].into_iter().chain(self.more.iter().map(PathBuf::as_path)).collect();
        report.check_several(task, &paths)?;
        let settings = Settings { job: request.job()?, ..settings };
        settings.check()?;

        let (work, for_each) = (task.work.clone(), task.work.unwatched());
        let measure = |path: &Path| {
            let map = Map::open(Input::path(path), &settings, &for_each)?;
            let table = request.run(&map)?.table;
            let notes = map
                .notes()
                .iter()
                .map(|note| note.to_string().into())
                .chain(table.note.clone())
                .collect();
            Ok::<_, archipel_io::Error>(Measured { table, unit: map.metric().unit().into(), notes })
        };
        work.begin("measuring maps", Some(paths.len() as u64));
        let outcomes = work.map(&paths, u64::MAX, |path| {
            let outcome = measure(path);
            work.advance(1);
            Ok(outcome)
        })?;

        let (mut tables, mut units) = (Vec::new(), Vec::<(String, String)>::new());
        for (path, outcome) in paths.iter().zip(outcomes) {
            let name = path.display().to_string();
            match outcome {
                Ok(Measured { table, unit, notes }) => {
                    notes
                        .iter()
                        .for_each(|note| task.console.note(format_args!("note: {name}: {note}")));
                    if units.iter().all(|(known, _)| *known != unit) {
                        units.push((unit, name.clone()));
                    }
                    tables.push((name, table));
                }
                Err(error) => task.console.error(format_args!("{name}: {error}")),
            }
        }
        if units.len() > 1 {
            let each: Vec<_> =
                units.iter().map(|(unit, name)| format!("{name} is in {unit}")).collect();
            return Err(Error::unusable(format!(
                "one table can't hold maps in different units: {}",
                each.join(", and ")
            )));
        }
        let (measured, tables) = (tables.len(), Several::new(tables));
        if let Some((unit, _)) = units.first() {
            report.finish_several(task, &tables)?;
            let (rows, maps) =
                (counted(tables.rows() as u64, "row"), counted(measured as u64, "map"));
            task.console.note(format_args!("{rows} from {maps}, in {unit}."));
        }
        match paths.len() - measured {
            0 => Ok(()),
            failed => Err(Error::unusable(format!(
                "{failed} of {} maps could not be measured",
                paths.len()
            ))),
        }
    }
}
