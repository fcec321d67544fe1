//! Output formats, told by a file's ending.

use std::path::Path;

use archipel::{Error, Result};
use archipel_io::write::{Destination, Features, RasterFormat, RasterOutput, write_geopackage};
use archipel_io::{LonLat, Map};

use crate::task::Task;

/// The format that the ending of `path` stands for, whatever its case.
pub fn ending<T: Copy>(path: &Path, formats: &[(&str, T)]) -> Result<T> {
    let ending = path.extension().unwrap_or_default();
    let known = formats.iter().find(|(name, _)| ending.eq_ignore_ascii_case(name));
    known.map(|&(_, format)| format).ok_or_else(|| {
        let endings: Vec<_> = formats.iter().map(|(name, _)| format!(".{name}")).collect();
        Error::wrong_call(format!(
            "cannot write {}: its ending must be {}",
            path.display(),
            endings.join(" or ")
        ))
    })
}

/// A raster file whose path has been checked.
pub struct RasterFile {
    destination: Destination,
    format: RasterFormat,
}

impl RasterFile {
    pub fn plan(task: &mut Task, path: &Path) -> Result<Self> {
        let formats = [
            ("tif", RasterFormat::GeoTiff),
            ("tiff", RasterFormat::GeoTiff),
            ("npy", RasterFormat::Npy),
        ];
        let format = ending(path, &formats)?;
        Ok(Self { destination: task.outputs.plan(path)?, format })
    }

    pub fn create(self, task: &mut Task) -> Result<RasterOutput> {
        Ok(RasterOutput { file: task.create(&self.destination)?, format: self.format })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum TableFormat {
    Csv,
    Json,
    GeoJson,
    GeoPackage,
}

/// A file for a table or a route, whose path has been checked.
pub struct TableFile {
    pub destination: Destination,
    pub format: TableFormat,
}

impl TableFile {
    pub fn plan(task: &mut Task, path: &Path) -> Result<Self> {
        let formats = [
            ("csv", TableFormat::Csv),
            ("json", TableFormat::Json),
            ("geojson", TableFormat::GeoJson),
            ("gpkg", TableFormat::GeoPackage),
        ];
        let format = ending(path, &formats)?;
        Ok(Self { destination: task.outputs.plan(path)?, format })
    }

    /// Fails before the long work if the format does not suit the map. The error offers `csv`.
    pub fn check(&self, map: &Map, csv: &str) -> Result<()> {
        if self.format != TableFormat::GeoJson {
            return Ok(());
        }
        earth(map).map(drop).map_err(|why| {
            Error::unusable(format!(
                "GeoJSON needs longitude and latitude: {why}. `-o FILE.gpkg` keeps the map's own \
                 coordinates, as does CSV with a WKT column, from `{csv}`"
            ))
        })
    }

    /// Writes named layers of features. A format that holds only one gets the first, and any but
    /// a GIS's is CSV with a WKT column.
    pub fn write_layers(
        &self,
        task: &mut Task,
        map: &Map,
        layers: &[(&str, Features)],
    ) -> Result<()> {
        let (mut out, (_, first)) = (task.create(&self.destination)?, layers[0]);
        // One line's length may be a cost. A table's lengths never are.
        let is_line = first.table.column(archipel::Table::LENGTH).is_some()
            && first.table.column(archipel::Table::GAP).is_none();
        let (place, unit) =
            (map.georeference(), if is_line { map.gap_unit() } else { map.metric().unit() });
        match self.format {
            TableFormat::GeoJson => {
                let earth = earth(map)?;
                earth
                    .note()
                    .iter()
                    .for_each(|note| task.console.note(format_args!("note: {note}")));
                first.write_geojson(&mut out, &earth, unit, &task.work)
            }
            TableFormat::GeoPackage => write_geopackage(&out, layers, place, unit, &task.work),
            TableFormat::Csv | TableFormat::Json => {
                first.write_wkt_csv(&mut out, place, &task.work)
            }
        }
    }
}

fn earth(map: &Map) -> Result<LonLat<'_>> {
    let place =
        map.georeference().ok_or_else(|| Error::unusable("the map is not georeferenced"))?;
    Ok(place.lon_lat()?)
}
