//! Distances on an ellipsoid.
//!
//! The nearest land of a cell is, for some row, that row's nearest in longitude. And down a
//! meridian, the row of the nearest land never moves up. So each column is a [`Line`] whose sites
//! are the rows with land. Where each seam between bands has its nearest land is found first,
//! which leaves a band few rows to look at. O(cells · log rows) time, and a row of space a band.

use std::ops::{Range, RangeInclusive};

use fearless_simd::{f64x8, prelude::*};

use super::band::{Band, Bands, store};
use super::geodesic::{Arcs, Latitudes, Pairs};
use super::monotone::{Cost, Line};
use super::row_shores::{Longitudes, RowShores};
use crate::{Globe, Islands, Result, simd::vectorized, work::Pace};

/// The cells of a [`Meridian`]'s block, and the columns that are written out together.
const BLOCK: usize = 16;

#[derive(Debug)]
pub(super) struct Meridians<'a> {
    land: &'a Islands,
    arcs: Arcs,
    cells: Latitudes,
    sites: Latitudes,
    site_rows: Vec<u32>,
    longitudes: Longitudes,
    /// For each column, the sites that enclose each band's nearest: one more than the bands.
    bounds: Vec<u32>,
}

impl<'a> Meridians<'a> {
    pub fn new(land: &'a Islands, globe: &Globe, bands: Bands) -> Result<Self> {
        let (grid, work) = (land.grid(), land.work());
        let ends = bands.count() as usize + 1;
        work.reserve(4 * (ends as u64 + 4) * u64::from(grid.cols), "the distance map")?;
        let site_rows: Vec<_> =
            (0..grid.rows).filter(|&row| !land.row(row).spans.is_empty()).collect();
        let mut meridians = Self {
            land,
            arcs: Arcs::new(globe),
            cells: Latitudes::new(globe, 0..grid.rows),
            sites: Latitudes::new(globe, site_rows.iter().copied()),
            site_rows,
            longitudes: Longitudes::new(globe, grid),
            bounds: Vec::new(),
        };
        let mut bounds = vec![0; ends * grid.cols as usize];
        let strips = (0..).step_by(256).zip(bounds.chunks_mut(256 * ends));
        work.map(strips, grid.cells(), |(first_col, bounds)| {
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
                shores.rows.look_from(simd, col, 0..last_site + 1, false);
                let near = shores.meridian::<false>();
                near.bracket(simd, 0, height, &mut bounds);
                let mut far = false;
                for (seam, &site) in bounds[..count].iter().enumerate().skip(1) {
                    far |= near.to_sites(simd, seam * height, site)[0] > Arcs::FAR;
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
            pace.step(BLOCK * (band.rows.len() + shores.rows.islands.len()), self.land.work())?;
            let count = BLOCK.min(cols - first_col);
            for lane in 0..count {
                let sites = sites_of(first_col + lane);
                let own = sites.start() - shores.first_site..sites.end() + 1 - shores.first_site;
                shores.rows.look_from(simd, (first_col + lane) as u32, own, column.with_islands);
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
        let (near, mut far) = (shores.meridian::<false>(), shores.meridian::<true>());
        let arcs = &shores.of.arcs;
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
            let mut lengths = [arcs.over_chords(chords[0]), arcs.over_chords(chords[1])];
            let mut islands = chords;
            if self.with_islands {
                islands = near.lowest_island(simd, first, sites, &shores.rows.islands, chords);
            }
            if chords[0].max(chords[1]).simd_gt(Arcs::FAR).any_true() {
                if !std::mem::replace(&mut far_is_bracketed, true) {
                    far.bracket(simd, self.rows.start, BLOCK, far_bounds);
                }
                let sites = far_bounds[i]..=far_bounds[i + 1];
                (chords[0] * arcs.chord_slack()).store_slice(&mut far.1[..8]);
                (chords[1] * arcs.chord_slack()).store_slice(&mut far.1[8..]);
                let geodesics = far.least(simd, first, sites.clone());
                let mut far_islands = islands;
                if self.with_islands {
                    far_islands =
                        far.lowest_island(simd, first, sites, &shores.rows.islands, geodesics);
                }
                for half in 0..2 {
                    let is_far = chords[half].simd_gt(Arcs::FAR);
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

/// The nearest land in the rows of some sites.
struct Shores<'a> {
    of: &'a Meridians<'a>,
    first_site: usize,
    rows: RowShores<'a>,
}

impl<'a> Shores<'a> {
    fn new(of: &'a Meridians<'a>, sites: RangeInclusive<usize>) -> Self {
        let first_site = *sites.start();
        Self { of, first_site, rows: RowShores::new(of.land, &of.longitudes, &of.site_rows[sites]) }
    }

    #[inline(always)]
    fn meridian<const FAR: bool>(&self) -> Meridian<'_, FAR> {
        Meridian(self, [f64::INFINITY; BLOCK])
    }
}

/// A column as a line. Its costs are squared chords or, if `FAR`, geodesics. Those are dear, so a
/// block skips the sites whose squared chords to all its cells are above the ones given.
struct Meridian<'a, const FAR: bool>(&'a Shores<'a>, [f64; BLOCK]);

impl<const FAR: bool> Meridian<'_, FAR> {
    #[inline(always)]
    fn cost<S: Simd>(&self, pairs: Pairs<S>) -> f64x8<S> {
        let arcs = &self.0.of.arcs;
        if FAR { arcs.geodesics(pairs) } else { arcs.squared_chords(pairs) }
    }
}

impl<S: Simd, const FAR: bool> Line<S> for Meridian<'_, FAR> {
    type Cost = f64;
    type Costs = f64x8<S>;

    #[inline(always)]
    fn to_sites(&self, simd: S, cell: usize, first_site: usize) -> f64x8<S> {
        let Shores { of, rows: RowShores { haversines, .. }, .. } = self.0;
        self.cost(Pairs {
            from: of.cells.one(simd, cell),
            to: of.sites.consecutive(simd, self.0.first_site + first_site),
            haversine: f64x8::from_slice(simd, &haversines[first_site..first_site + 8]),
        })
    }

    #[inline(always)]
    fn shortlist(
        &self,
        simd: S,
        cell: usize,
        sites: RangeInclusive<usize>,
    ) -> RangeInclusive<usize> {
        let (near, (mut first, mut last)) =
            (self.0.meridian::<false>(), sites.clone().into_inner());
        if !FAR || last - first < 8 {
            return sites;
        }
        let mut least = near.to_sites(simd, cell, last - 7);
        for site in (first..last - 7).step_by(8) {
            least = least.min(near.to_sites(simd, cell, site));
        }
        let most = least.reduce_min() * self.0.of.arcs.chord_slack();
        while last - first >= 8 && near.to_sites(simd, cell, first).simd_gt(most).all_true() {
            first += 8;
        }
        while last - first >= 8 && near.to_sites(simd, cell, last - 7).simd_gt(most).all_true() {
            last -= 8;
        }
        first..=last
    }

    #[inline(always)]
    fn to_block(
        &self,
        simd: S,
        first_cell: usize,
        sites: RangeInclusive<usize>,
        mut visit: impl FnMut([f64x8<S>; 2]),
    ) {
        let Shores { of, first_site, rows: RowShores { haversines, .. } } = self.0;
        let cells =
            [of.cells.consecutive(simd, first_cell), of.cells.consecutive(simd, first_cell + 8)];
        for (site, &haversine) in (first_site + sites.start()..).zip(&haversines[sites]) {
            let (to, haversine) = (of.sites.one(simd, site), f64x8::splat(simd, haversine));
            let pairs =
                [Pairs { from: cells[0], to, haversine }, Pairs { from: cells[1], to, haversine }];
            let is_skipped = FAR
                && (of
                    .arcs
                    .squared_chords(pairs[0])
                    .simd_gt(f64x8::from_slice(simd, &self.1[..8]))
                    & of.arcs
                        .squared_chords(pairs[1])
                        .simd_gt(f64x8::from_slice(simd, &self.1[8..])))
                .all_true();
            visit(match is_skipped {
                true => [f64x8::splat(simd, f64::INFINITY); 2],
                false => [self.cost(pairs[0]), self.cost(pairs[1])],
            });
        }
    }
}
