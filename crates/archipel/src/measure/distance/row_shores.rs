//! The nearest land in each row of a globe, as seen from a column that moves east.

use std::ops::Range;

use fearless_simd::{f64x8, mask32x8, mask64x8, prelude::*, u32x8, u32x16};

use super::monotone::OVERRUN;
use crate::{Globe, Grid, Islands, simd::ones};

/// A haversine that puts a site out of reach, from the poles too.
const HIDDEN: f64 = 1e100;

/// The sine and the cosine of half of each column's longitude.
#[derive(Debug)]
pub(super) struct Longitudes {
    halves: Vec<(f64, f64)>,
    /// The same for the way once round a map that wraps, which need not be round the globe.
    round: (f64, f64),
}

impl Longitudes {
    pub fn new(globe: &Globe, grid: Grid) -> Self {
        let half =
            |cols: u32| (0.5 * f64::from(cols) * globe.column_degrees()).to_radians().sin_cos();
        let round = if grid.wrap && !globe.repeats_a_column(grid) { grid.cols } else { 0 };
        Self { halves: (0..grid.cols).map(half).collect(), round: half(round) }
    }

    /// Those of a column, which may be reached `over_seam` in the direction of `sign`.
    #[inline(always)]
    fn of(&self, col: u32, over_seam: bool, sign: f64) -> (f64, f64) {
        let (sine, cosine) = self.halves[col as usize];
        let round = if over_seam { (sign * self.round.0, self.round.1) } else { (0.0, 1.0) };
        (sine * round.1 + cosine * round.0, cosine * round.1 - sine * round.0)
    }
}

/// For each of some rows, the run at or before the column and the sea after it. Each list has a
/// vector or two to spare at its end.
pub(super) struct RowShores<'a> {
    land: &'a Islands,
    longitudes: &'a Longitudes,
    rows: &'a [u32],
    /// Where the run ends, where the sea does, and the index of the run there.
    run_ends: Vec<u32>,
    sea_ends: Vec<u32>,
    next_runs: Vec<u32>,
    /// The land met first going west from the sea, and going east, right round the globe.
    shores: [Shores; 2],
    /// The haversine of the longitude to the nearest land, and that land's island.
    pub haversines: Vec<f64>,
    pub islands: Vec<u32>,
}

#[derive(Clone)]
struct Shores {
    sines: Vec<f64>,
    cosines: Vec<f64>,
    islands: Vec<u32>,
}

impl<'a> RowShores<'a> {
    /// For `rows` that all have land.
    pub fn new(land: &'a Islands, longitudes: &'a Longitudes, rows: &'a [u32]) -> Self {
        let (whole, real) = (|| vec![0; rows.len() + OVERRUN], || vec![0.0; rows.len() + OVERRUN]);
        let shores = Shores { sines: real(), cosines: real(), islands: whole() };
        let mut sea_ends = whole();
        sea_ends[rows.len()..].fill(u32::MAX);
        Self {
            land,
            longitudes,
            rows,
            run_ends: whole(),
            sea_ends,
            next_runs: whole(),
            shores: [shores.clone(), shores],
            haversines: real(),
            islands: whole(),
        }
    }

    /// Brings some of the rows up to date for `col`, and hides the few after them.
    #[inline(always)]
    pub fn look_from<S: Simd>(
        &mut self,
        simd: S,
        col: u32,
        sites: Range<usize>,
        with_islands: bool,
    ) {
        for first in sites.clone().step_by(16) {
            let passed = u32x16::from_slice(simd, &self.sea_ends[first..first + 16]).simd_le(col);
            for lane in ones(passed.to_bitmask()) {
                self.advance(first + lane as usize, col);
            }
        }
        let (sine, cosine) = self.longitudes.halves[col as usize];
        for first in sites.clone().step_by(8) {
            let (lanes, mut ways) = (first..first + 8, [f64x8::splat(simd, 0.0); 2]);
            for (way, shores) in ways.iter_mut().zip(&self.shores) {
                let apart = f64x8::from_slice(simd, &shores.sines[lanes.clone()]) * cosine
                    - f64x8::from_slice(simd, &shores.cosines[lanes.clone()]) * sine;
                *way = apart * apart;
            }
            let at_sea =
                u32x8::from_slice(simd, &self.run_ends[lanes.clone()]).simd_le(col).to_bitmask();
            let nearest = mask64x8::from_bitmask(simd, at_sea)
                .select(ways[0].min(ways[1]), f64x8::splat(simd, 0.0));
            nearest.store_slice(&mut self.haversines[lanes.clone()]);
            if with_islands {
                let is_east =
                    mask32x8::from_bitmask(simd, at_sea & ways[1].simd_lt(ways[0]).to_bitmask());
                let west = u32x8::from_slice(simd, &self.shores[0].islands[lanes.clone()]);
                let east = u32x8::from_slice(simd, &self.shores[1].islands[lanes.clone()]);
                is_east.select(east, west).store_slice(&mut self.islands[lanes]);
            }
        }
        self.haversines[sites.end..][..16].fill(HIDDEN);
    }

    /// Moves a row on to the run, or the sea after it, that holds `col`.
    #[inline(always)]
    fn advance(&mut self, site: usize, col: u32) {
        let (runs, skip) = (self.land.row(self.rows[site]), self.next_runs[site] as usize);
        let (spans, count) = (runs.spans, runs.spans.len());
        let next = match spans.get(skip + 1) {
            Some(span) if spans[skip].start <= col && col < span.start => skip + 1,
            _ => skip + spans[skip..].partition_point(|span| span.start <= col),
        };
        let (west, east) =
            (next.checked_sub(1).unwrap_or(count - 1), if next == count { 0 } else { next });
        self.run_ends[site] = if next == 0 { 0 } else { spans[west].end };
        self.sea_ends[site] = if next == count { u32::MAX } else { spans[next].start };
        self.next_runs[site] = next as u32;
        let places = [
            (west, self.longitudes.of(spans[west].end - 1, next == 0, -1.0)),
            (east, self.longitudes.of(spans[east].start, next == count, 1.0)),
        ];
        for (shores, (run, half)) in self.shores.iter_mut().zip(places) {
            (shores.sines[site], shores.cosines[site]) = half;
            shores.islands[site] = runs.islands[run];
        }
    }
}
