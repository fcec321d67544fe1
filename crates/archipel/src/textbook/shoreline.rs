//! `shoreline`: one queue that starts with the shores, and stops as soon as it can.

use super::Answer;
use super::flood_fill::{Group, owned};
use super::search::Search;
use crate::Result;

/// After the numbering, time is O(shore cells + sea within half a bridge of them). Space is O(cells).
pub(super) fn bridge(group: &Group, search: &mut Search) -> Result<Option<Answer>> {
    let mut front =
        search.start(group.islands.iter().flat_map(|island| owned(&island.shore, island)));
    let mut best: Option<Answer> = None;
    while let Some(&cell) = front.first() {
        // Every contact still to be found joins two cells that are at least this far out.
        let shortest_possible = 2 * search.distance(cell);
        if best.as_ref().is_some_and(|best| best.length <= shortest_possible) {
            break;
        }
        let contacts = search.step(&mut front, |cell| group.is_sea(cell))?;
        search.keep_shorter(&mut best, &contacts);
    }
    Ok(best)
}
