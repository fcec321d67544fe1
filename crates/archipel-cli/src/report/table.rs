//! Reporting a table whose rows have ends on the map.

use std::io::{self, IsTerminal, Write};

use archipel::{Error, Result};
use archipel_io::request::Listing;
use archipel_io::write::{self, Features, Lines};
use archipel_io::{LonLat, Map};
use terminal_size::{Width, terminal_size_of};

use super::Pictures;
use super::format::{TableFile, TableFormat};
use crate::options::TableOptions;
use crate::task::Task;

const WKT_INSTEAD: &str = "-o FILE.csv --wkt";

/// Where a table is to go.
pub struct TableReport {
    file: Option<TableFile>,
    /// `None` is aligned columns.
    format: Option<TableFormat>,
    wkt: bool,
    pictures: Pictures,
}

impl TableReport {
    pub fn plan(task: &mut Task, options: &TableOptions) -> Result<Self> {
        let file = options.output.as_deref().map(|path| TableFile::plan(task, path)).transpose()?;
        let format = match &file {
            Some(file) => Some(file.format),
            None if options.json => Some(TableFormat::Json),
            None => (options.wkt || !io::stdout().is_terminal()).then_some(TableFormat::Csv),
        };
        let is_csv = format == Some(TableFormat::Csv);
        if options.wkt && !is_csv {
            return Err(Error::wrong_call("--wkt adds a column to CSV, and this table is JSON"));
        }
        if options.json && is_csv {
            return Err(Error::wrong_call("--json asks for JSON, and the file's ending for CSV"));
        }
        Ok(Self {
            file,
            format,
            wkt: options.wkt,
            pictures: Pictures::plan(task, &options.pictures)?,
        })
    }

    /// Fails before the long work if the file's format does not suit the map.
    pub fn check(&self, map: &Map) -> Result<()> {
        match self.format {
            Some(TableFormat::GeoJson) => earth_for_geojson(map, WKT_INSTEAD).map(drop),
            _ => Ok(()),
        }
    }

    pub fn finish(
        &self,
        task: &mut Task,
        map: &Map,
        listing: &Listing,
        summary: &str,
    ) -> Result<()> {
        let table = &listing.table;
        let has_lines =
            self.wkt || self.pictures.wanted() || self.format == Some(TableFormat::GeoJson);
        let ends = if has_lines { write::line_ends(table) } else { Vec::new() };
        let lines = listing.routes.as_deref().map_or(Lines::Pairs(&ends), Lines::Routes);
        let features = Features { table, lines, grid: map.islands().grid() };
        let work = task.work.clone();
        let write = |out: &mut (dyn Write + Send)| match self.format {
            None => {
                let width = terminal_size_of(io::stdout()).map(|(Width(width), _)| width.into());
                write::write_aligned(out, table, width.unwrap_or(usize::MAX), &work)
            }
            Some(TableFormat::Csv) if self.wkt => {
                features.write_wkt_csv(out, map.georeference(), &work)
            }
            Some(TableFormat::Csv) => write::write_csv(out, table, &work),
            Some(TableFormat::Json) => write::write_json(out, table, &work),
            Some(TableFormat::GeoJson) => features.write_geojson(
                out,
                &earth_for_geojson(map, WKT_INSTEAD)?,
                map.metric().unit(),
                &work,
            ),
        };
        if let Some(file) = &self.file {
            write(&mut task.create(&file.destination)?)?;
        }
        let stdout_holds_data = self.file.is_none() && self.format.is_some();
        self.pictures.finish(
            task,
            map.scene().with_lines(features.lines),
            summary,
            stdout_holds_data,
        )?;
        if self.file.is_none() {
            write(&mut task.console.stdout())?;
        }
        table.note.iter().for_each(|note| task.console.note(format_args!("note: {note}")));
        task.console.note(summary);
        Ok(())
    }
}

/// The map's way to longitude and latitude, or an error that offers the options `instead`.
pub fn earth_for_geojson<'a>(map: &'a Map, instead: &str) -> Result<LonLat<'a>> {
    let earth = match map.georeference() {
        Some(georef) => georef.lon_lat().map_err(|error| error.to_string()),
        None => Err("the map is not georeferenced".into()),
    };
    earth.map_err(|why| {
        Error::unusable(format!(
            "GeoJSON needs longitude and latitude: {why}. \
             `{instead}` writes CSV with a WKT column in the map's own coordinates"
        ))
    })
}
