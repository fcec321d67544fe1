//! Straight distances in a volume, under either metric.
//!
//! Searches compare *costs*, which order as lengths do: steps, or squared lengths in units of the
//! cell's shortest side. Where the other sides are whole multiples of that, ties are exact.

use crate::Connectivity;

/// How the three axes' offsets make a cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Sum,
    Greatest,
    Squares,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Norm {
    pub form: Form,
    /// The cost of one plane, one row and one column.
    pub weights: [f64; 3],
    /// The length that a cost of 1 stands for.
    pub unit: f64,
    sides: [f64; 3],
}

impl Norm {
    pub fn new(spacing: Option<[f64; 3]>, connectivity: Connectivity) -> Self {
        let form = match (spacing, connectivity) {
            (Some(_), _) => Form::Squares,
            (None, Connectivity::Four) => Form::Sum,
            (None, Connectivity::Eight) => Form::Greatest,
        };
        let sides = spacing.unwrap_or([1.0; 3]);
        let unit = sides.into_iter().fold(f64::INFINITY, f64::min);
        Self { form, weights: sides.map(|side| (side / unit).powi(2)), unit, sides }
    }

    /// The cost between cells so many planes, rows and columns apart.
    #[inline(always)]
    pub fn cost(&self, [planes, rows, cols]: [u32; 3]) -> f64 {
        let square = |axis: usize, apart: u32| self.weights[axis] * f64::from(apart).powi(2);
        match self.form {
            Form::Sum => (planes + rows + cols).into(),
            Form::Greatest => planes.max(rows).max(cols).into(),
            Form::Squares => square(0, planes) + (square(1, rows) + square(2, cols)),
        }
    }

    /// The distance between them, in the metric's unit.
    pub fn length(&self, apart: [u32; 3]) -> f64 {
        let square = |axis: usize| (self.sides[axis] * f64::from(apart[axis])).powi(2);
        match self.form {
            Form::Squares => (square(0) + (square(1) + square(2))).sqrt(),
            _ => self.cost(apart),
        }
    }
}

/// How many planes, rows and columns two cells are apart.
#[inline(always)]
pub(super) fn apart(a: [u32; 3], b: [u32; 3]) -> [u32; 3] {
    [a[0].abs_diff(b[0]), a[1].abs_diff(b[1]), a[2].abs_diff(b[2])]
}
