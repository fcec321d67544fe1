//! Lower bounds from letting a walk cross any number of walls, at a price.
//!
//! If the cheapest way from a place costs `c` when each wall costs `p` steps more, then any way
//! that crosses at most `k` walls takes at least `c - p·k` steps (a Lagrangian relaxation).
//!
//! A place costs the same from every side, so the search needs no heap and hardly a branch. Such a
//! search is some 4 times as fast as the general one on noise.

use std::collections::VecDeque;

use super::window::{OUTSIDE, Place, Window};
use crate::{Result, Work, work::Pace};

/// What a step costs, and what a wall adds to it.
#[derive(Clone, Copy)]
pub(super) struct Price {
    pub step: u32,
    pub wall: u32,
}

impl Price {
    /// A wall costs 2^(grade / 2) / 16 steps. At the top grade, steps are free.
    pub const TOP_GRADE: u32 = 50;

    /// The cost of entering `place`.
    #[inline(always)]
    fn of(self, window: &Window, place: Place) -> u32 {
        self.step + self.wall * window.walls(place)
    }

    pub fn of_grade(grade: u32) -> Self {
        let (step, wall) = (16, (2 + grade % 2) << (grade / 2) >> 1);
        let common = u32::trailing_zeros(step | wall);
        match grade {
            Self::TOP_GRADE => Self { step: 0, wall: 1 },
            _ => Self { step: step >> common, wall: wall >> common },
        }
    }
}

/// The cheapest ways to the goal at one price.
pub(super) struct Bounds {
    pub price: Price,
    /// For each place, its own step and wall included. Past `cap`, they are not worked out.
    costs: Vec<u32>,
    cap: u32,
    /// The walls on the cheapest way from the start, ends included; or too many, if it is too dear.
    pub walls: u32,
}

/// Costs from here up could overflow.
const CEILING: u32 = 1 << 31;

/// Places in order of their costs.
#[derive(Default)]
struct Waiting {
    places: VecDeque<Place>,
    /// Each cost, and how many places have it.
    batches: VecDeque<(u32, usize)>,
}

impl Waiting {
    fn add(&mut self, cost: u32, places: &[Place]) {
        if !places.is_empty() {
            self.places.extend(places);
            self.batches.push_back((cost, places.len()));
        }
    }

    fn least(&self) -> Option<u32> {
        self.batches.front().map(|&(cost, _)| cost)
    }

    fn take(&mut self, cost: u32, into: &mut Vec<Place>) {
        while let Some((_, count)) = self.batches.pop_front_if(|batch| batch.0 == cost) {
            let (front, back) = self.places.as_slices();
            into.extend_from_slice(&front[..count.min(front.len())]);
            into.extend_from_slice(&back[..count.saturating_sub(front.len())]);
            self.places.drain(..count);
        }
    }
}

/// Shows `goes_on` the places that each cost reaches from `end`, cheapest first, until it says
/// false. Returns the window's kinds, with [`OUTSIDE`] on the places shown before and around them.
fn by_cost<const N: usize>(
    window: &Window,
    (end, price): (Place, Price),
    work: &Work,
    mut goes_on: impl FnMut(u32, &[Place]) -> bool,
) -> Result<Vec<u8>> {
    let mut kinds = window.kinds.clone();
    kinds[end as usize] = OUTSIDE;
    // A place's first cost is its least, so a queue for land and one for walls each stay in order.
    let (mut land, mut walls) = (Waiting::default(), Waiting::default());
    let (mut batch, mut seen, mut pace) = (vec![end], Vec::new(), Pace::default());
    let mut cost = price.of(window, end);
    while goes_on(cost, &batch) {
        pace.step(batch.len(), work)?;
        let (more_land, more_walls) = window.spread::<N>(&batch, &mut kinds, &mut seen);
        land.add(cost + price.step, more_land);
        walls.add(cost + price.step + price.wall, more_walls);
        let Some(least) = land.least().into_iter().chain(walls.least()).min() else { break };
        cost = least;
        batch.clear();
        land.take(cost, &mut batch);
        walls.take(cost, &mut batch);
    }
    Ok(kinds)
}

/// Whether it is quick to show that every walk crosses more than `walls` walls: from each end, half
/// of them lead nowhere near the other. `effort` is what a search is worth to a second thread.
pub(super) fn is_cut_off<const N: usize>(
    window: &Window,
    walls: u32,
    work: &Work,
    effort: u64,
) -> Result<bool> {
    /// Each end gives up after one place in this many. On open land the proof would fail anyway.
    const SHARE: usize = 6;
    work.reserve(2 * window.kinds.len() as u64, "the search for a path through walls")?;
    // One wall of a walk would border both regions, and the others lie within them.
    let within = walls.saturating_sub(1);
    let ends = [(window.start, within / 2), (window.goal, within.div_ceil(2))];
    let regions = work.map(ends, effort / SHARE as u64, |(end, walls)| {
        let mut left = Some(window.kinds.len() / SHARE);
        let kinds = by_cost::<N>(
            window,
            (end, Price::of_grade(Price::TOP_GRADE)),
            work,
            |crossed, places| {
                crossed <= walls && {
                    left = left.and_then(|left| left.checked_sub(places.len()));
                    left.is_some()
                }
            },
        )?;
        Ok(left.map(|_| kinds))
    })?;
    let [Some(one), Some(other)] = &regions[..] else { return Ok(false) };
    let places = one.iter().zip(other).zip(&window.kinds);
    Ok(places.fold(0, |shared, ((one, other), kind)| shared | one & other & !kind) & OUTSIDE == 0)
}

impl Bounds {
    /// Searches back from the goal until the start is reached. O(places) time and space.
    pub fn new<const N: usize>(window: &Window, price: Price, work: &Work) -> Result<Self> {
        work.reserve(5 * window.kinds.len() as u64, "the search for a path through walls")?;
        let (mut costs, mut cost) = (vec![u32::MAX; window.kinds.len()], 0);
        by_cost::<N>(window, (window.goal, price), work, |least, places| {
            cost = least;
            places.iter().for_each(|&place| costs[place as usize] = cost);
            cost < CEILING && costs[window.start as usize] != cost
        })?;
        let mut bounds = Self { price, costs, cap: cost, walls: cost };
        if price.step > 0 && cost < CEILING {
            bounds.walls = bounds.count_walls::<N>(window);
        }
        Ok(bounds)
    }

    /// Follows the cheapest way from the start.
    fn count_walls<const N: usize>(&self, window: &Window) -> u32 {
        let (mut place, mut walls) = (window.start, window.walls(window.start));
        while place != window.goal {
            let neighbours = window.neighbours::<N>(place).into_iter();
            place = neighbours.min_by_key(|&near| self.costs[near as usize]).expect("N is not 0");
            walls += window.walls(place);
        }
        walls
    }

    /// No more than what any way from `place` to the goal costs, after `place` itself.
    #[inline(always)]
    pub fn onward(&self, window: &Window, place: Place) -> u64 {
        let own = self.price.of(window, place);
        self.costs[place as usize].min(self.cap).saturating_sub(own).into()
    }

    /// The fewest steps that a walk from the start through at most `walls` walls can take.
    pub fn least_steps(&self, window: &Window, walls: u32) -> u64 {
        let credit = u64::from(walls - window.walls(window.start)) * u64::from(self.price.wall);
        let cost = self.onward(window, window.start).saturating_sub(credit);
        cost.div_ceil(self.price.step.max(1).into())
    }
}
