//! TIFF and GeoTIFF, with the values that GDAL reads, and stacks as ImageJ and OME describe them.
//!
//! `tiff-reader` parses the directories. Blocks are decoded here, in the workers, a row of blocks
//! to a strip, so memory is that row for each thread.

mod codec;
mod cursor;
mod file;
mod image;
mod lzw;
mod predictor;
mod rows;
mod stack;
mod tags;

use std::path::Path;
use std::sync::Arc;

use archipel::{Legend, Opt, Work, message};

use super::pixels::{Pixels, Sample, Transparent, View, picture};
use super::source::buffer::Pool;
use super::source::choice::{self, Pages};
use super::source::gdal::Metadata;
use super::source::input::{Input, Stream};
use super::source::{Opened, Shape, clear_ground};
use crate::{Error, Note, Result, Settings};
use file::Tiff;
use image::Image;
use rows::{Page, Picture, Planes};
use stack::Stack;

pub(super) fn starts(head: &[u8]) -> bool {
    matches!(head, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

pub(super) fn open<'a>(stream: Stream<'a>, settings: &Settings, work: &Work) -> Result<Opened<'a>> {
    let (path, settings, work) =
        (stream.path().map(ToOwned::to_owned), settings.clone(), work.clone());
    let tiff = Tiff::open(stream)?;
    clear_ground::with_fallback(move || open_parsed(&tiff, path.as_deref(), &settings, &work))
}

/// Also returns whether the picture has alpha.
fn open_parsed<'a>(
    tiff: &Arc<Tiff>,
    path: Option<&Path>,
    settings: &Settings,
    work: &Work,
) -> Result<(Opened<'a>, bool)> {
    let (ifds, directories) = (tiff.file.ifds(), tiff.pages());
    let first = &ifds[directories[0]];
    let stack = Stack::of(first, directories.len(), settings.page);
    let bands = usize::from(first.samples_per_pixel());
    // tifffile saves three or four planes as colours, and GDAL any number of them as bands.
    let are_bands_planes = settings.volume
        && stack.pages() == 1
        && bands > 1
        && settings.band.is_none()
        && !tags::is_interleaved_rgb(first);
    let chosen = Pages::choose(
        &stack.axes,
        &Settings { volume: settings.volume && !are_bands_planes, ..settings.clone() },
        bands > 1,
    )?;
    let (mut pages, mut planes) = open_pages(tiff, &directories, &stack, chosen, settings, work)?;
    if are_bands_planes {
        planes = Planes::Bands;
    }
    if let Some(beside) = path
        .map(|path| path.with_added_extension("msk"))
        .filter(|beside| stack.pages() == 1 && pages[0].mask.is_none() && beside.exists())
    {
        pages[0].mask = Some(Image::new(Tiff::open(Input::Path(beside).open()?)?, 0)?);
    }
    pages.iter().try_for_each(Page::check_mask)?;

    let (image, ifd) = (&pages[0].image, &ifds[pages[0].image.index]);
    let is_unsigned = matches!(image.sample, Sample::Packed(..=16) | Sample::Unsigned(..=2));
    let alpha = tags::alpha_band(ifd, image.bands).filter(|_| is_unsigned && !are_bands_planes);
    let shown = Some(image.bands - usize::from(alpha.is_some()))
        .filter(|&shown| shown == 1 || (tags::is_rgb(ifd) && is_unsigned));
    let band = if are_bands_planes { Some(1) } else { settings.band.filter(|_| !chosen.took_band) };
    let mut pixels = Pixels {
        samples_per_pixel: image.bands,
        view: View::choose(band, image.bands, shown.unwrap_or(0))?,
        ..Pixels::plain(image.cols, image.sample)
    };
    // The first page speaks for those that say nothing themselves.
    let describing = [ifd, first].into_iter().find(|ifd| tags::has_gdal_tags(ifd)).unwrap_or(ifd);
    let (metadata, stated) =
        (Metadata::of(path, tags::gdal_metadata(describing)), tags::nodata(describing));
    let nodata = pixels.use_nodata(&metadata, stated);
    // GDAL lets alpha mask the other bands when nothing else does. A colour always has its alpha.
    let is_masked = pages[0].mask.is_some()
        || nodata.is_some()
        || !matches!(pixels.transparent, Transparent::Never);
    if let Some(alpha) = alpha.filter(|_| matches!(pixels.view, View::Colour) || !is_masked) {
        pixels.use_alpha(alpha);
    }
    let legend = match pixels
        .legend(if is_unsigned { (1 << image.sample.bits()) - 1 } else { 0 }, tags::palette(ifd))
    {
        Legend::Grey { .. } | Legend::Band { .. } if !is_unsigned => Legend::Numbers,
        Legend::Grey { white, .. } if tags::is_white_zero(ifd) => {
            Legend::Grey { black: white, white: 0 }
        }
        legend => legend,
    };

    let shape = Shape {
        planes: chosen.planes.or(are_bands_planes.then_some(bands)),
        rows: image.rows,
        cols: image.cols,
    };
    let (band, fill) = (pixels.band(), metadata.nodata(pixels.band()).or(stated));
    pages.iter_mut().for_each(|page| page.image.fill_sparse_with(fill));
    let mut source = Picture { pages, planes, pixels, pool: Pool::new(work) }.into_source(shape);
    (source.nodata, source.legend) = (nodata, legend);
    let mut opened = picture::opened(source, band, &metadata, &settings.land)?;
    let (transform, crs) = [ifd, first]
        .map(tags::place)
        .into_iter()
        .find(|place| place.0.is_some())
        .unwrap_or_else(|| tags::place(ifd));
    opened.georeference = metadata.locate(transform, crs);
    if opened.georeference.is_none() {
        opened.cell_size = stack.cell_size;
        add_notes(&mut opened, shape, tags::has_control_points(ifd), settings);
    }
    Ok((opened, alpha.is_some()))
}

/// The pages that were `chosen`, and how to find each plane in them.
fn open_pages(
    tiff: &Arc<Tiff>,
    directories: &[usize],
    stack: &Stack,
    chosen: Pages,
    settings: &Settings,
    work: &Work,
) -> Result<(Vec<Page>, Planes)> {
    let open = |page: usize| {
        let image = Image::new(tiff.clone(), directories[page])?;
        let mask =
            tiff.mask_of(image.index).map(|index| Image::new(tiff.clone(), index)).transpose()?;
        Ok::<_, Error>(Page { image, mask })
    };
    if stack.pages() > directories.len() {
        let page = open(0)?;
        let last = chosen.page(chosen.planes.unwrap_or(1) - 1);
        let Some(bytes) = page.image.bytes_of_copies(last) else {
            let count = stack.pages();
            return Err(Error::unusable(message![
                format!(
                    "the TIFF states {count} pages, and is cut off or holds only the first, which "
                ),
                Opt::Page.with(1),
                " reads"
            ]));
        };
        return Ok((vec![page], Planes::Following { chosen, bytes }));
    }
    let order = stack.order.as_ref().filter(|_| settings.page.is_none());
    let mut pages: Vec<Page> = Vec::new();
    work.reserve(
        (chosen.planes.unwrap_or(1) * 2 * size_of::<Page>()) as u64,
        "listing the file's pages",
    )?;
    for index in chosen.all().map(|index| order.map_or(index, |order| order[index])) {
        let page = open(index)?;
        if pages.first().is_some_and(|first| !first.image.is_like(&page.image)) {
            return Err(choice::unlike_pages(index));
        }
        pages.push(page);
    }
    Ok((pages, Planes::Pages))
}

/// Notes on the size of the cells of a map that has no place.
fn add_notes(opened: &mut Opened, shape: Shape, has_control_points: bool, settings: &Settings) {
    if has_control_points {
        let note = "the file is placed by control points alone, so it is measured as a plain grid";
        opened.notes.push(Note::Doubt(note.into()));
    }
    let Some(size) = &mut opened.cell_size else { return };
    match (shape.planes, size.depth) {
        (None, _) => size.depth = None,
        (Some(_), None) => {
            size.depth = Some(size.width);
            let note = message![
                "the file states no spacing of its planes, so it is taken to be a cell's width; ",
                Opt::CellSize,
                " can give it"
            ];
            opened.notes.extend(settings.cell_size.is_none().then_some(Note::Doubt(note)));
        }
        _ => {}
    }
    opened
        .cell_size
        .take_if(|size| size.unit.is_none() && size.depth.is_none() && size.width == size.height);
}
