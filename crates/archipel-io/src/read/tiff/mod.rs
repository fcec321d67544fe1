//! TIFF and GeoTIFF, with the values that GDAL reads.
//!
//! `tiff-reader` parses the directories. Blocks are decoded here, in the workers, a row of blocks
//! to a strip, so memory is that row for each thread.

mod codec;
mod cursor;
mod image;
mod lzw;
mod predictor;
mod rows;
mod tags;

use std::sync::Arc;

use archipel::Work;
use tiff_reader::source::TiffSource;
use tiff_reader::{OpenOptions, ParseBudgets, TiffError, TiffFile};

use super::Opened;
use super::buffer::Pool;
use super::input::{Input, Store, Stream};
use super::pixels::{Pixels, Transparent, View};
use super::sample::Sample;
use crate::georef::sidecar;
use crate::{Error, Result, Settings};
use image::Image;
use rows::{Picture, TiffRows};

pub(super) fn starts(head: &[u8]) -> bool {
    matches!(head, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

fn damaged(cause: impl ToString) -> Error {
    Error::damaged("TIFF", cause)
}

impl TiffSource for Store {
    fn len(&self) -> u64 {
        Store::len(self)
    }

    fn read_exact_at(&self, offset: u64, len: usize) -> Result<Vec<u8>, TiffError> {
        if !self.holds(offset, len as u64) {
            return Err(TiffError::OffsetOutOfBounds {
                offset,
                length: len as u64,
                data_len: Store::len(self),
            });
        }
        let mut bytes = vec![0; len];
        self.read_at(offset, &mut bytes)
            .map_err(|error| TiffError::Io(error, "the input".into()))?;
        Ok(bytes)
    }
}

/// A file's bytes and its parsed directories.
struct Tiff {
    store: Arc<Store>,
    file: TiffFile,
}

impl Tiff {
    fn open(stream: Stream) -> Result<Arc<Self>> {
        let store = Arc::new(stream.into_store(0)?);
        let parse_budgets =
            ParseBudgets { max_metadata_value_bytes: 256 << 20, ..ParseBudgets::default() };
        let options = OpenOptions { block_cache_bytes: 0, parse_budgets, ..OpenOptions::default() };
        let file = TiffFile::from_source_with_options(store.clone(), options).map_err(damaged)?;
        if file.ifds().is_empty() {
            return Err(damaged("it holds no image"));
        }
        Ok(Arc::new(Self { store, file }))
    }
}

pub(super) fn open<'a>(stream: Stream<'a>, settings: &Settings, work: &Work) -> Result<Opened<'a>> {
    let path = stream.path().map(ToOwned::to_owned);
    let tiff = Tiff::open(stream)?;
    let (ifd, others) = (&tiff.file.ifds()[0], &tiff.file.ifds()[1..]);
    let mut image = Image::new(tiff.clone(), 0)?;

    let alpha = tags::alpha_band(ifd, image.bands);
    let is_unsigned = matches!(image.sample, Sample::Packed(..=16) | Sample::Unsigned(..=2));
    let is_true_colour =
        tags::is_rgb(ifd) && is_unsigned && image.bands == 3 + usize::from(alpha.is_some());
    let mut pixels = Pixels {
        samples_per_pixel: image.bands,
        view: View::choose(settings.band, image.bands, is_true_colour)?,
        ..Pixels::plain(image.cols, image.sample)
    };
    let nodata = sidecar::nodata(path.as_deref()).or_else(|| tags::nodata(ifd));
    image.fill_sparse_with(nodata);

    let own_mask = others.iter().position(|other| tags::is_mask_of(other, ifd));
    let mask = match (own_mask, path.as_ref().map(|path| path.with_added_extension("msk"))) {
        (Some(index), _) => Some(Image::new(tiff.clone(), index + 1)?),
        (None, Some(beside)) if beside.exists() => {
            Some(Image::new(Tiff::open(Input::Path(beside).open()?)?, 0)?)
        }
        _ => None,
    };
    if mask.as_ref().is_some_and(|mask| {
        (mask.rows, mask.cols) != (image.rows, image.cols) || mask.sample.bytes() > 1
    }) {
        return Err(damaged("its mask does not match its image"));
    }
    // GDAL lets alpha mask the other bands when nothing else does. A colour always has its alpha.
    if let Some(alpha) = alpha.filter(|_| is_unsigned)
        && (matches!(pixels.view, View::Colour) || (mask.is_none() && nodata.is_none()))
    {
        pixels.use_alpha(alpha);
    }

    let white = if is_unsigned { (1 << image.sample.bits()) - 1 } else { 0 };
    let land = pixels.land(&settings.land, white, tags::palette(ifd).as_deref())?;
    let nodata = nodata.map(|value| pixels.nodata(value));
    let (transform, crs) = tags::place(ifd);
    let georeference = sidecar::locate(path.as_deref(), transform, crs);

    let mut notes = Vec::from_iter(pixels.note_on(&settings.land));
    let pages = 1 + others.iter().filter(|other| tags::is_page(other)).count();
    if pages > 1 {
        notes.push(format!("the file holds {pages} images, and only the first was read"));
    }
    if georeference.is_none() && tags::has_control_points(ifd) {
        notes.push(
            "the file is placed by control points alone, so it is measured as a plain grid".into(),
        );
    }
    let mask_band = if let View::Band(band) = pixels.view { band } else { 0 };
    let planes = planes_to_read(&image, &mut pixels);
    let picture = Picture { image, planes, mask, mask_band, pixels, pool: Pool::new(work) };
    let source = TiffRows::new(picture, nodata);
    Ok(Opened { georeference, notes, ..Opened::new(source, land) })
}

/// The planes that `pixels` needs. If each band has its own, `pixels` is changed to expect only
/// those, interleaved.
fn planes_to_read(image: &Image, pixels: &mut Pixels) -> Vec<usize> {
    if image.samples_per_block_pixel == image.bands {
        return vec![0];
    }
    let mut planes = vec![0, 1, 2];
    if let View::Band(band) = &mut pixels.view {
        planes = vec![std::mem::take(band)];
    }
    if let Transparent::Alpha(alpha) = &mut pixels.transparent {
        planes.push(std::mem::replace(alpha, planes.len()));
    }
    if planes.len() > 1 {
        pixels.sample = Sample::Unsigned(pixels.sample.bytes());
    }
    pixels.samples_per_pixel = planes.len();
    planes
}
