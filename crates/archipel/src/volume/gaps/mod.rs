//! Gaps between the islands of a volume, as geometry on their runs.
//!
//! Groups, ties and the spanning tree are those of a map; the boxes have a third axis.

mod metric;
mod searches;
mod tree;

use super::{Volume, norm::apart};
use crate::gaps::{Groups, join_clusters, keep_least, pair};
use crate::{Bridge, Cell, Connectivity, GapRule, Link, Links, Result};
use metric::GapMetric;
use tree::Tree;

impl Volume {
    /// The gap from each island to its nearest: see [`nearest_islands`](crate::nearest_islands).
    pub fn nearest_islands(&self, rule: GapRule) -> Result<Vec<Option<Link>>> {
        let (metric, groups) = (GapMetric::new(self, rule)?, Groups::of(&self.islands, rule));
        let floor = metric.floor(groups.abutting);
        let gaps = searches::nearest(&Tree::new(self, &groups)?, &metric, floor, groups.islands)?;
        Ok(gaps.iter().map(|gap| Some(metric.link(gap.as_ref()?))).collect())
    }

    /// The smallest gap between two islands: see [`bridge`](crate::bridge()).
    pub fn bridge(&self, rule: GapRule) -> Result<Option<Bridge>> {
        let (metric, groups) =
            (GapMetric::new(self, rule)?, Groups::of(&self.islands, rule).paired()?);
        let floor = metric.floor(groups.abutting);
        let gap = searches::nearest(&Tree::new(self, &groups)?, &metric, floor, 1)?[0];
        Ok(gap.map(|gap| {
            let Link { islands, gap: length, ends } = metric.link(&gap.ascending());
            Bridge { length, islands, ends, cells: self.line_between(ends) }
        }))
    }

    /// The gaps of chosen pairs of islands: see [`find_links`](crate::find_links).
    pub fn links(&self, rule: GapRule, which: Links) -> Result<Vec<Link>> {
        let (metric, groups) =
            (GapMetric::new(self, rule)?, Groups::of(&self.islands, rule).paired()?);
        let (which, floor) = (which.checked()?, metric.floor(groups.abutting));
        let mut tree = Tree::new(self, &groups)?;
        let mut gaps = match which {
            Links::Within(distance) => {
                searches::within(tree, &metric, metric.cost_within(distance))?
            }
            Links::Spanning => join_clusters(&self.islands, |merged, clusters| {
                if let Some(merged) = merged {
                    tree.reassign(|owner| merged[owner as usize]);
                }
                searches::nearest(&tree, &metric, floor, clusters)
            })?,
        };
        keep_least(&mut gaps, pair);
        Ok(gaps.into_iter().map(|gap| metric.link(&gap.ascending())).collect())
    }

    /// The fewest cells that join two others along the straight line, in order and without the two.
    fn line_between(&self, ends: [Cell; 2]) -> Vec<Cell> {
        let [from, to] = ends.map(|end| self.voxel(end));
        let [planes, rows, cols] = apart(from, to).map(u64::from);
        let by_faces = self.islands.grid().connectivity == Connectivity::Four;
        let moves = if by_faces { planes + rows + cols } else { planes.max(rows).max(cols) };
        let share = |made: u64, total: u64, of: u64| (made * total + of / 2) / of.max(1);
        let after = |made: u64| {
            let mut moved = [planes, rows, cols].map(|total| share(made, total, moves));
            if by_faces {
                moved[1] = share(made - moved[0], rows, rows + cols);
                moved[2] = made - moved[0] - moved[1];
            }
            self.cell_at([0, 1, 2].map(|axis| match moved[axis] as u32 {
                moved if from[axis] < to[axis] => from[axis] + moved,
                moved => from[axis] - moved,
            }))
        };
        (1..moves).map(after).collect()
    }
}
