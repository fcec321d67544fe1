//! Distance maps of a map in tiles: a row of tiles at a time, from the runs that can be nearest to it.

use std::ops::Range;

use super::{Atlas, Runs, Tiling};
use crate::{Cell, Error, Grid, Islands, Metric, Result, Run, Surface, gaps::Extent};

/// Room for the rounding of lengths, and for a distance map's own on the globe.
const SPARE: f64 = 1.01;

impl Atlas {
    /// For each row of tiles, its rows and the tiles whose land may be the nearest to one of its
    /// cells. Fails if the map has no land.
    pub fn land_in_reach(&self) -> Result<Vec<(Range<u32>, Vec<Cell>)>> {
        let a_land_cell = |(tile, parts): &(Extent, Range<usize>)| {
            let part = parts.clone().find(|&part| self.island_of_part[part] > 0)?;
            Some((*tile, self.parts[part].first))
        };
        let with_land: Vec<_> = self.tiles.iter().filter_map(a_land_cell).collect();
        if with_land.is_empty() {
            return Err(Error::unusable("the map has no land to measure distances to"));
        }
        let for_row = |tiles: &[(Extent, Range<usize>)]| {
            let Extent { top, bottom, .. } = tiles[0].0;
            let below = |tile: Extent| match (tile.bottom < top, tile.top > bottom) {
                (true, _) => self.tiling.length([tile.bottom, top], 0),
                (_, true) => self.tiling.length([bottom, tile.top], 0),
                _ => Some(0.0),
            };
            let mut near: Vec<_> = with_land
                .iter()
                .map(|&(tile, land)| (below(tile).unwrap_or(0.0), tile, land))
                .collect();
            near.sort_by(|a, b| a.0.total_cmp(&b.0));
            let reach_of = |tile: Extent| {
                let mut least = f64::INFINITY;
                for &(apart, _, land) in &near {
                    if apart > least {
                        break;
                    }
                    least = least.min(self.tiling.farthest(tile, land).unwrap_or(least));
                }
                least
            };
            let reach = SPARE * tiles.iter().map(|tile| reach_of(tile.0)).fold(0.0, f64::max);
            let in_reach =
                near.iter().take_while(|near| near.0 <= reach).map(|near| near.1.corner());
            Ok((top as u32..bottom as u32 + 1, in_reach.collect()))
        };
        let rows = self.tiles.chunk_by(|a, b| a.0.top == b.0.top);
        self.tiling.work.map(rows, 0, for_row)
    }
}

impl Tiling {
    /// The land of some tiles, each with its [numbers](Atlas::numbers), as islands from which the
    /// distances of `rows` can be taken, and the row of the map that they start at.
    pub fn land_around(
        &self,
        rows: Range<u32>,
        tiles: &[(Runs, Vec<u32>)],
    ) -> Result<(Islands, u32)> {
        let mut runs = Vec::new();
        for (tile, numbers) in tiles {
            self.work.reserve(32 * (runs.len() + tile.list.len()) as u64, "the land in reach")?;
            let placed = |(run, _): (crate::gaps::IslandRun, _)| {
                (Run { row: run.row, start: run.left, end: run.right + 1 }, run.owner)
            };
            runs.extend(tile.numbered(numbers)?.map(placed));
        }
        runs.sort_by_key(|(run, _)| (run.row, run.start));
        // Only a plane is the same wherever it is cut.
        let kept = match (&self.metric, runs.first().zip(runs.last())) {
            (Metric::Euclidean(ground), _)
                if !matches!(ground.surface(), Surface::Plane { .. }) =>
            {
                0..self.grid.rows
            }
            (_, Some((first, last))) => rows.start.min(first.0.row)..rows.end.max(last.0.row + 1),
            _ => rows,
        };
        runs.iter_mut().for_each(|(run, _)| run.row -= kept.start);
        let grid = Grid { rows: kept.len() as u32, ..self.grid };
        Ok((Islands::of_runs(grid, &runs, &self.work)?, kept.start))
    }

    /// The straight length between two rows, so many columns apart, where that is all it depends on.
    fn length(&self, [upper, lower]: [i32; 2], cols_apart: u32) -> Option<f64> {
        match &self.metric {
            Metric::Steps => {
                Some(self.grid.connectivity.steps(upper.abs_diff(lower), cols_apart).into())
            }
            Metric::Euclidean(ground) => {
                Some(ground.distance(upper as u32, lower as u32, cols_apart))
                    .filter(|length| !length.is_nan())
            }
        }
    }

    /// No cell of `tile` is farther than this from `land`: first along a column, then along its row.
    fn farthest(&self, tile: Extent, land: Cell) -> Option<f64> {
        let (row, offset) = (land.row as i32, |col: i32| col.abs_diff(land.col as i32));
        let down = self.length([tile.top, row], 0)?.max(self.length([tile.bottom, row], 0)?);
        Some(
            down + f64::from(offset(tile.left).max(offset(tile.right)))
                * self.length([row, row], 1)?
                * SPARE,
        )
    }
}
