//! Ruling out pairs by rounded costs, where nearly every cell could be an end, as on a whole globe.
//!
//! Lakes leave such an island's costs on no lines, so each cell keeps its own, rounded up to 16
//! bits. One vector then holds the costs of a strip of cells from one source, or the greatest costs
//! of a group of strips from every source. Groups are halved as in [`pairs`](super::pairs).

use std::ops::Range;

use crate::{
    Cell, Result, Work,
    search::{Cost, LinkedIsland, RunCell, RunPart, fast::IslandSearch},
    simd::vectorized,
    work::Pace,
};

/// The most cells of a strip, and the most sources.
const LANES: usize = 32;
/// A strip with more partners stays open as a whole.
const MANY_PARTNERS: usize = 64;
/// So many strips show whether a pass over all would drop enough to be worth its time.
const SAMPLE: usize = 256;

const WHAT: &str = "bounding an island's diameter";

type Lanes = [u16; LANES];

/// Candidates side by side.
#[derive(Clone, Copy)]
struct Strip {
    cells: RunPart,
    /// All bits set for each cell that may still be an end.
    open: Lanes,
}

/// Every pair that beats the best one so far has both ends here.
pub(super) struct RoughCandidates {
    /// The low bits that costs lose.
    shift: u32,
    pub sources: Vec<RunCell>,
    strips: Vec<Strip>,
    /// From each source, each strip's costs.
    costs: Vec<Vec<Lanes>>,
    /// Each strip's greatest cost from each source, and the most there is in the other lanes.
    highs: Vec<Lanes>,
    passes: usize,
}

/// One pass over some strips, for pairs that may cost more than `limit`.
struct Pass<'a> {
    candidates: &'a mut RoughCandidates,
    limit: u16,
    /// A stack of groups, each a subset of the one below.
    partners: Vec<u32>,
    /// The greatest bound on a pair so far, which starts at the limit, and that pair.
    worst: (u16, Option<[RunCell; 2]>),
    pace: Pace,
    work: &'a Work,
}

impl RoughCandidates {
    /// All the cells of an island whose diameter is near `cost`.
    pub fn new(island: &LinkedIsland, cost: Cost, work: &Work) -> Result<Self> {
        let parts = island.parts().flat_map(IslandSearch::in_tiles).flat_map(|part| {
            let with_first = move |first| RunPart {
                first,
                last: part.last.min(first + LANES as u32 - 1),
                ..part
            };
            (part.first..=part.last).step_by(LANES).map(with_first)
        });
        let count = parts.clone().count();
        work.reserve((count * size_of::<(Strip, Lanes, Lanes)>()) as u64, WHAT)?;
        let mut strips = Vec::with_capacity(count);
        strips.extend(parts.map(|cells| {
            let mut open = [0; LANES];
            open[..=(cells.last - cells.first) as usize].fill(u16::MAX);
            Strip { cells, open }
        }));
        let (shift, highs) =
            ((cost + cost / 8 + 1).ilog2().saturating_sub(15), vec![[u16::MAX; LANES]; count]);
        Ok(Self { shift, sources: Vec::new(), strips, costs: Vec::new(), highs, passes: 0 })
    }

    /// Sources that are worth having on a whole globe: round each pole, and round the equator.
    pub fn first_sources(island: &LinkedIsland) -> impl Iterator<Item = RunCell> {
        let (runs, cols) = (island.runs(), island.grid().cols);
        let (top, bottom) = (runs[0].row, runs[runs.len() - 1].row);
        let thirds = move |row| [1, 3, 5].map(|sixths| (row, cols / 6 * sixths));
        let near = |(row, col)| (col..col + 4).find_map(|col| island.find(Cell::new(row, col)));
        [top.midpoint(bottom), top, bottom].into_iter().flat_map(thirds).filter_map(near)
    }

    /// The cells that may still be an end, one by one.
    pub fn cells(&self) -> impl Iterator<Item = RunCell> {
        let lanes = self.strips.iter().flat_map(|strip| strip.cells.cells().zip(strip.open));
        lanes.filter(|&(_, open)| open != 0).map(|(cell, _)| cell)
    }

    /// Drops a cell whose pairs are all known.
    pub fn remove(&mut self, cell: RunCell) {
        let is_before = |strip: &Strip| (strip.cells.run, strip.cells.last) < (cell.run, cell.col);
        let index = self.strips.partition_point(is_before);
        if let Some(&Strip { cells, mut open }) = self.strips.get(index)
            && (cells.run == cell.run && cells.first <= cell.col)
        {
            open[(cell.col - cells.first) as usize] = 0;
            self.narrow(index, open);
        }
    }

    /// Notes the costs from one more source. The later half of the lanes are used in turn.
    pub fn record(
        &mut self,
        source: RunCell,
        (island, search): (&LinkedIsland, &mut IslandSearch),
        work: &Work,
    ) -> Result<()> {
        let (mut lane, shift, mut pace) = (self.sources.len(), self.shift, Pace::default());
        if lane >= LANES {
            lane = LANES / 2 + lane % (LANES / 2);
        }
        work.reserve(size_of_val(&self.highs[..]) as u64, WHAT)?;
        let mut costs = Vec::with_capacity(self.strips.len());
        vectorized!(_ => {
                   for (strip, highs) in self.strips.iter().zip(&mut self.highs) {
                       search.keep_pace(island, strip.cells, &mut pace, work)?;
                       let mut rounded = [0; LANES];
                       for (rounded, &cost) in rounded.iter_mut().zip(search.tile_row(island, strip.cells)) {
                           *rounded = ((cost >> shift) + 1).min(u16::MAX.into()) as u16;
                       }
                       highs[lane] = greatest(zip(rounded, strip.open, u16::min));
                       costs.push(rounded);
                   }
                   self.sources.push(source);
                   self.costs.resize(self.costs.len().max(lane + 1), Vec::new());
        self.costs[lane] = costs;
                   Ok(())
               })
    }

    /// Two candidates that may be `needed` apart or more, unless rounded costs can tell no more.
    pub fn open_pair(&mut self, needed: Cost, work: &Work) -> Result<Option<[RunCell; 2]>> {
        let limit = ((needed - 1) >> self.shift).clamp(0, Cost::from(u16::MAX) - 4) as u16;
        let count = self.strips.len();
        // With few sources, nearly all strips are partners.
        let step = count / if self.sources.len() < 4 { SAMPLE / 32 } else { SAMPLE };
        self.passes += 1;
        let (offset, all) = (self.passes * 7919 % step.max(1), || (0..count as u32).collect());
        let (worst, pace) = ((limit, None), Pace::default());
        let mut pass = Pass { candidates: self, limit, partners: all(), worst, pace, work };
        let is_worth = step < 2 || {
            let mut sample: Vec<_> = (offset as u32..count as u32).step_by(step).collect();
            pass.sift(&mut sample, 0..count)?;
            let open = sample.iter().filter(|&&at| pass.candidates.strips[at as usize].is_open());
            pass.worst.1.is_none() || 2 * open.count() < sample.len()
        };
        if is_worth {
            pass.sift(&mut all(), 0..count)?;
        }
        let (bound, pair) = pass.worst;
        if is_worth {
            let stays = |strip: &Strip| pair.is_some() && strip.is_open();
            for column in self.costs.iter_mut().chain([&mut self.highs]) {
                let mut strips = self.strips.iter();
                column.retain(|_| strips.next().is_some_and(stays));
            }
            self.strips.retain(stays);
        }
        // Rounding adds up to 3 to the bound on a tie.
        let can_tell = bound > limit + 3 && self.passes < 3 * LANES;
        Ok(pair.filter(|_| can_tell))
    }

    /// Keeps only the `open` cells of a strip.
    #[inline(always)]
    fn narrow(&mut self, strip: usize, open: Lanes) {
        self.strips[strip].open = open;
        for (high, costs) in self.highs[strip].iter_mut().zip(&self.costs) {
            *high =
                if greatest(open) == 0 { 0 } else { greatest(zip(costs[strip], open, u16::min)) };
        }
    }

    /// How far each cell of a strip may be from those whose costs are at most `theirs`.
    #[inline(always)]
    fn bounds(&self, strip: usize, theirs: Lanes) -> Lanes {
        let mut bounds = self.strips[strip].open;
        for (costs, &theirs) in self.costs.iter().zip(&theirs) {
            bounds = zip(bounds, zip(costs[strip], [theirs; LANES], u16::saturating_add), u16::min);
        }
        bounds
    }

    /// Raises `worst` to the greatest bound on a cell of one strip and a cell of another.
    #[inline(always)]
    fn raise(&self, [one, other]: [usize; 2], worst: &mut (u16, Option<[RunCell; 2]>)) {
        let (at_most, cells) = (self.bounds(other, self.highs[one]), self.strips[one].cells);
        for (lane, partner) in self.strips[other].cells.cells().enumerate() {
            if at_most[lane] > worst.0 {
                let mut theirs = [0; LANES];
                theirs
                    .iter_mut()
                    .zip(&self.costs)
                    .for_each(|(cost, costs)| *cost = costs[other][lane]);
                let bounds = self.bounds(one, theirs);
                if greatest(bounds) > worst.0 {
                    let (bound, lane) = first_greatest(bounds);
                    let end = RunCell { run: cells.run, col: cells.first + lane as u32 };
                    *worst = (bound, Some([end, partner]));
                }
            }
        }
    }
}

impl Strip {
    fn is_open(&self) -> bool {
        greatest(self.open) != 0
    }
}

impl Pass<'_> {
    /// Drops the cells of `ends` that have none of `partners`.
    fn sift(&mut self, ends: &mut [u32], partners: Range<usize>) -> Result<()> {
        self.pace.step(ends.len() + partners.len(), self.work)?;
        if let Some((half, partners)) = vectorized!(_ => self.halve(ends, partners)) {
            let (low, high) = ends.split_at_mut(half);
            self.sift(high, partners.clone())?;
            self.sift(low, partners)?;
        }
        Ok(())
    }

    /// Stacks the partners that `ends` may have. Then it either narrows the ends, or parts them and
    /// returns where, with those partners.
    #[inline(always)]
    fn halve(&mut self, ends: &mut [u32], among: Range<usize>) -> Option<(usize, Range<usize>)> {
        let highs = &self.candidates.highs;
        let (mut low, mut high) = ([u16::MAX; LANES], [0; LANES]);
        for &end in &*ends {
            let costs = highs[end as usize];
            (low, high) = (zip(low, costs, u16::min), zip(high, costs, u16::max));
        }
        self.partners.truncate(among.end);
        for index in among.clone() {
            let partner = self.partners[index];
            if exceeds(high, highs[partner as usize], self.limit) {
                self.partners.push(partner);
            }
        }
        let partners = among.end..self.partners.len();
        let (spread, source) = first_greatest(zip(high, low, u16::saturating_sub));
        if spread > 0 && !partners.is_empty() {
            let (middle, mut half) = (low[source].midpoint(high[source]), 0);
            for index in 0..ends.len() {
                ends.swap(half, index);
                half += usize::from(highs[ends[half] as usize][source] <= middle);
            }
            return Some((half, partners));
        }
        let is_few = partners.len() <= MANY_PARTNERS;
        for end in ends.iter().map(|&end| end as usize) {
            let (candidates, mut bounds) = (&mut *self.candidates, [0; LANES]);
            for &partner in &self.partners[partners.clone()] {
                let theirs = candidates.highs[partner as usize];
                if is_few || exceeds(high, theirs, self.worst.0) {
                    let with_partner = candidates.bounds(end, theirs);
                    bounds = zip(bounds, with_partner, u16::max);
                    if greatest(with_partner) > self.worst.0 {
                        candidates.raise([end, partner as usize], &mut self.worst);
                    }
                }
            }
            if is_few {
                let is_open = |bound, limit| u16::MAX * u16::from(bound > limit);
                candidates.narrow(end, zip(bounds, [self.limit; LANES], is_open));
            }
        }
        None
    }
}

#[inline(always)]
fn zip(mut one: Lanes, other: Lanes, join: impl Fn(u16, u16) -> u16) -> Lanes {
    for lane in 0..LANES {
        one[lane] = join(one[lane], other[lane]);
    }
    one
}

#[inline(always)]
fn greatest(lanes: Lanes) -> u16 {
    let mut most = 0;
    for lane in lanes {
        most = most.max(lane);
    }
    most
}

/// The greatest value, and its first lane.
#[inline(always)]
fn first_greatest(lanes: Lanes) -> (u16, usize) {
    let most = greatest(lanes);
    (most, lanes.iter().position(|&lane| lane == most).unwrap_or(0))
}

/// Whether no source bounds two groups with these greatest costs to `limit`.
#[inline(always)]
fn exceeds(ours: Lanes, theirs: Lanes, limit: u16) -> bool {
    let mut all = true;
    for lane in 0..LANES {
        all &= ours[lane].saturating_add(theirs[lane]) > limit;
    }
    all
}
