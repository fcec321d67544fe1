//! A map's georeferencing as GeoTIFF tags.

use archipel::Result;
use geotiff_core::tags::{
    TAG_GEO_ASCII_PARAMS, TAG_GEO_DOUBLE_PARAMS, TAG_GEO_KEY_DIRECTORY, TAG_MODEL_PIXEL_SCALE,
    TAG_MODEL_TIEPOINT, TAG_MODEL_TRANSFORMATION,
};
use tiff_core::{Tag, TagValue};

use crate::georef::{GeoKeys, Georeference};

/// The keys are copied through, so a custom CRS with no EPSG code survives.
pub(super) fn geo_tags(georef: Option<&Georeference>) -> Result<Vec<Tag>> {
    let Some(georef) = georef else { return Ok(Vec::new()) };
    let doubles = |code, values: &[f64]| Tag::new(code, TagValue::Double(values.to_vec()));
    let transform = georef.geo_transform();
    let mut tags = match transform.to_tiepoint_and_scale() {
        Some((tiepoint, scale)) => {
            vec![doubles(TAG_MODEL_PIXEL_SCALE, &scale), doubles(TAG_MODEL_TIEPOINT, &tiepoint)]
        }
        None => vec![doubles(TAG_MODEL_TRANSFORMATION, &transform.to_transformation_matrix())],
    };
    if let Some(GeoKeys { directory, numbers, text }) = georef.geo_keys()? {
        tags.push(Tag::new(TAG_GEO_KEY_DIRECTORY, TagValue::Short(directory)));
        tags.extend((!numbers.is_empty()).then(|| doubles(TAG_GEO_DOUBLE_PARAMS, &numbers)));
        tags.extend(
            (!text.is_empty()).then(|| Tag::new(TAG_GEO_ASCII_PARAMS, TagValue::Ascii(text))),
        );
    }
    Ok(tags)
}
