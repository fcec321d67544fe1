//! Numbering the islands, which every bridge method does first.

use super::board::Board;
use super::search::Search;
use super::trace::Trace;
use crate::{Result, Work};

pub(super) struct Island {
    pub number: u32,
    pub cells: Vec<usize>,
    /// The cells with a neighbour that is not on the island.
    pub shore: Vec<usize>,
}

/// Islands that a bridge may join. To them, any other land is sea.
pub(super) struct Group<'a> {
    board: &'a Board,
    /// `None` when any class will do.
    class: Option<u32>,
    pub islands: Vec<Island>,
}

impl Group<'_> {
    pub fn is_sea(&self, cell: usize) -> bool {
        let class = self.board.class(cell);
        self.class.map_or(class == 0, |own| class != own)
    }
}

/// Starts a search at each land cell that has no number yet. Returns the groups of two islands or more.
///
/// Time and space are O(cells). The visits are counted, but make no frames.
pub(super) fn number_islands<'a>(
    board: &'a Board,
    any_class: bool,
    work: &Work,
    trace: &mut Trace,
) -> Result<Vec<Group<'a>>> {
    let mut unwatched = Trace::new(None);
    let mut search = Search::new(board, work, &mut unwatched);
    let mut numbered = vec![false; board.size()];
    let mut groups: Vec<Group> = Vec::new();
    let mut number = 0;
    for first in board.land() {
        if numbered[first] {
            continue;
        }
        number += 1;
        let class = board.class(first);
        let mut island = Island { number, cells: Vec::new(), shore: Vec::new() };
        let mut front = search.start([(first, number)]);
        while !front.is_empty() {
            for &cell in &front {
                numbered[cell] = true;
                island.cells.push(cell);
                if board.neighbours(cell).any(|neighbour| board.class(neighbour) != class) {
                    island.shore.push(cell);
                }
            }
            search.step(&mut front, |cell| board.class(cell) == class)?;
        }
        // Classes are numbered in the order of their first islands.
        let group = if any_class { 0 } else { class as usize - 1 };
        if group == groups.len() {
            groups.push(Group { board, class: (!any_class).then_some(class), islands: Vec::new() });
        }
        groups[group].islands.push(island);
    }
    trace.cells_visited += unwatched.cells_visited;
    groups.retain(|group| group.islands.len() >= 2);
    Ok(groups)
}

/// Each of `cells` with this island as its owner.
pub(super) fn owned(cells: &[usize], island: &Island) -> impl Iterator<Item = (usize, u32)> {
    cells.iter().map(|&cell| (cell, island.number))
}
