//! What a directory's tags say of its image's meaning.

use archipel::Number;
use geotiff_core::crs::RasterType;
use geotiff_core::geokeys::{GT_RASTER_TYPE, GeoKeyDirectory};
use geotiff_core::transform::GeoTransform;
use tiff_reader::{Ifd, TagValue};

use crate::georef::{Crs, geokeys};
use crate::read::source::gdal;

const SUBFILE_TYPE: u16 = 254;
const OLD_SUBFILE_TYPE: u16 = 255;
const DESCRIPTION: u16 = 270;
const RESOLUTIONS: [u16; 2] = [282, 283];
pub(super) const T4_OPTIONS: u16 = 292;
const COLOUR_MAP: u16 = 320;
const EXTRA_SAMPLES: u16 = 338;
pub(super) const JPEG_TABLES: u16 = 347;
pub(super) const IMAGE_DEPTH: u16 = 32997;
const PIXEL_SCALE: u16 = 33550;
const METAMORPH_PLANES: u16 = 33629;
const TIE_POINTS: u16 = 33922;
const TRANSFORMATION: u16 = 34264;
const GEO_KEYS: u16 = 34735;
const GEO_DOUBLES: u16 = 34736;
const GEO_TEXTS: u16 = 34737;
const GDAL_METADATA: u16 = 42112;
const GDAL_NODATA: u16 = 42113;

// The flags of a subfile's type.
const OVERVIEW: u32 = 1;
const MASK: u32 = 4;
/// An overview, as the older tag says it.
const OLD_OVERVIEW: u32 = 2;

// Photometric interpretations.
const WHITE_IS_ZERO: u16 = 0;
const RGB: u16 = 2;
const PALETTE: u16 = 3;
pub(super) const YCBCR: u16 = 6;

pub(super) fn flags(ifd: &Ifd, code: u16) -> u32 {
    ifd.tag(code).and_then(|tag| tag.value.as_u32()).unwrap_or(0)
}

fn shorts(ifd: &Ifd, code: u16) -> Option<&[u16]> {
    ifd.tag(code)?.value.as_u16_slice()
}

fn doubles(ifd: &Ifd, code: u16) -> Vec<f64> {
    ifd.tag(code).and_then(|tag| tag.value.as_f64_vec()).unwrap_or_default()
}

fn text(ifd: &Ifd, code: u16) -> &str {
    ifd.tag(code).and_then(|tag| tag.value.as_str()).unwrap_or("")
}

pub(super) fn is_page(ifd: &Ifd) -> bool {
    flags(ifd, SUBFILE_TYPE) & (OVERVIEW | MASK) == 0
        && flags(ifd, OLD_SUBFILE_TYPE) != OLD_OVERVIEW
}

pub(super) fn description(ifd: &Ifd) -> &str {
    text(ifd, DESCRIPTION)
}

/// Cells to a unit, across and down.
pub(super) fn resolution(ifd: &Ifd) -> [Option<f64>; 2] {
    RESOLUTIONS.map(|code| match &ifd.tag(code)?.value {
        TagValue::Rational(ratios) => {
            ratios.first().map(|&[cells, units]| f64::from(cells) / f64::from(units))
        }
        _ => None,
    })
}

/// The planes of a MetaMorph stack, which has one directory. Any other file has 1.
pub(super) fn metamorph_planes(ifd: &Ifd) -> usize {
    ifd.tag(METAMORPH_PLANES).map_or(1, |tag| tag.count as usize)
}

pub(super) fn is_white_zero(ifd: &Ifd) -> bool {
    ifd.photometric_interpretation() == Some(WHITE_IS_ZERO)
}

pub(super) fn is_interleaved_rgb(ifd: &Ifd) -> bool {
    is_rgb(ifd) && ifd.planar_configuration() == 1
}

pub(super) fn has_gdal_tags(ifd: &Ifd) -> bool {
    ifd.tag(GDAL_METADATA).or(ifd.tag(GDAL_NODATA)).is_some()
}

pub(super) fn gdal_metadata(ifd: &Ifd) -> &str {
    text(ifd, GDAL_METADATA)
}

pub(super) fn is_mask_of(mask: &Ifd, image: &Ifd) -> bool {
    flags(mask, SUBFILE_TYPE) & (OVERVIEW | MASK) == MASK
        && (mask.width(), mask.height()) == (image.width(), image.height())
}

/// YCbCr comes only in JPEG, whose decoder gives RGB.
pub(super) fn is_rgb(ifd: &Ifd) -> bool {
    matches!(ifd.photometric_interpretation(), Some(RGB | YCBCR))
}

/// The last of two or four bands, if it is alpha.
pub(super) fn alpha_band(ifd: &Ifd, bands: usize) -> Option<usize> {
    let is_alpha = matches!(shorts(ifd, EXTRA_SAMPLES)?.last(), Some(1 | 2));
    (is_alpha && matches!(bands, 2 | 4)).then(|| bands - 1)
}

/// Each index's colour as `0xRRGGBB`.
pub(super) fn palette(ifd: &Ifd) -> Option<Vec<u32>> {
    let levels =
        shorts(ifd, COLOUR_MAP).filter(|_| ifd.photometric_interpretation() == Some(PALETTE))?;
    // Levels have 16 bits, but some writers store 8.
    let shift = if levels.iter().all(|&level| level < 256) { 0 } else { 8 };
    let len = levels.len() / 3;
    let colour = |index| {
        (0..3).fold(0, |colour, part| colour << 8 | u32::from(levels[part * len + index] >> shift))
    };
    Some((0..len).map(colour).collect())
}

pub(super) fn nodata(ifd: &Ifd) -> Option<Number> {
    gdal::number(text(ifd, GDAL_NODATA))
}

pub(super) fn has_control_points(ifd: &Ifd) -> bool {
    ifd.tag(TIE_POINTS).is_some()
}

/// The affine transform, in rasterio's order, and the CRS.
pub(super) fn place(ifd: &Ifd) -> (Option<[f64; 6]>, Option<Crs>) {
    let keys = shorts(ifd, GEO_KEYS).and_then(|keys| {
        GeoKeyDirectory::parse(keys, &doubles(ifd, GEO_DOUBLES), text(ifd, GEO_TEXTS))
    });
    let raster_type = keys.as_ref().and_then(|keys| keys.get_short(GT_RASTER_TYPE));
    let raster_type = raster_type.map_or(RasterType::PixelIsArea, RasterType::from_code);
    let (scale, ties, matrix) =
        (doubles(ifd, PIXEL_SCALE), doubles(ifd, TIE_POINTS), doubles(ifd, TRANSFORMATION));
    let transform = match (&scale[..], ties.first_chunk(), matrix.first_chunk()) {
        (&[x, y, ..], Some(tie), _) if x != 0.0 && y != 0.0 => Some(
            GeoTransform::from_tiepoint_and_scale_with_raster_type(tie, &[x, y, 0.0], raster_type),
        ),
        (.., Some(matrix)) => {
            Some(GeoTransform::from_transformation_matrix_with_raster_type(matrix, raster_type))
        }
        _ => None,
    };
    let transform = transform
        .map(|t| [t.pixel_width, t.skew_x, t.origin_x, t.skew_y, t.pixel_height, t.origin_y]);
    (transform, keys.and_then(geokeys::read))
}
