//! `every-cell`: one search gives a cell's distance to all the others.

use super::Answer;
use super::board::Board;
use super::search::Search;
use crate::Result;

/// A search from each land cell, keeping the farthest distance. Time is O(land²); space is O(cells).
pub(super) fn diameter(board: &Board, search: &mut Search) -> Result<Option<Answer>> {
    let mut best: Option<Answer> = None;
    for from in board.land() {
        let mut front = search.start([(from, board.labels[from])]);
        let mut farthest = from;
        while let Some(&cell) = front.first() {
            farthest = cell;
            search.step(&mut front, |cell| board.class(cell) == board.class(from))?;
        }
        let length = search.distance(farthest);
        if best.as_ref().is_none_or(|best| length > best.length) {
            best = Some(search.answer_to(farthest, length));
        }
    }
    Ok(best)
}
