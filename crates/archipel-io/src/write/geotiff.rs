//! Tiled, Deflate-compressed GeoTIFF, which becomes BigTIFF if it outgrows 4 GB.

use std::collections::HashMap;
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use archipel::{Error, Grid, Islands, Result, Work};
use geotiff_core::tags::TAG_GDAL_NODATA;
use tiff_core::{ByteOrder, Compression, Predictor, Tag, TagValue};
use tiff_writer::compress::{BlockEncodingOptions, compress_block};
use tiff_writer::{ImageBuilder, ImageHandle, TiffWriter, WriteOptions};

use super::in_order::in_order;
use super::raster::Sample;
use super::{OutputFile, failed};

const TILE_SIDE: usize = 256;
/// TIFF wants a tile's sides to be multiples of this.
const TILE_STEP: usize = 16;
/// Deflate level 1 is no faster and doubles the file; higher levels are much slower.
const QUICK: u32 = 2;
/// A tile of one value is compressed once, so it may as well be small.
const THOROUGH: u32 = 6;
/// Rough nanoseconds to compress a cell.
const CELL_COST: u64 = 4;

/// The cells of the map that a tile holds. Past the map's edge, a tile is padded.
struct Window {
    rows: Range<usize>,
    cols: Range<usize>,
}

/// How the map is cut into tiles, and how they are compressed.
struct Tiling {
    grid: Grid,
    width: usize,
    height: usize,
    predictor: Predictor,
    /// The compressed tile for each value, by its bits, that has filled a whole tile.
    uniform: Mutex<HashMap<u32, Arc<[u8]>>>,
}

pub(super) struct GeoTiff {
    writer: TiffWriter<BufWriter<OutputFile>>,
    image: ImageHandle,
    tiling: Tiling,
    written: usize,
}

impl GeoTiff {
    pub fn new<T: Sample>(
        out: OutputFile,
        grid: Grid,
        predictor: Predictor,
        tags: Vec<Tag>,
    ) -> Result<Self> {
        if grid.cells() == 0 {
            return Err(Error::unusable("a TIFF cannot hold a map with no cells"));
        }
        let tiling = Tiling::new(grid, predictor);
        let image = ImageBuilder::new(grid.cols, grid.rows)
            .sample_type::<T>()
            .compression(Compression::Deflate)
            .predictor(predictor)
            .tiles(tiling.width as u32, tiling.height as u32);
        let mut writer =
            TiffWriter::new(BufWriter::new(out), WriteOptions::auto()).map_err(failed)?;
        let image =
            writer.add_image(tags.into_iter().fold(image, ImageBuilder::tag)).map_err(failed)?;
        Ok(Self { writer, image, tiling, written: 0 })
    }

    /// The number of cells in a full row of tiles.
    pub fn band_cells(&self) -> usize {
        self.tiling.height * self.tiling.grid.cols as usize
    }

    /// Writes the next rows of tiles. Only the map's last may be short.
    pub fn write_bands<T: Sample>(&mut self, cells: &[T], work: &Work) -> Result<()> {
        let cols = self.tiling.grid.cols as usize;
        let first_row = self.tiling.window(self.written).rows.start;
        let count = cells.len().div_ceil(self.band_cells()) * self.tiling.across();
        self.write_tiles(count, work, &|tiling, window| {
            let rows = || {
                window
                    .rows
                    .clone()
                    .map(|row| &cells[(row - first_row) * cols..][window.cols.clone()])
            };
            let corner = cells[(window.rows.start - first_row) * cols + window.cols.start];
            if rows().flatten().all(|&cell| cell == corner) {
                return tiling.compress_uniform(corner);
            }
            let mut tile = vec![T::zeroed(); tiling.width * tiling.height];
            for (line, row) in tile.chunks_mut(tiling.width).zip(rows()) {
                line[..row.len()].copy_from_slice(row);
            }
            tiling.compress(&tile, QUICK)
        })
    }

    fn write_tiles(&mut self, count: usize, work: &Work, make: &MakeTile) -> Result<()> {
        let (tiling, first) = (&self.tiling, self.written);
        let cost = (count * tiling.width * tiling.height) as u64 * CELL_COST;
        in_order(
            work,
            count,
            cost,
            |tile| make(tiling, tiling.window(first + tile)),
            |bytes| {
                self.written += 1;
                self.writer.write_block_raw(&self.image, self.written - 1, &bytes).map_err(failed)
            },
        )
    }

    pub fn finish(self) -> Result<()> {
        self.writer.finish().map_err(failed)?.flush().map_err(failed)
    }
}

type MakeTile<'a> = dyn Fn(&Tiling, Window) -> Result<Arc<[u8]>> + Sync + 'a;

/// Paints each tile from the runs. One that is all sea, or all one island, is never painted.
pub(super) fn write_labels(out: OutputFile, islands: &Islands, mut tags: Vec<Tag>) -> Result<()> {
    tags.push(Tag::new(TAG_GDAL_NODATA, TagValue::Ascii("0".into())));
    let (grid, work) = (islands.grid(), islands.work());
    let mut tiff = GeoTiff::new::<u32>(out, grid, Predictor::None, tags)?;
    let count = tiff.tiling.across() * (grid.rows as usize).div_ceil(tiff.tiling.height);
    work.begin("writing", Some(count as u64));
    tiff.write_tiles(count, work, &|tiling, window| {
        work.advance(1);
        if let Some(label) = sole_label(islands, &window) {
            return tiling.compress_uniform(label);
        }
        let mut tile = vec![0; tiling.width * tiling.height];
        for (line, row) in tile.chunks_mut(tiling.width).zip(window.rows) {
            for (cols, island) in runs_within(islands, row, &window.cols) {
                line[cols].fill(island);
            }
        }
        tiling.compress(&tile, QUICK)
    })?;
    tiff.finish()
}

/// The label of every cell in `window`, if they all have the same.
fn sole_label(islands: &Islands, window: &Window) -> Option<u32> {
    let mut labels =
        window.rows.clone().map(|row| match runs_within(islands, row, &window.cols).next() {
            None => Some(0),
            Some((cols, island)) => (cols.len() == window.cols.len()).then_some(island),
        });
    let first = labels.next()??;
    labels.all(|label| label == Some(first)).then_some(first)
}

/// A row's runs, clipped to `cols` and counted from their start.
fn runs_within(
    islands: &Islands,
    row: usize,
    cols: &Range<usize>,
) -> impl Iterator<Item = (Range<usize>, u32)> {
    let row = islands.row(row as u32);
    let first = row.spans.partition_point(|span| span.end as usize <= cols.start);
    let runs = row.spans[first..].iter().zip(&row.islands[first..]);
    runs.take_while(|(span, _)| (span.start as usize) < cols.end).map(|(span, &island)| {
        (
            (span.start as usize).saturating_sub(cols.start)
                ..(span.end as usize).min(cols.end) - cols.start,
            island,
        )
    })
}

impl Tiling {
    /// Square tiles, except that a thin map gets thin ones rather than mostly padding.
    fn new(grid: Grid, predictor: Predictor) -> Self {
        let [rows, cols] =
            [grid.rows, grid.cols].map(|side| (side as usize).next_multiple_of(TILE_STEP));
        let longest =
            |other: usize| (TILE_SIDE * TILE_SIDE / other.min(TILE_SIDE)) / TILE_STEP * TILE_STEP;
        let (width, height) = (cols.min(longest(rows)), rows.min(longest(cols)));
        Self { grid, width, height, predictor, uniform: Mutex::default() }
    }

    fn across(&self) -> usize {
        (self.grid.cols as usize).div_ceil(self.width)
    }

    fn window(&self, tile: usize) -> Window {
        let (top, left) = (tile / self.across() * self.height, tile % self.across() * self.width);
        Window {
            rows: top..(top + self.height).min(self.grid.rows as usize),
            cols: left..(left + self.width).min(self.grid.cols as usize),
        }
    }

    fn compress<T: Sample>(&self, tile: &[T], level: u32) -> Result<Arc<[u8]>> {
        let options = BlockEncodingOptions {
            byte_order: ByteOrder::LittleEndian,
            compression: Compression::Deflate,
            predictor: self.predictor,
            samples_per_pixel: 1,
            row_width_pixels: self.width,
            jpeg_options: None,
            jpeg_sampling: None,
            deflate_level: Some(level),
        };
        Ok(compress_block(tile, options, 0).map_err(failed)?.into())
    }

    fn compress_uniform<T: Sample>(&self, value: T) -> Result<Arc<[u8]>> {
        let known = || self.uniform.lock().unwrap_or_else(PoisonError::into_inner);
        let bits: u32 = bytemuck::cast(value);
        if let Some(bytes) = known().get(&bits) {
            return Ok(Arc::clone(bytes));
        }
        let bytes = self.compress(&vec![value; self.width * self.height], THOROUGH)?;
        known().insert(bits, Arc::clone(&bytes));
        Ok(bytes)
    }
}
