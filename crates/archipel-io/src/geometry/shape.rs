//! The geometry of a table's rows, as lines or polygons in a map's coordinates.

use archipel::{Grid, Outlines, Result};

use super::{Lines, Part, Point};

/// What the rows of a table are on the map.
#[derive(Clone, Copy, Debug)]
pub enum Geometry<'a> {
    /// A line each.
    Lines(Lines<'a>),
    /// The islands' outlines, in the order of their numbers.
    Outlines(&'a Outlines),
}

impl<'a> From<Lines<'a>> for Geometry<'a> {
    fn from(lines: Lines<'a>) -> Self {
        Self::Lines(lines)
    }
}

/// A shell and its holes. Each ring ends on its first point.
pub(crate) type Polygon = Vec<Part>;

/// One row's geometry.
pub(crate) enum Shape {
    /// A line in parts, or none.
    Line(Vec<Part>),
    /// Shells run anticlockwise where `y` runs up, and holes clockwise.
    Polygons(Vec<Polygon>),
}

/// The transform of a map without one: columns and rows from the top left corner, as in GDAL.
const PLAIN: [f64; 6] = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

impl Geometry<'_> {
    /// A row's shape under a map's affine transform.
    pub(crate) fn shape(
        self,
        row: usize,
        grid: Grid,
        transform: Option<[f64; 6]>,
    ) -> Result<Shape> {
        let [a, b, c, d, e, f] = transform.unwrap_or(PLAIN);
        let place = |[across, down]: Point| [a * across + b * down + c, d * across + e * down + f];
        Ok(match self {
            Self::Lines(lines) => {
                let mut parts = lines.parts(row, grid);
                parts.iter_mut().flatten().for_each(|point| *point = place(*point));
                Shape::Line(parts)
            }
            Self::Outlines(outlines) => {
                let ring = |corners: &[[u32; 2]]| {
                    let closed = corners.iter().chain(&corners[..1]);
                    let points = closed.map(|corner| place(corner.map(f64::from)));
                    if a * e < b * d { points.collect() } else { points.rev().collect() }
                };
                let outline = outlines.of(row as u32 + 1)?;
                Shape::Polygons(outline.polygons().map(|rings| rings.map(ring).collect()).collect())
            }
        })
    }
}

impl Shape {
    /// The least and greatest `x`, and then `y`, unless there are no points.
    pub fn bounds(&self) -> Option<[f64; 4]> {
        match self {
            Self::Line(parts) => bounds(parts.iter().flatten()),
            Self::Polygons(polygons) => bounds(polygons.iter().flat_map(|rings| &rings[0])),
        }
    }

    /// Appends well-known binary. A line is a MultiLineString if it `may_be_cut`, so that all the
    /// rows of a table are of one type.
    pub fn push_wkb(&self, bytes: &mut Vec<u8>, may_be_cut: bool) {
        const LITTLE_ENDIAN: u8 = 1;
        let [line_string, polygon, multi_line_string, multi_polygon] = [2u32, 3, 5, 6];
        let start = |bytes: &mut Vec<u8>, kind: u32| {
            bytes.push(LITTLE_ENDIAN);
            bytes.extend(kind.to_le_bytes());
        };
        let count = |bytes: &mut Vec<u8>, count: usize| bytes.extend((count as u32).to_le_bytes());
        let points = |bytes: &mut Vec<u8>, part: &Part| {
            count(bytes, part.len());
            bytes.extend(part.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
        };
        match self {
            Self::Line(parts) => {
                if may_be_cut {
                    start(bytes, multi_line_string);
                    count(bytes, parts.len());
                }
                for part in parts {
                    start(bytes, line_string);
                    points(bytes, part);
                }
            }
            Self::Polygons(polygons) => {
                start(bytes, multi_polygon);
                count(bytes, polygons.len());
                for rings in polygons {
                    start(bytes, polygon);
                    count(bytes, rings.len());
                    rings.iter().for_each(|ring| points(bytes, ring));
                }
            }
        }
    }
}

/// The least and greatest `x`, and then `y`, of some points.
pub(crate) fn bounds<'a>(points: impl IntoIterator<Item = &'a Point>) -> Option<[f64; 4]> {
    points.into_iter().map(|&[x, y]| [x, x, y, y]).reduce(union)
}

/// The bounds around two others.
pub(crate) fn union(a: [f64; 4], b: [f64; 4]) -> [f64; 4] {
    [a[0].min(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].max(b[3])]
}

/// Each island's outline as a MultiPolygon in well-known binary, under a map's affine transform.
pub fn outlines_as_wkb(outlines: &Outlines, transform: Option<[f64; 6]>) -> Result<Vec<Vec<u8>>> {
    /// The islands that a thread takes at a time.
    const BATCH: usize = 64;
    let (count, work, runs) = (outlines.count() as usize, outlines.work(), outlines.run_count());
    // A run has at most four corners and a polygon's headings, and its bytes may be copied once.
    work.reserve(2 * (96 * runs + 64 * count as u64), "the outlines")?;
    let wkb = |row| {
        let mut bytes = Vec::new();
        Geometry::Outlines(outlines)
            .shape(row, outlines.grid(), transform)?
            .push_wkb(&mut bytes, false);
        Ok(bytes)
    };
    let batch =
        |first: usize| (first..count.min(first + BATCH)).map(wkb).collect::<Result<Vec<_>>>();
    Ok(work.map((0..count).step_by(BATCH), 50 * runs, batch)?.into_iter().flatten().collect())
}

/// Each row's line in well-known binary, under a map's affine transform.
pub fn lines_as_wkb(lines: Lines, grid: Grid, transform: Option<[f64; 6]>) -> Result<Vec<Vec<u8>>> {
    let wkb = |row| {
        let mut bytes = Vec::new();
        Geometry::Lines(lines).shape(row, grid, transform)?.push_wkb(&mut bytes, grid.wrap);
        Ok(bytes)
    };
    (0..lines.rows()).map(wkb).collect()
}
