//! How many cells a method would visit, worked out without running it.

use std::collections::HashMap;

use super::{Method, Question};
use crate::{GapRule, Islands, Metric, Result, island_table};

/// The searches that `bounds` makes of a large island, on an ordinary map.
const USUAL_SEARCHES: f64 = 10.0;

impl Method {
    /// Roughly how many cells [`run`](Self::run) would visit, and at least the cells that it must
    /// set up. It takes about as long as the engine.
    pub fn estimate_visits(self, islands: &Islands, question: Question) -> Result<f64> {
        let any_class = question.any_class;
        let (sizes, cells) = (sizes(islands), islands.grid().cells() as f64);
        let sum = |each: &dyn Fn(f64) -> f64| sizes.iter().copied().map(each).sum::<f64>();
        let land = sum(&|size| size);
        Ok(match self {
            Self::PerIsland => land + outward_searches(islands, any_class)?.max(cells),
            // For the two that stop early, this is the worst case.
            Self::Lockstep | Self::MultiSource | Self::Shoreline => {
                land + cells * groups(islands, any_class).max(1.0)
            }
            // A search for a cell of its own island stops halfway, on average.
            Self::AllPairs => sum(&|size| size * size * (land - size / 2.0) / 2.0).max(cells),
            Self::EveryCell => sum(&|size| size * size).max(cells),
            Self::BreadthFirst | Self::Layered | Self::Dijkstra | Self::AStar => {
                cells * f64::from(question.layers(islands.grid()))
            }
            Self::Bounds => USUAL_SEARCHES * sizes.iter().copied().fold(0.0, f64::max),
        })
    }
}

/// The cells of each island.
pub(super) fn sizes(islands: &Islands) -> Vec<f64> {
    let mut sizes = vec![0.0; islands.count() as usize];
    for (span, island) in (0..islands.grid().rows).flat_map(|row| islands.row(row).iter()) {
        sizes[island as usize - 1] += f64::from(span.end - span.start);
    }
    sizes
}

/// The number of classes that have two islands or more.
fn groups(islands: &Islands, any_class: bool) -> f64 {
    let mut members = HashMap::new();
    for island in 1..=islands.count() {
        *members.entry((!any_class).then(|| islands.class(island))).or_insert(0) += 1;
    }
    members.values().filter(|&&count| count >= 2).count() as f64
}

/// A search from an island covers the island, a strip as wide as its gap along its shore, and a
/// disc of that radius.
fn outward_searches(islands: &Islands, any_class: bool) -> Result<f64> {
    let table = island_table(islands, &Metric::Steps, GapRule { any_class, ..GapRule::default() })?;
    let [area, perimeter] = ["area", "perimeter"].map(|name| table.ints(name).unwrap_or_default());
    let gap = table.floats("gap").unwrap_or_default();
    let visits = (0..gap.len()).filter(|&row| !gap[row].is_nan()).map(|row| {
        let reach = gap[row] + 1.0;
        (area[row] as f64 + perimeter[row] as f64 * reach + 2.0 * reach * reach)
            .min(islands.grid().cells() as f64)
    });
    Ok(visits.sum())
}
