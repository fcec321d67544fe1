//! What is kept of a rectangle of tiles: its islands' parts, and its four borders.

use serde::{Deserialize, Serialize};

use super::Tiling;
use crate::{
    Cell, Error, Islands, Result, Row, Span,
    gaps::Extent,
    islands::Forest,
    measure::{Tally, Weights, tallies},
};

/// A rectangle of one or more tiles. It holds a record for each island of each tile, and the land
/// on its outer border, but nothing else of its shores.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Region {
    pub(super) extent: Extent,
    /// Each tile, with the number of its parts, which follow in the same order.
    pub(super) tiles: Vec<(Extent, u32)>,
    pub(super) parts: Vec<Part>,
    /// One for each part, or none if the survey did not measure.
    pub(super) tallies: Vec<Tally>,
    /// Which parts are known to be of one island.
    pub(super) forest: Forest,
    /// The first and last row, and the first and last column.
    borders: [[Border; 2]; 2],
}

/// An island of one tile.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Part {
    pub first: Cell,
    pub class: i128,
}

/// The land along a row or a column.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Border {
    spans: Vec<Span>,
    parts: Vec<u32>,
}

/// What two regions meet along; an index into [`Region::borders`] and [`Tally::outline`].
#[derive(Clone, Copy, PartialEq)]
enum Seam {
    Row = 0,
    Column = 1,
}

impl Border {
    fn push(&mut self, span: Span, part: u32) {
        match self.spans.last_mut() {
            Some(last) if last.end == span.start && self.parts.last() == Some(&part) => {
                last.end = span.end
            }
            _ => {
                self.spans.push(span);
                self.parts.push(part);
            }
        }
    }

    fn runs(&self) -> Row<'_> {
        Row { spans: &self.spans, islands: &self.parts }
    }
}

impl Tiling {
    /// The region of one tile, whose top left cell is `origin`. Labels alone need no `measure`.
    pub fn survey(&self, tile: &Islands, origin: Cell, measure: bool) -> Result<Region> {
        let (extent, grid) = (self.place(tile, origin)?, tile.grid());
        let (mut parts, mut borders) = (Vec::new(), <[[Border; 2]; 2]>::default());
        for row in 0..grid.rows {
            let here = Span { start: origin.row + row, end: origin.row + row + 1 };
            for (span, island) in tile.row(row).iter() {
                let placed = Span { start: origin.col + span.start, end: origin.col + span.end };
                if island as usize > parts.len() {
                    parts.push(Part {
                        first: Cell::new(here.start, placed.start),
                        class: tile.class(island),
                    });
                }
                let [[top, bottom], [left, right]] = &mut borders;
                let sides = [
                    (row == 0, top, placed),
                    (row == grid.rows - 1, bottom, placed),
                    (span.start == 0, left, here),
                    (span.end == grid.cols, right, here),
                ];
                for (_, border, span) in sides.into_iter().filter(|side| side.0) {
                    border.push(span, island - 1);
                }
            }
        }
        let tallies =
            if measure { tallies(tile, &self.weights(extent), origin)? } else { Vec::new() };
        let (tiles, forest) = (vec![(extent, tile.count())], Forest::new(tile.count()));
        Ok(Region { extent, tiles, parts, tallies, forest, borders })
    }

    /// Where a tile lies, if it fits this tiling.
    pub(super) fn place(&self, tile: &Islands, origin: Cell) -> Result<Extent> {
        let grid = tile.grid();
        let last = |first: u32, count: u32| first.checked_add(count.checked_sub(1)?);
        let last = last(origin.row, grid.rows).zip(last(origin.col, grid.cols));
        match last.filter(|&(row, col)| self.grid.contains(Cell::new(row, col))) {
            Some((bottom, right)) if !grid.wrap && grid.connectivity == self.grid.connectivity => {
                Ok(Extent {
                    top: origin.row as i32,
                    bottom: bottom as i32,
                    left: origin.col as i32,
                    right: right as i32,
                })
            }
            _ => Err(Error::wrong_call(format!(
                "the tile at {origin} must have cells, lie on the map, share its connectivity and not wrap"
            ))),
        }
    }

    /// Merges rows of regions, each from west to east, that together make a rectangle.
    pub fn merge(&self, rows: Vec<Vec<Region>>) -> Result<Region> {
        let rows = rows.into_iter().map(|row| self.chain(row, Seam::Column));
        self.chain(rows.collect::<Result<_>>()?, Seam::Row)
    }

    fn chain(&self, regions: Vec<Region>, seam: Seam) -> Result<Region> {
        let mut regions = regions.into_iter();
        let first =
            regions.next().ok_or_else(|| Error::wrong_call("there are no regions to merge"))?;
        regions.try_fold(first, |region, next| self.append(region, next, seam))
    }

    fn append(&self, mut region: Region, mut next: Region, seam: Seam) -> Result<Region> {
        let (a, b) = (region.extent, next.extent);
        let fits = match seam {
            Seam::Row => (a.left, a.right, a.bottom + 1) == (b.left, b.right, b.top),
            Seam::Column => (a.top, a.bottom, a.right + 1) == (b.top, b.bottom, b.left),
        };
        if !fits {
            return Err(Error::wrong_call("the regions to merge do not make a rectangle"));
        }
        if region.parts.len() + next.parts.len() >= u32::MAX as usize {
            return Err(Error::too_many_islands());
        }
        let offset = region.parts.len() as u32;
        let next_borders = next.borders.iter_mut().flatten().flat_map(|border| &mut border.parts);
        next_borders.chain(&mut next.forest.0).for_each(|part| *part += offset);
        region.tiles.append(&mut next.tiles);
        region.parts.append(&mut next.parts);
        region.tallies.append(&mut next.tallies);
        region.forest.0.append(&mut next.forest.0);
        region.extent = a.union(b);

        let (across, along) = (seam as usize, 1 - seam as usize);
        let [near, far] = std::mem::take(&mut next.borders[across]);
        let facing = std::mem::replace(&mut region.borders[across][1], far);
        self.stitch(&mut region, [&facing, &near], seam, b);
        for (border, more) in region.borders[along].iter_mut().zip(&next.borders[along]) {
            more.runs().iter().for_each(|(span, part)| border.push(span, part));
        }
        Ok(region)
    }

    /// Joins the east edge of the whole map to its west edge.
    pub(super) fn wrap_round(&self, whole: &mut Region) {
        let [west, east] = std::mem::take(&mut whole.borders[Seam::Column as usize]);
        self.stitch(whole, [&east, &west], Seam::Column, whole.extent);
    }

    /// Joins the parts that touch across a seam, on the top or the left of `beyond`.
    fn stitch(&self, region: &mut Region, [a, b]: [&Border; 2], seam: Seam, beyond: Extent) {
        let weights = (!region.tallies.is_empty()).then(|| self.weights(beyond));
        a.runs().contacts(b.runs(), self.grid.connectivity, |run_a, run_b| {
            let (part_a, part_b) = (a.parts[run_a], b.parts[run_b]);
            if region.parts[part_a as usize].class != region.parts[part_b as usize].class {
                return;
            }
            region.forest.join(part_a, part_b);
            let Some(weights) = &weights else { return };
            let (a, b) = (a.spans[run_a], b.spans[run_b]);
            let (shared, tally) =
                (a.start.max(b.start)..a.end.min(b.end), &mut region.tallies[part_a as usize]);
            match seam {
                Seam::Row => tally.share([weights.top(beyond.top as u32, shared), 0]),
                Seam::Column => shared
                    .for_each(|row| tally.share([0, weights.left_side(row, beyond.left as u32)])),
            }
        });
    }

    fn weights(&self, extent: Extent) -> Weights<'_> {
        Weights::new(&self.metric, self.grid, extent.top as u32..extent.bottom as u32 + 1)
    }
}
