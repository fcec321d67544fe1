//! Which islands are measured, in what order, and on which threads.

use std::{
    cmp::Reverse,
    ops::Range,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::{
    Diameter, IslandDiameter,
    island::{Measurer, Observer, Question},
    shapes::KnownShapes,
};
use crate::{
    Islands, Members, Metric, Result, Work,
    search::{Cost, LinkedIsland, MoveCosts, fast::IslandSearch},
};

const STAGE: &str = "measuring diameters";
/// About the number of searches that an island takes.
const USUAL_SEARCHES: u64 = 6;
/// The nanoseconds a search at which an island gets two threads. Below, they would mostly wait;
/// above, a second search's memory is more than half a gigabyte.
const PAIRED_EFFORT: Range<u64> = 200_000..300_000_000;
/// A thread takes small islands in batches of about this many nanoseconds a search.
const BATCH_EFFORT: u64 = 20_000;

/// The longest walk so far, and its cost.
type Leader = Option<(Cost, Diameter)>;

pub(super) struct Schedule<'a> {
    work: &'a Work,
    costs: MoveCosts,
    members: Members,
    /// Each island's number of cells.
    cells: Vec<u64>,
}

impl<'a> Schedule<'a> {
    pub fn new(islands: &'a Islands, metric: &Metric) -> Result<Self> {
        let costs = MoveCosts::new(islands.grid(), metric)?;
        let members = islands.members()?;
        let cells_of =
            |island| members.of(island).iter().map(|run| u64::from(run.end - run.start)).sum();
        let cells = (1..=islands.count()).map(cells_of).collect();

        Ok(Self { work: islands.work(), costs, members, cells })
    }

    /// The largest diameter. Islands go from large to small, so that most need no search or one.
    pub fn longest(&self, observer: Option<Observer>) -> Result<Option<Diameter>> {
        let by_size = |&island: &u32| (Reverse(self.cells(island)), island);
        let Some(largest) = self.islands().min_by_key(by_size) else { return Ok(None) };
        let total = self.effort_of_all(self.islands());
        self.work.begin(STAGE, Some(total));

        let leader = Mutex::new(None);
        let observed = observer.is_some();
        let mut unobserved = |_: &LinkedIsland, _: &IslandSearch, _| ();
        let observe: Observer = match observer {
            Some(observe) => observe,
            None => &mut unobserved,
        };
        let mut measurer = self.measurer();
        let mut alone = |island| {
            self.challenge(
                &mut measurer,
                island,
                !observed && self.is_paired(island),
                &leader,
                observe,
            )
        };
        alone(largest)?;
        let to_beat = score(&lock(&leader));
        let mut rivals: Vec<u32> = (self.islands())
            .filter(|&island| island != largest && self.can_reach(island, needed(to_beat, island)))
            .collect();
        rivals.sort_unstable_by_key(by_size);
        let effort = self.effort_of_all(rivals.iter().copied());
        self.work.advance(total - effort - self.effort(largest));

        let (single, shared) = rivals.split_at(if observed { rivals.len() } else { 0 });
        single.iter().try_for_each(|&island| alone(island))?;
        drop(measurer);
        let batches = self.batches(shared.iter().copied());
        self.work.map_with(
            batches,
            effort,
            || self.measurer(),
            |measurer, batch| {
                shared[batch].iter().try_for_each(|&island| {
                    self.challenge(measurer, island, false, &leader, &mut |_, _, _| ())
                })
            },
        )?;
        Ok(lock(&leader).take().map(|(_, diameter)| diameter))
    }

    /// Measures an island, unless it cannot win, and makes it the leader if it does.
    fn challenge(
        &self,
        measurer: &mut Measurer,
        island: u32,
        in_pairs: bool,
        leader: &Mutex<Leader>,
        observe: Observer,
    ) -> Result<()> {
        let at_least = needed(score(&lock(leader)), island);
        let question = Question { at_least, wants_walk: true, in_pairs };
        if !self.can_reach(island, at_least) {
            self.work.advance(self.effort(island));
        } else if let Some((cost, found)) = self.measure(measurer, island, question, observe)? {
            let mut leader = lock(leader);
            if cost >= needed(score(&leader), island) {
                let IslandDiameter { length, ends } = found;
                let cells = std::mem::take(&mut measurer.walk);
                *leader =
                    Some((cost, Diameter { length, island, ends, cells, points: Vec::new() }));
            }
        }
        Ok(())
    }

    /// Every island's diameter. An island that outweighs all the others gets two threads.
    pub fn each(&self) -> Result<Vec<IslandDiameter>> {
        let total = self.effort_of_all(self.islands());
        self.work.begin(STAGE, Some(total));
        self.work
            .reserve((self.cells.len() * size_of::<IslandDiameter>()) as u64, "the diameters")?;
        let mut found = vec![IslandDiameter::default(); self.cells.len()];
        let measure = |measurer: &mut Measurer, island, in_pairs| {
            let question =
                Question { at_least: 0, wants_walk: !self.costs.counts_steps(), in_pairs };
            let found = self.measure(measurer, island, question, &mut |_, _, _| ())?;
            Ok(found.expect("no diameter is below 0").1)
        };
        let giant = self
            .islands()
            .find(|&island| 3 * self.effort(island) > 2 * total && self.is_paired(island));
        if let Some(island) = giant {
            found[island as usize - 1] = measure(&mut self.measurer(), island, true)?;
        }
        let mut rest = &mut found[..];
        let mut batches: Vec<_> = (self.batches(self.islands()))
            .map(|batch| {
                (batch.start as u32 + 1.., rest.split_off_mut(..batch.len()).unwrap_or_default())
            })
            .collect();
        // A batch ends with its largest island, if it has a large one. Those start first.
        batches.sort_by_cached_key(|(islands, found)| {
            Reverse(self.effort(islands.start + found.len() as u32 - 1))
        });
        self.work.map_with(
            batches,
            USUAL_SEARCHES * total,
            || (self.measurer(), KnownShapes::new(&self.costs)),
            |(measurer, shapes), (islands, found)| {
                let mut spared = 0;
                for (found, island) in
                    found.iter_mut().zip(islands).filter(|&(_, island)| Some(island) != giant)
                {
                    let mut is_known = true;
                    *found = shapes.diameter(self.members.of(island), || {
                        is_known = false;
                        measure(measurer, island, false)
                    })?;
                    spared += u64::from(is_known) * self.effort(island);
                }
                self.work.advance(spared);
                Ok(())
            },
        )?;
        Ok(found)
    }

    /// Measures an island and reports the progress: an ever smaller share of what is left with each
    /// search of a large one, as their number is unknown.
    fn measure(
        &self,
        measurer: &mut Measurer,
        island: u32,
        question: Question,
        observe: Observer,
    ) -> Result<Option<(Cost, IslandDiameter)>> {
        let (mut left, mut shares) = (self.effort(island), 4);
        let found = measurer.measure(
            self.members.of(island),
            question,
            &mut |linked, search, source| {
                if self.effort(island) > PAIRED_EFFORT.start {
                    self.work.advance(left / shares);
                    (left, shares) = (left - left / shares, shares + 1);
                }
                observe(linked, search, source);
            },
        )?;
        self.work.advance(left);
        Ok(found.map(|(cost, ends)| {
            let length = if question.wants_walk {
                self.costs.length_of_walk(&measurer.walk)
            } else {
                self.costs.length_of_cost(cost)
            };
            (cost, IslandDiameter { length, ends })
        }))
    }

    /// Cuts a list of islands into ranges worth a thread's while.
    fn batches(&self, islands: impl Iterator<Item = u32>) -> impl Iterator<Item = Range<usize>> {
        let (mut efforts, mut end) = (islands.map(|island| self.effort(island)), 0);
        std::iter::from_fn(move || {
            let (start, mut sum) = (end, 0);
            while sum < BATCH_EFFORT
                && let Some(effort) = efforts.next()
            {
                (sum, end) = (sum + effort, end + 1);
            }
            (start < end).then_some(start..end)
        })
    }

    fn measurer(&self) -> Measurer<'_> {
        Measurer::new(&self.costs, self.work)
    }

    fn islands(&self) -> impl Iterator<Item = u32> + use<> {
        (0..self.cells.len() as u32).map(|index| index + 1)
    }

    fn cells(&self, island: u32) -> u64 {
        self.cells[island as usize - 1]
    }

    /// Whether an island has the cells for a walk of this cost.
    fn can_reach(&self, island: u32, cost: Cost) -> bool {
        let reaches = |dearest| (self.cells(island) as Cost - 1).saturating_mul(dearest) >= cost;
        match self.costs.projected {
            Some(_) => {
                reaches(u32::MAX.into()) && reaches(self.costs.extremes(self.members.of(island)).1)
            }
            None => reaches(self.costs.dearest),
        }
    }

    fn is_paired(&self, island: u32) -> bool {
        PAIRED_EFFORT.contains(&self.effort(island)) && self.work.threads() > 1
    }

    fn effort(&self, island: u32) -> u64 {
        IslandSearch::effort(&self.costs, self.members.of(island).len() as u64, self.cells(island))
    }

    fn effort_of_all(&self, islands: impl Iterator<Item = u32>) -> u64 {
        islands.map(|island| self.effort(island)).sum()
    }
}

fn lock(leader: &Mutex<Leader>) -> MutexGuard<'_, Leader> {
    leader.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The leader's cost and island.
fn score(leader: &Leader) -> Option<(Cost, u32)> {
    leader.as_ref().map(|(cost, diameter)| (*cost, diameter.island))
}

/// The least cost with which `island` beats that score.
fn needed(score: Option<(Cost, u32)>, island: u32) -> Cost {
    score.map_or(0, |(cost, holder)| cost + Cost::from(island > holder))
}
