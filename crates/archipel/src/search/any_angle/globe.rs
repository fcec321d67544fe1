//! Sight lines on a [`Globe`]: its sections by planes through its centre.
//!
//! They are within a few parts in 10⁵ of the geodesics, except near the antipode. Along one, the
//! tangent of the geocentric latitude is a sinusoid in the longitude, and serves as the height.

use std::{f64::consts::PI, ops::Range};

use super::{Geometry, Point, geometry::Sight};
use crate::{Globe, Grid, Result, Work};

/// A strip's top and bottom are taken as geodesics. Up to this width, that shears the ground
/// enough to change a length by 0.12 %.
const WIDEST_STRIP_DEGREES: f64 = 0.55;

/// A pole is a ring with this radius in radians, so that its points have slopes and sides.
const POLE: f64 = 1e-9;

/// `acos(x) / sqrt(1 - x)` from 0 to 1, within 2e-8: formula 4.4.46 of Abramowitz and Stegun.
const ARC_COSINE: [f64; 8] = [
    1.570_796_305,
    -0.214_598_801_6,
    0.088_978_987_4,
    -0.050_174_304_6,
    0.030_891_881,
    -0.017_088_125_6,
    0.006_670_090_1,
    -0.001_262_491_1,
];

/// A geocentric latitude, signed to grow with the row.
#[derive(Clone, Copy)]
struct Latitude {
    sine: f64,
    cosine: f64,
    tangent: f64,
}

/// A difference of longitude.
#[derive(Clone, Copy)]
struct Turn {
    sine: f64,
    /// One less the cosine.
    versine: f64,
}

impl Turn {
    fn new(radians: f64) -> Self {
        Self { sine: radians.sin(), versine: 2.0 * (0.5 * radians).sin().powi(2) }
    }
}

/// The geometry of a [`Globe`].
pub(crate) struct Geodesics {
    /// For each `y`.
    latitudes: Vec<Latitude>,
    /// For each difference of `x` on the map.
    turns: Vec<Turn>,
    /// The radians of longitude in a unit of `x`.
    half_strip: f64,
    /// The least difference of `x` that reaches half-way round.
    half_turn: u32,
    strips_per_column: u32,
    radii: (f64, f64),
    longest_move: f64,
}

impl Geodesics {
    pub fn new(globe: &Globe, grid: Grid, work: &Work) -> Result<Self> {
        let strips_per_column = (globe.column_degrees() / WIDEST_STRIP_DEGREES).ceil() as u32 | 1;
        let half_strip = 0.5 * globe.column_degrees().to_radians() / f64::from(strips_per_column);
        let (rows, width) = (globe.rows(), 2 * u64::from(grid.cols) * u64::from(strips_per_column));
        work.reserve(48 * u64::from(rows) + 16 * width, "the map's latitudes and longitudes")?;
        let sign = (globe.edge(rows).latitude - globe.edge(0).latitude).signum();
        let latitude = |y: u32| {
            // A centre keeps its place between the top and bottom of its strip, which bulge.
            let (parallel, bulge, nearest) = match y % 2 {
                0 => (globe.edge(y / 2), 1.0, POLE),
                _ => (globe.centre(y / 2), half_strip.cos(), 2.0 * POLE),
            };
            let radius = parallel.radius.max(nearest * parallel.height.abs());
            let tangent = sign * parallel.height / (radius * bulge);
            let cosine = tangent.hypot(1.0).recip();
            Latitude { sine: tangent * cosine, cosine, tangent }
        };
        let latitudes: Vec<_> = (0..=2 * rows).map(latitude).collect();
        let angles = latitudes.windows(3).map(|row| row[2].sine.asin() - row[0].sine.asin());
        let longest_angle = angles.fold(0.0, f64::max) + globe.column_degrees().to_radians();
        Ok(Self {
            latitudes,
            turns: (0..=width).map(|x| Turn::new(x as f64 * half_strip)).collect(),
            half_strip,
            half_turn: (PI * (1.0 - 1e-9) / half_strip).ceil() as u32,
            strips_per_column,
            radii: globe.radii(),
            longest_move: longest_angle * globe.radii().0,
        })
    }

    #[inline(always)]
    fn turn(&self, across: u64) -> Turn {
        let listed = self.turns.get(across as usize).copied();
        listed.unwrap_or_else(|| Turn::new(across as f64 * self.half_strip))
    }
}

/// The arc between two directions from the centre of an ellipsoid with these radii, from the
/// square of their chord on the unit sphere and the sines of their latitudes.
#[inline(always)]
pub(super) fn arc((equator, pole): (f64, f64), chord_squared: f64, sines: [f64; 2]) -> f64 {
    let below = (0.5 * chord_squared).clamp(f64::MIN_POSITIVE, 2.0 - f64::EPSILON);
    let above = 2.0 - below;
    let least = below.min(above);
    let series = ARC_COSINE.iter().rev().fold(0.0, |sum, term| sum * (1.0 - least) + term);
    let angle = if below <= above { least.sqrt() * series } else { PI - least.sqrt() * series };
    // The radius shrinks with the squared sine of the latitude, whose integral has a closed form.
    let sine = (below * above).sqrt();
    let [sum, difference] = [sines[0] + sines[1], sines[0] - sines[1]];
    let polar = (angle + sine) * (sum * sum / above).min(2.0)
        + (angle - sine) * (difference * difference / below).min(2.0);
    equator * angle + 0.25 * (pole - equator) * polar
}

/// The first of `range` for which `is_before` fails.
#[inline(always)]
fn first_failing(mut range: Range<u32>, is_before: impl Fn(u32) -> bool) -> u32 {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        range = if is_before(middle) { middle + 1..range.end } else { range.start..middle };
    }
    range.start
}

impl Geometry for Geodesics {
    const STRAIGHT: bool = false;
    const DIAMETER_TOLERANCE: f64 = 3.5e-3;

    #[inline(always)]
    fn length(&self, a: Point, b: Point) -> f64 {
        let versine = self.turn(a.x.abs_diff(b.x)).versine;
        let (a, b) = (self.latitudes[a.y as usize], self.latitudes[b.y as usize]);
        let (upward, outward) = (a.sine - b.sine, a.cosine - b.cosine);
        let chord_squared =
            upward * upward + outward * outward + 2.0 * (a.cosine * b.cosine) * versine;
        if chord_squared > 0.0 { arc(self.radii, chord_squared, [a.sine, b.sine]) } else { 0.0 }
    }

    fn longest_move(&self) -> f64 {
        self.longest_move
    }

    #[inline(always)]
    fn slack(&self, length: f64) -> f64 {
        let (equator, pole) = self.radii;
        let bend = (equator - pole) * length / (equator * equator);
        length * (1e-7 + bend * bend) + 1e-15 * equator
    }

    #[inline(always)]
    fn strips_per_column(&self) -> u32 {
        self.strips_per_column
    }

    fn strips_per_bend(&self) -> Option<u32> {
        Some(((0.5 * WIDEST_STRIP_DEGREES.to_radians() / self.half_strip) as u32).max(1))
    }

    #[inline(always)]
    fn height(&self, y: u32) -> f64 {
        self.latitudes[y as usize].tangent
    }

    fn y_of(&self, height: f64) -> f64 {
        let rows = self.latitudes.len() as u32 / 2;
        let top = 2 * (first_failing(1..rows, |edge| self.height(2 * edge) <= height) - 1);
        let [from, to] = [top, top + 2].map(|y| self.height(y).atan());
        f64::from(top) + 2.0 * (height.atan() - from) / (to - from).max(f64::MIN_POSITIVE)
    }

    #[inline(always)]
    fn sight(&self, y: u32, across: u32) -> Option<Sight> {
        let Turn { sine, versine } = self.turn(across.into());
        (across < self.half_turn)
            .then(|| Sight { level: self.height(y) * (1.0 - versine), scale: sine })
    }

    #[inline(always)]
    fn slope_error(&self, [a, b]: [u32; 2]) -> f64 {
        4e-15 * (self.height(a).abs() + self.height(b).abs()) / self.half_strip
    }

    #[inline(always)]
    fn rows_between(&self, [low, high]: [f64; 2], rows: Range<u32>) -> Range<u32> {
        let start = first_failing(rows.clone(), |row| self.height(2 * row + 1) < low);
        // Most cones are narrow.
        let is_seen = |row| self.height(2 * row + 1) <= high;
        let near = (start + 4).min(rows.end);
        let rest = if near < rows.end && is_seen(near) { near..rows.end } else { start..near };
        start..first_failing(rest, is_seen)
    }
}
