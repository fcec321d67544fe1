//! What the searches for a path walk through: states, each a cell and the cells crossed so far.
//!
//! With one mark for each cell, a walk that arrives first but has used up its crossings would block
//! a later one that has not. So each number of crossings has a copy of the map: a *layer*.

use super::board::Board;
use super::trace::{Trace, Visit};
use super::{Answer, Question};
use crate::{Result, Work};

/// A state's mark, and its entries in a queue, take at most this many bytes.
const BYTES_PER_STATE: u64 = 64;

/// A state is its index, `crossed * cells + cell`.
pub(super) struct Maze<'a> {
    board: &'a Board,
    ends: [usize; 2],
    layers: usize,
    /// Each settled state's distance, and the state before it; for the start, itself.
    settled: Vec<Option<(u32, usize)>>,
}

impl<'a> Maze<'a> {
    pub fn new(board: &'a Board, question: Question, work: &Work) -> Result<Self> {
        let layers = question.layers(board.grid);
        let states = u64::from(layers).saturating_mul(board.size() as u64);
        work.reserve(states.saturating_mul(BYTES_PER_STATE), "a textbook method")?;
        let ends = question.ends(board.grid)?.map(|end| board.index(end));
        Ok(Self { board, ends, layers: layers as usize, settled: vec![None; states as usize] })
    }

    /// The first state, unless the start is off land and nothing may be crossed.
    pub fn start(&self) -> Option<usize> {
        self.enter(0, self.ends[0])
    }

    pub fn is_goal(&self, state: usize) -> bool {
        state % self.board.size() == self.ends[1]
    }

    /// The states one step on.
    pub fn neighbours(&self, state: usize) -> Vec<usize> {
        let (crossed, cell) = (state / self.board.size(), state % self.board.size());
        self.board.neighbours(cell).filter_map(|next| self.enter(crossed, next)).collect()
    }

    fn enter(&self, crossed: usize, cell: usize) -> Option<usize> {
        let crossed = crossed + usize::from(self.board.class(cell) == 0);
        (crossed < self.layers).then(|| crossed * self.board.size() + cell)
    }

    /// The steps to the goal if nothing were in the way.
    pub fn straight_steps(&self, state: usize) -> u32 {
        let [from, to] =
            [state % self.board.size(), self.ends[1]].map(|at| self.board.position(at));
        let across = self.board.grid.col_offset(from.col, to.col).unsigned_abs() as u32;
        self.board.grid.connectivity.steps(from.row.abs_diff(to.row), across)
    }

    pub fn is_settled(&self, state: usize) -> bool {
        self.settled[state].is_some()
    }

    /// Records that no walk to a state is shorter than this one, which counts as a visit.
    pub fn settle(&mut self, state: usize, distance: u32, parent: usize, trace: &mut Trace) {
        self.settled[state] = Some((distance, parent));
        let (crossed, cell) = (state / self.board.size(), state % self.board.size());
        trace.visit(|| Visit {
            cell: self.board.position(cell),
            owner: crossed as u32 + 1,
            distance,
        });
    }

    /// The walk to a settled state.
    pub fn answer_to(&self, state: usize) -> Answer {
        let parent =
            |&state: &usize| Some(self.settled[state]?.1).filter(|&parent| parent != state);
        let states = std::iter::successors(Some(state), parent);
        let mut route: Vec<_> =
            states.map(|at| self.board.position(at % self.board.size())).collect();
        route.reverse();
        Answer { length: route.len() as u32 - 1, route }
    }
}
