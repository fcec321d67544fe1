//! Polynomials of degree 4 over a square, through values at Chebyshev points.

use std::{array::from_fn, f64::consts::FRAC_1_SQRT_2};

/// Where values are taken along each side of the square, which spans -1 to 1.
pub(super) const NODES: [f64; 5] = [-1.0, -FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2, 1.0];

/// `N` polynomials in one variable, by rising powers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Curve<const N: usize>(pub [[f64; N]; 5]);

impl<const N: usize> Curve<N> {
    fn through([a, b, middle, d, e]: [[f64; N]; 5]) -> Self {
        let terms: [[f64; 5]; N] = from_fn(|n| {
            let even = [(a[n] + e[n]) / 2.0 - middle[n], (b[n] + d[n]) / 2.0 - middle[n]];
            let odd = [(e[n] - a[n]) / 2.0, (d[n] - b[n]) * FRAC_1_SQRT_2];
            let (cubic, quartic) = (2.0 * (odd[0] - odd[1]), 2.0 * even[0] - 4.0 * even[1]);
            [middle[n], odd[0] - cubic, even[0] - quartic, cubic, quartic]
        });
        Self(from_fn(|power| from_fn(|n| terms[n][power])))
    }

    #[inline(always)]
    pub fn at(&self, x: f64) -> [f64; N] {
        let ([a, b, c, d, e], square) = (&self.0, x * x);
        let mut values = [0.0; N];
        for n in 0..N {
            values[n] = a[n] + (b[n] * x + square * (c[n] + d[n] * x + e[n] * square));
        }
        values
    }

    fn slope(&self, x: f64) -> [f64; N] {
        let [_, b, c, d, e] = &self.0;
        from_fn(|n| b[n] + x * (2.0 * c[n] + x * (3.0 * d[n] + x * 4.0 * e[n])))
    }
}

impl Curve<1> {
    /// The area under the curve from 0 to `x`.
    #[inline(always)]
    pub fn integral(&self, x: f64) -> f64 {
        let [[a], [b], [c], [d], [e]] = self.0;
        x * (a + x * (0.5 * b + x * (1.0 / 3.0 * c + x * (0.25 * d + x * (0.2 * e)))))
    }
}

/// `N` polynomials in two variables: for each power of `x`, its factor as a curve over `y`.
#[derive(Clone, Debug)]
pub(super) struct Polynomial<const N: usize>([Curve<N>; 5]);

impl<const N: usize> Polynomial<N> {
    /// The polynomials through values at the [`NODES`], given row by row.
    pub fn through(values: [[[f64; N]; 5]; 5]) -> Self {
        let rows = values.map(Curve::through);
        Self(from_fn(|power| Curve::through(from_fn(|row| rows[row].0[power]))))
    }

    /// The slopes along `y`, and along `x`.
    pub fn slopes(&self, y: f64, x: f64) -> [[f64; N]; 2] {
        [Curve(self.0.map(|factor| factor.slope(y))).at(x), self.row(y).slope(x)]
    }

    /// The curve over `x` at this `y`.
    #[inline(always)]
    pub fn row(&self, y: f64) -> Curve<N> {
        let [a, b, c, d, e] = &self.0;
        Curve([a.at(y), b.at(y), c.at(y), d.at(y), e.at(y)])
    }
}
