//! Reads the rows of one plane out of its blocks.

use std::collections::HashMap;

use super::codec::{Codec, Decoder, reorder_bits};
use super::file::damaged;
use super::image::Image;
use super::predictor::restore_samples;
use crate::Result;
use crate::read::pixels::swap_bytes;
use crate::read::source::buffer::{Buffer, Pool};

/// Blocks that shrank this many times over are plain enough to have twins.
const TWIN_RATIO: usize = 24;

pub(super) struct Cursor<'a> {
    image: &'a Image,
    plane: usize,
    /// How much further on in the file the blocks lie than the image says.
    shift: u64,
    pool: &'a Pool,
    decoder: Decoder,
    loaded: Option<BlockRow>,
}

/// A row of blocks, decoded.
struct BlockRow {
    down: usize,
    bytes: Buffer,
    /// Where each block starts in `bytes`. `None` for a sparse one.
    starts: Vec<Option<usize>>,
}

impl<'a> Cursor<'a> {
    pub fn new(image: &'a Image, plane: usize, shift: u64, pool: &'a Pool) -> Self {
        Self { image, plane, shift, pool, decoder: Decoder::default(), loaded: None }
    }

    /// Fills `rows` with whole rows, starting at row `first`.
    pub fn read(&mut self, mut first: usize, mut rows: &mut [u8]) -> Result<()> {
        let image = self.image;
        let (row_bytes, block_row_bytes) = (image.row_bytes(), image.block_row_bytes());
        while !rows.is_empty() {
            let (down, skipped) = (first / image.block_rows, first % image.block_rows);
            let count = (image.rows_in(down) - skipped).min(rows.len() / row_bytes);
            let part;
            (part, rows) = rows.split_at_mut(count * row_bytes);
            first += count;
            if image.is_plain() {
                self.read_plain(down, skipped, part)?;
                continue;
            }
            let loaded = match self.loaded.take().filter(|loaded| loaded.down == down) {
                Some(loaded) => loaded,
                None => self.load(down)?,
            };
            for (row, to) in (skipped..).zip(part.chunks_exact_mut(row_bytes)) {
                for (start, to) in loaded.starts.iter().zip(to.chunks_mut(block_row_bytes)) {
                    match start {
                        Some(start) => to.copy_from_slice(
                            &loaded.bytes[start + row * block_row_bytes..][..to.len()],
                        ),
                        None => repeat(&image.fill, to),
                    }
                }
            }
            self.loaded = Some(loaded);
        }
        Ok(())
    }

    fn read_plain(&self, down: usize, skipped: usize, rows: &mut [u8]) -> Result<()> {
        let image = self.image;
        let Some((position, _)) = image.block(self.plane, down, 0) else {
            rows.chunks_exact_mut(image.row_bytes()).for_each(|row| repeat(&image.fill, row));
            return Ok(());
        };
        image
            .tiff
            .store
            .read_at(self.shift + position + skipped as u64 * image.row_bytes() as u64, rows)?;
        reorder_bits(image, rows);
        restore_samples(image, rows)
    }

    /// Decodes a row of blocks. Tiles of open sea are stored as the same bytes, and are decoded
    /// once, which also keeps them in cache while their rows are gathered.
    fn load(&mut self, down: usize) -> Result<BlockRow> {
        let image = self.image;
        let block_bytes = image.block_rows * image.block_row_bytes();
        let mut bytes = self.pool.take(image.blocks_across() * block_bytes)?;
        let mut starts = Vec::with_capacity(image.blocks_across());
        let (mut stored, mut twins, mut end) = (Vec::new(), HashMap::new(), 0);
        for across in 0..image.blocks_across() {
            self.pool.check()?;
            let Some((position, len)) = image.block(self.plane, down, across) else {
                starts.push(None);
                continue;
            };
            let block = &mut bytes[end..end + block_bytes];
            if image.codec == Codec::Lerc {
                self.delegate(down, across, block)?;
            } else {
                // No codec doubles its input, so the rest of a longer block is not its own.
                stored.resize(len.min(2 * block_bytes + 4096), 0);
                image.tiff.store.read_at(position, &mut stored)?;
                if image.blocks_across() > 1 && len <= block_bytes / TWIN_RATIO {
                    if let Some(&twin) = twins.get(&stored) {
                        starts.push(Some(twin));
                        continue;
                    }
                    twins.insert(stored.clone(), end);
                }
                self.decoder.decode(image, &mut stored, image.rows_in(down), block)?;
            }
            starts.push(Some(end));
            end += block_bytes;
        }
        Ok(BlockRow { down, bytes, starts })
    }

    /// Has `tiff-reader` decode the part of a LERC block that lies on the image.
    fn delegate(&self, down: usize, across: usize, block: &mut [u8]) -> Result<()> {
        let (image, file) = (self.image, &self.image.tiff.file);
        let (top, left) = (down * image.block_rows, across * image.block_cols);
        let (rows, cols) = (image.rows_in(down), image.block_cols.min(image.cols - left));
        let window = if image.samples_per_block_pixel == image.bands {
            file.read_window_bytes_from_ifd(image.ifd(), top, left, rows, cols)
        } else {
            file.read_band_window_bytes_from_ifd(image.ifd(), self.plane, top, left, rows, cols)
        };
        let (window, len) =
            (window.map_err(damaged)?, cols * image.samples_per_block_pixel * image.sample.bytes());
        for (from, to) in
            window.chunks_exact(len).zip(block.chunks_exact_mut(image.block_row_bytes()))
        {
            to[..len].copy_from_slice(from);
        }
        // libtiff compresses samples in the file's byte order, as if they were in its own.
        if image.is_swapped() {
            swap_bytes(block, image.sample.bytes());
        }
        Ok(())
    }
}

/// Fills `bytes` with `pattern`, over and over.
fn repeat(pattern: &[u8], bytes: &mut [u8]) {
    if let [byte] = pattern {
        return bytes.fill(*byte);
    }
    let mut filled = pattern.len().min(bytes.len());
    bytes[..filled].copy_from_slice(&pattern[..filled]);
    while filled < bytes.len() {
        let len = filled.min(bytes.len() - filled);
        bytes.copy_within(..len, filled);
        filled += len;
    }
}
