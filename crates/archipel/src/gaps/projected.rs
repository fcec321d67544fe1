//! The nearest cells of two runs on a projected map.

use std::array::from_fn;

use super::{Extent, Gap, GapMetric};
use crate::{CORNERS, Cell, Position, Projected, chord_squared};

impl GapMetric<'_> {
    /// The gap from one run to another, unless it costs more than `reach`. Runs of several cells
    /// are halved, and the nearer half is tried first.
    #[inline(never)]
    pub(super) fn projected_gap(
        &self,
        projected: &Projected,
        [from, to]: [Extent; 2],
        owners: [u32; 2],
        reach: f64,
    ) -> Option<Gap> {
        let lengths = [from, to].map(|run| run.right - run.left);
        if lengths == [0, 0] {
            let cells = [from.corner(), to.corner()];
            let [a, b] = self.ends(projected, cells)?;
            let ellipsoid = projected.ellipsoid();
            let least = ellipsoid.least_arc_squared(chord_squared(a, b));
            let cost = (least <= reach).then(|| ellipsoid.distance(a, b).powi(2))?;
            return (cost <= reach).then(|| Gap::new(cost, cells[0], cells[1], owners));
        }
        let mut halves = match lengths[0] >= lengths[1] {
            true => from.halves().map(|half| [half, to]),
            false => to.halves().map(|half| [from, half]),
        }
        .map(|runs| (self.bound(runs[0], runs[1]), runs));
        halves.sort_by(|a, b| a.0.total_cmp(&b.0));
        halves.into_iter().fold(None, |best: Option<Gap>, (bound, runs)| {
            let reach = best.map_or(reach, |best| best.cost());
            let gap = (bound <= reach).then(|| self.projected_gap(projected, runs, owners, reach));
            best.into_iter().chain(gap.flatten()).min()
        })
    }

    /// The ends of the gap between two cells, unless one is off the Earth.
    #[inline(always)]
    fn ends(&self, projected: &Projected, [a, b]: [Cell; 2]) -> Option<[Position; 2]> {
        if self.inset == 0 {
            return Some([
                projected.position_in(a, [0.0; 2])?,
                projected.position_in(b, [0.0; 2])?,
            ]);
        }
        if a.row.abs_diff(b.row) <= 1 && self.grid.col_offset(a.col, b.col).abs() <= 1 {
            return Some([[0.0; 3]; 2]);
        }
        nearest_on_outlines(projected, [a.min(b), a.max(b)])
    }
}

/// The nearest points of two cells' outlines: a corner of one, and a point on a side of the other.
fn nearest_on_outlines(projected: &Projected, cells: [Cell; 2]) -> Option<[Position; 2]> {
    let mut corners = [[[0.0; 3]; 4]; 2];
    for (corners, cell) in corners.iter_mut().zip(cells) {
        for (corner, offset) in corners.iter_mut().zip(CORNERS) {
            *corner = projected.position_in(cell, offset)?;
        }
    }
    // The nearest point of each cell's outline to a corner of the other.
    let [first, second] = [0, 1].map(|cell| {
        let mut best = (f64::INFINITY, [0.0; 3], 0, 0.0);
        for side in 0..4 {
            let (start, end) = (corners[cell][side], corners[cell][(side + 1) % 4]);
            let along: Position = from_fn(|axis| end[axis] - start[axis]);
            let per_square = 1.0 / chord_squared(start, end).max(f64::MIN_POSITIVE);
            for corner in corners[1 - cell] {
                let product: f64 =
                    (0..3).map(|axis| (corner[axis] - start[axis]) * along[axis]).sum();
                let share = (product * per_square).clamp(0.0, 1.0);
                let foot = from_fn(|axis| start[axis] + share * along[axis]);
                if chord_squared(corner, foot) < best.0 {
                    best = (chord_squared(corner, foot), corner, side, share);
                }
            }
        }
        // The side itself curves away from its chord.
        let (_, corner, side, share) = best;
        let (start, end) = (CORNERS[side], CORNERS[(side + 1) % 4]);
        let foot = from_fn(|axis| start[axis] + share * (end[axis] - start[axis]));
        Some([corner, projected.position_in(cells[cell], foot)?])
    });
    let square = |ends: &[Position; 2]| chord_squared(ends[0], ends[1]);
    [first?, second?].into_iter().min_by(|a, b| square(a).total_cmp(&square(b)))
}
