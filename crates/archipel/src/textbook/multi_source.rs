//! `multi-source`: one queue that starts with all the land, and floods the whole sea.

use super::Answer;
use super::flood_fill::{Group, owned};
use super::search::Search;
use crate::Result;

/// Each sea cell ends up owned by its nearest island. Somewhere along the shortest bridge the owner
/// changes, and the two distances there add up to its length.
///
/// Time and space are O(cells).
pub(super) fn bridge(group: &Group, search: &mut Search) -> Result<Option<Answer>> {
    let mut front =
        search.start(group.islands.iter().flat_map(|island| owned(&island.cells, island)));
    let mut best = None;
    while !front.is_empty() {
        let contacts = search.step(&mut front, |cell| group.is_sea(cell))?;
        search.keep_shorter(&mut best, &contacts);
    }
    Ok(best)
}
