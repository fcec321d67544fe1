//! A reader for each format, all giving the core's rows.

mod buffer;
mod column_major;
mod esri;
mod input;
mod movingai;
mod npy;
mod pixels;
mod png;
mod pnm;
mod queries;
mod raw;
mod records;
mod sample;
mod symbols;
mod text;
mod tiff;

use archipel::{Land, RowSource, Work};

pub use input::Input;
pub use queries::Queries;
pub(crate) use records::{Record, records};

use crate::{Error, Georeference, Result, Settings};

/// A map whose header has been read.
pub(crate) struct Opened<'a> {
    pub source: Box<dyn RowSource<'a> + 'a>,
    /// The user's land, with symbols and colours replaced by the values that the source gives them.
    pub land: Land,
    pub georeference: Option<Georeference>,
    pub notes: Vec<String>,
}

impl<'a> Opened<'a> {
    fn new(source: impl RowSource<'a> + 'a, land: Land) -> Self {
        Self { source: Box::new(source), land, georeference: None, notes: Vec::new() }
    }
}

/// Formats that people bring and that are not read: how each starts, and what to do about it.
const FOREIGN: [(&[u8], &str); 11] = [
    (b"\xff\xd8\xff", "a JPEG picture, whose values are blurred: save the mask as PNG"),
    (b"GIF87a", "a GIF picture: save it as PNG"),
    (b"GIF89a", "a GIF picture: save it as PNG"),
    (b"PK\x03\x04", "a zip archive (or .npz, or .xlsx): unpack it, or save the map as .npy or CSV"),
    (b"\x1f\x8b", "compressed with gzip: pipe it in through zcat"),
    (b"\x89HDF", "HDF5 or NetCDF: open it with xarray, or convert it to GeoTIFF"),
    (b"CDF\x01", "NetCDF: open it with xarray, or convert it to GeoTIFF"),
    (b"CDF\x02", "NetCDF: open it with xarray, or convert it to GeoTIFF"),
    (b"EHFA_HEADER", "an Erdas Imagine file: convert it to GeoTIFF"),
    (b"SQLite format", "a GeoPackage or another database: convert the raster to GeoTIFF"),
    (b"<VRTDataset", "a GDAL virtual raster: convert it to GeoTIFF"),
];

pub(crate) fn open<'a>(input: Input<'a>, settings: &Settings, work: &Work) -> Result<Opened<'a>> {
    let stream = input.open()?;
    let head = stream.head();
    if let Some((_, advice)) = FOREIGN.iter().find(|(start, _)| head.starts_with(start)) {
        return Err(Error::unusable(format!("the input is {advice}")));
    }
    if head.starts_with(npy::MAGIC) {
        return npy::open(stream, settings, work);
    }
    if tiff::starts(head) {
        return tiff::open(stream, settings, work);
    }
    if head.starts_with(png::MAGIC) {
        return png::open(stream, settings, work);
    }
    if pnm::starts(head) {
        return pnm::open(stream, settings, work);
    }
    only_band(settings.band)?;
    let path = stream.path().map(ToOwned::to_owned);
    let blocks = text::Blocks::new(stream)?;
    let head = &blocks.held().text;
    if memchr::memchr(0, head).is_some() {
        return Err(Error::unusable(
            "the input is not UTF-8 text, UTF-16 with a byte-order mark, or a known binary format \
             (.npy, TIFF, PNG, PBM, PGM or PPM)",
        ));
    }
    if esri::starts(head) {
        esri::open(blocks, path.as_deref(), &settings.land)
    } else if movingai::starts(head) {
        movingai::open(blocks, &settings.land)
    } else {
        text::open(blocks, &settings.land)
    }
}

/// Checks `--band` against a map that has one band.
pub(crate) fn only_band(band: Option<usize>) -> Result<()> {
    pixels::band_index(band, 1).map(drop)
}

/// A side's length as a header states it, checked against the core's limit.
fn side(len: u64, what: &str) -> Result<usize> {
    let max = archipel::MAX_SIDE;
    if len > u64::from(max) {
        return Err(Error::too_large(format!(
            "the header states {len} {what}, and a map may have {max}"
        )));
    }
    Ok(len as usize)
}
