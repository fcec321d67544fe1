//! Which tiles need to see each other's runs.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Atlas, Findings, Wanted, region::Part};
use crate::{
    Cell, Result,
    gaps::{
        Bounds, Entry, Extent, GapMetric, Groups, IslandRun, MIXED, Node, RunTree, Tree, Visitor,
        limit, nearest_of_each,
    },
    simd::vectorized,
};

/// One tile's runs, bound for other tiles.
#[derive(Clone, Debug)]
pub struct Route {
    /// The top left cell of the tile that sends.
    pub from: Cell,
    /// Those of the tiles that must get its [`Outbox`](super::Outbox).
    pub to: Vec<Cell>,
    /// What to put in it.
    pub dispatch: Dispatch,
}

/// Which of a tile's runs to send.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dispatch {
    /// For each of the tile's islands that sends any, the most that a gap from it may cost.
    pub(super) reaches: Vec<Option<f64>>,
    pub(super) targets: Vec<Extent>,
}

impl Atlas {
    /// The exchanges that settle `wanted`, given what the tiles have found alone.
    ///
    /// An island's runs go only to the tiles where another of its group may lie within the best
    /// gap known for it, so they seldom travel beyond the next tile, yet go as far as they must.
    pub fn routes(&self, wanted: Wanted, alone: &Findings) -> Result<Vec<Route>> {
        let (gap_metric, groups, tallies) =
            (self.tiling.gap_metric()?, self.groups(), self.part_tallies()?);
        let reaches = self.reaches(wanted, alone, &gap_metric, &groups)?;

        // A leaf for each group in each tile.
        let (mut entries, mut tile_of_leaf) = (Vec::<Entry>::new(), Vec::new());
        let (mut latest_leaf, mut leaf_of_part) =
            (vec![None; groups.count as usize], vec![None; tallies.len()]);
        for (tile, (place, parts)) in self.tiles.iter().enumerate() {
            let first_leaf = entries.len() as u32;
            for part in parts.clone() {
                let (extent, owner) = (tallies[part].extent, self.island_of_part[part]);
                let Some(group) =
                    (owner > 0 && groups.count > 0).then(|| groups.get(owner)).flatten()
                else {
                    continue;
                };
                let leaf = latest_leaf[group as usize]
                    .filter(|&leaf| leaf >= first_leaf)
                    .unwrap_or_else(|| {
                        let leaf = entries.len() as u32;
                        entries.push(Entry {
                            extent,
                            owner,
                            group,
                            subtree: 0,
                            tier: place.top as u32,
                            leaf,
                        });
                        tile_of_leaf.push(tile);
                        leaf
                    });
                (latest_leaf[group as usize], leaf_of_part[part]) = (Some(leaf), Some(leaf));
                let entry = &mut entries[leaf as usize];
                entry.extent = entry.extent.union(extent);
                entry.owner = if entry.owner == owner { owner } else { MIXED };
            }
        }
        let placed = entries.iter().filter(|_| gap_metric.placing().is_some());
        let balls: Vec<_> = placed.map(|entry| gap_metric.bounds(entry.extent).ball).collect();
        entries.sort_by_key(|entry| entry.group);
        let (tree, mut stack) = (Tree::new(&entries, &balls), Vec::new());

        let mut routes = Vec::new();
        for (tile, (place, parts)) in self.tiles.iter().enumerate() {
            self.tiling.work.check()?;
            let mut targets = BTreeSet::new();
            let reach_if_sent = |part: usize| {
                let leaf = leaf_of_part[part]?;
                let (extent, owner) = (tallies[part].extent, self.island_of_part[part]);
                let reach = reaches[owner as usize - 1];
                let mut in_reach = LeavesInReach {
                    gap_metric: &gap_metric,
                    from: gap_metric.bounds(extent),
                    owner,
                    reach,
                    leaves: Vec::new(),
                };
                vectorized!(simd => tree.walk(simd, leaf, 1, &gap_metric, &mut stack, &mut in_reach));
                let mut others = in_reach
                    .leaves
                    .iter()
                    .map(|&leaf| tile_of_leaf[leaf as usize])
                    .filter(|&other| other != tile)
                    .peekable();
                others.peek()?;
                targets.extend(others);
                Some(reach)
            };
            let reaches = parts.clone().map(reach_if_sent).collect();
            let targets: Vec<Extent> = targets.into_iter().map(|tile| self.tiles[tile].0).collect();
            if !targets.is_empty() {
                let to = targets.iter().map(Extent::corner).collect();
                routes.push(Route {
                    from: place.corner(),
                    to,
                    dispatch: Dispatch { reaches, targets },
                });
            }
        }
        Ok(routes)
    }

    /// For each island, a cost that no wanted gap from it exceeds.
    fn reaches(
        &self,
        wanted: Wanted,
        alone: &Findings,
        gap_metric: &GapMetric,
        groups: &Groups,
    ) -> Result<Vec<f64>> {
        let count = self.count() as usize;
        if let Wanted::Within(distance) = wanted {
            return Ok(vec![gap_metric.cost_within(distance); count]);
        }
        // The gaps between the parts' first cells give a bound to islands alone in their tiles.
        let first_cell = |(part, &owner): (&Part, &u32)| IslandRun {
            row: part.first.row,
            left: part.first.col,
            right: part.first.col,
            owner,
        };
        let mut cells: Vec<IslandRun> = self
            .parts
            .iter()
            .zip(&self.island_of_part)
            .filter(|part| *part.1 > 0)
            .map(first_cell)
            .collect();
        cells.sort_by_key(|cell| (cell.row, cell.left));
        let run_tree = RunTree::from_runs(&cells, groups, gap_metric.placing(), &self.tiling.work)?;
        let rough = nearest_of_each(&run_tree, gap_metric, self.count())?;

        let mut reaches = vec![f64::INFINITY; count];
        for gap in rough.iter().flatten().chain(&alone.gaps) {
            let reach = &mut reaches[gap.owners[0] as usize - 1];
            *reach = gap.cost().min(*reach);
        }
        if wanted == Wanted::Bridge {
            let least = reaches.iter().copied().fold(f64::INFINITY, f64::min);
            reaches.fill(least);
        }
        Ok(reaches)
    }
}

/// Looks for the leaves that may hold another island within reach of one part.
struct LeavesInReach<'a> {
    gap_metric: &'a GapMetric<'a>,
    from: Bounds,
    owner: u32,
    reach: f64,
    leaves: Vec<u32>,
}

impl Visitor for LeavesInReach<'_> {
    fn enter(&mut self, node: &Node, bounds: Bounds, _: u64) -> u64 {
        (node.owner != self.owner && self.gap_metric.bound_between(self.from, bounds) <= self.reach)
            .into()
    }

    fn visit(&mut self, leaf: u32, _: u64) {
        self.leaves.push(leaf);
    }

    fn limit(&self) -> f32 {
        limit(self.reach)
    }
}
