//! Corridors: the cells through which a link's two islands are joined nearly as cheaply as can be.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use super::{
    CostMap, ROUNDING,
    links::size,
    sources::{each_run_in_tile, paint_land},
};
use crate::{
    Cell, DistanceRows, DistanceType, Error, Link, Opt, Result, Run, message,
    search::fast::{CostTiles, Query},
};

/// Another island that one is linked to, the link's end on it, and its gap.
type Partner = (u32, Cell, f64);

/// What [`CostMap::corridors`] gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Corridors {
    /// In row-major order.
    pub cells: Vec<f32>,
    cols: usize,
}

impl DistanceRows for Corridors {
    fn distance_type(&self) -> DistanceType {
        DistanceType::F32
    }

    fn may_be_unreached(&self) -> bool {
        true
    }

    fn band_rows(&self) -> u32 {
        256
    }

    fn fill(&self, first_row: u32, bits: &mut [u32], _: Option<&mut [u32]>) -> Result<()> {
        let first = first_row as usize * self.cols;
        let cells = self.cells.get(first..first + bits.len());
        let cells = cells.ok_or_else(|| Error::wrong_call("the rows are off the map"))?;
        bits.copy_from_slice(bytemuck::cast_slice(cells));
        Ok(())
    }
}

impl CostMap {
    /// For each cell, the least over `links` of: the cost from one island, plus
    /// the cost from the other, less their gap. It is 0 on a cheapest route, and infinite where it
    /// would be above `slack`. The links are ones that [`links`](Self::links) gave.
    ///
    /// It takes two searches for each island that has a link to a larger one, over the cells that
    /// it reaches for that link's gap and the slack.
    pub fn corridors(&self, links: &[Link], slack: f64) -> Result<Corridors> {
        if slack.is_nan() || slack < 0.0 {
            return Err(Error::wrong_call(message![
                Opt::Slack,
                format!(" must be 0 or more, not {slack}")
            ]));
        }
        let is_here = |link: &Link| {
            link.ends.map(|end| self.islands.island_at(end)) == link.islands.map(Some)
        };
        if !links.iter().all(is_here) {
            return Err(Error::wrong_call("the links are not those of this map"));
        }
        let (grid, members) = (self.moves.grid, self.islands.members()?);
        let mut partners = HashMap::<u32, Vec<Partner>>::default();
        for link in links {
            let larger =
                usize::from(size(&members, link.islands[0]) < size(&members, link.islands[1]));
            let partner = (link.islands[larger], link.ends[larger], link.gap);
            partners.entry(link.islands[1 - larger]).or_default().push(partner);
        }
        let mut partners: Vec<_> = partners.into_iter().collect();
        partners.sort_unstable_by_key(|(island, _)| *island);

        self.work().reserve(4 * grid.cells(), "the corridors")?;
        let corridors = Mutex::new(vec![f32::INFINITY; grid.cells() as usize]);
        let searches = || [self.tracing_search(), self.tracing_search()];
        self.each_search(
            "finding corridors",
            partners,
            searches,
            |[out, back], (island, partners), alone| {
                let widest = partners.iter().map(|partner| partner.2).fold(0.0, f64::max);
                let allowed = slack + ROUNDING * (widest + slack) + f64::from(f32::MIN_POSITIVE);
                self.search_from(
                    out,
                    &members,
                    island,
                    widest * (1.0 + ROUNDING) + allowed,
                    alone,
                )?;
                self.search_back(out, back, &partners, [widest, allowed], alone)?;
                let (base, allowed) = (widest * (1.0 + ROUNDING), allowed.min(f64::MAX));
                for (corner, sums) in back.held() {
                    let Some(outward) = out.held_at(corner) else { continue };
                    let mut all = corridors.lock().unwrap_or_else(PoisonError::into_inner);
                    let rows = all.chunks_mut(grid.cols as usize).skip(corner.row as usize);
                    for (cells, (sums, outward)) in rows.zip(sums.0.iter().zip(&outward.0)) {
                        let cells = cells[corner.col as usize..].iter_mut();
                        for (least, (sum, outward)) in cells.zip(sums.iter().zip(outward)) {
                            let extra = sum + outward - base;
                            let rounded =
                                if extra < 1e-12 * base { 0.0 } else { extra.min(slack) as f32 };
                            *least = if extra <= allowed { least.min(rounded) } else { *least };
                        }
                    }
                }
                Ok(())
            },
        )?;
        let cells = corridors.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(Corridors { cells, cols: grid.cols as usize })
    }

    /// Searches from all of an island's partners at once, where the search `out` from the island
    /// leaves room. Each starts at what its gap falls short of a common base, just above the widest.
    fn search_back(
        &self,
        out: &CostTiles,
        back: &mut CostTiles,
        partners: &[Partner],
        [widest, allowed]: [f64; 2],
        alone: bool,
    ) -> Result<()> {
        let base = widest * (1.0 + ROUNDING);
        let starts: HashMap<u32, f64> = partners
            .iter()
            .map(|&(island, end, _)| (island, (base - out.sum(end)).max(0.0)))
            .collect();
        let (start, mut seeds) = (|island| starts.get(&island).copied(), Vec::new());
        for (corner, _) in out.held() {
            each_run_in_tile(&self.islands, corner, |row, cols, island| {
                let [first, end] = [cols.start, cols.end].map(|col| corner.col + col as u32);
                let run = Run { row: corner.row + row as u32, start: first, end };
                seeds.extend(start(island).map(|start| (run, start)));
            });
        }
        let sources = &|corner, sums: &mut _| paint_land(&self.islands, corner, sums, start);
        let estimate = &|corner| out.least(corner);
        let query = Query { sources, limit: base + allowed, goal: None, estimate, alone };
        back.run(seeds.into_iter(), query, self.work())
    }
}
