//! Reporting a table whose rows have ends on the map.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use archipel::{Error, Result, Table};
use archipel_io::Map;
use archipel_io::draw::{Depths, Overlay, Scale, Scene};
use archipel_io::geometry::{Geometry, Lines};
use archipel_io::request::Listing;
use archipel_io::write::{self, Features, Several};
use terminal_size::{Width, terminal_size_of};

use super::Pictures;
use super::format::{TableFile, TableFormat};
use crate::options::TableOptions;
use crate::task::Task;

/// Where a table is to go.
pub struct TableReport {
    file: Option<TableFile>,
    /// `None` is aligned columns.
    format: Option<TableFormat>,
    wkt: bool,
    pictures: Pictures,
    colour_by: Option<String>,
    corridors: Option<Depths>,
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
            return Err(Error::wrong_call("--wkt adds a column to CSV, and this table is not CSV"));
        }
        if options.json && is_csv {
            return Err(Error::wrong_call("--json asks for JSON, and the file's ending for CSV"));
        }
        if options.colour_by.is_some() && !options.pictures.show && options.pictures.draw.is_none()
        {
            return Err(Error::wrong_call("--colour-by needs a picture: give --draw or --show"));
        }
        Ok(Self {
            colour_by: options.colour_by.clone(),
            file,
            format,
            wkt: options.wkt,
            pictures: Pictures::plan(task, &options.pictures)?,
            corridors: None,
        })
    }

    /// The same report, with pictures that show these corridors under the links.
    pub fn over(self, corridors: Option<Depths>) -> Self {
        Self { corridors, ..self }
    }

    /// Fails before the long work if the file's format does not suit the map.
    pub fn check(&self, map: &Map) -> Result<()> {
        if map.volume().is_some() && self.has_geometry() {
            let cause = "--wkt, GeoJSON and GeoPackage do not work on a volume: write CSV or JSON";
            return Err(Error::wrong_call(cause));
        }
        self.file.iter().try_for_each(|file| file.check(map, "-o FILE.csv --wkt"))
    }

    /// Whether the rows get shapes.
    pub fn has_geometry(&self) -> bool {
        self.wkt || !matches!(self.format, None | Some(TableFormat::Csv | TableFormat::Json))
    }

    /// Whether anything shows more than the first of several listings.
    pub fn shows_layers(&self) -> bool {
        self.pictures.wanted() || self.format == Some(TableFormat::GeoPackage)
    }

    /// What colours a picture's islands, and what weights its lines, which are the `last` table's.
    fn scales(&self, first: &Table, last: &Table) -> Result<[Option<Scale>; 2]> {
        let usual = [Table::DPC, Table::GAIN].into_iter().find(|name| first.column(name).is_some());
        let name = self.colour_by.as_deref().or(usual).filter(|_| self.pictures.wanted());
        let chosen = name.map(|name| Scale::of_column(first, name)).transpose()?;
        Ok(match first.column(Table::ISLAND) {
            Some(_) => [chosen, Scale::of_column(last, Table::PROBABILITY).ok()],
            None => [None, chosen],
        })
    }

    pub fn finish(
        &self,
        task: &mut Task,
        map: &Map,
        listing: &Listing,
        summary: &str,
    ) -> Result<()> {
        self.finish_layers(task, map, &[(map.frame().settings().job.name, listing)], summary)
    }

    /// Fails unless the outputs suit these maps together.
    pub fn check_several(&self, task: &mut Task, maps: &[&Path]) -> Result<()> {
        if self.has_geometry() || self.pictures.wanted() {
            return Err(Error::wrong_call(
                "shapes and pictures are of one map: several give CSV or JSON",
            ));
        }
        maps.iter().try_for_each(|map| task.outputs.protect_later(map))
    }

    /// Reports the tables of several maps as one.
    pub fn finish_several(&self, task: &mut Task, tables: &Several) -> Result<()> {
        let work = task.work.clone();
        let write = |out: &mut (dyn Write + Send)| match self.format {
            Some(TableFormat::Json) => tables.write_json(out, &work),
            _ => tables.write_csv(out, &work),
        };
        match &self.file {
            Some(file) => write(&mut task.create(&file.destination)?).and_then(|()| task.commit()),
            None => write(&mut task.console.stdout()),
        }
    }

    /// Reports the first of some named listings. A GeoPackage gets them all, and a picture the
    /// lines of the last.
    pub fn finish_layers(
        &self,
        task: &mut Task,
        map: &Map,
        listings: &[(&str, &Listing)],
        summary: &str,
    ) -> Result<()> {
        let has_lines = self.has_geometry() || self.pictures.wanted();
        let ends_of =
            |listing: &Listing| if has_lines { map.line_ends(&listing.table) } else { Vec::new() };
        let ends: Vec<_> = listings.iter().map(|(_, listing)| ends_of(listing)).collect();
        let lines = |layer: usize| {
            listings[layer].1.routes.as_deref().map_or(Lines::Pairs(&ends[layer]), Lines::Routes)
        };
        let features = |layer: usize| {
            let (name, Listing { table, outlines, .. }) = listings[layer];
            let geometry = outlines.as_ref().map_or(lines(layer).into(), Geometry::Outlines);
            (name, Features { table, geometry, grid: map.islands().grid() })
        };
        let layers: Vec<_> = (0..listings.len()).map(features).collect();
        let (table, work) = (&listings[0].1.table, task.work.clone());
        let last = listings.len() - 1;
        let [island_scale, line_scale] = self.scales(table, &listings[last].1.table)?;
        let write = |out: &mut (dyn Write + Send)| match self.format {
            None => {
                let width = terminal_size_of(io::stdout()).map(|(Width(width), _)| width.into());
                write::write_aligned(out, table, width.unwrap_or(usize::MAX), &work)
            }
            Some(TableFormat::Json) => write::write_json(out, table, &work),
            _ if self.wkt => layers[0].1.write_wkt_csv(out, map.georeference(), &work),
            _ => write::write_csv(out, table, &work),
        };
        match &self.file {
            Some(file) if self.has_geometry() => file.write_layers(task, map, &layers)?,
            Some(file) => write(&mut task.create(&file.destination)?)?,
            None => {}
        }
        let stdout_holds_data = self.file.is_none() && self.format.is_some();
        self.pictures.finish(
            task,
            self.corridors
                .iter()
                .map(Overlay::Depths)
                .fold(map.scene(), Scene::with_overlay)
                .with_lines(lines(last))
                .with_island_scale(island_scale.as_ref())
                .with_line_scale(line_scale.as_ref()),
            summary,
            stdout_holds_data,
        )?;
        if self.file.is_none() {
            write(&mut task.console.stdout())?;
        }
        table.note.iter().for_each(|note| task.console.note(format_args!("note: {note}")));
        task.summarize(map, summary);
        Ok(())
    }
}
