//! `bounds`: the engine's own method, watched at work.
//!
//! If the farthest cell from `v` is `e` steps away, no cell is farther than `e + d(v, w)` from `w`.
//! A cell whose bound is no more than the best walk found need never be searched from.

use super::Answer;
use super::trace::{Trace, Visit};
use crate::{Islands, Metric, Result, diameter_observed};

/// A few searches on most maps, and at worst one from each cell.
pub(super) fn diameter(islands: &Islands, trace: &mut Trace) -> Result<Option<Answer>> {
    let longest = diameter_observed(islands, &Metric::Steps, |mut search| {
        let owner = islands.island_at(search.source).unwrap_or_default();
        // The engine moves along whole runs. Sorting by distance gives the levels of a plain search.
        if trace.is_watched() {
            search.reached.sort_by(|a, b| a.1.total_cmp(&b.1));
        }
        trace.begin_search();
        for level in search.reached.chunk_by(|a, b| a.1 == b.1) {
            level.iter().for_each(|&(cell, steps)| {
                trace.visit(|| Visit { cell, owner, distance: steps as u32 })
            });
            trace.end_level();
        }
    })?;
    Ok(longest.map(|longest| Answer { length: longest.length as u32, route: longest.cells }))
}
