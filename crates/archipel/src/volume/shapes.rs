//! Each island's size, surface and place, as sums over its runs.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use super::Volume;
use crate::{Connectivity, Result};

/// The rows that a thread sums before it adds them to the whole.
const BATCH_ROWS: usize = 1 << 11;
/// An island that is this share short of a least volume still has it, so that 3 × 0.1 is 0.3.
const ROUNDING: f64 = 1e-9;

/// The size and place of an island in a volume. Places are a plane, a row and a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    /// How many cells it has.
    pub cells: u64,
    /// In the metric's unit cubed; in steps, the cells.
    pub volume: f64,
    /// The area of its cells' outer faces, in cavities and on the border too; in steps, their count.
    pub surface: f64,
    /// The first that it reaches.
    pub min: [u32; 3],
    /// The last that it reaches.
    pub max: [u32; 3],
    /// The mean of its cells'.
    pub centroid: [f64; 3],
}

/// Sums over some cells. They are integers, so they come out the same in any order.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Tally {
    pub cells: u64,
    /// Along each axis, the pairs of the island's cells that share a face.
    pub shared: [u64; 3],
    pub sums: [u128; 3],
    pub min: [u32; 3],
    pub max: [u32; 3],
}

impl Tally {
    pub const EMPTY: Self =
        Self { cells: 0, shared: [0; 3], sums: [0; 3], min: [u32::MAX; 3], max: [0; 3] };

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        self.cells += other.cells;
        for axis in 0..3 {
            self.shared[axis] += other.shared[axis];
            self.sums[axis] += other.sums[axis];
            self.min[axis] = self.min[axis].min(other.min[axis]);
            self.max[axis] = self.max[axis].max(other.max[axis]);
        }
    }

    /// The whole island that these are the sums of.
    pub fn solid(&self, spacing: Option<[f64; 3]>) -> Solid {
        let ([depth, height, width], cells) = (spacing.unwrap_or([1.0; 3]), self.cells);
        let faces = self.shared.map(|shared| 2.0 * (cells - shared) as f64);
        Solid {
            cells,
            volume: cells as f64 * (depth * height * width),
            surface: faces[0] * (height * width) + (faces[1] * width + faces[2] * height) * depth,
            min: self.min,
            max: self.max,
            centroid: self.sums.map(|sum| sum as f64 / cells as f64),
        }
    }
}

impl Volume {
    /// Every island's size and place: island `n`'s is at index `n - 1`. Time is linear in the runs.
    pub fn shapes(&self) -> Result<Vec<Solid>> {
        Ok(self.tallies()?.iter().map(|tally| tally.solid(self.spacing)).collect())
    }

    /// The volume without its islands that are smaller than `least`.
    pub fn with_min_volume(&self, least: f64) -> Result<Self> {
        let (shapes, least) = (self.shapes()?, least * (1.0 - ROUNDING));
        let islands = self.islands.retain(&|island| shapes[island as usize - 1].volume >= least)?;
        Ok(Self { islands, ..*self })
    }

    pub(crate) fn tallies(&self) -> Result<Vec<Tally>> {
        let (islands, work) = (&self.islands, self.islands.work());
        let (count, rows) = (islands.count() as usize, islands.grid().rows);
        work.reserve((count * size_of::<(Tally, Solid)>()) as u64, "the islands' sizes")?;
        work.begin("measuring islands", Some(rows.into()));
        let all = Mutex::new(vec![Tally::EMPTY; count]);
        let firsts = (0..rows).step_by(BATCH_ROWS);
        let scratch = || (HashMap::default(), Vec::new());
        work.map_with(firsts, 20 * islands.run_count(), scratch, |(some, shared), first| {
            let batch = first..rows.min(first + BATCH_ROWS as u32);
            work.advance(batch.len() as u64);
            batch.for_each(|row| self.tally_row(row, some, shared));
            let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
            some.drain().for_each(|(island, tally)| all[island as usize - 1].add(&tally));
            Ok(())
        })?;
        Ok(all.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn tally_row(&self, at: u32, tallies: &mut HashMap<u32, Tally>, shared: &mut Vec<[u32; 2]>) {
        let (here, rows) = (self.islands.row(at), self.shape[1]);
        let (plane, row) = (at / rows, at % rows);
        shared.clear();
        shared.resize(here.spans.len(), [0; 2]);
        for (axis, (place, back)) in [(plane, rows), (row, 1)].into_iter().enumerate() {
            let Some(before) = (place > 0).then(|| self.islands.row(at - back)) else { continue };
            here.contacts(before, Connectivity::Four, |run, other| {
                let (a, b) = (here.spans[run], before.spans[other]);
                let is_own = here.islands[run] == before.islands[other];
                shared[run][axis] += u32::from(is_own) * (a.end.min(b.end) - a.start.max(b.start));
            });
        }
        for ((span, island), shared) in here.iter().zip(shared) {
            let (cells, last) = (u64::from(span.end - span.start), span.end - 1);
            let twice_means = [2 * plane, 2 * row, span.start + last];
            tallies.entry(island).or_insert(Tally::EMPTY).add(&Tally {
                cells,
                shared: [shared[0].into(), shared[1].into(), cells - 1],
                sums: twice_means.map(|twice| (cells * u64::from(twice) / 2).into()),
                min: [plane, row, span.start],
                max: [plane, row, last],
            });
        }
    }
}
