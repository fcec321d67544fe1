//! Finding a pair of candidates that the searches so far cannot rule out.
//!
//! Each source `s` bounds a pair: `d(u, w) <= d(s, u) + d(s, w)`. It bounds two groups alike, by
//! their dearest cells. The sieve keeps halving a group of ends, and narrows the partners of each
//! half to those that no source rules out. Ends left without a partner are dropped for good.

use std::{cmp::Ordering, ops::Range};

use super::candidates::{Candidates, Lines, MAX_SOURCES, Piece};
use crate::{
    Result, Work,
    walk::{Cost, Spot, Stretch},
};

const PIECES_PER_CHECK: usize = 1 << 17;

/// A cost for each source.
type Costs = [Cost; MAX_SOURCES];

/// The sieve's working memory.
#[derive(Default)]
pub(super) struct Sieve {
    /// A stack of groups, each a subset of the one below.
    partners: Vec<Piece>,
    aside: Vec<Piece>,
    unchecked: usize,
}

/// One pass over the candidates, for pairs that may cost more than `limit`.
struct Pass<'a> {
    sieve: &'a mut Sieve,
    /// The ends not yet dropped, with the group in hand last.
    ends: &'a mut Vec<Piece>,
    table: &'a Lines,
    limit: Cost,
    /// Whether to take the half with the earliest end first, rather than the dearer half.
    for_ties: bool,
    work: &'a Work,
}

impl Sieve {
    /// A candidate that may be in a pair dearer than `cost`, or in one as dear whose first end is
    /// no later than `ties_until`. Returns `None` once there is none.
    ///
    /// Time O(pieces × sources) for each level of halving.
    pub fn open_end(
        &mut self,
        candidates: &mut Candidates,
        cost: Cost,
        ties_until: Option<Spot>,
        work: &Work,
    ) -> Result<Option<Spot>> {
        let Candidates { pieces: ends, table, .. } = candidates;
        let mut pass = Pass { sieve: self, ends, table, limit: cost - 1, for_ties: true, work };
        let Some((_, most)) = pass.narrow_ends(0, &pass.most()) else { return Ok(None) };
        // A good guess at the worst pair usually saves the halving.
        let (_, guess) = pass.worst_partner(&most)?;
        let (bound, partner) = pass.worst_partner(&pass.costs_at_start(guess))?;
        if bound > cost {
            return Ok(Some(partner.start()));
        }
        if let Some(last) = ties_until {
            let early = pass.split(0, |piece| {
                let [early, late] = piece.split_at(match piece.cells.run.cmp(&last.run) {
                    Ordering::Less => u32::MAX,
                    Ordering::Equal => last.col + 1,
                    Ordering::Greater => 0,
                });
                [late, early]
            });
            if let Some(end) = pass.sift_against_all(early, most)? {
                return Ok(Some(end));
            }
        }
        (pass.limit, pass.for_ties) = (cost, false);
        pass.sift_against_all(0, most)
    }
}

impl Pass<'_> {
    /// The greatest costs of all the ends.
    fn most(&self) -> Costs {
        let mut most = [0; MAX_SOURCES];
        self.ends.iter().for_each(|&piece| self.raise(&mut most, piece));
        most
    }

    fn costs_at_start(&self, piece: Piece) -> Costs {
        let lines = self.table.of(piece);
        std::array::from_fn(|source| lines.get(source).map_or(0, |line| line.at(piece.cells.first)))
    }

    /// Of the cells at the pieces' tips, the one whose pair with a cell that costs `other` has the
    /// highest bound, and that bound.
    fn worst_partner(&mut self, other: &Costs) -> Result<(Cost, Piece)> {
        self.count(self.ends.len())?;
        let mut worst = (-1, self.ends[0]);
        for &piece in self.ends.iter() {
            let Stretch { first, last, .. } = piece.cells;
            let (mut left, mut right) = (Cost::MAX, Cost::MAX);
            for (line, other) in self.table.of(piece).iter().zip(other) {
                (left, right) =
                    (left.min(line.at(first) + other), right.min(line.at(last) + other));
            }
            if left.max(right) > worst.0 {
                let col = if right > left { last } else { first };
                worst = (left.max(right), piece.narrowed(col, col));
            }
        }
        Ok(worst)
    }

    /// Notes that so many pieces are visited, and now and then checks for a cancellation.
    fn count(&mut self, pieces: usize) -> Result<()> {
        self.sieve.unchecked += pieces;
        if self.sieve.unchecked >= PIECES_PER_CHECK {
            self.sieve.unchecked = 0;
            self.work.check()?;
        }
        Ok(())
    }

    fn sift_against_all(&mut self, group: usize, most: Costs) -> Result<Option<Spot>> {
        self.sieve.partners.clone_from(self.ends);
        self.sift(group, 0..self.ends.len(), most)
    }

    /// Drops `ends[group..]` until one turns out to have a partner. `most` bounds the partners.
    fn sift(
        &mut self,
        group: usize,
        mut partners: Range<usize>,
        mut most: Costs,
    ) -> Result<Option<Spot>> {
        loop {
            self.count(self.ends.len() - group + partners.len())?;
            let Some((low, high)) = self.narrow_ends(group, &most) else { return Ok(None) };
            (partners, most) = self.narrow_partners(partners, &high);
            if partners.is_empty() {
                self.ends.truncate(group);
                return Ok(None);
            }
            // Halve by the source that is nearest to ruling out a part of the group.
            let promise = |source: usize| {
                (high[source] - low[source]) as f32
                    / (high[source] + most[source] - self.limit) as f32
            };
            let uneven = (0..self.table.sources.len()).filter(|&source| low[source] < high[source]);
            let earliest = || self.ends[group..].iter().copied().min_by_key(|piece| piece.start());
            let Some(source) = uneven.max_by(|&a, &b| promise(a).total_cmp(&promise(b))) else {
                return Ok(earliest().map(Piece::start));
            };
            let (table, middle) = (self.table, low[source].midpoint(high[source]));
            let is_cheap = |piece: Piece| table.of(piece)[source].at(piece.cells.first) <= middle;
            let cheap_first = self.for_ties && earliest().is_some_and(is_cheap);
            let half = self.split(group, |piece| {
                let Stretch { first, last, .. } = piece.cells;
                let [cheap, dear] = match table.of(piece)[source].above(middle, first, last) {
                    None => [Some(piece), None],
                    Some((from, _)) if from > first => piece.split_at(from),
                    Some((_, to)) => {
                        let [dear, cheap] = piece.split_at(to + 1);
                        [cheap, dear]
                    }
                };
                if cheap_first { [dear, cheap] } else { [cheap, dear] }
            });
            if let Some(end) = self.sift(half, partners.clone(), most)? {
                return Ok(Some(end));
            }
        }
    }

    /// Cuts each of `ends[group..]` in two and puts the second parts last. Returns where they start.
    fn split(&mut self, group: usize, cut: impl Fn(Piece) -> [Option<Piece>; 2]) -> usize {
        let mut kept = group;
        for index in group..self.ends.len() {
            let [stays, moves] = cut(self.ends[index]);
            if let Some(piece) = stays {
                self.ends[kept] = piece;
                kept += 1;
            }
            self.sieve.aside.extend(moves);
        }
        self.ends.truncate(kept);
        self.ends.append(&mut self.sieve.aside);
        kept
    }

    /// Drops the ends that partners within `most` rule out. Returns the least and the greatest
    /// costs of the rest, if any.
    fn narrow_ends(&mut self, group: usize, most: &Costs) -> Option<(Costs, Costs)> {
        let (mut low, mut high, mut kept) = ([Cost::MAX; MAX_SOURCES], [0; MAX_SOURCES], group);
        for index in group..self.ends.len() {
            let Some(piece) = self.open_part(self.ends[index], most) else { continue };
            for ((line, low), high) in self.table.of(piece).iter().zip(&mut low).zip(&mut high) {
                let (left, right) = (line.at(piece.cells.first), line.at(piece.cells.last));
                (*low, *high) = (left.min(right).min(*low), left.max(right).max(*high));
            }
            self.ends[kept] = piece;
            kept += 1;
        }
        self.ends.truncate(kept);
        (kept > group).then_some((low, high))
    }

    /// Stacks the partners that ends within `high` leave open. Returns them and their greatest costs.
    fn narrow_partners(&mut self, partners: Range<usize>, high: &Costs) -> (Range<usize>, Costs) {
        let mut most = [0; MAX_SOURCES];
        self.sieve.partners.truncate(partners.end);
        for index in partners.clone() {
            if let Some(piece) = self.open_part(self.sieve.partners[index], high) {
                self.raise(&mut most, piece);
                self.sieve.partners.push(piece);
            }
        }
        (partners.end..self.sieve.partners.len(), most)
    }

    /// The cells of `piece` that no source rules out as a pair with a cell that costs `other`.
    #[inline]
    fn open_part(&self, piece: Piece, other: &Costs) -> Option<Piece> {
        let Stretch { mut first, mut last, .. } = piece.cells;
        for (line, other) in self.table.of(piece).iter().zip(other) {
            (first, last) = line.above(self.limit - other, first, last)?;
        }
        Some(piece.narrowed(first, last))
    }

    #[inline]
    fn raise(&self, most: &mut Costs, piece: Piece) {
        for (line, most) in self.table.of(piece).iter().zip(most) {
            *most = line.at(piece.cells.first).max(line.at(piece.cells.last)).max(*most);
        }
    }
}
