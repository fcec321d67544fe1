//! Rasters of island numbers or distances, written a band at a time.

use archipel::{Grid, Islands, Result, Work};
use tiff_core::Predictor;

use super::geo_tags::geo_tags;
use super::geotiff::{self, GeoTiff};
use super::{OutputFile, npy};
use crate::Georeference;

/// A file format for rasters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RasterFormat {
    /// NumPy's, with no georeferencing.
    Npy,
    /// Tiled, compressed GeoTIFF.
    GeoTiff,
}

/// The type of a raster's cells: `u32` or `f32`. Both formats hold every value of either.
pub trait Sample: bytemuck::Pod + PartialEq + Send + Sync + tiff_writer::TiffWriteSample {
    /// NumPy's code for the type.
    const NUMPY_TYPE: &str;
    /// The TIFF predictor that suits distances of this type.
    const PREDICTOR: Predictor;
}

impl Sample for u32 {
    const NUMPY_TYPE: &str = "u4";
    const PREDICTOR: Predictor = Predictor::Horizontal;
}

impl Sample for f32 {
    const NUMPY_TYPE: &str = "f4";
    const PREDICTOR: Predictor = Predictor::FloatingPoint;
}

/// Writes each cell's island number as `u32`, 0 off land.
///
/// Time is O(cells) for `.npy`, and O(runs + cells of tiles that hold a shore) for GeoTIFF. Space
/// is a few rows or a tile for each thread.
pub fn write_labels(
    mut out: OutputFile,
    format: RasterFormat,
    islands: &Islands,
    georef: Option<&Georeference>,
) -> Result<()> {
    match format {
        RasterFormat::Npy => npy::write_labels(&mut out, islands),
        RasterFormat::GeoTiff => geotiff::write_labels(out, islands, geo_tags(georef)?),
    }
}

/// Writes a raster whose rows arrive from top to bottom. It holds at most one row of tiles.
pub struct RasterWriter<T> {
    sink: Sink,
    /// Rows that do not yet fill a row of tiles.
    waiting: Vec<T>,
    work: Work,
}

enum Sink {
    Npy(OutputFile),
    GeoTiff(Box<GeoTiff>),
}

impl<T: Sample> RasterWriter<T> {
    /// Starts a raster of this shape.
    pub fn new(
        mut out: OutputFile,
        format: RasterFormat,
        grid: Grid,
        georef: Option<&Georeference>,
        work: &Work,
    ) -> Result<Self> {
        let sink = match format {
            RasterFormat::Npy => {
                npy::write_header::<T>(&mut out, grid)?;
                Sink::Npy(out)
            }
            RasterFormat::GeoTiff => Sink::GeoTiff(Box::new(GeoTiff::new::<T>(
                out,
                grid,
                T::PREDICTOR,
                geo_tags(georef)?,
            )?)),
        };
        Ok(Self { sink, waiting: Vec::new(), work: work.clone() })
    }

    /// Takes the next whole rows.
    pub fn push(&mut self, mut rows: &[T]) -> Result<()> {
        let tiff = match &mut self.sink {
            Sink::Npy(out) => return npy::write_cells(out, rows),
            Sink::GeoTiff(tiff) => tiff,
        };
        let band = tiff.band_cells();
        if !self.waiting.is_empty() {
            let (filling, rest) = rows.split_at(rows.len().min(band - self.waiting.len()));
            self.waiting.extend_from_slice(filling);
            rows = rest;
            if self.waiting.len() == band {
                tiff.write_bands(&self.waiting, &self.work)?;
                self.waiting.clear();
            }
        }
        let (whole, rest) = rows.split_at(rows.len() / band * band);
        self.waiting.extend_from_slice(rest);
        if whole.is_empty() { Ok(()) } else { tiff.write_bands(whole, &self.work) }
    }

    /// Ends the file, after its last row.
    pub fn finish(self) -> Result<()> {
        let Sink::GeoTiff(mut tiff) = self.sink else { return Ok(()) };
        if !self.waiting.is_empty() {
            tiff.write_bands(&self.waiting, &self.work)?;
        }
        tiff.finish()
    }
}
