//! Land as the runs of each column, and the portals between them.

use std::ops::Range;

use super::{Geometry, Point};
use crate::{
    Cell, Connectivity, Error, Grid, Islands, Result, Run, Work, search::refill, work::Pace,
};

/// The most strips, runs and portals, so that positions and corners are numbered in 32 bits.
const LIMIT: u64 = 1 << 29;

/// Land from one row down to another in a strip, which is a column or a narrow part of one.
#[derive(Clone, Copy, Default)]
pub(crate) struct StripRun {
    pub strip: u32,
    pub top: u32,
    /// The row after its last.
    pub bottom: u32,
    /// The bounds of its portals on the west side, and on the east.
    pub portals: [[u32; 2]; 2],
}

/// Where a run meets one in the next strip. Under connectivity 8 that may be a single point.
#[derive(Clone, Copy)]
pub(super) struct Portal {
    /// The `y` of its top and of its bottom.
    pub ends: [u32; 2],
    /// The runs to the west and to the east.
    pub runs: [u32; 2],
    /// The bounds of the portals on the far side of each run.
    pub beyond: [[u32; 2]; 2],
    pub x: u32,
    /// Whether each end is a corner, at which a line may bend.
    pub corners: [bool; 2],
}

/// Some land, strip by strip. Its memory is reused when it is built again.
#[derive(Default)]
pub(crate) struct Strips {
    /// The runs by strip, and from the top in each.
    pub runs: Vec<StripRun>,
    pub(super) portals: Vec<Portal>,
    /// The width in `x` after which the land repeats, if it crosses the seam.
    pub period: Option<i64>,
    first_strip: u32,
    /// Where the runs of each strip from the first begin, and where the last strip's end.
    starts: Vec<u32>,
    /// The stretches of shore along the tops of rows.
    shores: Vec<Run>,
}

impl Strips {
    /// All the land, whatever its class.
    pub fn of_land(islands: &Islands, geometry: &impl Geometry, work: &Work) -> Result<Self> {
        let grid = islands.grid();
        work.reserve(islands.run_count() * size_of::<Run>() as u64, "listing the land's runs")?;
        let mut land = Vec::with_capacity(islands.run_count() as usize);
        for row in 0..grid.rows {
            let spans = islands.row(row).spans.iter();
            land.extend(spans.map(|span| Run { row, start: span.start, end: span.end }));
        }
        let mut strips = Self::default();
        strips.build(&land, grid, geometry, work)?;
        Ok(Self { shores: Vec::new(), ..strips })
    }

    /// Takes the land of some runs, in row-major order. Time and space follow its perimeter.
    pub fn build(
        &mut self,
        land: &[Run],
        grid: Grid,
        geometry: &impl Geometry,
        work: &Work,
    ) -> Result<()> {
        let parts = geometry.strips_per_column();
        let first = land.iter().map(|run| run.start).min().unwrap_or(0);
        let end = land.iter().map(|run| run.end).max().unwrap_or(0);
        within_limit(u64::from(end) * u64::from(parts), "columns")?;
        let wraps = grid.wrap && end - first == grid.cols;
        self.period = wraps.then(|| 2 * i64::from(grid.cols * parts));
        self.first_strip = first * parts;
        self.find_shores(land, work)?;
        self.make_runs(parts, ((end - first) * parts) as usize, work)?;
        self.make_portals(grid.connectivity, geometry, work)
    }

    /// The runs of a strip.
    #[inline]
    pub fn of_strip(&self, strip: u32) -> Range<usize> {
        let index = strip.wrapping_sub(self.first_strip) as usize;
        self.starts.get(index..index + 2).map_or(0..0, |at| at[0] as usize..at[1] as usize)
    }

    /// The run that holds a cell's centre, if it is land.
    pub fn run_at(&self, cell: Cell, geometry: &impl Geometry) -> Option<u32> {
        let strip = self.of_strip((geometry.centre(cell).x / 2) as u32);
        let run =
            strip.start + self.runs[strip.clone()].partition_point(|run| run.bottom <= cell.row);
        (run < strip.end && self.runs[run].top <= cell.row).then_some(run as u32)
    }

    /// The column of a run, if the run holds its cells' centres.
    #[inline(always)]
    pub fn column(&self, run: u32, geometry: &impl Geometry) -> Option<u32> {
        let (strip, parts) = (self.runs[run as usize].strip, geometry.strips_per_column());
        (strip % parts == parts / 2).then_some(strip / parts)
    }

    /// Whether connected land surrounds a lake or the globe.
    pub fn has_loops(&self) -> bool {
        self.portals.len() >= self.runs.len()
    }

    /// Whether a cell of a run has land both to its west and to its east.
    pub fn is_flanked(&self, run: u32, row: u32) -> bool {
        let is_beside = |portal: &Portal| (portal.ends[0]..portal.ends[1]).contains(&(2 * row));
        let sides = self.runs[run as usize].portals;
        sides.iter().all(|&side| self.portals_in(side).iter().any(is_beside))
    }

    #[inline(always)]
    pub(super) fn portals_in(&self, [start, end]: [u32; 2]) -> &[Portal] {
        &self.portals[start as usize..end as usize]
    }

    /// Where a corner is. Portal `n` has the corners `2n` at its top and `2n + 1` at its bottom.
    #[inline(always)]
    pub(super) fn corner(&self, corner: u32) -> Point {
        let portal = &self.portals[corner as usize / 2];
        Point { x: portal.x.into(), y: portal.ends[corner as usize % 2] }
    }

    /// Whether a corner is in open land, where one portal goes on as another.
    #[inline]
    pub(super) fn is_relay(&self, corner: u32) -> bool {
        let lower = corner.div_ceil(2) as usize;
        matches!(self.portals.get(lower.saturating_sub(1)..=lower), Some([a, b]) if a.runs == b.runs)
    }

    fn find_shores(&mut self, land: &[Run], work: &Work) -> Result<()> {
        self.shores.clear();
        work.reserve(24 * land.len() as u64, "the shore")?;
        self.shores.reserve_exact(2 * land.len());
        let (mut above, mut pace): (&[Run], _) = (&[], Pace::default());
        for row in land.chunk_by(|a, b| a.row == b.row) {
            pace.step(8 * row.len(), work)?;
            if above.first().is_some_and(|run| run.row + 1 < row[0].row) {
                self.add_shores(above[0].row + 1, above, &[]);
                above = &[];
            }
            self.add_shores(row[0].row, above, row);
            above = row;
        }
        above.first().inspect(|run| self.add_shores(run.row + 1, above, &[]));
        Ok(())
    }

    /// Adds the columns that are land in just one of two rows.
    fn add_shores(&mut self, row: u32, above: &[Run], below: &[Run]) {
        let bound = |runs: &[Run], index: usize| {
            runs.get(index / 2).map_or(u32::MAX, |run| [run.start, run.end][index % 2])
        };
        let (mut upper, mut lower) = (0, 0);
        let mut next = || {
            let (a, b) = (bound(above, upper), bound(below, lower));
            (upper, lower) = (upper + usize::from(a <= b), lower + usize::from(a > b));
            a.min(b)
        };
        for _ in 0..above.len() + below.len() {
            let (start, end) = (next(), next());
            if start < end {
                self.shores.push(Run { row, start, end });
            }
        }
    }

    /// Going down a strip, shores are the tops and bottoms of runs in turn.
    fn make_runs(&mut self, parts: u32, count: usize, work: &Work) -> Result<()> {
        let Self { runs, starts, shores, first_strip, .. } = self;
        let strips =
            |shore: &Run| [shore.start, shore.end].map(|col| (col * parts - *first_strip) as usize);
        let sides: u64 = shores.iter().map(|shore| u64::from(shore.end - shore.start)).sum();
        within_limit(sides / 2 * u64::from(parts), "runs down its columns")?;
        refill(starts, count + 2, 0u32, work)?;
        for [start, end] in shores.iter().map(strips) {
            starts[start + 1] = starts[start + 1].wrapping_add(1);
            starts[end + 1] = starts[end + 1].wrapping_sub(1);
        }
        let (mut here, mut before) = (0u32, 0);
        for start in &mut starts[1..] {
            here = here.wrapping_add(*start);
            (*start, before) = (before, before + here);
        }
        refill(runs, before as usize / 2, StripRun::default(), work)?;
        let mut pace = Pace::default();
        for shore in shores.iter() {
            let [start, end] = strips(shore);
            pace.step(4 * (end - start), work)?;
            for (strip, next) in (*first_strip + start as u32..).zip(&mut starts[start + 1..=end]) {
                // The second visit makes the first one's row the top.
                let run = &mut runs[*next as usize / 2];
                (run.strip, run.top, run.bottom) = (strip, run.bottom, shore.row);
                *next += 1;
            }
        }
        starts.pop();
        starts.iter_mut().for_each(|start| *start /= 2);
        Ok(())
    }

    fn make_portals<G: Geometry>(
        &mut self,
        connectivity: Connectivity,
        geometry: &G,
        work: &Work,
    ) -> Result<()> {
        self.portals.clear();
        let spacing = geometry.strips_per_bend();
        let relays = spacing.filter(|_| !G::TAUT).map_or(0, |spacing| {
            let crossed = self.runs.iter().filter(|run| run.strip.is_multiple_of(spacing));
            crossed.map(|run| u64::from((run.bottom - run.top) / spacing) + 1).sum()
        });
        within_limit(relays, "relays")?;
        // Any other portal is the last of its run on one side or the other.
        let most = 2 * self.runs.len() + relays as usize;
        if most > self.portals.capacity() {
            work.reserve((most * size_of::<Portal>()) as u64, "the shore's corners")?;
            self.portals.reserve_exact(most);
        }
        let reach = u32::from(connectivity == Connectivity::Eight);
        let (count, mut pace) = (self.starts.len() as u32 - 1, Pace::default());
        for line in u32::from(self.period.is_none())..count {
            let strip = self.first_strip + line;
            let mut wests = self.of_strip(if line == 0 { count - 1 } else { strip - 1 });
            let mut easts = self.of_strip(strip);
            pace.step(8 * easts.len(), work)?;
            let spacing = spacing.filter(|&spacing| strip.is_multiple_of(spacing));
            while !wests.is_empty() && !easts.is_empty() {
                let (west, east) = (self.runs[wests.start], self.runs[easts.start]);
                let (mut top, last) = (west.top.max(east.top), west.bottom.min(east.bottom));
                let mut is_open = top < last + reach;
                while is_open {
                    let relay =
                        spacing.filter(|_| !G::TAUT).map(|by| (top + 1).next_multiple_of(by));
                    let bottom = relay.map_or(last, |row| row.min(last));
                    let index = self.portals.len() as u32;
                    for (run, side) in [(wests.start, 1), (easts.start, 0)] {
                        let bounds = &mut self.runs[run].portals[side];
                        *bounds = [if bounds[1] == 0 { index } else { bounds[0] }, index + 1];
                    }
                    self.portals.push(Portal {
                        ends: [2 * top, 2 * bottom],
                        runs: [wests.start as u32, easts.start as u32],
                        beyond: Default::default(),
                        x: 2 * strip,
                        corners: [west.top != east.top, west.bottom != east.bottom]
                            .map(|is_step| is_step || spacing.is_some()),
                    });
                    (top, is_open) = (bottom, bottom < last);
                }
                wests.start += usize::from(west.bottom <= east.bottom);
                easts.start += usize::from(east.bottom <= west.bottom);
            }
        }
        for portal in &mut self.portals {
            portal.beyond = [0, 1].map(|side| self.runs[portal.runs[side] as usize].portals[side]);
        }
        Ok(())
    }
}

fn within_limit(count: u64, of: &str) -> Result<()> {
    match count > LIMIT {
        true => Err(Error::too_large(format!(
            "for walks at any angle land may have {LIMIT} {of}, and this has {count}"
        ))),
        false => Ok(()),
    }
}
