//! A TIFF's planes and mask, joined into strips of rows.

use std::ops::Range;
use std::sync::Arc;

use archipel::{Number, RowSink, RowSource, Strip, strip_height};
use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::cursor::Cursor;
use super::image::Image;
use crate::Result;
use crate::read::buffer::{Buffer, Pool};
use crate::read::pixels::Pixels;
use crate::read::sample::{Sample, by_width, unpack};

/// All that a worker needs to decode any rows.
pub(super) struct Picture {
    pub image: Image,
    pub planes: Vec<usize>,
    pub mask: Option<Image>,
    /// The band whose mask is wanted, if each has its own.
    pub mask_band: usize,
    pub pixels: Pixels,
    pub pool: Pool,
}

impl Picture {
    /// Whole blocks, so that none is decoded twice.
    fn strip_height(&self) -> usize {
        let unit = |image: &Image| if image.is_plain() { 1 } else { image.block_rows };
        let least = strip_height(self.image.cols).max(self.mask.as_ref().map_or(1, unit));
        least.next_multiple_of(unit(&self.image))
    }

    fn push(&self, range: Range<usize>, sink: &mut dyn RowSink) -> Result<()> {
        let Self { image, pixels, pool, .. } = self;
        let mut cursors: Vec<_> =
            self.planes.iter().map(|&plane| Cursor::new(image, plane, pool)).collect();
        let mut mask = self.mask.as_ref().map(|mask| {
            let band = self.mask_band.min(mask.bands - 1);
            let stride = mask.samples_per_block_pixel;
            (mask, Cursor::new(mask, band / stride, pool), band % stride)
        });
        for first in range.clone().step_by(pixels.piece_rows()) {
            let piece = first..range.end.min(first + pixels.piece_rows());
            let mut stored = pool.take(piece.len() * pixels.row_bytes())?;
            if let [cursor] = &mut cursors[..] {
                cursor.read(first, &mut stored)?;
            } else {
                for (at, cursor) in cursors.iter_mut().enumerate() {
                    let plane = self.samples(image, cursor, piece.clone())?;
                    by_width!(
                        image.sample.bytes(),
                        interleave(&plane, at, self.planes.len(), &mut stored)
                    );
                }
            }
            let mut valid = None;
            if let Some((mask, cursor, at)) = &mut mask {
                let samples = valid.insert(self.samples(mask, cursor, piece.clone())?);
                let stride = mask.samples_per_block_pixel;
                if stride > 1 {
                    (0..samples.len() / stride)
                        .for_each(|cell| samples[cell] = samples[cell * stride + *at]);
                }
            }
            let valid = valid.as_ref().map(|valid| &valid[..piece.len() * image.cols]);
            pixels.push(&mut stored, valid, pool, sink)?;
        }
        Ok(())
    }

    /// Some rows of a plane, with each sample in whole bytes.
    fn samples(&self, image: &Image, cursor: &mut Cursor, rows: Range<usize>) -> Result<Buffer> {
        let mut stored = self.pool.take(rows.len() * image.row_bytes())?;
        cursor.read(rows.start, &mut stored)?;
        let Sample::Packed(bits) = image.sample else { return Ok(stored) };
        let row_bytes = image.cols * image.samples_per_block_pixel * image.sample.bytes();
        let mut samples = self.pool.take(rows.len() * row_bytes)?;
        for (from, to) in
            stored.chunks_exact(image.row_bytes()).zip(samples.chunks_exact_mut(row_bytes))
        {
            unpack(from, bits, to);
        }
        Ok(samples)
    }
}

fn interleave<T: Pod>(plane: &[u8], at: usize, stride: usize, pixels: &mut [u8]) {
    for (pixel, &sample) in
        cast_slice_mut::<_, T>(pixels).chunks_exact_mut(stride).zip(cast_slice(plane))
    {
        pixel[at] = sample;
    }
}

pub(super) struct TiffRows {
    picture: Arc<Picture>,
    nodata: Option<Number>,
    next_row: usize,
}

impl TiffRows {
    pub fn new(picture: Picture, nodata: Option<Number>) -> Self {
        Self { picture: Arc::new(picture), nodata, next_row: 0 }
    }
}

impl<'a> RowSource<'a> for TiffRows {
    fn cols(&self) -> usize {
        self.picture.image.cols
    }

    fn rows(&self) -> Option<u64> {
        Some(self.picture.image.rows as u64)
    }

    fn nodata(&self) -> Option<Number> {
        self.nodata
    }

    fn next_strip(&mut self) -> archipel::Result<Option<Strip<'a>>> {
        let picture = self.picture.clone();
        let range = self.next_row..picture.image.rows.min(self.next_row + picture.strip_height());
        self.next_row = range.end;
        Ok((!range.is_empty())
            .then(|| -> Strip<'a> { Box::new(move |sink| Ok(picture.push(range, sink)?)) }))
    }
}
