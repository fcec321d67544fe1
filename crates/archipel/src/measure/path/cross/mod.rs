//! The fewest steps through at most so many cells off land, called walls here.
//!
//! A [`flood`](flood()) finds the walk if it is within a limit, and the limit rises from a lower bound
//! until it does. While the walk is nearly straight, the distance to the goal keeps the floods
//! small. Otherwise [`Tolls`] do, at prices near the steps that one more wall would save.
//! Where walls are dense, [`reach`] first tries to show that there is no walk at all.

mod flood;
mod reach;
mod toll;
mod window;

use flood::{Outcome, Terms, flood};
use toll::{Price, Tolls};
use window::Window;

use crate::{Cell, Connectivity, Islands, Result, Work, grid::line_between};

/// A shortest walk between `ends`. It takes O(cells · `walls`) time and space at worst, for the
/// cells within its length of both ends, and a second thread if it is `alone`.
pub(super) fn walk(
    land: &Islands,
    ends: [Cell; 2],
    walls: u64,
    alone: bool,
    work: &Work,
) -> Result<Option<Vec<Cell>>> {
    let grid = land.grid();
    let walls_among = |cells: &[Cell]| {
        cells.iter().filter(|&&cell| land.island_at(cell).is_none()).count() as u64
    };
    let mut straight = [&ends[..1], &line_between(grid, ends, work)?, &ends[1..]].concat();
    straight.dedup();
    if walls_among(&straight) <= walls {
        return Ok(Some(straight));
    }
    if ends[0] == ends[1] || walls_among(&ends) > walls {
        return Ok(None);
    }
    let direct = straight.len() as u64 - 1;
    let (mut least, mut detour, mut backward) = (direct, 32 + direct / 8, false);
    loop {
        let window = Window::new(
            land,
            if backward { [ends[1], ends[0]] } else { ends },
            direct + detour,
            work,
        )?;
        let line = (least == direct).then_some(&straight[..]);
        let outcome = match grid.connectivity {
            Connectivity::Four => search::<4>(&window, line, walls as u32, least, work, alone)?,
            Connectivity::Eight => search::<8>(&window, line, walls as u32, least, work, alone)?,
        };
        match outcome {
            Outcome::Found(mut places) => {
                if backward {
                    places.reverse();
                }
                return Ok(Some(places.into_iter().map(|place| window.cell(place)).collect()));
            }
            Outcome::Impossible => return Ok(None),
            // Taking turns, either end is soon found out if it is shut in.
            _ => (least, detour, backward) = (direct + detour + 1, 3 * detour, !backward),
        }
    }
}

/// Searches one window, for a walk known to take at least `least` steps. If that many are also the
/// steps of a straight `line`, the land beside it is tried first.
fn search<const N: usize>(
    window: &Window,
    line: Option<&[Cell]>,
    walls: u32,
    mut least: u64,
    work: &Work,
    alone: bool,
) -> Result<Outcome> {
    if let Some(corridor) = line.and_then(|line| window.corridor(line)) {
        let terms =
            Terms { most_walls: walls, most_steps: least, allowance: usize::MAX, tolls: &[] };
        if let (found @ Outcome::Found(_), _) = flood::<N>(&corridor, &terms, work)? {
            return Ok(found);
        }
    }
    let places = window.kinds.len();
    let most = window.holds.unwrap_or(places as u64);
    let no_walk = if window.holds.is_some() { Outcome::Longer } else { Outcome::Impossible };
    let effort = if alone { 10 * places as u64 } else { 0 };
    if reach::is_cut_off::<N>(window, walls, work, effort)? {
        return Ok(no_walk);
    }
    let mut ladder = Ladder::default();
    loop {
        // A flood that would outlast the search for better prices is put off.
        let allowance =
            if ladder.is_done() { usize::MAX } else { places << ladder.climbs.saturating_sub(1) };
        let mut slack = 0;
        while ladder.is_promising(walls) {
            if least > most {
                return Ok(no_walk);
            }
            let limit = most.min(least + slack);
            let terms =
                Terms { most_walls: walls, most_steps: limit, allowance, tolls: &ladder.tolls };
            let (outcome, visits) = flood::<N>(window, &terms, work)?;
            match outcome {
                Outcome::Longer => least = limit + 1,
                Outcome::TooDear => break,
                outcome => return Ok(outcome),
            }
            if visits > allowance / if ladder.is_near(walls) { 5 } else { 40 } {
                break;
            }
            // Visits grow with about the square of the slack.
            slack = if visits < places / 100 { 3 * slack + 3 } else { slack + slack / 2 + 1 };
        }
        ladder.climb::<N>(window, walls, work, effort)?;
        for tolls in &ladder.tolls {
            least = least.max(tolls.least_steps(window, walls));
        }
        if ladder.low > Price::TOP_RUNG {
            return Ok(no_walk);
        }
    }
}

/// The search for the price at which the cheapest walk crosses just the walls allowed.
#[derive(Default)]
struct Ladder {
    climbs: u32,
    /// Below this rung, the cheapest walk crosses too many.
    low: u32,
    /// The lowest rung known at which it does not.
    high: Option<u32>,
    /// For the nearest rung tried on either side.
    tolls: Vec<Tolls>,
}

impl Ladder {
    fn is_done(&self) -> bool {
        self.high == Some(self.low)
    }

    /// Whether the cheapest walk at some price crosses about the walls allowed, so that better
    /// prices would gain little.
    fn is_near(&self, walls: u32) -> bool {
        let mut priced = self.tolls.iter().filter(|tolls| tolls.price.step > 0);
        priced.any(|tolls| tolls.walls.abs_diff(walls) <= walls.div_ceil(4))
    }

    /// Whether a flood is worth trying: at the outset, and once a price is about right or some walk
    /// is known to exist.
    fn is_promising(&self, walls: u32) -> bool {
        self.high.is_some() || self.tolls.iter().all(|tolls| tolls.walls <= walls + walls / 2)
    }

    /// A rung `above` the one at which the walls should fall to those allowed, short of the top.
    /// They halve about every three rungs.
    fn guess(&self, walls: u32, above: u32) -> u32 {
        let crossed = self.tolls.iter().map(|tolls| tolls.walls).max().unwrap_or(walls);
        let rungs = (f64::from(crossed) / f64::from(walls)).powi(3) as u64;
        (self.low + rungs.max(1).ilog2() + above).min(Price::TOP_RUNG - 1)
    }

    /// Tries two more rungs.
    fn climb<const N: usize>(
        &mut self,
        window: &Window,
        walls: u32,
        work: &Work,
        effort: u64,
    ) -> Result<()> {
        let mut rungs = match (self.low, self.high) {
            // A wall costs 4 steps and 32, or on the more open diagonals 1.5 and 12.
            (0, None) => {
                if N == 4 {
                    vec![12, 18]
                } else {
                    vec![9, 15]
                }
            }
            (_, None) => vec![self.guess(walls, 0), Price::TOP_RUNG],
            (_, Some(Price::TOP_RUNG)) => vec![self.guess(walls, 0), self.guess(walls, 2)],
            (low, Some(high)) => vec![low + (high - low) / 3, low + 2 * (high - low) / 3],
        };
        rungs.dedup();
        self.climbs += 1;
        let found =
            work.map(&rungs, effort, |&rung| Tolls::new::<N>(window, Price::on_rung(rung), work))?;
        for (rung, tolls) in rungs.into_iter().zip(found) {
            let too_many = tolls.walls > walls;
            if self.high.is_some_and(|high| high < rung) {
                break;
            } else if too_many {
                self.low = rung + 1;
            } else {
                self.high = Some(rung);
            }
            self.tolls.retain(|other| (other.walls > walls) != too_many);
            self.tolls.push(tolls);
        }
        Ok(())
    }
}
