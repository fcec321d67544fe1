//! `per-island`: search outward from each island in turn, until another is met.

use super::Answer;
use super::flood_fill::{Group, owned};
use super::search::Search;
use crate::Result;

/// Time is O(islands × cells), since each search may cross the same sea again. Space is O(cells).
pub(super) fn bridge(group: &Group, search: &mut Search) -> Result<Option<Answer>> {
    let mut best: Option<Answer> = None;
    for island in &group.islands {
        let mut front = search.start(owned(&island.cells, island));
        while !front.is_empty() {
            search.step(&mut front, |_| true)?;
            // The island's own cells were all starts, so any land reached now is another's.
            if let Some(&landing) = front.iter().find(|&&cell| !group.is_sea(cell)) {
                let length = search.distance(landing) - 1;
                if best.as_ref().is_none_or(|best| length < best.length) {
                    best = Some(search.answer_to(landing, length));
                }
                break;
            }
        }
    }
    Ok(best)
}
