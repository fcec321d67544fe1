//! `lockstep`: a queue per island, all moved one step a round.

use super::Answer;
use super::flood_fill::{Group, owned};
use super::search::Search;
use crate::Result;

/// Time and space are O(cells): a cell joins one queue, once.
pub(super) fn bridge(group: &Group, search: &mut Search) -> Result<Option<Answer>> {
    search.start(group.islands.iter().flat_map(|island| owned(&island.cells, island)));
    let mut fronts: Vec<_> = group.islands.iter().map(|island| island.cells.clone()).collect();
    let mut best = None;
    while best.is_none() && !fronts.is_empty() {
        // In round r, a front meets cells at distance r + 1 from islands that have had their turn,
        // and at distance r from any. So the first contact can be one too long: finish the round.
        for front in &mut fronts {
            let contacts = search.expand(front, |cell| group.is_sea(cell))?;
            search.keep_shorter(&mut best, &contacts);
        }
        search.end_level();
        fronts.retain(|front| !front.is_empty());
    }
    Ok(best)
}
