//! Finding a pair of candidates that the searches so far cannot rule out.
//!
//! Each source `s` bounds a pair: `d(u, w) <= d(s, u) + d(s, w)`. It bounds two groups alike, by
//! their dearest cells. The sieve keeps halving a group of ends, and narrows the partners of each
//! half to those that no source rules out. Ends left without a partner are dropped for good.

use std::{cmp::Ordering, ops::Range};

use super::{
    candidates::{Candidates, Lines, Segment},
    extent::Extent,
};
use crate::{
    Result, Work,
    search::{Cost, RunCell, RunPart},
    work::Pace,
};

/// An end to search from, and the partner that keeps it open.
pub(super) type OpenPair = Option<[RunCell; 2]>;

/// The sieve's working memory.
#[derive(Default)]
pub(super) struct PairSearch {
    /// A stack of groups, each a subset of the one below.
    partners: Vec<Segment>,
    aside: Vec<Segment>,
    pace: Pace,
}

/// One pass over the candidates, for pairs that may cost more than `limit`.
struct Pass<'a> {
    sieve: &'a mut PairSearch,
    /// The ends not yet dropped, with the group in hand last.
    ends: &'a mut Vec<Segment>,
    table: &'a Lines,
    limit: Cost,
    /// Whether to take the half with the earliest end first, rather than the dearer half.
    for_ties: bool,
    work: &'a Work,
}

impl PairSearch {
    /// Two candidates that may be farther apart than `cost`, or as far apart with the first no
    /// later than `ties_until`. With no such pair, no candidate is left either.
    ///
    /// Time O(segments × sources) for each level of halving.
    pub fn open_pair(
        &mut self,
        candidates: &mut Candidates,
        cost: Cost,
        ties_until: Option<RunCell>,
        work: &Work,
    ) -> Result<OpenPair> {
        let Candidates { segments: ends, table, .. } = candidates;
        let all = Extent::of(table, ends);
        let mut pass = Pass { sieve: self, ends, table, limit: cost - 1, for_ties: true, work };
        pass.count(pass.ends.len())?;
        let Some(all) = pass.narrow_ends(0, &all) else { return Ok(None) };

        // A good guess at the worst pair usually saves the halving.
        let (_, guess) = all.worst_partner(table, pass.ends);
        let (bound, end) = Extent::of(table, &[guess]).worst_partner(table, pass.ends);
        if bound > cost {
            return Ok(Some([end.start(), guess.start()]));
        }

        // Ties go first, while all their possible partners are still there.
        if let Some(last) = ties_until {
            let early = pass.split(0, |segment| {
                let [early, late] = segment.split_at(match segment.cells.run.cmp(&last.run) {
                    Ordering::Less => u32::MAX,
                    Ordering::Equal => last.col + 1,
                    Ordering::Greater => 0,
                });
                [late, early]
            });
            if let Some(pair) = pass.sift_against_all(early, all)? {
                return Ok(Some(pair));
            }
        }
        (pass.limit, pass.for_ties) = (cost, false);
        pass.sift_against_all(0, all)
    }
}

impl Pass<'_> {
    fn sift_against_all(&mut self, group: usize, all: Extent) -> Result<OpenPair> {
        self.sieve.partners.clone_from(self.ends);
        self.sift(group, 0..self.ends.len(), all)
    }

    /// Drops `ends[group..]` until one turns out to have a partner. `theirs` covers the partners.
    fn sift(
        &mut self,
        group: usize,
        mut partners: Range<usize>,
        mut theirs: Extent,
    ) -> Result<OpenPair> {
        loop {
            self.count(self.ends.len() - group + partners.len())?;
            let Some(ours) = self.narrow_ends(group, &theirs) else { return Ok(None) };
            (partners, theirs) = self.narrow_partners(partners, &ours);
            if partners.is_empty() {
                self.ends.truncate(group);
                return Ok(None);
            }
            theirs.drop_idle_sources(&ours, self.limit);

            // Halve by the source that is nearest to ruling out a part of the group.
            let promise = |source: usize| {
                let excess = ours.high[source] + theirs.high[source] - self.limit;
                (ours.high[source] - ours.low[source]) as f32 / excess as f32
            };
            let uneven = theirs.sources().filter(|&source| ours.low[source] < ours.high[source]);
            let Some(source) = uneven.max_by(|&a, &b| promise(a).total_cmp(&promise(b))) else {
                let (_, partner) = ours.worst_partner(self.table, &self.sieve.partners[partners]);
                return Ok(self.earliest(group).map(|end| [end.start(), partner.start()]));
            };
            let half = self.halve(group, source, ours.low[source].midpoint(ours.high[source]));
            if let Some(pair) = self.sift(half, partners.clone(), theirs)? {
                return Ok(Some(pair));
            }
        }
    }

    fn earliest(&self, group: usize) -> Option<Segment> {
        self.ends[group..].iter().copied().min_by_key(|segment| segment.start())
    }

    /// Parts `ends[group..]` at a cost from `source`. Returns where the half to take first starts.
    fn halve(&mut self, group: usize, source: usize, middle: Cost) -> usize {
        let table = self.table;
        let is_cheap =
            |segment: Segment| table.of(segment)[source].at(segment.cells.first) <= middle;
        let cheap_first = self.for_ties && self.earliest(group).is_some_and(is_cheap);
        self.split(group, |segment| {
            let RunPart { first, last, .. } = segment.cells;
            let [cheap, dear] = match table.of(segment)[source].above(middle, first, last) {
                None => [Some(segment), None],
                Some((from, _)) if from > first => segment.split_at(from),
                Some((_, to)) => {
                    let [dear, cheap] = segment.split_at(to + 1);
                    [cheap, dear]
                }
            };
            if cheap_first { [dear, cheap] } else { [cheap, dear] }
        })
    }

    /// Cuts each of `ends[group..]` in two and puts the second parts last. Returns their start.
    fn split(&mut self, group: usize, cut: impl Fn(Segment) -> [Option<Segment>; 2]) -> usize {
        let mut kept = group;
        for index in group..self.ends.len() {
            let [stays, moves] = cut(self.ends[index]);
            if let Some(segment) = stays {
                self.ends[kept] = segment;
                kept += 1;
            }
            self.sieve.aside.extend(moves);
        }
        self.ends.truncate(kept);
        self.ends.append(&mut self.sieve.aside);
        kept
    }

    /// Drops the ends that can have no partner in `theirs`. Returns the extent of the rest, if any.
    fn narrow_ends(&mut self, group: usize, theirs: &Extent) -> Option<Extent> {
        let (mut ours, mut kept) = (Extent::empty(theirs.sources), group);
        for index in group..self.ends.len() {
            if let Some(segment) = theirs.open_part(self.table, self.ends[index], self.limit) {
                ours.add(self.table, segment);
                self.ends[kept] = segment;
                kept += 1;
            }
        }
        self.ends.truncate(kept);
        (kept > group).then_some(ours)
    }

    /// Stacks the partners that an end in `ours` may have. Returns them and their extent.
    fn narrow_partners(&mut self, partners: Range<usize>, ours: &Extent) -> (Range<usize>, Extent) {
        let (mut theirs, stack) = (Extent::empty(ours.sources), &mut self.sieve.partners);
        stack.truncate(partners.end);
        for index in partners.clone() {
            if let Some(segment) = ours.open_part(self.table, stack[index], self.limit) {
                theirs.add(self.table, segment);
                stack.push(segment);
            }
        }
        (partners.end..stack.len(), theirs)
    }

    /// Notes that so many segments are visited, and now and then checks for a cancellation.
    fn count(&mut self, segments: usize) -> Result<()> {
        self.sieve.pace.step(segments, self.work)
    }
}
