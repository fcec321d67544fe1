//! Which cell of a long walk to search from: one that many other long walks pass too.

use crate::{
    Result, Work,
    search::{ACROSS, Cost, LinkedIsland, RunCell, fast::IslandSearch},
    work::Pace,
};

/// A walk rounds a pole if it follows its narrowest row for one part in this many of the way round.
const ROUNDING_SHARE: usize = 8;
/// On a map that does not wrap, that row must also be this many times narrower than the widest.
const POLAR_NARROWING: Cost = 4;

/// The cell halfway along a walk.
///
/// On a globe, the walks between opposite cells share no halfway cell, but they crowd
/// together where they round a pole. The middle of such a walk is the cell halfway round.
#[derive(Clone, Copy)]
pub(super) struct Middle {
    pub cell: RunCell,
    pub at_pole: bool,
}

impl Middle {
    /// The middle of the walk from the source of `search` to an end. Time O(cells of the walk).
    pub fn of(
        island: &LinkedIsland,
        search: &IslandSearch,
        [source, end]: [RunCell; 2],
        work: &Work,
    ) -> Result<Self> {
        let (grid, whole) = (island.grid(), search.cost(island, end));
        let on_globe = island.costs.uniform().is_none() && island.costs.projected.is_none();
        let (mut halfway, mut narrowest, mut least_width) = (None, Vec::new(), Cost::MAX);
        let mut pace = Pace::default();
        for cell in search.walk_back(island, [end, source]) {
            pace.step(1, work)?;
            halfway = halfway.or_else(|| (2 * search.cost(island, cell) <= whole).then_some(cell));
            if on_globe {
                let width = island.costs.row(island.cell(cell).row)[ACROSS];
                if width < least_width {
                    narrowest.clear();
                    least_width = width;
                }
                narrowest.extend((width == least_width).then_some(cell));
            } else if halfway.is_some() {
                break;
            }
        }
        let is_polar = grid.wrap || least_width < island.costs.dearest / POLAR_NARROWING;
        let is_near = least_width < island.costs.dearest / 8
            && ![source, end].iter().any(|end| narrowest.contains(end));
        let at_pole =
            is_polar && (is_near || narrowest.len() > (grid.cols as usize / ROUNDING_SHARE).max(2));
        let cell = if at_pole { narrowest[narrowest.len() / 2] } else { halfway.unwrap_or(source) };
        Ok(Self { cell, at_pole })
    }
}
