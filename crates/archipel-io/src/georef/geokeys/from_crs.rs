//! The keys that state a CRS in a GeoTIFF.

use geotiff_core::geokeys::{GT_RASTER_TYPE, GeoKeyDirectory, GeoKeyValue};

use super::*;
use crate::georef::{crs::Axes, registry};
use crate::{Error, Result};

/// GDAL reads a citation into a buffer of this size.
const MAX_CITATION: usize = 2400;

/// The values of the three GeoTIFF tags that state a CRS.
#[derive(Clone, Debug)]
pub struct GeoKeys {
    /// `GeoKeyDirectoryTag`.
    pub directory: Vec<u16>,
    /// `GeoDoubleParamsTag`.
    pub numbers: Vec<f64>,
    /// `GeoAsciiParamsTag`.
    pub text: String,
}

/// `keys` as tags, for a transform that starts at a cell's corner.
pub fn tag_values(mut keys: GeoKeyDirectory) -> Result<GeoKeys> {
    const PIXEL_IS_AREA: u16 = 1;
    // GDAL parts the names within a citation by bars, which the serialiser would refuse.
    const BAR: &str = "\u{1f}";
    keys.set(GT_RASTER_TYPE, GeoKeyValue::Short(PIXEL_IS_AREA));
    for key in &mut keys.keys {
        if let GeoKeyValue::Ascii(text) = &mut key.value {
            *text = text.replace(|c: char| c == '\0' || !c.is_ascii(), "_").replace('|', BAR);
        }
    }
    let unfit = |cause| Error::unusable(format!("the CRS does not fit in a GeoTIFF: {cause}"));
    let (directory, numbers, text) = keys.serialize().map_err(unfit)?;
    Ok(GeoKeys { directory, numbers, text: text.replace(BAR, "|") })
}

fn of_shorts(shorts: &[(u16, u16)]) -> GeoKeyDirectory {
    let mut keys = GeoKeyDirectory::new();
    for &(id, value) in shorts {
        keys.set(id, GeoKeyValue::Short(value));
    }
    keys
}

/// A registered system, if its code fits in a key.
pub fn of_code(code: u32, axes: Axes) -> Option<GeoKeyDirectory> {
    let code = u16::try_from(code).ok().filter(|&code| code < USER_DEFINED)?;
    Some(match axes {
        Axes::Angles { .. } => of_shorts(&[(MODEL_TYPE, GEOGRAPHIC), (GEODETIC_CRS, code)]),
        Axes::Lengths { .. } => of_shorts(&[(MODEL_TYPE, PROJECTED), (PROJECTED_CRS, code)]),
    })
}

/// A projected system of which only the unit is known.
pub fn of_unit(axes: Axes) -> GeoKeyDirectory {
    let mut keys = of_shorts(&[(MODEL_TYPE, PROJECTED), (PROJECTED_CRS, USER_DEFINED)]);
    if let Axes::Lengths { metres_per_unit: Some(metres) } = axes {
        keys.set(LINEAR_UNITS, GeoKeyValue::Short(USER_DEFINED));
        keys.set(LINEAR_UNIT_SIZE, GeoKeyValue::Double(vec![metres]));
    }
    keys
}

/// A plane of its own. A unit that is user-defined and has no size is unnamed.
pub fn of_local(name: &str, metres: Option<f64>) -> GeoKeyDirectory {
    let code = metres.and_then(registry::unit_code);
    let mut keys = of_shorts(&[(LINEAR_UNITS, code.unwrap_or(USER_DEFINED))]);
    keys.set(CITATION, GeoKeyValue::Ascii(name.into()));
    if let (Some(metres), None) = (metres, code) {
        keys.set(LINEAR_UNIT_SIZE, GeoKeyValue::Double(vec![metres]));
    }
    keys
}

/// Any system, if its WKT is short enough to cite.
pub fn of_wkt(wkt: &str) -> Option<GeoKeyDirectory> {
    let mut keys = of_shorts(&[(MODEL_TYPE, USER_DEFINED)]);
    keys.set(PROJECTED_CITATION, GeoKeyValue::Ascii(format!("{CITED_WKT}{wkt}")));
    (CITED_WKT.len() + wkt.len() < MAX_CITATION).then_some(keys)
}
