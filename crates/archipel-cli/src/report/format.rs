//! Output formats, told by a file's ending.

use std::path::Path;

use archipel::{Error, Result};
use archipel_io::write::{Destination, RasterFormat, RasterOutput};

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
        ];
        let format = ending(path, &formats)?;
        Ok(Self { destination: task.outputs.plan(path)?, format })
    }
}
