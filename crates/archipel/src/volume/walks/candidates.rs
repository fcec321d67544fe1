//! The cells that may still be an end of a diameter, and the search for a pair of them that may.
//!
//! Each source `s` bounds a pair: `d(u, w) <= d(s, u) + d(s, w)`, and two groups alike by their
//! dearest cells. A map keeps those costs as lines along its runs; here each cell has its own.

use crate::search::Cost;
use crate::{Cell, Result, Work, work::Pace};

/// The most sources whose costs are kept. The first few stay, and the rest make way for new ones.
const MAX_SOURCES: usize = 24;
const LASTING_SOURCES: usize = 8;

type Costs = [Cost; MAX_SOURCES];

/// Every pair that beats the best one so far has both ends here.
#[derive(Default)]
pub(super) struct Candidates {
    /// Each cell, in order, and its node.
    pub cells: Vec<(Cell, usize)>,
    pub sources: Vec<usize>,
    /// Each cell's cost from each source.
    costs: Vec<Cost>,
    is_dropped: Vec<bool>,
    pace: Pace,
}

impl Candidates {
    fn of(&self, index: usize) -> &[Cost] {
        &self.costs[index * self.sources.len()..][..self.sources.len()]
    }

    /// Keeps only the other cells that cost at least `least` from `source`, and notes those costs.
    pub fn record(
        &mut self,
        source: usize,
        cost: impl Fn(usize) -> Cost,
        least: Cost,
        work: &Work,
    ) -> Result<()> {
        let (known, mut cells, mut costs) = (self.sources.len(), Vec::new(), Vec::new());
        let leaving =
            if known == MAX_SOURCES { LASTING_SOURCES..LASTING_SOURCES + 1 } else { 0..0 };
        work.reserve((8 * self.cells.len() * (2 * known + 10)) as u64, "bounding a diameter")?;
        for (index, &(cell, node)) in self.cells.iter().enumerate() {
            if node != source && cost(node) >= least && self.is_dropped.get(index) != Some(&true) {
                cells.push((cell, node));
                costs.extend_from_slice(&self.of(index)[..leaving.start]);
                costs.extend_from_slice(&self.of(index)[leaving.end..]);
                costs.push(cost(node));
            }
        }
        self.sources.drain(leaving);
        self.sources.push(source);
        (self.is_dropped, self.cells, self.costs) = (vec![false; cells.len()], cells, costs);
        Ok(())
    }

    /// The nodes of two cells that may be farther apart than `cost`, or as far apart with the first
    /// no later than `ties_until`.
    pub fn open_pair(
        &mut self,
        cost: Cost,
        ties_until: Option<Cell>,
        work: &Work,
    ) -> Result<Option<[usize; 2]>> {
        let all: Vec<usize> = (0..self.cells.len()).collect();
        // A good guess at the worst pair usually saves the halving.
        let Some((_, guess)) = self.worst_partner(&all, &self.extent(&all)[1]) else {
            return Ok(None);
        };
        let mut pair = self
            .worst_partner(&all, self.of(guess))
            .filter(|end| end.0 > cost)
            .map(|end| [end.1, guess]);
        // Ties go first, while all their possible partners are still there.
        let early = self.cells.partition_point(|cell| Some(cell.0) <= ties_until);
        for (ends, partners, limit) in [(..early, 0, cost - 1), (..all.len(), early, cost)] {
            if pair.is_none() {
                pair =
                    self.sift(all[ends][partners..].into(), all[partners..].into(), limit, work)?;
            }
        }
        Ok(pair.map(|pair| pair.map(|index| self.cells[index].1)))
    }

    /// Drops `ends` until one turns out to have a partner that may be more than `limit` away.
    fn sift(
        &mut self,
        mut ends: Vec<usize>,
        mut partners: Vec<usize>,
        limit: Cost,
        work: &Work,
    ) -> Result<Option<[usize; 2]>> {
        loop {
            self.pace.step(ends.len() + partners.len(), work)?;
            let theirs = self.extent(&partners)[1];
            ends.retain(|&end| {
                self.is_dropped[end] = partners.is_empty() || self.bound(end, &theirs) <= limit;
                !self.is_dropped[end]
            });
            let Some(&first) = ends.first() else { return Ok(None) };
            let ([low, high], before) = (self.extent(&ends), partners.len());
            partners.retain(|&partner| self.bound(partner, &high) > limit);
            if 2 * partners.len() <= before {
                continue;
            }
            // Halve by the source that is nearest to ruling out a part of the group.
            let promise =
                |s: usize| (high[s] - low[s]) as f32 / (high[s] + theirs[s] - limit) as f32;
            let uneven = (0..self.sources.len()).filter(|&source| low[source] < high[source]);
            let Some(source) = uneven.max_by(|&a, &b| promise(a).total_cmp(&promise(b))) else {
                return Ok(self.worst_partner(&partners, &high).map(|partner| [first, partner.1]));
            };
            let is_dear = |end: usize| self.of(end)[source] > low[source].midpoint(high[source]);
            let half = ends.extract_if(.., |end| is_dear(*end) == is_dear(first)).collect();
            if let Some(pair) = self.sift(half, partners.clone(), limit, work)? {
                return Ok(Some(pair));
            }
        }
    }

    /// The most that a cell can be from one with no more than these costs.
    fn bound(&self, index: usize, theirs: &[Cost]) -> Cost {
        self.of(index).iter().zip(theirs).map(|(own, other)| own + other).fold(Cost::MAX, Cost::min)
    }

    fn worst_partner(&self, among: &[usize], theirs: &[Cost]) -> Option<(Cost, usize)> {
        among.iter().map(|&index| (self.bound(index, theirs), index)).min_by_key(|worst| -worst.0)
    }

    /// The least and the greatest cost in a group, from each source.
    fn extent(&self, group: &[usize]) -> [Costs; 2] {
        let [mut low, mut high] = [[Cost::MAX; MAX_SOURCES], [0; MAX_SOURCES]];
        for &index in group {
            for ((low, high), &cost) in low.iter_mut().zip(&mut high).zip(self.of(index)) {
                (*low, *high) = (cost.min(*low), cost.max(*high));
            }
        }
        [low, high]
    }
}
