//! Lower bounds from letting a walk cross any number of walls, at a price.
//!
//! If the cheapest way from a place costs `c` when each wall costs `p` steps more, then any way
//! that crosses at most `k` walls takes at least `c - p·k` steps (a Lagrangian relaxation).

use std::collections::VecDeque;

use super::window::{OUTSIDE, Place, Window};
use crate::{Result, Work};

/// What a step costs, and what a wall adds to it.
#[derive(Clone, Copy)]
pub(super) struct Price {
    pub step: u32,
    pub wall: u32,
}

impl Price {
    /// Prices stand on a ladder, where a wall costs 2^(rung / 2) / 16 steps. On the top rung, steps
    /// are free.
    pub const TOP_RUNG: u32 = 50;

    pub fn on_rung(rung: u32) -> Self {
        let (step, wall) = (16, (2 + rung % 2) << (rung / 2) >> 1);
        let common = u32::trailing_zeros(step | wall);
        match rung {
            Self::TOP_RUNG => Self { step: 0, wall: 1 },
            _ => Self { step: step >> common, wall: wall >> common },
        }
    }
}

/// The cheapest ways to the goal at one price.
pub(super) struct Tolls {
    pub price: Price,
    /// For each place, its own step and wall included. Past `cap`, they are not worked out.
    costs: Vec<u32>,
    cap: u32,
    /// The walls on the cheapest way from the start, ends included.
    pub walls: u32,
}

const UNSEEN: u32 = u32::MAX;
/// Costs from here up could overflow.
const CEILING: u32 = 1 << 31;

impl Tolls {
    /// Searches back from the goal until the start is reached. O(places) time and space.
    pub fn new<const N: usize>(window: &Window, price: Price, work: &Work) -> Result<Self> {
        let mut costs: Vec<u32> =
            window.kinds.iter().map(|&kind| if kind == OUTSIDE { 0 } else { UNSEEN }).collect();
        // A place costs the same from every side, so its first cost is its least, and a queue for
        // land and one for walls each stay in order.
        let mut queues = [VecDeque::<(u32, Place, u32)>::new(), VecDeque::new()];
        let fees = [price.step, price.step + price.wall];
        let goal_walls = window.walls(window.goal);
        costs[window.goal as usize] = fees[goal_walls as usize];
        let mut next = (fees[goal_walls as usize], window.goal, goal_walls);
        for count in 0u32.. {
            let (cost, place, walls) = next;
            if place == window.start || cost >= CEILING {
                break;
            }
            if count % (1 << 16) == 0 {
                work.check()?;
            }
            for near in window.neighbours::<N>(place) {
                if costs[near as usize] == UNSEEN {
                    let wall = window.walls(near);
                    costs[near as usize] = cost + fees[wall as usize];
                    queues[wall as usize].push_back((
                        cost + fees[wall as usize],
                        near,
                        walls + wall,
                    ));
                }
            }
            let first =
                |queue: &VecDeque<(u32, _, _)>| queue.front().map_or(UNSEEN, |first| first.0);
            let cheaper = usize::from(first(&queues[1]) < first(&queues[0]));
            next = queues[cheaper].pop_front().expect("every place can be reached");
        }
        Ok(Self { price, costs, cap: next.0, walls: next.2 })
    }

    /// No more than what any way from `place` to the goal costs, after `place` itself.
    #[inline(always)]
    pub fn onward(&self, window: &Window, place: Place) -> u64 {
        let own = self.price.step + self.price.wall * window.walls(place);
        self.costs[place as usize].min(self.cap).saturating_sub(own).into()
    }

    /// The fewest steps that a walk from the start through at most `walls` walls can take.
    pub fn least_steps(&self, window: &Window, walls: u32) -> u64 {
        let credit = u64::from(walls - window.walls(window.start)) * u64::from(self.price.wall);
        let cost = self.onward(window, window.start).saturating_sub(credit);
        cost.div_ceil(self.price.step.max(1).into())
    }
}
