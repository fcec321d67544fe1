//! `all-pairs`: the definition, followed to the letter.

use super::Answer;
use super::board::Board;
use super::search::Search;
use crate::Result;

/// A search for each pair of land cells. Time is O(land³); space is O(cells).
pub(super) fn diameter(board: &Board, search: &mut Search) -> Result<Option<Answer>> {
    let land: Vec<usize> = board.land().collect();
    let mut best: Option<Answer> = None;
    for (index, &from) in land.iter().enumerate() {
        for &to in &land[index..] {
            let mut front = search.start([(from, board.labels[from])]);
            while !front.is_empty() && !search.has_reached(to) {
                search.step(&mut front, |cell| board.class(cell) == board.class(from))?;
            }
            if search.has_reached(to)
                && best.as_ref().is_none_or(|best| search.distance(to) > best.length)
            {
                best = Some(search.answer_to(to, search.distance(to)));
            }
        }
    }
    Ok(best)
}
