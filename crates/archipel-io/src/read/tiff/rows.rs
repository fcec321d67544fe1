//! A TIFF's pages, bands and masks, joined into strips of rows.

use std::ops::Range;

use archipel::{RowSink, strip_height};
use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::cursor::Cursor;
use super::file::damaged;
use super::image::Image;
use crate::Result;
use crate::read::pixels::{Pixels, Sample, Transparent, View, by_width, unpack};
use crate::read::source::buffer::{Buffer, Pool};
use crate::read::source::choice::Pages;
use crate::read::source::{Shape, Source};

pub(super) struct Page {
    pub image: Image,
    pub mask: Option<Image>,
}

impl Page {
    pub fn check_mask(&self) -> Result<()> {
        let Self { image, mask: Some(mask) } = self else { return Ok(()) };
        if (mask.rows, mask.cols) != (image.rows, image.cols) || mask.sample.bytes() > 1 {
            return Err(damaged("its mask does not match its image"));
        }
        Ok(())
    }
}

/// Where the planes of a volume are. A map is its one plane.
pub(super) enum Planes {
    /// Each is one of the pages.
    Pages,
    /// Each is a band of the only page.
    Bands,
    /// They are `chosen` among images of so many `bytes` that follow the only page's.
    Following { chosen: Pages, bytes: u64 },
}

/// All that a worker needs to decode any rows.
pub(super) struct Picture {
    pub pages: Vec<Page>,
    pub planes: Planes,
    pub pixels: Pixels,
    pub pool: Pool,
}

impl Picture {
    pub fn into_source<'a>(self, shape: Shape) -> Source<'a> {
        // Whole blocks, so that none is decoded twice.
        let Page { image, mask } = &self.pages[0];
        let unit = |image: &Image| if image.is_plain() { 1 } else { image.block_rows };
        let least = strip_height(image.cols).max(mask.as_ref().map_or(1, unit));
        Source::parallel(shape, least.next_multiple_of(unit(image)), move |mut part, sink| {
            part.planes.try_for_each(|plane| self.push(plane, part.rows.clone(), sink))
        })
    }

    fn push(&self, plane: usize, range: Range<usize>, sink: &mut dyn RowSink) -> Result<()> {
        let (pool, mut pixels) = (&self.pool, self.pixels.clone());
        let (Page { image, mask }, shift) = match self.planes {
            Planes::Pages => (&self.pages[plane], 0),
            Planes::Following { chosen, bytes } => {
                (&self.pages[0], chosen.page(plane) as u64 * bytes)
            }
            Planes::Bands => {
                pixels.view = View::Band(plane);
                (&self.pages[0], 0)
            }
        };
        let mut mask = mask.as_ref().map(|mask| {
            let band = pixels.band().min(mask.bands - 1);
            let stride = mask.samples_per_block_pixel;
            (mask, Cursor::new(mask, band / stride, 0, pool), band % stride)
        });
        let bands = bands_to_read(image, &mut pixels);
        let mut cursors: Vec<_> =
            bands.iter().map(|&band| Cursor::new(image, band, shift, pool)).collect();
        for first in range.clone().step_by(pixels.piece_rows()) {
            let piece = first..range.end.min(first + pixels.piece_rows());
            let mut stored = pool.take(piece.len() * pixels.row_bytes())?;
            if let [cursor] = &mut cursors[..] {
                cursor.read(first, &mut stored)?;
            } else {
                for (at, cursor) in cursors.iter_mut().enumerate() {
                    let samples = self.samples(image, cursor, piece.clone())?;
                    by_width!(
                        image.sample.bytes(),
                        interleave(&samples, at, bands.len(), &mut stored)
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
        let Sample::Packed(_) = image.sample else { return Ok(stored) };
        unpack(&stored, image.sample, image.cols * image.samples_per_block_pixel, &self.pool)
    }
}

/// If each band has blocks of its own: the bands that `pixels` needs, which is changed to expect
/// only those, interleaved. Otherwise the first stands for all.
fn bands_to_read(image: &Image, pixels: &mut Pixels) -> Vec<usize> {
    if image.samples_per_block_pixel == image.bands {
        return vec![0];
    }
    let mut bands = match (&mut pixels.view, &pixels.transparent) {
        (_, Transparent::Samples(_)) => (0..image.bands).collect(),
        (View::Band(band), _) => vec![std::mem::take(band)],
        _ => vec![0, 1, 2],
    };
    if let Transparent::Alpha(alpha) = &mut pixels.transparent {
        bands.push(std::mem::replace(alpha, bands.len()));
    }
    if let (Sample::Packed(_), 2..) = (pixels.sample, bands.len()) {
        pixels.sample = Sample::Unsigned(pixels.sample.bytes());
    }
    pixels.samples_per_pixel = bands.len();
    bands
}

fn interleave<T: Pod>(plane: &[u8], at: usize, stride: usize, pixels: &mut [u8]) {
    for (pixel, &sample) in
        cast_slice_mut::<_, T>(pixels).chunks_exact_mut(stride).zip(cast_slice(plane))
    {
        pixel[at] = sample;
    }
}
