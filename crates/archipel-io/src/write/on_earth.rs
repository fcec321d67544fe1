//! Lines and outlines in longitude and latitude, as GeoJSON needs them.

use archipel::{Corner, Grid, Outline, Result};

use crate::LonLat;
use crate::geometry::{
    Geometry, Part, Point, Polygon, Shape, cut, cut_at_date_line, eastward, is_on_border,
};

/// How far a straight edge in degrees may stray from a side on the grid, as a share of a cell.
const MOST_STRAY: f64 = 0.02;
/// A cell's side that spans fewer degrees of longitude is straight enough.
const STRAIGHT_DEGREES: f64 = 5.0;
/// The most degrees of longitude in one edge, so that it is clear which way round it goes.
const MOST_DEGREES: f64 = 90.0;
/// The shortest edge that is divided, as a share of a cell. Only those by a pole come to that.
const SHORTEST: f64 = 1.0 / 64.0;
/// So many degrees from the date line or a pole are rounding.
const ROUNDING: f64 = 1e-8;

/// Places a map's shapes on the Earth.
pub(super) struct Placer<'a> {
    earth: &'a LonLat<'a>,
    grid: Grid,
    /// If the map goes round the Earth, how far across it the same meridian lies twice.
    seam: Option<[f64; 2]>,
}

/// A point of a ring: `[across, down]` on the grid, and its longitude and latitude.
#[derive(Clone, Copy)]
struct Vertex {
    at: Point,
    angles: Point,
}

impl<'a> Placer<'a> {
    pub fn new(earth: &'a LonLat, grid: Grid) -> Self {
        let cols = f64::from(grid.cols);
        // Where the last column repeats the first, each gives its inner half.
        let margin = |round: u64| (cols - round as f64) / 2.0;
        let round = earth.georeference().columns_round_the_earth(grid.cols.into());
        Self { earth, grid, seam: round.map(|round| [margin(round), cols - margin(round)]) }
    }

    pub fn shape(&self, geometry: Geometry, row: usize) -> Result<Shape> {
        Ok(match geometry {
            Geometry::Lines(lines) => Shape::Line(self.line(lines.parts(row, self.grid))?),
            Geometry::Outlines(all) => Shape::Polygons(self.polygons(&all.of(row as u32 + 1)?)?),
        })
    }

    fn line(&self, line: Vec<Part>) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        for part in line {
            let mut points: Part = vec![self.locate(part[0])?];
            for pair in part.windows(2) {
                let (from, to) = (points[points.len() - 1], self.locate(pair[1])?);
                if (to[0] - from[0]).abs() > 180.0 && self.earth.is_cylindrical() {
                    // The line either passes the date line or goes the long way round. Its middle tells.
                    let middle =
                        self.angles([0, 1].map(|axis| pair[0][axis].midpoint(pair[1][axis])));
                    points.extend(middle.filter(|at| (at[0] - from[0]) * (at[0] - to[0]) < 0.0));
                }
                points.push(to);
            }
            parts.extend(cut(&points, -180.0, 180.0));
        }
        Ok(parts)
    }

    fn locate(&self, [across, down]: Point) -> Result<Point> {
        Ok(self.earth.at(down - 0.5, across - 0.5)?)
    }

    fn polygons(&self, outline: &Outline) -> Result<Vec<Polygon>> {
        let (mut polygons, mut to_cut, mut is_mirrored) = (Vec::new(), Vec::new(), None);
        for rings in outline.polygons() {
            let (mut polygon, mut needs_cut) = (Polygon::new(), false);
            for corners in rings {
                let mut ring = self.ring(corners)?;
                needs_cut |= corners.iter().any(|corner| self.is_on_seam(corner[0].into()))
                    || ring.iter().any(|&point| is_on_border(point))
                    || ring.windows(2).any(|pair| (pair[1][0] - pair[0][0]).abs() > 180.0);
                if is_mirrored.is_none() {
                    // A shell ends at the top left corner of its first cell.
                    is_mirrored = Some(self.is_mirrored(corners[corners.len() - 1])?);
                }
                if is_mirrored == Some(true) {
                    ring.reverse();
                }
                polygon.push(ring);
            }
            if needs_cut { to_cut.extend(polygon) } else { polygons.push(polygon) }
        }
        if !to_cut.is_empty() {
            polygons.extend(cut_at_date_line(&to_cut));
        }
        Ok(polygons)
    }

    /// Whether the cell at this top left corner lies on the Earth as its mirror image.
    fn is_mirrored(&self, [col, row]: Corner) -> Result<bool> {
        let direction = |[across, down]: Point| -> Result<[f64; 3]> {
            let vertex = self.vertex([f64::from(col) + across, f64::from(row) + down])?;
            let [(y, x), (up, out)] = vertex.angles.map(|angle| angle.to_radians().sin_cos());
            Ok([out * x, out * y, up])
        };
        let centre = direction([0.5, 0.5])?;
        let toward = |point| direction(point).map(|to| [0, 1, 2].map(|i| to[i] - centre[i]));
        let mut turn = 0.0;
        // Both sides count, as one of them may be cut off.
        for side in [0.25, -0.25] {
            let (east, north) = (toward([0.5 + side, 0.5])?, toward([0.5, 0.5 - side])?);
            let cross =
                |[i, j, k]: [usize; 3]| centre[i] * (east[j] * north[k] - east[k] * north[j]);
            turn += [[0, 1, 2], [1, 2, 0], [2, 0, 1]].map(cross).iter().sum::<f64>();
        }
        Ok(turn < 0.0)
    }

    fn is_on_seam(&self, across: f64) -> bool {
        self.seam.is_some_and(|[west, east]| across <= west || across >= east)
    }

    fn ring(&self, corners: &[Corner]) -> Result<Part> {
        let first = self.vertex(corners[0].map(f64::from))?;
        let (mut ring, mut from) = (vec![first.angles], first);
        for corner in &corners[1..] {
            let to = self.vertex(corner.map(f64::from))?;
            self.follow(from, to, &mut ring);
            from = to;
        }
        self.follow(from, first, &mut ring);
        Ok(ring)
    }

    /// Adds `to`, after as many points as it takes to follow the side that leads there.
    fn follow(&self, from: Vertex, to: Vertex, ring: &mut Part) {
        match self.bend(from, to) {
            Some(middle) => {
                self.follow(from, middle, ring);
                self.follow(middle, to, ring);
            }
            None => ring.push(to.angles),
        }
    }

    /// A point near the middle of a side, if a straight edge would not do.
    fn bend(&self, from: Vertex, to: Vertex) -> Option<Vertex> {
        let step = |a: Point, b: Point| {
            let is_polar = a[1].abs() == 90.0 || b[1].abs() == 90.0;
            [if is_polar { 0.0 } else { eastward(a[0], b[0]) }, b[1] - a[1]]
        };
        let extents = [0, 1].map(|axis| (to.at[axis] - from.at[axis]).abs());
        let (axis, whole) = (usize::from(extents[1] > extents[0]), step(from.angles, to.angles));
        let length = extents[axis];
        if length < SHORTEST || (length <= 1.0 && whole[0].abs() < STRAIGHT_DEGREES) {
            return None;
        }
        let mut at = [0, 1].map(|axis| from.at[axis].midpoint(to.at[axis]));
        if length >= 2.0 {
            at[axis] = at[axis].floor();
        }
        let angles = self.angles(at)?;
        let (first, second) = (step(from.angles, angles), step(angles, to.angles));
        let squeeze = angles[1].to_radians().cos();
        let stray = (first[0] * whole[1] - first[1] * whole[0]).abs() * squeeze;
        let squared = (whole[0] * squeeze).powi(2) + whole[1].powi(2);
        // Sides on the seam are divided at every corner, to match those that they meet.
        let is_divided = (length > 1.0 && axis == 1 && self.is_on_seam(at[0]))
            || first[0].abs() + second[0].abs() > MOST_DEGREES
            || stray > MOST_STRAY * squared / length.max(1.0);
        is_divided.then_some(Vertex { at, angles })
    }

    /// A corner, or if it is off the Earth, where the way to a nearby point comes onto it.
    fn vertex(&self, [across, down]: Point) -> Result<Vertex> {
        const WAYS: [Point; 8] =
            [[1., 0.], [-1., 0.], [0., 1.], [0., -1.], [1., 1.], [-1., 1.], [1., -1.], [-1., -1.]];
        let mut off = [self.seam.map_or(across, |[west, east]| across.clamp(west, east)), down];
        let placed = |at| Some(Vertex { at, angles: self.angles(at)? });
        if let Some(vertex) = placed(off) {
            return Ok(vertex);
        }
        let Some(mut on) =
            WAYS.iter().find_map(|way| placed([0, 1].map(|i| off[i] + way[i] / 2.0)))
        else {
            return self.locate(off).map(|angles| Vertex { at: off, angles });
        };
        for _ in 0..f64::MANTISSA_DIGITS {
            let middle = [0, 1].map(|axis| on.at[axis].midpoint(off[axis]));
            match placed(middle) {
                Some(vertex) => on = vertex,
                None => off = middle,
            }
        }
        Ok(on)
    }

    fn angles(&self, [across, down]: Point) -> Option<Point> {
        let across = self.seam.filter(|seam| across == seam[1]).map_or(across, |seam| seam[0]);
        let [lon, lat] = self.earth.on_earth(down - 0.5, across - 0.5)?;
        let snap = |angle: f64, limit: f64| match limit - angle.abs() < ROUNDING {
            true => limit.copysign(angle),
            false => angle,
        };
        Some([snap(lon, 180.0), snap(lat, 90.0)])
    }
}
