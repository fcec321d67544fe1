//! Formats that people bring and that are not read: what each is, and how to convert it.

use std::path::Path;

use memchr::memmem;

use crate::{Error, Result};

const BY_GDAL: &str = "convert it to GeoTIFF, as with `gdal_translate FILE map.tif`";
const BY_XARRAY: &str = "open it with xarray and pass the variable to Archipel's Python module, \
                         or convert it with `gdal_translate NETCDF:FILE:VARIABLE map.tif`";
const BY_R: &str = "convert it in R with `terra::writeRaster(terra::rast(FILE), \"map.tif\")`, \
                    or with `gdal_translate FILE map.tif`";
const BY_RASTERIZING: &str = "it holds outlines, not cells, so rasterize it, as with \
                              `gdal_rasterize -burn 1 -tr SIZE SIZE FILE map.tif`";
const BY_TILED: &str =
    "export its layer from Tiled as CSV (File > Export As), in which -1 is empty";
const BY_NUMPY: &str = "load it in Python, and save the array with `numpy.save`";
const BY_FIJI: &str = "open it in Fiji or napari, and save it as TIFF";
const AS_PNG: &str = "save it as PNG";

/// What stands at which byte of a file, the format's name, and the advice.
const SIGNATURES: &[(usize, &[u8], &str, &str)] = &[
    (0, b"\xff\xd8\xff", "a JPEG picture, whose values are blurred", AS_PNG),
    (0, b"GIF87a", "a GIF picture", AS_PNG),
    (0, b"GIF89a", "a GIF picture", AS_PNG),
    (8, b"WEBPVP8", "a WebP picture", AS_PNG),
    (0, b"P7\nWIDTH", "a PAM picture", AS_PNG),
    (0, b"%PDF-", "a PDF document", AS_PNG),
    (4, b"jP  \r\n", "a JPEG 2000 picture", BY_GDAL),
    (
        0,
        b"PK\x03\x04",
        "a zip archive (or .npz, or .xlsx)",
        "unpack it, or save the map as .npy or CSV",
    ),
    (0, b"\xd0\xcf\x11\xe0", "an old Office file, such as .xls", "save the sheet as CSV"),
    (0, b"\x1f\x8b", "compressed with gzip", "pipe it in through zcat"),
    (0, b"\xfd7zXZ", "compressed with xz", "pipe it in through xzcat"),
    (0, b"\x28\xb5\x2f\xfd", "compressed with Zstandard", "pipe it in through zstdcat"),
    (0, b"\x89HDF", "NetCDF or HDF5", BY_XARRAY),
    (0, b"CDF\x01", "NetCDF", BY_XARRAY),
    (0, b"CDF\x02", "NetCDF", BY_XARRAY),
    (0, b"CDF\x05", "NetCDF", BY_XARRAY),
    (0, b"\x0e\x03\x13\x01", "HDF4", BY_GDAL),
    (0, b"GRIB\0", "GRIB", BY_GDAL),
    (0, b"EHFA_HEADER", "an ERDAS Imagine file (.img)", BY_GDAL),
    (0, b"SQLite format", "a GeoPackage or another database", BY_GDAL),
    (0, b"DSAA\n", "a Surfer grid", BY_GDAL),
    (0, b"DSAA\r", "a Surfer grid", BY_GDAL),
    (0, b"ENVI\n", "the header of an ENVI raster", BY_GDAL),
    (0, b"ENVI\r", "the header of an ENVI raster", BY_GDAL),
    (0, b"[general]", "the header of a raster saved by R (.grd)", BY_R),
    (0, b"[georeference]", "the header of a raster saved by R (.grd)", BY_R),
    (0, b"\0\0\x27\x0a", "an ESRI shapefile", BY_RASTERIZING),
    (0, b"MATLAB ", "a MATLAB file", "save the array as TIFF or CSV"),
    (0, b"SIMPLE  =", "a FITS image", BY_FIJI),
    (0, b"NRRD000", "an NRRD volume", BY_FIJI),
    (128, b"DICM", "a DICOM image", BY_FIJI),
    (344, b"n+1\0", "a NIfTI volume", BY_FIJI),
];

/// The same for a document that starts with `<` or `{`, and holds a telling word.
const DOCUMENTS: &[(u8, &str, &str, &str)] = &[
    (b'<', "<VRTDataset", "a GDAL virtual raster", BY_GDAL),
    (b'<', "<PAMDataset", "GDAL's notes on a raster", "give the file that they are named after"),
    (b'<', "<map ", "a Tiled map (.tmx)", BY_TILED),
    (b'<', "<svg", "an SVG drawing", AS_PNG),
    (b'<', "<kml", "KML", BY_RASTERIZING),
    (b'<', "<?xml", "an XML document", "save the map as CSV, PNG or GeoTIFF"),
    (b'{', "\"tilelayer\"", "a Tiled map (.tmj)", BY_TILED),
    (b'{', "\"compressionlevel\"", "a Tiled map (.tmj)", BY_TILED),
    (b'{', "\"FeatureCollection\"", "GeoJSON", BY_RASTERIZING),
    (b'{', "\"coordinates\"", "GeoJSON", BY_RASTERIZING),
];

/// The same by the endings of files that start with no signature, or with too short a one.
const ENDINGS: &[(&[&str], &str, &str)] = &[
    (&["gri"], "the cells of a raster saved by R (.grd)", BY_R),
    (&["dbf"], "a part of an ESRI shapefile", BY_RASTERIZING),
    (
        &["bil", "bsq", "bip", "flt", "img", "adf", "rst", "sdat", "hgt", "grd"],
        "a GIS's own raster",
        BY_GDAL,
    ),
    (&["bmp", "tga", "psd", "xcf"], "a picture in a format that is not read", AS_PNG),
    (&["czi", "nd2", "lif", "mrc"], "a microscope's own file", BY_FIJI),
];

fn refusal(name: &str, advice: &str) -> Result<()> {
    Err(Error::unusable(format!("the input is {name}: {advice}")))
}

/// Refuses an input whose first bytes show a format that is not read.
pub(super) fn refuse(head: &[u8]) -> Result<()> {
    if let [0x80, 2..=5, ..] = head {
        return refusal("a Python pickle", BY_NUMPY);
    }
    let text = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head).trim_ascii_start();
    let signed = SIGNATURES
        .iter()
        .find(|(at, start, ..)| head.get(*at..).is_some_and(|rest| rest.starts_with(start)));
    let document = || {
        DOCUMENTS.iter().find(|(first, word, ..)| {
            text.first() == Some(first) && memmem::find(text, word.as_bytes()).is_some()
        })
    };
    let found = signed.map(|it| (it.2, it.3)).or_else(|| document().map(|it| (it.2, it.3)));
    found.map_or(Ok(()), |(name, advice)| refusal(name, advice))
}

/// Refuses an input that no reader claimed, if it is no `text` either.
pub(super) fn refuse_binary(text: &[u8], path: Option<&Path>) -> Result<()> {
    if memchr::memchr(0, text).is_none() {
        return Ok(());
    }
    let ending =
        path.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase();
    match ENDINGS.iter().find(|(endings, ..)| endings.contains(&ending.as_str())) {
        Some((_, name, advice)) => refusal(name, advice),
        None => Err(Error::unusable(
            "the input is not UTF-8 text, UTF-16 with a byte-order mark, or a known binary format \
             (.npy, TIFF, PNG, PBM, PGM or PPM)",
        )),
    }
}
