//! A volume seen along one of its axes.

use super::Volume;
use crate::islands::{Band, Classes};
use crate::{Grid, Islands, Span};

impl Volume {
    /// The map that shows, for each place along two `axes`, an island that lies on the line through
    /// it along the third: the first one met. Axes count from 0 for the planes, and the map's rows
    /// follow the first. One of its cells stands for `strides` of the volume's along each axis.
    ///
    /// Islands keep their numbers, so the map is fit only for painting.
    pub fn projection(&self, [down, across]: [usize; 2], strides: [u32; 3]) -> Islands {
        let [rows, cols] = [down, across].map(|axis| self.shape[axis].div_ceil(strides[axis]));
        let mut numbers = vec![0; rows as usize * cols as usize];
        for stacked in (0..self.islands.grid().rows).rev() {
            let (plane, row) = (stacked / self.shape[1], stacked % self.shape[1]);
            for (span, island) in self.islands.row(stacked).iter().rev() {
                let [first, last] = [span.start, span.end - 1].map(|col| {
                    let at = [plane / strides[0], row / strides[1], col / strides[2]];
                    at[down] as usize * cols as usize + at[across] as usize
                });
                let step = if down == 2 { cols as usize } else { 1 };
                numbers[first..=last].iter_mut().step_by(step).for_each(|cell| *cell = island);
            }
        }
        let (mut row_starts, mut spans, mut labels) = (vec![0], Vec::new(), Vec::new());
        for row in 0..rows as usize {
            let mut start = 0;
            for run in numbers[row * cols as usize..][..cols as usize].chunk_by(|a, b| a == b) {
                let end = start + run.len() as u32;
                if run[0] != 0 {
                    spans.push(Span { start, end });
                    labels.push(run[0]);
                }
                start = end;
            }
            row_starts.push(spans.len() as u32);
        }
        let (count, classes) = (self.islands.count(), Classes::All(1));
        let band = Band {
            row_starts,
            spans,
            labels,
            pieces: 0,
            classes: classes.clone(),
            unsigned_classes: false,
        };
        let grid = Grid { rows, cols, ..self.islands.grid() };
        Islands::new(grid, vec![band], count, classes, self.islands.work().clone())
    }
}
