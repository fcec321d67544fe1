//! The ASCII grids of ESRI and of GRASS, with the `.prj` or `.aux.xml` beside them.

use std::path::Path;

use archipel::{Land, Number, Scale};

use super::source::gdal::{Metadata, number};
use super::source::{Opened, side};
use super::text::{Block, Blocks, Fields, Framing, Style, TextRows};
use crate::georef::Crs;
use crate::{Error, Result};

const ESRI_KEYS: [&str; 11] = [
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
/// Each is followed by a colon.
const GRASS_KEYS: [&str; 9] =
    ["north", "south", "east", "west", "rows", "cols", "null", "type", "multiplier"];
/// What ESRI's nodata is where the header leaves it out.
const ESRI_NODATA: i128 = -9999;

fn key_of(line: &[u8]) -> Option<(&'static str, &[u8])> {
    let line = line.trim_ascii();
    let (word, rest) =
        line.split_at(line.iter().position(|byte| byte.is_ascii_whitespace() || *byte == b':')?);
    let (keys, value): (&[&str], _) = match rest.trim_ascii().strip_prefix(b":") {
        Some(value) => (&GRASS_KEYS, value),
        None => (&ESRI_KEYS, rest),
    };
    Some((keys.iter().find(|key| word.eq_ignore_ascii_case(key.as_bytes()))?, value.trim_ascii()))
}

pub(super) fn starts(head: &[u8]) -> bool {
    let mut lines =
        head.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.trim_ascii().is_empty());
    // A title may be `Rows: 3`, but no title gives the edges.
    lines.next().and_then(key_of).is_some_and(|(key, _)| {
        ESRI_KEYS.contains(&key)
            || lines
                .take(GRASS_KEYS.len())
                .map_while(key_of)
                .any(|(key, _)| GRASS_KEYS[..4].contains(&key))
    })
}

/// The lines above the cells: each one's key, its value and where it starts.
struct Header<'a> {
    block: &'a Block,
    entries: Vec<(&'static str, String, usize)>,
    end: usize,
}

/// What a header says, in either dialect.
struct Stated {
    rows: usize,
    cols: usize,
    transform: [f64; 6],
    crs: Option<Crs>,
    /// A number, or a word.
    nodata: String,
    scale: Option<Scale>,
}

impl<'a> Header<'a> {
    fn read(block: &'a Block) -> Self {
        let mut header = Self { block, entries: Vec::new(), end: 0 };
        for line in &block.rows {
            let Some((key, value)) = key_of(&block.text[line.clone()]) else { break };
            header.entries.push((key, String::from_utf8_lossy(value).into_owned(), line.start));
            header.end = line.end;
        }
        header
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1.as_str())
    }

    /// The error for a key that is missing, or whose value is not as `expected`.
    fn fault(&self, key: &str, expected: &str) -> Error {
        match self.entries.iter().find(|entry| entry.0 == key) {
            Some((_, found, at)) => {
                self.block.error(*at, format!("expected {key} to be {expected}, found {found:.20}"))
            }
            None => self.block.error(self.end, format!("expected {key} in the grid's header")),
        }
    }

    fn value(&self, key: &str) -> Result<f64> {
        self.text(key)
            .and_then(number)
            .map(Number::to_f64)
            .ok_or_else(|| self.fault(key, "a number"))
    }

    fn size(&self, key: &str, what: &str) -> Result<usize> {
        match self.value(key)? {
            size if size >= 1.0 && size.fract() == 0.0 => side(size as u64, what),
            _ => Err(self.fault(key, "a count above 0")),
        }
    }

    fn esri(&self) -> Result<Stated> {
        let (rows, cols) = (self.size("nrows", "rows")?, self.size("ncols", "columns")?);
        let either = |usual, other| {
            if self.text(usual).is_none() && self.text(other).is_some() { other } else { usual }
        };
        let (width, height) =
            (self.value(either("cellsize", "dx"))?, self.value(either("cellsize", "dy"))?);
        let edge = |corner, centre, size: f64| {
            let key = either(corner, centre);
            self.value(key).map(|value| if key == centre { value - size / 2.0 } else { value })
        };
        let left = edge("xllcorner", "xllcenter", width)?;
        let top = edge("yllcorner", "yllcenter", height)? + rows as f64 * height;
        let nodata = self
            .text(either("nodata_value", "nodata"))
            .map_or(ESRI_NODATA.to_string(), str::to_owned);
        Ok(Stated {
            rows,
            cols,
            transform: [width, 0.0, left, 0.0, -height, top],
            crs: None,
            nodata,
            scale: None,
        })
    }

    fn grass(&self) -> Result<Stated> {
        let (rows, cols) = (self.size("rows", "rows")?, self.size("cols", "columns")?);
        let angle = |key| self.text(key).and_then(degrees);
        let edge = |key| angle(key).map_or_else(|| self.value(key), Ok);
        let (north, south, mut east, west) =
            (edge("north")?, edge("south")?, edge("east")?, edge("west")?);
        let is_in_degrees = GRASS_KEYS[..4].iter().any(|key| angle(key).is_some());
        east += if is_in_degrees && east <= west { 360.0 } else { 0.0 };
        let multiplier = self.text("multiplier").map(|_| self.value("multiplier")).transpose()?;
        Ok(Stated {
            rows,
            cols,
            transform: [
                (east - west) / cols as f64,
                0.0,
                west,
                0.0,
                (south - north) / rows as f64,
                north,
            ],
            crs: is_in_degrees.then(|| Crs::parse("EPSG:4326").ok()).flatten(),
            nodata: self.text("null").unwrap_or("*").to_owned(),
            scale: multiplier.filter(|&by| by != 1.0).map(|by| Scale::new(by, 0.0)),
        })
    }
}

/// An angle as GRASS writes it: `45N`, `45:30S` or `120:30:15.5W`.
fn degrees(text: &str) -> Option<f64> {
    let text = text.to_uppercase();
    let (size, sign) = text
        .strip_suffix(['N', 'E'])
        .map(|size| (size, 1.0))
        .or(text.strip_suffix(['S', 'W']).map(|size| (size, -1.0)))?;
    size.split(':')
        .zip([1.0, 60.0, 3600.0])
        .map(|(part, per)| Some(sign * part.parse::<f64>().ok()? / per))
        .sum()
}

pub(super) fn open<'a>(
    mut blocks: Blocks<'a>,
    path: Option<&Path>,
    land: &Land,
) -> Result<Opened<'a>> {
    let header = Header::read(blocks.peek(ESRI_KEYS.len())?);
    let is_esri = header.entries.first().is_none_or(|entry| ESRI_KEYS.contains(&entry.0));
    let Stated { rows, cols, transform, crs, nodata, scale } =
        if is_esri { header.esri() } else { header.grass() }?;
    let end = header.end;
    blocks.skip(end);
    blocks.framing = Framing::Words(cols);

    let (metadata, stated) = (Metadata::of(path, ""), number(&nodata));
    // Some locales write a decimal comma, in the header and in the cells.
    let fields = Fields {
        has_decimal_comma: true,
        null: stated.is_none().then_some(nodata),
        ..Fields::numbers()
    };
    let mut source =
        TextRows::new(blocks, Style::Separated(fields), cols, Some(rows as u64)).into_source();
    source.nodata = metadata.nodata(0).or(stated);
    let opened = Opened::new(source.scaled(scale.or(metadata.scale(0))), land.clone());
    Ok(Opened { georeference: metadata.locate(Some(transform), crs), ..opened })
}
