//! Rasters of island numbers or distances, written a band at a time.

use archipel::{Result, Work};
use geotiff_core::tags::TAG_GDAL_NODATA;
use tiff_core::{Predictor, Tag, TagValue};

use super::geo_tags::geo_tags;
use super::geotiff::{self, GeoTiff};
use super::stack::Stack;
use super::{OutputFile, npy};
use crate::Map;

/// A file format for rasters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RasterFormat {
    /// NumPy's, with no georeferencing.
    Npy,
    /// Tiled, compressed GeoTIFF; for a volume, a stack as ImageJ writes it.
    GeoTiff,
}

/// Where a raster goes, and in what format.
pub struct RasterOutput {
    /// The file, still empty.
    pub file: OutputFile,
    /// Its format.
    pub format: RasterFormat,
}

/// The type of a raster's cells: `u32`, `i32` or `f32`. Both formats hold every value of each.
pub(super) trait Sample:
    bytemuck::Pod + PartialEq + Send + Sync + tiff_writer::TiffWriteSample
{
    /// NumPy's code for the type.
    const NUMPY_TYPE: &str;
    /// The TIFF predictor that suits distances of this type.
    const PREDICTOR: Predictor;
    /// The distance of a cell that is not reached, as GDAL writes nodata.
    const UNREACHED: &str;
}

impl Sample for u32 {
    const NUMPY_TYPE: &str = "u4";
    const PREDICTOR: Predictor = Predictor::Horizontal;
    const UNREACHED: &str = "4294967295";
}

impl Sample for i32 {
    const NUMPY_TYPE: &str = "i4";
    const PREDICTOR: Predictor = Predictor::Horizontal;
    const UNREACHED: &str = "-1";
}

impl Sample for f32 {
    const NUMPY_TYPE: &str = "f4";
    const PREDICTOR: Predictor = Predictor::FloatingPoint;
    const UNREACHED: &str = "inf";
}

/// Writes each cell's island number as `u32`, 0 off land.
///
/// Time is O(cells) for `.npy`, and O(runs + cells of tiles that hold a shore) for GeoTIFF. Space
/// is a few rows or a tile for each thread.
pub fn write_labels(map: &Map, RasterOutput { mut file, format }: RasterOutput) -> Result<()> {
    let islands = &map.islands().numbered()?;
    if format == RasterFormat::GeoTiff && map.volume().is_none() {
        return geotiff::write_labels(
            file,
            islands,
            geo_tags(map.frame().raster_place().as_ref())?,
        );
    }
    let stack = start_plain::<u32>(&mut file, format, map)?;
    npy::write_labels(&mut file, islands)?;
    stack.map_or(Ok(()), |stack| stack.finish(&mut file))
}

/// Starts a file that holds its cells as they lie in memory: a `.npy`, or the stack that it returns.
fn start_plain<T: Sample>(
    file: &mut OutputFile,
    format: RasterFormat,
    map: &Map,
) -> Result<Option<Stack>> {
    let Some(volume) = map.volume().filter(|_| format == RasterFormat::GeoTiff) else {
        return npy::write_header::<T>(file, &map.shape()).map(|()| None);
    };
    let stack = Stack::new(volume.shape(), T::NUMPY_TYPE, map.frame().cell_size())?;
    stack.start(file).map(|()| Some(stack))
}

/// Writes a raster whose rows arrive from top to bottom. It holds at most one row of tiles.
pub(super) struct RasterWriter<T> {
    sink: Sink,
    /// Rows that do not yet fill a row of tiles.
    waiting: Vec<T>,
    work: Work,
}

enum Sink {
    Plain(OutputFile, Option<Stack>),
    GeoTiff(Box<GeoTiff>),
}

impl<T: Sample> RasterWriter<T> {
    /// Starts a raster with the map's shape and place.
    pub fn new(
        RasterOutput { mut file, format }: RasterOutput,
        map: &Map,
        nodata: Option<&str>,
    ) -> Result<Self> {
        let (grid, work) = (map.islands().grid(), map.islands().work().clone());
        let sink = match format {
            RasterFormat::GeoTiff if map.volume().is_none() => {
                let mut tags = geo_tags(map.frame().raster_place().as_ref())?;
                tags.extend(
                    nodata.map(|text| Tag::new(TAG_GDAL_NODATA, TagValue::Ascii(text.into()))),
                );
                Sink::GeoTiff(Box::new(GeoTiff::new::<T>(file, grid, T::PREDICTOR, tags)?))
            }
            _ => {
                let stack = start_plain::<T>(&mut file, format, map)?;
                Sink::Plain(file, stack)
            }
        };
        Ok(Self { sink, waiting: Vec::new(), work })
    }

    /// Takes the next whole rows.
    pub fn push(&mut self, mut rows: &[T]) -> Result<()> {
        let tiff = match &mut self.sink {
            Sink::Plain(out, _) => return npy::write_cells(out, rows),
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
        let mut tiff = match self.sink {
            Sink::Plain(mut out, stack) => {
                return stack.map_or(Ok(()), |stack| stack.finish(&mut out));
            }
            Sink::GeoTiff(tiff) => tiff,
        };
        if !self.waiting.is_empty() {
            tiff.write_bands(&self.waiting, &self.work)?;
        }
        tiff.finish()
    }
}
