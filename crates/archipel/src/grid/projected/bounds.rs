//! Balls round boxes of a projected map's cells.

use std::sync::OnceLock;

use super::{
    Projected,
    patch::{Patch, Square},
    point,
};
use crate::{Ball, Cell, chord_squared};

/// A cell's corners in turn, from its centre.
pub(crate) const CORNERS: [[f64; 2]; 4] = [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]];

impl Projected {
    /// A ball that holds the centres, or the `outlines`, of the cells from `first` to `last` that
    /// are on the Earth, if any are.
    pub(crate) fn ball(&self, [first, last]: [Cell; 2], outlines: bool) -> Option<Ball> {
        let last = Cell::new(last.row.min(self.rows - 1), last.col.min(self.cols - 1));
        let mut balls = Vec::new();
        for row in first.row >> self.level..=last.row >> self.level {
            for col in first.col >> self.level..=last.col >> self.level {
                let corner = Cell::new(row << self.level, col << self.level);
                let square = Square::around(corner, self.level);
                balls.extend(self.ball_in(self.largest(corner), square, [first, last], outlines));
            }
        }
        Ball::around(balls.into_iter())
    }

    /// A distance from a cell's centre that none of its outline is beyond.
    #[inline]
    pub(crate) fn cell_radius(&self, cell: Cell) -> f64 {
        if let (_, Some(smooth)) = self.patch(cell) {
            return smooth.cell_radius;
        }
        let Some(centre) = self.position(point(cell)) else { return 0.0 };
        let corners = CORNERS.iter().filter_map(|&corner| self.position_in(cell, corner));
        // With room for sides that bulge.
        1.25 * corners.map(|corner| chord_squared(corner, centre).sqrt()).fold(0.0, f64::max)
    }

    /// Like [`ball`](Self::ball), for the cells that are also in one patch.
    fn ball_in(
        &self,
        slot: &OnceLock<Patch>,
        square: Square,
        [first, last]: [Cell; 2],
        outlines: bool,
    ) -> Option<Ball> {
        let Square { corner, level } = square;
        let rows = first.row.max(corner.row)..(last.row + 1).min(corner.row + square.side());
        let cols = first.col.max(corner.col)..(last.col + 1).min(square.end());
        let is_on_earth = |row| {
            let ranges = self.on_earth(row);
            ranges.iter().any(|range| range.start.max(cols.start) < range.end.min(cols.end))
        };
        if cols.is_empty() || !rows.clone().any(is_on_earth) {
            return None;
        }
        let widen = |radius: f64| if outlines { radius } else { 0.0 };
        match self.made(slot, square) {
            Patch::Smooth(smooth) => {
                let ends = [[rows.start, cols.start], [rows.end - 1, cols.end - 1]];
                let [low, high] = ends.map(|end| square.local(end.map(f64::from)));
                let [ys, xs] = [0, 1].map(|i| [low[i], 0.5 * (low[i] + high[i]), high[i]]);
                let samples = ys.map(|y| smooth.positions.row(y)).map(|row| xs.map(|x| row.at(x)));
                let centre = samples[1][1];
                let reaches = samples.as_flattened().iter().map(|&at| chord_squared(at, centre));
                // With room for the bulge between the samples.
                let radius = 1.02 * reaches.fold(0.0, f64::max).sqrt();
                Some(Ball { centre, radius: radius + widen(smooth.cell_radius) })
            }
            Patch::Rough(_) => {
                let cells = rows.flat_map(|row| cols.clone().map(move |col| Cell::new(row, col)));
                let ball = |cell| {
                    let centre = self.project(point(cell))?;
                    Some(Ball {
                        centre,
                        radius: if outlines { self.cell_radius(cell) } else { 0.0 },
                    })
                };
                Ball::around(cells.filter_map(ball).collect::<Vec<_>>().into_iter())
            }
            Patch::Quartered(quarters) => {
                let of_quarters = || {
                    let balls: [_; 4] = std::array::from_fn(|index| {
                        let [down, right] =
                            [index >> 1, index & 1].map(|i| (i as u32) << (level - 1));
                        let corner = Cell::new(corner.row + down, corner.col + right);
                        let quarter = Square::around(corner, level - 1);
                        self.ball_in(&quarters.patches[index], quarter, [first, last], outlines)
                    });
                    Ball::around(balls.into_iter().flatten())
                };
                if rows.len().min(cols.len()) == square.side() as usize {
                    *quarters.balls[usize::from(outlines)].get_or_init(of_quarters)
                } else {
                    of_quarters()
                }
            }
        }
    }
}
