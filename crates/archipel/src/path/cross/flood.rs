//! Breadth-first search over places and the walls used to reach them.
//!
//! A place is visited again only with fewer walls than before, and only if the bounds leave hope
//! of reaching the goal within a limit on the steps.

use super::toll::Tolls;
use super::window::{OUTSIDE, Place, Window};
use crate::{Result, Work};

pub(super) enum Outcome {
    /// A shortest walk, from the goal back to the start.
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
}

pub(super) struct Flood<'a, const N: usize> {
    window: &'a Window,
    most_walls: u32,
    /// For each place, the fewest walls that it has been reached with.
    fewest: Vec<u32>,
    /// All visits, in order of their steps, and where each number of steps starts.
    visits: Vec<Visit>,
    levels: Vec<usize>,
    offers: Vec<Visit>,
}

impl<'a, const N: usize> Flood<'a, N> {
    pub fn new(window: &'a Window, most_walls: u32) -> Self {
        Self {
            window,
            most_walls,
            fewest: Vec::new(),
            visits: Vec::new(),
            levels: Vec::new(),
            offers: Vec::new(),
        }
    }

    /// The visits of the last search.
    pub fn visits(&self) -> usize {
        self.visits.len()
    }

    /// Looks for a shortest walk of at most `limit` steps, in about `allowance` visits at most.
    pub fn run(
        &mut self,
        limit: u64,
        tolls: &[Tolls],
        allowance: usize,
        work: &Work,
    ) -> Result<Outcome> {
        let (window, too_many) = (self.window, self.most_walls + 1);
        self.fewest.clear();
        self.fewest
            .extend(window.kinds.iter().map(|&kind| if kind == OUTSIDE { 0 } else { too_many }));
        let start = Visit { place: window.start, walls: window.walls(window.start) };
        self.fewest[start.place as usize] = start.walls;
        self.levels = vec![0];
        self.visits.clear();
        self.visits.push(start);
        let (mut gave_up, mut checked) = (false, 0);
        for steps_left in (0..limit).rev() {
            let offers = self.spread();
            if self.fewest[window.goal as usize] < too_many {
                return Ok(Outcome::Found(self.trace()));
            }
            let kept = self.sift(offers, steps_left, tolls, &mut gave_up);
            if kept == 0 {
                return Ok(if gave_up { Outcome::Longer } else { Outcome::Impossible });
            }
            if self.visits.len() > allowance {
                return Ok(Outcome::TooDear);
            }
            if self.visits.len() > checked + (1 << 16) {
                checked = self.visits.len();
                work.check()?;
            }
            if self.visits.len() + kept > self.visits.capacity() {
                work.reserve(
                    size_of_val(&self.visits[..]) as u64,
                    "more of the search for a path with --cross",
                )?;
            }
            self.levels.push(self.visits.len());
            self.visits.extend_from_slice(&self.offers[..kept]);
        }
        Ok(Outcome::Longer)
    }

    /// Offers each neighbour of the last level that it reaches with fewer walls, and counts them.
    fn spread(&mut self) -> usize {
        let level = &self.visits[self.levels[self.levels.len() - 1]..];
        if self.offers.len() < N * level.len() {
            self.offers.resize(N * level.len(), Visit::default());
        }
        let (window, offers, fewest) = (self.window, &mut self.offers[..], &mut self.fewest[..]);
        let mut count = 0;
        for visit in level {
            for place in window.neighbours::<N>(visit.place) {
                let (walls, fewest) =
                    (visit.walls + window.walls(place), &mut fewest[place as usize]);
                offers[count] = Visit { place, walls };
                count += usize::from(walls < *fewest);
                *fewest = walls.min(*fewest);
            }
        }
        count
    }

    /// Moves the offers worth a visit to the front, and counts them.
    fn sift(
        &mut self,
        offers: usize,
        steps_left: u64,
        tolls: &[Tolls],
        gave_up: &mut bool,
    ) -> usize {
        let (window, steps_to_goal) = (self.window, self.window.steps_to_goal::<N>());
        let (offers, mut kept, mut hopeless) = (&mut self.offers[..offers], 0, false);
        for i in 0..offers.len() {
            let Visit { place, walls } = offers[i];
            let mut hopeful = u64::from(steps_to_goal(place)) <= steps_left;
            for tolls in tolls {
                let funds = steps_left * u64::from(tolls.price.step)
                    + u64::from(self.most_walls - walls) * u64::from(tolls.price.wall);
                hopeful &= tolls.onward(window, place) <= funds;
            }
            hopeless |= !hopeful;
            offers[kept] = offers[i];
            kept += usize::from(hopeful & (self.fewest[place as usize] == walls));
        }
        *gave_up |= hopeless;
        kept
    }

    /// The walk from the goal, which the last level has just reached, back to the start.
    fn trace(&self) -> Vec<Place> {
        let goal = self.window.goal;
        let mut at = Visit { place: goal, walls: self.fewest[goal as usize] };
        let (mut walk, mut end) = (vec![goal], self.visits.len());
        for &first in self.levels.iter().rev() {
            let (near, walls) =
                (self.window.neighbours::<N>(at.place), at.walls - self.window.walls(at.place));
            let leads_here = |visit: &&Visit| {
                near.iter().fold(false, |any, &place| any | (place == visit.place))
                    && visit.walls <= walls
            };
            at = *self.visits[first..end]
                .iter()
                .find(leads_here)
                .expect("a visit comes from the level before");
            walk.push(at.place);
            end = first;
        }
        walk
    }
}
