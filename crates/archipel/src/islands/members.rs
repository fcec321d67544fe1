//! The runs, sorted by island.

use super::Islands;
use crate::Result;

/// A run of land in a known row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Zeroable)]
pub struct Run {
    /// Its row.
    pub row: u32,
    /// Its first column.
    pub start: u32,
    /// The column after its last.
    pub end: u32,
}

/// The runs of each island.
#[derive(Clone, Debug)]
pub struct Members {
    /// Island `n`'s runs lie between `bounds[n - 1]` and `bounds[n]`.
    bounds: Vec<usize>,
    runs: Vec<Run>,
}

impl Members {
    /// An island's runs, in row-major order.
    #[inline]
    pub fn of(&self, island: u32) -> &[Run] {
        &self.runs[self.bounds[island as usize - 1]..self.bounds[island as usize]]
    }
}

impl Islands {
    /// Sorts the runs by island, in time and memory linear in the runs.
    pub fn members(&self) -> Result<Members> {
        let bytes = 12 * self.run_count() + 8 * u64::from(self.count());
        self.work.reserve(bytes, "listing each island's runs")?;
        let mut bounds = vec![0; self.count() as usize + 2];
        for band in &self.runs.bands {
            self.work.check()?;
            band.labels.iter().for_each(|&island| bounds[island as usize + 1] += 1);
        }
        for island in 1..bounds.len() {
            bounds[island] += bounds[island - 1];
        }
        let mut runs = bytemuck::zeroed_vec(self.run_count() as usize);
        for (band, &first_row) in self.runs.bands.iter().zip(&self.runs.first_rows) {
            self.work.check()?;
            for row in 0..band.rows() {
                for (span, island) in band.row(row).iter() {
                    let next = &mut bounds[island as usize];
                    runs[*next] =
                        Run { row: first_row + row as u32, start: span.start, end: span.end };
                    *next += 1;
                }
            }
        }
        bounds.pop();
        Ok(Members { bounds, runs })
    }
}
