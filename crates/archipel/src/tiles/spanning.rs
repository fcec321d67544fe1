//! The spanning links of a map in tiles, by the same rounds as on one machine.

use super::{Atlas, Findings, Runs};
use crate::{Cell, Result, gaps::merge_clusters};

/// For some tiles, the cells whose islands are wanted.
pub type Questions = Vec<(Cell, Vec<Cell>)>;

impl Atlas {
    /// The findings of the cheapest links that join each class.
    ///
    /// `nearest` settles [`Wanted::Nearest`](super::Wanted) for an atlas whose islands are the
    /// clusters joined so far. `look_up` puts each tile's question to [`Runs::islands_at`].
    pub fn spanning(
        &self,
        nearest: impl Fn(&Self) -> Result<Findings>,
        look_up: impl Fn(&Questions) -> Result<Vec<Vec<u32>>>,
    ) -> Result<Findings> {
        self.groups().paired()?;
        let mut clusters = self.clone();
        clusters.tiling.rule.same_class = true;
        let mut gaps = merge_clusters(self.count(), &self.tiling.work, |merged, count| {
            if let Some(merged) = merged {
                let mut members = vec![0; count as usize];
                (1..).zip(&merged[1..]).for_each(|(old, &new)| members[new as usize - 1] = old);
                clusters.renumber(clusters.numbering.picked(members.into_iter()), &merged[1..]);
            }
            Ok(nearest(&clusters)?.of_each(count))
        })?;

        let mut ends: Vec<_> = (gaps.iter().enumerate())
            .flat_map(|(link, gap)| [(gap.from(), link, 0), (gap.to, link, 1)])
            .map(|end| (self.tile_at(end.0), end))
            .collect();
        ends.sort_unstable();
        let question = |ends: &[(Cell, (Cell, usize, usize))]| {
            (ends[0].0, ends.iter().map(|end| end.1.0).collect())
        };
        let islands = look_up(&ends.chunk_by(|a, b| a.0 == b.0).map(question).collect())?;
        for (&(_, (_, link, end)), &island) in ends.iter().zip(islands.iter().flatten()) {
            gaps[link].owners[end] = island;
        }
        Ok(Findings { gaps })
    }

    /// The top left cell of the tile that holds `cell`, where tiles lie in rows and columns.
    fn tile_at(&self, cell: Cell) -> Cell {
        let is_before = |(tile, _): &(crate::gaps::Extent, _)| {
            tile.bottom < cell.row as i32
                || (tile.top <= cell.row as i32 && tile.right < cell.col as i32)
        };
        self.tiles[self.tiles.partition_point(is_before)].0.corner()
    }
}

impl Runs {
    /// The island at each of these land cells, given the tile's [numbers](Atlas::numbers).
    pub fn islands_at(&self, numbers: &[u32], cells: &[Cell]) -> Vec<u32> {
        let island = |cell: &Cell| {
            let run = self.list.partition_point(|run| (run.row, run.right) < (cell.row, cell.col));
            self.list
                .get(run)
                .and_then(|run| numbers.get(run.owner as usize - 1))
                .copied()
                .unwrap_or(0)
        };
        cells.iter().map(island).collect()
    }
}
