//! Rough bounds for sixteen runs or boxes at once, which rule out most pairs before any is measured.

use fearless_simd::{f32x16, f64x8, i32x16, mask32x16, prelude::*, u32x16};

use super::{Extent, GapMetric, metric::Form};
use crate::{
    Ball, Connectivity, Position,
    simd::{ones, vectorized},
};

/// How many runs are compared with a box at once.
pub(crate) const LANES: usize = 16;

/// Beyond this many rows' length, the globe's rough bounds are too loose and are worked out singly.
const FAR_ROWS: f32 = 48.0;

/// Up to [`LANES`] runs, side by side.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<'a> {
    pub rows: &'a [i32; LANES],
    pub lefts: &'a [i32; LANES],
    pub rights: &'a [i32; LANES],
    pub owners: &'a [u32; LANES],
    /// A bit for each lane that holds a run.
    pub used: u64,
    /// Two rows that all of them lie between.
    pub between: [u32; 2],
    pub balls: &'a Balls,
}

/// [`LANES`] boxes, side by side.
pub(crate) struct Boxes<'a> {
    pub tops: &'a [i32; LANES],
    pub bottoms: &'a [i32; LANES],
    pub lefts: &'a [i32; LANES],
    pub rights: &'a [i32; LANES],
    /// Two rows that all those of interest lie between.
    pub between: [u32; 2],
    pub balls: &'a Balls,
}

/// What is known of where some cells are: their box and, on a projected map, a ball round them.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub extent: Extent,
    pub ball: Ball,
}

/// [`LANES`] balls, side by side.
#[derive(Clone)]
pub(crate) struct Balls {
    pub origin: Position,
    /// For each axis, from the origin.
    pub centres: [[f32; LANES]; 3],
    /// With room for the centres' rounding.
    radii: [f32; LANES],
}

impl Balls {
    pub const NONE: Self =
        Self { origin: [0.0; 3], centres: [[0.0; LANES]; 3], radii: [0.0; LANES] };

    /// These balls, and one round them all.
    pub fn new(centres: &[[f64; LANES]; 3], radii: &[f64; LANES]) -> (Self, Ball) {
        vectorized!(simd => {
            let (mut balls, mut squares) = (Self::NONE, f32x16::splat(simd, 0.0));
            for (axis, centres) in centres.iter().enumerate() {
                let [low, high] = [0, 8].map(|at| f64x8::from_slice(simd, &centres[at..at + 8]));
                let middle = 0.5 * (low.min(high).reduce_min() + low.max(high).reduce_max());
                let offsets = (low - middle).narrow(high - middle);
                (balls.origin[axis], balls.centres[axis]) = (middle, offsets.to_array());
                squares += offsets * offsets;
            }
            let (offsets, radii) = (squares.sqrt(), radii.map(|radius| radius as f32));
            let radii = (f32x16::from_slice(simd, &radii) + offsets * 1e-6) * (1.0 + 1e-6) + 1e-6;
            balls.radii = radii.to_array();
            let all = Ball { centre: balls.origin, radius: (offsets + radii).reduce_max().into() };
            (balls, all)
        })
    }

    #[inline(always)]
    fn ball(&self, lane: usize) -> Ball {
        let [x, y, z] = &self.centres;
        let [a, b, c] = self.origin;
        let centre = [a + f64::from(x[lane]), b + f64::from(y[lane]), c + f64::from(z[lane])];
        Ball { centre, radius: self.radii[lane].into() }
    }

    /// The shortest straight line from each to `other`, which may be a rounding error too long.
    #[inline(always)]
    pub fn chords_to<S: Simd>(&self, simd: S, other: Ball) -> f32x16<S> {
        let mut squares = f32x16::splat(simd, 0.0);
        for axis in 0..3 {
            let offset = (other.centre[axis] - self.origin[axis]) as f32;
            let apart = f32x16::from_slice(simd, &self.centres[axis]) - offset;
            squares += apart * apart;
        }
        let radii = f32x16::from_slice(simd, &self.radii) + other.radius as f32;
        (squares.sqrt() * (1.0 - 1e-6) - radii).max(0.0)
    }
}

impl<'a> Lanes<'a> {
    /// The lanes from `start` on, of a field that ends in [`LANES`] of padding.
    #[inline(always)]
    pub fn slice<T>(field: &[T], start: usize) -> &[T; LANES] {
        field[start..].first_chunk().expect("the field is padded")
    }

    #[inline(always)]
    pub fn boxes(&self) -> Boxes<'a> {
        let Self { rows, lefts, rights, between, balls, .. } = *self;
        Boxes { tops: rows, bottoms: rows, lefts, rights, between, balls }
    }

    #[inline(always)]
    pub fn run(&self, lane: u32) -> Extent {
        let lane = lane as usize % LANES;
        let row = self.rows[lane];
        Extent { top: row, bottom: row, left: self.lefts[lane], right: self.rights[lane] }
    }

    #[inline(always)]
    pub fn bounds(&self, lane: u32) -> Bounds {
        Bounds { extent: self.run(lane), ball: self.balls.ball(lane as usize % LANES) }
    }

    #[inline(always)]
    pub fn owner(&self, lane: u32) -> u32 {
        self.owners[lane as usize % LANES]
    }

    /// The lanes that hold a run.
    #[inline(always)]
    pub fn mask<S: Simd>(&self, simd: S) -> mask32x16<S> {
        mask32x16::from_bitmask(simd, self.used)
    }

    /// The lanes of this owner.
    #[inline(always)]
    pub fn of<S: Simd>(&self, simd: S, owner: u32) -> u64 {
        u32x16::from_slice(simd, self.owners).simd_eq(owner).to_bitmask()
    }
}

/// A cost as a limit on rough bounds, with room for their rounding.
#[inline(always)]
pub(crate) fn limit(cost: f64) -> f32 {
    (cost * (1.0 + 4e-6)) as f32
}

/// The first lane that holds the least value.
#[inline(always)]
pub(crate) fn lowest<S: Simd>(values: f32x16<S>) -> u32 {
    values.simd_eq(values.reduce_min()).to_bitmask().trailing_zeros()
}

impl GapMetric<'_> {
    /// For each lane, a bound on the cost to some cells, which may be a rounding error too high.
    #[inline(always)]
    pub fn rough_bounds<S: Simd>(&self, simd: S, lanes: &Boxes, to: Bounds) -> f32x16<S> {
        let (tops, bottoms) =
            (i32x16::from_slice(simd, lanes.tops), i32x16::from_slice(simd, lanes.bottoms));
        let (lefts, rights) =
            (i32x16::from_slice(simd, lanes.lefts), i32x16::from_slice(simd, lanes.rights));
        let (Extent { top, bottom, left, right }, inset) = (to.extent, self.inset);
        let rows = (tops - (bottom + inset)).max(i32x16::splat(simd, top - inset) - bottoms);
        let mut cols = (lefts - (right + inset)).max(i32x16::splat(simd, left - inset) - rights);
        if self.period.is_finite() {
            let widest = (rights - left).max(i32x16::splat(simd, right) - lefts);
            // A period beyond `i32` is cut short, which only loosens the bound.
            cols = cols.min(i32x16::splat(simd, self.period as i32 - inset) - widest);
        }
        let (rows, cols): (f32x16<S>, f32x16<S>) = (rows.max(0).to_float(), cols.max(0).to_float());
        match self.form {
            Form::Steps(Connectivity::Four) => rows + cols,
            Form::Steps(Connectivity::Eight) => rows.max(cols),
            Form::Plane { rough_aspect_squared, .. } => {
                rows * rows + cols * cols * rough_aspect_squared
            }
            // The chord, from the least that a row and a column can measure. Both parts are sines,
            // by a series cut where it falls short.
            Form::Globe { globe, row_length, row_bend, half_column } => {
                let outlines = self.inset == 1;
                let radii = globe.narrowest(lanes.between, outlines)
                    * globe.narrowest([top as u32, bottom as u32], outlines);
                let one = f32x16::splat(simd, 1.0);
                let (north, angle) = (rows * row_length, cols * half_column);
                let north = north * (one - north * north * row_bend);
                let sine = angle * (one - angle * angle * (1.0 / 6.0));
                north * north + sine * sine * (4.0 * radii) as f32
            }
            // As `Ellipsoid::least_arc_squared`.
            Form::Projected { curvature_squared, .. } => {
                let chords = lanes.balls.chords_to(simd, to.ball);
                let squares = chords * chords;
                let bend = squares * curvature_squared;
                squares * (bend * (bend * (bend * (1.0 / 560.0) + 1.0 / 90.0) + 1.0 / 12.0) + 1.0)
            }
        }
    }

    /// Of the lanes in `among`, those that may have a cost to some cells within their limits.
    #[inline(always)]
    pub fn near<S: Simd>(
        &self,
        simd: S,
        lanes: &Lanes,
        among: u64,
        to: Bounds,
        limits: f32x16<S>,
    ) -> u64 {
        let near = among & self.rough_bounds(simd, &lanes.boxes(), to).simd_le(limits).to_bitmask();
        match self.form {
            Form::Globe { row_length, .. } => {
                match near & limits.simd_gt((FAR_ROWS * row_length).powi(2)).to_bitmask() {
                    0 => near,
                    far => near & !self.out_of_reach(lanes, far, to.extent, &limits.to_array()),
                }
            }
            _ => near,
        }
    }

    #[inline(never)]
    fn out_of_reach(
        &self,
        lanes: &Lanes,
        among: u64,
        extent: Extent,
        limits: &[f32; LANES],
    ) -> u64 {
        let too_far =
            |&lane: &u32| self.bound(lanes.run(lane), extent) > limits[lane as usize].into();
        ones(among).filter(too_far).fold(0, |lanes, lane| lanes | 1 << lane)
    }
}
