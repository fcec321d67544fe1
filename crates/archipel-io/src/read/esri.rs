//! ESRI ASCII grids, with their `.prj`.

use std::path::Path;

use archipel::{Land, Number};

use super::text::{Blocks, Fields, Framing, Style, TextRows};
use super::{Opened, side};
use crate::Result;
use crate::georef::sidecar;

const KEYS: [&str; 11] = [
    "ncols",
    "nrows",
    "xllcorner",
    "xllcenter",
    "yllcorner",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
    "nodata",
];

fn key_of(line: &[u8]) -> Option<(&'static str, &[u8])> {
    let line = line.trim_ascii();
    let (word, value) = line.split_at(line.iter().position(u8::is_ascii_whitespace)?);
    let key = KEYS.into_iter().find(|key| word.eq_ignore_ascii_case(key.as_bytes()))?;
    Some((key, value.trim_ascii()))
}

pub(super) fn starts(head: &[u8]) -> bool {
    key_of(head).is_some()
}

pub(super) fn open<'a>(
    mut blocks: Blocks<'a>,
    path: Option<&Path>,
    land: &Land,
) -> Result<Opened<'a>> {
    let block = blocks.peek(KEYS.len())?;
    let mut header = Vec::new();
    let mut end = 0;
    for line in &block.rows {
        let Some((key, value)) = key_of(&block.text[line.clone()]) else { break };
        // Some locales write a decimal comma, in the header and in the cells.
        let text = String::from_utf8_lossy(value).replace(',', ".");
        let number = match text.parse::<Number>() {
            Ok(number) => number,
            Err(_) if key.starts_with("nodata") && text.eq_ignore_ascii_case("null") => {
                Number::Float(f64::NAN)
            }
            Err(_) => {
                return Err(block.error(
                    line.start,
                    format!("expected a number after {key}, found {text:.20}"),
                ));
            }
        };
        header.push((key, number, line.start));
        end = line.end;
    }
    let find = |key: &str| header.iter().find(|entry| entry.0 == key);
    let value = |key: &str| find(key).map(|entry| entry.1.to_f64());
    let missing = |key: &str| block.error(end, format!("expected {key} in the ESRI ASCII header"));
    let size = |key: &str, what| match find(key).ok_or_else(|| missing(key))? {
        (_, size, _) if size.to_f64() >= 1.0 && size.to_f64().fract() == 0.0 => {
            side(size.to_f64() as u64, what)
        }
        (_, size, at) => {
            Err(block.error(*at, format!("expected {key} to be a count above 0, found {size}")))
        }
    };
    let (rows, cols) = (size("nrows", "rows")?, size("ncols", "columns")?);
    let cell = |key| value("cellsize").or(value(key)).ok_or_else(|| missing("cellsize"));
    let (width, height) = (cell("dx")?, cell("dy")?);
    let edge = |corner, centre, size: f64| {
        value(corner)
            .or(value(centre).map(|centre| centre - size / 2.0))
            .ok_or_else(|| missing(corner))
    };
    let left = edge("xllcorner", "xllcenter", width)?;
    let top = edge("yllcorner", "yllcenter", height)? + rows as f64 * height;
    let nodata = find("nodata_value").or(find("nodata")).map(|entry| entry.1);

    blocks.skip(end);
    blocks.framing = Framing::Words(cols);
    let fields =
        Fields { has_decimal_comma: true, nodata: nodata.map(Number::to_f64), ..Fields::numbers() };
    let mut source = TextRows::new(blocks, Style::Separated(fields), cols, Some(rows as u64));
    source.nodata = nodata;
    let georeference = sidecar::locate(path, Some([width, 0.0, left, 0.0, -height, top]), None);
    Ok(Opened { georeference, ..Opened::new(source, land.clone()) })
}
