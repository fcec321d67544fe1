//! Lengths on an ellipsoid, eight at a time, within 0.1 % of the true geodesics of the Earth.

use std::f64::consts::PI;

use fearless_simd::{f64x8, prelude::*};

use super::monotone::OVERRUN;
use crate::Globe;

/// The sines and cosines of some rows' reduced latitudes.
#[derive(Debug)]
pub(super) struct Latitudes {
    sines: Vec<f64>,
    cosines: Vec<f64>,
}

impl Latitudes {
    /// The last of `rows` is repeated, for vectors that read past it.
    pub fn new(globe: &Globe, rows: impl DoubleEndedIterator<Item = u32> + Clone) -> Self {
        let (equatorial, polar) = globe.radii();
        let padding = rows.clone().next_back().into_iter().cycle().take(OVERRUN);
        let parallels = rows.chain(padding).map(|row| globe.centre(row));
        let (sines, cosines) =
            parallels.map(|at| (at.height / polar, at.radius / equatorial)).unzip();
        Self { sines, cosines }
    }

    #[inline(always)]
    pub fn one<S: Simd>(&self, simd: S, index: usize) -> [f64x8<S>; 2] {
        [f64x8::splat(simd, self.sines[index]), f64x8::splat(simd, self.cosines[index])]
    }

    #[inline(always)]
    pub fn consecutive<S: Simd>(&self, simd: S, first: usize) -> [f64x8<S>; 2] {
        let (sines, cosines) = (&self.sines[first..first + 8], &self.cosines[first..first + 8]);
        [f64x8::from_slice(simd, sines), f64x8::from_slice(simd, cosines)]
    }
}

/// Pairs of points: their [`Latitudes`], and the haversine of the longitude between them.
#[derive(Clone, Copy)]
pub(super) struct Pairs<S: Simd> {
    pub from: [f64x8<S>; 2],
    pub to: [f64x8<S>; 2],
    pub haversine: f64x8<S>,
}

impl<S: Simd> Pairs<S> {
    /// The squares of the chord's parts along the axis and across it, on a sphere of radius 1.
    #[inline(always)]
    fn squared_chord_parts(self) -> (f64x8<S>, f64x8<S>) {
        let (upward, outward) = (self.from[0] - self.to[0], self.from[1] - self.to[1]);
        (upward * upward, outward * outward + self.from[1] * (self.to[1] * self.haversine * 4.0))
    }
}

/// The formulas for one ellipsoid.
#[derive(Debug)]
pub(super) struct Arcs {
    radius: f64,
    flattening: f64,
}

impl Arcs {
    /// The squared chord, of about 41°, past which chords neither rank nor measure well enough.
    pub const FAR: f64 = 0.5;

    pub fn new(globe: &Globe) -> Self {
        let (radius, polar) = globe.radii();
        Self { radius, flattening: 1.0 - polar / radius }
    }

    /// The squares of the straight lines through the ellipsoid, in equatorial radii.
    #[inline(always)]
    pub fn squared_chords<S: Simd>(&self, pairs: Pairs<S>) -> f64x8<S> {
        let (along, across) = pairs.squared_chord_parts();
        along * ((1.0 - self.flattening) * (1.0 - self.flattening)) + across
    }

    /// No point whose squared chord is more than so many times another's is nearer than it.
    pub fn chord_slack(&self) -> f64 {
        1.0 + 5.0 * self.flattening + 0.004
    }

    /// The metres over the surface that squared chords of up to [`FAR`](Self::FAR) span.
    #[inline(always)]
    pub fn over_chords<S: Simd>(&self, squared: f64x8<S>) -> f64x8<S> {
        // The series of 2 asin(chord / 2).
        let bend =
            ((squared * (5.0 / 7168.0) + 3.0 / 640.0) * squared + 1.0 / 24.0) * squared + 1.0;
        squared.sqrt() * bend * self.radius
    }

    /// Geodesics in metres by Lambert's formula, held to half a meridian, which none exceeds.
    #[inline(always)]
    pub fn geodesics<S: Simd>(&self, pairs: Pairs<S>) -> f64x8<S> {
        const TINY: f64 = 1e-200;
        let (along, across) = pairs.squared_chord_parts();
        // The squared sine and cosine of half the angle between the points.
        let sine2 = ((along + across) * 0.25).min(1.0);
        let cosine2 = -sine2 + 1.0;
        let (sine, cosine) = (sine2.sqrt(), cosine2.sqrt());
        let angle = half_angle(sine, cosine) * 2.0;
        let angle_sine = sine * cosine * 2.0;
        let sum = pairs.from[0] + pairs.to[0];
        let x = (angle - angle_sine) * (sum * sum * 0.25 / cosine2.max(TINY)).min(1.0);
        let y = (angle + angle_sine) * (along * 0.25 / sine2.max(TINY));
        let radians = angle - (x + y) * (self.flattening / 2.0);
        radians.min(PI * (1.0 - self.flattening / 2.0)) * self.radius
    }
}

/// The angle, up to a right one, with this sine and cosine, within one part in a million.
#[inline(always)]
fn half_angle<S: Simd>(sine: f64x8<S>, cosine: f64x8<S>) -> f64x8<S> {
    // The tangent of a quarter of the angle is at most 0.42, where the arctangent's series is quick.
    let next = cosine + 1.0;
    let tangent = sine / (next + (next * 2.0).sqrt());
    let squared = tangent * tangent;
    let mut series = f64x8::splat(sine.token(), 1.0 / 13.0);
    for odd in [11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = -(series * squared) + 1.0 / odd;
    }
    series * tangent * 4.0
}
