//! Sight lines on a [`Projected`] surface.
//!
//! Its columns are no geodesics, so sight lines are straight on the grid, and short enough to be
//! near the geodesics whose lengths they take. Longer walks curve by bending at relays: extra
//! corners on a lattice over the land.

use std::sync::Arc;

use super::{Geometry, Point, geometry::Sight, globe::arc};
use crate::{Cell, Grid, Position, Projected, chord_squared};

/// The spacing of the relays, unless cells are larger.
const RELAY_DEGREES: f64 = 0.7;

/// How many relays a sight line may pass. More give walks more directions, and stray farther from
/// the geodesic.
const RELAYS_IN_SIGHT: u32 = 16;

/// The size of a cell is sampled at so many rows and columns.
const SAMPLES: u32 = 9;

/// The geometry of a [`Projected`] surface.
pub(crate) struct Relayed {
    projected: Arc<Projected>,
    grid: Grid,
    /// The cells from one relay to the next.
    spacing: u32,
    /// The longest sight line, in `x` or `y`.
    range: u32,
}

impl Relayed {
    pub fn new(projected: &Arc<Projected>, grid: Grid) -> Self {
        let at = |index: u32, count: u32| {
            (u64::from(count) * u64::from(index) / u64::from(SAMPLES)) as u32
        };
        let cells = (0..SAMPLES * SAMPLES)
            .map(|index| Cell::new(at(index / SAMPLES, grid.rows), at(index % SAMPLES, grid.cols)));
        let areas = cells.map(|cell| projected.area(cell)).filter(|&area| area > 0.0);
        let (total, count) =
            areas.fold((0.0, 0.0), |(total, count), area| (total + area, count + 1.0));
        let side = f64::sqrt(total / count) / projected.ellipsoid().radii().0;
        let spacing = ((RELAY_DEGREES.to_radians() / side) as u32).clamp(1, 1 << 25);
        Self { projected: projected.clone(), grid, spacing, range: 2 * RELAYS_IN_SIGHT * spacing }
    }

    /// A corner that is off the Earth is moved to the centre of a cell beside it.
    #[inline]
    fn position(&self, [x, y]: [f64; 2]) -> Option<Position> {
        let col =
            if self.grid.wrap { (0.5 * x).rem_euclid(self.grid.cols.into()) } else { 0.5 * x };
        let moved =
            |[down, right]: [f64; 2]| self.projected.position([0.5 * y - down, col - right]);
        let beside = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
        moved([0.5, 0.5]).or_else(|| beside.into_iter().find_map(moved))
    }

    #[inline]
    fn geodesic(&self, a: Position, b: Position) -> f64 {
        let ellipsoid = self.projected.ellipsoid();
        ellipsoid.short_arc(chord_squared(a, b)).unwrap_or_else(|| {
            let [a, b] = [a, b].map(|end| {
                let scale = chord_squared(end, [0.0; 3]).sqrt().recip();
                end.map(|axis| axis * scale)
            });
            arc(ellipsoid.radii(), chord_squared(a, b), [a[2], b[2]])
        })
    }

    /// The sum of the geodesics over so many equal parts of a line.
    fn along(&self, a: Point, b: Point, parts: u32) -> f64 {
        let mut positions = (0..=parts).filter_map(|part| {
            let share = f64::from(part) / f64::from(parts);
            let between = |a: f64, b: f64| a + share * (b - a);
            self.position([between(a.x as f64, b.x as f64), between(a.y.into(), b.y.into())])
        });
        let Some(mut last) = positions.next() else { return 0.0 };
        positions.map(|next| self.geodesic(std::mem::replace(&mut last, next), next)).sum()
    }
}

impl Geometry for Relayed {
    const TAUT: bool = false;
    const DIAMETER_TOLERANCE: f64 = 2.5e-3;

    fn length(&self, a: Point, b: Point) -> f64 {
        let ends = || [a, b].map(|end| self.position([end.x as f64, end.y.into()]));
        let down = a.y.abs_diff(b.y);
        match (down <= self.range).then(ends) {
            Some([Some(a), Some(b)]) => self.geodesic(a, b),
            _ => self.along(a, b, down.div_ceil(self.range).max(1)),
        }
    }

    fn distance(&self, a: Point, b: Point, _period: Option<i64>) -> f64 {
        self.along(a, b, 1)
    }

    fn longest_move(&self) -> f64 {
        f64::INFINITY
    }

    fn slack(&self, length: f64) -> f64 {
        1e-4 * length
    }

    fn strips_per_bend(&self) -> Option<u32> {
        (2 * self.grid.rows.max(self.grid.cols) > self.range || self.grid.wrap)
            .then_some(self.spacing)
    }

    fn range(&self) -> f64 {
        self.range.into()
    }

    #[inline(always)]
    fn sight(&self, y: u32, across: u32) -> Option<Sight> {
        (across <= self.range).then(|| Sight { level: y.into(), scale: across.into() })
    }
}
