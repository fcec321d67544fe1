//! The whole map's islands, put together from their parts, and the answers made from them.

use std::{ops::Range, sync::Arc};

use foldhash::HashMap;

use super::{Findings, Region, Tiling, region::Part};
use crate::{
    Bridge, Cell, Error, Link, Numbering, Result, Shape, Table,
    gaps::{Extent, Groups},
    islands::number_objects,
    measure::{Cover, Tally, has_area, links_of, shapes_of},
};

/// Which island each tile's islands are parts of. Its size follows the number of those parts.
#[derive(Clone, Debug)]
pub struct Atlas {
    pub(super) tiling: Tiling,
    /// Each tile with its parts, in row-major order.
    pub(super) tiles: Vec<(Extent, Range<usize>)>,
    pub(super) parts: Arc<[Part]>,
    tallies: Arc<[Tally]>,
    /// 0 for a part that is left out.
    pub(super) island_of_part: Vec<u32>,
    pub(super) numbering: Numbering,
}

impl Tiling {
    /// Numbers the islands of the region that covers the whole map.
    pub fn atlas(&self, mut whole: Region) -> Result<Atlas> {
        let (bottom, right) = (self.grid.rows as i32 - 1, self.grid.cols as i32 - 1);
        if whole.extent != (Extent { top: 0, bottom, left: 0, right }) {
            return Err(Error::wrong_call("the region is not the whole map"));
        }
        if self.grid.wrap {
            self.wrap_round(&mut whole);
        }
        let Region { tiles, parts, tallies, mut forest, .. } = whole;

        // Within a tile the parts are already in order, which a merge sort makes use of.
        let mut in_order: Vec<u32> = (0..parts.len() as u32).collect();
        in_order.sort_by_key(|&part| parts[part as usize].first);
        let (mut island_of_set, mut classes) = (vec![0; forest.number() as usize], Vec::new());
        for part in in_order {
            let island = &mut island_of_set[forest.0[part as usize] as usize];
            if *island == 0 {
                classes.push(parts[part as usize].class);
                *island = classes.len() as u32;
            }
        }
        let island_of_part = forest.0.iter().map(|&set| island_of_set[set as usize]).collect();

        let mut end = 0;
        let with_parts = |(extent, count): (Extent, u32)| {
            end += count as usize;
            (extent, end - count as usize..end)
        };
        let mut tiles: Vec<_> = tiles.into_iter().map(with_parts).collect();
        tiles.sort_unstable_by_key(|(extent, _)| extent.corner());
        let numbering = Numbering::of_classes(&classes);
        Ok(Atlas {
            tiling: self.clone(),
            tiles,
            parts: parts.into(),
            tallies: tallies.into(),
            island_of_part,
            numbering,
        })
    }
}

impl Atlas {
    /// The number of islands.
    pub fn count(&self) -> u32 {
        self.numbering.count()
    }

    /// Each island's class, and the number that users know it by.
    pub fn numbering(&self) -> &Numbering {
        &self.numbering
    }

    /// Makes all the islands of each class one object, as [`Islands::into_objects`](crate::Islands::into_objects) does.
    pub fn into_objects(mut self) -> Result<Self> {
        let (numbering, objects) = number_objects(&self.numbering)?;
        self.renumber(numbering, &objects);
        Ok(self)
    }

    /// Leaves out the small islands, as [`with_min_area`](crate::with_min_area) does. `least` is
    /// in cells, or else in the metric's unit.
    pub fn with_min_area(mut self, least: f64, in_cells: bool) -> Result<Self> {
        self.tiling.rule.same_class |= !self.numbering.looks_like_labels();
        let (mut kept, mut numbers) = (Vec::new(), Vec::new());
        for (island, shape) in (1..).zip(self.shapes()?) {
            let stays = has_area(if in_cells { shape.cells as f64 } else { shape.area }, least);
            kept.extend(stays.then_some(island));
            numbers.push(if stays { kept.len() as u32 } else { 0 });
        }
        let of_kept =
            |pieces: &[u32]| kept.iter().map(|&island| pieces[island as usize - 1]).collect();
        let pieces = self.numbering.pieces().map(of_kept);
        self.renumber(Numbering { pieces, ..self.numbering.picked(kept.into_iter()) }, &numbers);
        Ok(self)
    }

    /// Calls island `n` `numbers[n - 1]`, where 0 leaves it out.
    pub(super) fn renumber(&mut self, numbering: Numbering, numbers: &[u32]) {
        for island in self.island_of_part.iter_mut().filter(|island| **island > 0) {
            *island = numbers[*island as usize - 1];
        }
        self.numbering = numbering;
    }

    /// The whole map's number for each island of the tile at `origin`, or 0 for one that is left out.
    pub fn numbers(&self, origin: Cell) -> &[u32] {
        let tile = self.tiles.binary_search_by_key(&origin, |(extent, _)| extent.corner());
        tile.map_or(&[], |tile| &self.island_of_part[self.tiles[tile].1.clone()])
    }

    /// What [`bridge`](crate::bridge) gives, from the findings of [`Wanted::Bridge`](super::Wanted).
    pub fn bridge(&self, findings: &Findings) -> Result<Option<Bridge>> {
        self.groups().paired()?;
        let gap_metric = self.tiling.gap_metric()?;
        let bridge = |&gap| Bridge::new(gap, &gap_metric, self.tiling.grid, &self.tiling.work);
        findings.gaps.iter().min().map(bridge).transpose()
    }

    /// What [`links`](crate::links) gives, from the findings of [`Wanted::Within`](super::Wanted).
    pub fn links(&self, findings: Findings) -> Result<Table> {
        Table::of_links(&self.numbering, &self.find_links(findings)?, &self.tiling.work)
    }

    /// The same, as [`find_links`](crate::find_links) gives them.
    pub fn find_links(&self, findings: Findings) -> Result<Vec<Link>> {
        self.groups().paired()?;
        Ok(links_of(findings.gaps, &self.tiling.gap_metric()?))
    }

    /// What [`island_table`](crate::island_table) gives, from the findings of
    /// [`Wanted::Nearest`](super::Wanted).
    pub fn island_table(&self, findings: &Findings) -> Result<Table> {
        let (Tiling { metric, work, .. }, gap_metric) = (&self.tiling, self.tiling.gap_metric()?);
        let mut table = Table::of_shapes(&self.numbering, &self.shapes()?, metric, work)?;
        let note = self.groups().refusal();
        let link = |gap: Option<_>| Some(Link::of(&gap.filter(|_| note.is_none())?, &gap_metric));
        let nearest: Vec<_> = findings.of_each(self.count()).into_iter().map(link).collect();
        table.add_nearest(&self.numbering, &nearest, work)?;
        Ok(Table { note, ..table })
    }

    /// What [`shapes`](crate::shapes) gives.
    pub fn shapes(&self) -> Result<Vec<Shape>> {
        let Tiling { grid, metric, .. } = &self.tiling;
        let of_parts = self.part_tallies()?;
        let parts = || {
            (self.island_of_part.iter().zip(of_parts))
                .filter_map(|(&island, part)| Some(((island as usize).checked_sub(1)?, part)))
        };
        let mut tallies = vec![Tally::EMPTY; self.count() as usize];
        parts().for_each(|(island, part)| tallies[island].add(part));
        let mut covers = HashMap::<usize, Cover>::default();
        for (island, part) in parts()
            .filter(|&(island, _)| grid.wrap && tallies[island].reaches_both_edges(grid.cols))
        {
            covers.entry(island).or_default().add(
                part.extent.left as u32,
                part.extent.right as u32 + 1,
                part.cells,
            );
        }
        covers.iter().for_each(|(&island, cover)| cover.unwrap(&mut tallies[island], grid.cols));
        Ok(shapes_of(tallies, metric, *grid))
    }

    pub(super) fn part_tallies(&self) -> Result<&[Tally]> {
        if self.tallies.len() != self.parts.len() {
            return Err(Error::wrong_call("the tiles were surveyed without being measured"));
        }
        Ok(&self.tallies)
    }

    pub(super) fn groups(&self) -> Groups {
        Groups::of_map(&self.numbering, self.tiling.rule)
    }
}
