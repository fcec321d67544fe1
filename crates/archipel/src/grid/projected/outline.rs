//! Which cells of a map lie on the Earth, from a few probes in each row.
//!
//! The Earth's outline moves little from row to row, so each row is probed round its neighbour's
//! edges, and at a few columns spread evenly. An edge that those find is then followed back up.

use std::ops::Range;

use crate::{Result, Work};

/// The probes spread over the whole map, beside two in each row.
const SPREAD_PROBES: u32 = 2048;

/// The columns that are on the Earth, in each row.
#[derive(Debug)]
pub(super) struct Outline {
    /// Where each row's ranges are in `ranges`.
    rows: Vec<Range<u32>>,
    ranges: Vec<Range<u32>>,
}

impl Outline {
    pub fn trace(
        rows: u32,
        cols: u32,
        is_on_earth: impl Fn(u32, u32) -> bool,
        work: &Work,
    ) -> Result<Self> {
        work.reserve(40 * u64::from(rows), "placing the rows on the Earth")?;
        let mut outline = Self { rows: vec![0..0; rows as usize], ranges: Vec::new() };
        if cols == 0 {
            return Ok(outline);
        }
        let (spread, mut probes) = ((2 + SPREAD_PROBES / rows.max(1)).min(cols), Vec::new());
        for row in 0..rows {
            if row % 1024 == 0 {
                work.check()?;
            }
            // Multiples of the golden ratio leave no stretch of columns out for long.
            let shift = (f64::from(row) * 0.618_033_988_749_895).fract();
            let share = |probe| (f64::from(probe) + shift) / f64::from(spread);
            probes.extend((0..spread).map(|probe| (share(probe) * f64::from(cols)) as u32));
            outline.probe(row, &[row.saturating_sub(1)], cols, &mut probes, &is_on_earth);
        }
        for row in (1..rows).rev() {
            if outline.row(row).len() > outline.row(row - 1).len() {
                outline.probe(row - 1, &[row - 1, row], cols, &mut probes, &is_on_earth);
            }
        }
        Ok(outline)
    }

    pub fn row(&self, row: u32) -> &[Range<u32>] {
        let Range { start, end } = self.rows[row as usize];
        &self.ranges[start as usize..end as usize]
    }

    /// Finds a row's ranges from `probes`, which it empties, and the ranges of the rows `like` it.
    fn probe(
        &mut self,
        row: u32,
        like: &[u32],
        cols: u32,
        probes: &mut Vec<u32>,
        is_on_earth: impl Fn(u32, u32) -> bool,
    ) {
        probes.extend([0, cols - 1]);
        for &other in like {
            let edges = self.row(other).iter().flat_map(|range| [range.start, range.end]);
            let mut last = 0;
            for edge in edges.filter(|edge| (1..cols).contains(edge)) {
                probes.extend([edge.saturating_sub(4), (edge + 3).min(cols - 1)]);
                probes.extend((last > 0).then_some((last + edge) / 2));
                last = edge;
            }
        }
        probes.sort_unstable();
        probes.dedup();
        let first = self.ranges.len() as u32;
        let (mut start, mut next) = (None, 0);
        for col in probes.drain(..) {
            if is_on_earth(row, col) != start.is_some() {
                let mut edge = col;
                while next < edge {
                    let middle = (next + edge) / 2;
                    if is_on_earth(row, middle) == start.is_some() {
                        next = middle + 1;
                    } else {
                        edge = middle;
                    }
                }
                match start.take() {
                    Some(start) => self.ranges.push(start..edge),
                    None => start = Some(edge),
                }
            }
            next = col + 1;
        }
        self.ranges.extend(start.map(|start| start..cols));
        self.rows[row as usize] = first..self.ranges.len() as u32;
    }
}
