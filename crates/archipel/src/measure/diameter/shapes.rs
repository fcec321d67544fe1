//! Tiny islands come in few shapes, so each shape is measured once.

use foldhash::HashMap;

use super::IslandDiameter;
use crate::{Cell, Result, Run, search::MoveCosts};

/// A shape is the land in a square of this side, a bit for each cell.
const SIDE: u32 = 8;
/// Larger islands seldom repeat.
const MAX_CELLS: u32 = 9;
const MAX_SHAPES: usize = 1 << 15;

/// The diameters of the shapes met so far, with their ends counted from the square's corner.
pub(super) struct KnownShapes<'a> {
    costs: &'a MoveCosts,
    /// By shape, and on a globe by first row.
    known: HashMap<(u64, u32), IslandDiameter>,
}

impl<'a> KnownShapes<'a> {
    pub fn new(costs: &'a MoveCosts) -> Self {
        Self { costs, known: HashMap::default() }
    }

    /// The diameter of the island with these runs: that of its shape, or else what `measure` finds.
    pub fn diameter(
        &mut self,
        runs: &[Run],
        measure: impl FnOnce() -> Result<IslandDiameter>,
    ) -> Result<IslandDiameter> {
        let shape = Self::shape(runs).filter(|_| self.costs.projected.is_none());
        let Some((corner, shape)) = shape else { return measure() };
        let key = (shape, if self.costs.uniform().is_some() { 0 } else { corner.row });
        if let Some(&IslandDiameter { length, ends }) = self.known.get(&key) {
            let ends = ends.map(|end| Cell::new(corner.row + end.row, corner.col + end.col));
            return Ok(IslandDiameter { length, ends });
        }
        let found = measure()?;
        if self.known.len() == MAX_SHAPES {
            self.known.clear();
        }
        let ends = found.ends.map(|end| Cell::new(end.row - corner.row, end.col - corner.col));
        self.known.insert(key, IslandDiameter { ends, ..found });
        Ok(found)
    }

    /// The corner of an island's square and its shape, if it is tiny.
    ///
    /// One that spans a wrapped map may have moves over the seam, but so do all of its shape.
    fn shape(runs: &[Run]) -> Option<(Cell, u64)> {
        if runs.len() > MAX_CELLS as usize {
            return None;
        }
        let corner = Cell::new(runs[0].row, runs.iter().map(|run| run.start).min()?);
        let mut shape = 0u64;
        for run in runs {
            let (row, start, end) =
                (run.row - corner.row, run.start - corner.col, run.end - corner.col);
            if row >= SIDE || end > SIDE {
                return None;
            }
            shape |= ((1 << end) - (1 << start)) << (SIDE * row);
        }
        (shape.count_ones() <= MAX_CELLS).then_some((corner, shape))
    }
}
