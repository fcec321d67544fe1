//! Tables whose rows are lines on the map: GeoJSON, and CSV with a WKT column.

use std::io::Write;

use archipel::{Grid, Result, Table, Work};

use super::table::{Members, headings, push_fields};
use super::text::{push_float, push_joined, write_rows};
use crate::geometry::{Lines, Part, cut};
use crate::{Georeference, LonLat};

/// A table with a line for each row.
#[derive(Clone, Copy)]
pub struct Features<'a> {
    /// The attributes.
    pub table: &'a Table,
    /// The lines.
    pub lines: Lines<'a>,
    /// The map that the lines lie on.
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
        let members = Members::new(self.table);
        let after_members = format!(",\"unit\":{}}},\"geometry\":", serde_json::Value::from(unit));
        let frame = ["{\"type\":\"FeatureCollection\",\"features\":[", "\n]}\n"];
        write_rows(out, frame, self.table.rows(), work, &|text, row| {
            text.extend_from_slice(if row == 0 { b"\n" } else { b",\n" });
            text.extend_from_slice(b"{\"type\":\"Feature\",\"properties\":{");
            members.push(text, row);
            text.extend_from_slice(after_members.as_bytes());
            push_geojson_geometry(text, &on_earth(self.lines.parts(row, self.grid), earth)?);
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
                let mut parts = self.lines.parts(row, self.grid);
                if let Some(georef) = georef {
                    parts
                        .iter_mut()
                        .flatten()
                        .for_each(|point| *point = georef.xy(point[1] - 0.5, point[0] - 0.5));
                }
                push_wkt(text, &parts);
                text.push(b'\n');
                Ok(())
            },
        )
    }
}

/// A line in longitude and latitude.
fn on_earth(line: Vec<Part>, earth: &LonLat) -> Result<Vec<Part>> {
    let locate = |[across, down]: [f64; 2]| earth.at(down - 0.5, across - 0.5);
    let mut parts = Vec::new();
    for part in line {
        let mut points: Part = vec![locate(part[0])?];
        for pair in part.windows(2) {
            let (from, to) = (points[points.len() - 1], locate(pair[1])?);
            if (to[0] - from[0]).abs() > 180.0 {
                // The line either passes the date line or goes the long way round. Its middle tells.
                let middle = locate([0, 1].map(|axis| pair[0][axis].midpoint(pair[1][axis])))?;
                if (middle[0] - from[0]) * (middle[0] - to[0]) < 0.0 {
                    points.push(middle);
                }
            }
            points.push(to);
        }
        parts.extend(cut(&points, -180.0, 180.0));
    }
    Ok(parts)
}

fn push_geojson_geometry(text: &mut Vec<u8>, parts: &[Part]) {
    let [head, tail]: [&[u8]; 2] = match parts.len() {
        0 => return text.extend_from_slice(b"null"),
        1 => [b"{\"type\":\"LineString\",\"coordinates\":[[", b"]]}"],
        _ => [b"{\"type\":\"MultiLineString\",\"coordinates\":[[[", b"]]]}"],
    };
    text.extend_from_slice(head);
    push_parts(text, parts, [b"]],[[", b"],[", b","]);
    text.extend_from_slice(tail);
}

fn push_wkt(text: &mut Vec<u8>, parts: &[Part]) {
    let [head, tail]: [&[u8]; 2] = match parts.len() {
        0 => return,
        1 => [b"\"LINESTRING (", b")\""],
        _ => [b"\"MULTILINESTRING ((", b"))\""],
    };
    text.extend_from_slice(head);
    push_parts(text, parts, [b"), (", b", ", b" "]);
    text.extend_from_slice(tail);
}

/// Appends every coordinate, with what goes between parts, between points and within a point.
fn push_parts(
    text: &mut Vec<u8>,
    parts: &[Part],
    [between_parts, between_points, within]: [&[u8]; 3],
) {
    push_joined(text, parts, between_parts, |text, part| {
        push_joined(text, part, between_points, |text, &point| {
            push_joined(text, point, within, push_float)
        });
    });
}
