//! One island's diameter: which cells to search from, and when to stop.

use super::{candidates::Candidates, middle::Middle, pairs::PairSearch, rough::RoughCandidates};
use crate::{
    Cell, Result, Run, Work,
    search::{ACROSS, Cost, LinkedIsland, MoveCosts, RunCell, fast::IslandSearch, forward},
};

/// Called with each search and its source.
pub(super) type Observer<'a> = &'a mut dyn FnMut(&LinkedIsland, &IslandSearch, RunCell);

/// What is asked about an island.
#[derive(Clone, Copy)]
pub(super) struct Question {
    /// A cheaper diameter is of no interest.
    pub at_least: Cost,
    pub wants_walk: bool,
    /// Whether to run two searches at a time, on two threads.
    pub in_pairs: bool,
}

/// Two cells in row-major order, and the cost of the shortest walk between them.
#[derive(Clone, Copy, PartialEq)]
struct Pair {
    cost: Cost,
    ends: [RunCell; 2],
}

impl Pair {
    fn new(cost: Cost, one: RunCell, other: RunCell) -> Self {
        Self { cost, ends: [one.min(other), one.max(other)] }
    }

    fn beats(self, other: Self) -> bool {
        self.cost > other.cost || (self.cost == other.cost && self.ends < other.ends)
    }
}

/// Why a cell is searched from.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// To find an end, as from the island's first cell.
    Start,
    /// A likely end of the diameter.
    End,
    /// The middle of a long walk, which bounds the pairs on either side of it tightly.
    Middle,
}

/// Measures one island after another, in the same memory.
pub(super) struct Measurer<'a> {
    island: LinkedIsland<'a>,
    searches: [IslandSearch; 2],
    candidates: Candidates,
    sieve: PairSearch,
    work: &'a Work,
    /// The walk of the last answer, if one was wanted.
    pub walk: Vec<Cell>,
}

/// How far the measuring of an island has come.
struct State {
    question: Question,
    best: Pair,
    /// The pair that `Measurer::walk` joins.
    walked: Option<Pair>,
    next_end: Option<RunCell>,
    /// The cell with which `next_end` may beat the best pair.
    partner: Option<RunCell>,
    next_middle: Option<RunCell>,
    /// Costs are recorded from the first middle on, since earlier ones would drop few cells.
    bounding: bool,
    /// The candidates, for as long as they are too many to keep exact costs.
    rough: Option<RoughCandidates>,
    /// Sources that go before any other.
    planned: Vec<(RunCell, Role)>,
}

impl<'a> Measurer<'a> {
    pub fn new(costs: &'a MoveCosts, work: &'a Work) -> Self {
        Self {
            island: LinkedIsland::new(costs),
            searches: Default::default(),
            candidates: Candidates::default(),
            sieve: PairSearch::default(),
            work,
            walk: Vec::new(),
        }
    }

    /// The cost and ends of the diameter of the island with these runs, if it costs enough.
    pub fn measure(
        &mut self,
        runs: &[Run],
        question: Question,
        observe: Observer,
    ) -> Result<Option<(Cost, [Cell; 2])>> {
        self.island.load(runs, self.work)?;
        self.searches.iter_mut().for_each(IslandSearch::forget_island);
        self.candidates.restart(&self.island);
        let start = self.island.first_cell();
        let mut state = State {
            question,
            best: Pair::new(0, start, start),
            walked: None,
            next_end: None,
            partner: None,
            next_middle: None,
            bounding: false,
            rough: None,
            planned: Vec::new(),
        };
        let mut round = [Some((start, Role::Start)), None];
        while round[0].is_some() {
            self.search(runs, round.map(|source| Some(source?.0)), observe)?;
            for (lane, (source, role)) in round.into_iter().flatten().enumerate() {
                self.learn(&mut state, lane, source, role)?;
            }
            round = self.next_round(&mut state)?;
        }

        if state.best.cost < question.at_least {
            return Ok(None);
        }
        if self.island.is_full_band() {
            // Of the pairs that the best one stands for, the first starts in column 0.
            let first = RunCell { col: 0, ..state.best.ends[0] };
            self.search(runs, [Some(first), None], observe)?;
            if let Some((cost, last)) = self.searches[0].farthest(&self.island, self.work)? {
                state.best = Pair::new(cost, first, last);
            }
        }
        let Pair { cost, ends } = state.best;
        if question.wants_walk && state.walked != Some(state.best) {
            self.search(runs, [Some(ends[0]), None], observe)?;
            self.trace(0, state.best)?;
        }
        Ok(Some((cost, ends.map(|end| self.island.cell(end)))))
    }

    fn search(
        &mut self,
        runs: &[Run],
        sources: [Option<RunCell>; 2],
        observe: Observer,
    ) -> Result<()> {
        let (island, work) = (&self.island, self.work);
        if let [Some(only), None] = sources {
            self.searches[0].run((island, runs), only, work)?;
        } else {
            let both = self.searches.iter_mut().zip(sources.into_iter().flatten());
            work.map(both, u64::MAX, |(search, source)| search.run((island, runs), source, work))?;
        }
        for (search, source) in self.searches.iter().zip(sources.into_iter().flatten()) {
            observe(island, search, source);
        }
        Ok(())
    }

    /// Takes from a search all that is needed later.
    fn learn(&mut self, state: &mut State, lane: usize, source: RunCell, role: Role) -> Result<()> {
        let search = &mut self.searches[lane];
        let farthest = if state.bounding && state.rough.is_none() {
            search.farthest_among(&self.island, self.candidates.parts(), self.work)?
        } else {
            search.farthest(&self.island, self.work)?
        };
        let Some((reach, farthest)) = farthest else { return Ok(()) };
        let pair = Pair::new(reach, source, farthest);
        if pair.beats(state.best) {
            state.best = pair;
            // Among near ties, a long walk's end is the likeliest start of a longer one.
            state.planned.extend(state.rough.as_ref().map(|_| (farthest, Role::Start)));
        }
        let needed = state.best.cost.max(state.question.at_least);
        if role == Role::Middle && !std::mem::replace(&mut state.bounding, true) {
            // Even the middle is an end of a long walk, so few cells are not.
            let is_round = 10 * reach > 9 * needed && !self.island.is_full_band();
            if is_round && search.is_by_tiles() {
                state.rough = Some(RoughCandidates::new(&self.island, needed, self.work)?);
                state.planned.extend(
                    RoughCandidates::first_sources(&self.island).map(|cell| (cell, Role::Middle)),
                );
            }
        }
        match &mut state.rough {
            Some(rough) => rough.remove(source),
            None => self.candidates.remove(source),
        }
        if 2 * reach < needed {
            self.candidates.segments.clear();
        }
        state.next_end = Some(farthest);
        let mut middle = None;
        if role == Role::End && !self.candidates.segments.is_empty() {
            // The middle of the way to the partner settles that pair, if it is a long one.
            let partner = state
                .partner
                .filter(|&partner| 4 * search.cost(&self.island, partner) >= 3 * reach);
            for end in partner.into_iter().chain([farthest]) {
                let found = Middle::of(&self.island, search, [source, end], self.work)?;
                let is_known =
                    state.rough.as_ref().is_some_and(|rough| rough.sources.contains(&found.cell));
                if !is_known && !self.candidates.knows(found.cell) {
                    middle = Some(found);
                    break;
                }
            }
            state.next_middle = middle.map(|middle| middle.cell);
        }
        // Within about ten degrees of a pole.
        let across = self.island.costs.row(self.island.cell(source).row)[ACROSS];
        if 8 * across < self.island.costs.dearest && role == Role::Middle {
            self.candidates.stay_exact();
        }
        // Costs from a pole lie on few lines, and an end's would cut those into single cells.
        if let Some(rough) = &mut state.rough {
            if role == Role::Middle {
                rough.record(source, (&self.island, search), self.work)?;
            }
        } else if state.bounding && !middle.is_some_and(|middle| middle.at_pole) {
            self.candidates.record(
                source,
                (&self.island, search),
                needed - 1 - reach,
                self.work,
            )?;
        }
        // Tracing now, while the costs are at hand, usually saves a search at the end.
        let leads = state.best.ends[0] == source && state.best.cost == needed;
        if state.question.wants_walk && role == Role::End && leads {
            self.trace(lane, state.best)?;
            state.walked = Some(state.best);
        }
        Ok(())
    }

    /// The sources to search next: none once the best pair is proved.
    fn next_round(&mut self, state: &mut State) -> Result<[Option<(RunCell, Role)>; 2]> {
        if let Some(source) = state.planned.pop() {
            let second = state.planned.pop_if(|_| state.question.in_pairs);
            return Ok([Some(source), second]);
        } else if let Some(rough) = &mut state.rough {
            let open = rough.open_pair(state.best.cost.max(state.question.at_least), self.work)?;
            (state.next_end, state.partner) = open.map(|[end, partner]| (end, partner)).unzip();
            if open.is_none() {
                self.candidates.restart_with(rough.cells(), self.work)?;
                state.rough = None;
            }
        }
        if state.bounding && state.rough.is_none() {
            let (best, at_least) = (state.best, state.question.at_least);
            let (cost, ties_until) = if best.cost >= at_least {
                (best.cost, Some(best.ends[0]))
            } else {
                (at_least - 1, None)
            };
            let open = self.sieve.open_pair(&mut self.candidates, cost, ties_until, self.work)?;
            (state.next_end, state.partner) = open.map(|[end, partner]| (end, partner)).unzip();
        }
        if self.candidates.segments.is_empty() {
            return Ok([None, None]);
        }
        let end = state.next_end.map(|end| (end, Role::End));
        Ok(match state.next_middle.take() {
            Some(middle) => [Some((middle, Role::Middle)), end.filter(|_| state.question.in_pairs)],
            None => [end, None],
        })
    }

    /// Fills `walk` for a pair whose first end is the source of the search in `lane`.
    fn trace(&mut self, lane: usize, Pair { ends: [first, last], .. }: Pair) -> Result<()> {
        let back = self.searches[lane].walk_back(&self.island, [last, first]);
        self.walk = forward(back.map(|cell| self.island.cell(cell)), self.work)?;
        Ok(())
    }
}
