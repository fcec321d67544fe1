//! Which cell of a long walk to search from: one that many other long walks pass too.

use crate::{
    Result, Work,
    search::{Cost, IslandSearch, Spot, Terrain},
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
    pub spot: Spot,
    pub at_pole: bool,
}

impl Middle {
    /// The middle of the walk from the source of `search` to an end. Time O(cells of the walk).
    pub fn of(
        terrain: &Terrain,
        search: &IslandSearch,
        [source, end]: [Spot; 2],
        work: &Work,
    ) -> Result<Self> {
        let (grid, whole) = (terrain.grid(), search.cost(end));
        let on_globe = terrain.costs.uniform().is_none();
        let (mut halfway, mut narrowest, mut least_width) = (None, Vec::new(), Cost::MAX);
        let mut pace = Pace::default();
        for (spot, left) in search.walk_back(terrain, end, source) {
            pace.step(1, work)?;
            halfway = halfway.or((2 * left <= whole).then_some(spot));
            if on_globe {
                let width = terrain.costs.row(terrain.cell(spot).row).across;
                if width < least_width {
                    narrowest.clear();
                    least_width = width;
                }
                narrowest.extend((width == least_width).then_some(spot));
            } else if halfway.is_some() {
                break;
            }
        }
        let is_polar = grid.wrap || least_width < terrain.costs.dearest() / POLAR_NARROWING;
        let at_pole = is_polar && narrowest.len() > (grid.cols as usize / ROUNDING_SHARE).max(2);
        let spot = if at_pole { narrowest[narrowest.len() / 2] } else { halfway.unwrap_or(source) };
        Ok(Self { spot, at_pole })
    }
}
