//! Where sight lines go, and how long they are.

use std::ops::Range;

use crate::Cell;

/// A cell's corner or centre, in halves of a strip and of a row from the map's top left corner.
/// On a wrapped map `x` may run past the seam.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub x: i64,
    pub y: u32,
}

/// How the points of one meridian or column line look from a point beside it.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    /// The height at which the line of slope 0 arrives.
    pub level: f64,
    /// The height that a unit of slope adds.
    pub scale: f64,
}

/// A surface on which a shortest line is known by its start and a slope. Slopes grow downward.
pub(crate) trait Geometry: Sync {
    /// Whether sight lines are straight on the grid.
    const STRAIGHT: bool = true;
    /// Whether shortest walks bend only round the shore. If not, they bend anyhow at any corner,
    /// and there are corners in open land too.
    const TAUT: bool = true;
    /// Whether distance from a point has no peak in open land.
    const FLAT: bool = false;
    /// How far short of the true diameter a result may be, as a share of it.
    const DIAMETER_TOLERANCE: f64;

    /// The length of the sight line between two points.
    fn length(&self, a: Point, b: Point) -> f64;

    /// The length between two points by the shorter way round, on land that repeats with `period`.
    #[inline(always)]
    fn distance(&self, a: Point, b: Point, period: Option<i64>) -> f64 {
        let round = period.filter(|&period| 2 * (a.x - b.x).abs() > period).unwrap_or(0);
        self.length(Point { x: a.x - round * (a.x - b.x).signum(), ..a }, b)
    }

    /// At least the length of any move to a neighbouring cell.
    fn longest_move(&self) -> f64;

    /// By how much rounding, or the surface's model, may break the triangle inequality for a sight
    /// line of this length.
    #[inline(always)]
    fn slack(&self, _length: f64) -> f64 {
        0.0
    }

    /// The strips in a column: an odd number, so that a cell's centre is a strip's.
    #[inline(always)]
    fn strips_per_column(&self) -> u32 {
        1
    }

    /// After how many strips a shore along a row has bent enough to have a corner, if it bends.
    fn strips_per_bend(&self) -> Option<u32> {
        None
    }

    /// How far up or down the sight lines from a relay go.
    fn range(&self) -> f64 {
        f64::INFINITY
    }

    /// A number that grows with `y`, and is linear in the slope of the sight line to it.
    #[inline(always)]
    fn height(&self, y: u32) -> f64 {
        y.into()
    }

    /// The fractional `y` of a height on the line between two strips.
    fn y_of(&self, height: f64) -> f64 {
        height
    }

    /// The view from `y` of the line that is `across` away, unless no shortest line goes so far.
    #[inline(always)]
    fn sight(&self, y: u32, across: u32) -> Option<Sight> {
        Some(Sight { level: y.into(), scale: across.into() })
    }

    /// The slope toward `y`. On a plane it is a correctly rounded quotient of whole numbers whose
    /// products are below 2^52, so slopes compare exactly as the fractions do.
    #[inline(always)]
    fn slope(&self, sight: Sight, y: u32) -> f64 {
        (self.height(y) - sight.level) / sight.scale
    }

    /// The most that rounding may move the slope between two heights.
    #[inline(always)]
    fn slope_error(&self, _ys: [u32; 2]) -> f64 {
        0.0
    }

    /// Those of `rows` whose centres lie between two heights, ends included.
    #[inline(always)]
    fn rows_between(&self, [low, high]: [f64; 2], rows: Range<u32>) -> Range<u32> {
        // The rows whose centres are at a height or less.
        let count = |height: f64| ((0.5 * height + 0.5) as u32).clamp(rows.start, rows.end);
        count(low)..count(high)
    }

    /// The centre of a cell.
    #[inline(always)]
    fn centre(&self, cell: Cell) -> Point {
        let x = (2 * i64::from(cell.col) + 1) * i64::from(self.strips_per_column());
        Point { x, y: 2 * cell.row + 1 }
    }
}

/// A plane of equal rectangular cells.
pub(crate) struct Plane {
    half_width: f64,
    half_height: f64,
}

impl Plane {
    pub fn new(width: f64, height: f64) -> Self {
        Self { half_width: width / 2.0, half_height: height / 2.0 }
    }
}

impl Geometry for Plane {
    const FLAT: bool = true;
    const DIAMETER_TOLERANCE: f64 = 9e-4;

    #[inline(always)]
    fn length(&self, a: Point, b: Point) -> f64 {
        let across = self.half_width * (a.x - b.x) as f64;
        let down = self.half_height * (f64::from(a.y) - f64::from(b.y));
        (across * across + down * down).sqrt()
    }

    fn longest_move(&self) -> f64 {
        2.0 * self.half_width.hypot(self.half_height)
    }
}
