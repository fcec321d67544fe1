//! Distances on an ellipsoid.
//!
//! The nearest land of a cell is, for some row, that row's nearest in longitude. And down a
//! meridian, the row of the nearest land never moves up. So each column is a [`Line`] whose sites
//! are the rows with land. Where each seam between bands has its nearest land is found first,
//! which leaves a band few rows to look at. O(cells · log rows) time, and a row of space a band.

use std::ops::{Range, RangeInclusive};

use fearless_simd::{f64x8, prelude::*};

use super::band::{Band, Bands, store};
use super::geodesic::{Ellipsoid, Latitudes, Pairs};
use super::monotone::{Cost, Line, OVERRUN};
use crate::{Globe, Islands, Result, simd::vectorized, work::Pace};

/// The cells of a [`Meridian`]'s block, and the columns that are written out together.
const BLOCK: usize = 16;

/// A haversine that puts a site out of reach, from the poles too.
const HIDDEN: f64 = 1e100;

#[derive(Debug)]
pub(super) struct Meridians<'a> {
    land: &'a Islands,
    ellipsoid: Ellipsoid,
    cells: Latitudes,
    sites: Latitudes,
    site_rows: Vec<u32>,
    /// For each number of columns apart.
    haversines: Vec<f64>,
    /// For each column, the sites that enclose each band's nearest: one more than the bands.
    bounds: Vec<u32>,
}

impl<'a> Meridians<'a> {
    pub fn new(land: &'a Islands, globe: &Globe, bands: Bands) -> Result<Self> {
        let (grid, work) = (land.grid(), land.work());
        let ends = bands.count() as usize + 1;
        work.reserve(4 * (ends as u64 + 2) * u64::from(grid.cols), "the distance map")?;
        let site_rows: Vec<_> =
            (0..grid.rows).filter(|&row| !land.row(row).spans.is_empty()).collect();
        let haversine = |apart| globe.haversine(grid.col_offset(0, apart) as f64);
        let mut meridians = Self {
            land,
            ellipsoid: Ellipsoid::new(globe),
            cells: Latitudes::new(globe, 0..grid.rows),
            sites: Latitudes::new(globe, site_rows.iter().copied()),
            site_rows,
            haversines: (0..grid.cols).map(haversine).collect(),
            bounds: Vec::new(),
        };
        let mut bounds = vec![0; ends * grid.cols as usize];
        let strips = (0..).step_by(256).zip(bounds.chunks_mut(256 * ends));
        work.map(strips, 2 * grid.cells(), |(first_col, bounds)| {
            vectorized!(simd => meridians.bound_bands(simd, first_col, bands, bounds))
        })?;
        meridians.bounds = bounds;
        Ok(meridians)
    }

    /// Fills in the `bounds` of consecutive columns.
    #[inline(always)]
    fn bound_bands<S: Simd>(
        &self,
        simd: S,
        first_col: u32,
        bands: Bands,
        out: &mut [u32],
    ) -> Result<()> {
        let (count, height) = (bands.count() as usize, bands.height as usize);
        let last_site = self.site_rows.len() - 1;
        let mut shores = Shores::new(self, 0..=last_site);
        let mut bounds = vec![0; count + 1];
        bounds[count] = last_site;
        let mut pace = Pace::default();
        for (col, out) in (first_col..).zip(out.chunks_exact_mut(count + 1)) {
            pace.step(last_site + 1, self.land.work())?;
            if count > 1 {
                shores.look_from(col, 0..=last_site);
                let near = shores.meridian::<false>();
                near.bracket(simd, 0, height, &mut bounds);
                let mut far = false;
                for (seam, &site) in bounds[..count].iter().enumerate().skip(1) {
                    far |= near.to_sites(simd, seam * height, site)[0] > Ellipsoid::FAR;
                }
                if far {
                    shores.meridian::<true>().bracket(simd, 0, height, &mut bounds);
                }
            }
            out.iter_mut().zip(&bounds).for_each(|(out, &site)| *out = site as u32);
        }
        Ok(())
    }

    pub fn fill(&self, band: &mut Band) -> Result<()> {
        vectorized!(simd => self.fill_band(simd, band))
    }

    #[inline(always)]
    fn fill_band<S: Simd>(&self, simd: S, band: &mut Band) -> Result<()> {
        let cols = self.land.grid().cols as usize;
        let ends = self.bounds.len() / cols;
        let index = band.index as usize;
        let sites_of = |col: usize| {
            self.bounds[col * ends + index] as usize..=self.bounds[col * ends + index + 1] as usize
        };
        let all_sites = (0..cols)
            .map(sites_of)
            .reduce(|a, b| *a.start().min(b.start())..=*a.end().max(b.end()));
        let mut shores = Shores::new(self, all_sites.expect("a map with land has columns"));
        let blocks = band.rows.len().div_ceil(BLOCK);
        let mut column = Column {
            rows: band.rows.start as usize..band.rows.end as usize,
            with_islands: !band.islands.is_empty(),
            bounds: [vec![0; blocks + 1], vec![0; blocks + 1]],
        };
        // A few columns are gathered, so that each row is written a cache line at a time.
        let mut strip = vec![[[0; BLOCK]; 2]; blocks * BLOCK];
        let mut pace = Pace::default();
        for first_col in (0..cols).step_by(BLOCK) {
            pace.step(BLOCK * (band.rows.len() + shores.islands.len()), self.land.work())?;
            let count = BLOCK.min(cols - first_col);
            for lane in 0..count {
                let sites = sites_of(first_col + lane);
                shores.look_from((first_col + lane) as u32, sites.clone());
                column.measure(simd, &shores, sites, &mut strip, lane);
            }
            for (row, [distances, islands]) in strip[..band.rows.len()].iter().enumerate() {
                let cells = row * cols + first_col..row * cols + first_col + count;
                store(distances, &mut band.distances[cells.clone()]);
                if column.with_islands {
                    store(islands, &mut band.islands[cells]);
                }
            }
        }
        Ok(())
    }
}

/// The part of a column that lies in one band.
struct Column {
    rows: Range<usize>,
    with_islands: bool,
    /// The blocks' brackets by chord, and by geodesic.
    bounds: [Vec<usize>; 2],
}

impl Column {
    /// Writes each row's distance and island into one `lane` of `strip`.
    #[inline(always)]
    fn measure<S: Simd>(
        &mut self,
        simd: S,
        shores: &Shores,
        sites: RangeInclusive<usize>,
        strip: &mut [[[u32; BLOCK]; 2]],
        lane: usize,
    ) {
        let (near, far) = (shores.meridian::<false>(), shores.meridian::<true>());
        let ellipsoid = &shores.of.ellipsoid;
        for bounds in &mut self.bounds {
            bounds.fill(sites.end() - shores.first_site);
            bounds[0] = sites.start() - shores.first_site;
        }
        let [near_bounds, far_bounds] = &mut self.bounds;
        near.bracket(simd, self.rows.start, BLOCK, near_bounds);
        let mut far_is_bracketed = false;
        for (i, out) in strip.chunks_exact_mut(BLOCK).enumerate() {
            let first = self.rows.start + i * BLOCK;
            let sites = near_bounds[i]..=near_bounds[i + 1];
            let chords = near.least(simd, first, sites.clone());
            let mut lengths = [ellipsoid.arcs(chords[0]), ellipsoid.arcs(chords[1])];
            let mut islands = chords;
            if self.with_islands {
                islands = near.lowest_island(simd, first, sites, &shores.islands, chords);
            }
            if chords[0].max(chords[1]).simd_gt(Ellipsoid::FAR).any_true() {
                if !std::mem::replace(&mut far_is_bracketed, true) {
                    far.bracket(simd, self.rows.start, BLOCK, far_bounds);
                }
                let sites = far_bounds[i]..=far_bounds[i + 1];
                let geodesics = far.least(simd, first, sites.clone());
                let mut far_islands = islands;
                if self.with_islands {
                    far_islands = far.lowest_island(simd, first, sites, &shores.islands, geodesics);
                }
                for half in 0..2 {
                    let is_far = chords[half].simd_gt(Ellipsoid::FAR);
                    lengths[half] = is_far.select(geodesics[half], lengths[half]);
                    islands[half] = is_far.select(far_islands[half], islands[half]);
                }
            }
            let lengths = lengths[0].narrow(lengths[1]);
            for (row, out) in out.iter_mut().enumerate() {
                out[0][lane] = lengths[row].to_bits();
                if self.with_islands {
                    out[1][lane] = islands[row / 8][row % 8].to_u32();
                }
            }
        }
    }
}

/// The nearest land in each of some rows, as seen from a column that moves east.
struct Shores<'a> {
    of: &'a Meridians<'a>,
    /// The site that the lists below start with.
    first_site: usize,
    stretches: Vec<Stretch>,
    haversines: Vec<f64>,
    islands: Vec<u32>,
}

/// A run of land and the sea after it, up to the column `end`.
#[derive(Clone, Copy, Default)]
struct Stretch {
    end: u32,
    /// The land cells met first going west and going east from its sea, right round the globe.
    shores: [u32; 2],
    islands: [u32; 2],
    /// Where its land ends.
    sea: u32,
    /// The run after it.
    next_run: u32,
}

impl<'a> Shores<'a> {
    fn new(of: &'a Meridians<'a>, sites: RangeInclusive<usize>) -> Self {
        let count = sites.end() - sites.start() + 1;
        Self {
            of,
            first_site: *sites.start(),
            stretches: vec![Stretch::default(); count],
            haversines: vec![0.0; count + OVERRUN],
            islands: vec![0; count],
        }
    }

    /// Brings `sites` up to date for `col`, and hides the few after them.
    #[inline(always)]
    fn look_from(&mut self, col: u32, sites: RangeInclusive<usize>) {
        let own = sites.start() - self.first_site..sites.end() + 1 - self.first_site;
        self.haversines[own.end..][..BLOCK].fill(HIDDEN);
        let nearest = self.haversines[own.clone()].iter_mut().zip(&mut self.islands[own.clone()]);
        let rows = self.stretches[own].iter_mut().zip(&self.of.site_rows[sites]);
        for ((stretch, &row), (haversine, island)) in rows.zip(nearest) {
            if col >= stretch.end {
                *stretch = self.of.stretch_at(row, col, stretch.next_run as usize);
            }
            (*haversine, *island) = (0.0, stretch.islands[0]);
            if col >= stretch.sea {
                let (west, east) = (self.of.way(col, stretch, 0), self.of.way(col, stretch, 1));
                (*haversine, *island) = nearer(west, east);
            }
        }
    }

    #[inline(always)]
    fn meridian<const FAR: bool>(&self) -> Meridian<'_, FAR> {
        Meridian(self)
    }
}

#[inline(always)]
fn nearer(a: (f64, u32), b: (f64, u32)) -> (f64, u32) {
    let b_wins = (b.0 < a.0) | ((b.0 == a.0) & (b.1 < a.1));
    std::hint::select_unpredictable(b_wins, b, a)
}

impl Meridians<'_> {
    /// The stretch of `row` that holds `col`. No run before `skip` starts after `col`.
    fn stretch_at(&self, row: u32, col: u32, skip: usize) -> Stretch {
        let runs = self.land.row(row);
        let (spans, count) = (runs.spans, runs.spans.len());
        let next = match spans.get(skip + 1) {
            Some(span) if spans[skip].start <= col && col < span.start => skip + 1,
            _ => skip + spans[skip..].partition_point(|span| span.start <= col),
        };
        let west = next.checked_sub(1).unwrap_or(count - 1);
        let east = if next == count { 0 } else { next };
        Stretch {
            end: if next == count { u32::MAX } else { spans[next].start },
            shores: [spans[west].end - 1, spans[east].start],
            islands: [runs.islands[west], runs.islands[east]],
            sea: if next == 0 { 0 } else { spans[west].end },
            next_run: next as u32,
        }
    }

    /// The haversine from `col` to one shore of a stretch, and that shore's island.
    #[inline(always)]
    fn way(&self, col: u32, stretch: &Stretch, side: usize) -> (f64, u32) {
        (self.haversines[col.abs_diff(stretch.shores[side]) as usize], stretch.islands[side])
    }
}

/// A column as a line. Its costs are squared chords or, if `FAR`, geodesics.
struct Meridian<'a, const FAR: bool>(&'a Shores<'a>);

impl<const FAR: bool> Meridian<'_, FAR> {
    #[inline(always)]
    fn cost<S: Simd>(&self, pairs: Pairs<S>) -> f64x8<S> {
        let ellipsoid = &self.0.of.ellipsoid;
        if FAR { ellipsoid.geodesics(pairs) } else { ellipsoid.squared_chords(pairs) }
    }
}

impl<S: Simd, const FAR: bool> Line<S> for Meridian<'_, FAR> {
    type Cost = f64;
    type Costs = f64x8<S>;

    #[inline(always)]
    fn to_sites(&self, simd: S, cell: usize, first_site: usize) -> f64x8<S> {
        let Shores { of, haversines, .. } = self.0;
        self.cost(Pairs {
            from: of.cells.one(simd, cell),
            to: of.sites.consecutive(simd, self.0.first_site + first_site),
            haversine: f64x8::from_slice(simd, &haversines[first_site..first_site + 8]),
        })
    }

    #[inline(always)]
    fn to_block(
        &self,
        simd: S,
        first_cell: usize,
        sites: RangeInclusive<usize>,
        mut visit: impl FnMut([f64x8<S>; 2]),
    ) {
        let Shores { of, haversines, first_site, .. } = self.0;
        let cells =
            [of.cells.consecutive(simd, first_cell), of.cells.consecutive(simd, first_cell + 8)];
        for (site, &haversine) in (first_site + sites.start()..).zip(&haversines[sites]) {
            let (to, haversine) = (of.sites.one(simd, site), f64x8::splat(simd, haversine));
            visit([
                self.cost(Pairs { from: cells[0], to, haversine }),
                self.cost(Pairs { from: cells[1], to, haversine }),
            ]);
        }
    }
}
