//! Diameters at any angle: searches from likely ends and from the middles of their walks, until no
//! two [`Candidates`] can be farther apart than the best pair, within a tolerance.

mod candidates;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use candidates::Candidates;

use super::{Diameter, IslandDiameter};
use crate::{
    Cell, Grid, Islands, Result, Run, Work,
    search::any_angle::{AnyGeometry, Geometry, Leg, Search, Source, Strips, View, with_geometry},
};

/// A bend bounds the walks round it better than a cell does. It stands for a walk's middle when it
/// is within this share of the walk's length from there.
const NEAR_MIDDLE: f64 = 0.1;

/// About so many runs of small islands make one task for a thread.
const RUNS_PER_TASK: usize = 512;
/// A guess at what a run costs.
const NANOSECONDS_PER_RUN: u64 = 500;

/// The largest diameter, with its line.
pub(super) fn diameter(islands: &Islands, geometry: &AnyGeometry) -> Result<Option<Diameter>> {
    with_geometry!(geometry, geometry => {
        let (members, grid, work) = (islands.members()?, islands.grid(), islands.work());
        let each = measure_all(islands, |island| members.of(island), geometry, true)?;
        let longest = (1..).zip(each).reduce(|a, b| if b.1.length > a.1.length { b } else { a });
        let Some((island, IslandDiameter { length, ends })) = longest else { return Ok(None) };
        let mut strips = Strips::default();
        strips.build(members.of(island), grid, geometry, work)?;
        let (_, legs) = Search::default().between((&strips, geometry), ends, work)?.unwrap_or_default();
        let cells = Leg::cells(&legs, &strips, geometry);
        let points = Leg::points(&legs, &strips, geometry, grid);
        Ok(Some(Diameter { length, island, ends, cells, points }))
    })
}

/// Every island's diameter.
pub(super) fn diameters(islands: &Islands, geometry: &AnyGeometry) -> Result<Vec<IslandDiameter>> {
    let members = islands.members()?;
    with_geometry!(geometry, geometry => {
        measure_all(islands, |island| members.of(island), geometry, false)
    })
}

/// Measures the islands from large to small. If `only_longest` is wanted, others may come out short.
fn measure_all<'a, G: Geometry>(
    islands: &Islands,
    runs_of: impl Fn(u32) -> &'a [Run] + Sync,
    geometry: &G,
    only_longest: bool,
) -> Result<Vec<IslandDiameter>> {
    let (grid, work, count) = (islands.grid(), islands.work(), islands.count());
    work.reserve(u64::from(count) * 64, "the islands' diameters")?;
    work.begin("measuring diameters", Some(islands.run_count()));
    let mut order: Vec<u32> = (1..=count).collect();
    order.sort_by_key(|&island| runs_of(island).len().leading_zeros());
    let mut rest = &order[..];
    let tasks = std::iter::from_fn(|| {
        let size = (RUNS_PER_TASK / runs_of(*rest.first()?).len()).clamp(1, rest.len());
        rest.split_off(..size)
    });
    // The bits of the longest diameter so far, which order as it does.
    let longest = AtomicU64::new(0);
    let cost = islands.run_count().saturating_mul(NANOSECONDS_PER_RUN);
    let measured = work.map_with(tasks, cost, Scratch::default, |scratch, task| {
        let mut found = Vec::with_capacity(task.len());
        for runs in task.iter().map(|&island| runs_of(island)) {
            let floor = f64::from_bits(longest.load(Relaxed));
            let diameter = scratch.measure(runs, grid, geometry, floor, work)?;
            if only_longest && diameter.length > floor {
                longest.fetch_max(diameter.length.to_bits(), Relaxed);
            }
            found.push(diameter);
        }
        work.advance(task.iter().map(|&island| runs_of(island).len() as u64).sum());
        Ok(found)
    })?;
    let mut each = vec![IslandDiameter::default(); count as usize];
    for (island, diameter) in order.iter().zip(measured.into_iter().flatten()) {
        each[*island as usize - 1] = diameter;
    }
    Ok(each)
}

/// A thread's memory.
#[derive(Default)]
struct Scratch {
    strips: Strips,
    search: Search,
    candidates: Candidates,
    sources: Vec<Source>,
}

impl Scratch {
    /// The diameter of an island, or less once that is known to be below `floor`.
    fn measure<G: Geometry>(
        &mut self,
        runs: &[Run],
        grid: Grid,
        geometry: &G,
        floor: f64,
        work: &Work,
    ) -> Result<IslandDiameter> {
        let (top, bottom) = (runs[0], runs[runs.len() - 1]);
        let first = Cell::new(top.row, top.start);
        let mut best = IslandDiameter { length: 0.0, ends: [first; 2] };
        let cells: u64 = runs.iter().map(|run| u64::from(run.end - run.start)).sum();
        if cells == 1 || cells as f64 * geometry.longest_move() < floor {
            return Ok(best);
        }
        let is_rectangle = runs.iter().all(|run| (run.start, run.end) == (top.start, top.end));
        if G::FLAT && is_rectangle && !(grid.wrap && top.end - top.start == grid.cols) {
            let ends = [first, Cell::new(bottom.row, bottom.end - 1)];
            let length = geometry.length(geometry.centre(ends[0]), geometry.centre(ends[1]));
            return Ok(IslandDiameter { length, ends });
        }
        let Self { strips, search, candidates, sources } = self;
        strips.build(runs, grid, geometry, work)?;
        candidates.restart(strips, geometry, work)?;
        candidates.refine(0.0, strips.runs.len(), geometry, work)?;
        sources.clear();
        let (mut source, mut is_middle) = (Source::Cell(first), false);
        loop {
            candidates.begin(strips.runs.len(), work)?;
            let see = |view: &mut View| {
                candidates.see(view, geometry);
                f64::INFINITY
            };
            search.run((strips, geometry), &[source], |_, _| 0.0, see, work)?;
            sources.push(source);
            let (far, arrival, reach) = candidates.record();
            if let Source::Cell(cell) = source
                && (best.length * (1.0 + 1e-12)..f64::INFINITY).contains(&arrival.length)
            {
                best =
                    IslandDiameter { length: arrival.length, ends: [cell.min(far), cell.max(far)] };
            }
            if best.length.max(2.0 * reach) * (1.0 + G::DIAMETER_TOLERANCE) < floor {
                return Ok(best);
            }
            let slack = best.length * G::DIAMETER_TOLERANCE;
            candidates.drop_within(best.length + slack, work)?;
            let Some(loneliest) = candidates.loneliest() else { return Ok(best) };
            let is_open =
                |&end: &Cell| !sources.contains(&Source::Cell(end)) && candidates.holds(end);
            let end = best.ends.into_iter().find(is_open).unwrap_or(loneliest);
            let next = (!is_middle && sources.len() > 1)
                .then(|| middle(&search.legs(strips, arrival, 2 * far.row + 1), strips, geometry));
            let next = next.flatten().filter(|middle| !sources.contains(middle));
            if next.is_none() && sources.len() > 1 {
                // A search from a candidate settles it once two radii are within the slack.
                candidates.refine(0.45 * slack, strips.runs.len(), geometry, work)?;
            }
            (source, is_middle) = (next.unwrap_or(Source::Cell(end)), next.is_some());
        }
    }
}

/// A bend or a cell about half-way along a walk.
fn middle(legs: &[Leg], strips: &Strips, geometry: &impl Geometry) -> Option<Source> {
    let last = legs.last()?;
    let half = 0.5 * (last.before + geometry.length(last.from, last.to));
    let off = |leg: &Leg| (leg.before - half).abs();
    let bend = legs[1..].iter().min_by(|a, b| off(a).total_cmp(&off(b)));
    if let Some(leg) = bend.filter(|leg| off(leg) <= NEAR_MIDDLE * 2.0 * half) {
        return Some(Source::Corner(leg.root));
    }
    let leg = legs.iter().rfind(|leg| leg.before <= half)?;
    let cells = Leg::cells(&[*leg], strips, geometry);
    let along = |cell: &Cell| {
        leg.before + geometry.distance(leg.from, geometry.centre(*cell), strips.period)
    };
    let past = cells.partition_point(|cell| along(cell) < half);
    cells.get(past).or(cells.last()).map(|&cell| Source::Cell(cell))
}
