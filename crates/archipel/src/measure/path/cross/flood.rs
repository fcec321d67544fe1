//! Breadth-first search over places and the walls used to reach them.
//!
//! A place is visited again only with fewer walls than before, and only if the bounds leave hope
//! of reaching the goal within a limit on the steps.

use super::bounds::Bounds;
use super::window::{OUTSIDE, Place, WALL, Window};
use crate::{Result, Work, simd::ones, work::Pace};

pub(super) enum Outcome {
    /// A shortest walk, from the start to the goal.
    Found(Vec<Place>),
    /// There is no walk of any length.
    Impossible,
    /// There is none within the limit.
    Longer,
    /// The allowance of visits ran out.
    TooDear,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    place: Place,
    walls: u32,
    /// Which visit of the level before it comes from, and which neighbour of that it is.
    parent: u32,
    side: u8,
    /// Whether it is worth making.
    kept: bool,
}

/// The most walls that a place's byte can count. Beyond, the counts take four bytes.
const FEW_WALLS: u32 = 126;

trait Count: Copy + Into<u32> {
    fn cut(value: u32) -> Self;
}

impl Count for u8 {
    #[inline(always)]
    fn cut(value: u32) -> Self {
        value as u8
    }
}

impl Count for u32 {
    #[inline(always)]
    fn cut(value: u32) -> Self {
        value
    }
}

/// What a search may spend, and the bounds that it has.
pub(super) struct Terms<'a> {
    pub most_walls: u32,
    pub most_steps: u64,
    /// It gives up at about this many visits.
    pub allowance: usize,
    pub bounds: &'a [Bounds],
}

/// Looks for a shortest walk within `terms`, and also returns the number of visits made.
pub(super) fn flood<const N: usize>(
    window: &Window,
    terms: &Terms,
    work: &Work,
) -> Result<(Outcome, usize)> {
    match terms.most_walls {
        ..=FEW_WALLS => Flood::<N, u8>::new(window, terms).run(work),
        _ => {
            work.reserve(4 * window.kinds.len() as u64, "the search for a path through walls")?;
            Flood::<N, u32>::new(window, terms).run(work)
        }
    }
}

struct Flood<'a, const N: usize, C> {
    window: &'a Window,
    terms: &'a Terms<'a>,
    /// For each place, twice the fewest walls that it has been reached with, plus 1 on a wall.
    fewest: Vec<C>,
    /// The visits with the most steps so far, and the offers of one step more.
    level: Vec<Visit>,
    offers: Vec<Visit>,
    /// For each visit, level after level, a bit for each neighbour that was visited from it.
    branches: Vec<u8>,
    level_starts: Vec<usize>,
    /// Whether any offer was dropped for want of steps.
    hopeless: bool,
}

impl<'a, const N: usize, C: Count> Flood<'a, N, C> {
    fn new(window: &'a Window, terms: &'a Terms) -> Self {
        let too_many = 2 * (terms.most_walls + 1);
        let unreached = |&kind: &u8| {
            C::cut(if kind == OUTSIDE { 0 } else { too_many + u32::from(kind & WALL) })
        };
        let mut fewest: Vec<C> = window.kinds.iter().map(unreached).collect();
        let start =
            Visit { place: window.start, walls: window.walls(window.start), ..Visit::default() };
        fewest[start.place as usize] = C::cut(3 * start.walls);
        Self {
            window,
            terms,
            fewest,
            level: vec![start],
            offers: Vec::new(),
            branches: Vec::new(),
            level_starts: Vec::new(),
            hopeless: false,
        }
    }

    fn run(mut self, work: &Work) -> Result<(Outcome, usize)> {
        let (goal, mut pace) = (self.window.goal, Pace::default());
        for steps_left in (0..self.terms.most_steps).rev() {
            let offers = self.spread();
            if self.fewest[goal as usize].into() / 2 <= self.terms.most_walls {
                let arrival = self.offers[..offers].iter().find(|offer| offer.place == goal);
                let walk = self.trace(arrival.expect("the goal was just reached"));
                return Ok((Outcome::Found(walk), self.branches.len()));
            }
            if self.branches.len() + self.level.len() > self.branches.capacity() {
                work.reserve(self.branches.len() as u64, "the search for a path through walls")?;
            }
            self.sift(offers, steps_left);
            let visits = self.branches.len();
            if self.level.is_empty() {
                return Ok((
                    if self.hopeless { Outcome::Longer } else { Outcome::Impossible },
                    visits,
                ));
            } else if visits > self.terms.allowance {
                return Ok((Outcome::TooDear, visits));
            }
            pace.step(self.level.len(), work)?;
        }
        Ok((Outcome::Longer, self.branches.len()))
    }

    /// Offers each neighbour of the level that it reaches with fewer walls, and counts them.
    #[inline(never)]
    fn spread(&mut self) -> usize {
        self.offers.resize(self.offers.len().max(N * self.level.len()), Visit::default());
        let (window, offers, fewest) = (self.window, &mut self.offers[..], &mut self.fewest[..]);
        let mut count = 0;
        for (index, &visit) in self.level.iter().enumerate() {
            // All reads come first: a read may have to wait until earlier writes know their addresses.
            let (neighbours, mut olds) = (window.neighbours::<N>(visit.place), [0u32; N]);
            for side in 0..N {
                olds[side] = fewest[neighbours[side] as usize].into();
            }
            for side in 0..N {
                let (place, old) = (neighbours[side], olds[side]);
                let new = 2 * visit.walls + 3 * (old & 1);
                fewest[place as usize] = C::cut(new.min(old));
                offers[count] = Visit {
                    place,
                    walls: new / 2,
                    parent: index as u32,
                    side: side as u8,
                    kept: true,
                };
                count += usize::from(new < old);
            }
        }
        count
    }

    /// Makes the offers that are worth a visit the next level.
    #[inline(never)]
    fn sift(&mut self, offers: usize, steps_left: u64) {
        let first = self.branches.len();
        self.level_starts.push(first);
        self.branches.resize(first + self.level.len(), 0);
        self.level.resize(offers, Visit::default());
        let (window, steps_to_goal) = (self.window, self.window.steps_to_goal::<N>());
        let (branches, level) = (&mut self.branches[first..], &mut self.level[..]);
        let (offers, fewest, terms) = (&mut self.offers[..offers], &self.fewest[..], self.terms);
        let mut hopeless = false;
        for offer in offers.iter_mut() {
            let mut hopeful = u64::from(steps_to_goal(offer.place)) <= steps_left;
            for bounds in terms.bounds {
                let funds = steps_left * u64::from(bounds.price.step)
                    + u64::from(terms.most_walls - offer.walls) * u64::from(bounds.price.wall);
                hopeful &= bounds.onward(window, offer.place) <= funds;
            }
            hopeless |= !hopeful;
            offer.kept = hopeful & (fewest[offer.place as usize].into() / 2 == offer.walls);
        }
        let mut kept = 0;
        for &offer in offers.iter() {
            branches[offer.parent as usize] |= u8::from(offer.kept) << (offer.side % 8);
            level[kept] = offer;
            kept += usize::from(offer.kept);
        }
        self.level.truncate(kept);
        self.hopeless |= hopeless;
    }

    /// The walk that reaches the goal by this offer.
    fn trace(&self, offer: &Visit) -> Vec<Place> {
        let (mut index, mut sides) = (offer.parent as usize, vec![usize::from(offer.side)]);
        for &first in self.level_starts.iter().rev() {
            let mut level = self.branches[first..].iter().enumerate();
            // The visit is the `index`-th branch of the level before.
            let (parent, &branches) = loop {
                let (parent, branches) = level.next().expect("each visit is a branch");
                match index.checked_sub(branches.count_ones() as usize) {
                    Some(rest) => index = rest,
                    None => break (parent, branches),
                }
            };
            sides.extend(ones(branches.into()).nth(index).map(|side| side as usize));
            index = parent;
        }
        let mut walk = vec![self.window.start];
        for side in sides.into_iter().rev() {
            walk.push(self.window.neighbours::<N>(walk[walk.len() - 1])[side]);
        }
        walk
    }
}
