//! A map in tiles, measured by steps that can run on different machines.
//!
//! Every step is a pure function of values that `serde` can send, and the results equal those of
//! the whole map exactly, for any tiling. Scheduling is left to the caller.
//!
//! 1. Find each tile's [`Islands`], without wrap, and [`survey`](Tiling::survey) it.
//! 2. [`merge`](Tiling::merge) neighbouring [`Region`]s, in a tree, until one is left.
//! 3. Its [`Atlas`] numbers the islands, which is enough to [`paint`] each tile.
//! 4. For gaps, [`search`](Tiling::search) each tile's [`Runs`] alone. From those [`Findings`],
//!    [`Atlas::routes`] tells which tiles must send an [`Outbox`] of runs to which. Search those
//!    again with their visitors, and the atlas turns the merged findings into the answer.
//! 5. [Spanning links](Atlas::spanning) repeat that for ever fewer clusters, and a
//!    [distance map](Atlas::land_in_reach) takes the runs near each row of tiles.
//!
//! ```
//! use archipel::tiles::Tiling;
//! use archipel::{Cell, Connectivity, GapRule, Grid, Islands, Metric, Rules, Work};
//!
//! let grid = Grid { rows: 1, cols: 6, connectivity: Connectivity::Four, wrap: false };
//! let tiling = Tiling::new(grid, Metric::Steps, GapRule::default(), Work::default());
//! let west = Islands::from_cells(&[1u8, 0, 1], 3, &Rules::default())?;
//! let east = Islands::from_cells(&[1u8, 0, 1], 3, &Rules::default())?;
//! let regions = vec![
//!     tiling.survey(&west, Cell::new(0, 0), false)?,
//!     tiling.survey(&east, Cell::new(0, 3), false)?,
//! ];
//! let atlas = tiling.atlas(tiling.merge(vec![regions])?)?;
//! assert_eq!(atlas.count(), 3);
//! assert_eq!(atlas.numbers(Cell::new(0, 3)), [2, 3]);
//! # Ok::<(), archipel::Error>(())
//! ```

mod atlas;
mod by_class;
mod distance;
mod gather;
mod region;
mod routes;
mod search;
mod spanning;

pub use atlas::Atlas;
pub use by_class::Senders;
pub use gather::{Block, Gathered, ValuedRuns};
pub use region::Region;
pub use routes::{Dispatch, Route};
pub use search::{Findings, Outbox, Runs, Wanted};
pub use spanning::Questions;

use crate::{Error, GapRule, Grid, Islands, Metric, Result, Work, gaps::GapMetric};

/// The whole map's grid and how it is measured: what every step has to agree on.
#[derive(Clone, Debug)]
pub struct Tiling {
    grid: Grid,
    metric: Metric,
    rule: GapRule,
    work: Work,
}

impl Tiling {
    /// The steps for a map of this grid, each running on `work`.
    pub fn new(grid: Grid, metric: Metric, rule: GapRule, work: Work) -> Self {
        Self { grid, metric, rule, work }
    }

    /// How lengths are measured.
    pub fn metric(&self) -> &Metric {
        &self.metric
    }

    fn gap_metric(&self) -> Result<GapMetric<'_>> {
        GapMetric::new(&self.metric, self.rule, self.grid)
    }
}

/// Fills `labels` with a tile's cells as the whole map numbers them, given [`Atlas::numbers`].
pub fn paint(mut tile: Islands, numbers: &[u32], labels: &mut [u32]) -> Result<()> {
    check_numbers(numbers, tile.count() as usize)?;
    tile.renumber(numbers);
    tile.paint(0, labels)
}

fn check_numbers(numbers: &[u32], islands: usize) -> Result<()> {
    if numbers.len() == islands {
        return Ok(());
    }
    Err(Error::unusable("a tile's cells have changed since its islands were numbered"))
}
