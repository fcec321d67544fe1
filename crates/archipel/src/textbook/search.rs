//! The one breadth-first search that every method for the bridge and the diameter is built from.

use super::Answer;
use super::board::Board;
use super::trace::{Trace, Visit};
use crate::{Result, Work};

/// What a search knows of a cell that it has reached.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// Marks left by earlier searches are stale, so a new search clears nothing.
    search: u64,
    distance: u32,
    /// The island that the cell was reached from.
    owner: u32,
    /// The cell before it on the way there; for a start, the cell itself.
    parent: usize,
}

/// Two neighbouring cells that were reached from different islands.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// The sum of their distances, which is the length of the bridge through them.
    pub length: u32,
    cells: [usize; 2],
}

/// The queue is held by the caller, as a *front*: the cells at one distance from the starts.
pub(super) struct Search<'a, 'w> {
    board: &'a Board,
    work: &'a Work,
    trace: &'a mut Trace<'w>,
    marks: Vec<Mark>,
    number: u64,
}

impl<'a, 'w> Search<'a, 'w> {
    pub fn new(board: &'a Board, work: &'a Work, trace: &'a mut Trace<'w>) -> Self {
        Self { board, work, trace, marks: vec![Mark::default(); board.size()], number: 0 }
    }

    /// Forgets every mark and starts anew from these cells, each with its owner. Returns the first front.
    pub fn start(&mut self, starts: impl IntoIterator<Item = (usize, u32)>) -> Vec<usize> {
        self.number += 1;
        self.trace.begin_search();
        let mut front = Vec::new();
        for (cell, owner) in starts {
            self.reach(cell, Mark { search: self.number, distance: 0, owner, parent: cell });
            front.push(cell);
        }
        self.trace.end_level();
        front
    }

    /// Moves `front` one step, into the unreached cells that are `open`, and ends the level.
    pub fn step(
        &mut self,
        front: &mut Vec<usize>,
        open: impl Fn(usize) -> bool,
    ) -> Result<Vec<Contact>> {
        let contacts = self.expand(front, open)?;
        self.end_level();
        Ok(contacts)
    }

    /// Moves `front` one step, and returns its contacts with other owners in the order found.
    pub fn expand(
        &mut self,
        front: &mut Vec<usize>,
        open: impl Fn(usize) -> bool,
    ) -> Result<Vec<Contact>> {
        self.work.check()?;
        let (mut next, mut contacts) = (Vec::with_capacity(front.len() + 4), Vec::new());
        for &cell in front.iter() {
            let here = self.marks[cell];
            for neighbour in self.board.neighbours(cell) {
                let there = self.marks[neighbour];
                if there.search != self.number && open(neighbour) {
                    self.reach(
                        neighbour,
                        Mark { distance: here.distance + 1, parent: cell, ..here },
                    );
                    next.push(neighbour);
                } else if there.search == self.number && there.owner != here.owner {
                    contacts.push(Contact {
                        length: here.distance + there.distance,
                        cells: [cell, neighbour],
                    });
                }
            }
        }
        *front = next;
        Ok(contacts)
    }

    /// Ends a level, once every front has been expanded.
    pub fn end_level(&mut self) {
        self.trace.end_level();
    }

    fn reach(&mut self, cell: usize, mark: Mark) {
        self.marks[cell] = mark;
        let Mark { owner, distance, .. } = mark;
        self.trace.visit(|| Visit { cell: self.board.position(cell), owner, distance });
    }

    /// How far a reached cell is from the starts.
    pub fn distance(&self, cell: usize) -> u32 {
        self.marks[cell].distance
    }

    pub fn has_reached(&self, cell: usize) -> bool {
        self.marks[cell].search == self.number
    }

    /// The way from a start to the reached `cell`, as an answer of this length.
    pub fn answer_to(&self, cell: usize, length: u32) -> Answer {
        let mut route: Vec<_> = self.trail(cell).collect();
        route.reverse();
        Answer { length, route }
    }

    /// The bridge through the shortest of `contacts`, if it is shorter than `best`.
    pub fn keep_shorter(&self, best: &mut Option<Answer>, contacts: &[Contact]) {
        let Some(contact) = contacts.iter().min_by_key(|contact| contact.length) else { return };
        if best.as_ref().is_none_or(|best| contact.length < best.length) {
            let mut bridge = self.answer_to(contact.cells[0], contact.length);
            bridge.route.extend(self.trail(contact.cells[1]));
            *best = Some(bridge);
        }
    }

    /// From `cell` back to its start.
    fn trail(&self, cell: usize) -> impl Iterator<Item = crate::Cell> {
        let parent = |&cell: &usize| Some(self.marks[cell].parent).filter(|&parent| parent != cell);
        std::iter::successors(Some(cell), parent).map(|cell| self.board.position(cell))
    }
}
