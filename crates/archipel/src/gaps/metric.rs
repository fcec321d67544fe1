//! Distances between boxes of cells, under any metric.
//!
//! Searches compare *costs*, which order as lengths do but are cheaper and, on square cells, whole
//! numbers, so that ties are exact.

use std::ops::Range;

use super::{Bounds, Extent, Gap, Placing};
use crate::{
    Ball, Between, Cell, Connectivity, Error, GapRule, Globe, Grid, Ground, Metric, Opt, Projected,
    Result, Surface, message,
};

#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    /// The cost is the number of moves.
    Steps(Connectivity),
    /// The cost is the squared length, in cell heights.
    Plane {
        aspect_squared: f64,
        /// No more than that, and safe to compute with in `f32`.
        rough_aspect_squared: f32,
        height: f64,
    },
    /// The cost is the squared length.
    Globe {
        globe: &'a Globe,
        /// The least distance from one row to the next, and the most that a chord can fall short
        /// of an arc, as a share of the arc's cube.
        row_length: f32,
        row_bend: f32,
        /// Half a column's longitude, in radians.
        half_column: f32,
    },
    /// The cost is the squared length.
    Projected {
        projected: &'a Projected,
        /// The square of the ellipsoid's least curvature.
        curvature_squared: f32,
    },
}

/// A metric and a rule for gaps, on one grid.
pub(crate) struct GapMetric<'a> {
    pub(super) form: Form<'a>,
    ground: Option<&'a Ground>,
    /// 1 where gaps run between cells' edges, else 0.
    pub(super) inset: i32,
    /// The columns once round the map or the globe; infinite if there is no way round.
    pub(super) period: f64,
    pub(super) grid: Grid,
}

impl<'a> GapMetric<'a> {
    pub fn new(metric: &'a Metric, rule: GapRule, grid: Grid) -> Result<Self> {
        metric.check(grid)?;
        let ground = match metric {
            Metric::Euclidean(ground) => Some(ground),
            Metric::Steps if rule.between == Between::Centres => None,
            Metric::Steps => {
                return Err(Error::wrong_call(message![
                    Opt::Between.with("edges"),
                    " needs ",
                    Opt::Metric.with("euclidean")
                ]));
            }
        };
        let form = match ground.map(Ground::surface) {
            None => Form::Steps(grid.connectivity),
            Some(&Surface::Plane { width, height }) => {
                let aspect_squared = (width / height).powi(2);
                let rough = if aspect_squared < 1e-18 { 0.0 } else { aspect_squared.min(1e18) };
                Form::Plane { aspect_squared, rough_aspect_squared: rough as f32, height }
            }
            Some(Surface::Projected(projected)) => {
                let (equatorial, polar) = projected.ellipsoid().radii();
                let curvature_squared = (polar / equatorial.powi(2)).powi(2) as f32;
                Form::Projected { projected, curvature_squared }
            }
            Some(Surface::Globe(globe)) => {
                let (equatorial, polar) = globe.radii();
                Form::Globe {
                    globe,
                    row_length: globe.least_row_length() as f32,
                    row_bend: ((equatorial / polar.powi(2)).powi(2) / 24.0) as f32,
                    half_column: (0.5 * globe.column_degrees().to_radians()) as f32,
                }
            }
        };
        let period = match form {
            Form::Globe { globe, .. } if globe.repeats_a_column(grid) => (grid.cols - 1).into(),
            _ if grid.wrap => grid.cols.into(),
            Form::Globe { globe, .. } => 360.0 / globe.column_degrees(),
            _ => f64::INFINITY,
        };
        let inset = i32::from(rule.between == Between::Edges);
        Ok(Self { form, ground, inset, period, grid })
    }

    /// How a tree places its cells, on a projected map.
    pub fn placing(&self) -> Option<Placing<'a>> {
        let Form::Projected { projected, .. } = self.form else { return None };
        Some(Placing { positions: projected, outlines: (self.inset == 1).then_some(projected) })
    }

    /// About how many rows a gap of this cost may span, near a cell of land.
    pub fn rows_within(&self, cost: f64, near: Cell) -> f64 {
        match self.form {
            Form::Steps(_) => cost,
            Form::Plane { .. } => cost.sqrt(),
            Form::Globe { row_length, .. } => cost.sqrt() / f64::from(row_length),
            Form::Projected { projected, .. } => (cost / projected.area(near)).sqrt(),
        }
    }

    /// The least that a gap from these rows can cost. `abutting` tells whether two islands with a gap
    /// between them can be neighbours.
    pub fn floor(&self, rows: Range<u32>, abutting: bool) -> f64 {
        let grid = self.grid;
        // On a globe, the two edges of an unwrapped map can lie side by side.
        let edges_meet = self.period < f64::from(grid.cols + u32::from(!grid.wrap));
        if edges_meet || self.placing().is_some() {
            return 0.0;
        }
        let nearest_offsets: &[(i32, i32)] = match grid.connectivity {
            _ if abutting => &[(0, 1), (1, 0)],
            Connectivity::Four => &[(0, 2), (1, 1), (2, 0)],
            Connectivity::Eight => &[(0, 2), (1, 2), (2, 0)],
        };
        let cell = |row, col| Extent { top: row, bottom: row, left: col, right: col };
        let on_globe = matches!(self.form, Form::Globe { .. });
        let floor = |row: i32| {
            (nearest_offsets.iter())
                .flat_map(|&(down, across)| [cell(row + down, across), cell(row - down, across)])
                .filter(|other| !on_globe || (0..grid.rows as i32).contains(&other.top))
                .map(|other| self.bound(cell(row, 0), other))
                .fold(f64::INFINITY, f64::min)
        };
        let rows = if on_globe { rows } else { 0..1 };
        rows.map(|row| floor(row as i32)).fold(f64::INFINITY, f64::min)
    }

    /// The cost of a gap of this length, with a little to spare for rounding: three cells of 0.1
    /// are within 0.3.
    pub fn cost_within(&self, length: f64) -> f64 {
        let length = length * (1.0 + 1e-12);
        match self.form {
            Form::Steps(_) => length + 1.0,
            Form::Plane { height, .. } => (length / height).powi(2),
            Form::Globe { .. } | Form::Projected { .. } => length * length,
        }
    }

    /// A gap's length in the metric's unit.
    pub fn length(&self, gap: &Gap) -> f64 {
        match (self.form, self.ground) {
            (Form::Plane { .. }, Some(ground)) => {
                let inset = |apart: u32| apart.saturating_sub(self.inset as u32);
                ground.distance(
                    0,
                    inset(gap.from_row.abs_diff(gap.to.row)),
                    inset(gap.half_cols_apart / 2),
                )
            }
            (Form::Steps(_), _) => gap.cost() - 1.0,
            _ => gap.cost().sqrt(),
        }
    }

    /// The rows, and the columns the shorter way round, between two boxes.
    #[inline(always)]
    fn apart(&self, a: Extent, b: Extent) -> (f64, f64) {
        let rows = (a.top - b.bottom).max(b.top - a.bottom).max(self.inset) - self.inset;
        let direct = (a.left - b.right).max(b.left - a.right);
        let round = self.period - f64::from((a.right - b.left).max(b.right - a.left));
        let cols = lesser(direct.into(), round) - f64::from(self.inset);
        (rows.into(), if cols > 0.0 { cols } else { 0.0 })
    }

    /// No two cells of these boxes cost less. On a plane, some two cost exactly this.
    #[inline(always)]
    pub fn bound(&self, a: Extent, b: Extent) -> f64 {
        let (rows, cols) = self.apart(a, b);
        match self.form {
            Form::Steps(Connectivity::Four) => rows + cols,
            Form::Steps(Connectivity::Eight) => {
                if rows > cols {
                    rows
                } else {
                    cols
                }
            }
            Form::Plane { aspect_squared, .. } => rows * rows + aspect_squared * (cols * cols),
            Form::Globe { globe, .. } => {
                let rows = |extent: Extent| [extent.top as u32, extent.bottom as u32];
                globe.lower_bound_squared(rows(a), rows(b), cols, self.inset == 1)
            }
            Form::Projected { .. } => self.bound_between(self.bounds(a), self.bounds(b)),
        }
    }

    /// The bounds of a box. On a projected map they take far longer than a comparison of two.
    #[inline(never)]
    pub fn bounds(&self, extent: Extent) -> Bounds {
        let Form::Projected { projected, .. } = self.form else {
            return Bounds { extent, ball: Ball::default() };
        };
        let cells = [extent.corner(), Cell::new(extent.bottom as u32, extent.right as u32)];
        let out_of_reach = Ball::point([1e15; 3]);
        Bounds { extent, ball: projected.ball(cells, self.inset == 1).unwrap_or(out_of_reach) }
    }

    /// Like [`bound`](Self::bound), from the boxes' [`bounds`](Self::bounds).
    pub fn bound_between(&self, a: Bounds, b: Bounds) -> f64 {
        let Form::Projected { projected, .. } = self.form else {
            return self.bound(a.extent, b.extent);
        };
        projected.ellipsoid().least_arc_squared((a.ball.chord_to(&b.ball) - 1e-6).max(0.0).powi(2))
    }

    /// A test of whether some cells may be within a cost of a large box, for use many times over.
    pub fn reaches(&self, extent: Extent) -> impl Fn(Bounds, f64) -> bool {
        // One ball round it all would be too loose, so it is cut into up to 64 parts.
        let mut parts = vec![extent];
        for _ in 0..if self.placing().is_some() { 6 } else { 0 } {
            let (whole, cut): (Vec<_>, Vec<_>) = parts
                .iter()
                .partition(|part| (part.bottom - part.top).max(part.right - part.left) < 16);
            parts = cut.into_iter().flat_map(Extent::halves).chain(whole).collect();
        }
        let parts: Vec<_> = parts.into_iter().map(|part| self.bounds(part)).collect();
        let whole = self.bounds(extent);
        move |from, reach| {
            let is_near = |to: &Bounds| self.bound_between(from, *to) <= reach;
            is_near(&whole) && (parts.len() == 1 || parts.iter().any(is_near))
        }
    }

    /// The most that a gap may cost to cost less than `cost`, or a little more.
    #[inline(always)]
    pub fn below(&self, cost: f64) -> f64 {
        match self.form {
            Form::Steps(_) | Form::Plane { aspect_squared: 1.0, .. } => cost - 0.5,
            _ => cost,
        }
    }

    /// The gap from one run to another, unless it costs more than `reach`.
    #[inline(always)]
    pub fn gap(&self, from: Extent, to: Extent, owners: [u32; 2], reach: f64) -> Option<Gap> {
        if let Form::Projected { projected, .. } = self.form {
            return self.projected_gap(projected, [from, to], owners, reach);
        }
        let mut cost = self.bound(from, to);
        if let Form::Globe { globe, .. } = self.form
            && cost <= reach
        {
            let measure =
                if self.inset == 1 { Globe::between_outlines } else { Globe::between_centres };
            cost = measure(globe, from.top as u32, to.top as u32, self.apart(from, to).1).powi(2);
        }
        if cost > reach {
            return None;
        }
        let from_col = to.left.clamp(from.left, from.right);
        let to_col = from_col.clamp(to.left, to.right);
        let mut ends = (f64::from((from_col - to_col).abs()), from_col, to_col);
        if self.period.is_finite() {
            for (from_col, to_col) in [(from.left, to.right), (from.right, to.left)] {
                let round = (self.period - f64::from((from_col - to_col).abs()), from_col, to_col);
                if round < ends {
                    ends = round;
                }
            }
        }
        Some(Gap {
            cost: cost.to_bits(),
            from_row: from.top as u32,
            half_cols_apart: 2 * ends.0 as u32 + u32::from(ends.0 > f64::from(ends.0 as u32)),
            from_col: ends.1 as u32,
            to: Cell::new(to.top as u32, ends.2 as u32),
            owners,
        })
    }
}

/// `f64::min` without its care for NaN, as one instruction.
#[inline(always)]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
