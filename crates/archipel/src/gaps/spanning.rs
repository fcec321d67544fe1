//! The cheapest set of links that joins each group's islands.

use super::{Gap, GapMetric, RunTree, nearest_of_each};
use crate::{Islands, Result, Work, islands::Forest};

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

/// The links that [`merge_clusters`] finds, with the islands at their ends as their owners.
pub(crate) fn join_clusters(
    islands: &Islands,
    nearest: impl FnMut(Option<&[u32]>, u32) -> Result<Vec<Option<Gap>>>,
) -> Result<Vec<Gap>> {
    let mut links = merge_clusters(islands.count(), islands.work(), nearest)?;
    let island = |cell| islands.island_at(cell).expect("a gap ends on land");
    links.iter_mut().for_each(|gap| gap.owners = [gap.from(), gap.to].map(island));
    Ok(links)
}

/// A minimum spanning forest by Borůvka's method: in each round every cluster of joined islands
/// takes its shortest gap, which at least halves the clusters. `nearest` gives those gaps, and is
/// told what cluster each of the last round's became, and how many there now are. The links' owners
/// are the clusters of their rounds.
pub(crate) fn merge_clusters(
    count: u32,
    work: &Work,
    mut nearest: impl FnMut(Option<&[u32]>, u32) -> Result<Vec<Option<Gap>>>,
) -> Result<Vec<Gap>> {
    let (mut clusters, mut merged) = (count, None);
    // Each island has a best gap so far, a link and a place in the forest.
    work.reserve(128 * u64::from(clusters), "joining the islands")?;
    let mut links = Vec::with_capacity(clusters as usize);
    loop {
        let mut forest = Forest::new(clusters + 1);
        let before = links.len();
        for gap in nearest(merged.as_deref(), clusters)?.into_iter().flatten() {
            // Gaps that close a loop are all equally long, so any one of them may be left out.
            if forest.join(gap.owners[0], gap.owners[1]) {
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
