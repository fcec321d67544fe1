//! Tables whose rows are shapes on the map: GeoJSON, and CSV with a WKT column.

use std::io::Write;

use archipel::{Grid, Result, Table, Work};

use super::on_earth::Placer;
use super::table::{Members, headings, push_fields};
use super::text::{push_float, push_joined, write_rows};
use crate::geometry::{Geometry, Part, Shape};
use crate::{Georeference, LonLat};

/// A table with a line or an outline for each row.
#[derive(Clone, Copy)]
pub struct Features<'a> {
    /// The attributes.
    pub table: &'a Table,
    /// The shapes.
    pub geometry: Geometry<'a>,
    /// The map that they lie on.
    pub grid: Grid,
}

impl Features<'_> {
    /// Writes GeoJSON (RFC 7946): longitude and latitude, cut at the date line. Each feature's
    /// properties are its row and the `unit` of length. A row with no line has no geometry.
    pub fn write_geojson(
        self,
        out: &mut (dyn Write + Send),
        earth: &LonLat,
        unit: &str,
        work: &Work,
    ) -> Result<()> {
        let (members, placer) = (Members::new(self.table), Placer::new(earth, self.grid));
        let after_members = format!(",\"unit\":{}}},\"geometry\":", serde_json::Value::from(unit));
        let frame = ["{\"type\":\"FeatureCollection\",\"features\":[", "\n]}\n"];
        write_rows(out, frame, self.table.rows(), work, &|text, row| {
            text.extend_from_slice(if row == 0 { b"\n" } else { b",\n" });
            text.extend_from_slice(b"{\"type\":\"Feature\",\"properties\":{");
            members.push(text, row);
            text.extend_from_slice(after_members.as_bytes());
            push_geojson(text, &placer.shape(self.geometry, row)?);
            text.push(b'}');
            Ok(())
        })
    }

    /// Writes CSV with a last column, `WKT`, in the map's own coordinates. On a plain grid those are
    /// columns and rows from the top left corner, as GDAL has them.
    pub fn write_wkt_csv(
        self,
        out: &mut (dyn Write + Send),
        georef: Option<&Georeference>,
        work: &Work,
    ) -> Result<()> {
        write_rows(
            out,
            [&(headings(self.table) + ",WKT\n"), ""],
            self.table.rows(),
            work,
            &|text, row| {
                push_fields(text, &self.table.columns, row, b',');
                text.push(b',');
                let transform = georef.map(Georeference::transform);
                push_wkt(text, &self.geometry.shape(row, self.grid, transform)?);
                text.push(b'\n');
                Ok(())
            },
        )
    }
}

/// How a format writes coordinates: the brackets of a list, its separator, and a point.
struct Notation {
    brackets: [u8; 2],
    separator: &'static [u8],
    point: [&'static [u8]; 3],
}

const JSON: Notation = Notation { brackets: *b"[]", separator: b",", point: [b"[", b",", b"]"] };
const WKT: Notation = Notation { brackets: *b"()", separator: b", ", point: [b"", b" ", b""] };

impl Notation {
    fn list<T>(&self, text: &mut Vec<u8>, items: &[T], push: impl FnMut(&mut Vec<u8>, &T)) {
        text.push(self.brackets[0]);
        push_joined(text, items, self.separator, push);
        text.push(self.brackets[1]);
    }

    fn part(&self, text: &mut Vec<u8>, part: &Part) {
        let [before, between, after] = self.point;
        self.list(text, part, |text, &point| {
            text.extend_from_slice(before);
            push_joined(text, point, between, push_float);
            text.extend_from_slice(after);
        });
    }

    fn coordinates(&self, text: &mut Vec<u8>, shape: &Shape) {
        let parts = |text: &mut Vec<u8>, parts: &Vec<Part>| {
            self.list(text, parts, |text, part| self.part(text, part));
        };
        match shape {
            Shape::Line(line) if line.len() == 1 => self.part(text, &line[0]),
            Shape::Line(line) => parts(text, line),
            Shape::Polygons(polygons) => self.list(text, polygons, parts),
        }
    }
}

/// The name of a shape's type, unless it is no line at all.
fn type_name(shape: &Shape) -> Option<&'static str> {
    match shape {
        Shape::Line(parts) if parts.is_empty() => None,
        Shape::Line(parts) if parts.len() == 1 => Some("LineString"),
        Shape::Line(_) => Some("MultiLineString"),
        Shape::Polygons(_) => Some("MultiPolygon"),
    }
}

fn push_geojson(text: &mut Vec<u8>, shape: &Shape) {
    let Some(name) = type_name(shape) else { return text.extend_from_slice(b"null") };
    for words in ["{\"type\":\"", name, "\",\"coordinates\":"] {
        text.extend_from_slice(words.as_bytes());
    }
    JSON.coordinates(text, shape);
    text.push(b'}');
}

fn push_wkt(text: &mut Vec<u8>, shape: &Shape) {
    let Some(name) = type_name(shape) else { return };
    text.push(b'"');
    text.extend(name.bytes().map(|letter| letter.to_ascii_uppercase()));
    text.push(b' ');
    WKT.coordinates(text, shape);
    text.push(b'"');
}
