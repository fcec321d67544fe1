//! The cells that may still be an end of an island's diameter.
//!
//! A search from `s` bounds every pair, since `d(u, w) <= d(s, u) + d(s, w)`. A candidate is dropped
//! once each of its pairs has a bound within the limit.

use std::array::from_fn;

use crate::{
    Cell, Result, Work,
    search::{
        any_angle::{Arrival, Geometry, Strips, View},
        refill,
    },
    work::Pace,
};

/// The latest searches whose bounds are kept. More close more pairs, and slow each comparison.
const SOURCES: usize = 16;

/// The candidates that cost about as much to keep as a run does to search, and the least number
/// that are worth making in any case.
const STRETCHES_PER_RUN: usize = 2;
const LEAST_STRETCHES: usize = 256;

/// For each source, at least its distance from every cell of a stretch.
type Bounds = [f32; SOURCES];

/// Cells of one run, which are measured at the middle one.
#[derive(Clone, Copy)]
struct Stretch {
    run: u32,
    middle: Cell,
    first: u32,
    last: u32,
    /// How far its cells are from the middle one at most.
    radius: f64,
}

impl Stretch {
    fn new(run: u32, col: u32, [first, last]: [u32; 2], geometry: &impl Geometry) -> Self {
        let middle = Cell::new(first.midpoint(last), col);
        let to =
            |row| geometry.length(geometry.centre(middle), geometry.centre(Cell::new(row, col)));
        let radius = if first < last { to(first).max(to(last)) } else { 0.0 };
        Self { run, middle, first, last, radius }
    }
}

/// The candidates of one island, by run and row. Its memory is reused for the next.
#[derive(Default)]
pub(super) struct Candidates {
    stretches: Vec<Stretch>,
    bounds: Vec<Bounds>,
    /// How the current search reaches each.
    arrivals: Vec<Arrival>,
    /// Where each run's candidates begin.
    starts: Vec<u32>,
    searches: usize,
    /// The indices of the candidates, twice over, for finding pairs; and whether each has one.
    indices: [Vec<u32>; 2],
    paired: Vec<bool>,
}

impl Candidates {
    pub fn restart<G: Geometry>(
        &mut self,
        strips: &Strips,
        geometry: &G,
        work: &Work,
    ) -> Result<()> {
        self.stretches.clear();
        work.reserve((3 * strips.runs.len() * size_of::<Stretch>()) as u64, WHAT)?;
        // Without loops, distance on a plane is convex along every line, and is greatest at an end.
        let is_convex = G::FLAT && !strips.has_loops();
        for (run, land) in (0..).zip(&strips.runs) {
            let Some(col) = strips.column(run, geometry) else { continue };
            let mut next = land.top;
            for tip in [land.top, land.bottom - 1] {
                if tip >= next && !strips.is_flanked(run, tip) {
                    if next < tip && !is_convex {
                        self.stretches.push(Stretch::new(run, col, [next, tip - 1], geometry));
                    }
                    self.stretches.push(Stretch::new(run, col, [tip; 2], geometry));
                    next = tip + 1;
                }
            }
            if next < land.bottom && !is_convex {
                self.stretches.push(Stretch::new(run, col, [next, land.bottom - 1], geometry));
            }
        }
        self.searches = 0;
        refill(&mut self.bounds, self.stretches.len(), [f32::INFINITY; SOURCES], work)
    }

    /// Splits the stretches whose radius is above `fine`, as far as a search can afford.
    pub fn refine(
        &mut self,
        fine: f64,
        runs: usize,
        geometry: &impl Geometry,
        work: &Work,
    ) -> Result<()> {
        let coarse = || self.stretches.iter().filter(|stretch| stretch.radius > fine);
        let widest = coarse().fold(0.0, |widest, stretch| stretch.radius.max(widest));
        if widest == 0.0 {
            return Ok(());
        }
        let total: f64 = coarse().map(|stretch| stretch.radius).sum();
        let affordable = total / (STRETCHES_PER_RUN * runs + LEAST_STRETCHES) as f64;
        let radius = affordable.min(0.6 * widest).max(fine);
        let parts = |stretch: &Stretch| {
            ((stretch.radius / radius).ceil() as u32).clamp(1, stretch.last - stretch.first + 1)
        };
        let count: usize = self.stretches.iter().map(|stretch| parts(stretch) as usize).sum();
        work.reserve((count * (size_of::<Stretch>() + size_of::<Bounds>())) as u64, WHAT)?;
        let (mut stretches, mut bounds) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (whole, &inherited) in self.stretches.iter().zip(&self.bounds) {
            let (parts, cells) = (u64::from(parts(whole)), u64::from(whole.last - whole.first + 1));
            let start = |part: u64| whole.first + (part * cells / parts) as u32;
            for rows in (0..parts).map(|part| [start(part), start(part + 1) - 1]) {
                stretches.push(Stretch::new(whole.run, whole.middle.col, rows, geometry));
                bounds.push(inherited);
            }
        }
        (self.stretches, self.bounds) = (stretches, bounds);
        Ok(())
    }

    /// Gets ready to [`see`](Self::see) a new search.
    pub fn begin(&mut self, runs: usize, work: &Work) -> Result<()> {
        refill(&mut self.starts, runs + 1, 0, work)?;
        self.stretches.iter().for_each(|stretch| self.starts[stretch.run as usize + 1] += 1);
        (0..runs).for_each(|run| self.starts[run + 1] += self.starts[run]);
        refill(&mut self.arrivals, self.stretches.len(), Arrival::UNREACHED, work)
    }

    #[inline(always)]
    pub fn see(&mut self, view: &View, geometry: &impl Geometry) {
        let [start, end] = [0, 1].map(|next| self.starts[view.run as usize + next] as usize);
        if start == end {
            return;
        }
        let stretches = &self.stretches[start..end];
        let (top, bottom) = (stretches[0].middle.row, stretches[end - start - 1].middle.row);
        let rows = view.rows(top..bottom + 1, geometry);
        if rows.is_empty() {
            return;
        }
        let above = stretches.partition_point(|stretch| stretch.middle.row < rows.start);
        let seen = stretches[above..].iter().take_while(|stretch| stretch.middle.row < rows.end);
        for (stretch, best) in seen.zip(&mut self.arrivals[start + above..]) {
            best.lower_to(view.arrival(stretch.middle.row, geometry));
        }
    }

    /// Keeps the bounds of the search just seen. Returns the farthest candidate, how it is reached,
    /// and at least the distance to any cell.
    pub fn record(&mut self) -> (Cell, Arrival, f64) {
        let (mut far, mut length, mut reach) = (0, -1.0, 0.0f64);
        for (index, (stretch, arrival)) in self.stretches.iter().zip(&self.arrivals).enumerate() {
            let distance = if arrival.length.is_finite() { arrival.length } else { 0.0 };
            if distance > length {
                (far, length) = (index, distance);
            }
            reach = reach.max(distance + stretch.radius);
            self.bounds[index][self.searches % SOURCES] = (distance + stretch.radius) as f32;
        }
        self.searches += 1;
        (self.stretches[far].middle, self.arrivals[far], reach)
    }

    /// Drops the candidates that are within `limit` of all the others.
    pub fn drop_within(&mut self, limit: f64, work: &Work) -> Result<()> {
        let count = self.stretches.len();
        refill(&mut self.paired, count, false, work)?;
        for indices in &mut self.indices {
            refill(indices, count, 0, work)?;
            indices.iter_mut().zip(0..).for_each(|(slot, index)| *slot = index);
        }
        let [group, partners] = &mut self.indices;
        let (bounds, paired) = (&self.bounds[..], &mut self.paired[..]);
        Pairing { bounds, paired, limit: limit as f32, pace: Pace::default(), work }
            .mark(group, partners)?;
        let mut kept = 0;
        for index in (0..count).filter(|&index| self.paired[index]) {
            (self.stretches[kept], self.bounds[kept]) = (self.stretches[index], self.bounds[index]);
            kept += 1;
        }
        self.stretches.truncate(kept);
        self.bounds.truncate(kept);
        Ok(())
    }

    /// Whether a cell is still measured.
    pub fn holds(&self, cell: Cell) -> bool {
        self.stretches.iter().any(|stretch| stretch.middle == cell)
    }

    /// The candidate that is farthest from the nearest source, or the first of them.
    pub fn loneliest(&self) -> Option<Cell> {
        let nearest = self.bounds.iter().map(|bounds| least(*bounds).to_bits());
        let (index, _) = nearest.enumerate().rev().max_by_key(|&(_, nearest)| nearest)?;
        Some(self.stretches[index].middle)
    }
}

const WHAT: &str = "the cells that may end a diameter";

#[inline(always)]
fn lower(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn least(bounds: Bounds) -> f32 {
    let half: [f32; SOURCES / 2] = from_fn(|lane| lower(bounds[lane], bounds[lane + SOURCES / 2]));
    let quarter: [f32; SOURCES / 4] = from_fn(|lane| lower(half[lane], half[lane + SOURCES / 4]));
    quarter.into_iter().fold(f32::INFINITY, lower)
}

/// The best bound on the distance between two candidates.
#[inline(always)]
fn pair_bound(a: &Bounds, b: &Bounds) -> f32 {
    least(from_fn(|source| a[source] + b[source]))
}

/// Moves the indices that pass a test to the front, and parts them from the rest.
#[inline(always)]
fn part(indices: &mut [u32], mut test: impl FnMut(usize) -> bool) -> (&mut [u32], &mut [u32]) {
    let mut passed = 0;
    for at in 0..indices.len() {
        let passes = test(indices[at] as usize);
        indices.swap(passed, at);
        passed += usize::from(passes);
    }
    indices.split_at_mut(passed)
}

/// Finds the candidates that are in a pair with no bound within the limit.
struct Pairing<'a> {
    bounds: &'a [Bounds],
    paired: &'a mut [bool],
    limit: f32,
    pace: Pace,
    work: &'a Work,
}

impl Pairing<'_> {
    /// Marks those of `group` that have such a pair with one of `partners`, halving the group until
    /// one partner serves all of it, or none is left.
    fn mark(&mut self, group: &mut [u32], partners: &mut [u32]) -> Result<()> {
        if group.is_empty() {
            return Ok(());
        }
        let (bounds, limit) = (self.bounds, self.limit);
        self.pace.step(4 * partners.len(), self.work)?;
        let [low, high] = self.extent(group);
        let (mut likeliest, mut most) = (0, 0.0);
        let (partners, _) = part(partners, |partner| {
            let bound = pair_bound(&high, &bounds[partner]);
            (likeliest, most) = if bound > most { (partner, bound) } else { (likeliest, most) };
            bound > limit
        });
        if partners.is_empty() {
            return Ok(());
        }
        let [_, farthest] = self.extent(partners);
        let (open, _) = part(group, |member| {
            self.paired[member] = pair_bound(&bounds[member], &bounds[likeliest]) > limit;
            !self.paired[member] & (pair_bound(&bounds[member], &farthest) > limit)
        });
        // Unused sources are infinite, and their spread is no number.
        let spread = |source: usize| (high[source] - low[source]).max(0.0).to_bits();
        let widest = (0..SOURCES).max_by_key(|&source| spread(source)).unwrap_or(0);
        let middle = low[widest].midpoint(high[widest]).max(low[widest].next_up());
        let (near, far) = part(open, |member| bounds[member][widest] < middle);
        self.mark(near, partners)?;
        self.mark(far, partners)
    }

    #[inline(always)]
    fn extent(&self, indices: &[u32]) -> [Bounds; 2] {
        let (mut low, mut high) = ([f32::INFINITY; SOURCES], [0.0; SOURCES]);
        for bounds in indices.iter().map(|&index| &self.bounds[index as usize]) {
            low = from_fn(|lane| lower(low[lane], bounds[lane]));
            high =
                from_fn(|lane| if high[lane] > bounds[lane] { high[lane] } else { bounds[lane] });
        }
        [low, high]
    }
}
