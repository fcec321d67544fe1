//! The fewest steps through at most so many cells off land, called walls here.
//!
//! A [`flood`](flood()) finds the walk if it is within a limit, and the limit rises from a lower bound
//! until it does. While the walk is nearly straight, the distance to the goal keeps the floods
//! small. Otherwise [`Bounds`] do, at prices near the steps that one more wall would save.
//! Where walls are dense, [`bounds::is_cut_off`] first tries to show that there is no walk at all.

mod bounds;
mod flood;
mod window;

use bounds::{Bounds, Price};
use flood::{Outcome, Terms, flood};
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
    let mut straight = line_between(grid, ends, work)?;
    work.reserve(size_of_val(&straight[..]) as u64, "the cells of a walk")?;
    straight.reserve_exact(2);
    straight.insert(0, ends[0]);
    straight.push(ends[1]);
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
            Terms { most_walls: walls, most_steps: least, allowance: usize::MAX, bounds: &[] };
        if let (found @ Outcome::Found(_), _) = flood::<N>(&corridor, &terms, work)? {
            return Ok(found);
        }
    }
    let places = window.kinds.len();
    let most = window.holds.unwrap_or(places as u64);
    let no_walk = if window.holds.is_some() { Outcome::Longer } else { Outcome::Impossible };
    let effort = if alone { 10 * places as u64 } else { 0 };
    if bounds::is_cut_off::<N>(window, walls, work, effort)? {
        return Ok(no_walk);
    }
    let mut prices = Prices::default();
    loop {
        // A flood that would outlast the search for better prices is put off.
        let allowance =
            if prices.is_done() { usize::MAX } else { places << prices.rounds.saturating_sub(1) };
        let (mut slack, mut last_visits) = (0, 0);
        while prices.is_promising(walls) {
            if least > most {
                return Ok(no_walk);
            }
            let limit = most.min(least + slack);
            let terms =
                Terms { most_walls: walls, most_steps: limit, allowance, bounds: &prices.bounds };
            let (outcome, visits) = flood::<N>(window, &terms, work)?;
            match outcome {
                Outcome::Longer => least = limit + 1,
                Outcome::TooDear => break,
                outcome => return Ok(outcome),
            }
            if visits > allowance / if prices.is_near(walls) { 5 } else { 40 } {
                break;
            }
            // Visits grow with about the square of the slack.
            let is_cheap = visits < places / 100 || 4 * visits < 5 * last_visits;
            slack = if is_cheap { 3 * slack + 3 } else { slack + slack / 2 + 1 };
            last_visits = visits;
        }
        prices.refine::<N>(window, walls, work, effort)?;
        for bounds in &prices.bounds {
            least = least.max(bounds.least_steps(window, walls));
        }
        if prices.low > Price::TOP_GRADE {
            return Ok(no_walk);
        }
    }
}

/// The search for the price at which the cheapest walk crosses just the walls allowed.
#[derive(Default)]
struct Prices {
    rounds: u32,
    /// Below this grade, the cheapest walk crosses too many.
    low: u32,
    /// The last two grades at which it did, and how many.
    too_cheap: [(u32, u32); 2],
    /// The lowest grade known at which it does not.
    high: Option<u32>,
    /// For the nearest grade tried on either side.
    bounds: Vec<Bounds>,
}

impl Prices {
    fn is_done(&self) -> bool {
        self.high == Some(self.low)
    }

    /// Whether the cheapest walk at some price crosses about the walls allowed, so that better
    /// prices would gain little.
    fn is_near(&self, walls: u32) -> bool {
        let mut priced = self.bounds.iter().filter(|bounds| bounds.price.step > 0);
        priced.any(|bounds| bounds.walls.abs_diff(walls) <= walls.div_ceil(4))
    }

    /// Whether a flood is worth trying: at the outset, and once a price is about right or some walk
    /// is known to exist.
    fn is_promising(&self, walls: u32) -> bool {
        self.high.is_some() || self.bounds.iter().all(|bounds| bounds.walls <= walls + walls / 2)
    }

    /// A grade `above` the one at which the walls should fall to those allowed, short of the top.
    fn guess(&self, walls: u32, above: u32) -> u32 {
        let [(before, more), (last, crossed)] =
            self.too_cheap.map(|(grade, walls)| (f64::from(grade), f64::from(walls).log2()));
        // They halve every three to five grades.
        let per_halving = ((last - before) / (more - crossed)).clamp(3.0, 5.0);
        let grades = per_halving * (crossed - f64::from(walls).log2());
        (self.low + (grades as u32).saturating_sub(1) + above).min(Price::TOP_GRADE - 1)
    }

    /// Tries two more grades.
    fn refine<const N: usize>(
        &mut self,
        window: &Window,
        walls: u32,
        work: &Work,
        effort: u64,
    ) -> Result<()> {
        let mut grades = match (self.low, self.high) {
            // A wall costs 4 steps and 32, or on the more open diagonals 1.5 and 12.
            (0, None) => {
                if N == 4 {
                    vec![12, 18]
                } else {
                    vec![9, 15]
                }
            }
            (_, None) if self.rounds > 1 + u32::from(self.is_near(walls)) => {
                vec![self.guess(walls, 0), Price::TOP_GRADE]
            }
            (_, None | Some(Price::TOP_GRADE)) => vec![self.guess(walls, 0), self.guess(walls, 2)],
            (low, Some(high)) => vec![low + (high - low) / 3, low + 2 * (high - low) / 3],
        };
        grades.dedup();
        self.rounds += 1;
        let found = work.map(&grades, effort, |&grade| {
            Bounds::new::<N>(window, Price::of_grade(grade), work)
        })?;
        for (grade, bounds) in grades.into_iter().zip(found) {
            let too_many = bounds.walls > walls;
            if self.high.is_some_and(|high| high < grade) {
                break;
            } else if too_many {
                self.low = grade + 1;
                self.too_cheap = [self.too_cheap[1], (grade, bounds.walls)];
            } else {
                self.high = Some(grade);
            }
            self.bounds.retain(|other| (other.walls > walls) != too_many);
            self.bounds.push(bounds);
        }
        Ok(())
    }
}
