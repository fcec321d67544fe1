//! The points and cells of a walk.

use super::{Geometry, Point, Strips};
use crate::{Cell, Grid};

/// How far the straight parts that stand for a curve may stray from it, in halves of a row.
const STRAY: f64 = 0.1;

/// Positions that are this near, in halves of a row, are equal but for rounding.
const ROUNDING: f64 = 1e-6;

/// A straight part of a walk.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    /// The corner or source that it starts from, and the run that it starts in.
    pub root: u32,
    pub run: u32,
    pub from: Point,
    pub to: Point,
    /// The length of the walk before it.
    pub before: f64,
}

/// Where a leg leaves a run, or ends.
#[derive(Clone, Copy)]
struct Exit {
    run: u32,
    x: i64,
    y: f64,
    /// The least and greatest `y` at which it could.
    open: [f64; 2],
}

impl Leg {
    /// The cells that a walk passes over, in order.
    pub fn cells(legs: &[Self], strips: &Strips, geometry: &impl Geometry) -> Vec<Cell> {
        let mut cells = Vec::new();
        legs.iter().for_each(|leg| leg.add_cells(strips, geometry, &mut cells));
        cells
    }

    fn add_cells(&self, strips: &Strips, geometry: &impl Geometry, cells: &mut Vec<Cell>) {
        let mut y = f64::from(self.from.y);
        for exit in self.exits(strips, geometry) {
            let run = strips.runs[exit.run as usize];
            let row = |y: f64| ((y / 2.0) as u32).clamp(run.top, run.bottom - 1);
            // A cell that is touched only at the start or the end is not passed over.
            let inward =
                ROUNDING.copysign(exit.y - y) * f64::from((exit.y - y).abs() > 2.0 * ROUNDING);
            let (first, last) = (row(y + inward), row(exit.y - inward));
            for step in 0..=first.abs_diff(last) {
                let row = if first < last { first + step } else { first - step };
                let cell = Cell::new(row, run.strip / geometry.strips_per_column());
                if cells.last() != Some(&cell) {
                    cells.push(cell);
                }
            }
            y = exit.y;
        }
    }

    /// The ends and bends of a walk as fractional `[row, col]`, with more points along curves. On a
    /// wrapped map, each is reached from the one before by the shorter way round.
    pub fn points<G: Geometry>(
        legs: &[Self],
        strips: &Strips,
        geometry: &G,
        grid: Grid,
    ) -> Vec<[f64; 2]> {
        let Some(first) = legs.first() else { return Vec::new() };
        let mut line = vec![[first.from.x as f64, first.from.y.into()]];
        for leg in legs.iter().filter(|leg| leg.from != leg.to) {
            let shift = line[line.len() - 1][0] - leg.from.x as f64;
            let start = line.len();
            match G::STRAIGHT {
                true => line.push([leg.to.x as f64, leg.to.y.into()]),
                false => leg.add_curve(&leg.exits(strips, geometry).collect::<Vec<_>>(), &mut line),
            }
            line[start..].iter_mut().for_each(|point| point[0] += shift);
            if let [.., a, b, c] = line[..]
                && (b[0] - a[0]) * (c[1] - b[1]) == (b[1] - a[1]) * (c[0] - b[0])
            {
                line.swap_remove(line.len() - 2);
            }
        }
        let (cols, parts) = (f64::from(grid.cols), f64::from(geometry.strips_per_column()));
        let on_map = |[x, y]: [f64; 2]| {
            let col = x / (2.0 * parts);
            [y / 2.0 - 0.5, if grid.wrap { col.rem_euclid(cols) } else { col } - 0.5]
        };
        let mut points = vec![on_map(line[0])];
        for pair in line.windows(2) {
            let half_turns = (pair[1][0] - pair[0][0]).abs() / (parts * cols);
            let pieces = if grid.wrap { half_turns as u32 + 1 } else { 1 };
            points.extend((0..pieces).rev().map(|left| {
                let share = f64::from(left) / f64::from(pieces);
                on_map([0, 1].map(|axis| pair[1][axis] + share * (pair[0][axis] - pair[1][axis])))
            }));
        }
        points
    }

    /// Adds few of the `exits`, but enough for straight parts to stay on land and near the rest.
    fn add_curve(&self, exits: &[Exit], line: &mut Vec<[f64; 2]>) {
        let (mut from, mut start) = ([self.from.x as f64, self.from.y.into()], 0);
        // The slopes from `from` that pass all the exits since.
        let mut cone = [f64::NEG_INFINITY, f64::INFINITY];
        let mut index = 0;
        while let Some(exit) = exits.get(index) {
            let slope = |y: f64| (y - from[1]) / (exit.x as f64 - from[0]).abs();
            if index > start && !(cone[0]..=cone[1]).contains(&slope(exit.y)) {
                from = [exits[index - 1].x as f64, exits[index - 1].y];
                line.push(from);
                (start, cone) = (index, [f64::NEG_INFINITY, f64::INFINITY]);
                continue;
            }
            cone[0] = cone[0].max(slope(exit.open[0].max(exit.y - STRAY)));
            cone[1] = cone[1].min(slope(exit.open[1].min(exit.y + STRAY)));
            index += 1;
        }
        line.push([self.to.x as f64, self.to.y.into()]);
    }

    /// Where the leg leaves each run on its way, and last where it ends.
    fn exits(&self, strips: &Strips, geometry: &impl Geometry) -> impl Iterator<Item = Exit> {
        let Self { from, to, mut run, .. } = *self;
        let (whole, east) = (from.x.abs_diff(to.x) as u32, to.x > from.x);
        let slope = geometry.sight(from.y, whole).map_or(0.0, |sight| geometry.slope(sight, to.y));
        let lines = (2 - from.x as u32 % 2..whole).step_by(2);
        lines.chain([whole]).map(move |across| {
            let x = from.x + if east { i64::from(across) } else { -i64::from(across) };
            let Some(sight) = geometry.sight(from.y, across).filter(|_| across < whole) else {
                return Exit { run, x, y: to.y.into(), open: [to.y.into(); 2] };
            };
            let y = geometry.y_of(sight.level + slope * sight.scale);
            let portals = strips.portals_in(strips.runs[run as usize].portals[usize::from(east)]);
            let passed = portals.partition_point(|portal| f64::from(portal.ends[1]) + 1.0 < y);
            let portal = portals[passed.min(portals.len() - 1)];
            let open = portal.ends.map(f64::from);
            let left = std::mem::replace(&mut run, portal.runs[usize::from(east)]);
            Exit { run: left, x, y: y.clamp(open[0], open[1]), open }
        })
    }
}
