//! The cheapest set of links that joins each group's islands.

use super::{Gap, GapMetric, RunTree, nearest_of_each};
use crate::{Islands, Result, islands::Forest};

/// The links of a minimum spanning forest.
pub(crate) fn spanning(
    mut run_tree: RunTree,
    metric: &GapMetric,
    islands: &Islands,
) -> Result<Vec<Gap>> {
    join_clusters(islands, |merged, clusters| {
        merged.map(|merged| run_tree.reassign(merged)).transpose()?;
        nearest_of_each(&run_tree, metric, clusters)
    })
}

/// A minimum spanning forest by Borůvka's method: in each round every cluster of joined islands
/// takes its shortest gap, which at least halves the clusters. `nearest` gives those gaps, and is
/// told what cluster each of the last round's became, and how many there now are.
pub(crate) fn join_clusters(
    islands: &Islands,
    mut nearest: impl FnMut(Option<&[u32]>, u32) -> Result<Vec<Option<Gap>>>,
) -> Result<Vec<Gap>> {
    let (mut clusters, mut merged) = (islands.count(), None);
    // Each island has a best gap so far, a link and a place in the forest.
    islands.work().reserve(128 * u64::from(clusters), "joining the islands")?;
    let mut links = Vec::with_capacity(clusters as usize);
    loop {
        let mut forest = Forest::new(clusters + 1);
        let before = links.len();
        for mut gap in nearest(merged.as_deref(), clusters)?.into_iter().flatten() {
            // Gaps that close a loop are all equally long, so any one of them may be left out.
            if forest.join(gap.owners[0], gap.owners[1]) {
                let island = |cell| islands.island_at(cell).expect("a gap ends on land");
                gap.owners = [gap.from(), gap.to].map(island);
                links.push(gap);
            }
        }
        clusters = forest.number() - 1;
        if links.len() == before || clusters == 1 {
            return Ok(links);
        }
        merged = Some(forest.0);
    }
}
