//! How one directory's image is stored, checked against the file before anything is decoded.

use std::sync::Arc;

use archipel::Number;
use tiff_reader::{ByteOrder, Ifd};

use super::codec::Codec;
use super::file::{Tiff, damaged};
use super::tags;
use crate::read::pixels::Sample;
use crate::read::source::side;
use crate::{Error, Result};

/// The most that a row of tiles, or one compressed strip, may take once decoded.
const MAX_BLOCK_ROW_BYTES: u128 = 4 << 30;
/// A strip that is stated to be taller than the image may be stored so, up to this size.
const MAX_PADDED_BYTES: usize = 16 << 20;
/// A block that is left out takes a few bytes to state. So that it can't claim much time or memory,
/// it may have this many rows, and all such blocks this many cells, and so many more for each.
const MAX_SPARSE_ROWS: usize = 1 << 20;
const MAX_SPARSE_CELLS: [u128; 2] = [1 << 32, 1 << 24];

/// An image, cut into blocks: tiles, or strips as wide as itself.
pub(super) struct Image {
    pub tiff: Arc<Tiff>,
    pub index: usize,
    pub rows: usize,
    pub cols: usize,
    pub bands: usize,
    pub sample: Sample,
    /// 1 if each band is a plane with blocks of its own, otherwise all the bands.
    pub samples_per_block_pixel: usize,
    pub block_rows: usize,
    pub block_cols: usize,
    pub codec: Codec,
    /// Each block's position and length; no length marks a sparse one.
    blocks: Vec<(u64, u64)>,
    /// What a sparse block's samples hold, in this machine's byte order.
    pub fill: Vec<u8>,
}

fn sample_of(ifd: &Ifd) -> Result<Sample> {
    let only = |values: Vec<u16>| {
        values.first().copied().filter(|first| values.iter().all(|value| value == first))
    };
    let bits = only(ifd.bits_per_sample().map_err(damaged)?);
    let format = only(ifd.sample_format().map_err(damaged)?);
    match (format, bits.map(usize::from)) {
        (Some(1 | 4), Some(bits @ (1..=32 | 64))) => Ok(Sample::unsigned(bits)),
        (Some(2), Some(bits @ (8 | 16 | 32 | 64))) => Ok(Sample::Signed(bits / 8)),
        (Some(3), Some(bits @ (16 | 32 | 64))) => Ok(Sample::Float(bits / 8)),
        (Some(5 | 6), _) => {
            Err(Error::unusable("the TIFF holds complex numbers, which make no map"))
        }
        (Some(format), Some(bits)) => Err(Error::unusable(format!(
            "the TIFF's samples ({bits} bits, format {format}) can't be read"
        ))),
        _ => Err(Error::unusable("the TIFF's bands are of different types, which can't be read")),
    }
}

impl Image {
    pub fn new(tiff: Arc<Tiff>, index: usize) -> Result<Self> {
        let ifd = &tiff.file.ifds()[index];
        let (rows, cols) =
            (side(ifd.height().into(), "rows")?, side(ifd.width().into(), "columns")?);
        let (bands, sample) = (usize::from(ifd.samples_per_pixel()), sample_of(ifd)?);
        let (block_rows, block_cols) = match (ifd.tile_height(), ifd.tile_width()) {
            (Some(height), Some(width)) => (height as usize, width as usize),
            _ => (ifd.rows_per_strip() as usize, cols),
        };
        if [rows, cols, bands, block_rows, block_cols].contains(&0) {
            return Err(damaged("it states a size of 0"));
        }
        // Some writers put the tables of tiles under the tags of strips.
        let positions = ifd.tile_offsets().or_else(|| ifd.strip_offsets()).unwrap_or_default();
        let lengths =
            ifd.tile_byte_counts().or_else(|| ifd.strip_byte_counts()).unwrap_or_default();
        let mut image = Self {
            index,
            rows,
            cols,
            bands,
            sample,
            samples_per_block_pixel: if ifd.planar_configuration() == 2 { 1 } else { bands },
            block_rows,
            block_cols,
            codec: Codec::of(ifd, sample)?,
            blocks: positions.into_iter().zip(lengths).collect(),
            fill: vec![0],
            tiff: tiff.clone(),
        };
        if !ifd.is_tiled() && block_rows.saturating_mul(image.block_row_bytes()) > MAX_PADDED_BYTES
        {
            image.block_rows = block_rows.min(rows);
        }
        image.check_layout()?;
        image.check_blocks()?;
        image.check_sparse_blocks()?;
        Ok(image)
    }

    fn check_layout(&self) -> Result<()> {
        let Self { rows, cols, .. } = self;
        if tags::flags(self.ifd(), tags::IMAGE_DEPTH) > 1 {
            return Err(Error::unusable(
                "the TIFF is cut into blocks of three dimensions, which can't be read: save a page for each plane",
            ));
        }
        let planes = self.bands / self.samples_per_block_pixel;
        let needed = self.blocks_across() as u128 * self.blocks_down() as u128 * planes as u128;
        if self.blocks.len() as u128 != needed {
            let listed = self.blocks.len();
            return Err(damaged(format!(
                "the {rows} rows and {cols} columns that it states need {needed} blocks, and it lists {listed}"
            )));
        }
        let held_rows = if self.is_plain() { 1 } else { self.block_rows };
        let bytes =
            self.blocks_across() as u128 * held_rows as u128 * self.block_row_bytes() as u128;
        if bytes > MAX_BLOCK_ROW_BYTES {
            return Err(Error::too_large(format!(
                "a strip or row of tiles of this TIFF would take {} MB, and may take {} GiB: \
                 if its size of {rows} by {cols} is right, save it in small tiles",
                bytes / 1_000_000,
                MAX_BLOCK_ROW_BYTES >> 30
            )));
        }
        let block_bits = self.block_cols * self.samples_per_block_pixel * self.sample.bits();
        if self.blocks_across() > 1 && !block_bits.is_multiple_of(8) {
            return Err(damaged("the width of its tiles is not a multiple of 16"));
        }
        if self.ifd().photometric_interpretation() == Some(tags::YCBCR) && self.codec != Codec::Jpeg
        {
            return Err(Error::unusable(
                "the TIFF is YCbCr without JPEG, which can't be read: save it as RGB",
            ));
        }
        Ok(())
    }

    fn check_blocks(&self) -> Result<()> {
        for (index, &(position, len)) in
            self.blocks.iter().enumerate().filter(|(_, block)| block.1 > 0)
        {
            if position == 0 || !self.tiff.store.holds(position, len) {
                return Err(damaged(format!(
                    "block {index} lies outside the file's {} bytes",
                    self.tiff.store.len()
                )));
            }
            let needed = self.rows_in(index / self.blocks_across() % self.blocks_down()) as u64
                * self.block_row_bytes() as u64;
            // A writer may round a length up, but not by a byte for every row.
            let most =
                (self.block_rows as u64 * (self.block_row_bytes() as u64 + 1)).max(needed + 8);
            if self.codec == Codec::None && !(needed..most).contains(&len) {
                return Err(damaged(format!(
                    "block {index} has {len} bytes, and the stated size needs {needed}"
                )));
            }
        }
        Ok(())
    }

    fn check_sparse_blocks(&self) -> Result<()> {
        let count = self.blocks.iter().filter(|block| block.1 == 0).count() as u128;
        let (rows, cols) = (self.rows_in(0), self.block_cols.min(self.cols));
        let [at_least, for_each] = MAX_SPARSE_CELLS;
        if count > 0
            && (rows > MAX_SPARSE_ROWS
                || count * rows as u128 * cols as u128 > at_least + count * for_each)
        {
            return Err(Error::too_large(format!(
                "the TIFF states blocks of {rows} rows and {cols} columns, and holds nothing for {count} of them: \
                 if its size is right, save it in small tiles"
            )));
        }
        Ok(())
    }

    /// The bytes of each page, if the file goes on to the page at `last` with no directory for it.
    /// ImageJ saves a stack of over 4 GB so.
    pub fn bytes_of_copies(&self, last: usize) -> Option<u64> {
        if last == 0 {
            return Some(0);
        }
        let bytes = (self.rows * (self.bands / self.samples_per_block_pixel)) as u64
            * self.row_bytes() as u64;
        let is_unbroken = self
            .blocks
            .array_windows()
            .all(|[block, next]| block.1 > 0 && block.0 + block.1 == next.0);
        let all = bytes.checked_mul(last as u64 + 1)?;
        (self.is_plain() && is_unbroken && self.tiff.store.holds(self.blocks[0].0, all))
            .then_some(bytes)
    }

    /// Whether the two could be planes of one volume.
    pub fn is_like(&self, other: &Self) -> bool {
        let kind = |it: &Self| (it.rows, it.cols, it.bands, it.samples_per_block_pixel, it.sample);
        kind(self) == kind(other)
    }

    /// Sparse blocks hold nodata, or else 0.
    pub fn fill_sparse_with(&mut self, nodata: Option<Number>) {
        let Some(value) = nodata.map(|nodata| self.sample.encode(nodata)) else { return };
        self.fill = match self.sample {
            // Eight samples fill whole bytes.
            Sample::Packed(bits) => {
                let bit = |at: usize| (value >> (bits - 1 - at % bits) & 1) as u8;
                (0..bits)
                    .map(|byte| (0..8).fold(0, |all, at| all << 1 | bit(8 * byte + at)))
                    .collect()
            }
            sample if cfg!(target_endian = "big") => {
                value.to_be_bytes()[8 - sample.bytes()..].into()
            }
            sample => value.to_le_bytes()[..sample.bytes()].into(),
        };
    }

    pub fn ifd(&self) -> &Ifd {
        &self.tiff.file.ifds()[self.index]
    }

    pub fn is_swapped(&self) -> bool {
        (self.tiff.file.byte_order() == ByteOrder::BigEndian) != cfg!(target_endian = "big")
    }

    /// Whether any row can be read on its own.
    pub fn is_plain(&self) -> bool {
        self.codec == Codec::None && self.block_cols == self.cols
    }

    pub fn blocks_across(&self) -> usize {
        self.cols.div_ceil(self.block_cols)
    }

    pub fn blocks_down(&self) -> usize {
        self.rows.div_ceil(self.block_rows)
    }

    /// How many of the image's rows the blocks at this height hold.
    pub fn rows_in(&self, down: usize) -> usize {
        self.block_rows.min(self.rows - down * self.block_rows)
    }

    fn bytes_of(&self, cols: usize) -> usize {
        (cols * self.samples_per_block_pixel * self.sample.bits()).div_ceil(8)
    }

    pub fn block_row_bytes(&self) -> usize {
        self.bytes_of(self.block_cols)
    }

    /// The bytes in a row of one plane.
    pub fn row_bytes(&self) -> usize {
        self.bytes_of(self.cols)
    }

    /// A block's position and length, unless it is sparse.
    pub fn block(&self, plane: usize, down: usize, across: usize) -> Option<(u64, usize)> {
        let (position, len) =
            self.blocks[(plane * self.blocks_down() + down) * self.blocks_across() + across];
        (len > 0).then_some((position, len as usize))
    }
}
