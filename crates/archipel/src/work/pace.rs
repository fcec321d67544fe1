//! Looking for a request to stop, often enough but not on every turn of a loop.

use super::Work;
use crate::Result;

/// A check may read a clock, which costs as much as a short row. This many cells take at most a
/// few milliseconds.
const CELLS_PER_CHECK: usize = 1 << 16;

/// The cells, or like units of work, handled since the last check.
#[derive(Default)]
pub(crate) struct Pace(usize);

impl Pace {
    /// Counts `cells` more, and calls [`Work::check`] if it is time to.
    #[inline(always)]
    pub fn step(&mut self, cells: usize, work: &Work) -> Result<()> {
        self.0 += cells;
        if self.0 < CELLS_PER_CHECK {
            return Ok(());
        }
        self.0 = 0;
        work.check()
    }
}
