//! Walks at any angle on a plane, from a plain visibility graph.

use std::cmp::Ordering;

use archipel::{Cell, Connectivity};

use crate::Map;

/// `[y, x]` in halves of a cell: even at corners and odd at centres.
type Point = [i64; 2];

/// Every corner and centre of a map's land, and which of them see each other.
pub struct VisibilityGraph<'a> {
    map: &'a Map,
    size: [f64; 2],
    corners: Vec<Point>,
    /// The sight line between each pair of corners.
    lines: Vec<Vec<f64>>,
}

impl<'a> VisibilityGraph<'a> {
    /// The graph of land of any class, whose cells have this `[height, width]`.
    pub fn new(map: &'a Map, size: [f64; 2]) -> Self {
        let mut graph = Self { map, size, corners: Vec::new(), lines: Vec::new() };
        let (rows, cols) = (i64::from(map.grid.rows), i64::from(map.grid.cols));
        let lattice = (0..=rows).flat_map(|row| (0..cols).map(move |col| [2 * row, 2 * col]));
        let is_corner = |&point: &Point| match graph.around(point) {
            [true, false, false, true] | [false, true, true, false] => !graph.is_shut(point),
            land => land.into_iter().filter(|&is_land| is_land).count() == 3,
        };
        graph.corners = lattice.filter(is_corner).collect();
        graph.lines = graph.corners.iter().map(|&corner| graph.lines_from(corner)).collect();
        graph
    }

    /// Each cell's shortest walk from a cell of land, in row-major order, or infinity.
    pub fn distances(&self, source: Cell) -> Vec<f64> {
        let mut lengths = self.lines_from(centre(source));
        let mut open: Vec<usize> = (0..lengths.len()).collect();
        while let Some(at) =
            (0..open.len()).min_by(|&a, &b| lengths[open[a]].total_cmp(&lengths[open[b]]))
        {
            let nearest = open.swap_remove(at);
            for &other in &open {
                lengths[other] = lengths[other].min(lengths[nearest] + self.lines[nearest][other]);
            }
        }
        let roots = || self.corners.iter().copied().zip(lengths.iter().copied());
        let to = |cell: Cell| {
            roots().fold(self.line(centre(source), centre(cell)), |best, (corner, length)| {
                if length < best {
                    best.min(length + self.line(corner, centre(cell)))
                } else {
                    best
                }
            })
        };
        self.map
            .cells()
            .map(|cell| if self.map.at(cell) == 0 { f64::INFINITY } else { to(cell) })
            .collect()
    }

    fn lines_from(&self, point: Point) -> Vec<f64> {
        self.corners.iter().map(|&corner| self.line(point, corner)).collect()
    }

    /// The shortest sight line, which may go round a wrapped map, or infinity.
    fn line(&self, from: Point, [y, x]: Point) -> f64 {
        let turns = if self.map.grid.wrap { -2..=2 } else { 0..=0 };
        let ends = turns.map(|turn| [y, x + turn * 2 * i64::from(self.map.grid.cols)]);
        let length = |to: Point| {
            let [down, across] =
                [0, 1].map(|axis| (to[axis] - from[axis]) as f64 * self.size[axis]);
            0.5 * down.hypot(across)
        };
        ends.filter(|&to| self.sees(from, to)).map(length).fold(f64::INFINITY, f64::min)
    }

    /// Steps along a line from one side or corner of a cell to the next.
    fn sees(&self, from: Point, to: Point) -> bool {
        let [down, across] = [0, 1].map(|axis| to[axis] - from[axis]);
        let sign = [down.signum(), across.signum()];
        // The centre of the cell that the line is in, or the middle of the side that it follows.
        let mut at = [0, 1].map(|axis| from[axis] + sign[axis] * (1 - from[axis].rem_euclid(2)));
        while self.around(at).contains(&true) {
            let ahead = [0, 1].map(|axis| (at[axis] + sign[axis] - from[axis]).abs());
            if ahead[0] >= down.abs() && ahead[1] >= across.abs() {
                return true;
            }
            let crossed = match (ahead[0] * across.abs()).cmp(&(ahead[1] * down.abs())) {
                Ordering::Less => [sign[0], 0],
                Ordering::Equal => sign,
                Ordering::Greater => [0, sign[1]],
            };
            if self.is_shut([at[0] + crossed[0], at[1] + crossed[1]]) {
                return false;
            }
            at = [at[0] + 2 * crossed[0], at[1] + 2 * crossed[1]];
        }
        false
    }

    /// Whether land meets at this point only by its corners, and that does not join it.
    fn is_shut(&self, point: Point) -> bool {
        let is_pinch =
            matches!(self.around(point), [true, false, false, true] | [false, true, true, false]);
        is_pinch && self.map.grid.connectivity == Connectivity::Four
    }

    /// Whether there is land just to the north-west, north-east, south-west and south-east.
    fn around(&self, [y, x]: Point) -> [bool; 4] {
        [[y - 1, x - 1], [y - 1, x], [y, x - 1], [y, x]].map(|[y, x]| {
            let cell =
                self.map.offset(Cell::new(0, 0), y.div_euclid(2) as i32, x.div_euclid(2) as i32);
            cell.is_some_and(|cell| self.map.at(cell) != 0)
        })
    }
}

fn centre(cell: Cell) -> Point {
    [cell.row, cell.col].map(|at| 2 * i64::from(at) + 1)
}

/// Checks that a walk's `points` and `cells` join its `ends` over land, and returns the sum of
/// `length` over its straight parts. That is given each part's start, and its end by the shorter
/// way round.
pub fn checked_line(
    map: &Map,
    ends: [Cell; 2],
    (points, cells): (&[[f64; 2]], &[Cell]),
    length: impl Fn([f64; 2], [f64; 2]) -> f64,
) -> f64 {
    let place = |cell: Cell| [f64::from(cell.row), f64::from(cell.col)];
    assert_eq!([points[0], points[points.len() - 1]], ends.map(place));
    assert_eq!([cells[0], cells[cells.len() - 1]], ends);
    assert!(cells.iter().all(|&cell| map.at(cell) != 0), "{cells:?} leave the land");
    for pair in cells.windows(2) {
        let across = map.grid.col_offset(pair[0].col, pair[1].col).unsigned_abs();
        assert_eq!(u64::from(pair[0].row.abs_diff(pair[1].row)).max(across), 1, "{cells:?}");
    }
    let cols = f64::from(map.grid.cols);
    let shorter = |by: f64| if map.grid.wrap { by - cols * (by / cols).round() } else { by };
    let parts = points.windows(2).map(|pair| {
        let ([row, col], down, across) =
            (pair[0], pair[1][0] - pair[0][0], shorter(pair[1][1] - pair[0][1]));
        let samples = 4.0 * (down.abs() + across.abs()).ceil() + 1.0;
        for share in (0..samples as u32).map(|sample| f64::from(sample) / samples) {
            let touched = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].map(|[y, x]| {
                let [row, col] = [row + share * down + 1e-6 * y, col + share * across + 1e-6 * x];
                map.offset(Cell::new(0, 0), row.round() as i32, col.round() as i32)
            });
            let is_on_land = touched.into_iter().flatten().any(|cell| map.at(cell) != 0);
            assert!(is_on_land, "{pair:?} leaves the land");
        }
        length(pair[0], [row + down, col + across])
    });
    parts.sum()
}
